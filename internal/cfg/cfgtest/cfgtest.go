// Package cfgtest makes the functions on which analyses and passes are tested.
package cfgtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// Read returns the analyses of the last function of a module, for a chip.
func Read(t testing.TB, chip, source string) *analysis.Set {
	t.Helper()
	c := target.Lookup(chip)
	m, err := text.Read("test.ll", []byte(source), text.Options{Vendor: c.Vendor, KeepSpelling: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	funcs, s := m.Definitions(), new(analysis.Set)
	s.Reset(funcs[len(funcs)-1], c)
	Verify(t, s)
	return s
}

// Verify fails the test if the module is not valid, and drops the results that a change may have made stale.
func Verify(t testing.TB, s *analysis.Set) {
	t.Helper()
	s.ValuesChanged()
	if err := ir.Verify(s.Func.Module); err != nil {
		t.Fatalf("%v\n%s", err, text.WriteFunc(s.Func))
	}
}

// Values returns the instructions of a function.
func Values(f *ir.Func) (all []*ir.Value) {
	for _, b := range f.Blocks {
		all = append(all, b.Values...)
	}
	return all
}

// Named returns the parameter or the instruction of that name.
func Named(t testing.TB, f *ir.Func, name string) *ir.Value {
	t.Helper()
	all := append(Values(f), f.Params...)
	i := slices.IndexFunc(all, func(v *ir.Value) bool { return f.NameOf(v) == name })
	if i < 0 {
		t.Fatalf("@%s has no %%%s", f.Name, name)
	}
	return all[i]
}

const variables = 4

// RandomKernel returns a kernel with a random graph that always ends. It keeps its variables in allocas, and writes
// a hash of its path and of them to its first parameter. With acrossLanes, some branches are uniform by a readfirstlane.
func RandomKernel(seed uint64, acrossLanes bool) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), acrossLanes: acrossLanes}
	g.blocks, g.divergence = 3+g.IntN(14), 1+g.IntN(4)
	g.line("define amdgpu_kernel void @k(ptr addrspace(1) %%out, ptr addrspace(1) %%log, i32 %%n) {")
	g.line("%%id = call i32 @llvm.amdgcn.workitem.id.x()\n%%slot = getelementptr i32, ptr addrspace(1) %%out, i32 %%id")
	g.line("%%steps = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %%steps")
	for i := range variables {
		g.line("%%v%d = alloca i32, addrspace(5)\nstore i32 %%n, ptr addrspace(5) %%v%d", i, i)
	}
	g.line("br label %%b0")
	for b := range g.blocks {
		g.block(b)
	}
	g.line("}\ndeclare i32 @llvm.amdgcn.workitem.id.x()\ndeclare i32 @llvm.amdgcn.readfirstlane.i32(i32)")
	return g.out.String()
}

type generator struct {
	*rand.Rand
	out                       strings.Builder
	blocks, divergence, temps int
	acrossLanes               bool
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.out, format+"\n", args...) }

func (g *generator) value(format string, args ...any) string {
	g.temps++
	g.line("%%t%d = %s", g.temps, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%t%d", g.temps)
}

func (g *generator) variable() string {
	return g.value("load i32, ptr addrspace(5) %%v%d", g.IntN(variables))
}

func (g *generator) block(b int) {
	g.line("b%d:", b)
	steps := g.value("add i32 %s, 1", g.value("load i32, ptr addrspace(5) %%steps"))
	g.line("store i32 %s, ptr addrspace(5) %%steps", steps)
	hash := g.value("mul i32 %s, %d", g.value("load i32, ptr addrspace(1) %%slot"), 2*b+3)
	g.line("store i32 %s, ptr addrspace(1) %%slot", g.value("add i32 %s, %s", hash, g.variable()))
	switch g.IntN(3) {
	case 0:
		g.line("store i32 %d, ptr addrspace(5) %%v%d", b, g.IntN(variables))
	case 1:
		g.line("store i32 %s, ptr addrspace(5) %%v%d", g.value("add i32 %s, %d", g.variable(), b+1), g.IntN(variables))
	}
	if b == g.blocks-1 || g.IntN(16) == 0 {
		g.line("ret void")
		return
	}
	choice := "%id"
	if g.IntN(6) >= g.divergence {
		if choice = "%n"; g.acrossLanes {
			steps = g.value("call i32 @llvm.amdgcn.readfirstlane.i32(i32 %s)", steps)
		}
	}
	choice = g.value("lshr i32 %s, 28", g.value("mul i32 %s, %d", g.value("add i32 %s, %s", choice, steps), g.Int32()|1))
	g.terminator(b, choice, g.value("icmp ult i32 %s, 24", steps))
}

// terminator goes forwards unless there is time left.
func (g *generator) terminator(b int, choice, timeLeft string) {
	forwards := b + 1 + g.IntN(min(3, g.blocks-b-1))
	switch g.IntN(6) {
	case 0:
		g.line("br label %%b%d", forwards)
	case 1:
		g.line("switch i32 %s, label %%b%d [", g.value("select i1 %s, i32 %s, i32 -9", timeLeft, g.value("sub i32 %s, 4", choice)), forwards)
		to := forwards
		for _, c := range slices.Sorted(slices.Values(g.Perm(16)[:g.IntN(14)])) {
			if g.IntN(2) == 0 {
				to = g.IntN(g.blocks)
			}
			g.line("i32 %d, label %%b%d", c-4, to)
		}
		g.line("]")
	default:
		taken := g.value("and i1 %s, %s", timeLeft, g.value("icmp ult i32 %s, 9", choice))
		g.line("br i1 %s, label %%b%d, label %%b%d", taken, min(max(b-4+g.IntN(10), 0), g.blocks-1), forwards)
	}
}

// Promote turns allocas that are only loaded and stored into values.
func Promote(s *analysis.Set) {
	var updater cfg.Updater
	s.Func.RemoveUnreachable()
	values := Values(s.Func)
	for _, cell := range values {
		if cell.Op != ir.OpAlloca {
			continue
		}
		accesses := slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return !v.IsPlainAccess() || v.Args[0] != cell })
		updater.Begin(s, cell.AllocatedType())
		for _, v := range accesses {
			if v.Op == ir.OpStore {
				updater.Define(v.Block, v.Args[1])
			}
		}
		var current *ir.Value
		for i, v := range accesses {
			if v.Op == ir.OpStore {
				current = v.Args[1]
				v.Remove()
				continue
			}
			if i == 0 || accesses[i-1].Block != v.Block {
				current = updater.AtStart(v.Block)
			}
			v.ReplaceWith(current)
		}
	}
	s.Func.Sweep()
	s.ValuesChanged()
}
