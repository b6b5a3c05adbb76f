package linear

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// A state is what the wave carries along an edge.
type state struct {
	waiting   table // by block: the lanes that wait there, if they are gathered, and otherwise none
	variables table // by the variable's first register
}

// A table is sorted by key. Edges share tables, so none is ever changed.
type table []entry

type entry struct {
	key   int32
	value pair
}

func (st state) firstWaiting() int32 {
	if len(st.waiting) == 0 {
		return noBlock
	}
	return st.waiting[0].key
}

func (t table) find(key int32) (int, bool) {
	return slices.BinarySearchFunc(t, key, func(e entry, key int32) int { return int(e.key - key) })
}

func (t table) get(key int32, otherwise pair) pair {
	if i, ok := t.find(key); ok {
		return t[i].value
	}
	return otherwise
}

func (l *Linearizer) with(t table, key int32, value pair) table {
	i, found := t.find(key)
	rest := t[i:]
	if found {
		if t[i].value == value {
			return t
		}
		rest = rest[1:]
	}
	changed := l.entries.Slice(i + 1 + len(rest))
	copy(changed, t[:i])
	changed[i] = entry{key, value}
	copy(changed[i+1:], rest)
	return changed
}

// forget drops the variables that nothing needs from a block on.
func (l *Linearizer) forget(st state, from int32) state {
	done := func(e entry) bool { return l.variables[e.key].last < from }
	if slices.ContainsFunc(st.variables, done) {
		st.variables = slices.DeleteFunc(l.entries.Clone(st.variables), done)
	}
	return st
}

var undefined = pair{{Kind: mir.Undef}, {Kind: mir.Undef}}

// merge returns the state at the start of the current wave block, adding phis where the edges differ.
func (l *Linearizer) merge(in []edge) state {
	switch len(in) {
	case 0:
		return state{}
	case 1:
		return in[0].state
	}
	start := len(l.phis)
	merged := state{
		waiting:   l.mergeTables(in, func(e *edge) table { return e.state.waiting }, l.NoLanes),
		variables: l.mergeTables(in, func(e *edge) table { return e.state.variables }, undefined),
	}
	l.wave[l.current()].Phis = slices.Clip(l.phis[start:])
	return merged
}

func (l *Linearizer) mergeTables(in []edge, of func(*edge) table, missing pair) table {
	all := of(&in[0])
	agree := true
	for i := 1; agree && i < len(in); i++ {
		agree = slices.Equal(of(&in[i]), all)
	}
	if agree {
		return all
	}
	for i := range in[1:] {
		for _, e := range of(&in[1+i]) {
			if _, ok := all.find(e.key); !ok {
				all = l.with(all, e.key, e.value)
			}
		}
	}
	merged := table(l.entries.Clone(all))
	for k := range merged {
		e, same := &merged[k], true
		for i := range in {
			same = same && of(&in[i]).get(e.key, missing) == e.value
		}
		if !same {
			e.value = l.newPhi(e.value.IsWide(), len(in), func(i int) pair { return of(&in[i]).get(e.key, missing) })
		}
	}
	return merged
}

func (l *Linearizer) newPhi(wide bool, numArgs int, arg func(i int) pair) pair {
	value := l.NewPair(mir.SGPR, wide)
	for half, def := range value {
		if def.Kind == mir.None {
			break
		}
		l.phis = append(l.phis, mir.Phi{Def: def, Args: uint32(len(l.Operands))})
		for i := range numArgs {
			l.Operands = append(l.Operands, arg(i)[half])
		}
	}
	return value
}

// copyBody adds a block's instructions, but for its branch, and carries out those on variables.
func (l *Linearizer) copyBody(b int32, st state) state {
	insts := l.Blocks[b].Insts
	if len(l.Blocks[b].Succs()) == 2 {
		insts = insts[:len(insts)-1]
	}
	for i := range insts {
		switch in := &insts[i]; in.Op {
		case mir.Assign:
			key := int32(l.Defs(in)[0].Value)
			value := l.resolve(mir.PairAt(l.Args(in)))
			if old := st.variables.get(key, undefined); in.Imm != mir.Whole && old != undefined {
				value = l.blend(old, value, in.Imm == mir.OnlyActive)
			}
			st.variables = l.with(st.variables, key, value)
		case mir.Read:
			l.read(mir.PairAt(l.Defs(in)), st.variables.get(int32(l.Args(in)[0].Value), undefined))
		default:
			l.Add(*in)
		}
	}
	return st
}

// resolve returns a value with the registers that have taken the place of reads.
func (l *Linearizer) resolve(p pair) pair {
	for i, o := range p {
		if o.Kind == mir.SGPR && l.renamed[o.Value].Kind == mir.SGPR {
			p[i] = l.renamed[o.Value]
		}
	}
	return p
}

func (l *Linearizer) read(to, value pair) {
	for i, def := range to {
		switch {
		case def.Kind == mir.None:
		case value[i].Kind == mir.SGPR:
			l.renamed[def.Value] = value[i]
		default:
			l.EmitTo(mir.One(def), isa.SMovB32, mir.One(mir.Constant(value[i].Value).Encoded(l.Chip)))
		}
	}
}

// blend returns a mask with the active lanes' bits from value, and the others from old.
func (l *Linearizer) blend(old, value pair, onlyActive bool) pair {
	switch {
	case value == old, value[0].Kind == mir.Undef:
		return old
	case value == l.AllLanes:
		return l.union(old, l.Exec)
	case old == l.AllLanes:
		return l.Op(l.Mask.Orn2, l.encoded(value), l.Exec)
	}
	if old != l.NoLanes {
		old = l.Op(l.Mask.Andn2, old, l.Exec)
	}
	if value == l.NoLanes {
		return old
	}
	if !onlyActive {
		value = l.Op(l.Mask.And, value, l.Exec)
	}
	return l.union(old, value)
}
