package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

// amdTable follows the ISA manuals, and AMDGPUUsage ("Memory Model") for what crosses PCIe.
func amdTable(chip *target.Chip) table {
	const atomics = integerAtomics | wrappingAtomics
	const sharedAtomics = atomics | 1<<ir.RMWFMin | 1<<ir.RMWFMax
	global := memory{exists: true, atomics: [3]rmwSet{0, atomics, atomics}}
	shared := memory{exists: true, atomics: [3]rmwSet{0, sharedAtomics, sharedAtomics}}
	if chip.Generation >= target.GFX8 {
		shared.atomics[1] |= 1 << ir.RMWFAdd
	}
	flat := global
	if chip.Has(target.AtomicAddF32) {
		global.atomics[1] |= 1 << ir.RMWFAdd
	}
	if chip.Has(target.AtomicAddF32) && chip.Set != target.CDNA2 {
		flat.atomics[1] |= 1 << ir.RMWFAdd
	}
	for _, m := range [...]*memory{&global, &flat, &shared} {
		if chip.Has(target.AtomicAddF64) {
			m.atomics[2] |= 1 << ir.RMWFAdd
		}
	}
	t := table{
		level: int(chip.Generation), ops: amdOps, late: amdLateOps[:], legal: registers,
		remoteAtomics: 1<<ir.RMWXchg | 1<<ir.RMWAdd,
		fullRangeTrig: chip.Generation >= target.GFX9,
		roughMath:     true,
	}
	t.spaces[ir.GlobalSpace], t.spaces[ir.Constant], t.spaces[ir.Constant32] = global, global, global
	t.spaces[ir.Shared], t.spaces[ir.Private] = shared, memory{exists: true, isOwn: true}
	t.spaces[ir.BufferFat] = global
	if chip.Has(target.FlatAddresses) {
		t.spaces[ir.Flat] = flat
	}
	if !chip.Has(target.HalfArithmetic) {
		t.legal &^= f16
	}
	if chip.Has(target.PackedHalf) {
		for _, op := range [...]ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMA, ir.OpFMulAdd, ir.OpMinNum, ir.OpMaxNum} {
			t.ops[op].result |= f16x2
		}
	}
	if matrix.FamilyOf(chip).HasFloat8() {
		for op := ir.OpFromFP8; op <= ir.OpToBF8Stochastic; op++ {
			t.ops[op].result = i32 | f32
		}
	}
	return t
}

var amdLateOps = [...]lateOp{
	{ir.OpFloor, f64, 7},
	{ir.OpCeil, f64, 7},
	{ir.OpFTrunc, f64, 7},
	{ir.OpRint, f64, 7},
	{ir.OpUAddSat, i32, 8},
	{ir.OpUSubSat, i32, 8},
	{ir.OpSAddSat, i32, 9},
	{ir.OpSSubSat, i32, 9},
	{ir.OpFMed3, f16, 9},
	{ir.OpPerm, i32, 8},
	{ir.OpDSPermute, i32, 8},
	{ir.OpDSBpermute, i32, 8},
	{ir.OpUpdateDPP, i32 | f32, 8},
	{ir.OpMoveDPP8, i32 | f32, 10},
	{ir.OpPermLane16, i32 | f32, 10},
	{ir.OpPermLaneX16, i32 | f32, 10},
	{ir.OpPermLane64, i32 | f32, 11},
	{ir.OpBarrierSignal, anything, 12},
	{ir.OpBarrierSignalIsFirst, anything, 12},
	{ir.OpBarrierWait, anything, 12},
}

