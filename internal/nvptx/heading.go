package nvptx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

// signatureOf returns the result and the parameters that a function or a call had before it was flattened.
func (m *Module) signatureOf(flat ir.Type, in *ir.Interface) []ir.Type {
	if in != nil {
		if original := in.Attrs.Get(legalize.OriginalAttr); original != nil {
			flat = original.Type
		}
	}
	return m.Types.Composite(flat).Elems
}

// isSmallInt reports whether a parameter is an integer that the ABI widens to 32 bits.
func isSmallInt(t ir.Type) bool { return t.IsInt() && !t.IsVector() && t.Bits() < 32 }

// appendVariable declares a parameter or a result of a device function. Its name ends in a number.
func (m *Module) appendVariable(text []byte, t ir.Type, name string, number int) []byte {
	isScalar := isRegister(t) || t.IsInt() && !t.IsVector() && t.Bits() < 64
	if isScalar {
		text = strconv.AppendInt(append(text, ".param .b"...), int64(ir.AlignUp(t.Bits(), 32)), 10)
	} else {
		text = append(strconv.AppendUint(append(text, ".param .align "...), min(m.Types.AlignOf(t), legalize.MaxParamAlign), 10), " .b8"...)
	}
	if text = append(append(text, ' '), name...); number >= 0 {
		text = strconv.AppendInt(text, int64(number), 10)
	}
	if !isScalar {
		text = append(strconv.AppendUint(append(text, '['), max(m.Types.SizeOf(t), 1), 10), ']')
	}
	return text
}

// appendPrototype appends what follows .func or .callprototype. If the name is _, so are those of the parameters.
func (m *Module) appendPrototype(text []byte, signature []ir.Type, name string) []byte {
	variable := func(t ir.Type, prefix string, number int) []byte {
		if name == "_" {
			return m.appendVariable(text, t, name, -1)
		}
		return m.appendVariable(text, t, prefix, number)
	}
	if signature[0] != ir.Void {
		text = append(text, '(')
		text = append(variable(signature[0], resultName, 0), ") "...)
	}
	text = append(append(text, name...), '(')
	for i, t := range signature[1:] {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = variable(t, paramName, i)
	}
	return append(text, ')')
}

// maxOldParameterBytes is the room for a kernel's parameters before PTX 8.1 (PTX ISA, ".entry").
const maxOldParameterBytes = 4352

// appendHeading appends what stands before a function's body.
func (m *Module) appendHeading(text []byte, f *ir.Func, name string) []byte {
	text = append(text, linkage(f.Global, len(f.Blocks) > 0)...)
	if !f.IsKernel() {
		return m.appendPrototype(append(text, ".func "...), m.signatureOf(f.ValueType, &f.Interface), name)
	}
	if f.ResultType() != ir.Void {
		m.refuse(f.Global, "a kernel cannot return a value")
	}
	text = append(append(append(text, ".entry "...), name...), '(')
	places, _ := f.KernelArgs()
	for i, p := range f.Params {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, "\n\t.param "...)
		if place := places[i]; place.InPlace || !isRegister(p.Type) {
			text = fmt.Appendf(text, ".align %d .b8 %s%d[%d]", place.Align, paramName, i, max(place.Size, 1))
			continue
		}
		if text = append(append(text, '.'), typeName(p.Type, 'u')...); p.Type.IsPointer() && p.Type.Bits() == 64 {
			align := cmp.Or(f.Param(i).Get("align"), &ir.Attr{Int: 1}).Int
			text = append(append(append(text, " .ptr "...), nvvm.StateSpace(p.Type.Space())...), " .align "...)
			text = strconv.AppendUint(text, align, 10)
		}
		text = strconv.AppendInt(append(append(text, ' '), paramName...), int64(i), 10)
	}
	return append(text, ')')
}

// launchBounds writes the directives of a kernel. The reader has turned nvvm.annotations into attributes.
func (e *Emitter) launchBounds(text []byte) []byte {
	directive := func(name, attr string) {
		value := e.f.Attrs.Value(attr)
		if strings.Trim(value, "0123456789, ") != "" {
			e.module.refuse(e.f.Global, fmt.Sprintf("%q is no list of numbers", attr))
		}
		if value != "" {
			text = fmt.Appendf(text, "\n%s %s", name, value)
		}
	}
	if size := e.f.RequiredGroupSize(); size[0]*size[1]*size[2] != 0 {
		text = fmt.Appendf(text, "\n.reqntid %d, %d, %d", size[0], size[1], size[2])
	} else {
		directive(".maxntid", "nvvm.maxntid")
	}
	directive(".minnctapersm", "nvvm.minctasm")
	directive(".maxnreg", "nvvm.maxnreg")
	if e.module.chip.SM >= 90 {
		if dim := e.f.Attrs.Value("nvvm.cluster_dim"); dim != "" {
			text = append(text, "\n.explicitcluster"...)
			if dim[0] != '0' { // which leaves the size to the launch
				directive(".reqnctapercluster", "nvvm.cluster_dim")
			}
		} else {
			directive(".maxclusterrank", "nvvm.maxclusterrank")
		}
	}
	return text
}
