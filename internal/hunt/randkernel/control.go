package randkernel

import (
	"fmt"
	"slices"
)

// Every jump goes to a later block, but for those that count up a loop's counter and test it. So every
// kernel ends, wherever the jumps lead.
type loop struct {
	header         *block
	counter, limit *variable
}

// A tangle is a region whose jumps may enter loops in the middle.
type tangle struct{ entries []*block }

const plainJump = "br label $A"

func (b *block) jump(to *block) { b.end, b.succs = statement{text: plainJump}, []*block{to} }

func (g *generator) start(b *block) {
	g.function.blocks, g.at = append(g.function.blocks, b), b
}

func (g *generator) enter(b *block) {
	g.at.jump(b)
	g.start(b)
}

func (g *generator) branch(condition *variable, yes, no *block) {
	condition.used = true
	if g.chance(30) {
		condition, yes, no = g.compute(i1, "$r = xor i1 $0, true", condition), no, yes
	}
	g.at.end, g.at.succs = statement{text: "br i1 $0, label $A, label $B", operands: []*variable{condition}}, []*block{yes, no}
}

// condition returns one on which the lanes often differ, unless it is to be uniform.
func (g *generator) condition() *variable {
	if g.chance(35) {
		return g.value(i1)
	}
	salt := &variable{typ: i32, initial: "%tid"}
	if g.onlyUniform || g.chance(25) {
		salt = g.value(i32)
	}
	if len(g.loops) > 0 && g.chance(60) { // it changes from one iteration to the next
		salt = g.compute(i32, "$r = add i32 $0, $1", salt, g.convert(pick(g, g.loops).counter, i32))
	}
	return g.compute(i1, g.vary("$r.a = mul i32 $0, 3; $r.b = xor i32 $r.a, $1; $r.c = and i32 $r.b, {1|2|3|4|5|6|64}; $r = icmp {eq|ne} i32 $r.c, 0"), g.operand(i32), salt)
}

// within makes a construct that is uniform or not, with an exit at its end.
func (g *generator) within(uniform bool, construct func(end *block)) {
	outer, first, end := g.surroundings, len(g.scope), &block{}
	if !uniform {
		if g.depth++; g.converged {
			g.converged, g.exits, g.loops = false, nil, nil
		}
	}
	g.exits = append(slices.Clip(g.exits), end)
	construct(end)
	g.enter(end)
	g.surroundings = outer
	for _, v := range g.scope[first:] {
		v.uniform = g.isUniform(v)
	}
}

func (g *generator) control() {
	if g.tangle != nil && len(g.tangle.entries) > 0 && g.chance(50) {
		g.enter(g.tangle.entries[0])
		g.tangle.entries = g.tangle.entries[1:]
	}
	switch n := g.IntN(20); {
	case n < 6:
		g.ifElse()
	case n < 9:
		g.countedLoop()
	case n < 11 && g.nesting < 3, g.nesting == 1 && g.chance(25):
		g.loop(g.statements)
	case n < 12:
		g.switchCases()
	case n < 14 && g.tangle == nil && g.nesting < 3:
		g.entangle()
	default:
		g.leave()
	}
}

func (g *generator) ifElse() {
	condition := g.condition()
	g.within(g.isUniform(condition), func(end *block) {
		then, otherwise := &block{}, end
		if g.chance(50) {
			otherwise = &block{}
		}
		g.branch(condition, then, otherwise)
		g.start(then)
		if g.statements(); otherwise != end {
			g.at.jump(g.someExit(end))
			g.start(otherwise)
			g.statements()
		}
	})
}

func (g *generator) someExit(usual *block) *block {
	if g.chance(20) {
		return pick(g, g.exits)
	}
	return usual
}

func (g *generator) switchCases() {
	t := typ{bits: pick(g, []int{8, 32, 32, 64})}
	selector := g.compute(t, "$r = and $T $0, 7", g.value(t))
	g.within(selector.uniform, func(end *block) {
		cases := []*block{end}
		for range 1 + g.IntN(3) {
			cases = append(cases, &block{})
		}
		head, text := g.at, ""
		head.succs = []*block{pick(g, cases)}
		for _, label := range g.Perm(8)[:1+g.IntN(7)] {
			text += fmt.Sprintf(" %v %d, label $%c", t, label, 'A'+len(head.succs))
			head.succs = append(head.succs, g.someExit(pick(g, cases)))
		}
		head.end = statement{text: fmt.Sprintf("switch %v $0, label $A [%s ]", t, text), operands: []*variable{selector}}
		for i, b := range slices.Backward(cases[1:]) {
			g.start(b)
			if g.statements(); i > 0 {
				g.at.jump(g.someExit(pick(g, cases[:i+1])))
			}
		}
	})
}

