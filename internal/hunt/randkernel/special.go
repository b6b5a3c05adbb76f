package randkernel

import (
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

// Sums and products of small whole numbers are exact, however fast math regroups or fuses them.
var exactOperations = []string{
	"$r.s = fmul $F $T $r.x, $r.y; $r.t = {fadd|fsub} $F $T $r.s, $r.z",
	"$r.s = fmul $F $T $r.x, $r.y; $r.n = fneg $T $r.s; $r.t = {fadd|fsub} $F $T $r.z, {$r.s|$r.n}",
	"$r.s = fneg $T $r.z; $r.t = call $F $T @llvm.fmuladd.$S($T $r.x, $T $r.y, $T {$r.s|$r.z})",
	"$r.s = {fadd|fsub|fmul} $F $T $r.x, {2.0|-3.0|1.0|0.0}; $r.t = {fadd|fsub|fmul} $F $T $r.s, {4.0|-1.0|5.0|$r.y}",
	"$r.s = fmul $F $T $r.x, $r.y; $r.u = fmul $F $T $r.z, $r.y; $r.v = {fadd|fsub} $F $T $r.s, $r.u; $r.t = fadd $F $T $r.v, $r.x",
	"$r.c = fcmp $F {olt|ogt|ule|uge} $T $r.x, $r.y; $r.t = select $F i1 $r.c, $T $r.x, $T $r.y",
}

func (g *generator) fastMath() {
	text := ""
	for i, name := range []string{"x", "y", "z"} {
		text += fmt.Sprintf("$r.%s0 = srem i32 $%d, 20; $r.%[1]s = sitofp i32 $r.%[1]s0 to $T; ", name, i)
	}
	text += strings.ReplaceAll(g.vary(pick(g, exactOperations)), "$F", g.vary("{fast|contract|reassoc nsz|nnan ninf}")) + "; $r = fptosi $T $r.t to i32"
	g.keep(g.compute(i32, spell(text, typ{kind: float, bits: pick(g, []int{16, 32, 32, 64})}), g.value(i32), g.operand(i32), g.operand(i32)))
}

// disguise gives a pointer the same value by way of integers, a mask or another address space.
func (g *generator) disguise() {
	g.onlyUniform = false
	t := g.pointerType()
	index := map[bool]string{false: "i64", true: "i32"}[g.isAMD() && t.bits > global]
	texts := []string{
		"$r.i = ptrtoint $T $0 to $I; $r.j = {add|or|xor} $I $r.i, 8; $r.p = inttoptr $I $r.j to $T; $r = getelementptr i8, $T $r.p, i32 -8",
		"$r.p = getelementptr i8, $T $0, i32 {3|15}; $r = call $T @llvm.ptrmask.$S.$I($T $r.p, $I -16)",
		"$r.n = and i32 $1, 31; $r.p = getelementptr i8, $T $0, i32 $r.n; $r.i = ptrtoint $T $r.p to $I; $r.j = ptrtoint $T $0 to $I; " +
			"$r.d = sub $I $r.j, $r.i; $r = getelementptr i8, $T $r.p, $I $r.d",
	}
	if t.bits != flat && g.chip.Has(target.FlatAddresses) {
		texts = append(texts, "$r.p = addrspacecast $T $0 to ptr; $r = addrspacecast ptr $r.p to $T")
	}
	if t.bits == shared && !g.isAMD() { // its size depends on the data layout
		texts = texts[3:]
	}
	g.keep(g.compute(t, strings.ReplaceAll(g.vary(pick(g, texts)), "$I", index), g.value(t), g.value(i32)))
}

// whichSpace asks where a flat pointer points.
func (g *generator) whichSpace() {
	if g.onlyUniform = false; !g.chip.Has(target.FlatAddresses) {
		return
	}
	test := "llvm.nvvm.isspacep.{shared|local|global}"
	if g.isAMD() {
		test = "llvm.amdgcn.is.{shared|private}"
	}
	g.keep(g.compute(i1, g.vary("$r = call i1 @"+test+"(ptr $0)"), g.value(typ{kind: pointer})))
}

// briefArrays uses allocas between the marks of their lifetimes, which overlap or not.
func (g *generator) briefArrays() {
	p := g.stack()
	mark := func(what string, n int) string {
		return fmt.Sprintf("call void @llvm.lifetime.%s.%s(%v %%brief%d); ", what, p.suffix(), p, n)
	}
	fill := func(n int) string {
		return mark("start", n) + fmt.Sprintf("$r.p%d = getelementptr i32, %v %%brief%[1]d, i32 $r.i; store volatile i32 $%[1]d, %[2]v $r.p%[1]d; ", n, p)
	}
	empty := func(n int) string {
		return fmt.Sprintf("$r.v%d = load volatile i32, %v $r.p%[1]d; ", n, p) + mark("end", n)
	}
	first := g.IntN(2)
	text := pick(g, []string{fill(first) + empty(first) + fill(1-first) + empty(1-first), fill(first) + fill(1-first) + empty(0) + empty(1)})
	g.keep(g.compute(i32, "$r.i = and i32 $2, 3; "+text+"$r = sub i32 $r.v0, $r.v1", g.operand(i32), g.value(i32), g.operand(i32)))
}

// indexArray reads or writes an element of an array that is used in no other way, and so can go in registers.
func (g *generator) indexArray() {
	text := fmt.Sprintf("$r.i = urem i32 $0, %d; $r.p = getelementptr inbounds $T, %v %%array, i32 $r.i; ", g.arrayLength, g.stack())
	index := g.operand(i32)
	if g.onlyUniform = false; g.chance(50) {
		g.effect(spell(fmt.Sprintf("%sstore $T $1, %v $r.p", text, g.stack()), g.array), index, g.operand(g.array))
		return
	}
	v := g.compute(g.array, fmt.Sprintf("%s$r = load $T, %v $r.p", text, g.stack()), index)
	v.uniform = false
	g.keep(v)
}

// throughBuffer reads the input by way of a buffer resource, with intrinsics or a fat pointer.
func (g *generator) throughBuffer() {
	if !g.isAMD() {
		return
	}
	format := 0x27000 // 32-bit data; from gfx10 also the checks of a raw buffer
	if g.chip.Generation >= target.GFX10 {
		format = 0x31016000
	}
	text := fmt.Sprintf("$r.b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %%in, i16 0, i64 %d, i32 %d); $r.i = and i32 $0, 1008; ", inputBytes, format)
	text += pick(g, []string{
		"$r.j = add i32 $r.i, {0|16|2048}; $r = call $T @llvm.amdgcn.raw.ptr.buffer.load.$S(ptr addrspace(8) $r.b, i32 $r.j, i32 {0|64}, i32 0)",
		"$r.f = addrspacecast ptr addrspace(8) $r.b to ptr addrspace(7); $r.p = getelementptr i8, ptr addrspace(7) $r.f, i32 $r.i; " +
			"$r.q = getelementptr i8, ptr addrspace(7) $r.p, i32 {0|16|2048}; $r = load $T, ptr addrspace(7) $r.q, align 4",
	})
	g.scope = append(g.scope, g.compute(pick(g, []typ{i32, {bits: 8}, {bits: 16}, {bits: 32, lanes: 2}, {bits: 32, lanes: 4}}), g.vary(text), g.value(i32)))
}
