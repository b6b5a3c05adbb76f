package regalloc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// A Checker proves an allocation right without trusting the allocator. It follows every value through the moves,
// spills and reloads, on all paths, and requires each instruction to find its sources where it reads them.
type Checker struct {
	f         *mir.Func
	bank      mir.Kind
	original  []mir.Operand
	phis      [][]mir.Phi
	constants map[uint32]name // the values that are constants
}

// A name is a virtual register or a constant.
type name struct {
	kind  mir.Kind
	value uint32
}

// contents lists the names that each register and slot is known to equal, in order.
type contents map[int32][]name

// everywhere is the place of undefined values, which any register is as good as.
const everywhere = -1

// NewChecker takes note of a function before a bank of it is allocated.
func NewChecker(f *mir.Func, bank mir.Kind) *Checker {
	c := &Checker{f: f, bank: bank, original: slices.Clone(f.Operands), constants: map[uint32]name{}}
	for i := range f.Blocks {
		c.phis = append(c.phis, slices.Clone(f.Blocks[i].Phis))
		for j := range f.Blocks[i].Insts {
			in := &f.Blocks[i].Insts[j]
			if in.Op == mir.Move(bank) && in.Mods == 0 && f.Defs(in)[0].Kind == bank && c.nameOf(f.Args(in)[0]).kind == mir.Const {
				c.constants[f.Defs(in)[0].Value] = c.nameOf(f.Args(in)[0])
			}
		}
	}
	return c
}

func (c *Checker) nameOf(o mir.Operand) name {
	if constant, ok := c.constants[o.Value]; ok && o.Kind == c.bank {
		return constant
	}
	if o.Kind == mir.Fixed && (o.Phys == isa.Literal || o.Phys.IsInline()) {
		return name{mir.Const, o.Value}
	}
	return name{o.Kind, o.Value}
}

// Check examines the function after the allocation.
func (c *Checker) Check() error {
	states := make([]contents, len(c.f.Blocks))
	states[0] = contents{}
	for changed := true; changed; {
		changed = false
		for i := range c.f.Blocks {
			b, state := &c.f.Blocks[i], maps.Clone(states[i])
			for j := range b.Insts {
				if err := c.step(state, &b.Insts[j]); err != nil {
					return fmt.Errorf("b%d: %s: %w", i, c.f.Text(&b.Insts[j]), err)
				}
			}
			for _, succ := range b.Succs() {
				if arriving := c.cross(state, b, succ); states[succ] == nil {
					states[succ] = arriving
				} else if states[succ].intersect(arriving) && succ <= int32(i) {
					changed = true
				}
			}
		}
	}
	return nil
}

// cross returns the contents after an edge: what equals a phi's argument now equals the phi. If the argument is
// undefined, anything does.
func (c *Checker) cross(state contents, from *mir.Block, to int32) contents {
	phis := c.phis[to]
	if len(phis) == 0 {
		return maps.Clone(state)
	}
	after, isPhi, takers := contents{}, map[name]bool{}, map[name][]name{}
	for _, phi := range phis {
		def, arg := c.nameOf(phi.Def), c.original[phi.Args+uint32(from.PredIndex)]
		if isPhi[def] = true; arg.Kind == mir.Undef {
			after[everywhere] = append(after[everywhere], def)
		} else {
			takers[c.nameOf(arg)] = append(takers[c.nameOf(arg)], def)
		}
	}
	for place, names := range state {
		for _, n := range names {
			if after[place] = append(after[place], takers[n]...); !isPhi[n] {
				after[place] = append(after[place], n)
			}
		}
	}
	for _, names := range after {
		slices.SortFunc(names, name.compare)
	}
	return after
}

func (n name) compare(other name) int {
	return cmp.Compare(uint64(n.kind)<<32|uint64(n.value), uint64(other.kind)<<32|uint64(other.value))
}

func holds(names []name, n name) bool {
	_, found := slices.BinarySearchFunc(names, n, name.compare)
	return found
}

func (s contents) has(place int32, n name) bool { return holds(s[place], n) || holds(s[everywhere], n) }

func (s contents) intersect(other contents) (changed bool) {
	for _, n := range s[everywhere] {
		if holds(other[everywhere], n) {
			continue
		}
		for place, names := range other {
			if at, found := slices.BinarySearchFunc(s[place], n, name.compare); !found && holds(names, n) {
				s[place] = slices.Insert(slices.Clone(s[place]), at, n)
			}
		}
	}
	for place, names := range s {
		if !slices.Equal(names, other[place]) {
			common := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return !other.has(place, n) })
			s[place], changed = common, changed || len(common) < len(names)
		}
	}
	return changed
}

func (c *Checker) step(state contents, in *mir.Inst) error {
	defs, args := c.f.Defs(in), c.f.Args(in)
	if int(in.First) >= len(c.original) && len(defs)+len(args) > 0 {
		c.move(state, in)
		return nil
	}
	inBank := func(was mir.Operand) bool {
		return was.Has(mir.Pinned) && was.Phys.IsVGPR() == (c.bank == mir.VGPR) || !was.Has(mir.Pinned) && was.Kind == c.bank
	}
	before := c.original[min(int(in.First), len(c.original)):]
	for i, now := range c.f.OperandsOf(in) {
		switch was := before[i]; {
		case !inBank(was):
		case was.Has(mir.Pinned) && now.Phys != was.Phys, was.Has(mir.Follows) && now.Phys != c.f.Operands[int(in.First)+i-1].Phys+1,
			was.Has(mir.Tied) && !was.Has(mir.Follows) && now.Phys != defs[0].Phys:
			return fmt.Errorf("%v is not in the register that it must be in", was)
		case i >= len(defs) && !state.has(int32(now.Phys), c.nameOf(was)):
			return fmt.Errorf("%v is not in %v", was, now)
		}
	}
	if in.Op == mir.Call {
		clobbered := c.f.Calls[in.Imm].Clobbers
		clobbered.AddRange(abi.ReturnAddress, 2)
		for r := range clobbered.All() {
			delete(state, int32(r))
		}
	}
	for i, def := range defs {
		if inBank(before[i]) { // no place has what an earlier iteration left of it, since the way into the loop had none
			state[int32(def.Phys)] = []name{c.nameOf(before[i])}
		}
	}
	return nil
}

// move carries out an instruction that the allocator added.
func (c *Checker) move(state contents, in *mir.Inst) {
	defs, args, slot := c.f.Defs(in), c.f.Args(in), isa.NumOperands+in.Imm
	switch {
	case in.Op == mir.Spill:
		state[slot] = state[int32(args[0].Phys)]
	case in.Op == mir.Reload:
		state[int32(defs[0].Phys)] = state[slot]
	case in.Op == isa.VSwapB32:
		x, y := int32(defs[0].Phys), int32(args[0].Phys)
		state[x], state[y] = state[y], state[x]
	case c.nameOf(args[0]).kind == mir.Fixed:
		state[int32(defs[0].Phys)] = state[int32(args[0].Phys)]
	default:
		state[int32(defs[0].Phys)] = []name{c.nameOf(args[0])}
	}
}
