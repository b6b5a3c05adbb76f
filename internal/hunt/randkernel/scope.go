package randkernel

import (
	"slices"
	"strings"
)

func (g *generator) isUniform(v *variable) bool { return v.uniform && v.depth <= g.depth }

// mayAssign reports whether an assignment here leaves the variable as uniform as it is.
func (g *generator) mayAssign(v *variable) bool { return !v.uniform || v.depth == g.depth }

// find returns a variable in scope, more often a recent one, or nil.
func (g *generator) find(suits func(*variable) bool) *variable {
	var found []*variable
	for _, v := range g.scope {
		if suits(v) && (!g.onlyUniform || g.isUniform(v)) {
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		return nil
	}
	if divergent := slices.DeleteFunc(slices.Clone(found), g.isUniform); len(divergent) > 0 && g.chance(60) {
		found = divergent
	}
	if g.chance(50) {
		found = found[max(0, len(found)-2):]
	}
	return pick(g, found)
}

func (g *generator) anyValue() *variable {
	return g.find(func(v *variable) bool { return v.kind != pointer })
}

// value returns something of the type that is no constant, if it can.
func (g *generator) value(t typ) *variable {
	v := g.find(func(v *variable) bool { return v.typ == t })
	switch {
	case v != nil && g.chance(85):
		return v
	case t.kind == pointer:
		return g.constant(t)
	case t.element() == i1 && g.chance(80):
		return g.compare(t.lanes)
	}
	return g.convert(g.anyValue(), t)
}

func (g *generator) operand(t typ) *variable {
	if g.chance(30) {
		return g.constant(t)
	}
	return g.value(t)
}

func (g *generator) effect(text string, operands ...*variable) *statement {
	s := &statement{text: text, operands: operands}
	for _, v := range operands {
		v.used = true
	}
	g.at.statements = append(g.at.statements, s)
	return s
}

// compute adds a statement whose result is a new variable, which is not in scope. In the text, $T is its type.
func (g *generator) compute(t typ, text string, operands ...*variable) *variable {
	v := g.constant(t)
	v.uniform, v.depth = t.kind != pointer && !slices.ContainsFunc(operands, func(x *variable) bool { return !g.isUniform(x) }), g.depth
	g.effect(spell(text, t), operands...).result = v
	return v
}

// spell fills in the type $T, its suffix $S, its type of conditions $C, and the constants $Z, $ONE and $ONES.
func spell(text string, t typ) string {
	for _, r := range [][2]string{
		{"$T", t.String()}, {"$S", t.suffix()}, {"$C", t.withBits(1).String()}, {"$Z", "zeroinitializer"}, {"$ONES", t.splat("-1")}, {"$ONE", t.splat("1")},
	} {
		text = strings.ReplaceAll(text, r[0], r[1])
	}
	return text
}

// assign redirects the last statement, whose result is from, to another variable.
func (g *generator) assign(to, from *variable) {
	if n := len(g.at.statements); n > 0 && g.at.statements[n-1].result == from && !slices.Contains(g.scope, from) && (from.uniform || !to.uniform) {
		g.at.statements[n-1].result = to
	}
}

// keep puts a result in scope, under a new name or an old one.
func (g *generator) keep(v *variable) {
	g.onlyUniform = false
	old := g.find(func(old *variable) bool { return old.typ == v.typ && g.mayAssign(old) && (v.uniform || !old.uniform) })
	if old != nil && g.chance(45) {
		g.assign(old, v)
	} else if !slices.Contains(g.scope, v) {
		g.scope = append(g.scope, v)
	}
}
