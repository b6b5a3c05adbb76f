package explain

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A trial computes the values of a wave for one guess and one trip.
type trial struct {
	*wave
	isOdd    bool
	previous *trial // the trip before
	rows     []row  // by value
}

// get returns a value as a block sees it.
func (t *trial) get(v *ir.Value, user *ir.Block) row {
	switch {
	case v.Block == nil:
		return t.compute(v)
	case user != nil && t.facts.Uniformity().LeftDivergently(v, user) != nil:
		return nil
	}
	return t.rows[v.ID]
}

func (t *trial) compute(v *ir.Value) row {
	switch v.Op {
	case ir.OpConst:
		return row{v.Aux}
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		return t.each(t.lanes, func(lane int) uint64 { return uint64(t.block.At(lane)[v.Op-ir.OpWorkitemIDX]) })
	case ir.OpLaneID:
		return t.each(t.lanes, func(lane int) uint64 { return uint64(lane) })
	case ir.OpGroupSizeX, ir.OpGroupSizeY, ir.OpGroupSizeZ:
		return row{uint64(t.block[v.Op-ir.OpGroupSizeX])}
	case ir.OpWorkgroupIDX, ir.OpWorkgroupIDY, ir.OpWorkgroupIDZ:
		return row{1}
	case ir.OpGlobal, ir.OpAlloca, ir.OpKernargSegmentPtr, ir.OpImplicitArgPtr, ir.OpDispatchPtr:
		return row{0}
	case ir.OpPhi:
		return t.phi(v)
	case ir.OpGEP:
		return t.address(v)
	case ir.OpParam, ir.OpLoad, ir.OpCall, ir.OpExtractElement, ir.OpReadFirstLane, ir.OpReadLane,
		ir.OpGroupCountX, ir.OpGroupCountY, ir.OpGroupCountZ:
		return t.guess(v)
	}
	return t.arithmetic(v)
}

func (t *trial) guess(v *ir.Value) row {
	load := v
	if v.Op == ir.OpExtractElement {
		load = v.Args[0]
	}
	isLoad := load.Op == ir.OpLoad
	lanesAgree := isLoad && load.Args[0].Type.Space() != ir.Private && len(t.get(load.Args[0], v.Block)) == 1
	spread := uint64(v.ID)*0x9e3779b97f4a7c15>>40 + 1
	switch {
	case v.Type.IsFloat() || v.Type.IsAggregate() || t.facts.Uniformity().Divergent(v) && !lanesAgree:
		return nil
	case v.Type.IsPointer():
		return row{0}
	case isLoad && isLaunchShape(t.facts.Object(load.Args[0])):
		return row{uint64(t.block[0]) * 0x10001 & v.Type.Mask()} // sizes have 16 bits
	case t.isOdd:
		return row{(4099 + 2*(spread%4000)) & v.Type.Mask()}
	}
	return row{4096 * (1 + spread%7) & v.Type.Mask()}
}

func isLaunchShape(object *ir.Value) bool {
	return object.Op == ir.OpImplicitArgPtr || object.Op == ir.OpDispatchPtr
}

// phi takes, at the head of a loop, what the last trip has left. Elsewhere the trials try its arguments in turn,
// unless the lanes can have come by different edges.
func (t *trial) phi(v *ir.Value) row {
	var entering, returning []row
	for i, arg := range v.Args {
		switch {
		case arg.IsUndef():
		case t.precedes(v.Block.Preds[i].Block, v.Block):
			entering = append(entering, t.get(arg, v.Block))
		case t.previous != nil:
			returning = append(returning, t.previous.get(arg, v.Block))
		}
	}
	choices := entering
	if returning != nil {
		choices = returning
	}
	u, idom := t.facts.Uniformity(), t.facts.Dominators().Idom(v.Block)
	isUnknown := func(r row) bool { return r == nil }
	switch {
	case entering == nil || slices.ContainsFunc(entering, isUnknown) || slices.ContainsFunc(choices, isUnknown):
		return t.guess(v)
	case u.Divergent(v) && u.DivergentBranch(idom) && slices.ContainsFunc(choices, func(r row) bool { return !slices.Equal(r, choices[0]) }):
		return nil
	}
	turn := 0
	for earlier := t.previous; earlier != nil; earlier = earlier.previous {
		turn++
	}
	return choices[turn%len(choices)]
}

// address leaves out the uniform parts that it does not know, which takes them to be aligned.
func (t *trial) address(v *ir.Value) row {
	sum := t.facts.Address(v)
	if sum.Base == v {
		return nil
	}
	total := make(row, t.lanes)
	for _, term := range append([]analysis.Term{{Value: sum.Base, Scale: 1}}, sum.Terms...) {
		r := t.get(term.Value, v.Block)
		if r == nil && v.Block != nil && t.facts.Uniformity().DivergentAt(term.Value, v.Block) {
			return nil
		}
		for lane := 0; r != nil && lane < t.lanes; lane++ {
			x := r.at(lane)
			if term.Extend == analysis.SignExtension {
				x = uint64(ir.SignExtend(x, term.Value.Type.Bits()))
			}
			total[lane] += x * uint64(term.Scale)
		}
	}
	return t.each(t.lanes, func(lane int) uint64 { return (total[lane] + uint64(sum.Offset)) & v.Type.Mask() })
}

func (t *trial) arithmetic(v *ir.Value) row {
	args, lanes := [3]row{{0}, {0}, {0}}, 1
	if len(v.Args) == 0 || len(v.Args) > len(args) || v.Type.IsVector() || v.Type.IsAggregate() {
		return nil
	}
	for i, arg := range v.Args {
		if args[i] = t.get(arg, v.Block); args[i] == nil || arg.Type.IsVector() {
			return nil
		}
		lanes = max(lanes, len(args[i]))
	}
	switch v.Op {
	case ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return args[0]
	case ir.OpMbcntLo, ir.OpMbcntHi:
		return t.each(t.lanes, func(lane int) uint64 {
			below := uint32(uint64(exec.FirstLanes(lane)) >> (32 * arith.Bit(v.Op == ir.OpMbcntHi)))
			return uint64(bits.OnesCount32(uint32(args[0].at(lane))&below)) + args[1].at(lane)
		})
	}
	operation, isDefined := arith.Of(t.facts.Func, v), true
	r := t.each(lanes, func(lane int) uint64 {
		x, ok := operation.Eval(args[0].at(lane), args[1].at(lane), args[2].at(lane))
		isDefined = isDefined && ok
		return x
	})
	if !isDefined {
		return nil
	}
	return r
}
