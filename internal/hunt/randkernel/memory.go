package randkernel

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

func variables() []string {
	return []string{
		fmt.Sprintf("@slices = internal addrspace(3) global [%d x i8] poison, align 16", blockSize*sliceBytes),
		fmt.Sprintf("@board = internal addrspace(3) global [%d x i32] poison, align 4", blockSize),
		"@table = internal addrspace(4) constant [8 x i32] [i32 3, i32 -1, i32 4, i32 1000000, i32 5, i32 -9, i32 2, i32 65535], align 4",
	}
}

// prologue defines the thread's ids, slices and allocas. A function fills a slice that it uses, so only the kernel
// may name the shared one.
func (g *generator) prologue() []string {
	stack, space := stackOf(g.chip.Vendor)
	id, group := "llvm.nvvm.read.ptx.sreg.tid.x", "llvm.nvvm.read.ptx.sreg.ctaid.x"
	if g.isAMD() {
		id, group = "llvm.amdgcn.workitem.id.x", "llvm.amdgcn.workgroup.id.x"
	}
	return []string{
		"%tid = call i32 @" + id + "()",
		"%group = call i32 @" + group + "()",
		fmt.Sprintf("%%first = mul nuw nsw i32 %%group, %d", blockSize),
		"%thread = add nuw nsw i32 %first, %tid",
		fmt.Sprintf("%%own.global = getelementptr inbounds [%d x i8], ptr addrspace(1) %%out, i32 %%thread", outputBytes),
		fmt.Sprintf("%%own.shared = getelementptr inbounds [%d x i8], ptr addrspace(3) @slices, i32 %%tid; "+
			"call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %%own.shared, i8 7, i32 %[1]d, i1 false)", sliceBytes),
		fmt.Sprintf("%%array = alloca [%d x %v], align 8%s; call void @llvm.memset.%s.i32(%v align 8 %%array, i8 3, i32 %d, i1 false)",
			g.arrayLength, g.array, space, stack.suffix(), stack, g.arrayLength*g.array.bits/8),
		"%brief0 = alloca [4 x i32], align 4" + space, "%brief1 = alloca [8 x i32], align 16" + space,
		fmt.Sprintf("%%padding = alloca [%d x i8], align 4%s", paddingBytes, space),
		fmt.Sprintf("%%own.private = alloca [%d x i8], align 16%s; call void @llvm.memset.%s.i32(%v align 16 %%own.private, i8 1, i32 %[1]d, i1 false)",
			sliceBytes, space, stack.suffix(), stack),
		fmt.Sprintf("%%own.leader = getelementptr inbounds [%d x i8], ptr addrspace(1) %%out, i32 %%first", outputBytes),
		"%flat.global = addrspacecast ptr addrspace(1) %own.global to ptr",
		"%flat.shared = addrspacecast ptr addrspace(3) %own.shared to ptr",
		"%flat.private = addrspacecast ptr addrspace(5) %own.private to ptr",
		"%constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)",
	}
}

func (g *generator) stack() typ { t, _ := stackOf(g.chip.Vendor); return t }

// stackOf returns the type of an alloca, and how the instruction ends.
func stackOf(vendor target.Vendor) (t typ, space string) {
	if vendor == target.AMD {
		return typ{kind: pointer, bits: private}, ", addrspace(5)"
	}
	return typ{kind: pointer}, ""
}

func (g *generator) pointerType() typ {
	spaces := []int{global}
	if g.isKernel {
		spaces = append(spaces, shared)
	}
	if g.isAMD() {
		spaces = append(spaces, private)
	}
	if g.chip.Has(target.FlatAddresses) {
		spaces = append(spaces, flat)
	}
	return typ{kind: pointer, bits: pick(g, spaces)}
}

// slice names one of the thread's slices, as a pointer of the type.
func (g *generator) slice(t typ) string {
	if t.bits != flat {
		return "%own." + [...]string{global: "global", shared: "shared", private: "private"}[t.bits]
	}
	names := []string{"%flat.global", "%own.private"}
	if g.isAMD() {
		names[1] = "%flat.private"
	}
	if g.isKernel {
		names = append(names, "%flat.shared")
	}
	return pick(g, names)
}

