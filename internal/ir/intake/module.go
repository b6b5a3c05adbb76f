package intake

import (
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// FinishModule upgrades what concerns a module as a whole, and verifies its globals.
func (b *Body) FinishModule(m *ir.Module) {
	if b.KeepSpelling && !m.TypedPointers {
		renewDeclarations(m)
	}
	for _, named := range m.NamedMeta {
		if named.Name == "nvvm.annotations" {
			for _, node := range named.Nodes {
				annotate(m, node)
			}
		}
	}
	b.verifier.Globals(m, b.inMetadata...)
	for _, g := range m.Globals {
		if g.ThreadLocal != "" && !b.KeepSpelling {
			panic(m.Source.Errorf(g.Pos, "@%s is thread-local, which is not supported on a GPU", g.Name))
		}
	}
}

// annotate turns an entry of nvvm.annotations, such as !{ptr @f, !"kernel", i32 1}, into the calling convention
// and the attributes that have replaced them (NVPTXUsage, "Function Attributes").
func annotate(m *ir.Module, node *ir.Meta) {
	if len(node.Operands) == 0 || node.Operands[0] == nil || node.Operands[0].Value == nil {
		return
	}
	g := m.Constants.GlobalOf(node.Operands[0].Value)
	if g == nil || g.Func == nil {
		return
	}
	for i := 1; i+1 < len(node.Operands); i += 2 {
		n, ok := node.Bits(i + 1)
		if !ok || node.Operands[i] == nil {
			continue
		}
		switch key, f := node.Operands[i].Text, g.Func; key {
		case "kernel":
			if n != 0 {
				f.CallConv = ir.PTXKernel
			}
		case "maxntidx", "maxntidy", "maxntidz", "reqntidx", "reqntidy", "reqntidz", "cluster_dim_x", "cluster_dim_y", "cluster_dim_z":
			last := len(key) - 1
			setDimension(f, "nvvm."+strings.TrimSuffix(key[:last], "_"), int(key[last]-'x'), n)
		case "maxnreg", "minctasm", "maxclusterrank":
			setDimension(f, "nvvm."+key, 0, n)
		}
	}
}

// setDimension sets one number of an attribute such as "nvvm.maxntid"="8,8". Those before it default to 1.
func setDimension(f *ir.Func, key string, dimension int, n uint64) {
	numbers := strings.FieldsFunc(f.Attrs.Value(key), func(r rune) bool { return r == ',' })
	for len(numbers) <= dimension {
		numbers = append(numbers, "1")
	}
	numbers[dimension] = strconv.FormatUint(n, 10)
	others := slices.DeleteFunc(slices.Clone(f.Attrs), func(a ir.Attr) bool { return a.Key == key })
	f.Attrs = append(others, ir.Attr{Key: key, Value: strings.Join(numbers, ","), Quoted: true})
}
