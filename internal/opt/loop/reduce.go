package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/slab"
)

const (
	mostCounters = 8  // that are added to one loop
	deepestTerm  = 10 // levels of an expression
	leastSaving  = 2  // instructions in each iteration, for the registers that a counter takes
)

// reduction is the state of Reduce.
type reduction struct {
	linear []linearity // by value
	found  []*ir.Value
}

// A linearity says that a value is a + b*k in iteration k, for invariant a and b.
type linearity struct {
	depth int8     // of its expression; 0 if it is not linear
	exact ir.Flags // NSW and NUW: that also holds of it when it is extended so
	saves int16    // the cost of the instructions that only it needs
	taken bool     // its only user became a counter, or is part of one
}

// Reduce gives the values that grow by the same amount in each iteration a counter of their own, where an
// addition costs less than what computes them:
//
//	do { p = base + 4 * sext(i * n); i++ }     =>     p = base; do { ...; p += 4 * sext(n) }
//
// It expects invariants to have been hoisted. Of addresses it knows byte offsets only, as legal IR has them,
// and it keeps such IR legal.
func (t *Transformer) Reduce(s *analysis.Set) (changed bool) {
	t.facts, t.Func, t.cycles = s, s.Func, s.Cycles()
	t.linear = slab.Zeroed(t.linear, t.NumValues())
	for _, c := range t.cycles.All {
		if l, ok := loopOf(c); ok {
			t.findLinear(l)
			changed = t.addCounters(l) || changed
			changed = t.testNextValue(l) || changed
		}
	}
	if changed {
		t.Sweep()
	}
	return changed
}

// MergeCounters keeps one of the counters of a loop that have the same start and stride. Reduce makes such
// twins from two spellings of an address.
func (t *Transformer) MergeCounters(s *analysis.Set) (changed bool) {
	for _, cycle := range s.Cycles().All {
		l, ok := loopOf(cycle)
		if !ok {
			continue
		}
		var room [2 * mostCounters]counter
		kept := room[:0]
		for _, phi := range l.Header.Phis() {
			c, ok := l.counterOf(phi)
			if !ok {
				continue
			}
			if i := slices.IndexFunc(kept, func(k counter) bool { return k.start == c.start && k.stride == c.stride }); i >= 0 {
				kept[i].next.Flags &= c.next.Flags
				phi.ReplaceWith(kept[i].phi)
				changed = true
			} else if len(kept) < len(room) {
				kept = append(kept, c)
			}
		}
	}
	if changed {
		s.Func.Sweep()
	}
	return changed
}

func (t *Transformer) findLinear(l loop) {
	t.found = t.found[:0]
	t.linear = slab.Extended(t.linear, t.NumValues())
	for _, b := range l.Blocks {
		if t.cycles.Of(b) != l.Cycle {
			continue
		}
		for _, v := range b.Values {
			v.ResolveArgs()
			if c, ok := l.counterOf(v); ok && c.stride.Type.Bits() == v.Type.Bits() {
				t.linear[v.ID] = linearity{depth: 1, exact: c.next.Flags & (ir.NSW | ir.NUW)}
			} else if t.linear[v.ID] = t.linearityOf(l, v); t.linear[v.ID].depth != 0 {
				t.found = append(t.found, v)
			}
		}
	}
}

func (t *Transformer) linearityOf(l loop, v *ir.Value) (result linearity) {
	isExtension := v.Op == ir.OpSExt || v.Op == ir.OpZExt
	switch {
	case v.Op == ir.OpAdd, v.Op == ir.OpSub, v.Op == ir.OpOr && v.Has(ir.Disjoint), v.Op == ir.OpXor && v.Args[1].IsAllOnes(), isWholeOffset(v):
	case isExtension && v.Type == ir.I64 && v.Args[0].Type == ir.I32:
	case v.Op == ir.OpMul && (l.isInvariant(v.Args[0]) || l.isInvariant(v.Args[1])):
	case v.Op == ir.OpShl && v.Args[1].Op == ir.OpConst && int(v.Args[1].Aux) < v.Type.Bits()-1:
	default:
		return linearity{}
	}
	result = linearity{exact: ir.NSW | ir.NUW, saves: int16(cost.Of(v))}
	for _, arg := range v.Args {
		if l.isInvariant(arg) {
			continue
		}
		term := t.linear[arg.ID]
		if term.depth == 0 || term.depth >= deepestTerm || t.cycles.Of(arg.Block) != l.Cycle {
			return linearity{}
		}
		result.depth, result.exact = max(result.depth, term.depth+1), result.exact&term.exact
		if arg.Uses == 1 {
			result.saves += term.saves
		}
	}
	switch {
	case result.depth == 0 || v.Type.Bits() < 32 || v.Type.IsVector() || isExtension && result.exact&t.extensionOf(v) == 0:
		return linearity{}
	case v.Type != ir.I32 || v.Op == ir.OpXor:
		result.exact = 0
		if isExtension {
			result.saves-- // the low half is there already
		}
	default:
		for _, flag := range [...]ir.Flags{ir.NSW, ir.NUW} {
			if result.exact&flag != 0 && !t.facts.NoWrap(v, flag) {
				result.exact &^= flag
			}
		}
	}
	return result
}

func isWholeOffset(v *ir.Value) bool { return v.IsPtrAdd() && v.Args[1].Type.Bits() == v.Type.Bits() }