// memoryType returns a type that fills whole bytes, and at most half a slice.
func (g *generator) memoryType() (t typ, size int) {
	if t = g.anyType(); t.bits%8 != 0 || t.totalBits() > 4*sliceBytes {
		t = pick(g, []typ{i32, i64, {bits: 8}, {bits: 16}})
	}
	return t, t.totalBits() / 8
}

// address returns the text that makes $r.p point to size bytes among the first limit at a base, with $1 as an
// index, and its alignment.
func (g *generator) address(p typ, base string, size, limit int) (text string, align int) {
	align = min(16, 1<<bits.TrailingZeros(uint(size)))
	if g.chance(20) {
		align = 1 << g.IntN(5)
	}
	steps := limit / 2 / align
	offset := g.IntN((limit/2-size+align)/align) * align
	gep := fmt.Sprintf("getelementptr %s[%d x i8], %v", g.vary("{|inbounds }"), align, p)
	form := g.IntN(4)
	if g.fixedOffsets && limit == sliceBytes {
		form = 3
	}
	switch form {
	case 0:
		return fmt.Sprintf("$r.i = and i32 $1, %d; $r.q = %s %s, i32 $r.i; $r.p = getelementptr i8, %v $r.q, i32 %d", steps-1, gep, base, p, offset), align
	case 1:
		return fmt.Sprintf("$r.i = and i32 $1, %d; $r.j = add %si32 $r.i, %d; $r.k = %s i32 $r.j to i64; $r.p = %s %s, i64 $r.k",
			steps-1, g.vary("{|nsw |nuw }"), offset/align, g.vary("{sext|zext}"), gep, base), align
	case 2: // on its way the address leaves the object
		away := pick(g, []int{1, 8, 100, 5000}) * pick(g, []int{1, -1})
		return fmt.Sprintf("$r.i = and i32 $1, %d; $r.j = sub i32 $r.i, %d; $r.q = getelementptr [%d x i8], %v %s, i32 $r.j; $r.p = getelementptr i8, %[4]v $r.q, i32 %[6]d",
			steps-1, away, align, p, base, offset+away*align), align
	}
	return fmt.Sprintf("$r.p = %s %s, i32 %d", gep, base, offset/align), align
}

// readInput loads from memory that nothing writes.
func (g *generator) readInput() {
	if g.chance(5) {
		g.keep(g.compute(i32, "$r.i = and i32 $0, 7; $r.p = getelementptr i32, ptr addrspace(4) @table, i32 $r.i; $r = load i32, ptr addrspace(4) $r.p", g.value(i32)))
		return
	}
	t, size := g.memoryType()
	p, base := typ{kind: pointer, bits: global}, "%in"
	if g.isAMD() && g.chance(30) {
		p.bits, base = 4, "%constant"
	}
	text, align := g.address(p, base, size, inputBytes)
	index := g.value(i32)
	g.scope = append(g.scope, g.compute(t, fromBits(fmt.Sprintf("%s; $r.bits = load $T, %v $r.p, align %d", text, p, align), t), index, index))
}

// stepThrough loads input at an address that moves with the counter of a loop.
func (g *generator) stepThrough(l loop) {
	t, size := g.memoryType()
	size = 1 << bits.Len(uint(size-1))
	text := fmt.Sprintf("$r.a = mul %s i32 $0, %d; $r.b = and i32 $1, %d; $r.c = add %[1]s i32 $r.a, $r.b; $r.d = %[4]s i32 $r.c to i64; ",
		g.vary("{|nsw|nuw nsw}"), 1+g.IntN(max(1, 8/size)), 511/size, g.vary("{sext|zext}"))
	text += fmt.Sprintf("$r.p = getelementptr inbounds [%d x i8], ptr addrspace(1) %%in, i64 $r.d; $r.bits = load $T, ptr addrspace(1) $r.p, align %d", size, min(size, 16))
	g.scope = append(g.scope, g.compute(t, fromBits(text, t), g.convert(l.counter, i32), g.value(i32)))
}

