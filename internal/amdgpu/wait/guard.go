package wait

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// From gfx11 the ALUs miss some dependences, and s_waitcnt_depctr (s_wait_alu) must guard them.
//
//	chip            triggered by                                          source
//	gfx12           the vector ALU reads a pair of scalar registers;      RDNA4 manual, "Data Dependency
//	                later a part of it is written, and then read          Resolution"
//	gfx11, wave64   the same, after a read as a lane mask                 ACO, VALUMaskWriteHazard
//	gfx11, wave64   the scalar ALU writes exec between two vector         ACO, VALUPartialForwardingHazard
//	                writes, and both results are read
//	TransUseHazard  a transcendental result is read within five vector    ACO, VALUTransUseHazard
//	                instructions, at most one of them transcendental
//
// One pass in the order of the blocks is enough, because nothing is left pending at a branch backwards.
type guard struct {
	chip           *target.Chip
	guardsScalars  bool
	guardsExec     bool
	guardsTrans    bool
	blocks         []guardedBlock
	read           uint64 // the pairs of scalar registers that the vector ALU may have read
	pending        pendingScalars
	vectorInFlight bool
	loops          bool           // the block has a branch backwards
	trans          [2]transResult // the last two
}

type guardedBlock struct {
	loopReads uint64 // what the loops that it heads add to guard.read
	pending   pendingScalars
}

// pendingScalars holds the scalar registers whose last write must be waited for, by the ALU that made it.
type pendingScalars struct{ scalar, vector scalarSet }

// A scalarSet has a bit for each even register, and then for each odd one.
type scalarSet [2]uint64

type transResult struct {
	isa.Range
	left int8 // the vector instructions after which it is safe
}

const (
	everyPair     = 1<<(isa.TTMP0/2) - 1
	vccPair       = 1 << (isa.VCC / 2)
	returnAddress = 1 << (30 / 2)
)

func setOf(r isa.Range) (s scalarSet) {
	for o := r.First; o < min(r.End(), isa.TTMP0); o++ {
		s[o&1] |= 1 << (o / 2 & 63)
	}
	return s
}

func (s *scalarSet) add(t scalarSet, pairs uint64) { s[0], s[1] = s[0]|t[0]&pairs, s[1]|t[1]&pairs }

func (s scalarSet) meets(t scalarSet) uint64 { return s[0]&t[0] | s[1]&t[1] }

func (g *guard) start(chip *target.Chip, f *asm.Func) {
	*g = guard{
		chip: chip, guardsScalars: asm.GuardsScalars(chip), guardsTrans: chip.Has(target.TransUseHazard),
		guardsExec: chip.Generation == target.GFX11 && chip.WaveSize == 64, blocks: resize(g.blocks, len(f.Blocks)),
	}
	if !g.guardsScalars {
		return
	}
	for b, block := range f.Blocks {
		for i := range block.Insts {
			g.noteReads(&block.Insts[i])
		}
		for _, branch := range block.Branches() {
			if int(branch.Imm) <= b {
				g.blocks[branch.Imm].loopReads = g.read
			}
		}
	}
	// Loops can overlap, so that a later one leads back into an earlier one.
	g.spreadLoopReads(f)
	if g.read = 0; f.Kernel == nil {
		g.read, g.pending.scalar = everyPair, scalarSet{returnAddress, returnAddress}
	}
}

func (g *guard) spreadLoopReads(f *asm.Func) {
	header, reads := len(f.Blocks), uint64(0)
	for b := len(f.Blocks) - 1; b >= 0; b-- {
		if b < header {
			reads = 0
		}
		for _, branch := range f.Blocks[b].Branches() {
			if int(branch.Imm) <= b {
				header, reads = min(header, int(branch.Imm)), reads|g.blocks[branch.Imm].loopReads
			}
		}
		g.blocks[b].loopReads |= reads
	}
}

func (g *guard) noteReads(in *isa.Inst) {
	info := in.Op.Info()
	if !info.Format.IsVALU() {
		if info.Traits&isa.Call != 0 {
			g.read = everyPair
		}
		return
	}
	for i, src := range in.Src[:info.NumSrc] {
		if src < isa.TTMP0 && (g.chip.Generation > target.GFX11 || info.Src[i].Type == isa.Mask) {
			g.read |= 1 << (src / 2)
		}
	}
	if info.Traits&isa.ReadsVCC != 0 {
		g.read |= vccPair
	}
}

