package nvptx

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// templates has the ops that are always one instruction, and the usual form of some others. See put.
var templates = [ir.NumOps]string{
	ir.OpUnreachable: "exit", ir.OpTrap: "trap", ir.OpDebugTrap: "brkpt", ir.OpReadCycleCounter: "mov.u64 $d, %clock64",

	ir.OpAdd: "add.$s $d, $0, $1", ir.OpSub: "sub.$s $d, $0, $1", ir.OpMul: "mul.lo.$s $d, $0, $1",
	ir.OpUDiv: "div.$u $d, $0, $1", ir.OpSDiv: "div.$s $d, $0, $1", ir.OpURem: "rem.$u $d, $0, $1", ir.OpSRem: "rem.$s $d, $0, $1",
	ir.OpShl: "shl.$b $d, $0, $", ir.OpLShr: "shr.$u $d, $0, $", ir.OpAShr: "shr.$s $d, $0, $",
	ir.OpAnd: "and.$b $d, $0, $1", ir.OpOr: "or.$b $d, $0, $1", ir.OpXor: "xor.$b $d, $0, $1",
	ir.OpAbs: "abs.$s $d, $0", ir.OpSMin: "min.$s $d, $0, $1", ir.OpSMax: "max.$s $d, $0, $1",
	ir.OpUMin: "min.$u $d, $0, $1", ir.OpUMax: "max.$u $d, $0, $1",
	ir.OpFShl: "shf.l.wrap.b32 $d, $1, $0, $2", ir.OpFShr: "shf.r.wrap.b32 $d, $1, $0, $2",
	ir.OpBSwap: "prmt.b32 $d, $0, 0, 0x0123", ir.OpBitReverse: "brev.$b $d, $0", ir.OpCtPop: "popc.b32 $d, $0", ir.OpCtlz: "clz.b32 $d, $0",
	ir.OpCttz: "brev.b32 $d, $0;\n\tclz.b32 $d, $d", ir.OpSelect: "selp.$m $d, $1, $2, $0",

	ir.OpFNeg: "neg.$s $d, $0", ir.OpFAbs: "abs.$s $d, $0", ir.OpCopySign: "copysign.$s $d, $1, $0",
	ir.OpFAdd: "add$r$z.$s $d, $0, $1", ir.OpFSub: "sub$r$z.$s $d, $0, $1", ir.OpFMul: "mul$r$z.$s $d, $0, $1",
	ir.OpFMA: "fma.rn$z.$s $d, $0, $1, $2", ir.OpFMulAdd: "fma.rn$z.$s $d, $0, $1, $2",
	ir.OpFDiv: "div.rn$z.$s $d, $0, $1", ir.OpSqrt: "sqrt.rn$z.$s $d, $0",
	ir.OpMinNum: "min$z.$s $d, $0, $1", ir.OpMaxNum: "max$z.$s $d, $0, $1",
	ir.OpMinimumNum: "min$z.$s $d, $0, $1", ir.OpMaximumNum: "max$z.$s $d, $0, $1",
	ir.OpMinimum: "min$z.NaN.$s $d, $0, $1", ir.OpMaximum: "max$z.NaN.$s $d, $0, $1",
	ir.OpFloor: "cvt.rmi$z.$s.$s $d, $0", ir.OpCeil: "cvt.rpi$z.$s.$s $d, $0",
	ir.OpFTrunc: "cvt.rzi$z.$s.$s $d, $0", ir.OpRint: "cvt.rni$z.$s.$s $d, $0",
	ir.OpExp2: "ex2.approx$z.f32 $d, $0", ir.OpNativeExp2: "ex2.approx.ftz.f32 $d, $0", ir.OpLog2: "lg2.approx$z.f32 $d, $0",
	ir.OpSin: "sin.approx$z.f32 $d, $0", ir.OpCos: "cos.approx$z.f32 $d, $0",

	ir.OpTrunc: "cvt.$u.$U $d, $0", ir.OpZExt: "cvt.$u.$U $d, $0", ir.OpSExt: "cvt.$s.$S $d, $0",
	ir.OpFPTrunc: "cvt.rn$z.$s.$S $d, $0", ir.OpFPExt: "cvt$z.$s.$S $d, $0",
	ir.OpFPToUI: "cvt.rzi$z.$u.$U $d, $0", ir.OpFPToSI: "cvt.rzi$z.$s.$S $d, $0",
	ir.OpUIToFP: "cvt.rn.$u.$U $d, $0", ir.OpSIToFP: "cvt.rn.$s.$S $d, $0",

	ir.OpWorkitemIDX: "mov.u32 $d, %tid.x", ir.OpWorkitemIDY: "mov.u32 $d, %tid.y", ir.OpWorkitemIDZ: "mov.u32 $d, %tid.z",
	ir.OpWorkgroupIDX: "mov.u32 $d, %ctaid.x", ir.OpWorkgroupIDY: "mov.u32 $d, %ctaid.y", ir.OpWorkgroupIDZ: "mov.u32 $d, %ctaid.z",
	ir.OpGroupSizeX: "mov.u32 $d, %ntid.x", ir.OpGroupSizeY: "mov.u32 $d, %ntid.y", ir.OpGroupSizeZ: "mov.u32 $d, %ntid.z",
	ir.OpGroupCountX: "mov.u32 $d, %nctaid.x", ir.OpGroupCountY: "mov.u32 $d, %nctaid.y", ir.OpGroupCountZ: "mov.u32 $d, %nctaid.z",
	ir.OpLaneID: "mov.u32 $d, %laneid",
}

