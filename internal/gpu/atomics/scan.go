package atomics

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An operation says how the updates of several lanes become one.
type operation struct {
	apply   ir.Op  // to memory and an operand; OpInvalid if updates cannot be combined
	combine ir.Op  // of two operands; OpInvalid if that works only when they are equal
	scan    ir.RMW // the same, for an OpWaveScan
}

// Nand and the wrapping and conditional counters are missing: two of them make no third.
var operations = [ir.RMWFMinimum + 1]operation{
	ir.RMWXchg: {apply: ir.OpSelect},
	ir.RMWAdd:  {ir.OpAdd, ir.OpAdd, ir.RMWAdd},
	ir.RMWSub:  {ir.OpSub, ir.OpAdd, ir.RMWAdd},
	ir.RMWAnd:  {ir.OpAnd, ir.OpAnd, ir.RMWAnd},
	ir.RMWOr:   {ir.OpOr, ir.OpOr, ir.RMWOr},
	ir.RMWXor:  {ir.OpXor, ir.OpXor, ir.RMWXor},
	ir.RMWMax:  {ir.OpSMax, ir.OpSMax, ir.RMWMax},
	ir.RMWMin:  {ir.OpSMin, ir.OpSMin, ir.RMWMin},
	ir.RMWUMax: {ir.OpUMax, ir.OpUMax, ir.RMWUMax},
	ir.RMWUMin: {ir.OpUMin, ir.OpUMin, ir.RMWUMin},
	ir.RMWFAdd: {apply: ir.OpFAdd, combine: ir.OpFAdd},
	ir.RMWFSub: {apply: ir.OpFSub, combine: ir.OpFAdd},
	ir.RMWFMax: {apply: ir.OpMaxNum},
	ir.RMWFMin: {apply: ir.OpMinNum},
}

// isIdempotent reports whether many equal updates do what one does.
func (op operation) isIdempotent() bool {
	return op.combine != ir.OpAdd && op.combine != ir.OpXor && op.combine != ir.OpFAdd
}

// repeated combines n copies of x. For an idempotent operation n must not be zero.
func (c *Combiner) repeated(op operation, x, n *ir.Value) *ir.Value {
	switch {
	case op.isIdempotent():
		return x
	case op.combine == ir.OpFAdd:
		return c.Op(ir.OpFMul, x, c.Cast(ir.OpUIToFP, n, x.Type))
	case op.combine == ir.OpXor:
		n = c.OpConst(ir.OpAnd, n, 1)
	}
	if n = c.Resize(ir.OpZExt, n, x.Type); x.Is(1) {
		return n
	}
	return c.Op(ir.OpMul, n, x)
}

// scan combines x over the active lanes below each one, and over them all.
func (c *Combiner) scan(op operation, x, active *ir.Value) (before, total *ir.Value) {
	if c.Portable || x.Type.IsFloat() || x.Type == ir.I64 && op.scan >= ir.RMWMax || !c.set.Chip.Has(target.DPP) {
		return c.scanInLoop(op, x, active)
	}
	both := c.Emit(ir.OpWaveScan, scanType(c.Module, x.Type), uint64(op.scan), x)
	return c.Extract(both, 0), c.Extract(both, 1)
}

func scanType(m *ir.Module, t ir.Type) ir.Type { return m.Types.Struct([]ir.Type{t, t}, false) }

// DeclareTypes adds the types of scans to a module, which functions that are compiled in parallel must not do.
func DeclareTypes(m *ir.Module) {
	m.Types.AlignOf(scanType(m, ir.I32))
	m.Types.AlignOf(scanType(m, ir.I64))
}

// scanInLoop takes a turn for each active lane. All that it computes is uniform, but for the result.
func (c *Combiner) scanInLoop(op operation, x, active *ir.Value) (before, total *ir.Value) {
	identity := op.scan.Identity(x.Type)
	if x.Type.IsFloat() {
		identity = 1 << (x.Type.Bits() - 1) // minus zero
	}
	loop, done := c.NewBlock(), c.NewBlock()
	c.Jump(loop)
	c.Block = loop
	left := c.Op(ir.OpPhi, active)
	sum := c.Op(ir.OpPhi, c.Const(x.Type, identity))
	sums := c.Op(ir.OpPhi, c.Zero(x.Type))
	lane := c.Cast(ir.OpTrunc, c.Op(ir.OpCttz, left, c.Bool(true)), ir.I32)
	before = c.Op(ir.OpWriteLane, sum, lane, sums)
	total = c.Op(op.combine, sum, c.Op(ir.OpReadLane, x, lane))
	next := c.Op(ir.OpAnd, left, c.OpConst(ir.OpAdd, left, left.Type.Mask()))
	c.Branch(c.Compare(ir.NE, next, c.Zero(next.Type)), loop, done)
	left.AddArg(next)
	sum.AddArg(total)
	sums.AddArg(before)
	c.Block = done
	return before, total
}
