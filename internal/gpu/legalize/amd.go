package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

const (
	integerAtomics rmwSet = 1<<ir.RMWXchg | 1<<ir.RMWAdd | 1<<ir.RMWSub | 1<<ir.RMWAnd | 1<<ir.RMWOr | 1<<ir.RMWXor |
		1<<ir.RMWMax | 1<<ir.RMWMin | 1<<ir.RMWUMax | 1<<ir.RMWUMin
	wrappingAtomics rmwSet = 1<<ir.RMWUIncWrap | 1<<ir.RMWUDecWrap
)

// amdTable follows the ISA manuals, and AMDGPUUsage ("Memory Model") for what crosses PCIe.
func amdTable(chip *target.Chip) table {
	const atomics = integerAtomics | wrappingAtomics
	const sharedAtomics = atomics | 1<<ir.RMWFMin | 1<<ir.RMWFMax
	global := memory{exists: true, atomics: [2]rmwSet{atomics, atomics}}
	shared := memory{exists: true, atomics: [2]rmwSet{sharedAtomics, sharedAtomics}}
	if chip.Generation >= target.GFX8 {
		shared.atomics[0] |= 1 << ir.RMWFAdd
	}
	t := table{
		ops: amdOps, late: amdLateOps[:], legal: registers,
		remoteAtomics: 1<<ir.RMWXchg | 1<<ir.RMWAdd,
		fullRangeTrig: chip.Generation >= target.GFX9,
		roughTrig:     true,
	}
	t.spaces[ir.GlobalSpace], t.spaces[ir.Constant], t.spaces[ir.Constant32] = global, global, global
	t.spaces[ir.Shared], t.spaces[ir.Private] = shared, memory{exists: true, isOwn: true}
	if chip.Has(target.FlatAddresses) {
		t.spaces[ir.Flat] = global
	}
	if !chip.Has(target.HalfArithmetic) {
		t.legal &^= f16
	}
	if matrix.FamilyOf(chip).HasFloat8() {
		for op := ir.OpFromFP8; op <= ir.OpToBF8Stochastic; op++ {
			t.ops[op].result = i32 | f32
		}
	}
	return t
}

var amdLateOps = [...]lateOp{
	{ir.OpFloor, f64, target.GFX7},
	{ir.OpCeil, f64, target.GFX7},
	{ir.OpFTrunc, f64, target.GFX7},
	{ir.OpRint, f64, target.GFX7},
	{ir.OpUAddSat, i32, target.GFX8},
	{ir.OpUSubSat, i32, target.GFX8},
	{ir.OpSAddSat, i32, target.GFX9},
	{ir.OpSSubSat, i32, target.GFX9},
	{ir.OpFMed3, f16, target.GFX9},
	{ir.OpPerm, i32, target.GFX8},
	{ir.OpDSPermute, i32, target.GFX8},
	{ir.OpDSBpermute, i32, target.GFX8},
	{ir.OpUpdateDPP, i32 | f32, target.GFX8},
	{ir.OpMoveDPP8, i32 | f32, target.GFX10},
	{ir.OpPermLane16, i32 | f32, target.GFX10},
	{ir.OpPermLaneX16, i32 | f32, target.GFX10},
	{ir.OpPermLane64, i32 | f32, target.GFX11},
	{ir.OpBarrierSignal, anything, target.GFX12},
	{ir.OpBarrierSignalIsFirst, anything, target.GFX12},
	{ir.OpBarrierWait, anything, target.GFX12},
}

var amdOps = [ir.NumOps]rule{
	ir.OpBr: {result: void}, ir.OpCondBr: {result: void}, ir.OpUnreachable: {result: void}, ir.OpSwitch: {void, ints},

	ir.OpAdd: {result: ints}, ir.OpSub: {result: ints}, ir.OpMul: {result: ints},
	ir.OpShl: {result: ints}, ir.OpLShr: {result: ints}, ir.OpAShr: {result: ints},
	ir.OpAnd: {result: b1 | ints}, ir.OpOr: {result: b1 | ints}, ir.OpXor: {result: b1 | ints},
	ir.OpICmp: {b1, ints | ptr}, ir.OpSelect: {result: registers},
	ir.OpAbs: {result: ints}, ir.OpSMin: {result: ints}, ir.OpSMax: {result: ints}, ir.OpUMin: {result: ints}, ir.OpUMax: {result: ints},
	ir.OpFShl: {result: ints}, ir.OpFShr: {result: ints}, ir.OpBSwap: {result: ints}, ir.OpBitReverse: {result: ints},
	ir.OpCtPop: {result: ints}, ir.OpCtlz: {result: i32}, ir.OpCttz: {result: i32},
	ir.OpSAddSat: {result: i32}, ir.OpUAddSat: {result: i32}, ir.OpSSubSat: {result: i32}, ir.OpUSubSat: {result: i32},
	ir.OpUAddOverflow: {operand: i32}, ir.OpUSubOverflow: {operand: i32},

	ir.OpFNeg: {result: floats}, ir.OpFAbs: {result: floats}, ir.OpCopySign: {result: floats},
	ir.OpFAdd: {result: floats}, ir.OpFSub: {result: floats}, ir.OpFMul: {result: floats},
	ir.OpFMA: {result: floats}, ir.OpFMulAdd: {result: floats}, ir.OpFCmp: {b1, floats},
	ir.OpMinNum: {result: floats}, ir.OpMaxNum: {result: floats},
	ir.OpFloor: {result: floats}, ir.OpCeil: {result: floats}, ir.OpFTrunc: {result: floats}, ir.OpRint: {result: floats},
	ir.OpCanonicalize: {result: floats}, ir.OpLdexp: {result: f32 | f64}, ir.OpIsFPClass: {b1, floats},

	ir.OpTrunc: {i32, i64}, ir.OpZExt: {ints, b1 | i32}, ir.OpSExt: {ints, b1 | i32},
	ir.OpFPTrunc: {floats, floats}, ir.OpFPExt: {floats, floats},
	ir.OpFPToUI: {i32, f32 | f64}, ir.OpFPToSI: {i32, f32 | f64}, ir.OpUIToFP: {f32 | f64, i32}, ir.OpSIToFP: {f32 | f64, i32},
	ir.OpPtrToInt: {ints, ptr}, ir.OpIntToPtr: {ptr, ints}, ir.OpAddrSpaceCast: {ptr, ptr},
	ir.OpBitcast: {ints | f32 | f64, ints | f32 | f64},

	ir.OpFence: {result: void}, ir.OpStackSave: {result: ptr}, ir.OpStackRestore: {void, ptr},
	ir.OpTrap: {result: void}, ir.OpDebugTrap: {result: void}, ir.OpReadCycleCounter: {result: i64},

	ir.OpWorkitemIDX: {result: i32}, ir.OpWorkitemIDY: {result: i32}, ir.OpWorkitemIDZ: {result: i32},
	ir.OpWorkgroupIDX: {result: i32}, ir.OpWorkgroupIDY: {result: i32}, ir.OpWorkgroupIDZ: {result: i32},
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
