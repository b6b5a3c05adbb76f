package vectorize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/gpu/vectorize"
	"github.com/simtc/simtc/internal/ir"
)

// merged vectorizes a kernel that one thread runs, checks that it does the same, and lists its accesses' sizes in
// order. In body, G and S are the types of global and shared pointers; %alias is %p, which only running it shows.
func merged(t *testing.T, chip, body string) string {
	t.Helper()
	s := cfgtest.Read(t, chip, strings.NewReplacer("G ", "ptr addrspace(1) ", "S ", "ptr addrspace(3) ").Replace(`
@tile = addrspace(3) global [64 x i32] poison, align 4
declare void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @k(G %p, G noalias %q, i32 %n) {
  %zero = lshr i32 %n, 8
  %alias = getelementptr i8, G %p, i32 %zero
  %p1 = getelementptr i32, G %p, i32 1
  %p2 = getelementptr i32, G %p, i32 2
  %q1 = getelementptr i32, G %q, i32 1
`+body+"\nret void\n}"))
	trial := interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{1, 1, 1}}}
	trial.Same(t, s.Func.Module, func(*ir.Module) {
		new(vectorize.Vectorizer).Run(s)
		cfgtest.Verify(t, s)
	})
	return accesses(s)
}

func accesses(s *analysis.Set) string {
	var words []string
	for _, v := range cfgtest.Values(s.Func) {
		if v.Op == ir.OpLoad || v.Op == ir.OpStore {
			words = append(words, fmt.Sprint(v.Op.String()[:1], v.AccessType().TotalBits()/8))
		}
	}
	return strings.Join(words, " ")
}

// run returns n loads or stores of consecutive elements.
func run(op, space, base, elem string, n, align int) (body string) {
	for i := range n {
		body += fmt.Sprintf("%%%s%d = getelementptr %s, %s %s, i32 %d\n", op, i, elem, space, base, i)
		if op == "load" {
			body += fmt.Sprintf("%%x%d = load %s, %s %%load%d, align %d\n", i, elem, space, i, align)
		} else {
			body += fmt.Sprintf("store %s %d, %s %%store%d, align %d\n", elem, i, space, i, align)
		}
	}
	return body
}