// loop makes one that runs a few times, with its test at the top or at the bottom.
func (g *generator) loop(body func()) {
	t := pick(g, []typ{i32, i32, i32, i64, {bits: 16}})
	limit := &variable{typ: t, initial: itoa(1 + g.IntN(4)), uniform: true}
	if g.onlyUniform = g.chance(60); g.chance(65) {
		limit = g.compute(t, "$r = and $T $0, 3", g.value(t))
		limit.initial = "2"
	}
	if g.nesting == 0 && g.isKernel && g.chance(12) { // long enough to be unrolled in part
		limit = &variable{typ: t, initial: itoa(5 + g.IntN(16)), uniform: true}
		if g.chance(50) {
			limit = g.compute(t, "$r = and $T $0, 15", g.value(t))
			limit.initial = "9"
		}
	}
	g.within(limit.uniform && g.chance(70), func(end *block) {
		l := loop{&block{}, g.compute(t, "$r = add $T 0, 0"), limit}
		l.counter.initial = "0"
		if g.nesting++; g.nesting == 1 { // it is entered once, and the initial value will do
			g.at.statements = g.at.statements[:len(g.at.statements)-1]
		}
		g.enter(l.header)
		next := &block{}
		g.loops, g.exits = append(slices.Clip(g.loops), l), append(g.exits, next)
		atTop := g.tangle == nil && g.chance(35)
		if atTop {
			first := &block{}
			g.branch(g.test(l), first, end)
			g.start(first)
		}
		g.scope = append(g.scope, g.compute(t, "$r = add $T $0, "+g.scalar(t), l.counter))
		if g.chance(40) {
			g.stepThrough(l)
		}
		body()
		g.enter(next)
		g.count(l)
		after := &block{}
		if atTop {
			g.at.jump(l.header)
		} else {
			g.branch(g.test(l), l.header, after)
		}
		g.at.end.text += g.loopHint()
		g.start(after)
	})
}

func (g *generator) count(l loop) {
	g.effect(spell("$r = add "+pick(g, []string{"", "nsw ", "nuw nsw "})+"$T $0, 1", l.counter.typ), l.counter).result = l.counter
}

func (g *generator) test(l loop) *variable {
	return g.compute(i1, fmt.Sprintf("$r = icmp %s %v $0, $1", pick(g, []string{"ult", "slt"}), l.counter.typ), l.counter, l.limit)
}

// leave jumps out of some constructs or the function, or back to the start of a loop, on a condition. It may also
// have a way that is never taken.
func (g *generator) leave() {
	g.onlyUniform = g.onlyUniform || g.converged
	next := &block{}
	switch {
	case g.chance(5):
		never := &block{}
		g.branch(g.compute(i1, "$r.a = mul i32 $0, $0; $r.b = and i32 $r.a, 3; $r = icmp eq i32 $r.b, 2", g.value(i32)), never, next)
		g.start(never)
		never.end.text = g.vary("{|call void @llvm.trap(); }unreachable")
	case g.ret != nil && g.chance(15):
		early := &block{}
		g.branch(g.condition(), early, next)
		g.start(early)
		g.ret()
	case len(g.loops) > 1 && g.chance(40):
		g.shareLatch(next)
	case len(g.loops) > 0 && g.chance(20):
		l := pick(g, g.loops)
		g.count(l)
		g.branch(g.compute(i1, "$r = and i1 $0, $1", g.test(l), g.condition()), l.header, next)
	case len(g.exits) > 0:
		g.branch(g.condition(), pick(g, g.exits[g.IntN(len(g.exits)):]), next)
	default:
		return
	}
	g.start(next)
}

// shareLatch makes a block, entered on a condition, that goes back to one of two loops.
func (g *generator) shareLatch(next *block) {
	order, latch := g.Perm(len(g.loops)), &block{}
	first, second := g.loops[order[0]], g.loops[order[1]]
	g.count(first)
	g.count(second)
	g.branch(g.compute(i1, "$r.a = and i1 $0, $1; $r = and i1 $r.a, $2", g.test(first), g.test(second), g.condition()), latch, next)
	g.start(latch)
	g.branch(g.condition(), first.header, second.header)
}

// bypassEmptyBlocks makes some jumps go past blocks that only jump on, as an optimizer leaves them. Then edges are
// critical, and one block may end several constructs and start another.
func (g *generator) bypassEmptyBlocks(f *function) {
	percent := pick(g, []int{0, 50, 100})
	for _, b := range f.blocks {
		for i, to := range b.succs {
			for len(to.statements) == 0 && len(to.succs) == 1 && to.end.text == plainJump && g.chance(percent) {
				to = to.succs[0]
			}
			b.succs[i] = to
		}
	}
}

// maybeUndefined makes a value that is defined only if a condition holds, and uses it only then.
func (g *generator) maybeUndefined() {
	t, condition := g.anyType(), g.condition()
	v := &variable{typ: t, initial: g.vary("{undef|poison}")}
	g.within(g.isUniform(condition), func(end *block) {
		then := &block{}
		g.branch(condition, then, end)
		g.start(then)
		g.effect("", g.operation(t, g.value(t))).result = v
	})
	g.keep(g.compute(t, "$r = select i1 $0, $T $1, $T $2", condition, v, g.operand(t)))
}

// entangle makes a loop with several entries, which is irreducible.
func (g *generator) entangle() {
	g.within(false, func(*block) {
		g.convergent, g.tangle = false, &tangle{}
		for range 1 + g.IntN(3) {
			entry, next := &block{}, &block{}
			g.tangle.entries = append(g.tangle.entries, entry)
			g.onlyUniform = g.chance(g.uniform)
			g.branch(g.condition(), entry, next)
			g.start(next)
		}
		g.loop(func() {
			for g.statements(); len(g.tangle.entries) > 0; g.statements() {
				g.enter(g.tangle.entries[0])
				g.tangle.entries = g.tangle.entries[1:]
			}
		})
	})
}
