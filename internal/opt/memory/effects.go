package memory

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// Changes reports whether v may change what a later load finds, if only by synchronizing with other threads.
func Changes(facts *analysis.Set, v *ir.Value) bool {
	if v.Op == ir.OpLoad {
		return v.Ordering().Acquires()
	}
	return v.Op == ir.OpLifetimeStart || v.Op.Any(ir.Writes) && facts.MayWrite(v)
}

// Clobbers reports whether an instruction on memory may touch the bytes of a plain access, or lets another thread.
func Clobbers(facts *analysis.Set, write, v *ir.Value) bool {
	write.ResolveArgs()
	synchronizes := write.Op == ir.OpFence || write.Op == ir.OpSBarrier || write.Op == ir.OpWaveBarrier ||
		write.Op.IsAccess() && max(write.Ordering(), write.Access().Failure) > ir.Monotonic
	if synchronizes && facts.Object(v.Args[0]).Op != ir.OpAlloca {
		return true
	}
	return write.Op != ir.OpFence && write.Op != ir.OpSBarrier && facts.MayAlias(write, v)
}

// MayStop reports whether the thread may never get past v.
func MayStop(facts *analysis.Set, v *ir.Value) bool {
	return v.Op == ir.OpTrap || v.Op == ir.OpEndProgram || v.Op == ir.OpPTXSync || v.Op == ir.OpCall && !facts.WillReturn(v)
}
