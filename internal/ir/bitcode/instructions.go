package bitcode

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// The records of a body.
const (
	blockCountRecord     = 1
	binaryRecord         = 2
	castRecord           = 3
	extractElementRecord = 6
	insertElementRecord  = 7
	shuffleRecord        = 8
	returnRecord         = 10
	branchRecord         = 11
	switchRecord         = 12
	invokeRecord         = 13
	unreachableRecord    = 15
	phiRecord            = 16
	allocaRecord         = 19
	loadRecord           = 20
	vaArgRecord          = 23
	extractValueRecord   = 26
	insertValueRecord    = 27
	compareRecord        = 28
	selectRecord         = 29
	sameLocationRecord   = 33
	callRecord           = 34
	locationRecord       = 35
	fenceRecord          = 36
	oldAtomicRMWRecord   = 38
	atomicLoadRecord     = 41
	gepRecord            = 43
	storeRecord          = 44
	atomicStoreRecord    = 45
	cmpXchgRecord        = 46
	bundleRecord         = 55
	unaryRecord          = 56
	freezeRecord         = 58
	atomicRMWRecord      = 59
	firstDebugRecord     = 61
	lastDebugRecord      = 66
)

// instruction appends one, and returns its result. That is nil for a call that is dropped.
func (f *File) instruction(r *record) *ir.Value {
	b := &f.build
	var v *ir.Value
	switch r.code {
	case binaryRecord:
		x := f.typedValue(r)
		y := f.value(r, x.Type)
		v = b.Emit(f.binaryOp(f.operand(r), x.Type), x.Type, 0, x, y)
	case castRecord:
		x, t := f.typedValue(r), f.typ(f.operand(r))
		if v = b.Convert(f.castOp(f.operand(r)), x, t); v == x {
			return x
		}
	case gepRecord:
		flags, indexed, args := f.operand(r), f.typ(f.operand(r)), f.typedValues(r)
		f.check(len(args) > 0, "a record is too short")
		v = b.Emit(ir.OpGEP, intake.ResultType(ir.OpGEP, args), uint64(indexed), args...)
		v.Flags = flagsOf(ir.OpGEP, flags)
	case compareRecord:
		x := f.typedValue(r)
		y := f.value(r, x.Type)
		op, predicate := f.comparison(r)
		v = b.Emit(op, x.Type.WithElem(ir.I1), predicate, x, y)
	case selectRecord:
		yes := f.typedValue(r)
		no := f.value(r, yes.Type)
		v = b.Select(f.typedValue(r), yes, no)
	case unaryRecord:
		v = b.Op(ir.OpFNeg, f.typedValue(r))
		f.check(f.operand(r) == 0, "there is no such operation")
	case freezeRecord:
		v = b.Op(ir.OpFreeze, f.typedValue(r))
	case phiRecord:
		v = f.phi(r)
	case callRecord:
		return f.callInstruction(r)
	case returnRecord, branchRecord, switchRecord, unreachableRecord:
		return f.terminator(r)
	case extractElementRecord, insertElementRecord, shuffleRecord, extractValueRecord, insertValueRecord:
		return f.onElements(r)
	default:
		return f.memoryInstruction(r)
	}
	if len(r.ops) > 0 {
		v.Flags = flagsOf(v.Op, r.ops[0])
	}
	return v
}

func (f *File) binaryOp(n uint64, t ir.Type) ir.Op {
	if t.IsInt() {
		f.check(n <= uint64(ir.OpXor-ir.OpAdd), "there is no such operation")
		return ir.OpAdd + ir.Op(n) // they are in the same order
	}
	op := *element(f, []ir.Op{0: ir.OpFAdd, 1: ir.OpFSub, 2: ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}, n, "operation")
	f.check(op != ir.OpInvalid, "there is no such operation")
	return op
}

var casts = [...]ir.Op{
	ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
	ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpPtrToInt,
}

func (f *File) castOp(n uint64) ir.Op { return *element(f, casts[:], n, "cast") }

func (f *File) comparison(r *record) (ir.Op, uint64) {
	op, predicate := intake.Comparison(f.operand(r))
	f.check(op != ir.OpInvalid, "there is no such comparison")
	return op, uint64(predicate)
}

// What each bit of an instruction's flags stands for.
var (
	wrapBits     = []ir.Flags{ir.NUW, ir.NSW}
	exactBits    = []ir.Flags{ir.Exact}
	gepBits      = []ir.Flags{ir.InBounds | ir.NSW, ir.NSW, ir.NUW}
	fastMathBits = []ir.Flags{ir.FastMath, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.Contract, ir.Approximate, ir.Reassoc}
)

func flagsOf(op ir.Op, bits uint64) (flags ir.Flags) {
	var meanings []ir.Flags
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		meanings = wrapBits
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr, ir.OpOr, ir.OpZExt, ir.OpUIToFP, ir.OpICmp:
		meanings = exactBits
	case ir.OpGEP:
		meanings = gepBits
	case ir.OpFNeg, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp, ir.OpSelect, ir.OpPhi, ir.OpFPTrunc, ir.OpFPExt, ir.OpCall:
		meanings = fastMathBits
	}
	for i, meaning := range meanings {
		if bits>>i&1 != 0 {
			flags |= meaning
		}
	}
	return flags
}

func (f *File) phi(r *record) *ir.Value {
	t := f.typ(f.operand(r))
	for f.args, f.from = f.args[:0], f.from[:0]; len(r.ops) >= 2; {
		f.args = append(f.args, f.valueAt(uint64(len(f.values))-signed(f.operand(r)), t))
		f.from = append(f.from, f.blockOperand(r))
	}
	return f.build.Phi(t, f.args, f.from)
}

func (f *File) onElements(r *record) *ir.Value {
	b, x := &f.build, f.typedValue(r)
	switch r.code {
	case extractElementRecord:
		return b.Emit(ir.OpExtractElement, x.Type.Elem(), 0, x, f.typedValue(r))
	case insertElementRecord:
		return b.Op(ir.OpInsertElement, x, f.value(r, x.Type.Elem()), f.typedValue(r))
	case shuffleRecord:
		args := []*ir.Value{x, f.value(r, x.Type), f.typedValue(r)}
		return b.Emit(ir.OpShuffle, intake.ResultType(ir.OpShuffle, args), 0, args...)
	case extractValueRecord:
		return b.OnMember(ir.OpExtractValue, []*ir.Value{x}, r.ops)
	}
	member := f.typedValue(r)
	return b.OnMember(ir.OpInsertValue, []*ir.Value{x, member}, r.ops)
}

func (f *File) terminator(r *record) *ir.Value {
	b := &f.build
	switch r.code {
	case returnRecord:
		return b.Emit(ir.OpRet, ir.Void, 0, f.typedValues(r)...)
	case branchRecord:
		if b.Block.AddSucc(f.blockOperand(r)); len(r.ops) == 0 {
			return b.Emit(ir.OpBr, ir.Void, 0)
		}
		b.Block.AddSucc(f.blockOperand(r))
		return b.Emit(ir.OpCondBr, ir.Void, 0, f.value(r, ir.I1))
	case switchRecord:
		t := f.typ(f.operand(r))
		f.args = append(f.args[:0], f.value(r, t))
		for b.Block.AddSucc(f.blockOperand(r)); len(r.ops) > 0; b.Block.AddSucc(f.blockOperand(r)) {
			f.args = append(f.args, f.valueAt(f.operand(r), t))
		}
		return b.Emit(ir.OpSwitch, ir.Void, 0, f.args...)
	}
	return b.Emit(ir.OpUnreachable, ir.Void, 0)
}
