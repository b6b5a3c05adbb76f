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

	overwritten overwritten // since EnterWholeWave

	jumps
}

// Run returns the blocks of a function. They are valid until the next call.
func (e *Emitter) Run(f *mir.Func, plan *abi.Func, frame *Frame) []asm.Block {
	e.f, e.plan, e.frame = f, plan, frame
	size := 0
	e.boundsLDS = false
	for i := range f.Blocks {
		size += len(f.Blocks[i].Insts) + 1
		e.boundsLDS = e.boundsLDS || f.Chip.Generation < target.GFX9 && slices.ContainsFunc(f.Blocks[i].Insts, e.mayReachLDS)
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

// mayReachLDS recognizes the accesses that m0 bounds before gfx9 (AMDGPUUsage, "M0").
func (e *Emitter) mayReachLDS(in mir.Inst) bool {
	return in.Format() == isa.DS && in.Is(isa.AccessesMemory) && in.Mods&mir.SetsM0 == 0 ||
		in.Format() == isa.FLAT && e.f.Accesses[in.Source].Args[0].Type.Space() == ir.Flat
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
	case isa.SBarrierSignalIsfirst:
		// In a work-group of one wave it leaves SCC alone ("RDNA4" ISA, 5.2). Otherwise it answers
		// late, and LLVM's code waits for that as for a scalar load.
		e.add(isa.SCmpEqU32, 0, isa.Zero, isa.Zero)
		e.plain(in, defs, args)
		e.add(isa.Await, 0).Imm = isa.AwaitScalar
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
	if mods&mir.SetsM0 != 0 {
		last := args[len(args)-1]
		e.add(isa.SMovB32, isa.M0, last.Phys).Literal = last.Value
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

func (e *Emitter) swap(x, y isa.Operand) {
	if isa.VSwapB32.On(e.f.Chip) {
		e.add(isa.VSwapB32, x, y)
		return
	}
	e.add(isa.VXorB32, x, x, y)
	e.add(isa.VXorB32, y, x, y)
	e.add(isa.VXorB32, x, x, y)
}
