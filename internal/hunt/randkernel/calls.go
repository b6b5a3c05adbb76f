package randkernel

import (
	"fmt"
	"slices"
	"strings"
)

// A callee takes the buffers, how much deeper it may recurse, and its parameters. It returns its hash and its results.
type callee struct {
	names      []string // of functions that have this signature
	convention string
	params     []typ
	attributes []string // of the parameters
	results    []typ
	convergent bool
}

func (c *callee) resultType() string {
	text := "i32"
	for _, t := range c.results {
		text += ", " + t.String()
	}
	if len(c.results) > 0 {
		return "{ " + text + " }"
	}
	return text
}

func (g *generator) newCallee() {
	c := &callee{convention: g.vary("{||fastcc }"), convergent: g.chance(30)}
	g.isKernel = true // a parameter may point to shared memory
	for range pick(g, []int{0, 1, 2, 3, 5, 12, 36}) {
		t, attribute := g.anyType(), ""
		if g.chance(15) {
			if t = g.pointerType(); t.bits == g.stack().bits && g.chance(40) {
				attribute = fmt.Sprintf(" byval([%d x i8]) align 16", sliceBytes)
			}
		} else if t.kind == integer && t.bits < 32 && t.lanes == 0 {
			attribute = g.vary("{| zeroext| signext}")
		}
		c.params, c.attributes = append(c.params, t), append(c.attributes, attribute)
	}
	for range pick(g, []int{0, 0, 1, 1, 3, 12}) {
		c.results = append(c.results, g.anyType())
	}
	for range pick(g, []int{1, 1, 2}) {
		c.names = append(c.names, fmt.Sprintf("@f%d", len(g.program.functions)))
		g.define(c)
	}
	g.callees = append(g.callees, c)
}

func (g *generator) define(c *callee) {
	name, params := c.names[len(c.names)-1], buffers+", i32 %depth"
	var variables []*variable
	for i, t := range c.params {
		variables = append(variables, &variable{typ: t, initial: "%a" + itoa(i)})
		params += fmt.Sprintf(", %v%s %%a%d", t, c.attributes[i], i)
	}
	attributes := g.vary("{| noinline| noinline}")
	if c.convergent {
		attributes += " convergent"
	}
	g.begin(name, fmt.Sprintf("define %s%s%s %s(%s)%s", g.vary("{|internal }"), c.convention, c.resultType(), name, params, attributes), 2+g.IntN(15))
	g.scope, g.convergent = append(g.scope, variables...), c.convergent
	if g.chance(20) && !slices.Contains(c.params, typ{kind: pointer, bits: shared}) {
		g.recurse(c, name)
	}
	g.ret = func() { g.returnFrom(c) }
	g.fill()
	g.ret()
}

func (g *generator) returnFrom(c *callee) {
	g.onlyUniform = false
	text, operands, last, prefix := "", []*variable{g.hash}, "$0", fmt.Sprintf("%%result%d.", len(g.function.blocks))
	for i, t := range slices.Concat([]typ{i32}, c.results) {
		if i > 0 {
			operands = append(operands, g.operand(t))
		} else if last = "poison"; len(c.results) == 0 {
			last = "$0"
			break
		}
		text += prefix + fmt.Sprintf("%d = insertvalue %s %s, %v ${%[1]d}, %[1]d; ", i, c.resultType(), last, t)
		last = prefix + itoa(i)
	}
	g.at.end = statement{text: text + "ret " + c.resultType() + " " + last, operands: operands}
}

func (g *generator) recurse(c *callee, name string) {
	depth := &variable{typ: i32, initial: "%depth"}
	g.recurses = true
	g.within(false, func(end *block) {
		deeper := &block{}
		g.branch(g.compute(i1, "$r = icmp sgt i32 $0, 0", depth), deeper, end)
		g.start(deeper)
		g.invoke(c, "$r.depth = sub i32 $0, 1; ", name, depth, depth)
	})
}

func (g *generator) call() {
	if len(g.callees) == 0 || g.calls == 3 || g.nesting > 1 {
		return
	}
	c := pick(g, g.callees)
	if c.convergent && !g.convergent || !g.isKernel && slices.Contains(c.params, typ{kind: pointer, bits: shared}) {
		return
	}
	g.calls++
	text, name := "$r.depth = urem i32 $0, 3; ", pick(g, c.names)
	if len(c.names) > 1 && !c.convergent && g.chance(70) {
		text, name = fmt.Sprintf("%s$r.callee = select i1 $1, ptr %s, ptr %s; ", text, c.names[0], c.names[1]), "$r.callee"
	}
	g.invoke(c, text, name, g.operand(i32), g.condition())
}

// invoke makes a call after a text, which has two operands and defines $r.depth.
func (g *generator) invoke(c *callee, text, name string, operands ...*variable) {
	g.onlyUniform = false
	args := []string{buffers, "i32 $r.depth"}
	for i, t := range c.params {
		args = append(args, fmt.Sprintf("%v%s ${%d}", t, c.attributes[i], len(operands)))
		operands = append(operands, g.operand(t))
	}
	result := &variable{typ: i32, initial: "zeroinitializer"} // a struct is taken apart at once, and so gets no phi
	g.effect(fmt.Sprintf("%s$r = call %s%s %s(%s)", text, c.convention, c.resultType(), name, strings.Join(args, ", ")), operands...).result = result
	if len(c.results) == 0 {
		g.observe(result)
		return
	}
	for i, t := range slices.Concat([]typ{i32}, c.results) {
		g.scope = append(g.scope, g.compute(t, fmt.Sprintf("$r = extractvalue %s $0, %d", c.resultType(), i), result))
	}
}