func (g *guard) enter(b int, block asm.Block) {
	g.loops = slices.ContainsFunc(block.Branches(), func(branch isa.Inst) bool { return int(branch.Imm) <= b })
	g.read |= g.blocks[b].loopReads
	g.pending.merge(&g.blocks[b].pending)
	g.vectorInFlight = true
}

func (p *pendingScalars) merge(q *pendingScalars) {
	p.scalar.add(q.scalar, everyPair)
	p.vector.add(q.vector, everyPair)
}

// needs returns what an instruction must wait for.
func (g *guard) needs(in *isa.Inst, reads, writes []isa.Range) (d isa.Dependency) {
	info := in.Op.Info()
	isVALU := info.Format.IsVALU()
	leaves := info.Traits&isa.Call != 0 || in.Op == isa.SSetpcB64 || info.Traits&isa.Branch != 0 && g.loops
	if g.pending != (pendingScalars{}) && (isVALU || info.Format.IsSALU()) {
		var read scalarSet
		for _, r := range reads {
			read.add(setOf(r), everyPair)
		}
		if leaves {
			read = scalarSet{everyPair, everyPair}
		}
		d = g.pending.guardFor(read, isVALU || leaves || g.chip.Generation == target.GFX11)
	}
	for _, t := range g.trans {
		if t.left > 0 && (leaves || info.Traits&isa.Branch != 0 || isVALU && overlapsAny(t.Range, reads)) {
			d |= isa.VectorWritesVGPR
		}
	}
	if g.guardsExec && g.vectorInFlight && info.Format.IsSALU() && overlapsAny(execMask, writes) {
		d |= isa.VectorWritesVGPR
	}
	return d
}

func (p *pendingScalars) guardFor(read scalarSet, ofVectorWrites bool) (d isa.Dependency) {
	if p.scalar.meets(read) != 0 {
		d = isa.ScalarWritesSGPR
	}
	if pairs := p.vector.meets(read); ofVectorWrites {
		if pairs&vccPair != 0 {
			d |= isa.VectorWritesVCC
		}
		if pairs&^vccPair != 0 {
			d |= isa.VectorWritesSGPR
		}
	}
	return d
}

// waited records an s_waitcnt_depctr.
func (g *guard) waited(d isa.Dependency) {
	var kept scalarSet
	if d&isa.ScalarWritesSGPR != 0 {
		g.pending.scalar = scalarSet{}
	}
	if d&isa.VectorWritesVCC == 0 {
		kept.add(g.pending.vector, vccPair)
	}
	if d&isa.VectorWritesSGPR == 0 {
		kept.add(g.pending.vector, everyPair&^vccPair)
	}
	if g.pending.vector = kept; d&isa.VectorWritesVGPR != 0 {
		g.trans, g.vectorInFlight = [2]transResult{}, false
	}
}

// issue records an instruction. The second of a pair does not count as one more.
func (g *guard) issue(in *isa.Inst, writes []isa.Range) {
	info := in.Op.Info()
	written := &g.pending.scalar
	switch {
	case info.Traits&isa.Branch != 0:
		g.blocks[in.Imm].pending.merge(&g.pending)
	case info.Format.IsVALU():
		written, g.vectorInFlight = &g.pending.vector, true
		g.ageTrans(in)
	case !info.Format.IsSALU():
		return
	}
	if !g.guardsScalars {
		return
	}
	if g.noteReads(in); info.Traits&isa.Call != 0 { // the callee leaves nothing pending
		return
	}
	for _, r := range writes {
		written.add(setOf(r), g.read)
	}
	if info.Traits&isa.Ends != 0 {
		g.pending = pendingScalars{}
	}
}

func (g *guard) ageTrans(in *isa.Inst) {
	const unsafeFor = 6
	if !g.guardsTrans || in.Mods&isa.Dual != 0 {
		return
	}
	for i := range g.trans {
		g.trans[i].left = max(g.trans[i].left-1, 0)
	}
	if in.Op.Is(isa.Transcendental) {
		g.trans = [2]transResult{{in.Result(g.chip), unsafeFor}, g.trans[0]}
	}
}
