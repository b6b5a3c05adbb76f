package randkernel

import (
	"fmt"
	"strconv"
)

// countedLoop makes a loop as programs have them, for the passes that work out how often one runs: it counts up or
// down by any step, perhaps near the end of its type, and addresses move with it. Nothing jumps back but its latch.
func (g *generator) countedLoop() {
	if g.tangle != nil || g.nesting > 1 {
		return
	}
	t := pick(g, []typ{i32, i32, i32, i64, {bits: 16}, {bits: 8}})
	start, step := int64(g.IntN(8)), pick(g, []int64{1, 1, 1, 2, 3, 4, -1, -1, -2, -5})
	flags, tests := g.vary("{|nsw }"), []string{"ne", "slt", "sle", "ult"}
	switch {
	case step < 0:
		start, tests = start+60, []string{"ne", "sgt", "sge", "ugt"}
	case g.chance(15):
		start, flags, tests = pick(g, []int64{-5, 1<<(t.bits-1) - 4}), "", tests[:1]
	case g.chance(20):
		start, tests = -start, tests[:3]
	}
	number := func(n int64) *variable { return &variable{typ: t, initial: strconv.FormatInt(n, 10), uniform: true} }
	trips := number(int64(1 + g.IntN(9)))
	if g.chance(50) {
		trips = g.compute(t, "$r.a = and $T $0, 7; $r = add nuw nsw $T $r.a, 1", g.value(t))
		trips.initial = "2"
	}
	bound := g.compute(t, fmt.Sprintf("$r.a = mul $T $0, %d; $r = add $T $r.a, %d", step, start), trips)
	bound.initial = strconv.FormatInt(start+step, 10)
	g.within(bound.uniform && g.chance(80), func(end *block) {
		g.nesting++
		header, first, counter := &block{}, &block{}, g.compute(t, "", number(start))
		counter.initial = number(start).initial
		again := func() *variable {
			return g.compute(i1, fmt.Sprintf("$r = icmp %s %v $0, $1", pick(g, tests), t), counter, bound)
		}
		g.enter(header)
		atTop := g.chance(40)
		if atTop {
			g.branch(again(), first, end)
			g.start(first)
		}
		if -8 <= start && start < 70 && len(tests) > 1 {
			g.walk(counter)
		}
		g.scope = append(g.scope, g.compute(t, "", counter))
		g.statements()
		var wasShort *variable // of the bound, before the step
		if !atTop && g.chance(30) {
			wasShort = again()
		}
		g.effect(fmt.Sprintf("$r = add %s%v $0, %d", flags, t, step), counter).result = counter
		after := &block{}
		switch {
		case atTop:
			g.at.jump(header)
		case wasShort != nil:
			g.branch(wasShort, header, after)
		default:
			g.branch(again(), header, after)
		}
		g.at.end.text += g.loopHint()
		g.start(after)
		g.scope = append(g.scope, g.compute(t, "", counter))
	})
}

func (g *generator) loopHint() string { return g.vary("{|||, !llvm.loop !0|, !llvm.loop !2}") }

// walk reads input at addresses that are linear in a counter between -8 and 70.
func (g *generator) walk(counter *variable) {
	for range g.IntN(3) {
		t := pick(g, []typ{i32, {bits: 8}, {bits: 16}})
		text := fmt.Sprintf("$r.a = add {|nsw} %v $0, {8|9|12}; $r.b = and i32 $1, 63; $r.c = getelementptr {|inbounds} $T, ptr addrspace(1) %%in, i32 $r.b; ", counter.typ)
		if counter.typ == i32 && g.isKernel && g.chance(50) {
			text += "$r.s = and i32 %n, 7; $r.d = mul {|nsw} i32 $r.a, $r.s; $r.e = {sext|zext} i32 $r.d to i64; $r.p = getelementptr inbounds $T, ptr addrspace(1) $r.c, i64 $r.e"
		} else {
			text += fmt.Sprintf("$r.p = getelementptr {|inbounds} <{1|2|8} x $T>, ptr addrspace(1) $r.c, %v $r.a", counter.typ)
		}
		g.scope = append(g.scope, g.compute(t, g.vary(text)+"; $r = load $T, ptr addrspace(1) $r.p", counter, g.value(i32)))
	}
}