// extensionOf returns the ways in which an extension can be read.
func (t *Transformer) extensionOf(v *ir.Value) ir.Flags {
	switch {
	case v.Op == ir.OpSExt:
		return ir.NSW
	case v.Has(ir.NonNeg) || t.facts.KnownBits(v.Args[0]).NonNegative(v.Args[0].Type.Bits()):
		return ir.NSW | ir.NUW
	}
	return ir.NUW
}

// addCounters goes backwards, so that it takes the largest expressions.
func (t *Transformer) addCounters(l loop) bool {
	added := 0
	for _, v := range slices.Backward(t.found) {
		term := t.linear[v.ID]
		// A constant offset folds into the access, so the counter is the pointer before it.
		isOffset := v.IsPtrAdd() && v.Args[1].Op == ir.OpConst
		reduces := !term.taken && !isOffset && added < mostCounters && int(term.saves) >= cost.Registers(v.Type)+leastSaving &&
			t.facts.Dominators().Dominates(v.Block, l.latch)
		for _, arg := range v.Args {
			if (reduces || term.taken) && arg.Uses == 1 && !l.isInvariant(arg) {
				t.linear[arg.ID].taken = true
			}
		}
		if reduces {
			t.addCounter(l, v)
			added++
		}
	}
	return added > 0
}

func (t *Transformer) addCounter(l loop, v *ir.Value) {
	jump := t.reopen(l.preheader, v.Pos)
	start, stride := t.expand(l, v, ir.OpInvalid)
	t.Keep(jump)

	phi := l.Header.NewPhi(v.Type, start, start)
	next := t.NewValue(ir.OpAdd, v.Type, 0, phi, stride)
	if v.Type.IsPointer() {
		next.Op, next.Aux = ir.OpGEP, uint64(ir.I8)
	}
	last := t.lastBlock(l)
	last.Insert(len(last.Values)-1, next)
	phi.SetArg(l.back().Index, next)
	v.ReplaceWith(phi)
}

// reopen sets the Builder to go on at the end of a block. It returns the terminator, which is to be kept afterwards.
func (t *Transformer) reopen(b *ir.Block, at ir.Pos) *ir.Value {
	end := b.Terminator()
	t.Block, t.Pos, b.Values = b, at, b.Values[:len(b.Values)-1]
	return end
}

// lastBlock returns where an iteration ends. An empty latch needs no branch of its own.
func (t *Transformer) lastBlock(l loop) *ir.Block {
	if last := l.latch; len(last.Values) == 1 && len(last.Preds) == 1 && t.cycles.Of(last.Preds[0].Block) == l.Cycle {
		return last.Preds[0].Block
	}
	return l.latch
}

// testNextValue makes a loop that ends on a counter's old value compare the next one, so that one register does for both.
func (t *Transformer) testNextValue(l loop) bool {
	last := t.lastBlock(l)
	end := last.Terminator()
	if end.ResolveArgs(); end.Op != ir.OpCondBr {
		return false
	}
	test := end.Args[0]
	if test.ResolveArgs(); test.Op != ir.OpICmp || test.Uses != 1 || test.Predicate() != ir.EQ && test.Predicate() != ir.NE || !l.isInvariant(test.Args[1]) {
		return false
	}
	c, ok := l.counterOf(test.Args[0])
	if !ok || c.next.Op != ir.OpAdd || c.next.Block != last {
		return false
	}
	jump := t.reopen(l.preheader, test.Pos)
	bound := t.Op(ir.OpAdd, test.Args[1], c.stride)
	t.Keep(jump)
	t.reopen(last, test.Pos)
	c.next.Flags = 0 // it may wrap at last, when nothing else uses it
	end.SetArg(0, t.Compare(test.Predicate(), c.next, bound))
	t.Keep(end)
	return true
}

// expand builds the first value of a linear or invariant v and its stride, after an extension to 64 bits if
// one is given. The extension goes to the leaves, because v may overflow in iterations that do not use it.
func (t *Transformer) expand(l loop, v *ir.Value, extend ir.Op) (start, stride *ir.Value) {
	widen := func(x *ir.Value) *ir.Value {
		if extend == ir.OpInvalid {
			return x
		}
		return t.Cast(extend, x, ir.I64)
	}
	if l.isInvariant(v) {
		start = widen(v)
		return start, t.Zero(ir.Int(start.Type.Bits()))
	}
	if c, ok := l.counterOf(v); ok {
		return widen(c.start), widen(c.stride)
	}
	if v.Op == ir.OpSExt || v.Op == ir.OpZExt {
		if extend = ir.OpZExt; t.linear[v.Args[0].ID].exact&t.extensionOf(v)&ir.NSW != 0 {
			extend = ir.OpSExt
		}
		return t.expand(l, v.Args[0], extend)
	}
	x, dx := t.expand(l, v.Args[0], extend)
	y, dy := t.expand(l, v.Args[1], extend)
	switch {
	case v.Op == ir.OpGEP:
		return t.PtrAdd(x, y, 0), t.Op(ir.OpAdd, dx, dy)
	case v.Op == ir.OpSub:
		return t.Op(ir.OpSub, x, y), t.Op(ir.OpSub, dx, dy)
	case v.Op == ir.OpXor: // -1 - x
		return t.Op(ir.OpXor, x, y), t.Op(ir.OpSub, dy, dx)
	case v.Op == ir.OpMul && l.isInvariant(v.Args[0]):
		return t.Op(v.Op, x, y), t.Op(v.Op, x, dy)
	case v.Op == ir.OpMul || v.Op == ir.OpShl:
		return t.Op(v.Op, x, y), t.Op(v.Op, dx, y)
	}
	return t.Op(ir.OpAdd, x, y), t.Op(ir.OpAdd, dx, dy)
}
