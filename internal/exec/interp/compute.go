package interp

import (
	"math/big"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// compute does the ops whose result depends on a lane's own arguments alone.
func (fr *frame) compute(v *ir.Value, lanes exec.Mask) bool {
	switch p := &fr.places[v.ID]; {
	case v.Op == ir.OpSelect && !v.Args[0].Type.IsVector():
		to, no := fr.cells(v), fr.row(v.Args[0]).where(0, lanes)
		copyLanes(to, fr.cells(v.Args[1]), lanes&^no)
		copyLanes(to, fr.cells(v.Args[2]), no)
	case v.Op == ir.OpFreeze:
		copyLanes(fr.cells(v), fr.cells(v.Args[0]), lanes)
	case v.Op == ir.OpAddrSpaceCast && v.Type.IsFatPointer() && v.Args[0].Type.Bits() == ir.ResourceBits:
		fr.startOfBuffer(v, lanes)
	case v.Op == ir.OpAddrSpaceCast:
		fr.castSpace(v, lanes)
	case v.Op == ir.OpGEP:
		fr.elementAddress(v, lanes)
	case v.Op == ir.OpDivFmas:
		o, rescale := p.operation, fr.row(v.Args[3])
		for o.Aux = range 2 {
			apply(o, p.fn, fr.cells(v), fr.operands(v, 0), rescale.where(o.Aux, lanes))
		}
	case ir.OpReduceAdd <= v.Op && v.Op <= ir.OpReduceFMax:
		fr.reduce(v, p.operation, lanes)
	case p.fn != nil || p.operation.IsWide() && (v.Op.Any(ir.ByElement) || hasOverflowBit(v.Op) || v.Op == ir.OpExpect):
		fr.byElement(v, p, lanes)
	default:
		return fr.rearrange(v, lanes)
	}
	return true
}

func hasOverflowBit(op ir.Op) bool { return ir.OpSAddOverflow <= op && op <= ir.OpUMulOverflow }

// element returns the cells of element i of a vector. A scalar serves as every element.
func element(cells []row, t ir.Type, i int) []row {
	if !t.IsVector() {
		return cells
	}
	words := (t.Bits() + 63) / 64
	return cells[i*words : (i+1)*words]
}

// operands returns element i of each argument. The first stands in for those that the op lacks.
func (fr *frame) operands(v *ir.Value, i int) (args [3][]row) {
	for k := range args {
		if args[k] = args[0]; k < len(v.CallArgs()) {
			args[k] = element(fr.cells(v.Args[k]), v.Args[k].Type, i)
		}
	}
	return args
}

func (fr *frame) byElement(v *ir.Value, p *place, lanes exec.Mask) {
	t, o, to := v.Type, p.operation, fr.cells(v)
	if v.Type.IsAggregate() {
		t = v.Args[0].Type
	}
	n := max(t.Lanes(), 1)
	for i := range n {
		args := fr.operands(v, i)
		apply(o, p.fn, element(to, t, i), args, lanes)
		if !v.Type.IsAggregate() {
			continue
		}
		second, mask := &to[len(to)-n+i], fr.types.ElemAt(v.Type, 1).Mask()
		for lane := range lanes.Lanes {
			if o.IsWide() {
				second[lane] = arith.Bit(o.OverflowsWide(wide(args[0], lane), wide(args[1], lane)))
			} else {
				second[lane] = o.Second(args[0][0][lane], args[1][0][lane], args[2][0][lane]) & mask
			}
		}
	}
}

// apply computes one element. Of the ops that can be undefined, only division is more than poison.
func apply(o arith.Operation, fn arith.Func, to []row, args [3][]row, lanes exec.Mask) {
	const undefined = "division by zero, or of the least integer by -1"
	divides := ir.OpUDiv <= o.Op && o.Op <= ir.OpSRem
	if o.IsWide() {
		for lane := range lanes.Lanes {
			result, defined := o.EvalWide(wide(args[0], lane), wide(args[1], lane), wide(args[2], lane))
			if result == nil {
				exec.Fail(lane, "%v is not supported on integers of more than 64 bits", o.Op)
			} else if divides && !defined {
				exec.Fail(lane, undefined)
			}
			for i := range (o.Result.Bits() + 63) / 64 {
				to[i][lane] = arith.Word(result, i)
			}
		}
		return
	}
	result, x, y, z, mask := &to[0], &args[0][0], &args[1][0], &args[2][0], o.Result.Mask()
	for lane := range lanes.Lanes {
		if divides && !o.Defined(x[lane], y[lane]) {
			exec.Fail(lane, undefined)
		}
		result[lane] = fn(o, x[lane], y[lane], z[lane]) & mask
	}
}

func wide(cells []row, lane int) *big.Int {
	return arith.FromWords(len(cells), func(i int) uint64 { return cells[i][lane] })
}

var reductions = [...]ir.Op{
	ir.OpReduceAdd: ir.OpAdd, ir.OpReduceMul: ir.OpMul, ir.OpReduceAnd: ir.OpAnd, ir.OpReduceOr: ir.OpOr, ir.OpReduceXor: ir.OpXor,
	ir.OpReduceSMin: ir.OpSMin, ir.OpReduceSMax: ir.OpSMax, ir.OpReduceUMin: ir.OpUMin, ir.OpReduceUMax: ir.OpUMax,
	ir.OpReduceFAdd: ir.OpFAdd, ir.OpReduceFMul: ir.OpFMul, ir.OpReduceFMin: ir.OpMinNum, ir.OpReduceFMax: ir.OpMaxNum,
}

// reduce goes from left to right, after the start value if there is one.
func (fr *frame) reduce(v *ir.Value, o arith.Operation, lanes exec.Mask) {
	o.Op = reductions[v.Op]
	total, vector := fr.cells(v), v.Args[len(v.Args)-1]
	copyLanes(total, fr.operands(v, 0)[0], lanes)
	for i := 2 - len(v.Args); i < vector.Type.Lanes(); i++ {
		apply(o, o.Func(), total, [3][]row{total, element(fr.cells(vector), vector.Type, i), total}, lanes)
	}
}
