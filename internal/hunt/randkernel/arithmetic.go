package randkernel

import (
	"fmt"
	"math/bits"
	"strings"
)

// In these, $0 to $2 have the type of the result, $K is a constant of it, and $M masks a shift count.
var integerOperations = []string{
	"$r = add $T $0, $1", "$r = add $T $0, $1", "$r = sub $T $0, $1", "$r = sub $T $1, $0", "$r = mul $T $0, $1",
	"$r = and $T $0, $1", "$r = or $T $0, $1", "$r = xor $T $0, $1", "$r = xor $T $0, $ONES",
	"$r.n = and $T $1, $M; $r = {shl|lshr|ashr} $T $0, $r.n",
	"$r = {shl|lshr|ashr} $T $0, $N",
	"$r.a = {shl|lshr|ashr} $T $0, $N; $r = {shl|lshr|ashr} $T $r.a, $N",
	"$r.a = {shl|lshr|ashr} $T $0, $N; $r = {and|or|add|xor} $T $r.a, $1",
	"$r.a = {add|and|or|xor|mul} $T $0, $1; $r = {add|sub|and|or|xor} $T $r.a, $2",
	"$r.a = {add|and|or|xor} $T $0, $1; $r = {shl|lshr|ashr} $T $r.a, $N",
	"$r.a = and $T $0, $K; $r.b = and $T $1, $K; $r = {mul|add|or|sub} $T $r.a, $r.b",
	"$r.a = {lshr|ashr} $T $0, $N; $r.b = {lshr|ashr} $T $1, $N; $r.c = mul $T $r.a, $r.b; $r = add $T $r.c, $2",
	"$r.n = xor $T $0, $ONES; $r.a = and $T $0, $1; $r.b = and $T $r.n, $2; $r = or $T $r.a, $r.b",
	"$r.a = xor $T $1, $2; $r.b = and $T $r.a, $0; $r = xor $T $r.b, $2",
	"$r = call $T @llvm.{smin|smax|umin|umax}.$S($T $0, $T $1)",
	"$r.a = call $T @llvm.{smin|smax|umin|umax}.$S($T $0, $T $1); $r = call $T @llvm.{smin|smax|umin|umax}.$S($T $r.a, $T $2)",
	"$r.c = icmp {eq|ne|slt|sge|ugt|ule} $T $0, $1; $r = select $C $r.c, $T $0, $T {$1|$2}",
}

var widerIntegerOperations = []string{
	"$r.z = icmp eq $T $1, $Z; $r.d = select $C $r.z, $T $ONE, $T $1; $r = {udiv|urem} $T $0, $r.d",
	"$r.a = add $T $1, $ONE; $r.z = icmp ule $T $r.a, $ONE; $r.d = select $C $r.z, $T $ONE, $T $1; $r = {sdiv|srem} $T $0, $r.d",
	"$r = {udiv|urem|sdiv|srem} $T $0, $D",
	"$r.a = lshr $T $0, $N; $r.b = lshr $T $1, $N; $r.d = or $T $r.b, $ONE; $r = {udiv|urem} $T $r.a, $r.d",
	"$r.a = lshr $T $0, $ONE; $r.b = lshr $T $1, $ONE; $r = {add nuw|sub nsw} $T $r.a, $r.b",
	"$r = call $T @llvm.{sadd|uadd|ssub|usub}.sat.$S($T $0, $T $1)",
	"$r = call $T @llvm.{ctlz|cttz|abs}.$S($T $0, i1 false)",
	"$r = call $T @llvm.{ctpop|bitreverse}.$S($T $0)",
	"$r = call $T @llvm.{fshl|fshr}.$S($T $0, $T {$0|$1}, $T $2)",
	"$r.c = icmp {eq|ne|slt|sgt|ult|uge} $T $1, $2; $r.e = {zext|sext} $C $r.c to $T; $r = {add|sub|and|or} $T $0, $r.e",
	"$r.p = call [$T, $C] @llvm.{sadd|uadd|ssub|usub|smul|umul}.with.overflow.$S($T $0, $T $1); $r.a = extractvalue [$T, $C] $r.p, 0; " +
		"$r.c = extractvalue [$T, $C] $r.p, 1; $r = select $C $r.c, $T $2, $T $r.a",
}

