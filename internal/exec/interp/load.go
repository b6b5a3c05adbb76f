package interp

import (
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

const codeObjectVersion = 6

// load gives addresses to the globals that the kernel can reach, binds its arguments and runs initializers.
func (m *machine) load() error {
	m.addresses = make([]uint64, len(m.module.Globals))
	m.functions = make([]*function, len(m.module.Globals))
	m.callees, m.layouts = map[uint64]*ir.Func{}, map[ir.Type][]cell{}
	return exec.Catch(func() {
		globals := m.reachableGlobals()
		m.placeShared(globals)
		m.bind()
		for _, g := range globals {
			if g.Kind == ir.Function || g.Kind == ir.Variable && g.Type.Space() != ir.Shared {
				m.placeGlobal(g)
			}
		}
		constants := &frame{machine: m, function: m.prepare(m.module.Constants)}
		for _, g := range globals {
			if g.Kind == ir.Alias {
				m.addresses[g.Index] = constants.row(g.Init)[0]
			}
		}
		for _, g := range globals {
			if g.Kind == ir.Variable && g.Init != nil && g.Type.Space() != ir.Shared {
				constants.initialize(m.memory.Near(m.addresses[g.Index]).Data, g.Init)
			}
		}
	}).Err
}

// reachableGlobals lists the globals that the kernel can name. An alias follows what it stands for.
func (m *machine) reachableGlobals() []*ir.Global {
	var globals, aliases []*ir.Global
	var work []*ir.Value
	seen := make([]bool, len(m.module.Globals))
	reach := func(g *ir.Global) {
		if seen[g.Index] {
			return
		}
		if seen[g.Index] = true; g.Kind == ir.Alias {
			aliases = append(aliases, g)
		} else {
			globals = append(globals, g)
		}
		if g.Init != nil {
			work = append(work, g.Init)
		} else if g.Kind == ir.Function {
			for _, b := range g.Func.Blocks {
				work = append(work, b.Values...)
			}
		}
	}
	for reach(m.kernel.Global); len(work) > 0; {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; v.Op == ir.OpGlobal {
			reach(m.module.Globals[v.Aux])
		}
		for _, arg := range v.Args {
			if arg.IsConstant() {
				work = append(work, arg)
			}
		}
	}
	slices.SortFunc(aliases, func(a, b *ir.Global) int { return m.aliasesBehind(a) - m.aliasesBehind(b) })
	return append(globals, aliases...)
}

// aliasesBehind counts those between an alias and the variable or function that it leads to.
func (m *machine) aliasesBehind(alias *ir.Global) int {
	base := alias.Init
	for len(base.Args) > 0 {
		base = base.Args[0]
	}
	if next := m.module.Globals[base.Aux]; next.Kind == ir.Alias {
		return 1 + m.aliasesBehind(next)
	}
	return 0
}

func (m *machine) placeShared(globals []*ir.Global) {
	var layout exec.SharedLayout
	variables := slices.DeleteFunc(slices.Clone(globals), func(g *ir.Global) bool { return g.Kind != ir.Variable || g.Type.Space() != ir.Shared })
	for _, g := range variables {
		m.addresses[g.Index] = layout.Add(m.types.SizeOf(g.ValueType), m.module.AlignOf(g))
	}
	m.staticBytes = layout.Size()
	for _, g := range variables {
		if m.types.SizeOf(g.ValueType) == 0 {
			m.addresses[g.Index] = uint64(m.staticBytes)
		}
	}
}

func (m *machine) placeGlobal(g *ir.Global) {
	name, access := "@"+g.Name, exec.ReadWrite
	var size, align uint64
	switch {
	case g.Linkage == ir.ExternWeak:
		return
	case g.Init != nil:
		size, align = m.types.SizeOf(g.ValueType), m.module.AlignOf(g)
	case g.Kind == ir.Variable:
		name = fmt.Sprintf("the undefined %s", name)
	}
	if g.IsConstant {
		access = exec.Read
	}
	region, err := m.memory.Alloc(name, size, align, access)
	exec.Check(exec.WholeWave, err)
	if m.addresses[g.Index] = region.Base; g.Kind == ir.Function {
		m.callees[region.Base] = g.Func
	}
}

func (m *machine) bind() {
	k := Describe(m.kernel)
	k.SharedBytes, k.SharedLimit = m.staticBytes, exec.MaxSharedBytes
	var err error
	m.dispatch, err = m.launch.Dispatch(&k, &m.memory, codeObjectVersion)
	exec.Check(exec.WholeWave, err)
}

// Describe returns a kernel's parameters and the bounds on its work-groups.
func Describe(f *ir.Func) exec.Kernel {
	k := exec.Kernel{Name: f.Name, Block: f.RequiredGroupSize(), MaxBlockSize: f.MaxGroupSize()}
	args, _ := f.KernelArgs()
	for i, p := range f.Params {
		param := exec.Param{Name: f.NameOf(p), Offset: uint32(args[i].Offset), Size: uint32(args[i].Size)}
		switch {
		case args[i].InPlace || !p.Type.IsPointer() || p.Type.IsVector():
		case p.Type.Space() == ir.Shared:
			param.Kind = exec.Local
			if align := f.Param(i).Get("align"); align != nil {
				param.PointeeAlign = uint32(align.Int)
			}
		case p.Type.Bits() == 64:
			param.Kind = exec.Buffer
		}
		k.Params = append(k.Params, param)
	}
	return k
}

// initialize writes a constant to zeroed memory.
func (fr *frame) initialize(data []byte, c *ir.Value) {
	switch {
	case c.Op == ir.OpZero || c.IsUndef():
	case c.Op == ir.OpData:
		copy(data, c.Notes.Data)
	case c.Op == ir.OpConst:
		cell{bits: c.Type.Bits()}.put(data, c.Aux)
	case c.Op == ir.OpAggregate && c.Type.IsAggregate():
		for i, elem := range c.Args {
			fr.initialize(data[fr.types.OffsetOf(c.Type, i):], elem)
		}
	default:
		encode(data, fr.layout(c.Type), fr.cells(c), 0)
	}
}
