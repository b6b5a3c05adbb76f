// Package emit turns allocated machine IR into plain instructions. It lays out the stack frame, adds what a
// function or a kernel must do on its way in and out, expands the pseudo-instructions and tidies the jumps.
package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An Emitter emits one function after another.
type Emitter struct {
	f     *mir.Func
	plan  *abi.Func
	frame *Frame

	insts      []isa.Inst
	blockStart int
	origin     isa.Origin
	boundsLDS  bool // m0 must be all ones, except between its setting for something else and that use

	overwritten []isa.Operand // since EnterWholeWave

	jumps
}

// Run returns the blocks of a function. They are valid until the next call.
func (e *Emitter) Run(f *mir.Func, plan *abi.Func, frame *Frame) []asm.Block {
	e.f, e.plan, e.frame = f, plan, frame
	size := 0
	e.boundsLDS = false
	for i := range f.Blocks {
		size += len(f.Blocks[i].Insts) + 1
		e.boundsLDS = e.boundsLDS || f.Chip.Generation < target.GFX9 && slices.ContainsFunc(f.Blocks[i].Insts, func(in mir.Inst) bool {
			return in.Format() == isa.DS && in.Is(isa.AccessesMemory) && in.Mods&mir.SetsM0 == 0 ||
				in.Format() == isa.FLAT && f.Accesses[in.Source].Args[0].Type.Space() == ir.Flat
		})
	}
	e.insts, e.bodies = slices.Grow(e.insts[:0], size+size/8+16), slices.Grow(e.bodies[:0], len(f.Blocks))
	for i := range f.Blocks {
		b := &f.Blocks[i]
		e.blockStart = len(e.insts)
		insts, branch := b.Insts, isa.Invalid
		if len(b.Succs()) == 2 {
			insts = insts[:len(insts)-1]
		}
		for j := range insts {
			e.expand(insts[j:])
		}
		if len(b.Succs()) == 2 {
			branch = e.condition(b.Branch())
		}
		e.bodies = append(e.bodies, body{start: int32(e.blockStart), end: int32(len(e.insts)), branch: branch})
		if len(e.insts) > e.blockStart {
			e.insts = append(e.insts, isa.Inst{}, isa.Inst{}) // room for the jumps
		}
	}
	return e.connect()
}

func (e *Emitter) add(op isa.Op, dst isa.Operand, sources ...isa.Operand) *isa.Inst {
	in := isa.Inst{Op: op, Dst: dst, Origin: e.origin}
	copy(in.Src[:], sources)
	e.insts = append(e.insts, in)
	return &e.insts[len(e.insts)-1]
}

// addWithConstant adds an instruction whose last source is a constant.
func (e *Emitter) addWithConstant(op isa.Op, constant uint32, dst isa.Operand, sources ...isa.Operand) {
	in := e.add(op, dst, sources...)
	in.Src[len(sources)], in.Literal = mir.Constant(constant).Encoded(e.f.Chip).Phys, constant
	e.shorten()
}

// expand emits the first of the instructions that are left in a block.
func (e *Emitter) expand(rest []mir.Inst) {
	in := &rest[0]
	defs, args := e.f.Defs(in), e.f.Args(in)
	switch e.origin = in.Origin; in.Op {
	case isa.Invalid, mir.Results, mir.Fence:
	case mir.Entry:
		e.prologue()
	case mir.Return:
		e.epilogue(args)
	case mir.Call:
		e.call(args[0].Phys, &e.f.Calls[in.Imm].Clobbers)
	case mir.Spill:
		e.transfer(store, args[0].Phys, int(in.Imm))
	case mir.Reload:
		e.transfer(load, defs[0].Phys, int(in.Imm))
	case mir.WaveScan:
		e.scan(isa.Op(in.Imm), defs, args)
	case mir.EnterWholeWave:
		e.enterWholeWave(rest)
	case mir.LeaveWholeWave:
		e.leaveWholeWave(args[0].Phys)
	case mir.IndexedRead:
		e.indexed(false, defs[0].Phys, args[0].Phys, args[len(args)-1].Phys)
	case mir.IndexedWrite:
		e.indexed(true, defs[0].Phys, args[len(args)-1].Phys, args[len(args)-2].Phys)
	case isa.VSwapB32:
		e.swap(defs[0].Phys, args[0].Phys)
	default:
		if in.Op != e.f.Mask.Mov || !defs[0].Has(mir.Dies) || !defs[len(defs)-1].Has(mir.Dies) {
			e.plain(in, defs, args)
		}
	}
}

