package amdgpu

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/initializer"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Module is a program whose functions are being compiled.
type Module struct {
	asm.Program
	Options
	plan *abi.Plan
}

// NewModule starts on a module of legal IR. Its symbols have the indices of the globals.
func NewModule(m *ir.Module, chip *target.Chip, o Options) *Module {
	out := &Module{Options: o, plan: abi.NewPlan(m, chip, o.Standalone)}
	out.Program = asm.Program{Chip: chip, Standalone: o.Standalone, Symbols: make([]asm.Symbol, len(m.Globals)), Formats: printfFormats(m)}
	for i, g := range m.Globals {
		if hasSymbol(g) || g.Kind == ir.Alias && out.namesSymbol(g) {
			out.Symbols[i] = out.symbol(g)
		}
	}
	return out
}

// printfFormats returns the strings that Clang lists when it lowers printf to writes in a buffer.
func printfFormats(m *ir.Module) (formats []string) {
	for _, named := range m.NamedMeta {
		if named.Name != "llvm.printf.fmts" {
			continue
		}
		for _, node := range named.Nodes {
			if len(node.Operands) > 0 && node.Operands[0] != nil {
				formats = append(formats, node.Operands[0].Text)
			}
		}
	}
	return formats
}

// Rounds returns the functions in groups, each of which must be compiled before the next.
func (m *Module) Rounds() [][]*ir.Func { return m.plan.Rounds }

// Finish completes the program once all functions are compiled.
func (m *Module) Finish() *asm.Program {
	m.plan.SumNeeds()
	referenced := make([]bool, len(m.Symbols))
	for i := range m.Symbols {
		s := &m.Symbols[i]
		for _, p := range s.Pointers {
			referenced[p.Symbol] = true
		}
		if s.Func == nil {
			continue
		}
		for _, r := range s.Func.References {
			referenced[r.Symbol] = true
		}
		if s.Func.Kernel != nil {
			m.describe(m.plan.Funcs[i], s.Func.Kernel)
		}
	}
	for i, g := range m.plan.Module.Globals {
		switch s := &m.Symbols[i]; {
		case !referenced[i] && s.Kind == asm.Undefined:
			*s = asm.Symbol{}
		case referenced[i] && s.Kind == 0:
			panic(m.errorf(g, "the address of @%s is not known when the code object is made", g.Name))
		case s.Kind == asm.Undefined && m.Program.Standalone:
			panic(m.errorf(g, "@%s is not defined", g.Name))
		}
	}
	if m.Observer != nil {
		m.Observer.Assembled(&m.Program)
	}
	return &m.Program
}

func (m *Module) errorf(g *ir.Global, format string, args ...any) error {
	return m.plan.Module.Source.Errorf(g.Pos, format, args...)
}

func hasSymbol(g *ir.Global) bool {
	switch g.Type.Space() {
	case ir.Shared, ir.Region, ir.Private:
		return false
	}
	return (g.Kind == ir.Variable || g.Kind == ir.Function) && !strings.HasPrefix(g.Name, "llvm.")
}

// namesSymbol reports whether an alias stands for a place in something that has a symbol.
func (m *Module) namesSymbol(alias *ir.Global) bool {
	g := initializer.Target(m.plan.Module, alias).Global
	return g != nil && hasSymbol(g)
}

func (m *Module) symbol(g *ir.Global) asm.Symbol {
	s := asm.Symbol{Name: g.Name, Binding: asm.Weak, Visibility: [...]asm.Visibility{ir.Hidden: asm.Hidden, ir.Protected: asm.Protected}[g.Visibility]}
	if s.Name == "" {
		s.Name = "__unnamed_" + strconv.Itoa(g.Index)
	}
	if m.isReserved(g) {
		panic(m.errorf(g, "the name of @%s means something else in a code object: give it another", g.Name))
	}
	if g.Linkage.IsLocal() {
		s.Binding = asm.Local
	} else if g.Linkage == ir.External {
		s.Binding = asm.Global
	}
	switch {
	case g.Kind == ir.Alias:
		target := initializer.Target(m.plan.Module, g)
		s.Kind, s.Target = asm.Alias, asm.Reference{Symbol: int32(target.Global.Index), Addend: target.Addend}
		if target.Global.Kind == ir.Variable {
			s.Size = m.plan.Module.Types.SizeOf(g.ValueType)
		}
	case m.plan.Funcs[g.Index] != nil:
		s.Kind, s.Align = asm.Function, g.Align
	case g.Init == nil:
		s.Kind = asm.Undefined
	default:
		m.lay(&s, g)
	}
	return s
}

// isReserved reports whether a global has the name of a section, a label or the descriptor of a kernel.
func (m *Module) isReserved(g *ir.Global) bool {
	if name, ok := strings.CutSuffix(g.Name, ".kd"); ok {
		kernel := m.plan.Module.Lookup(name)
		return kernel != nil && kernel.Func != nil && kernel.Func.IsKernel()
	}
	switch g.Name {
	case ".text", ".rodata", ".data", ".bss", ".note", ".":
		return true
	}
	return strings.HasPrefix(g.Name, ".L") && (!g.Linkage.IsLocal() || strings.HasPrefix(g.Name, ".LBB") || strings.HasPrefix(g.Name, ".Lfunc_end"))
}

func (m *Module) lay(s *asm.Symbol, g *ir.Global) {
	module := m.plan.Module
	s.Kind, s.Size, s.Align = asm.WritableData, module.Types.SizeOf(g.ValueType), module.AlignOf(g)
	if g.IsConstant && !g.ExternallyInitialized {
		s.Kind = asm.ReadOnlyData
	}
	if initializer.IsZero(g) && s.Kind == asm.WritableData {
		return
	}
	image := initializer.Of(module, g)
	s.Data = image.Data
	for _, p := range image.Pointers {
		if m.plan.IsAbsent(p.Global) {
			binary.LittleEndian.PutUint64(s.Data[p.Offset:], uint64(p.Addend))
			continue
		}
		s.Pointers = append(s.Pointers, asm.Pointer{Offset: p.Offset, Reference: asm.Reference{Symbol: int32(p.Global.Index), Addend: p.Addend}})
	}
}
