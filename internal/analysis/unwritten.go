package analysis

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A writeTable knows which of a kernel's loads no write can precede. Writes that alias analysis cannot tell apart
// form a class, and a set of classes flows forwards through the blocks.
type writeTable struct {
	unwritten   []bool     // by value
	after       []writeSet // by block
	classes     []writeClass
	pastBarrier []*ir.Value // the loads that are unwritten unless another wave has released a write
}

type writeClass struct {
	first  *ir.Value
	scoped bool // its scopes count. In a cycle they may hold only within one iteration
}

// A writeSet has a bit for each class of writes.
type writeSet uint64

const (
	maxClasses          = 62
	anything   writeSet = 1 << maxClasses
	released   writeSet = anything << 1 // what other waves have released, which is known only at the end
)

// Unwritten reports whether nothing in this launch can have written what a load reads, before it does.
func (s *Set) Unwritten(load *ir.Value) bool {
	switch {
	case load.Has(ir.Volatile) || load.Ordering() > ir.UnorderedAtomic:
		return false
	case s.ReadOnly(load) || load.Meta("amdgpu.noclobber") != nil:
		return true
	case !s.Func.IsKernel() || load.Args[0].Type.Space() != ir.GlobalSpace:
		return false
	}
	if s.stale(haveWrites) {
		s.followWrites()
	}
	return int(load.ID) < len(s.writes.unwritten) && s.writes.unwritten[load.ID]
}

// ReadOnly reports whether nothing in this launch writes what a load reads, before or after it.
func (s *Set) ReadOnly(load *ir.Value) bool {
	if isInvariant(load) {
		return true
	}
	switch object := s.Object(load.Args[0]); object.Op {
	case ir.OpGlobal:
		return s.Func.GlobalOf(object).IsConstant
	case ir.OpParam:
		attrs := s.Func.Param(int(object.Aux))
		return s.Func.IsKernel() && attrs.Has("noalias") && attrs.Has("readonly")
	}
	return false
}

func (s *Set) followWrites() {
	t, cycles := &s.writes, s.Cycles()
	t.unwritten = slab.Zeroed(t.unwritten, s.Func.NumValues())
	t.after = slab.Zeroed(t.after, s.Func.NumBlocks())
	t.classes, t.pastBarrier = t.classes[:0], t.pastBarrier[:0]
	var everReleased writeSet // waves may wait at different barriers
	for order := cycles.Order; len(order) > 0; {
		// In a cycle every write can come before every load.
		region, cycle := order[:1], cycles.Of(order[0])
		var written writeSet
		if cycle != nil {
			region = cycle.Blocks
			written = s.writesIn(region)
		}
		for _, b := range region {
			for _, e := range b.Preds {
				written |= t.after[e.Block.ID]
			}
		}
		for _, b := range region {
			for i, v := range b.Values {
				switch {
				case v.Op == ir.OpLoad && v.Args[0].Type.Space() == ir.GlobalSpace:
					if t.unwritten[v.ID] = !s.clobbers(written, v); t.unwritten[v.ID] && written&released != 0 {
						t.pastBarrier = append(t.pastBarrier, v)
					}
				case v.Op == ir.OpFence && v.Access().Ordering.Releases():
					everReleased |= written
				case v.Op == ir.OpCall && s.MayWrite(v):
					everReleased = anything
				}
				if cycle == nil {
					written |= s.classOf(v, b.Values[:i])
				}
			}
			t.after[b.ID] = written
		}
		order = order[len(region):]
	}
	for _, load := range t.pastBarrier {
		t.unwritten[load.ID] = !s.clobbers(everReleased, load)
	}
}

func (s *Set) writesIn(blocks []*ir.Block) (written writeSet) {
	for _, b := range blocks {
		for i, v := range b.Values {
			written |= s.classOf(v, b.Values[:i])
		}
	}
	return written
}

// classOf returns the writes to global memory that an instruction makes, or makes visible. before is the
// part of its block that precedes it.
func (s *Set) classOf(v *ir.Value, before []*ir.Value) writeSet {
	if !v.Op.Any(ir.Reads | ir.Writes) {
		return 0
	}
	if v.Op <= ir.OpFence {
		if visible := acquired(v, before); visible != 0 {
			return visible
		}
	}
	switch v.Op {
	case ir.OpFence, ir.OpPTXSync, ir.OpSBarrier, ir.OpBarrierSignal, ir.OpBarrierSignalIsFirst, ir.OpBarrierWait,
		ir.OpWaveBarrier, ir.OpSWaitcnt, ir.OpSSleep, ir.OpAMDControl, ir.OpReadCycleCounter, ir.OpTrap, ir.OpDebugTrap, ir.OpStackRestore:
		return 0
	}
	switch {
	case !s.MayWrite(v):
		return 0
	case pointersOf(v) == nil:
		return anything
	case !spacesOverlap(v.Args[0].Type.Space(), ir.GlobalSpace):
		return 0
	}
	t, object, scoped := &s.writes, s.Object(v.Args[0]), s.cycles.Of(v.Block) == nil
	for i, class := range t.classes {
		if class.scoped == scoped && s.Object(class.first.Args[0]) == object && sameAliasNotes(class.first, v) {
			return 1 << i
		}
	}
	if len(t.classes) == maxClasses {
		return anything
	}
	t.classes = append(t.classes, writeClass{v, scoped})
	return 1 << (len(t.classes) - 1)
}

// acquired returns the writes of other waves that an access or a fence makes visible. After a barrier, those are
// the ones that come before a fence.
func acquired(v *ir.Value, before []*ir.Value) writeSet {
	access := v.Access()
	if !access.Ordering.Acquires() && !access.Failure.Acquires() || access.Scope >= ir.Wavefront {
		return 0
	}
	if access.Scope >= ir.Workgroup && v.Op == ir.OpFence {
		for _, earlier := range slices.Backward(before) {
			if earlier.Op == ir.OpSBarrier || earlier.Op == ir.OpBarrierWait {
				return released
			} else if earlier.Op.Any(ir.Reads) {
				break
			}
		}
	}
	return anything
}

func sameAliasNotes(a, b *ir.Value) bool {
	return a.Notes == b.Notes || a.Meta("tbaa") == b.Meta("tbaa") && a.Meta("noalias") == b.Meta("noalias") && a.Meta("alias.scope") == b.Meta("alias.scope")
}

func (s *Set) clobbers(written writeSet, load *ir.Value) bool {
	if written&anything != 0 {
		return true
	}
	for written &^= released; written != 0; written &= written - 1 {
		class := s.writes.classes[bits.TrailingZeros64(uint64(written))]
		if write := class.first; s.mayReachSameObject(write, write.Args[0], load, load.Args[0]) && (!class.scoped || !s.scopesSeparate(write, load)) {
			return true
		}
	}
	return false
}
