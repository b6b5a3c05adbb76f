package intake

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// An expansion appends the instructions that stand for a call, and returns the result or nil.
type expansion func(b *Body, in Intrinsic, c *Call) *ir.Value

const anyArity = -1

// expansions has the intrinsics that LLVM has removed or renamed, that are short for instructions, or that mean
// nothing to a GPU's compiler. A name that ends in a star stands for all that start so.
var expansions = [...]struct {
	name   string
	arity  int
	op     ir.Op
	aux    ir.RMW // or another number that the expansion knows
	expand expansion
}{
	{name: "memcpy.inline", op: ir.OpMemCpy},
	{name: "memset.inline", op: ir.OpMemSet},
	{name: "experimental.vector.reduce.v2.fadd", op: ir.OpReduceFAdd},
	{name: "experimental.vector.reduce.v2.fmul", op: ir.OpReduceFMul},
	{name: "convert.from.fp16", arity: 1, expand: fromHalf},
	{name: "convert.to.fp16", arity: 1, expand: toHalf},
	{name: "sincos", arity: 1, expand: sineAndCosine},
	{name: "modf", arity: 1, expand: fractionAndWhole},
	{name: "expect.with.probability", arity: 3, expand: firstArgument},
	{name: "launder.invariant.group", arity: 1, expand: firstArgument},
	{name: "strip.invariant.group", arity: 1, expand: firstArgument},
	{name: "ssa.copy", arity: 1, expand: firstArgument},
	{name: "annotation", arity: anyArity, expand: firstArgument},
	{name: "ptr.annotation", arity: anyArity, expand: firstArgument},
	{name: "var.annotation", arity: anyArity, expand: drop},
	{name: "invariant.start", arity: anyArity, expand: drop},
	{name: "invariant.end", arity: anyArity, expand: drop},
	{name: "prefetch", arity: anyArity, expand: drop},
	{name: "is.constant", arity: anyArity, expand: drop},
	{name: "experimental.convergence.*", arity: anyArity, expand: drop},
	{name: "objectsize", arity: anyArity, expand: unknownSize},
	{name: "returnaddress", arity: 1, expand: drop},
	{name: "frameaddress", arity: 1, expand: drop},
	{name: "allow.runtime.check", arity: 1, expand: truth},
	{name: "allow.ubsan.check", arity: 1, expand: truth},
	{name: "ubsantrap", arity: 1, expand: trap},
	{name: "fake.use", arity: anyArity, expand: drop},

	{name: "stepvector", expand: stepVector},
	{name: "experimental.cttz.elts", arity: 2, expand: trailingZeroElements},
	{name: "experimental.vector.extract.last.active", arity: 3, expand: lastActive},
	{name: "get.active.lane.mask", arity: 2, expand: activeLanes},
	{name: "vector.reverse", arity: 1, expand: reverse},
	{name: "vector.splice", arity: 3, expand: spliceLeft},
	{name: "vector.splice.left", arity: 3, expand: spliceLeft},
	{name: "vector.splice.right", arity: 3, expand: spliceRight},
	{name: "vector.extract", arity: 2, expand: extractVector},
	{name: "vector.insert", arity: 3, expand: insertVector},
	{name: "vector.interleave*", arity: anyArity, expand: interleave},
	{name: "vector.deinterleave*", arity: 1, expand: deinterleave},
	{name: "vector.partial.reduce.add", arity: 2, op: ir.OpAdd, expand: partialReduction},
	{name: "vector.partial.reduce.fadd", arity: 2, op: ir.OpFAdd, expand: partialReduction},
	{name: "vector.reduce.fmaximum", arity: 1, op: ir.OpMaximum, expand: reduction},
	{name: "vector.reduce.fminimum", arity: 1, op: ir.OpMinimum, expand: reduction},
	{name: "masked.load", arity: anyArity, aux: inRow, expand: maskedLoad},
	{name: "masked.store", arity: anyArity, aux: inRow, expand: maskedStore},
	{name: "masked.gather", arity: anyArity, aux: scattered, expand: maskedLoad},
	{name: "masked.scatter", arity: anyArity, aux: scattered, expand: maskedStore},
	{name: "masked.expandload", arity: 3, aux: packed, expand: maskedLoad},
	{name: "masked.compressstore", arity: 3, aux: packed, expand: maskedStore},

	{name: "amdgcn.ldexp", op: ir.OpLdexp},
	{name: "amdgcn.alignbit", op: ir.OpFShr},
	{name: "amdgcn.wwm", op: ir.OpStrictWWM},
	{name: "amdgcn.mov.dpp", arity: 5, expand: moveDPP},
	{name: "amdgcn.icmp", arity: 3, op: ir.OpICmp, expand: ballotOfComparison},
	{name: "amdgcn.fcmp", arity: 3, op: ir.OpFCmp, expand: ballotOfComparison},
	{name: "amdgcn.inverse.ballot", arity: 1, expand: inverseBallot},
	{name: "amdgcn.wave.reduce.add", arity: 2, aux: ir.RMWAdd, expand: waveReduction},
	{name: "amdgcn.wave.reduce.sub", arity: 2, aux: ir.RMWSub, expand: waveReduction},
	{name: "amdgcn.wave.reduce.min", arity: 2, aux: ir.RMWMin, expand: waveReduction},
	{name: "amdgcn.wave.reduce.max", arity: 2, aux: ir.RMWMax, expand: waveReduction},
	{name: "amdgcn.wave.reduce.umin", arity: 2, aux: ir.RMWUMin, expand: waveReduction},
	{name: "amdgcn.wave.reduce.umax", arity: 2, aux: ir.RMWUMax, expand: waveReduction},
	{name: "amdgcn.wave.reduce.and", arity: 2, aux: ir.RMWAnd, expand: waveReduction},
	{name: "amdgcn.wave.reduce.or", arity: 2, aux: ir.RMWOr, expand: waveReduction},
	{name: "amdgcn.wave.reduce.xor", arity: 2, aux: ir.RMWXor, expand: waveReduction},
	{name: "amdgcn.fdiv.fast", arity: 2, expand: quotient},
	{name: "amdgcn.rsq.clamp", arity: 1, expand: clampedRsq},
	{name: "amdgcn.addrspacecast.nonnull", arity: 1, expand: spaceCast},
	{name: "amdgcn.dead", expand: poison},
	{name: "amdgcn.unreachable", expand: poison},
	{name: "amdgcn.sched.barrier", arity: 1, expand: schedulingHint},
	{name: "amdgcn.sched.group.barrier", arity: 3, expand: schedulingHint},
	{name: "amdgcn.iglp.opt", arity: 1, expand: drop},
	{name: "amdgcn.make.buffer.rsrc", arity: 4, expand: makeResource},
	{name: "amdgcn.s.buffer.load", arity: 3, expand: scalarBufferLoad},
	{name: "amdgcn.atomic.cond.sub.u32", arity: 2, aux: ir.RMWUSubCond, expand: atomic},
	{name: "amdgcn.atomic.inc", arity: anyArity, aux: ir.RMWUIncWrap, expand: atomic},
	{name: "amdgcn.atomic.dec", arity: anyArity, aux: ir.RMWUDecWrap, expand: atomic},
	{name: "amdgcn.ds.fadd", arity: anyArity, aux: ir.RMWFAdd, expand: atomic},
	{name: "amdgcn.ds.fmin", arity: anyArity, aux: ir.RMWFMin, expand: atomic},
	{name: "amdgcn.ds.fmax", arity: anyArity, aux: ir.RMWFMax, expand: atomic},
	{name: "amdgcn.global.atomic.fadd", arity: 2, aux: ir.RMWFAdd, expand: atomic},
	{name: "amdgcn.global.atomic.fmin", arity: 2, aux: ir.RMWFMin, expand: atomic},
	{name: "amdgcn.global.atomic.fmax", arity: 2, aux: ir.RMWFMax, expand: atomic},
	{name: "amdgcn.global.atomic.csub", arity: 2, aux: ir.RMWUSubSat, expand: atomic},
	{name: "amdgcn.flat.atomic.fadd", arity: 2, aux: ir.RMWFAdd, expand: atomic},
	{name: "amdgcn.flat.atomic.fmin", arity: 2, aux: ir.RMWFMin, expand: atomic},
	{name: "amdgcn.flat.atomic.fmax", arity: 2, aux: ir.RMWFMax, expand: atomic},

	{name: "nvvm.atomic.load.add.*", arity: 2, aux: ir.RMWFAdd, expand: atomic},
	{name: "nvvm.atomic.load.inc.*", arity: 2, aux: ir.RMWUIncWrap, expand: atomic},
	{name: "nvvm.atomic.load.dec.*", arity: 2, aux: ir.RMWUDecWrap, expand: atomic},
	{name: "nvvm.ldg.global.*", arity: 2, expand: invariantLoad},
	{name: "nvvm.ldu.global.*", arity: 2, expand: invariantLoad},
	{name: "nvvm.ptr.gen.to.global", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.gen.to.shared", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.gen.to.constant", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.gen.to.local", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.global.to.gen", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.shared.to.gen", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.constant.to.gen", arity: 1, expand: spaceCast},
	{name: "nvvm.ptr.local.to.gen", arity: 1, expand: spaceCast},
	{name: "nvvm.rotate.b32", arity: 2, op: ir.OpFShl, expand: rotate},
	{name: "nvvm.rotate.b64", arity: 2, op: ir.OpFShl, expand: rotate},
	{name: "nvvm.rotate.right.b64", arity: 2, op: ir.OpFShr, expand: rotate},
	{name: "nvvm.swap.lo.hi.b64", arity: 1, op: ir.OpFShl, expand: rotate},
}

func findExpansion(name string) Intrinsic {
	name = strings.TrimPrefix(name, "llvm.")
	for i := range expansions {
		r := &expansions[i]
		if start, isOpen := strings.CutSuffix(r.name, "*"); ir.IsOverloadOf(name, start) || isOpen && strings.HasPrefix(name, start) {
			return Intrinsic{op: r.op, aux: uint64(r.aux), expand: r.expand, arity: r.arity}
		}
	}
	if operation, ok := strings.CutPrefix(name, "experimental.constrained."); ok {
		return constrainedIntrinsic(operation)
	}
	if current, ok := strings.CutPrefix(name, "experimental.vector.reduce."); ok {
		return Intrinsic{op: ir.FindIntrinsic("llvm.vector.reduce." + current)}
	}
	if current, ok := strings.CutPrefix(name, "experimental."); ok && (strings.HasPrefix(current, "vector.") || strings.HasPrefix(current, "stepvector")) {
		return findExpansion(current)
	}
	return Intrinsic{}
}
