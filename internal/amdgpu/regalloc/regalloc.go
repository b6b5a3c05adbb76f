// Package regalloc gives the virtual registers of one bank physical ones.
//
// It walks the blocks once, in order, and keeps track of what each register holds. A value may be in different
// registers at different times, or in none. When registers run out, the value whose next use is furthest is
// dropped (Belady); it is stored once, in the block that defines it, and loaded again when it is needed. Where an
// instruction wants its operands adjacent or in certain registers and they are not, they are moved first. Each
// block starts from the state of one predecessor, and the others get the moves that lead to that state.
//
// So allocation never fails and never backtracks, and its quality rests on the hints (hints.go) that put
// a value in the right place to begin with.
package regalloc

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// A File describes the registers of a bank that a function may use.
type File struct {
	Bank      mir.Kind
	Registers mir.RegSet
	// Enough returns how many registers cost no more than n do. Moves are preferred to using more.
	Enough func(n int) int

	// Roomy returns how many a loop may have if its tuples do not fit in those.
	Roomy func(needed int) int
	// Plenty is how many cost nothing on any chip. Up to there, none is reused while a load into it may be on its way.
	Plenty int
}

// A Result says what an allocation took.
type Result struct {
	Used   mir.RegSet
	Slots  int // for spills
	Spills int // values spilled
}

// An Allocator allocates for one function after another.
type Allocator struct {
	f    *mir.Func
	bank mir.Kind
	live *mir.Liveness

	values []value
	starts []int32 // the position of each block's first instruction, and then the end
	block  int32
	now    int32 // the position of the current instruction

	file
	hints
	step
	uses   useIndex
	edges  edgeStates
	mover  mover
	result Result

	sharings   []sharing // by web
	inserts    []insertion
	anyDropped bool
}

// A value is what the allocator knows of a virtual register.
type value struct {
	reg        isa.Operand // or nowhere
	spilled    bool        // it is dropped somewhere, so it must be stored
	stored     bool        // and that has been seen to
	isConstant bool        // it can be made again instead
	inMemory   bool        // a phi that starts out in its slot
	touched    bool        // by the current step
	origin     isa.Operand // where it was before that
	settled    isa.Operand // where it must be when the instruction runs
	slot       int32       // or the constant's bits
}

const nowhere = isa.Off

// An insertion is a move that goes before the instruction at a position.
type insertion struct {
	before int32
	inst   mir.Inst
}

// Run allocates a bank, leaving its operands Fixed and its phis gone.
func (a *Allocator) Run(f *mir.Func, file File) Result {
	a.f, a.bank, a.result, a.inserts = f, file.Bank, Result{}, a.inserts[:0]
	a.live = f.Liveness(a.bank)
	a.values = slab.Filled(a.values, int(f.NumRegs), value{reg: nowhere})
	a.starts = append(a.starts[:0], 0)
	for i := range f.Blocks {
		a.starts = append(a.starts, a.starts[i]+int32(len(f.Blocks[i].Insts))+1)
	}
	a.uses.built, a.anyDropped, a.mover.spareSlot = false, false, 0
	a.openFile(file)
	a.gatherHints()
	a.edges.reset(len(f.Blocks))
	for i := range f.Blocks {
		a.block, a.now = int32(i), a.starts[i]
		a.inBody = false
		a.enterBlock()
		a.inBody = true
		insts := f.Blocks[i].Insts
		for j := range insts {
			if a.involved[a.now] {
				a.allocate(insts, j)
			} else if a.holding && !a.isInClause(insts, j) {
				a.endClause()
			}
			a.now++
		}
		a.leaveBlock()
	}
	a.assignSlots()
	a.rewrite()
	return a.result
}

// rewrite puts the moves and the spills in, and makes the registers final.
func (a *Allocator) rewrite() {
	f, inserts := a.f, a.inserts
	f.Rewrite()
	for i := range f.Blocks {
		b := &f.Blocks[i]
		for k, phi := range b.Phis {
			if reg := a.edges.start(int32(i))[len(a.live.In(int32(i)))+k]; reg != nowhere {
				a.storeIfSpilled(phi.Def.Value, reg)
			}
		}
		last := a.starts[i+1] - 2
		for j := range b.Insts {
			position := a.starts[i] + int32(j)
			for ; len(inserts) > 0 && inserts[0].before == position; inserts = inserts[1:] {
				if move := f.Add(inserts[0].inst); move.Op == mir.Reload || move.Op == mir.Spill {
					move.Imm = a.values[move.Imm].slot
				}
			}
			if position == last && len(b.Succs()) == 2 {
				a.hoistEdgeMoves(int32(i))
			}
			if f.Add(b.Insts[j]); a.anyDropped {
				a.storeResults(&b.Insts[j])
			}
		}
		if len(b.Succs()) == 1 && !a.edges.hoisted[i] {
			if moves := a.edgeMoves(int32(i)); len(moves) > 0 {
				a.mover.sequence(a, a.withoutPreset(int32(i), moves), func(in mir.Inst) { f.Add(in) })
			}
		}
		b.Insts = f.Close()
	}
	for i := range f.Blocks {
		f.Blocks[i].Phis = nil
	}
	for i, o := range f.Operands {
		if a.concerns(o) {
			f.Operands[i].Kind, f.Operands[i].Flags = mir.Fixed, o.Flags&^mir.Pinned
		}
	}
}

func (a *Allocator) storeResults(in *mir.Inst) {
	for _, def := range a.f.Defs(in) {
		if a.concerns(def) {
			a.storeIfSpilled(def.Value, def.Phys)
		}
	}
}

// concerns reports whether an operand needs a register of the bank.
func (a *Allocator) concerns(o mir.Operand) bool {
	if o.Has(mir.Pinned) {
		return o.Phys.IsVGPR() == (a.bank == mir.VGPR)
	}
	return o.Kind == a.bank
}

func (a *Allocator) storeIfSpilled(v uint32, reg isa.Operand) {
	if known := &a.values[v]; known.spilled && !known.stored {
		store := a.f.NewInst(mir.Spill, 0, mir.Physical(reg))
		store.Imm = known.slot
		a.f.Add(store)
	}
}
