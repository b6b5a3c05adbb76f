package amdgcn

import "github.com/simtc/simtc/internal/amdgpu/isa"

const (
	packed = isa.OpSelHi0 | isa.OpSelHi1 | isa.OpSelHi2
	signed = isa.Neg0 | isa.Neg1

	getRealTime = 0x83 // the message MSG_RTN_GET_REALTIME
)

var (
	clamp         = [3]isa.Mods{isa.Clamp}
	signsAndClamp = [3]isa.Mods{isa.Neg0, isa.Neg1, isa.Clamp}
)

// rows follows AMDGPUUsage, "LLVM IR Intrinsics", and the ISA manuals.
var rows = [...]row{
	// Bits and bytes.
	{name: "sffbh", signature: "i:i", op: isa.VFfbhI32},
	{name: "lerp", signature: "i:iii", op: isa.VLerpU8},
	{name: "sad.u8", signature: "i:iii", op: isa.VSadU8},
	{name: "sad.hi.u8", signature: "i:iii", op: isa.VSadHiU8},
	{name: "sad.u16", signature: "i:iii", op: isa.VSadU16},
	{name: "msad.u8", signature: "i:iii", op: isa.VMsadU8},
	{name: "qsad.pk.u16.u8", signature: "l:lil", op: isa.VQsadPkU16U8},
	{name: "mqsad.pk.u16.u8", signature: "l:lil", op: isa.VMqsadPkU16U8},
	{name: "bitop3", signature: "i:iii#i", op: isa.VBitop3B32},
	{name: "s.wqm", signature: "i:i", op: isa.SWqmB32},
	{name: "s.wqm", signature: "l:l", op: isa.SWqmB64},
	{name: "s.quadmask", signature: "i:i", op: isa.SQuadmaskB32},
	{name: "s.quadmask", signature: "l:l", op: isa.SQuadmaskB64},
	{name: "s.bitreplicate", signature: "l:i", op: isa.SBitreplicateB64B32},

	// Floating-point arithmetic.
	{name: "cubeid", signature: "f:fff", op: isa.VCubeidF32},
	{name: "cubesc", signature: "f:fff", op: isa.VCubescF32},
	{name: "cubetc", signature: "f:fff", op: isa.VCubetcF32},
	{name: "cubema", signature: "f:fff", op: isa.VCubemaF32},
	{name: "fmul.legacy", signature: "f:ff", op: isa.VMulLegacyF32},
	{name: "fma.legacy", signature: "f:fff", op: isa.VFmaLegacyF32},
	{name: "fmad.ftz", signature: "f:fff", op: isa.VMadF32},
	{name: "fmad.ftz", signature: "h:hhh", op: isa.VMadF16},
	{name: "fmad.ftz", signature: "h:hhh", op: isa.VMadLegacyF16},
	{name: "rcp.legacy", signature: "f:f", op: isa.VRcpLegacyF32},
	{name: "rsq.legacy", signature: "f:f", op: isa.VRsqLegacyF32},
	{name: "log.clamp", signature: "f:f", op: isa.VLogClampF32},

	// Conversions.
	{name: "cvt.pkrtz", signature: "H:ff", op: isa.VCvtPkrtzF16F32},
	{name: "cvt.pknorm.i16", signature: "S:ff", op: isa.VCvtPknormI16F32},
	{name: "cvt.pknorm.u16", signature: "S:ff", op: isa.VCvtPknormU16F32},
	{name: "cvt.pk.i16", signature: "S:ii", op: isa.VCvtPkI16I32},
	{name: "cvt.pk.u16", signature: "S:ii", op: isa.VCvtPkU16U32},
	{name: "cvt.pk.u8.f32", signature: "i:fii", op: isa.VCvtPkU8F32},
	{name: "cvt.off.f32.i4", signature: "f:i", op: isa.VCvtOffF32I4},

	// Dot products.
	{name: "fdot2", signature: "f:HHf#b", op: isa.VDot2F32F16, switches: clamp, mods: packed},
	{name: "fdot2.f32.bf16", signature: "f:YYf#b", op: isa.VDot2F32Bf16, switches: clamp, mods: packed},
	{name: "sdot2", signature: "i:SSi#b", op: isa.VDot2I32I16, switches: clamp, mods: packed},
	{name: "udot2", signature: "i:SSi#b", op: isa.VDot2U32U16, switches: clamp, mods: packed},
	{name: "udot4", signature: "i:iii#b", op: isa.VDot4U32U8, switches: clamp},
	{name: "udot8", signature: "i:iii#b", op: isa.VDot8U32U4, switches: clamp},
	{name: "sdot4", signature: "i:iii#b", op: isa.VDot4I32I8, switches: clamp},
	{name: "sdot4", signature: "i:iii#b", op: isa.VDot4I32Iu8, mods: signed},
	{name: "sudot4", signature: "i:#bi#bii#b", op: isa.VDot4I32Iu8, switches: signsAndClamp},
	{name: "sdot8", signature: "i:iii#b", op: isa.VDot8I32I4, switches: clamp},
	{name: "sdot8", signature: "i:iii#b", op: isa.VDot8I32Iu4, mods: signed},
	{name: "sudot8", signature: "i:#bi#bii#b", op: isa.VDot8I32Iu4, switches: signsAndClamp},
	{name: "fdot2.f16.f16", signature: "h:HHh", op: isa.VDot2F16F16},
	{name: "dot4.f32.fp8.fp8", signature: "f:iif", op: isa.VDot4F32Fp8Fp8},
	{name: "dot4.f32.fp8.bf8", signature: "f:iif", op: isa.VDot4F32Fp8Bf8},
	{name: "dot4.f32.bf8.fp8", signature: "f:iif", op: isa.VDot4F32Bf8Fp8},
	{name: "dot4.f32.bf8.bf8", signature: "f:iif", op: isa.VDot4F32Bf8Bf8},

	// The sequencer and the caches.
	{name: "s.getpc", signature: "l:", op: isa.SGetpcB64},
	{name: "s.getreg", signature: "i:#i", op: isa.SGetregB32},
	{name: "s.setreg", signature: "v:#ii", op: isa.SSetregB32},
	{name: "s.memtime", signature: "l:", op: isa.SMemtime},
	{name: "s.memrealtime", signature: "l:", op: isa.SMemrealtime},
	{name: "s.memrealtime", signature: "l:", op: isa.SSendmsgRtnB64, imm: getRealTime},
	{name: "s.sendmsg", signature: "v:#ii", op: isa.SSendmsg},
	{name: "s.sendmsghalt", signature: "v:#ii", op: isa.SSendmsghalt},
	{name: "s.sendmsg.rtn", signature: "i:#i", op: isa.SSendmsgRtnB32},
	{name: "s.sendmsg.rtn", signature: "l:#i", op: isa.SSendmsgRtnB64},
	{name: "s.nop", signature: "v:#s", op: isa.SNop},
	{name: "s.setprio", signature: "v:#s", op: isa.SSetprio},
	{name: "s.sethalt", signature: "v:#i", op: isa.SSethalt},
	{name: "s.sleep.var", signature: "v:i", op: isa.SSleepVar},
	{name: "s.incperflevel", signature: "v:#i", op: isa.SIncperflevel},
	{name: "s.decperflevel", signature: "v:#i", op: isa.SDecperflevel},
	{name: "s.dcache.inv", signature: "v:", op: isa.SDcacheInv},
	{name: "s.dcache.inv.vol", signature: "v:", op: isa.SDcacheInvVol},
	{name: "s.dcache.wb", signature: "v:", op: isa.SDcacheWb},
	{name: "s.dcache.wb.vol", signature: "v:", op: isa.SDcacheWbVol},
	{name: "buffer.wbinvl1", signature: "v:", op: isa.BufferWbinvl1},
	{name: "buffer.wbinvl1.vol", signature: "v:", op: isa.BufferWbinvl1Vol},
}