// These are for i32 alone.
var wordOperations = []string{
	"$r.a = {zext|sext} i32 $0 to i64; $r.b = {zext|sext} i32 $1 to i64; $r.c = mul i64 $r.a, $r.b; $r.d = {lshr|ashr} i64 $r.c, {32|32|31|16|40}; $r = trunc i64 $r.d to i32",
	"$r.a = and i32 $0, {16777215|65535|33554431}; $r.b = {lshr|ashr} i32 $1, {7|8|9}; $r.c = mul i32 $r.a, $r.b; $r = add i32 $r.c, $2",
	"$r.a = shl i32 $0, {8|16|24}; $r.b = {lshr|ashr} i32 $1, {8|16|24}; $r = {or|xor|add} i32 $r.a, $r.b",
	"$r.a = lshr i32 $0, {0|8|16|24}; $r.b = and i32 $r.a, {255|65535}; $r = {add|sub|mul|or|xor} i32 $r.b, $1",
	"$r.a = and i32 $1, 31; $r.b = shl i32 1, $r.a; $r.c = {add|xor} i32 $r.b, -1; $r = {and|or} i32 $0, $r.c",
	"$r.a = zext i32 $0 to i64; $r.b = shl i64 $r.a, 32; $r.c = zext i32 $1 to i64; $r.d = or disjoint i64 $r.b, $r.c; " +
		"$r.e = and i32 $2, {31|63}; $r.f = zext nneg i32 $r.e to i64; $r.g = lshr i64 $r.d, $r.f; $r = trunc i64 $r.g to i32",
	"$r.a = add i32 $0, $1; $r.c = icmp ult i32 $r.a, {$0|$1}; $r.e = zext i1 $r.c to i32; $r = {add|sub} i32 $2, $r.e",
	"$r.a = call i32 @llvm.{ctlz|cttz}.i32(i32 $0, i1 true); $r.c = icmp eq i32 $0, 0; $r = select i1 $r.c, i32 {-1|32|$1}, i32 $r.a",
	"$r.a = call i32 @llvm.smax.i32(i32 $0, i32 {0|-128|5}); $r = call i32 @llvm.{smin|umin}.i32(i32 $r.a, i32 {255|127|3})",
	"$r.a = icmp {sgt|uge} i32 $0, {0|3|100}; $r.b = icmp {slt|ule|ne} i32 {$0|$1}, {5|1000|$2}; $r.c = {and|or|xor} i1 $r.a, $r.b; $r = select i1 $r.c, i32 $1, i32 $2",
	"$r.a = icmp {sgt|eq} i32 $0, $1; $r.b = icmp {ult|ne} i32 $1, $2; $r.c = select i1 $r.a, i1 {$r.b|true|false}, i1 {$r.b|true|false}; $r = {zext|sext} i1 $r.c to i32",
	"$r.a = and i32 $0, 1023; $r.c = icmp ult i32 $r.a, 1024; call void @llvm.assume(i1 $r.c); $r.b = freeze i32 $1; $r = {sdiv|srem|udiv|urem} i32 {$r.a|$r.b}, {3|4|7|64|96}",
	"$r.a = add nsw i32 $0, $1; $r.b = and i32 $0, $1; $r.c = xor i32 $0, $1; $r.d = icmp slt i32 $r.c, 0; $r = select i1 $r.d, i32 $r.a, i32 $r.b",
	"$r.a = and i32 $0, 65535; $r.b = mul nuw nsw i32 $r.a, 84; $r = {udiv|sdiv} exact i32 $r.b, {3|12|28|4}",
	"$r.a = and i32 $1, 7; $r.b = and i32 $2, 15; $r.c = {shl|lshr|ashr} i32 $0, $r.a; $r = {shl|lshr|ashr} i32 $r.c, {$r.a|$r.b}",
	"$r.a = sub i32 0, $0; $r.b = {sub|mul|add} i32 {$1|7}, $r.a; $r = {sub|mul} i32 {0|-1}, $r.b",
	"$r = call i32 @llvm.bswap.i32(i32 $0)", "$r = call i32 @llvm.{scmp|ucmp}.i32.i32(i32 $0, i32 $1)",
}

var amdWordOperations = []string{
	"$r = call i32 @llvm.amdgcn.{ubfe|sbfe}.i32(i32 $0, i32 {$1|0|8|20}, i32 {$2|0|8|16})",
	"$r = call i32 @llvm.amdgcn.mul.{u24|i24}.i32(i32 $0, i32 $1)", "$r = call i32 @llvm.amdgcn.mulhi.{u24|i24}(i32 $0, i32 $1)",
	"$r.a = and i32 $2, 3; $r = call i32 @llvm.amdgcn.alignbyte(i32 $0, i32 $1, i32 $r.a)",
}

