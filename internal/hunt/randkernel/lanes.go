package randkernel

import (
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

// exchange has each thread read what another has written, in shared or global memory, between two barriers.
func (g *generator) exchange() {
	if !g.converged {
		return
	}
	barrier := "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"
	if g.isAMD() {
		barrier = `fence syncscope("workgroup") release; call void @llvm.amdgcn.s.barrier(); fence syncscope("workgroup") acquire`
	}
	own, other, space := "getelementptr i32, ptr addrspace(3) @board, i32 %tid", "getelementptr i32, ptr addrspace(3) @board, i32 $r.i", shared
	if g.chance(40) {
		const lastWord, words = "getelementptr [%d x i32], ptr addrspace(1) %%out, i32 %s, i32 %d", outputBytes / 4
		own, other, space = fmt.Sprintf(lastWord, words, "%thread", words-1), fmt.Sprintf(lastWord, words, "$r.t", words-1), global
	}
	update := ""
	if g.chance(30) {
		update = g.vary(fmt.Sprintf("$r.old = atomicrmw {add|xor|umax|min} ptr addrspace(%d) $r.q, i32 $0 monotonic; ", space)) + barrier + "; "
	}
	g.keep(g.compute(i32, fmt.Sprintf("$r.p = %s; store i32 $0, ptr addrspace(%d) $r.p; %s; $r.i = urem i32 $1, %d; $r.t = add i32 $r.i, %%first; $r.q = %s; %s$r = load i32, ptr addrspace(%[2]d) $r.q; %[3]s",
		own, space, barrier, blockSize, other, update), g.value(i32), g.operand(i32)))
}

// These read only lanes that are active. The first few give the same to all lanes, but not to all waves.
var amdLaneOperations = []string{
	"$r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 $0)",
	"$r.b = call $T @llvm.amdgcn.ballot.$S(i1 {$2|true}); $r.c = call $T @llvm.ctpop.$S($T $r.b); $r.d = urem $T $r.b, 8191; $r.e = add $T $r.c, $r.d; $r.v = bitcast $T $r.e to <$W x i32>; $r = extractelement <$W x i32> $r.v, i32 0",
	"$r.not = xor i1 $2, true; $r.no = call $T @llvm.amdgcn.ballot.$S(i1 $r.not); $r.yes = call $T @llvm.amdgcn.ballot.$S(i1 $2); " +
		"$r.b = or $T $r.no, $r.yes; $r.c = call $T @llvm.ctlz.$S($T $r.b, i1 true); $r.v = bitcast $T $r.c to <$W x i32>; $r.n = extractelement <$W x i32> $r.v, i32 0; " +
		"$r.l = sub i32 $L, $r.n; $r = call i32 @llvm.amdgcn.readlane.i32(i32 $0, i32 $r.l)",
	"$r.b = call $T @llvm.amdgcn.ballot.$S(i1 $2); $r.c = icmp {eq|ne} $T $r.b, 0; $r = select i1 $r.c, i32 $0, i32 $1",
	"$r.a = call i32 @llvm.amdgcn.mbcnt.lo(i32 $0, i32 $1); $r = call i32 @llvm.amdgcn.mbcnt.hi(i32 $1, i32 $r.a)",
	"$r.a = call i32 @llvm.amdgcn.set.inactive.i32(i32 $0, i32 {0|-1|77}); $r.b = call i32 @llvm.amdgcn.ds.swizzle(i32 $r.a, i32 {1055|16415}); " +
		"$r.c = {add|xor} i32 $r.a, $r.b; $r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 $r.c)",
	"$r = call i32 @llvm.amdgcn.ds.swizzle(i32 $0, i32 {32795|32945|1055|16415|30})",
	"$r.a = and i32 $1, 124; $r = call i32 @llvm.amdgcn.ds.bpermute(i32 $r.a, i32 $0)",
	"$r = call i32 @llvm.amdgcn.update.dpp.i32(i32 $1, i32 $0, i32 {27|177|257|273|276|289|320|321}, i32 {15|15|10}, i32 {15|15|5}, i1 {true|false})",
}

var nvidiaLaneOperations = []string{
	"$r.a = and i32 $1, 31; $r = call i32 @llvm.nvvm.shfl.sync.{idx|bfly|down}.i32(i32 -1, i32 $0, i32 $r.a, i32 31)",
	"$r.a = and i32 $1, 31; $r = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 $0, i32 $r.a, i32 0)",
	"$r = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 $2)",
	"$r.c = call i1 @llvm.nvvm.vote.{all|any|uni}.sync(i32 -1, i1 $2); $r = select i1 $r.c, i32 $0, i32 $1",
}

func (g *generator) acrossLanes() {
	table := amdLaneOperations
	switch {
	case !g.convergent, !g.isAMD() && !g.converged:
		return
	case !g.isAMD():
		table = nvidiaLaneOperations
	case !g.chip.Has(target.DPP):
		table = table[:len(table)-2]
	}
	n, lanes := g.IntN(len(table)), g.chip.WaveSize
	text := strings.NewReplacer("$W", itoa(lanes/32), "$L", itoa(lanes-1)).Replace(g.vary(table[n]))
	g.onlyUniform = false
	v := g.compute(i32, spell(text, typ{bits: lanes}), g.value(i32), g.operand(i32), g.condition())
	v.uniform = g.isAMD() && n < 3 && !g.converged
	g.keep(v)
}
