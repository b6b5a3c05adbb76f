package randkernel

import (
	"fmt"
	"strings"
)

// The bits of a computed NaN are not defined, and a signalling one may be treated as any other. So zero
// stands in for a NaN wherever a float becomes bits or bits become a float.

// fromBits completes a text that defines $r.bits, of the type of the result.
func fromBits(text string, t typ) string {
	if t.kind != float {
		return strings.ReplaceAll(text, "$r.bits", "$r")
	}
	return text + "; $r.nan = fcmp uno $T $r.bits, $Z; $r = select $C $r.nan, $T $Z, $T $r.bits"
}

// toBits completes a text that lets the bits of $0 be seen.
func toBits(text string, t typ) string {
	if t.kind != float {
		return text
	}
	return spell("$r.odd = fcmp uno $T $0, $Z; $r.number = select $C $r.odd, $T $Z, $T $0; ", t) + strings.ReplaceAll(text, "$0", "$r.number")
}

func (g *generator) conversion() { g.keep(g.convert(g.anyValue(), g.anyType())) }

func (g *generator) cast(op string, v *variable, t typ) *variable {
	return g.compute(t, fmt.Sprintf("$r = %s %v $0 to $T", op, v.typ), v)
}

func (g *generator) bitcast(v *variable, t typ) *variable {
	if v.typ == t {
		return v
	}
	return g.compute(t, toBits(fromBits(fmt.Sprintf("$r.bits = bitcast %v $0 to $T", v.typ), t), v.typ), v)
}

func (g *generator) convert(v *variable, t typ) *variable {
	switch {
	case v.typ == t:
		return v
	case v.totalBits() == t.totalBits() && g.chance(60):
		return g.bitcast(v, t)
	case v.lanes != t.lanes:
		return g.convert(g.reshape(v, t.lanes), t)
	case v.kind == float && t.kind == float && v.bits < t.bits:
		return g.cast("fpext", v, t)
	case v.kind == float && t.kind == float:
		return g.cast("fptrunc", v, t)
	case v.kind == float && (t.bits > 64 || g.chance(40)):
		return g.convert(g.bitcast(v, v.withBits(v.bits)), t)
	case v.kind == float && t.bits >= 16 && g.chance(50):
		inRange := spell("$r.a = call $T @llvm.fabs.$S($T $0); $r.c = fcmp olt $T $r.a, "+v.splat("32768.0")+"; $r.b = select $C $r.c, $T $0, $T $Z", v.typ)
		return g.compute(t, fmt.Sprintf("%s; $r = fptosi %v $r.b to $T", inRange, v.typ), v)
	case v.kind == float:
		return g.compute(t, g.vary(fmt.Sprintf("$r = call $T @llvm.{fptosi|fptoui}.sat.$S.%s(%v $0)", v.suffix(), v.typ)), v)
	case t.kind == float && v.bits > 64:
		return g.convert(g.convert(v, v.withBits(64)), t)
	case t.kind == float:
		return g.cast(g.vary("{sitofp|uitofp}"), v, t)
	case v.bits < t.bits:
		return g.cast(g.vary("{sext|zext}"), v, t)
	}
	return g.cast("trunc", v, t)
}

// reshape makes a value with that many lanes, and elements of the same type.
func (g *generator) reshape(v *variable, lanes int) *variable {
	t := v.withLanes(lanes)
	switch {
	case v.bits > 64:
		return g.reshape(g.convert(v, i64), lanes)
	case lanes == 0:
		return g.atIndex(t, v.lanes, fmt.Sprintf("$r = extractelement %v $0", v.typ), v)
	case v.lanes == 0:
		return g.atIndex(t, lanes, fmt.Sprintf("$r = insertelement $T $0, %v $1", v.typ), g.constant(t), v)
	}
	return g.shuffle(v, g.constant(v.typ), lanes)
}

// atIndex ends an instruction with an index below n, constant or not.
func (g *generator) atIndex(t typ, n int, text string, operands ...*variable) *variable {
	index := g.find(func(v *variable) bool { return v.typ == i32 })
	if index == nil || g.chance(70) {
		return g.compute(t, text+", i32 "+itoa(g.IntN(n)), operands...)
	}
	return g.compute(t, fmt.Sprintf("$r.i = urem i32 $%d, %d; %s, i32 $r.i", len(operands), n, text), append(operands, index)...)
}

func (g *generator) shuffle(a, b *variable, lanes int) *variable {
	mask := make([]string, lanes)
	for i := range mask {
		mask[i] = "i32 " + itoa(g.IntN(a.lanes*(1+g.IntN(2))))
	}
	return g.compute(a.withLanes(lanes), fmt.Sprintf("$r = shufflevector %v $0, %[1]v $1, <%d x i32> <%s>", a.typ, lanes, strings.Join(mask, ", ")), a, b)
}

func (g *generator) rearrange() {
	switch t := g.anyType(); {
	case t.lanes == 0:
		g.conversion()
	case g.chance(30):
		g.keep(g.shuffle(g.value(t), g.operand(t), t.lanes))
	case g.chance(30) && t.kind == integer:
		g.keep(g.compute(t.element(), g.vary(fmt.Sprintf("$r = call $T @llvm.vector.reduce.{add|mul|and|or|xor|smin|umax}.%s(%v $0)", t.suffix(), t)), g.value(t)))
	default:
		g.keep(g.atIndex(t, t.lanes, fmt.Sprintf("$r = insertelement $T $0, %v $1", t.element()), g.value(t), g.operand(t.element())))
	}
}

func (g *generator) observeAny() { g.observe(g.anyValue()) }

// observe mixes every bit of a value, or a word that a pointer points to, into the function's hash.
func (g *generator) observe(v *variable) {
	switch {
	case v.kind == pointer:
		g.observe(g.compute(i32, fmt.Sprintf("$r = load i32, %v $0", v.typ), v))
	case v.lanes > 0:
		for i := range v.lanes {
			g.observe(g.compute(v.element(), fmt.Sprintf("$r = extractelement %v $0, i32 %d", v.typ, i), v))
		}
	case v.kind == float:
		g.observe(g.bitcast(v, v.withBits(v.bits)))
	case v.bits > 32:
		for shift := 0; shift < v.bits; shift += 32 {
			g.observe(g.compute(i32, fmt.Sprintf("$r.a = lshr %v $0, %d; $r = trunc %[1]v $r.a to i32", v.typ, shift), v))
		}
	default:
		g.effect("$r.a = mul i32 $0, 31; $r = add i32 $r.a, $1", g.hash, g.convert(v, i32)).result = g.hash
	}
}
