package nvptx

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

// conversion is like arithmetic, for the instructions that change a type.
func (e *Emitter) conversion(v *ir.Value) bool {
	switch v.Op {
	case ir.OpTrunc:
		return e.truncate(v)
	case ir.OpZExt, ir.OpSExt:
		return e.extend(v)
	case ir.OpOr:
		return e.packHalves(v, v.Args[0], v.Args[1]) || e.packHalves(v, v.Args[1], v.Args[0])
	case ir.OpAnd, ir.OpAShr:
		return e.extractBits(v)
	case ir.OpBitcast:
		e.regroup(v)
	case ir.OpAddrSpaceCast:
		e.castSpace(v)
	default:
		return false
	}
	return true
}

func isShiftBy(v *ir.Value, op ir.Op, n int) bool { return v.Op == op && v.Args[1].Is(uint64(n)) }

func (e *Emitter) truncate(v *ir.Value) bool {
	x, size := v.Args[0], v.Type.Bits()
	isUpper := x.Type.Bits() == 2*size && (isShiftBy(x, ir.OpLShr, size) || isShiftBy(x, ir.OpAShr, size))
	switch {
	case v.Type == ir.I8:
		e.put("cvt.u16.u32 $d, $0", v)
	case isUpper && x.Args[0].Op == ir.OpMul && x.Args[0].Uses == 1 && x.Uses == 1 && e.wideProduct("mul.hi.", v, x.Args[0]):
	case isUpper && !isImmediate(x.Args[0]):
		e.put("mov.$B {$", v)
		e.name(e.temporary(v.Type))
		e.continueWith(", $d}, $0", v, x.Args[0])
	case v.Type == ir.I16 && !isImmediate(x):
		e.put("mov.b32 {$d, $", v)
		e.name(e.temporary(v.Type))
		e.continueWith("}, $0", v)
	default:
		return false
	}
	return true
}

// extractBits writes the masks and shifts that take a field from a word, in the forms that ptxas makes one
// instruction of.
func (e *Emitter) extractBits(v *ir.Value) bool {
	x, y := v.Args[0], v.Args[1]
	if v.Type != ir.I32 || y.Op != ir.OpConst || len(x.Args) != 2 || x.Args[1].Op != ir.OpConst {
		return false
	}
	switch shift := x.Args[1].Aux; {
	case v.Op == ir.OpAnd && x.Op == ir.OpLShr && y.Aux == 0xff && shift%8 == 0 && shift < 32:
		e.put("prmt.b32 $d, $0, 0, $1", v, x.Args[0], e.f.Const(ir.I32, 0x7770|shift/8))
	case v.Op == ir.OpAShr && x.Op == ir.OpShl && y.Aux == shift && shift < 32:
		e.put("bfe.s32 $d, $0, 0, $1", v, x.Args[0], e.f.Const(ir.I32, 32-shift))
	default:
		return false
	}
	return true
}

func (e *Emitter) extend(v *ir.Value) bool {
	switch x := v.Args[0]; {
	case x.Type == ir.I1 && v.Op == ir.OpZExt:
		e.put("selp.$s $d, 1, 0, $0", v)
	case x.Type == ir.I1:
		e.put("selp.$s $d, -1, 0, $0", v)
	case v.Type == ir.I64:
		return false
	case x.Op == ir.OpLoad && x.Uses == 1: // the load takes v's register
		e.values[x.ID] = valueState{register: e.values[v.ID].register, isUsed: true, extend: v.Op}
	case x.Op == ir.OpTrunc && v.Op == ir.OpSExt && !isImmediate(x.Args[0]): // cvt reads the low bits of a wider register
		e.put("cvt.s32.$S $d, $1", v, x, x.Args[0])
	default:
		return false
	}
	return true
}

// packHalves writes the or of two 16-bit values, one of them shifted, as the move that ptxas knows for a pair.
func (e *Emitter) packHalves(v, lo, hi *ir.Value) bool {
	isHalf := func(x *ir.Value) bool {
		return x.Op == ir.OpZExt && x.Args[0].Op == ir.OpBitcast && x.Args[0].Type == ir.I16
	}
	if v.Type != ir.I32 || !isHalf(lo) || !isShiftBy(hi, ir.OpShl, 16) || !isHalf(hi.Args[0]) {
		return false
	}
	e.put("mov.b32 $d, {$0, $1}", v, lo.Args[0], hi.Args[0].Args[0])
	return true
}

// regroup writes a bitcast between a tuple and a scalar. Other bitcasts need no instruction.
func (e *Emitter) regroup(v *ir.Value) {
	x := v.Args[0]
	if v.Type.TotalBits() != 64 || isTuple(v.Type) == isTuple(x.Type) || max(v.Type.Lanes(), x.Type.Lanes()) > 4 {
		e.refuse(v, "an operand of type "+e.module.Types.String(v.Type))
	}
	e.write("\tmov.b64 ")
	if isTuple(v.Type) {
		e.braces(v.Type.Lanes(), func(i int) { e.name(e.part(v, i)) })
		e.write(", ")
		e.name(e.use(x))
	} else {
		e.continueWith("$d, $", v)
		e.braces(x.Type.Lanes(), func(i int) { e.name(e.useElement(x, i)) })
	}
	e.write(";\n")
}

// castSpace goes by way of a generic address, which has 64 bits; the others may have 32.
func (e *Emitter) castSpace(v *ir.Value) {
	x := v.Args[0]
	from, to := x.Type.Space(), v.Type.Space()
	if place := e.locate(v); place.base != v {
		e.addressOf(v, place)
		return
	}
	for _, space := range [...]ir.Space{from, to} {
		if space != ir.Flat && nvvm.StateSpace(space) == "" {
			e.refuse(v, "a cast of "+e.module.Types.String(x.Type)+" to "+e.module.Types.String(v.Type))
		}
		if space == ir.KernelParams {
			e.needVersion(77)
		}
	}
	address := e.use(x)
	step := func(opcode, space, types string, result ir.Type, isLast bool) {
		next := e.result(v)
		if !isLast {
			next = e.temporary(result)
		}
		e.write("\t" + opcode)
		e.write(space)
		e.write(types)
		e.name(next)
		e.write(", ")
		e.name(address)
		e.write(";\n")
		address = next
	}
	if x.Type.Bits() == 32 {
		step("cvt", "", ".u64.u32 ", ir.I64, false)
	}
	if from != ir.Flat {
		step("cvta", nvvm.StateSpace(from), ".u64 ", ir.I64, to == ir.Flat)
	}
	if to != ir.Flat {
		step("cvta.to", nvvm.StateSpace(to), ".u64 ", ir.I64, v.Type.Bits() == 64)
	}
	if v.Type.Bits() == 32 {
		step("cvt", "", ".u32.u64 ", ir.I32, true)
	}
}
