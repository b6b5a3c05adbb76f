package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// classes is a set of the types that registers hold.
type classes uint16

const (
	b1 classes = 1 << iota
	i32
	i64
	f16
	f32
	f64
	ptr
	void
	f16x2

	ints      = i32 | i64
	floats    = f16 | f32 | f64
	registers = b1 | ints | floats | ptr
	anything  = registers | void
)

const halfPair = ir.F16 | 2<<24

func classOf(t ir.Type) classes {
	switch t {
	case ir.I32:
		return i32
	case ir.F32:
		return f32
	case ir.I64:
		return i64
	case ir.I1:
		return b1
	case ir.F64:
		return f64
	case ir.Void:
		return void
	case ir.F16:
		return f16
	}
	if t.IsPointer() && !t.IsVector() && (t.Bits() == 64 || t.Bits() == 32) {
		return ptr
	}
	return 0
}

// A rule gives the types at which a chip has an op.
type rule struct {
	result  classes
	operand classes // of the first argument, if that can differ from the result
}

// A lateOp is an op that older chips lack at some types.
type lateOp struct {
	op    ir.Op
	at    classes
	since int
}

// A memory describes an address space.
type memory struct {
	exists  bool
	isOwn   bool      // only one thread sees it, so that atomics are plain accesses
	atomics [3]rmwSet // on 16, 32 and 64 bits
}

// An rmwSet has a bit for each operation of atomicrmw.
type rmwSet uint32

const (
	integerAtomics rmwSet = 1<<ir.RMWXchg | 1<<ir.RMWAdd | 1<<ir.RMWSub | 1<<ir.RMWAnd | 1<<ir.RMWOr | 1<<ir.RMWXor |
		1<<ir.RMWMax | 1<<ir.RMWMin | 1<<ir.RMWUMax | 1<<ir.RMWUMin
	wrappingAtomics rmwSet = 1<<ir.RMWUIncWrap | 1<<ir.RMWUDecWrap
)

// A table is all that the legalizer knows of a chip.
type table struct {
	chip   *target.Chip
	level  int // AMD's generation, or NVIDIA's compute capability
	ops    [ir.NumOps]rule
	legal  classes
	late   []lateOp
	spaces [ir.BufferFat + 1]memory

	remoteAtomics rmwSet // those that reach the host's memory
	fullRangeTrig bool   // sine and cosine take any angle
	roughMath     bool   // llvm.sin, llvm.cos and llvm.pow may use the native instructions without afn
}

// commonOps are those that every chip has, unless its table lists them as late.
var commonOps = [ir.NumOps]rule{
	ir.OpBr: {result: void}, ir.OpCondBr: {result: void}, ir.OpUnreachable: {result: void}, ir.OpSwitch: {void, ints},

	ir.OpAdd: {result: ints}, ir.OpSub: {result: ints}, ir.OpMul: {result: ints},
	ir.OpShl: {result: ints}, ir.OpLShr: {result: ints}, ir.OpAShr: {result: ints},
	ir.OpAnd: {result: b1 | ints}, ir.OpOr: {result: b1 | ints}, ir.OpXor: {result: b1 | ints},
	ir.OpICmp: {b1, ints | ptr}, ir.OpSelect: {result: registers},
	ir.OpAbs: {result: ints}, ir.OpSMin: {result: ints}, ir.OpSMax: {result: ints}, ir.OpUMin: {result: ints}, ir.OpUMax: {result: ints},
	ir.OpFShl: {result: i32}, ir.OpFShr: {result: i32}, ir.OpBSwap: {result: i32}, ir.OpBitReverse: {result: ints},
	ir.OpCtPop: {result: i32}, ir.OpCtlz: {result: i32}, ir.OpCttz: {result: i32},

	ir.OpFNeg: {result: floats}, ir.OpFAbs: {result: floats}, ir.OpCopySign: {result: f32 | f64},
	ir.OpFAdd: {result: floats}, ir.OpFSub: {result: floats}, ir.OpFMul: {result: floats},
	ir.OpFMA: {result: floats}, ir.OpFMulAdd: {result: floats}, ir.OpFCmp: {b1, floats},
	ir.OpMinNum: {result: floats}, ir.OpMaxNum: {result: floats},
	ir.OpFloor: {result: floats}, ir.OpCeil: {result: floats}, ir.OpFTrunc: {result: floats}, ir.OpRint: {result: floats},

	ir.OpTrunc: {i32, i64}, ir.OpZExt: {ints, b1 | i32}, ir.OpSExt: {ints, b1 | i32},
	ir.OpFPTrunc: {floats, floats}, ir.OpFPExt: {floats, floats},
	ir.OpFPToUI: {i32, f32 | f64}, ir.OpFPToSI: {i32, f32 | f64}, ir.OpUIToFP: {f32 | f64, i32}, ir.OpSIToFP: {f32 | f64, i32},
	ir.OpPtrToInt: {ints, ptr}, ir.OpIntToPtr: {ptr, ints}, ir.OpAddrSpaceCast: {ptr, ptr},
	ir.OpBitcast: {ints | f32 | f64, ints | f32 | f64},

	ir.OpFence: {result: void}, ir.OpStackSave: {result: ptr}, ir.OpStackRestore: {void, ptr},
	ir.OpTrap: {result: void}, ir.OpDebugTrap: {result: void}, ir.OpReadCycleCounter: {result: i64},
	ir.OpWorkitemIDX: {result: i32}, ir.OpWorkitemIDY: {result: i32}, ir.OpWorkitemIDZ: {result: i32},
	ir.OpWorkgroupIDX: {result: i32}, ir.OpWorkgroupIDY: {result: i32}, ir.OpWorkgroupIDZ: {result: i32},
}

