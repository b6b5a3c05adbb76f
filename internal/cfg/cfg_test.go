package cfg_test

import (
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

const graphs = 200

var trial = interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{24, 1, 1}}}

// onRandomGraphs runs each kernel with its variables in memory, and again after promotion and a transformation.
func onRandomGraphs(t *testing.T, transform func(*cfg.Normalizer, *analysis.Set), check func(*testing.T, *analysis.Set)) {
	var n cfg.Normalizer
	for seed := range uint64(graphs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := cfgtest.Read(t, "gfx900", cfgtest.RandomKernel(seed, false))
			trial.Same(t, s.Func.Module, func(*ir.Module) {
				cfgtest.Promote(s)
				transform(&n, s)
				cfgtest.Verify(t, s)
				check(t, s)
			})
		})
	}
}

func TestNormalize(t *testing.T) {
	onRandomGraphs(t, (*cfg.Normalizer).Normalize, func(t *testing.T, s *analysis.Set) {
		if count(s, ir.OpRet) > 1 || count(s, ir.OpSwitch) > 0 || len(s.Order()) != len(s.Func.Blocks) {
			t.Error("a second ret, a switch or an unreachable block is left")
		}
		for _, b := range s.Func.Blocks {
			if len(b.Succs) == 2 && b.Succs[0].Block == b.Succs[1].Block {
				t.Error("a branch has equal targets")
			}
		}
		for _, c := range s.Cycles().All {
			if c.Irreducible {
				t.Error("a cycle is irreducible")
			}
			checkLoop(t, c)
		}
	})
}

func TestCloseLoops(t *testing.T) {
	onRandomGraphs(t, (*cfg.Normalizer).CloseLoops, func(t *testing.T, s *analysis.Set) {
		for _, c := range s.Cycles().All {
			if !c.Irreducible {
				checkLoop(t, c)
			}
			for b, i := range c.Exits() {
				if slices.ContainsFunc(b.Succs[i].Block.Preds, func(e ir.Edge) bool { return !c.Contains(e.Block) }) {
					t.Error("an exit is also reached from outside")
				}
			}
		}
		for _, v := range cfgtest.Values(s.Func) {
			for i, arg := range v.Args {
				if arg.Block != nil && s.Cycles().Of(arg.Block) != nil && !s.Cycles().Of(arg.Block).Contains(cfg.UseBlock(v, i)) {
					t.Errorf("a %v is used outside its cycle", arg.Op)
				}
			}
		}
	})
}

func checkLoop(t *testing.T, c *analysis.Cycle) {
	t.Helper()
	preds := c.Header.Preds
	if len(preds) != 2 || !slices.ContainsFunc(preds, func(e ir.Edge) bool { return !c.Contains(e.Block) && len(e.Block.Succs) == 1 }) {
		t.Error("a loop lacks a preheader, or has several latches")
	}
}

func count(s *analysis.Set, op ir.Op) int {
	return len(slices.DeleteFunc(cfgtest.Values(s.Func), func(v *ir.Value) bool { return v.Op != op }))
}

func TestSwitchesNeedFewTests(t *testing.T) {
	for _, test := range []struct {
		name, value, fallback, cases string
		tests                        int
	}{
		{"neighbours merge", "add i32 %id, 0", "c", "3a 4a 5a 6a", 1},
		{"cases of the default vanish", "add i32 %id, 0", "c", "3c 9a 20c", 1},
		{"known bits rule out the default", "and i32 %id, 3", "c", "0a 1a 2b 3b 7a", 1},
		{"an unreachable default fills gaps", "mul i32 %few, 10", "never", "0a 10a 20b 30c", 2},
		{"many ranges are searched", "add i32 %id, -8", "c", "-8a -6b -4a -2b 0a 2b 4a 6b", 9},
		{"wide cases are compared one by one", "zext i32 %id to i128", "c", "1a 2a 3b", 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			typ, cases := "i32", ""
			if strings.HasSuffix(test.value, "i128") {
				typ = "i128"
			}
			for c := range strings.FieldsSeq(test.cases) {
				cases += fmt.Sprintf("%s %s, label %%%s ", typ, c[:len(c)-1], c[len(c)-1:])
			}
			s := cfgtest.Read(t, "gfx900", fmt.Sprintf(`declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) %%out) {
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%few = and i32 %%id, 3
  %%x = %s
  switch %s %%x, label %%%s [%s]
a: br label %%end
b: br label %%end
c: br label %%end
never: unreachable
end:
  %%r = phi i32 [1, %%a], [2, %%b], [3, %%c]
  %%p = getelementptr i32, ptr addrspace(1) %%out, i32 %%id
  store i32 %%r, ptr addrspace(1) %%p
  ret void
}`, test.value, typ, test.fallback, cases))
			trial.Same(t, s.Func.Module, func(*ir.Module) { new(cfg.Normalizer).LowerSwitches(s) })
			cfgtest.Verify(t, s)
			if got := count(s, ir.OpICmp); got != test.tests {
				t.Errorf("%d comparisons, want %d", got, test.tests)
			}
		})
	}
}