// Which NaN comes out is not defined, nor which zero from minnum and maxnum.
var floatOperations = []string{
	"$r = {fadd|fsub|fmul} $T $0, $1", "$r = {fadd|fsub|fmul} $T $1, $0", "$r = fdiv $T $0, $1", "$r = fneg $T $0",
	"$r.a = fmul $T $0, $1; $r = {fadd|fsub} $T $r.a, $2",
	"$r.a = call $T @llvm.fabs.$S($T $0); $r.b = fneg $T {$r.a|$1}; $r = {fadd|fsub|fmul} $T $r.b, {$r.a|$2}",
	"$r.a = {fadd|fsub|fmul} $T $0, $1; $r = fneg $T $r.a",
	"$r = call $T @llvm.{fabs|floor|ceil|trunc|rint|round|sqrt|canonicalize}.$S($T $0)",
	"$r = call $T @llvm.fma.$S($T $0, $T $1, $T $2)",
	"$r.a = fneg $T {$0|$2}; $r.b = call $T @llvm.fma.$S($T {$r.a|$0}, $T $1, $T {$r.a|$2}); $r = fneg $T $r.b",
	"$r.c = call $C @llvm.is.fpclass.$S($T $0, i32 {3|516|96|144|264|60|504|960|507}); $r = select $C $r.c, $T $1, $T $2",
	"$r.a = fneg $T $0; $r.b = call $T @llvm.fabs.$S($T $1); $r.c = fcmp {olt|uge|oeq} $T {$r.a|$r.b}, {$2|$Z}; $r = select $C $r.c, $T $r.a, $T $r.b",
	"$r.a = call $T @llvm.maxnum.$S($T $0, $T $Z); $r.b = call $T @llvm.minnum.$S($T $r.a, $T $K); $r = fadd $T $r.b, $Z",
	"$r = call $T @llvm.{minimum|maximum}.$S($T $0, $T $1)",
	"$r.a = call $T @llvm.{minnum|maxnum}.$S($T $0, $T $1); $r = fadd $T $r.a, $Z",
	"$r.a = call $T @llvm.{minnum|maxnum}.$S($T $0, $T $1); $r.b = call $T @llvm.{minnum|maxnum}.$S($T $r.a, $T $2); $r = fadd $T $r.b, $Z",
	"$r.n = fcmp uno $T $1, $1; $r.s = select $C $r.n, $T $Z, $T $1; $r = call $T @llvm.copysign.$S($T $0, $T $r.s)",
	"$r.c = fcmp {olt|ogt|ule|uge|oeq|une} $T $0, $1; $r = select $C $r.c, $T $0, $T {$1|$2}",
}

// These are for float alone.
var singleOperations = []string{
	"$r.n = fneg float $1; $r.a = {fadd|fsub|fmul} float $0, {$1|$r.n}; $r.b = call float @llvm.maxnum.f32(float $r.a, float 0.0); $r.c = call float @llvm.minnum.f32(float $r.b, float 1.0); $r = fadd float $r.c, 0.0",
	"$r.a = fptrunc float $0 to half; $r.b = fpext half $r.a to float; $r = call float @llvm.fma.f32(float $r.b, float {$r.b|$1}, float $2)",
	"$r.a = call float @llvm.fma.f32(float $0, float $1, float $2); $r.b = fptrunc float $r.a to half; $r = fpext half $r.b to float",
	"$r.a = fptrunc float $0 to bfloat; $r.b = fptrunc float $1 to bfloat; $r.c = {fadd|fmul|fsub} bfloat $r.a, $r.b; $r = fpext bfloat $r.c to float",
	"$r.a = call i32 @llvm.fptosi.sat.i32.f32(float $1); $r.b = srem i32 $r.a, 300; $r = call float @llvm.ldexp.f32.i32(float $0, i32 $r.b)",
	"$r.a = call i32 @llvm.fptoui.sat.i32.f32(float $0); $r.b = lshr i32 $r.a, {0|8|16|24}; $r.c = and i32 $r.b, 255; $r = {uitofp|sitofp} i32 $r.c to float",
	"$r.a = call [float, i32] @llvm.frexp.f32.i32(float $0); $r = extractvalue [float, i32] $r.a, 0",
	"$r = frem float $0, $1",
}

// vary replaces each {a|b} by one of its choices. Structs are written in square brackets.
func (g *generator) vary(text string) string {
	for {
		before, rest, found := strings.Cut(text, "{")
		if !found {
			return strings.NewReplacer("[", "{ ", "]", " }").Replace(text)
		}
		choices, after, _ := strings.Cut(rest, "}")
		text = before + pick(g, strings.Split(choices, "|")) + after
	}
}

func (g *generator) arithmetic() {
	t := g.anyType()
	g.keep(g.operation(t, g.value(t)))
}