func tableOf(chip *target.Chip) table {
	vendorTable := amdTable
	if chip.Vendor == target.NVIDIA {
		vendorTable = nvidiaTable
	}
	t := vendorTable(chip)
	t.chip = chip
	for op, common := range commonOps {
		r := &t.ops[op]
		r.result = (r.result | common.result) & (t.legal | void | f16x2)
		if r.operand |= common.operand; r.operand != 0 {
			r.operand = r.operand&t.legal | void
		}
	}
	for _, late := range t.late {
		if t.level < late.since {
			t.ops[late.op].result &^= late.at
		}
	}
	return t
}

// introduced returns the level that brought an op which the chip lacks, or 0.
func (t *table) introduced(op ir.Op, at classes) int {
	for _, late := range t.late {
		if late.op == op && late.at&at != 0 && t.level < late.since {
			return late.since
		}
	}
	return 0
}

func (t *table) isLegal(typ ir.Type) bool { return classOf(typ)&t.legal != 0 }

func (t *table) has(op ir.Op, typ ir.Type) bool { return t.ops[op].result&classOf(typ) != 0 }

func (t *table) hasPairs(op ir.Op) bool { return t.ops[op].result&f16x2 != 0 }

// allows reports whether an instruction is legal by its types alone.
func (t *table) allows(v *ir.Value) bool {
	r := t.ops[v.Op]
	if r.result&classOf(v.Type) == 0 || r.operand != 0 && r.operand&classOf(v.Args[0].Type) == 0 {
		return false
	}
	switch v.Op {
	case ir.OpZExt, ir.OpSExt:
		return v.Type.Bits() == 32 || v.Args[0].Type == ir.I32
	case ir.OpFPExt, ir.OpFPTrunc:
		return v.Type == ir.F32 || v.Args[0].Type == ir.F32 || t.chip.Vendor == target.NVIDIA
	case ir.OpPtrToInt, ir.OpIntToPtr:
		return v.Type.Bits() == v.Args[0].Type.Bits()
	case ir.OpBitcast:
		return v.Type != v.Args[0].Type
	case ir.OpFShl, ir.OpFShr:
		return v.Type == ir.I32 || v.Args[2].Op == ir.OpConst
	case ir.OpSin, ir.OpCos, ir.OpLog2:
		return v.Has(ir.Approximate)
	case ir.OpLdexp:
		return v.Args[1].Type == ir.I32
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return v.Type == ir.I32 && v.Args[1].Op != ir.OpConst // for 64 bits ptxas calls a function, so fewer are tried first
	}
	return true
}

// memoryAt returns the rules for accesses through a pointer.
func (l *Legalizer) memoryAt(p *ir.Value) *memory {
	m := l.space(p.Type.Space())
	if m == nil || !l.isLegal(p.Type) {
		l.refuse("accesses to address space %d are not supported on %s", p.Type.Space(), l.chip.Name)
	}
	return m
}

func (t *table) space(s ir.Space) *memory {
	if s == ir.KernelParams && t.chip.Vendor == target.NVIDIA {
		s = ir.Constant
	}
	if int(s) >= len(t.spaces) || !t.spaces[s].exists {
		return nil
	}
	return &t.spaces[s]
}

// piece returns how many of the bytes that are left the next access moves.
func (t *table) piece(space ir.Space, left, align uint64, isScalar bool) uint64 {
	for _, size := range [...]uint64{64, 32, 16, 12, 8, 4, 2} {
		if size <= left && (t.chip.CanAccess(uint32(space), size, align) || isScalar && t.chip.CanLoadScalar(size, align)) {
			return size
		}
	}
	return 1
}