var amdOps = [ir.NumOps]rule{
	ir.OpFShl: {result: i64}, ir.OpFShr: {result: i64}, ir.OpBSwap: {result: i64}, ir.OpCtPop: {result: i64},
	ir.OpSAddSat: {result: i32}, ir.OpUAddSat: {result: i32}, ir.OpSSubSat: {result: i32}, ir.OpUSubSat: {result: i32},
	ir.OpUAddOverflow: {operand: i32}, ir.OpUSubOverflow: {operand: i32},
	ir.OpCopySign: {result: f16}, ir.OpCanonicalize: {result: floats}, ir.OpLdexp: {result: f32 | f64}, ir.OpIsFPClass: {b1, floats},

	ir.OpImplicitArgPtr: {result: ptr}, ir.OpKernargSegmentPtr: {result: ptr}, ir.OpDispatchPtr: {result: ptr}, ir.OpQueuePtr: {result: ptr},
	ir.OpDispatchID: {result: i64}, ir.OpGroupStaticSize: {result: i32}, ir.OpWavefrontSize: {result: i32},
	ir.OpIsShared: {result: b1}, ir.OpIsPrivate: {result: b1},

	ir.OpSBarrier: {result: void}, ir.OpWaveBarrier: {result: void}, ir.OpSWaitcnt: {result: void}, ir.OpSSleep: {result: void},
	ir.OpEndProgram: {result: void}, ir.OpBallot: {result: ints},
	ir.OpReadFirstLane: {result: i32 | f32}, ir.OpReadLane: {result: i32 | f32}, ir.OpWriteLane: {result: i32 | f32},
	ir.OpUpdateDPP: {result: i32 | f32}, ir.OpSetInactive: {result: i32 | f32}, ir.OpStrictWWM: {result: i32 | f32},
	ir.OpMoveDPP8: {result: i32 | f32}, ir.OpPermLane16: {result: i32 | f32}, ir.OpPermLaneX16: {result: i32 | f32},
	ir.OpPermLane64:    {result: i32 | f32},
	ir.OpBarrierSignal: {result: void}, ir.OpBarrierSignalIsFirst: {result: b1}, ir.OpBarrierWait: {result: void},
	ir.OpMbcntLo: {result: i32}, ir.OpMbcntHi: {result: i32},
	ir.OpDSPermute: {result: i32}, ir.OpDSBpermute: {result: i32}, ir.OpDSSwizzle: {result: i32},
	ir.OpWaveScan: {operand: ints | f32 | f64}, ir.OpDSAppend: {result: i32}, ir.OpDSConsume: {result: i32},

	ir.OpRcp: {result: floats}, ir.OpRsq: {result: floats}, ir.OpNativeSqrt: {result: floats},
	ir.OpNativeExp2: {result: f16 | f32}, ir.OpNativeLog2: {result: f16 | f32},
	ir.OpNativeSin: {result: f16 | f32}, ir.OpNativeCos: {result: f16 | f32},
	ir.OpFract: {result: floats}, ir.OpFrexpMant: {result: floats}, ir.OpFrexpExp: {i32, f32 | f64},
	ir.OpFMed3: {result: f16 | f32}, ir.OpClass: {b1, floats}, ir.OpTrigPreop: {result: f64},
	ir.OpDivScale: {operand: f32 | f64}, ir.OpDivFmas: {result: f32 | f64}, ir.OpDivFixup: {result: floats},
	ir.OpMulU24: {result: ints}, ir.OpMulI24: {result: ints}, ir.OpMulHiU24: {result: i32}, ir.OpMulHiI24: {result: i32},
	ir.OpUBfe: {result: ints}, ir.OpSBfe: {result: ints}, ir.OpAlignByte: {result: i32}, ir.OpPerm: {result: i32},
}

// addsFloatsInMemory reports whether AMD's instruction will do for an atomic addition in global memory. Most chips
// ignore it in fine-grained memory, and gfx90a flushes floats (AMDGPUUsage, "LLVM IR Metadata").
func (t *table) addsFloatsInMemory(v *ir.Value) bool {
	reachesFineGrained := t.chip.Set == target.CDNA3 || t.chip.Set == target.CDNA4 || t.chip.Generation >= target.GFX12
	isLocal := v.Access().Scope != ir.System || v.Meta("amdgpu.no.remote.memory") != nil
	if v.Meta("amdgpu.no.fine.grained.memory") == nil && (!reachesFineGrained || !isLocal) {
		return false
	}
	return t.chip.Set != target.CDNA2 || v.Type == ir.F64 || v.Meta("amdgpu.ignore.denormal.mode") != nil || v.Block.Func.FlushesDenormals(v.Type)
}