func (e *Emitter) plain(in *mir.Inst, defs, args []mir.Operand) {
	info := in.Op.Info()
	out := isa.Inst{Op: in.Op, Mods: in.Mods &^ mir.OwnMods, Imm: in.Imm, Origin: in.Origin}
	if len(defs) > 0 {
		out.Dst, out.Carry = defs[0].Phys, defs[max(len(defs)-e.f.MaskDwords, 0)].Phys
	} else if info.Dst.Type != isa.NoType {
		out.Dst = isa.Off
	}
	n := 0
	for _, arg := range args {
		if arg.Has(mir.Follows) || n == int(info.NumSrc) {
			continue
		}
		if out.Src[n], n = arg.Phys, n+1; arg.Phys == isa.Literal {
			out.Literal = arg.Value
		}
	}
	if in.Op == isa.VPkAddF32 || in.Op == isa.VPkMulF32 || in.Op == isa.VPkFmaF32 {
		e.pickHalves(&out)
	}
	if amount := out.Src[0]; e.f.Chip.Set == target.CDNA2 && mir.IsWideShift(in.Op) && amount.IsVGPR() {
		e.frame.Uses.Add(amount + 1) // gfx90a misreads an amount that is in the wave's last register
	}
	if in.Mods&mir.OwnMods != 0 {
		e.prepare(in.Mods, &out, args)
	}
	if e.append(out); in.Mods&mir.SetsM0 != 0 {
		e.restoreM0()
	}
}

// pickHalves makes each register that both halves of a packed instruction share a half of its aligned pair.
func (e *Emitter) pickHalves(in *isa.Inst) {
	for i, r := range in.Src[:in.Op.Info().NumSrc] {
		if in.Mods&(isa.OpSelHi0<<i) != 0 || r.IsInline() {
			continue
		}
		if e.frame.Uses.Add(r | 1); r%2 != 0 {
			in.Src[i], in.Mods = r-1, in.Mods|(isa.OpSel0|isa.OpSelHi0)<<i
		}
	}
}

func (e *Emitter) append(in isa.Inst) {
	e.insts = append(e.insts, in)
	e.shorten()
	if in.Src[0] == isa.M0 || in.Src[2] == isa.M0 {
		e.restoreM0()
	}
}

// prepare does what machine IR's own modifiers ask for before an instruction.
func (e *Emitter) prepare(mods isa.Mods, in *isa.Inst, args []mir.Operand) {
	if mods&mir.AfterScalarLoads != 0 {
		e.add(isa.Await, 0).Imm = isa.AwaitScalar
	}
	if last := args[max(len(args), 1)-1:]; mods&mir.SetsM0 != 0 {
		e.add(isa.SMovB32, isa.M0, last[0].Phys).Literal = last[0].Value
	}
	if mods&mir.PastFrame != 0 && e.movesStackForCalls() {
		e.addToStackOffset(in, e.frame.Bytes)
	}
}

func (e *Emitter) restoreM0() {
	if e.boundsLDS {
		e.add(isa.SMovB32, isa.M0, isa.MinusOne)
	}
}

