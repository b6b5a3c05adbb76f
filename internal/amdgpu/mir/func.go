// Package mir is the machine IR of the AMD back end: real instructions on virtual registers, in SSA form.
//
// Every virtual register is one dword. A 64-bit value is two registers and a wide load defines several, so
// there are no subregisters, and nothing to pack or unpack; see Operand.
//
// A function has one control-flow graph at a time. It starts with the lanes' graph, on which each lane is an
// ordinary program and vector registers are allocated. Package linear then replaces it with the wave's graph,
// on which scalar registers are. In both, blocks are in topological order but for the back edges, a loop is
// a run of blocks that ends in its only latch, the last block is the only exit, and no edge is critical.
package mir

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// A Func is a function in machine IR. It is reused from one function to the next.
type Func struct {
	Name string
	Chip *target.Chip
	Wave
	Blocks   []Block
	Loops    []Loop // outer ones first
	Operands []Operand
	NumRegs  uint32
	Calls    []CallSite
	Accesses []*ir.Value // the IR behind memory instructions; the first is nil

	// A kernel may read KernargBytes through the pointer whose low half is KernargPtr, used or not.
	KernargPtr   uint32
	KernargBytes int32

	// These are given to new instructions.
	Source int32
	Origin isa.Origin

	liveness     Liveness
	insts, spare []Inst
	open         int // where the block that is being built starts in insts
}

// An Inst is an instruction. Its results and then its sources are a run of Func.Operands, in the order
// that isa.Inst has them.
type Inst struct {
	Op               isa.Op // isa.Invalid if it has been deleted
	NumDefs, NumArgs uint8
	First            uint32
	Mods             isa.Mods
	Imm              int32
	Source           int32 // an index into Func.Accesses
	Origin           isa.Origin
}

// A Block is a basic block. With two successors it ends in a branch, which goes to the first if it is taken.
type Block struct {
	Insts     []Inst
	Phis      []Phi
	Preds     []int32
	succs     [2]int32
	numSuccs  uint8
	PredIndex int32 // its place among the predecessors of its only successor
	Loop      int32 // the innermost loop around it, or NoLoop
}

// A Phi has one argument for each predecessor, from Func.Operands[Args] on. It may be a constant or, for a
// vector register, a scalar one.
type Phi struct {
	Def  Operand
	Args uint32
}

// A Loop is the blocks from its header to its latch. The header's first predecessor is the only way in.
type Loop struct {
	Header, Latch int32
	Parent        int32
	Divergent     bool // lanes can leave it in different iterations
}

// NoLoop is the loop of a block that is in none.
const NoLoop = -1

// Contains reports whether a block is in the loop.
func (l *Loop) Contains(block int32) bool { return l.Header <= block && block <= l.Latch }

// A CallSite is what a call does besides passing values.
type CallSite struct{ Clobbers RegSet }

// Reset empties the function, keeping its memory.
func (f *Func) Reset(name string, chip *target.Chip) {
	*f = Func{
		Name: name, Chip: chip, Wave: waveOf(chip.WaveSize), Blocks: f.Blocks[:0], Loops: f.Loops[:0], Operands: f.Operands[:0], Calls: f.Calls[:0],
		Accesses: append(f.Accesses[:0], nil), insts: f.insts[:0], spare: f.spare[:0], liveness: f.liveness,
	}
}

// Defs returns an instruction's results.
func (f *Func) Defs(in *Inst) []Operand {
	return f.Operands[in.First : uint(in.First)+uint(in.NumDefs)]
}

// Args returns an instruction's sources.
func (f *Func) Args(in *Inst) []Operand {
	first := uint(in.First) + uint(in.NumDefs)
	return f.Operands[first : first+uint(in.NumArgs)]
}

// OperandsOf returns an instruction's results and then its sources.
func (f *Func) OperandsOf(in *Inst) []Operand {
	return f.Operands[in.First : uint(in.First)+uint(in.NumDefs)+uint(in.NumArgs)]
}

// PhiArg returns the argument that a phi takes from a predecessor.
func (f *Func) PhiArg(phi Phi, pred *Block) *Operand {
	return &f.Operands[phi.Args+uint32(pred.PredIndex)]
}

// Succs returns the block's successors.
func (b *Block) Succs() []int32 { return b.succs[:b.numSuccs] }

// SetSuccs changes the block's successors. The caller sees to their Preds.
func (b *Block) SetSuccs(succs ...int32) { b.numSuccs = uint8(copy(b.succs[:], succs)) }

// Branch returns the last instruction of a block that has two successors.
func (b *Block) Branch() *Inst { return &b.Insts[len(b.Insts)-1] }

// HeadedLoop returns the loop whose header a block is, or nil.
func (f *Func) HeadedLoop(block int32) *Loop {
	if l := f.Blocks[block].Loop; l != NoLoop && f.Loops[l].Header == block {
		return &f.Loops[l]
	}
	return nil
}

// LinkPreds derives every block's predecessors from the successors, in the order of the blocks. They are
// kept in memory, which it returns for the next time.
func (f *Func) LinkPreds(memory []int32) []int32 {
	n := len(f.Blocks)
	memory = slab.Zeroed(memory, 3*n)
	counts, free := memory[:n], memory[n:]
	for i := range f.Blocks {
		for _, succ := range f.Blocks[i].Succs() {
			counts[succ]++
		}
	}
	for i, count := range counts {
		f.Blocks[i].Preds, free = free[:0:count], free[count:]
	}
	for i := range f.Blocks {
		b := &f.Blocks[i]
		for _, succ := range b.Succs() {
			preds := &f.Blocks[succ].Preds
			b.PredIndex, *preds = int32(len(*preds)), append(*preds, int32(i))
		}
	}
	return memory
}
