package atomics_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/gpu/atomics"
	"github.com/simtc/simtc/internal/ir"
)

// combines reports whether the pass changes a kernel in which two thirds of the lanes do an atomic on a type T. The
// interpreter serves lanes in order, so their results must stay the same. A second run must find nothing to do.
func combines(t *testing.T, typ, atomic string, portable bool) bool {
	t.Helper()
	s := cfgtest.Read(t, "gfx900", strings.NewReplacer("G ", "ptr addrspace(1) ", "T", typ).Replace(`
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(G %counter, G %data, G %constant) {
start:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr T, G %data, i32 %id
  %divergent = load T, G %own
  %uniform = load T, G %constant
  %apart = getelementptr T, G %counter, i32 %id
  %flat = addrspacecast G %counter to ptr
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %last = getelementptr T, G %counter, i32 %i
  %next = add i32 %i, 1
  %third = urem i32 %id, 3
  %more = icmp ult i32 %i, %third
  br i1 %more, label %loop, label %test
test:
  %idle = icmp eq i32 %third, 0
  br i1 %idle, label %end, label %work
work:
  %old = atomicrmw `+atomic+` monotonic
  store T %old, G %own
  br label %end
end:
  ret void
}`))
	combiner, blocks := atomics.Combiner{Portable: portable}, len(s.Func.Blocks)
	interptest.Same(t, s.Func.Module, func(*ir.Module) {
		combiner.Run(s)
		cfgtest.Verify(t, s)
	})
	after := len(s.Func.Blocks)
	if combiner.Run(s); len(s.Func.Blocks) != after {
		t.Error("an atomic was combined twice")
	}
	if portable && slices.ContainsFunc(cfgtest.Values(s.Func), func(v *ir.Value) bool { return v.Op == ir.OpWaveScan }) {
		t.Error("the result is not portable")
	}
	return after != blocks
}

func TestLanesGetTheirResults(t *testing.T) {
	for op := range strings.FieldsSeq("add sub and or xor max min umax umin") {
		for _, typ := range []string{"i32", "i64"} {
			for i, value := range []string{"%uniform", "%divergent", "%divergent"} {
				t.Run(fmt.Sprint(op, typ, value), func(t *testing.T) {
					if !combines(t, typ, op+" G %counter, T "+value, i == 2) {
						t.Error("not combined")
					}
				})
			}
		}
	}
}

func TestWhatIsCombined(t *testing.T) {
	for _, test := range []struct {
		typ, atomic string
		want        bool
	}{
		{"i32", "xchg G %counter, T %uniform", true},
		{"float", "fmax G %counter, T %uniform", true},
		{"i32", "xchg G %counter, T %divergent", false},
		{"i32", "nand G %counter, T %uniform", false},
		{"i32", "volatile add G %counter, T 1", false},
		{"i32", "add G %apart, T 1", false},
		{"i32", "add G %last, T 1", false},
		{"i32", "add ptr %flat, T 1", false},
		{"i16", "add G %counter, T 1", false},
		{"float", "fadd G %counter, T 1.0", false},
	} {
		if combines(t, test.typ, test.atomic, false) != test.want {
			t.Errorf("%s: want combined %v", test.atomic, test.want)
		}
	}
}

// The operands are small whole numbers, whose sums are exact in any order.
func TestFloatsAreAddedWhenRoundingMayChange(t *testing.T) {
	for _, atomic := range []string{"fadd ptr addrspace(1) %sum, double 2.0", "fsub ptr addrspace(1) %sum, double %x"} {
		s := cfgtest.Read(t, "gfx900", `declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) %sum, ptr addrspace(1) %out) "unsafe-fp-math"="true" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %id to double
  %own = getelementptr double, ptr addrspace(1) %out, i32 %id
  %old = atomicrmw `+atomic+` monotonic
  store double %old, ptr addrspace(1) %own
  ret void
}`)
		var trial interptest.Trial
		trial.Launch = trial.Prepare(t, s.Func.Module)
		clear(trial.Args[0].Data)
		trial.Same(t, s.Func.Module, func(*ir.Module) { new(atomics.Combiner).Run(s) })
		if cfgtest.Verify(t, s); len(s.Func.Blocks) == 1 {
			t.Errorf("%s is not combined", atomic)
		}
	}
}
