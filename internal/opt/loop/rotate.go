package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/slab"
)

// largestHeader is the most that a header may cost to be copied.
const largestHeader = 20

// Rotate moves the test of a loop from its top to its bottom, and puts a copy before the loop:
//
//	while (i < n) { body; i++ }     =>     if (i < n) do { body; i++ } while (i < n)
//
// An iteration then has one branch in place of two, and the body is sure to run once the preheader has, so
// that loads can be hoisted from it.
func (t *Transformer) Rotate(s *analysis.Set) bool { return t.transform(s, true, t.rotate) }

func (t *Transformer) rotate(l loop) bool {
	header := l.Header
	if header.Terminator().Op != ir.OpCondBr || len(l.latch.Succs) != 1 || cost.OfBlocks(l.Blocks[:1]) > largestHeader ||
		l.Contains(header.Succs[0].Block) == l.Contains(header.Succs[1].Block) || slices.ContainsFunc(header.Values, isUnique) {
		return false
	}
	body := header.Succs[0].Block
	if !l.Contains(body) {
		body = header.Succs[1].Block
	}
	if len(body.Preds) != 1 || body == l.latch && len(body.Values) == 1 {
		return false // an empty latch means that the test is at the bottom already
	}
	t.postponeSteps(l, body)
	t.readThroughPhis(l, body)
	t.detach(l)
	t.Copy(clone.Region{Blocks: l.Blocks[:1]})
	for _, d := range t.Departures {
		t.Land(d)
	}
	t.Forget(l.Blocks[:1])
	dropScopes(header)
	if hints := l.latch.Terminator().Notes; hints != nil {
		header.Terminator().Notes = hints
	}
	return true
}

// dropScopes takes the scopes of aliases from a header that declares some. They hold within one iteration, and
// the header now follows the body of the one before.
func dropScopes(header *ir.Block) {
	if slices.ContainsFunc(header.Values, func(v *ir.Value) bool { return v.Op == ir.OpNoAliasScopeDecl }) {
		for _, v := range header.Values {
			v.Notes = clone.Notes(v, false)
		}
	}
}

// postponeSteps advances in the latch the counters that the header advances. Otherwise the rotated loop would
// carry both the old value and the new. A step that comes after the test of its counter cannot wrap.
func (t *Transformer) postponeSteps(l loop, body *ir.Block) {
	test := l.Header.Terminator().Args[0]
	for _, phi := range l.Header.Phis() {
		c, ok := l.counterOf(phi)
		if !ok || c.next.Block != l.Header {
			continue
		}
		next := t.NewValue(c.next.Op, phi.Type, c.next.Aux, phi, c.stride)
		next.Flags, next.Pos = c.next.Flags, c.next.Pos
		l.latch.Insert(len(l.latch.Values)-1, next)
		phi.SetArg(l.back().Index, next)
		if test.Op != ir.OpICmp || test.Args[0] != phi || next.Op != ir.OpAdd || !c.stride.Is(1) || phi.Type == ir.I1 {
			continue
		}
		while, bound := test.Predicate(), test.Args[1]
		if l.Header.Succs[0].Block != body {
			while = while.Inverse(ir.OpICmp)
		}
		if while == ir.ULT {
			next.Flags |= ir.NUW
		}
		if while == ir.SLT || while == ir.ULT && bound.Op == ir.OpConst && bound.Signed() >= 0 {
			next.Flags |= ir.NSW
		}
	}
}

// isUnique reports whether v must not be copied to where other lanes may run it.
func isUnique(v *ir.Value) bool { return v.Op.Any(ir.Convergent) || v.Op == ir.OpAlloca }

// readThroughPhis makes all that comes after body read the header's values through phis there, to which the
// header's copy can add its own.
func (t *Transformer) readThroughPhis(l loop, body *ir.Block) {
	t.replaced = slab.Extended(t.replaced, t.NumValues())
	t.values = t.values[:0]
	redirect := func(v *ir.Value, i int) {
		arg := v.Args[i]
		if arg.Block != l.Header {
			return
		}
		if t.replaced[arg.ID] == nil {
			t.replaced[arg.ID] = t.NewValue(ir.OpPhi, arg.Type, 0, arg)
			t.values = append(t.values, t.replaced[arg.ID])
		}
		v.SetArg(i, t.replaced[arg.ID])
	}
	for _, b := range l.Blocks[1:] {
		for _, v := range b.Values[len(b.Phis()):] {
			for i := range v.Args {
				redirect(v, i)
			}
		}
		for _, e := range b.Succs {
			for _, phi := range e.Block.Phis() {
				redirect(phi, e.Index)
			}
		}
	}
	for _, phi := range t.values {
		t.replaced[phi.Args[0].ID] = nil
	}
	body.Insert(0, t.values...)
}
