package intake

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/ir"
)

// bufferActions are the ends of the names of the intrinsics on buffers, which start with raw or struct, and ptr if
// the resource is a pointer (AMDGPUUsage, "LLVM IR Intrinsics"). Those with a format are left out.
var bufferActions = [...]struct {
	name string
	op   ir.Op
	rmw  ir.RMW
}{
	{"buffer.load", ir.OpLoad, 0},
	{"atomic.buffer.load", ir.OpLoad, ir.RMWOr},
	{"buffer.store", ir.OpStore, 0},
	{"buffer.atomic.cmpswap", ir.OpCmpXchg, 0},
	{"buffer.atomic.swap", ir.OpAtomicRMW, ir.RMWXchg},
	{"buffer.atomic.add", ir.OpAtomicRMW, ir.RMWAdd},
	{"buffer.atomic.sub", ir.OpAtomicRMW, ir.RMWSub},
	{"buffer.atomic.smin", ir.OpAtomicRMW, ir.RMWMin},
	{"buffer.atomic.smax", ir.OpAtomicRMW, ir.RMWMax},
	{"buffer.atomic.umin", ir.OpAtomicRMW, ir.RMWUMin},
	{"buffer.atomic.umax", ir.OpAtomicRMW, ir.RMWUMax},
	{"buffer.atomic.and", ir.OpAtomicRMW, ir.RMWAnd},
	{"buffer.atomic.or", ir.OpAtomicRMW, ir.RMWOr},
	{"buffer.atomic.xor", ir.OpAtomicRMW, ir.RMWXor},
	{"buffer.atomic.inc", ir.OpAtomicRMW, ir.RMWUIncWrap},
	{"buffer.atomic.dec", ir.OpAtomicRMW, ir.RMWUDecWrap},
	{"buffer.atomic.cond.sub.u32", ir.OpAtomicRMW, ir.RMWUSubCond},
	{"buffer.atomic.sub.clamp.u32", ir.OpAtomicRMW, ir.RMWUSubSat},
	{"buffer.atomic.fadd", ir.OpAtomicRMW, ir.RMWFAdd},
	{"buffer.atomic.fmin", ir.OpAtomicRMW, ir.RMWFMin},
	{"buffer.atomic.fmax", ir.OpAtomicRMW, ir.RMWFMax},
}

// bufferIntrinsic looks a full name up. The aux of the result is the action's index, doubled, plus one for struct.
func bufferIntrinsic(name string) Intrinsic {
	for indexed, kind := range [...]string{amdgcn.Prefix + "raw.", amdgcn.Prefix + "struct."} {
		action, ok := strings.CutPrefix(name, kind)
		for i := 0; ok && i < len(bufferActions); i++ {
			if ir.IsOverloadOf(strings.TrimPrefix(action, "ptr."), bufferActions[i].name) {
				return Intrinsic{aux: uint64(2*i + indexed), expand: bufferAccess, arity: anyArity}
			}
		}
	}
	return Intrinsic{}
}

