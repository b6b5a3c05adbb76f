package hunt

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Verdict is what made-up runs say of a kernel's code. The greater of two is the one that counts.
type Verdict uint8

// The verdicts.
const (
	Idle      Verdict = iota // no run ended with memory written
	Unsettled                // the results differ, but the kernel races, uses what is undefined or magnifies roundings
	AsOther                  // likewise, but the reference compiler's code leaves the same as ours
	Rounded                  // only undefined words differ, and floats by little
	Same                     // every bit is the interpreter's
	Wrong
)

func (v Verdict) String() string {
	return [...]string{"idle", "unsettled", "as the reference", "rounded", "same", "WRONG"}[v]
}

// A Subject is a module of real kernels, which come with no inputs, and its code for a chip.
type Subject struct {
	Module    *ir.Module
	Reference Executor // another compiler's code, if there is any
	Race      Race     // against that, on the latest launch that settled a kernel

	source  []byte
	chip    *target.Chip
	compile Compiler
	code    Executor
	exact   *Subject
}

// A Race is the modelled cycles of our code and of the reference's for one launch. Both are 0 if it did not take place.
type Race struct{ Ours, Theirs uint64 }

// NewSubject compiles a module.
func NewSubject(ctx context.Context, source []byte, chip *target.Chip, compile Compiler) (*Subject, error) {
	module, err := read(source, chip)
	if err != nil {
		return nil, err
	}
	code, err := compile(ctx, source, chip)
	if err != nil {
		return nil, err
	}
	emulator, err := Emulator(code)
	return &Subject{Module: module, source: source, chip: chip, compile: compile, code: emulator}, err
}

// Judge tries launches of a kernel until that many have settled the matter, or one goes wrong. The text explains the verdict.
func (s *Subject) Judge(ctx context.Context, kernel *ir.Func, runs int, search *Search) (verdict Verdict, why string) {
	if search.elements == nil {
		search.elements = make([]ir.Type, len(kernel.Params))
	}
	why, s.Race = search.why, Race{}
	for n := search.first; n < recipes && runs > 0 && verdict != Wrong; n++ {
		v, detail := s.try(ctx, s.invent(ctx, kernel, n, search.elements))
		if v >= Rounded {
			runs--
		}
		if v > verdict || why == "" {
			verdict, why = v, fmt.Sprintf("launch %d: %s", n, detail)
		}
		if verdict == Idle {
			search.first, search.why = n+1, why
		}
	}
	return verdict, why
}

// A Search keeps what has been learnt of a kernel's inputs, for another chip or level. The zero value knows nothing.
type Search struct {
	first    int       // the launches before it are idle
	why      string    // they are
	elements []ir.Type // by parameter: the floats that its buffer holds, if any
}

// invent returns the nth launch. A short run first shows which buffers hold floats.
func (s *Subject) invent(ctx context.Context, kernel *ir.Func, n int, elements []ir.Type) exec.Launch {
	launch := func() exec.Launch { return newRecipe(n).launch(kernel, elements, rand.New(rand.NewPCG(uint64(n), 0))) }
	probe := launch()
	probe.MaxSteps /= 20
	_, _ = interp.Watch(ctx, s.Module, probe, s.chip, func(t interp.Touch) { // even a run that faults tells something
		if v := t.Instruction; v.Op == ir.OpLoad && v.Type.IsFloat() {
			if i := argumentOf(t, probe.Args); i >= 0 {
				elements[i] = v.Type.Elem()
			}
		}
	})
	return launch()
}

