// Package simplify folds constants, applies algebraic rules, and computes each value once.
//
//	a = mul x, 4
//	b = shl x, 2          =>     a = shl x, 2
//	c = icmp eq a, b             br yes
//	br c, yes, no
//
// It is one walk down the dominator tree. An instruction is looked at after its arguments, so they are as
// simple as they will get, and what a rule builds goes through the same steps at once. Branches that become
// constant lose their edges on the way, and the blocks behind them are never looked at.
package simplify

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/memory"
	"github.com/simtc/simtc/internal/slab"
)

// A Mode says how much the pass may do.
type Mode uint8

// The modes.
const (
	Values    Mode = iota // what looks at neither memory nor other branches
	Memory                // also reuse what was loaded or stored, or computed in a nearby branch
	KeepLegal             // for legalized IR: build only what a back end takes, and leave memory alone
)

// A Simplifier holds the memory that the pass reuses.
type Simplifier struct {
	ir.Builder
	facts  *analysis.Set
	tree   *analysis.DomTree // as it was at the start
	cycles *analysis.Cycles  // likewise
	rules  *ruleTable
	mode   Mode
	depth  int // of rules within rules

	walk       []step
	state      []visit // by block
	kept       int32   // instructions in the blocks that are done
	keptBefore []int32 // by block
	raised     []int32 // by block: the cost of what has left it on speculation
	path       []scope
	headers    []*ir.Block // those with phis whose arguments the walk had not all reached

	numbers    numbering
	conditions conditions
	memory     memory.Tracker
	narrowings []narrowing
	demanded   []uint64
}

type step struct{ block, parent *ir.Block }

// A scope is a block that dominates the current one.
type scope struct {
	block      *ir.Block
	conditions int // how many there were before it
}

type visit uint8

const (
	ahead visit = iota
	open        // it dominates the current block
	closed
)

// Run simplifies a function.
func (s *Simplifier) Run(facts *analysis.Set, mode Mode) { s.run(facts, mode, &rules) }

// run is given the table because rules build instructions, to which the rules apply in turn.
func (s *Simplifier) run(facts *analysis.Set, mode Mode, table *ruleTable) {
	s.Func, s.facts, s.mode, s.rules = facts.Func, facts, mode, table
	s.start(facts, mode)
	before := s.CFGVersion
	for _, next := range s.walk {
		if s.enter(next.block, next.parent) {
			s.simplifyBlock(next.block)
		}
	}
	s.conditions.truncate(0)
	s.narrowStores()
	if s.CFGVersion != before {
		s.RemoveUnreachable()
	}
	if mode == KeepLegal {
		s.dropUndemanded() // while only phis use what comes later in the walk
	}
	for _, header := range slices.Backward(s.headers) {
		s.revisitPhis(header)
	}
	s.Sweep()
}

func (s *Simplifier) start(facts *analysis.Set, mode Mode) {
	if len(facts.Order()) < len(s.Blocks) {
		s.RemoveUnreachable()
	}
	tree := facts.Dominators()
	s.tree = tree
	s.walk, s.path, s.headers = s.walk[:0], s.path[:0], s.headers[:0]
	size := 0
	for _, b := range tree.Preorder() {
		s.walk = append(s.walk, step{b, tree.Idom(b)})
		size += len(b.Values)
	}
	s.state = slab.Zeroed(s.state, s.NumBlocks())
	s.kept, s.keptBefore = 0, slab.Zeroed(s.keptBefore, s.NumBlocks())
	if mode != Values {
		s.cycles, s.raised = facts.Cycles(), slab.Zeroed(s.raised, s.NumBlocks())
	}
	s.numbers.reset(size)
	if mode == Memory {
		s.memory.Reset(facts)
	}
}

// enter makes b the current block, unless folded branches have cut it off.
func (s *Simplifier) enter(b, parent *ir.Block) bool {
	if parent != nil && (s.state[parent.ID] == ahead || s.isCutOff(b)) {
		b.RemoveSuccs()
		return false
	}
	if len(b.Preds) == 1 && s.isOpen(b.Preds[0].Block) {
		parent = b.Preds[0].Block
	}
	for len(s.path) > 0 && s.path[len(s.path)-1].block != parent {
		last := s.path[len(s.path)-1]
		s.conditions.truncate(last.conditions)
		s.state[last.block.ID], s.path = closed, s.path[:len(s.path)-1]
	}
	s.state[b.ID], s.path = open, append(s.path, scope{b, len(s.conditions.list)})
	if len(b.Preds) == 1 {
		s.learnFromEdge(b.Preds[0])
	}
	if s.mode == Memory {
		s.memory.Enter(b, parent)
	}
	return true
}

// isCutOff reports whether b has no edge from a block before it. In irreducible code an edge from a later
// block can still lead to it, so there it must have none at all.
func (s *Simplifier) isCutOff(b *ir.Block) bool {
	for _, e := range b.Preds {
		if s.state[e.Block.ID] != ahead {
			return false
		}
	}
	return !slices.ContainsFunc(b.Preds, func(e ir.Edge) bool { return !s.tree.Dominates(b, e.Block) })
}

func (s *Simplifier) isOpen(b *ir.Block) bool { return s.state[b.ID] == open }

func (s *Simplifier) simplifyBlock(b *ir.Block) {
	for _, v := range s.Begin(b) {
		if v.Op == ir.OpForward || v.Op == ir.OpRemoved {
			continue
		}
		v.ResolveArgs()
		s.Pos = v.Pos
		if s.conditions.equalities > 0 && v.Op != ir.OpPhi {
			s.substituteConstants(v)
		}
		if same := s.simplify(v); same == nil {
			v.Remove()
		} else if same != v {
			v.ReplaceWith(same)
		}
	}
	s.keptBefore[b.ID] = s.kept
	s.kept += int32(len(b.Values))
	if b.Values[0].Op == ir.OpPhi && slices.ContainsFunc(b.Preds, func(e ir.Edge) bool { return e.Block == b || s.state[e.Block.ID] == ahead }) {
		s.headers = append(s.headers, b)
	}
	if s.mode == Memory {
		s.memory.Leave(b)
	}
}

// simplify returns what stands for v: v itself, which is then appended to the block, or another value, or
// nil if v is not needed.
func (s *Simplifier) simplify(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpPhi:
		return s.simplifyPhi(v)
	case v.Op.Any(ir.Terminates):
		s.simplifyBranch(v)
		return s.Keep(v)
	case !v.IsPure():
		return s.simplifyEffect(v)
	}
	if folded := Fold(s.Func, v); folded != nil {
		return folded
	}
	orderArguments(v)
	if simpler := s.applyRules(v); simpler != nil {
		return simpler
	}
	return s.number(v)
}

// orderArguments puts a constant on the right.
func orderArguments(v *ir.Value) {
	compares := v.Op == ir.OpICmp || v.Op == ir.OpFCmp
	if (compares || v.Op.Any(ir.Commutes)) && v.Args[0].IsConstant() && v.Args[1].Op != ir.OpConst &&
		(v.Args[0].Op == ir.OpConst || !v.Args[1].IsConstant()) {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		if compares {
			v.Aux = uint64(v.Predicate().Swapped())
		}
	}
}
