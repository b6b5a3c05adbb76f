package arith

import "github.com/simtc/simtc/internal/ir"

var rmwOps = [...]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWUSubSat: ir.OpUSubSat,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	ir.RMWFMaximum: ir.OpMaximum, ir.RMWFMinimum: ir.OpMinimum,
}

// Update returns what an atomicrmw on a scalar of at most 64 bits leaves in memory.
func Update(rmw ir.RMW, t ir.Type, old, x uint64) uint64 {
	switch rmw {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return ^(old & x) & t.Mask()
	case ir.RMWUIncWrap:
		return choose(old >= x, 0, old+1)
	case ir.RMWUDecWrap:
		return choose(old == 0 || old > x, x, old-1)
	case ir.RMWUSubCond:
		return choose(old >= x, old-x, old)
	}
	updated, _ := Operation{Op: rmwOps[rmw], Result: t, Operand: t}.Eval(old, x, 0)
	return updated
}