// lead has the first thread alone use its global slice, by way of a uniform pointer.
func (g *generator) lead() {
	if g.isLeader {
		return
	}
	g.within(false, func(end *block) {
		alone := &block{}
		g.branch(g.compute(i1, "$r = icmp eq i32 $0, 0", &variable{typ: i32, initial: "%tid"}), alone, end)
		g.start(alone)
		g.isLeader = true
		for range 2 + g.IntN(4) {
			g.access()
		}
	})
}

// pad makes the stack frame too large for the offset of an instruction.
func (g *generator) pad() {
	p := g.stack()
	g.keep(g.compute(i32, fmt.Sprintf("$r.p = getelementptr i8, %v %%padding, i32 %d; store volatile i32 $0, %[1]v $r.p; $r = load volatile i32, %[1]v $r.p", p, paddingBytes-4), g.value(i32)))
}

// comparePointers tells whether two point to the same slice, or one is null.
func (g *generator) comparePointers() {
	g.onlyUniform = false
	t := g.pointerType()
	other := "$1"
	if t.bits <= global && g.chance(30) {
		other = "null"
	}
	g.keep(g.compute(i1, g.vary(fmt.Sprintf("$r = icmp {eq|ne} %v $0, %s", t, other)), g.value(t), g.value(t)))
}

// newStack keeps a value for a moment in an alloca that is not in the entry block.
func (g *generator) newStack() {
	if !g.isAMD() || g.chance(80) {
		return
	}
	g.keep(g.compute(i32, "$r.s = call ptr addrspace(5) @llvm.stacksave.p5(); $r.n = and i32 $1, 7; $r.m = add i32 $r.n, 1; $r.a = alloca i32, i32 $r.m, align "+g.vary("{4|16|64}")+", addrspace(5); "+
		"$r.p = getelementptr i32, ptr addrspace(5) $r.a, i32 $r.n; store volatile i32 $0, ptr addrspace(5) $r.p; $r = load volatile i32, ptr addrspace(5) $r.p; "+
		"call void @llvm.stackrestore.p5(ptr addrspace(5) $r.s)", g.value(i32), g.operand(i32)))
}

// access loads from or stores to one of the thread's slices.
func (g *generator) access() {
	g.onlyUniform = false
	t, size := g.memoryType()
	p := g.value(g.pointerType())
	if g.isLeader && g.chance(70) {
		p = &variable{typ: typ{kind: pointer, bits: global}, initial: "%own.leader"}
	}
	text, align := g.address(p.typ, "$2", size, sliceBytes)
	g.onlyUniform = g.chance(g.uniform)
	volatile, index := g.vary("{||||||volatile }"), g.value(i32)
	if g.chance(50) {
		g.keep(g.compute(t, fromBits(fmt.Sprintf("%s; $r.bits = load %s$T, %v $r.p, align %d", text, volatile, p.typ, align), t), index, index, p))
	} else {
		g.effect(toBits(fmt.Sprintf("%s; store %s%v $0, %v $r.p, align %d", text, volatile, t, p.typ, align), t), g.operand(t), index, p)
	}
}

func (g *generator) blockCopy() {
	g.onlyUniform = false
	to, from, size := g.value(g.pointerType()), g.value(g.pointerType()), 1+g.IntN(sliceBytes/2)
	text, align := g.address(to.typ, "$0", size, sliceBytes)
	length := itoa(size)
	if g.chance(25) {
		text, length = fmt.Sprintf("%s; $r.n = urem i32 $1, %d", text, size+1), "$r.n"
	}
	call, source := "memmove."+to.suffix()+"."+from.suffix(), from.String()+" align 16 $2"
	switch g.IntN(3) {
	case 0:
		call, source = "memset."+to.suffix(), "i8 "+g.scalar(typ{bits: 8})
	case 1:
		call, source = "memcpy."+to.suffix()+".p1", "ptr addrspace(1) align 4 %in"
	}
	g.effect(fmt.Sprintf("%s; call void @llvm.%s.i32(%v align %d $r.p, %s, i32 %s, i1 false)", text, call, to.typ, align, source, length), to, g.value(i32), from)
}