func TestMerging(t *testing.T) {
	const first, second, sum = "%a = load i32, G %p\n", "\n%b = load i32, G %p1\n", "%c = add i32 %a, %b\nstore i32 %c, G %q\n"
	const touch = "store volatile i32 1, G %q\n"
	for _, test := range []struct{ name, chip, body, want string }{
		{"neighbours", "gfx900", first + second + sum, "l8 s4"},
		{"across a store elsewhere", "gfx900", first + "store i32 1, G %p2" + second + sum, "l8 s4 s4"},
		{"not across a store that may alias", "gfx900", "%b = load i32, G %p1\nstore i32 1, G %alias\n" + first + sum, "l4 s4 l4 s4"},
		{"not across a barrier", "gfx900", first + "call void @llvm.amdgcn.s.barrier()" + second + sum, "l4 l4 s4"},
		{"not across an acquire", "gfx900", first + "%f = load atomic i32, G %q1 acquire, align 4" + second + sum, "l4 l4 l4 s4"},
		{"not volatile", "gfx900", first + "%b = load volatile i32, G %p1\n" + sum, "l4 l4 s4"},
		{"not aligned for PTX", "sm_80", first + second + sum, "l4 l4 s4"},
		{"an address that comes late", "gfx900", second + "%low = getelementptr i32, G %p1, i32 -1\n%a = load i32, G %low\n" + sum, "l8 s4"},
		{"mixed types", "gfx900", "store float 1.0, G %q\nstore i32 %n, G %q1", "s8"},
		{"a word of halves", "gfx900", "store <2 x i16> <i16 1, i16 2>, G %q\nstore i32 %n, G %q1", "s8"},
		{"a load and a store that would change places", "gfx900",
			"store i32 1, G %p1\n%a = load i32, G %p\nstore i32 2, G %p2" + second + sum, "s4 l8 s4 s4"},
		{"global stores", "gfx900", run("store", "G", "%p", "i32", 7, 4), "s16 s12"},
		{"bytes", "gfx900", run("store", "G", "%p", "i8", 7, 1), "s4 s2 s1"},
		{"scalar loads", "gfx900", run("load", "G", "%p", "i32", 26, 4) + touch, "l64 l32 l8 s4"},
		{"written memory", "gfx900", "store i32 1, G %alias\n" + run("load", "G", "%p", "i32", 8, 4), "s4 l16 l16"},
		{"shared memory", "gfx900", run("store", "S", "@tile", "i32", 5, 4) + touch, "s8 s8 s4 s4"},
		{"indices that may wrap", "gfx900", `%j = add i32 %n, 1
%wi = zext i32 %n to i64
%wj = zext i32 %j to i64
%pi = getelementptr i32, G %p, i64 %wi
%pj = getelementptr i32, G %p, i64 %wj
store i32 1, G %pi
store i32 2, G %pj`, "s4 s4"},
		{"indices that wrap together", "gfx900", `%four = shl i32 %n, 2
%i = add i32 %four, 5
%j = add i32 %four, 6
%pi = getelementptr i32, G %p, i32 %i
%pj = getelementptr i32, G %p, i32 %j
store i32 1, G %pi
store i32 2, G %pj`, "s8"},
		{"offsets that wrap", "gfx900", `%far = or i32 %zero, -2147483644
%base = getelementptr i8, S @tile, i32 %far
%before = getelementptr i8, S %base, i32 2147483644
%low = getelementptr i8, S %base, i32 -2147483648
%high = getelementptr i8, S %base, i32 -2147483644
store i64 0, S %low, align 4
%a = load i32, S %high
store i64 -1, S %before, align 4
%b = load i32, S %low
` + sum, "s8 l4 s8 l4 s4"},
		{"an alloca gets aligned", "bonaire", `%cell = alloca [4 x i8], align 1, addrspace(5)
%high = getelementptr i16, ptr addrspace(5) %cell, i32 1
store i16 1, ptr addrspace(5) %cell, align 1
store i16 2, ptr addrspace(5) %high, align 1
` + touch, "s4 s4"},
		{"selects", "gfx900", `%c = icmp eq i32 %n, 3
%x = select i1 %c, G %p, G %q
%y = select i1 %c, G %p1, G %q1
store i32 1, G %x
store i32 2, G %y`, "s8"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := merged(t, test.chip, test.body); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSharedVariablesAreAlignedWithoutPadding(t *testing.T) {
	m := cfgtest.Read(t, "gfx900", `@wide = addrspace(3) global [8 x i32] poison
@odd = addrspace(3) global [6 x i32] poison
@dynamic = external addrspace(3) global [0 x i32]
define void @f() { ret void }`).Func.Module
	vectorize.AlignSharedVariables(m)
	for name, want := range map[string]uint64{"wide": 16, "odd": 8, "dynamic": 4} {
		if got := m.AlignOf(m.Lookup(name)); got != want {
			t.Errorf("@%s is aligned to %d, want %d", name, got, want)
		}
	}
}

func TestRandomAccessesKeepTheirMeaning(t *testing.T) {
	saved := 0
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		const length = 30
		types := []string{"i32", "i32", "i32", "float", "<2 x i32>", "i16", "<2 x half>", "i64", "<8 x i8>"}[:3+rng.IntN(7)]
		bases, body, loaded := []string{"%p", "%q", "%alias"}[:1+rng.IntN(3)], "store volatile i32 %n, G %q1\n", []string{}
		for i := range length {
			typ := types[rng.IntN(len(types))]
			body += fmt.Sprintf("%%a%d = getelementptr i32, G %s, i32 %d\n", i, bases[rng.IntN(len(bases))], rng.IntN(8))
			if from := slices.Index(loaded, typ); from >= 0 && rng.IntN(2) == 0 {
				body += fmt.Sprintf("store %s %%x%d, G %%a%d, align 4\n", typ, from, i)
				loaded[from], typ = "", ""
			} else {
				body += fmt.Sprintf("%%x%d = load %s, G %%a%d, align 4\n", i, typ, i)
			}
			loaded = append(loaded, typ)
		}
		saved += length + 1 - len(strings.Fields(merged(t, "gfx900", body)))
	}
	if saved < 2000 {
		t.Errorf("only %d accesses were saved", saved)
	}
}
