package nvvm

import "github.com/simtc/simtc/internal/ir"

const (
	math   = ir.OpPTXMath
	sync   = ir.OpPTXSync
	memory = ir.OpPTXMemory

	sreg     = "read.ptx.sreg."
	rounding = ".<rn|rz|rm|rp>"
	ftz      = "<|.ftz>"
	mma      = "mma.sync.aligned."
	mma2x2x1 = " {$0, $1}, {$2, $3}, {$4}, {$5, $6}"
	mma4x2x1 = " {$0, $1, $2, $3}, {$4, $5}, {$6}, {$7, $8, $9, $10}"
	mma2x4x2 = " {$0, $1}, {$2, $3, $4, $5}, {$6, $7}, {$8, $9}"
	mma4x4x2 = " {$0, $1, $2, $3}, {$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13}"
)

// families follows LLVM's "User Guide for NVPTX Back-end", NVIDIA's "NVVM IR Specification" and, for what
// an instruction needs, the PTX ISA.
var families = [...]family{
	// Special registers.
	{sreg + "tid.x", "r:", "mov.u32 $0, %tid.x", ir.OpWorkitemIDX, 0, 0},
	{sreg + "tid.y", "r:", "mov.u32 $0, %tid.y", ir.OpWorkitemIDY, 0, 0},
	{sreg + "tid.z", "r:", "mov.u32 $0, %tid.z", ir.OpWorkitemIDZ, 0, 0},
	{sreg + "ctaid.x", "r:", "mov.u32 $0, %ctaid.x", ir.OpWorkgroupIDX, 0, 0},
	{sreg + "ctaid.y", "r:", "mov.u32 $0, %ctaid.y", ir.OpWorkgroupIDY, 0, 0},
	{sreg + "ctaid.z", "r:", "mov.u32 $0, %ctaid.z", ir.OpWorkgroupIDZ, 0, 0},
	{sreg + "ntid.x", "r:", "mov.u32 $0, %ntid.x", ir.OpGroupSizeX, 0, 0},
	{sreg + "ntid.y", "r:", "mov.u32 $0, %ntid.y", ir.OpGroupSizeY, 0, 0},
	{sreg + "ntid.z", "r:", "mov.u32 $0, %ntid.z", ir.OpGroupSizeZ, 0, 0},
	{sreg + "nctaid.x", "r:", "mov.u32 $0, %nctaid.x", ir.OpGroupCountX, 0, 0},
	{sreg + "nctaid.y", "r:", "mov.u32 $0, %nctaid.y", ir.OpGroupCountY, 0, 0},
	{sreg + "nctaid.z", "r:", "mov.u32 $0, %nctaid.z", ir.OpGroupCountZ, 0, 0},
	{sreg + "laneid", "r:", "mov.u32 $0, %laneid", ir.OpLaneID, 0, 0},
	{sreg + "warpsize", "r:", "mov.u32 $0, WARP_SZ", math, 0, 0},
	{sreg + "lanemask.<eq|lt|le|gt|ge>", "r:", "mov.u32 $0, %lanemask_<1>", ir.OpPTXRegister, 0, 0},
	{sreg + "<nwarpid|nsmid|gridid|dynamic_smem_size|total_smem_size>", "r:", "mov.u32 $0, %<1>", ir.OpPTXRegister, 0, 0},
	{sreg + "<warpid|smid|clock|globaltimer.lo>", "r:", "mov.u32 $0, %<1:warpid|smid|clock|globaltimer_lo>", sync, 0, 0},
	{sreg + "<clock64|globaltimer>", "l:", "mov.u64 $0, %<1>", sync, 0, 0},

	// Barriers and fences.
	{"barrier.cta.sync<.aligned|>.all", ":r", "<1:bar|barrier>.sync", sync, 0, 0},
	{"barrier.cta.<sync|arrive><.aligned|>.count", ":rr", "<2:bar|barrier>.<1>", sync, 0, 0},
	{"barrier.cta.red.<popc|and|or><.aligned|>.<all|count>", "<1:r|b|b>:r<3:|r>b", "<2:bar|barrier>.red.<1>.<1:u32|pred|pred>", sync, 0, 0},
	{"bar.warp.sync", ":r", "bar.warp.sync", sync, 0, 0},
	{"membar.<cta|gl|sys>", ":", "membar.<1>", memory, 0, 0},
	{"nanosleep", ":r", "nanosleep.u32", sync, 0, 0},
	{"exit", ":", "exit", sync, 0, 0},

	// Within a warp.
	{"activemask", "r:", "activemask.b32", sync, 0, 0},
	{"shfl.sync.<up|down|bfly|idx>.<i32|f32>", "<2:r|f>:r<2:r|f>rr", "shfl.sync.<1>.b32 $0, $2, $3, $4, $1", sync, 0, 0},
	{"shfl.sync.<up|down|bfly|idx>.<i32|f32>p", "<2:r|f>b:r<2:r|f>rr", "shfl.sync.<1>.b32 $0|$1, $3, $4, $5, $2", sync, 0, 0},
	{"vote.<all|any|uni|ballot>.sync", "<1:b|b|b|r>:rb", "vote.sync.<1>.<1:pred|pred|pred|b32> $0, $2, $1", sync, 0, 0},
	{"match.any.sync.i<32|64>", "r:r<1:r|l>", "match.any.sync.b<1> $0, $2, $1", sync, 0, 0},
	{"match.all.sync.i<32|64>p", "rb:r<1:r|l>", "match.all.sync.b<1> $0|$1, $3, $2", sync, 0, 0},
	{"redux.sync.<add|min|max|umin|umax|and|or|xor>", "r:rr", "redux.sync.<1:add.s|min.s|max.s|min.u|max.u|and.b|or.b|xor.b>32", sync, 80, 70},
	{"elect.sync", "rb:r", "elect.sync $0|$1, $2", sync, 90, 80},

	// Memory.
	{"isspacep.<global|shared|local|const>", "b:p", "isspacep.<1>", math, 0, 0},
	{"atomic.<add|min|max>.gen.i.<cta|sys>.i<32|64>", "<3:r|l>:p<3:r|l>*", "atom.<2>@.<1>.<1:u|s|s><3> $0, [$1], $2", memory, 0, 0},
	{"atomic.<and|or|xor|exch>.gen.i.<cta|sys>.i<32|64>", "<3:r|l>:p<3:r|l>*", "atom.<2>@.<1>.b<3> $0, [$1], $2", memory, 0, 0},
	{"atomic.<inc|dec>.gen.i.<cta|sys>.i32", "r:pr*", "atom.<2>@.<1>.u32 $0, [$1], $2", memory, 0, 0},
	{"atomic.cas.gen.i.<cta|sys>.i<32|64>", "<2:r|l>:p<2:rr|ll>*", "atom.<1>@.cas.b<2> $0, [$1], $2, $3", memory, 0, 0},
	{"atomic.add.gen.f.<cta|sys>.f<32|64>", "<2:f|d>:p<2:f|d>*", "atom.<1>@.add.f<2> $0, [$1], $2", memory, 0, 0},
	{"prefetch<|.global>.<L1|L2>", ":<1:p|g>", "prefetch<1>.<2> [$0]", sync, 90, 80},
	{"cp.async.ca.shared.global.<4|8|16><|.s>", ":sg<2:|r>", "cp.async.ca.shared.global [$0], [$1], <1><2:|, $2>", memory, 80, 70},
	{"cp.async.cg.shared.global.16<|.s>", ":sg<1:|r>", "cp.async.cg.shared.global [$0], [$1], 16<1:|, $2>", memory, 80, 70},
	{"cp.async.<commit.group|wait.all|wait.group>", ":<1:||n>", "cp.async.<1:commit_group|wait_all|wait_group>", memory, 80, 70},

	// Matrices.
	{"ldmatrix.sync.aligned.m8n8.<x1|x2|x4><|.trans>.b16", "<1:r|rr|rrrr>:p*",
		"ldmatrix.sync.aligned.m8n8.<1><2>@.b16 <1:{$0}, [$1]|{$0, $1}, [$2]|{$0, $1, $2, $3}, [$4]>", memory, 0, 65},
	{"stmatrix.sync.aligned.m8n8.<x1|x2|x4><|.trans>.b16", ":p<1:r|rr|rrrr>*",
		"stmatrix.sync.aligned.m8n8.<1><2>@.b16 [$0], {$1<1:|, $2|, $2, $3, $4>}", memory, 90, 78},
	{"mma.m16n8k8.row.col.f16.f16", "XX:XXXXX", mma + "m16n8k8.row.col.f16.f16.f16.f16" + mma2x2x1, sync, 0, 65},
	{"mma.m16n8k8.row.col.f32.f32", "ffff:XXXffff", mma + "m16n8k8.row.col.f32.f16.f16.f32" + mma4x2x1, sync, 0, 65},
	{"mma.m16n8k16.row.col.f16.f16", "XX:XXXXXXXX", mma + "m16n8k16.row.col.f16.f16.f16.f16" + mma2x4x2, sync, 80, 70},
	{"mma.m16n8k16.row.col.f32.f32", "ffff:XXXXXXffff", mma + "m16n8k16.row.col.f32.f16.f16.f32" + mma4x4x2, sync, 80, 70},
	{"mma.m16n8k<8.row.col.bf16|4.row.col.tf32>", "ffff:rrrffff", mma + "m16n8k<1:8|4>.row.col.f32.<1:bf16.bf16|tf32.tf32>.f32" + mma4x2x1, sync, 80, 70},
	{"mma.m16n8k<16.row.col.bf16|8.row.col.tf32>", "ffff:rrrrrrffff", mma + "m16n8k<1:16|8>.row.col.f32.<1:bf16.bf16|tf32.tf32>.f32" + mma4x4x2, sync, 80, 70},
	{"mma.m16n8k16.row.col.<s8|u8>", "rrrr:rrrrrrr", mma + "m16n8k16.row.col.s32.<1>.<1>.s32" + mma4x2x1, sync, 80, 70},
	{"mma.m16n8k32.row.col.<s8|u8>", "rrrr:rrrrrrrrrr", mma + "m16n8k32.row.col.s32.<1>.<1>.s32" + mma4x4x2, sync, 80, 70},
	{"mma.m8n8k4.row.col.f64", "dd:dddd", mma + "m8n8k4.row.col.f64.f64.f64.f64 {$0, $1}, {$2}, {$3}, {$4, $5}", sync, 80, 70},

	// Integers.
	{"mulhi.<s|us|i|ui|ll|ull>", "<1:h:hh|h:hh|r:rr|r:rr|l:ll|l:ll>", "mul.hi.<1:s16|u16|s32|u32|s64|u64>", math, 0, 0},
	{"sad.<s|us|i|ui|ll|ull>", "<1:h:hhh|h:hhh|r:rrr|r:rrr|l:lll|l:lll>", "sad.<1:s16|u16|s32|u32|s64|u64>", math, 0, 0},
	{"mul24.<i|ui>", "r:rr", "mul24.lo.<1:s32|u32>", math, 0, 0},
	{"prmt<|.f4e|.b4e>", "r:rrr", "prmt.b32<1>", math, 0, 0},
	{"prmt.<rc8|ecl|ecr|rc16>", "r:rr", "prmt.b32.<1> $0, $1, 0, $2", math, 0, 0},
	{"fsh<l|r>.clamp.i32", "r:rrr", "shf.<1>.clamp.b32 $0, $2, $1, $3", math, 0, 0},
	{"idp4a.<s|u>.<s|u>", "r:rrr", "dp4a.<1>32.<2>32", math, 0, 0},
	{"idp2a.<s|u>.<s|u>", "r:rrbr", "{ .reg .b32 l, h; dp2a.lo.<1>32.<2>32 l, $1, $2, $4; dp2a.hi.<1>32.<2>32 h, $1, $2, $4; selp.b32 $0, h, l, $3; }", math, 0, 0},
	{"flo.<s|u>.i<32|64>", "r:<2:r|l>b", "{ .reg .b32 l, h; bfind.<1><2> l, $1; bfind.shiftamt.<1><2> h, $1; selp.b32 $0, h, l, $2; }", math, 0, 0},
	{"fns", "r:rrr", "fns.b32", math, 0, 0},
	{"bmsk.<clamp|wrap>", "r:rr", "bmsk.<1>.b32", math, 0, 76},
	{"<s|z>ext.<clamp|wrap>", "r:rr", "szext.<2>.<1:s|u>32", math, 0, 76},

	// Floating point.
	{"add" + rounding + ftz + "<|.sat>.f", "f:ff", "add.<1><2><3>.f32", math, 0, 0},
	{"fma" + rounding + ftz + "<|.sat>.f", "f:fff", "fma.<1><2><3>.f32", math, 0, 0},
	{"<mul|div>" + rounding + ftz + ".f", "f:ff", "<1>.<2><3>.f32", math, 0, 0},
	{"<rcp|sqrt>" + rounding + ftz + ".f", "f:f", "<1>.<2><3>.f32", math, 0, 0},
	{"<add|mul|div|fma|rcp|sqrt>" + rounding + ".d", "d:<1:dd|dd|dd|ddd|d|d>", "<1>.<2>.f64", math, 0, 0},
	{"div.approx" + ftz + ".f", "f:ff", "div.approx<1>.f32", math, 0, 0},
	{"div.full" + ftz, "f:ff", "div.full<1>.f32", math, 0, 0},
	{"<sin|cos|lg2|sqrt|rsqrt>.approx" + ftz + ".f", "f:f", "<1>.approx<2>.f32", math, 0, 0},
	{"ex2.approx" + ftz + ".<f32|f>", "f:f", "ex2.approx<1>.f32", math, 0, 0},
	{"ex2.approx.<f16|v2f16>", "<1:x:x|X:X>", "ex2.approx.<1:f16|f16x2>", math, 0, 70},
	{"ex2.approx.ftz.<bf16|v2bf16>", "<1:y:y|Y:Y>", "ex2.approx.ftz.<1:bf16|bf16x2>", math, 90, 78},
	{"rcp.approx.ftz.<f|d>", "<1>:<1>", "rcp.approx.ftz.<1:f32|f64>", math, 0, 0},
	{"rsqrt.approx" + ftz + ".d", "d:d", "rsqrt.approx<1>.f64", math, 0, 0},
	{"tanh.approx.f32", "f:f", "tanh.approx.f32", math, 0, 70},
	{"fabs" + ftz + ".<f32|f>", "f:f", "abs<1>.f32", math, 0, 0},
	{"fabs.<f64|d>", "d:d", "abs.f64", math, 0, 0},
	{"fabs" + ftz + ".<f16|v2f16>", "<2:x:x|X:X>", "abs<1>.<2:f16|f16x2>", math, 0, 65},
	{"fabs.<bf16|v2bf16>", "<1:y:y|Y:Y>", "abs.<1:bf16|bf16x2>", math, 80, 70},
	{"neg.<bf16|bf16x2>", "<1:y:y|Y:Y>", "neg.<1>", math, 80, 70},
	{"f<min|max>" + ftz + ".f", "f:ff", "<1><2>.f32", math, 0, 0},
	{"f<min|max>.d", "d:dd", "<1>.f64", math, 0, 0},
	{"f<min|max>" + ftz + ".nan.f", "f:ff", "<1><2>.NaN.f32", math, 80, 70},
	{"f<min|max>" + ftz + "<|.nan>.<f16|f16x2>", "<4:x:xx|X:XX>", "<1><2><3:|.NaN>.<4>", math, 80, 70},
	{"f<min|max><|.nan>.<bf16|bf16x2>", "<3:y:yy|Y:YY>", "<1><2:|.NaN>.<3>", math, 80, 70},
	{"f<min|max>" + ftz + "<|.nan>.xorsign.abs.<f|f16|f16x2>", "<4:f:ff|x:xx|X:XX>", "<1><2><3:|.NaN>.xorsign.abs.<4:f32|f16|f16x2>", math, 86, 72},
	{"fma.rn" + ftz + "<|.sat>.<f16|f16x2>", "<3:x:xxx|X:XXX>", "fma.rn<1><2>.<3>", math, 0, 0},
	{"fma.rn" + ftz + ".relu.<f16|f16x2>", "<2:x:xxx|X:XXX>", "fma.rn<1>.relu.<2>", math, 80, 70},
	{"fma.rn<|.relu>.<bf16|bf16x2>", "<2:y:yyy|Y:YYY>", "fma.rn<1>.<2>", math, 80, 70},

	// Conversions.
	{"<floor|ceil|trunc|round>" + ftz + ".f", "f:f", "cvt.<1:rmi|rpi|rzi|rni><2>.f32.f32", math, 0, 0},
	{"<floor|ceil|trunc|round>.d", "d:d", "cvt.<1:rmi|rpi|rzi|rni>.f64.f64", math, 0, 0},
	{"saturate" + ftz + ".f", "f:f", "cvt<1>.sat.f32.f32", math, 0, 0},
	{"saturate.d", "d:d", "cvt.sat.f64.f64", math, 0, 0},
	{"d2f" + rounding + ftz, "f:d", "cvt.<1><2>.f32.f64", math, 0, 0},
	{"f2<i|ui|ll|ull>" + rounding + ftz, "<1:r|r|l|l>:f", "cvt.<2>i<3>.<1:s32|u32|s64|u64>.f32", math, 0, 0},
	{"d2<i|ui|ll|ull>" + rounding, "<1:r|r|l|l>:d", "cvt.<2>i.<1:s32|u32|s64|u64>.f64", math, 0, 0},
	{"<i|ui|ll|ull>2<f|d>" + rounding, "<2>:<1:r|r|l|l>", "cvt.<3>.<2:f32|f64>.<1:s32|u32|s64|u64>", math, 0, 0},
	{"f2h.rn" + ftz, "h:f", "cvt.rn<1>.f16.f32", math, 0, 0},
	{"f2<f16|bf16>.<rn|rz><|.relu>", "<1:x|y>:f", "cvt.<2><3>.<1>.f32", math, 80, 70},
	{"ff2<f16|bf16>x2.<rn|rz><|.relu>", "<1:X|Y>:ff", "cvt.<2><3>.<1>x2.f32", math, 80, 70},
	{"f2tf32.rna", "r:f", "cvt.rna.tf32.f32", math, 80, 70},
	{"f2tf32.<rn|rz><|.relu>", "r:f", "cvt.<1><2>.tf32.f32", math, 90, 78},
	{"d2i.<lo|hi>", "r:d", "mov.b64 {<1:$0, _|_, $0>}, $1", math, 0, 0},
	{"lohi.i2d", "d:rr", "mov.b64 $0, {$1, $2}", math, 0, 0},

	// Names that older compilers and libdevice use.
	{"barrier0", ":", "bar.sync 0", sync, 0, 0},
	{"<bar.sync|barrier.n|barrier.sync>", ":r", "<1:bar|bar|barrier>.sync", sync, 0, 0},
	{"<barrier|barrier.sync.cnt>", ":rr", "<1:bar|barrier>.sync", sync, 0, 0},
	{"barrier0.popc", "r:r", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.popc.u32 $0, 0, p; }", sync, 0, 0},
	{"barrier0.<and|or>", "r:r", "{ .reg .pred p; setp.ne.u32 p, $1, 0; bar.red.<1>.pred p, 0, p; selp.u32 $0, 1, 0, p; }", sync, 0, 0},
	{"abs.<i|ll>", "<1:r:r|l:l>", "abs.<1:s32|s64>", math, 0, 0},
	{"<clz|popc>.<i|ll>", "r:<2:r|l>", "<1>.<2:b32|b64>", math, 0, 0},
	{"abs.<bf16|bf16x2>", "<1:y:y|Y:Y>", "abs.<1>", math, 80, 70},
	{"ex2.approx.f16x2", "X:X", "ex2.approx.f16x2", math, 0, 70},
	{"h2f", "f:h", "cvt.f32.f16", math, 0, 0},
	{"min.<i|ll>", "<1:r:rr|l:ll>", "", ir.OpSMin, 0, 0},
	{"max.<i|ll>", "<1:r:rr|l:ll>", "", ir.OpSMax, 0, 0},
	{"min.<ui|ull>", "<1:r:rr|l:ll>", "", ir.OpUMin, 0, 0},
	{"max.<ui|ull>", "<1:r:rr|l:ll>", "", ir.OpUMax, 0, 0},
	{"brev<32|64>", "<1:r:r|l:l>", "", ir.OpBitReverse, 0, 0},
	{"bitcast.<f2i|i2f|d2ll|ll2d>", "<1:r:f|f:r|l:d|d:l>", "", ir.OpBitcast, 0, 0},
	{"sqrt.f", "f:f", "", ir.OpSqrt, 0, 0},
}