func (e *Emitter) instruction(v *ir.Value) {
	if e.conversion(v) || e.arithmetic(v) || e.effect(v) {
		return
	}
	if templates[v.Op] == "" {
		e.refuse(v, v.Op.String())
	}
	e.put(templates[v.Op], v)
}

// arithmetic writes v if that takes more than its template, and reports whether it did.
func (e *Emitter) arithmetic(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd:
		return e.multiplyAdd(v, v.Args[0], v.Args[1]) || e.multiplyAdd(v, v.Args[1], v.Args[0])
	case ir.OpMul:
		return e.wideProduct("mul.wide.", v, v)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		e.shift(v)
	case ir.OpXor:
		if !v.Args[1].IsAllOnes() {
			return false
		}
		e.put("not.$b $d, $0", v)
	case ir.OpICmp, ir.OpFCmp:
		e.compare(v)
	case ir.OpSelect:
		if v.Type != ir.I1 {
			return false
		}
		e.selectPredicate(v)
	case ir.OpFDiv, ir.OpSqrt:
		return e.approximation(v)
	case ir.OpCanonicalize: // ptxas would drop max(x, x), but keeps this
		e.put("mul.rn$z.$s $d, $0, $1", v, v.Args[0], e.f.Const(v.Type, arith.Format(v.Type).From(1)))
	case ir.OpFNeg, ir.OpFAbs:
		return e.changeSign(v)
	default:
		return false
	}
	return true
}

func (e *Emitter) multiplyAdd(v, product, addend *ir.Value) bool {
	if product.Op != ir.OpMul || product.Uses != 1 || product.Block != v.Block || v.Type != ir.I32 {
		return false
	}
	e.put("mad.lo.$s $d, $0, $1, $2", v, product.Args[0], product.Args[1], addend)
	return true
}

// factors returns the words whose extensions an i64 product multiplies, or nil.
func (e *Emitter) factors(product *ir.Value) (x, y *ir.Value, extend ir.Op) {
	if product.Type != ir.I64 || product.Op != ir.OpMul && product.Op != ir.OpShl {
		return nil, nil, 0
	}
	x, y = product.Args[0], product.Args[1]
	if x.Op != ir.OpZExt && x.Op != ir.OpSExt {
		return nil, nil, 0
	}
	factor := y.Signed()
	switch {
	case product.Op == ir.OpShl && y.Op == ir.OpConst && y.Aux < 32:
		factor = 1 << y.Aux
	case product.Op == ir.OpMul && y.Op == x.Op:
		return x.Args[0], y.Args[0], x.Op
	case product.Op == ir.OpShl || y.Op != ir.OpConst:
		return nil, nil, 0
	}
	if x.Op == ir.OpSExt && factor == int64(int32(factor)) || x.Op == ir.OpZExt && factor == int64(uint32(factor)) {
		return x.Args[0], e.f.Const(ir.I32, uint64(factor)), x.Op
	}
	return nil, nil, 0
}

// wideProduct writes v as an instruction on the factors of a product, if those are words.
func (e *Emitter) wideProduct(opcode string, v, product *ir.Value) bool {
	x, y, extend := e.factors(product)
	if x == nil {
		return false
	}
	e.write("\t")
	if e.write(opcode); extend == ir.OpSExt {
		e.continueWith("s32 $d, $0, $1", v, x, y)
	} else {
		e.continueWith("u32 $d, $0, $1", v, x, y)
	}
	return true
}