// bufferAccess expands a call of data, a resource, an index for struct, an offset, the wave's offset and a policy.
func bufferAccess(b *Body, in Intrinsic, c *Call) *ir.Value {
	const volatilePolicy = 1 << 31
	action, indexed := bufferActions[in.aux/2], int(in.aux%2)
	numData := [...]int{ir.OpStore: 1, ir.OpAtomicRMW: 1, ir.OpCmpXchg: 2}[action.op]
	b.require(len(c.Args) == numData+4+indexed)
	data, resource, rest := c.Args[:numData], b.resource(c.Args[numData]), c.Args[numData+1:]
	b.require(b.Module.Types.Matches([...]string{"v:ii#i", "v:iii#i"}[indexed], ir.Void, rest))
	index := b.Zero(ir.I32)
	if indexed != 0 {
		index, rest = rest[0], rest[1:]
	}
	var v *ir.Value
	// The policy alone says which caches an access goes past, so an atomic one has the narrowest scope.
	relaxed := ir.Access{Align: b.Module.Types.AlignOf(ir.I64), Ordering: ir.Monotonic, Scope: ir.Wavefront, RMW: action.rmw}
	switch action.op {
	case ir.OpLoad:
		v = b.Load(c.Result, rest[0], b.bufferAlign(c.Result))
	case ir.OpStore:
		b.require(c.Result == ir.Void)
		v = b.Store(rest[0], data[0], b.bufferAlign(data[0].Type))
	case ir.OpAtomicRMW:
		isFloat := ir.RMWFAdd <= action.rmw && action.rmw <= ir.RMWFMin
		b.require(c.Result == data[0].Type && (c.Result.IsFloat() == isFloat || action.rmw == ir.RMWXchg))
		relaxed.Align = b.atomicBytes(c.Result, !isFloat)
		v = b.Emit(action.op, c.Result, relaxed.Aux(), rest[0], data[0])
		b.OwnNotes(v).Attachments = ir.Attachments{{Kind: "amdgpu.no.fine.grained.memory", Node: &ir.Meta{}}, {Kind: "amdgpu.ignore.denormal.mode", Node: &ir.Meta{}}}
	default:
		b.require(c.Result == data[0].Type && c.Result == data[1].Type && c.Result.IsInt())
		relaxed.Align, relaxed.Failure = b.atomicBytes(c.Result, true), ir.Monotonic
		v = b.Emit(action.op, b.CmpXchgType(c.Result), relaxed.Aux(), rest[0], data[1], data[0])
	}
	if rest[2].Aux&volatilePolicy != 0 {
		v.Flags = ir.Volatile
	}
	b.ThroughBuffer(v, ir.BufferMode{Indexed: indexed != 0, Policy: uint8(rest[2].Aux)}, resource, index, rest[1])
	switch {
	case action.op == ir.OpCmpXchg:
		return b.Extract(v, 0)
	case action.op == ir.OpLoad && action.rmw != 0:
		v.Op = ir.OpBufferAccess // it must be made again each time
	}
	return v
}

func (b *Body) atomicBytes(t ir.Type, mustBeScalar bool) uint64 {
	b.require((t.IsInt() || t.IsFloat()) && (t.TotalBits() == 32 || t.TotalBits() == 64) && (!mustBeScalar || !t.IsVector()))
	return uint64(t.TotalBits() / 8)
}

// bufferAlign returns what the instructions assume of the address of a value.
func (b *Body) bufferAlign(t ir.Type) uint64 {
	b.require(t.IsInt() || t.IsFloat() || t.IsPointer())
	return min(b.Module.Types.AlignOf(t), 4)
}

// resource returns the words of a resource, given as those or as a pointer.
func (b *Body) resource(x *ir.Value) *ir.Value {
	words := ir.Vector(ir.I32, 4)
	if x.Type == words {
		return x
	}
	b.require(x.Type == b.Module.Types.Pointer(ir.BufferHandle) && x.Type.Bits() == ir.ResourceBits)
	return b.Cast(ir.OpBitcast, b.Cast(ir.OpPtrToInt, x, ir.Int(ir.ResourceBits)), words)
}

func scalarBufferLoad(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(b.Module.Types.Matches("?:?i#i", c.Result, c.Args))
	resource, zero := b.resource(c.Args[0]), b.Zero(ir.I32)
	v := b.Load(c.Result, c.Args[1], b.bufferAlign(c.Result))
	b.ThroughBuffer(v, ir.BufferMode{Scalar: true, Policy: uint8(c.Args[2].Aux)}, resource, zero, zero)
	return v
}

// makeResource takes a base of 48 bits, 16 bits that start with the stride, a number of records, and flags.
func makeResource(b *Body, _ Intrinsic, c *Call) *ir.Value {
	handle := b.Module.Types.Pointer(ir.BufferHandle)
	b.require(b.Module.Types.Matches("p:psni", c.Result, c.Args) && handle.Bits() == ir.ResourceBits && (c.Result == handle || c.Result.IsFatPointer()))
	base := b.Cast(ir.OpPtrToInt, c.Args[0], ir.I64)
	high := b.OpConst(ir.OpAnd, b.Cast(ir.OpTrunc, b.OpConst(ir.OpLShr, base, 32), ir.I32), 0xffff)
	high = b.Op(ir.OpOr, high, b.OpConst(ir.OpShl, b.Cast(ir.OpZExt, c.Args[1], ir.I32), 16))
	words := b.Emit(ir.OpBuild, ir.Vector(ir.I32, 4), 0, b.Cast(ir.OpTrunc, base, ir.I32), high, b.Resize(ir.OpZExt, c.Args[2], ir.I32), c.Args[3])
	return b.Cast(ir.OpAddrSpaceCast, b.Cast(ir.OpIntToPtr, b.Cast(ir.OpBitcast, words, ir.Int(ir.ResourceBits)), handle), c.Result)
}