func (g *generator) operation(t typ, first *variable) *variable {
	table := integerOperations
	if t == (typ{kind: float, bits: 32}) && g.chance(20) {
		table = singleOperations
	} else if t.kind == float {
		table = floatOperations
	} else if t.bits > 3 && g.chance(25) {
		table = widerIntegerOperations
	} else if t == i32 && g.chance(30) {
		table = wordOperations
	} else if t == i32 && g.isAMD() && g.chance(5) {
		table = amdWordOperations
	}
	text := strings.ReplaceAll(g.vary(pick(g, table)), "$M", t.splat(itoa(1<<(bits.Len(uint(t.bits))-1)-1)))
	for strings.Contains(text, "$N") || strings.Contains(text, "$K") || strings.Contains(text, "$D") {
		count := pick(g, []int{g.IntN(t.bits), g.IntN(t.bits), 8 * g.IntN(8) % t.bits, t.bits - 1})
		divisor := (2 + g.IntN(max(1, 1<<min(t.bits-1, pick(g, []int{3, 8, 30}))-2))) * pick(g, []int{1, 1, -1})
		text = strings.Replace(text, "$N", t.splat(itoa(count)), 1)
		text = strings.Replace(text, "$K", g.constant(t).initial, 1)
		text = strings.Replace(text, "$D", t.splat(itoa(divisor)), 1)
	}
	operands := []*variable{first}
	for n := 1; n <= 2; n++ {
		if strings.Contains(text, "$"+itoa(n)) {
			operands = append(operands, g.operand(t))
		} else {
			operands = append(operands, first)
		}
	}
	return g.compute(t, text, operands...)
}

func (g *generator) compare(lanes int) *variable {
	t := g.anyType().withLanes(lanes)
	if t.bits == 1 || t.bits > 64 && lanes > 0 {
		t.bits = 32
	}
	test := "icmp {eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge}"
	if t.kind == float {
		test = "fcmp {oeq|one|olt|ole|ogt|oge|ord|uno|ueq|une|ult|ule|ugt|uge}"
	}
	return g.compute(t.withBits(1), spell(g.vary("$r = "+test+" $T $0, $1"), t), g.value(t), g.operand(t))
}

func (g *generator) choose() {
	t := g.anyType()
	if g.chance(20) {
		t = g.pointerType()
	}
	condition := t.withBits(1).withLanes(t.lanes * g.IntN(2))
	g.keep(g.compute(t, fmt.Sprintf("$r = select %v $0, $T $1, $T $2", condition), g.value(condition), g.operand(t), g.operand(t)))
}

// copy assigns a constant or another variable with no instruction, so that phis come to read constants and each other.
func (g *generator) copy() {
	t := g.anyType()
	g.keep(g.compute(t, "", g.operand(t)))
}

// copyOnOneWay does so to several variables, on a condition. That leaves an edge with only moves, which depend on each other.
func (g *generator) copyOnOneWay() {
	condition := g.condition()
	g.within(g.isUniform(condition), func(end *block) {
		copies, other := &block{}, &block{}
		g.branch(condition, copies, other)
		g.start(other)
		g.statements()
		g.at.jump(g.someExit(end))
		g.start(copies)
		for range 2 + g.IntN(5) {
			g.onlyUniform = false
			if v := g.find(g.mayAssign); v != nil && v.kind != pointer {
				g.onlyUniform = v.uniform
				g.assign(v, g.compute(v.typ, "", g.operand(v.typ)))
			}
		}
	})
}

// twins does the same to two halves, perhaps in a loop, and makes a vector of them.
func (g *generator) twins() {
	t := typ{kind: float, bits: 16}
	g.onlyUniform = false
	vector := g.value(t.withLanes(2))
	var twins [2]*variable
	for i := range twins {
		twins[i] = g.compute(t, fmt.Sprintf("$r = extractelement %v $0, i32 %d", vector.typ, i), vector)
		twins[i].uniform = false
	}
	step := func() {
		text, shared, first := g.vary(pick(g, floatOperations)), g.operand(t), g.IntN(2)
		for _, i := range []int{first, 1 - first} {
			other := pick(g, []*variable{shared, shared, twins[i], twins[1-i]})
			g.assign(twins[i], g.compute(t, strings.ReplaceAll(text, "$K", "2.0"), twins[i], shared, other))
		}
	}
	if step(); g.nesting < 3 && g.tangle == nil && g.chance(50) {
		g.loop(step)
	}
	g.scope = append(g.scope, pick(g, twins[:]))
	g.keep(g.compute(vector.typ, "$r.a = insertelement $T poison, half $0, i32 0; $r = insertelement $T $r.a, half $1, i32 1", twins[:]...))
}
