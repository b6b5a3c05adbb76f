package analysis_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
)

// refute follows each instruction with what doubt builds, a condition that the analysis says is never true, or nil.
// It runs the kernel, whose second parameter must be a spare buffer, and returns how many claims were put to the test.
func refute(t *testing.T, s *analysis.Set, doubt func(b *ir.Builder, v *ir.Value) *ir.Value) (claims int) {
	t.Helper()
	var b ir.Builder
	for _, block := range s.Order() {
		values, phis := slices.Clone(block.Values), len(block.Phis())
		b.Begin(block)
		for i, v := range values[:len(values)-1] {
			if b.Keep(v); i < phis {
				continue
			}
			if wrong := doubt(&b, v); wrong != nil {
				id := b.Select(wrong, b.Const(ir.I32, uint64(v.ID)), b.Const(ir.I32, 0))
				b.Emit(ir.OpAtomicRMW, ir.I32, ir.Access{Align: 4, Ordering: ir.Monotonic, RMW: ir.RMWUMax}.Aux(), s.Func.Params[1], id)
				claims++
			}
		}
		b.Keep(values[len(values)-1])
	}
	trial := interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{64, 1, 1}}}
	trial.Launch = trial.Prepare(t, s.Func.Module)
	clear(trial.Args[1].Data)
	if log := trial.Run(t, s.Func.Module)[1].Data[:4]; !bytes.Equal(log, make([]byte, 4)) {
		id := ir.ID(log[0]) | ir.ID(log[1])<<8
		values := cfgtest.Values(s.Func)
		t.Fatalf("a claim about %%%s is false", s.Func.NameOf(values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.ID == id })]))
	}
	return claims
}

func TestUniformValuesAreEqualInAllLanes(t *testing.T) {
	phis := 0
	for seed := range uint64(600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := cfgtest.Read(t, "gfx900", cfgtest.RandomKernel(seed, true))
			if cfgtest.Promote(s); seed%2 == 0 {
				new(cfg.Normalizer).Normalize(s)
			}
			u := s.Uniformity()
			refute(t, s, func(b *ir.Builder, v *ir.Value) *ir.Value {
				if v.Op != ir.OpAdd {
					return nil
				}
				for _, arg := range v.Args {
					if arg.Block != nil && !u.DivergentAt(arg, v.Block) {
						if arg.Op == ir.OpPhi {
							phis++
						}
						return b.Compare(ir.NE, arg, b.Op(ir.OpReadFirstLane, arg))
					}
				}
				return nil
			})
		})
	}
	if phis < 200 {
		t.Errorf("only %d uses of phis were found uniform", phis)
	}
}

// In these functions the values whose names begin with d are divergent, and those with u are uniform.
func TestUniformity(t *testing.T) {
	for name, body := range map[string]string{
		"sources": `(ptr addrspace(1) %ug, ptr %uf) !reqd_work_group_size !{i32 128, i32 2, i32 1} {
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  %uy = call i32 @llvm.amdgcn.workitem.id.y()
  %uwave = lshr i32 %dx, 6
  %dhalf = lshr i32 %dx, 5
  %uload = load i32, ptr addrspace(1) %ug
  %dload = load i32, ptr %uf
  %datomic = atomicrmw add ptr addrspace(1) %ug, i32 1 monotonic
  %dasm = call {i32, i32} asm "", "=v,=s"()
  %dv = extractvalue {i32, i32} %dasm, 0
  %us = extractvalue {i32, i32} %dasm, 1
  ret void`,
		"partial groups": `() "uniform-work-group-size"="false" !reqd_work_group_size !{i32 128, i32 2, i32 1} {
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  %dy = call i32 @llvm.amdgcn.workitem.id.y()
  %uz = call i32 @llvm.amdgcn.workitem.id.z()
  %dwave = lshr i32 %dx, 6
  ret void`,
		"joins": `(i1 %uc) {
start:
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  %dc = icmp eq i32 %dx, 0
  br i1 %dc, label %a, label %end
a: br i1 %uc, label %b, label %c
b: br label %c
c: %uinner = phi i32 [1, %a], [2, %b]
  br label %end
end:
  %dundef = phi i32 [undef, %start], [%uinner, %c]
  %usame = phi i32 [7, %start], [7, %c]
  ret void`,
		"a divergent exit": `() {
start:
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %ui = phi i32 [0, %start], [%unext, %loop]
  %unext = add i32 %ui, 1
  %dmore = icmp ult i32 %unext, %dx
  br i1 %dmore, label %loop, label %end
end:
  %dafter = add i32 %ui, 0
  ret void`,
		"a divergent branch that stays in its loop": `(i1 %uc) {
start:
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  %dc = icmp eq i32 %dx, 0
  br label %loop
loop:
  %ui = phi i32 [0, %start], [%unext, %latch]
  br i1 %dc, label %side, label %latch
side: br label %latch
latch:
  %unext = add i32 %ui, 1
  br i1 %uc, label %loop, label %end
end:
  %uafter = add i32 %ui, 0
  ret void`,
		"two entries": `(i1 %uc) {
start:
  %dx = call i32 @llvm.amdgcn.workitem.id.x()
  %dc = icmp eq i32 %dx, 0
  br i1 %uc, label %a, label %b
a: %ua = phi i32 [0, %start], [%ub, %b]
  br label %b
b: %ub = phi i32 [1, %start], [%ua, %a]
  br i1 %uc, label %a, label %again
again: br i1 %dc, label %c, label %e
c: %dphi = phi i32 [0, %again], [%de, %e]
  br label %e
e: %de = phi i32 [1, %again], [%dphi, %c]
  br i1 %uc, label %c, label %end
end: ret void`,
	} {
		s := cfgtest.Read(t, "gfx900", "declare i32 @llvm.amdgcn.workitem.id.x()\ndeclare i32 @llvm.amdgcn.workitem.id.y()\ndefine amdgpu_kernel void @k"+body+"\n}")
		for _, v := range append(cfgtest.Values(s.Func), s.Func.Params...) {
			if value := s.Func.NameOf(v); value != "" && s.Uniformity().Divergent(v) != strings.HasPrefix(value, "d") {
				t.Errorf("%s: %%%s is not as its name says", name, value)
			}
		}
	}
}

// BenchmarkUniformity takes shapes whose time per branch must not grow with their size.
func BenchmarkUniformity(b *testing.B) {
	for name, link := range map[string]string{
		"diamonds": "br i1 %%c, label %%t%[1]d, label %%b%[2]d\nt%[1]d: br label %%b%[2]d",
		"exits":    "br i1 %%c, label %%end, label %%b%[2]d",
		"loops":    "br i1 %%c, label %%b%[1]d, label %%b%[2]d",
	} {
		for _, size := range []int{2500, 25000} {
			var source strings.Builder
			source.WriteString("define void @f(i1 %c) {\nbr label %b0\n")
			for i := range size {
				fmt.Fprintf(&source, "b%[1]d: "+link+"\n", i, i+1)
			}
			fmt.Fprintf(&source, "b%d: br label %%end\nend: ret void\n}", size)
			s := cfgtest.Read(b, "gfx900", source.String())
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					s.Reset(s.Func, s.Chip)
					s.Uniformity()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/branch")
			})
		}
	}
}