func (s *Subject) try(ctx context.Context, launch exec.Launch) (Verdict, string) {
	want, stats, err := interpreter(s.Module, s.chip, nil).Run(ctx, launch)
	if err != nil {
		return Idle, err.Error()
	} else if sameData(want, launch.Args) {
		return Idle, "nothing is written"
	}
	launch.MaxSteps = slowdown * (stats.Instructions + 100)
	got, ours, err := s.code.Run(ctx, launch)
	settled := func(v Verdict) (Verdict, string) {
		if s.Reference != nil {
			if _, theirs, err := s.Reference.Run(ctx, launch); err == nil {
				s.Race = Race{ours.Cycles, theirs.Cycles}
			}
		}
		return v, fmt.Sprintf("%d instructions interpreted", stats.Instructions)
	}
	if err == nil && sameData(got, want) {
		return settled(Same)
	}
	want, w := s.witness(ctx, launch)
	if err == nil {
		if err = firstFarDifference(got, want, w.stored); err == nil {
			return settled(Rounded)
		}
	}
	if w.doubt == "" && showsUndef(ctx, s.source, s.chip, launch) {
		w.doubt = "undefined values show"
	}
	if w.doubt == "" && s.exact != s && s.agreesIfExact(ctx, launch) {
		w.doubt = "it agrees once fast math is off"
	}
	if s.Reference != nil {
		if theirs, _, theirErr := s.Reference.Run(ctx, launch); theirErr == nil && sameData(got, theirs) {
			return AsOther, fmt.Sprintf("%s; %v", w.doubt, err)
		}
	}
	if w.doubt != "" {
		return Unsettled, w.doubt
	}
	return Wrong, err.Error()
}

// agreesIfExact tries a launch again on a text from which all leave to round otherwise has been taken.
func (s *Subject) agreesIfExact(ctx context.Context, launch exec.Launch) bool {
	if s.exact == nil {
		source := regexp.MustCompile(`( (fast|contract|afn|arcp|reassoc|nsz|nnan|ninf))+\b|, !fpmath !\d+|(?m)^declare .*@llvm.fmuladd.*`).ReplaceAll(s.source, nil)
		exact, err := NewSubject(ctx, bytes.ReplaceAll(source, []byte("@llvm.fmuladd."), []byte("@llvm.fma.")), s.chip, s.compile)
		if err != nil {
			return false
		}
		s.exact, exact.exact = exact, exact
	}
	verdict, _ := s.exact.try(ctx, launch)
	return verdict == Same || verdict == Rounded
}

func sameData(a, b []exec.Arg) bool {
	return slices.EqualFunc(a, b, func(x, y exec.Arg) bool { return bytes.Equal(x.Data, y.Data) })
}

// firstFarDifference passes over floats that are close, and words that the interpreter made of undef. It takes
// the types from what was stored in want.
func firstFarDifference(got, want []exec.Arg, stored map[*byte]ir.Type) error {
	for n := range want {
		x, y := got[n].Data, want[n].Data
		for at := 0; at < len(y); at++ {
			if x[at] == y[at] || stored != nil && isGarbage(y[at&^3:]) {
				continue
			}
			if !slices.ContainsFunc([]ir.Type{ir.F16, ir.F32, ir.F64}, func(t ir.Type) bool {
				start := at &^ (t.Bits()/8 - 1)
				return stored[&y[start]] == t && isClose(t, x[start:], y[start:])
			}) {
				return wordDifference(n, at&^3, x, y)
			}
		}
	}
	return nil
}

func isGarbage(word []byte) bool { return binary.LittleEndian.Uint32(word)>>16 == exec.Garbage(0)>>16 }

// isClose allows an error in the lower half of the digits. The data are of the order of 1, and so may be the terms
// of a sum that is much smaller.
func isClose(t ir.Type, a, b []byte) bool {
	value := func(data []byte) float64 {
		var padded [8]byte
		copy(padded[:t.Bits()/8], data)
		return arith.Format(t).Float(binary.LittleEndian.Uint64(padded[:]))
	}
	x, y, tolerance := value(a), value(b), [...]float64{0x1p-5, 0x1p-12, 0x1p-26}[t.Bits()/32]
	return math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= tolerance*max(1, min(math.Abs(x), math.Abs(y)))
}