// shorten makes the latest instruction shorter, or merges it with the one before.
func (e *Emitter) shorten() {
	last := len(e.insts) - 1
	in := &e.insts[last]
	fits := int32(in.Literal) == int32(int16(in.Literal))
	switch {
	case (in.Op == isa.SMovB32 || in.Op == isa.VMovB32) && last > e.blockStart && e.joinMoves(&e.insts[last-1], in):
		e.insts = e.insts[:last]
	case in.Op == isa.SMovB32 && in.Src[0] == isa.Literal && fits:
		*in = isa.Inst{Op: isa.SMovkI32, Dst: in.Dst, Imm: int32(in.Literal)}
	case in.Src[2] == in.Dst && in.Mods == 0 && accumulating(in.Op).On(e.f.Chip) && (in.Src[0].IsVGPR() || in.Src[1].IsVGPR()):
		if in.Op = accumulating(in.Op); !in.Src[1].IsVGPR() {
			in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
		}
	case in.Op == isa.SAddI32 && in.Src[0] == in.Dst && in.Src[1] == isa.Literal && fits:
		*in = isa.Inst{Op: isa.SAddkI32, Dst: in.Dst, Imm: int32(in.Literal)}
	case in.Dst == isa.Exec && last > e.blockStart && e.insts[last-1].Op == e.f.Mask.Mov && e.insts[last-1].Dst == isa.Exec &&
		(in.Op == e.f.Mask.Mov || in.Op == e.f.Mask.And || in.Op == e.f.Mask.Andn2):
		if in.Src[0] == isa.Exec {
			in.Src[0] = e.insts[last-1].Src[0]
		}
		e.insts = append(e.insts[:last-1], *in)
	}
}

// accumulating returns the short form of a multiply-add whose addend is its destination, or isa.Invalid.
func accumulating(op isa.Op) isa.Op {
	switch op {
	case isa.VFmaF32:
		return isa.VFmacF32
	case isa.VFmaF64:
		return isa.VFmacF64
	case isa.VMadF32:
		return isa.VMacF32
	}
	return isa.Invalid
}

// joinMoves makes low move both halves of a pair, if it can.
func (e *Emitter) joinMoves(low, high *isa.Inst) bool {
	wide := isa.SMovB64
	if high.Op == isa.VMovB32 {
		wide = isa.VMovB64
	}
	isRegister := func(r isa.Operand) bool { return r < isa.M0 || r.IsVGPR() }
	if low.Op != high.Op || !wide.On(e.f.Chip) || low.Mods|high.Mods != 0 || !isRegister(low.Dst) || low.Dst%2 != 0 || high.Dst != low.Dst+1 {
		return false
	}
	from := low.Src[0]
	if from.IsInline() && (high.Src[0].IsInline() || high.Src[0] == isa.Literal) {
		upper := uint64(high.Literal)
		if high.Src[0].IsInline() {
			upper = high.Src[0].InlineBits(isa.I32)
		}
		if from, _ = isa.Constant(e.f.Chip, upper<<32|uint64(uint32(from.InlineBits(isa.I32))), isa.I64); from == isa.Literal {
			return false
		}
	} else if !from.IsSGPR() && !from.IsVGPR() || from%2 != 0 || high.Src[0] != from+1 {
		return false
	}
	low.Op, low.Src[0] = wide, from
	return true
}

func (e *Emitter) swap(x, y isa.Operand) {
	if isa.VSwapB32.On(e.f.Chip) {
		e.add(isa.VSwapB32, x, y)
		return
	}
	e.add(isa.VXorB32, x, x, y)
	e.add(isa.VXorB32, y, x, y)
	e.add(isa.VXorB32, x, x, y)
}

// condition prepares a block's branch, and returns the instruction that takes it.
func (e *Emitter) condition(branch *mir.Inst) isa.Op {
	if branch.Op != mir.BranchAny {
		return branch.Op
	}
	mask := e.f.Args(branch)[0].Phys
	switch {
	case mask == isa.VCC && e.vcczIsSound():
		return isa.SCbranchVccnz
	case e.f.Mask.CmpLg.On(e.f.Chip):
		e.add(e.f.Mask.CmpLg, 0, mask, isa.Zero)
	default:
		e.add(isa.SOrB64, mask, mask, mask)
	}
	return isa.SCbranchScc1
}

// vcczIsSound reports whether vccz describes vcc. It is not updated when half of vcc is written, and before
// gfx8 a scalar load in flight can upset it.
func (e *Emitter) vcczIsSound() bool {
	var buffer isa.Ranges
	for i := len(e.insts) - 1; i >= e.blockStart && e.f.Chip.Generation >= target.GFX8; i-- {
		for _, written := range e.insts[i].Writes(e.f.Chip, &buffer) {
			if written.Overlaps(isa.Range{First: isa.VCC, Count: 2}) {
				return int(written.Count) == e.f.MaskDwords
			}
		}
	}
	return false
}