// atomic acts on the thread's own memory, or on counters that only ever see one commutative operation.
func (g *generator) atomic() {
	operations := strings.Fields("add and or xor max min umax umin sub xchg nand uinc_wrap udec_wrap")
	const commutative = 8
	scope := g.vary(`{|syncscope("device")}`)
	if g.isAMD() {
		scope = strings.Replace(scope, "device", "agent", 1)
	}
	t, order := pick(g, []typ{i32, i32, i64}), g.vary("{monotonic|monotonic|acq_rel|seq_cst}")
	switch n := g.IntN(commutative); g.IntN(6) {
	case 5: // sums of small whole numbers are exact
		g.effect(fmt.Sprintf("$r.a = and i32 $0, 7; $r.b = uitofp i32 $r.a to float; $r.p = getelementptr float, ptr addrspace(1) %%counters, i32 %d; "+
			"$r.old = atomicrmw fadd ptr addrspace(1) $r.p, float $r.b %s", floatCounter/4, order), g.operand(i32))
	case 0, 1:
		g.effect(fmt.Sprintf("$r.i = and i32 $1, %d; $r.j = add i32 $r.i, %d; $r.p = getelementptr i64, ptr addrspace(1) %%counters, i32 $r.j; $r.old = atomicrmw %s ptr addrspace(1) $r.p, %v $0 %s %s",
			3*g.IntN(2), 8*n+t.bits/64*4, operations[n], t, scope, order), g.operand(t), g.operand(i32))
	case 2: // the changes that the threads make to a counter's square add up to the same in any order
		update := "$r.new = " + operations[n] + " $T $r.old, $0"
		if n > 3 {
			update = fmt.Sprintf("$r.new = call $T @llvm.%s.$S($T $r.old, $T $0)", []string{"smax", "smin", "umax", "umin"}[n-4])
		}
		g.effect(spell(fmt.Sprintf("$r.p = getelementptr i64, ptr addrspace(1) %%counters, i32 %d; $r.old = atomicrmw %s ptr addrspace(1) $r.p, $T $0 %s %s; %s; "+
			"$r.a = mul $T $r.old, $r.old; $r.b = mul $T $r.new, $r.new; $r.c = sub $T $r.b, $r.a; $r.q = getelementptr i64, ptr addrspace(1) %%counters, i32 %d; "+
			"$r.d = atomicrmw add ptr addrspace(1) $r.q, $T $r.c %[3]s monotonic", 8*commutative+2*n+t.bits/64, operations[n], scope, order, update, 10*commutative+t.bits/64), t), g.operand(t))
	default:
		g.onlyUniform, t = false, pick(g, []typ{t, t, t, {bits: 8}, {bits: 16}})
		p := g.value(g.pointerType())
		if !g.isAMD() && p.bits == flat { // PTX has no atomics on local memory
			p = g.value(typ{kind: pointer, bits: global})
		}
		text := fmt.Sprintf("$r.p = getelementptr $T, %v $0, i32 %d; ", p.typ, g.IntN(4))
		if g.chance(25) {
			text += fmt.Sprintf("$r.a = load $T, %v $r.p; $r.e = select i1 $2, $T $r.a, $T $1; $r.x = cmpxchg %[1]v $r.p, $T $r.e, $T $1 %s monotonic; "+
				"$r.b = extractvalue { $T, i1 } $r.x, 0; $r.c = extractvalue { $T, i1 } $r.x, 1; $r = select i1 $r.c, $T $r.b, $T 9", p.typ, order)
		} else {
			text += fmt.Sprintf("$r = atomicrmw %s %v $r.p, $T $1 %s", pick(g, operations), p.typ, order)
		}
		g.keep(g.compute(t, text, p, g.operand(t), g.value(i1)))
	}
}