// shift takes its amount from a word.
func (e *Emitter) shift(v *ir.Value) {
	amount := v.Args[1]
	switch {
	case v.Op == ir.OpShl && e.wideProduct("mul.wide.", v, v):
		return
	case v.Type == ir.I32 || isImmediate(amount):
	case amount.Op == ir.OpZExt || amount.Op == ir.OpSExt:
		amount = amount.Args[0]
	default:
		word := e.temporary(ir.I32)
		e.write("\tcvt.u32.u64 ")
		e.name(word)
		e.continueWith(", $1", v)
		e.put(templates[v.Op], v)
		e.name(word)
		e.write(";\n")
		return
	}
	e.put(templates[v.Op], v)
	e.continueWith("$0", v, amount)
}

var comparisons = [...]string{"", "eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ", "gtu", "geu", "ltu", "leu", "neu", ""}

func (e *Emitter) compare(v *ir.Value) {
	p := v.Predicate()
	if e.values[v.ID].isInverted {
		p = p.Inverse(v.Op)
	}
	name := comparisons[p&ir.Always]
	if name == "" {
		e.put("mov.pred $d, $0", v, e.f.Bool(p == ir.Always))
		return
	}
	e.write("\tsetp.")
	if e.write(name); p.IsSigned() {
		e.continueWith(".$S $d, $0, $1", v)
	} else {
		e.continueWith("$z.$U $d, $0, $1", v)
	}
}

func (e *Emitter) selectPredicate(v *ir.Value) {
	cond, yes, no := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case no.Is(0):
		e.put("and.pred $d, $0, $1", v)
	case yes.Is(1):
		e.put("or.pred $d, $0, $2", v)
	case yes.Is(0):
		e.put("not.pred $d, $0;\n\tand.pred $d, $d, $2", v)
	case no.Is(1):
		e.put("not.pred $d, $0;\n\tor.pred $d, $d, $1", v)
	default:
		e.put("xor.pred $d, $1, $2;\n\tand.pred $d, $d, $0;\n\txor.pred $d, $d, $2", v, cond, yes, no)
	}
}

// approximation writes a division or a square root that is not the correctly rounded one of its template.
// The bounds on their errors are those of the PTX ISA.
func (e *Emitter) approximation(v *ir.Value) bool {
	x := v.Args[0]
	isOne := v.Op == ir.OpFDiv && x.Op == ir.OpConst && x.Aux == arith.Format(v.Type).From(1)
	isRough := v.Type == ir.F32 && (v.Has(ir.Approximate) || v.AllowedError() >= 2)
	switch {
	case isOne && v.Type == ir.F32 && v.Has(ir.Approximate) && v.Args[1].Op == ir.OpSqrt && v.Args[1].Has(ir.Approximate):
		e.put("rsqrt.approx$z.f32 $d, $0", v, v.Args[1].Args[0])
	case isOne && isRough:
		e.put("rcp.approx$z.f32 $d, $1", v)
	case isOne:
		e.put("rcp.rn$z.$s $d, $1", v)
	case !isRough:
		return false
	case v.Op == ir.OpSqrt:
		e.put("sqrt.approx$z.f32 $d, $0", v)
	case v.Has(ir.Approximate):
		e.put("div.approx$z.f32 $d, $0, $1", v)
	default:
		e.put("div.full$z.f32 $d, $0, $1", v)
	}
	return true
}

// effect is like arithmetic, for control flow, memory and calls.
func (e *Emitter) effect(v *ir.Value) bool {
	switch v.Op {
	case ir.OpBr, ir.OpCondBr:
		e.branch(v.Block)
	case ir.OpRet:
		e.ret(v)
	case ir.OpCall:
		e.call(v)
	case ir.OpPTXRegister, ir.OpPTXMath, ir.OpPTXSync, ir.OpPTXMemory:
		e.inline(v)
	case ir.OpGEP:
		e.put("add.$s $d, $0, $1", v)
	case ir.OpLoad:
		e.load(v)
	case ir.OpStore:
		e.store(v)
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		e.atomic(v)
	case ir.OpFence:
		e.fence(v.Access())
	case ir.OpAlloca, ir.OpStackSave, ir.OpStackRestore:
		e.stack(v)
	default:
		return false
	}
	return true
}
