// Package nvptx writes legal IR as PTX.
//
// ptxas allocates registers, schedules and expands what the hardware lacks, so this back end is a printer that
// knows which shapes ptxas compiles well. It visits a function once, backwards: an instruction is written only if
// something later named its register, so an operand that a pattern folds, such as the constant of an address,
// simply never is. Sources: NVIDIA's "Parallel Thread Execution ISA" and "PTX Writer's Guide to Interoperability".
package nvptx

import (
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Module collects the PTX of functions, which may be written in parallel.
type Module struct {
	*ir.Module
	chip       *target.Chip
	convention legalize.Convention
	names      []string   // by global
	funcs      []function // by global
	files      files
}

// A function is the text of a definition and what that needs.
type function struct {
	text    []byte
	refers  []*ir.Global
	version int // of PTX, times 10
}

// NewModule prepares to write a module whose globals will not change any more.
func NewModule(m *ir.Module, chip *target.Chip) *Module {
	out := &Module{Module: m, chip: chip, convention: legalize.ConventionOf(m, chip), files: findFiles(m)}
	out.names, out.funcs = identifiers(m.Globals), make([]function, len(m.Globals))
	if m.Types.Layout.PointerBits(ir.Flat) != 64 {
		panic(m.Source.Errorf(0, "PTX with 32-bit addresses is not supported"))
	}
	return out
}

// resolve returns the global that an alias stands for, and any other as it is.
func (m *Module) resolve(g *ir.Global) *ir.Global {
	if g = m.Aliasee(g); g.Kind == ir.Alias {
		m.refuse(g, "PTX has no alias of an expression")
	}
	return g
}

func (m *Module) refuse(g *ir.Global, cause string) {
	panic(m.Source.Errorf(g.Pos, "@%s: %s", g.Name, cause))
}

// Finish returns the text of the module, once every function has been written.
func (m *Module) Finish() []byte {
	d := declarer{Module: m, state: make([]declaration, len(m.Globals)), version: m.chip.PTX}
	size := 0
	for _, g := range m.Globals {
		f := &m.funcs[g.Index]
		size, d.version = size+len(f.text), max(d.version, f.version)
		for _, other := range f.refers {
			d.declare(other)
		}
		if g.Kind == ir.Variable && g.Init != nil && !g.Linkage.IsLocal() && !strings.HasPrefix(g.Name, "llvm.") {
			d.declare(g)
		}
		if g.Kind == ir.Variable && (g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors") && m.Types.SizeOf(g.ValueType) > 0 {
			m.refuse(g, "constructors and destructors of globals are not supported")
		}
	}
	aliases := d.aliases()
	text := make([]byte, 0, size+len(d.text)+len(aliases)+256)
	text = fmt.Appendf(text, ".version %d.%d\n.target %s\n.address_size 64\n\n", d.version/10, d.version%10, m.chip.Name)
	text = append(m.files.appendTo(text), d.text...)
	for i := range m.funcs {
		text = append(text, m.funcs[i].text...)
	}
	return append(text, aliases...)
}
