package explain

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A wave predicts the addresses and the conditions of the first wave of a work-group.
//
// Address analysis splits an address into a sum, of which uniformity picks the terms that differ between lanes. But
// those are seldom the bare id: they are id%16, id^j or id*width. So they are computed, lane by lane. What is not
// known but uniform, such as an argument, is guessed, once round and once odd, and each guess is followed for the
// first trips of all loops. What holds in every such trial is taken to hold always. What a lane loads from an
// address of its own stays unknown.
//
// The cost is linear in the values that addresses and conditions depend on.
type wave struct {
	facts  *analysis.Set
	block  exec.Dim
	lanes  int
	trials [guesses * trips]trial
	active []exec.Mask // by block
	exact  []bool      // by value: on the first trip it depends on no guess
}

const guesses, trips = 2, 3

type trial struct {
	*wave
	isOdd    bool
	previous *trial // the trip before
	rows     []row  // by value
}

// A row is a value in each lane, or one for them all, or nil if it is unknown.
type row []uint64

func (r row) at(lane int) uint64 { return r[min(lane, len(r)-1)] }

func simulate(facts *analysis.Set, block exec.Dim) *wave {
	f := facts.Func
	w := &wave{facts: facts, block: block, lanes: min(facts.WaveSize(), block.Count()), exact: make([]bool, f.NumValues())}
	wanted := w.findWanted()
	for i := range w.trials {
		t := &w.trials[i]
		if *t = (trial{wave: w, isOdd: i >= trips, rows: make([]row, f.NumValues())}); i%trips != 0 {
			t.previous = &w.trials[i-1]
		}
		for _, v := range wanted {
			t.rows[v.ID] = t.compute(v)
		}
	}
	for _, v := range wanted {
		w.exact[v.ID] = w.isExact(v)
	}
	w.findActive()
	return w
}

// findWanted returns the values that addresses and conditions depend on, in order.
func (w *wave) findWanted() (wanted []*ir.Value) {
	order, isWanted := w.facts.Cycles().Order, make([]bool, len(w.exact))
	var work []*ir.Value
	for v := range instructions(order) {
		if v.Op.IsAccess() || v.Op == ir.OpCondBr {
			work = append(work, v.Args[0])
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; !isWanted[v.ID] {
			isWanted[v.ID], work = true, append(work, v.Args...)
		}
	}
	for v := range instructions(order) {
		if isWanted[v.ID] {
			wanted = append(wanted, v)
		}
	}
	return wanted
}

func (w *wave) isExact(v *ir.Value) bool {
	if isThreadID(v) {
		return true
	}
	return len(v.Args) > 0 && !v.Op.Any(ir.Reads|ir.Writes) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
		isLater := v.Op == ir.OpPhi && arg.Block != nil && !w.precedes(arg.Block, v.Block)
		return arg.Op != ir.OpConst && !w.exact[arg.ID] && !isLater
	})
}

func isThreadID(v *ir.Value) bool {
	return ir.OpWorkitemIDX <= v.Op && v.Op <= ir.OpWorkitemIDZ || v.Op == ir.OpLaneID || v.Op == ir.OpMbcntLo
}

func (w *wave) precedes(a, b *ir.Block) bool {
	return w.facts.Cycles().Position(a) < w.facts.Cycles().Position(b)
}

// findActive follows the tests that need no guess, such as id == 0. An edge that no lane of this wave takes is for
// other waves or other trips, and is given all the lanes.
func (w *wave) findActive() {
	cycles := w.facts.Cycles()
	w.active = make([]exec.Mask, w.facts.Func.NumBlocks())
	w.active[cycles.Order[0].ID] = exec.FirstLanes(w.lanes)
	for _, b := range cycles.Order {
		for i, e := range b.Succs {
			lanes := w.active[b.ID]
			if c := cycles.Of(b); c != nil && !c.Contains(e.Block) {
				lanes = w.active[c.Header.ID]
			} else if taken := lanes & w.taking(b, i); taken != 0 {
				lanes = taken
			}
			if w.precedes(b, e.Block) {
				w.active[e.Block.ID] |= lanes
			}
		}
	}
}

func (w *wave) taking(b *ir.Block, succ int) (lanes exec.Mask) {
	if end := b.Terminator(); end.Op == ir.OpCondBr && w.exact[end.Args[0].ID] {
		for lane, holds := range w.trials[0].get(end.Args[0], b) {
			lanes |= exec.Mask(holds^uint64(succ)) << lane
		}
		if len(w.trials[0].get(end.Args[0], b)) > 1 {
			return lanes
		}
	}
	return 0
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

// each makes a row, which is short if the lanes agree.
func (w *wave) each(lanes int, value func(lane int) uint64) row {
	r := make(row, lanes)
	for lane := range r {
		r[lane] = value(lane)
	}
	if slices.Min(r) == slices.Max(r) {
		return row{r[0]}
	}
	return r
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
