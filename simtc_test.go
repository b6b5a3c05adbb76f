package simtc_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

func ExampleCompile() {
	source, err := os.ReadFile("examples/saxpy.ll")
	if err != nil {
		log.Fatal(err)
	}
	program, err := simtc.Compile(context.Background(), source, simtc.Options{Chip: "gfx900"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s for %s\n", program.Code[1:4], program.Chip)
	// Output: ELF for gfx900
}

func ExampleError() {
	const source = "define i64 @f(i32 %x) {\n  ret i64 %x\n}"
	_, err := simtc.Compile(context.Background(), []byte(source), simtc.Options{Chip: "sm_80", Name: "k.ll"})
	if e, ok := errors.AsType[*simtc.Error](err); ok {
		fmt.Println(e.File, e.Line, e.Func)
	}
	// Output: k.ll 2 f
}

func TestOptionsAreChecked(t *testing.T) {
	for want, o := range map[string]simtc.Options{
		"did you mean gfx900?": {Chip: "gfx090"},
		`feature "wave32"`:     {Chip: "gfx900", Features: []string{"wave32"}},
		"none of those":        {Chip: "gfx900", Level: 9},
	} {
		_, err := simtc.Compile(t.Context(), nil, o)
		if e, ok := errors.AsType[*simtc.OptionError](err); !ok || !strings.Contains(e.Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// TestCallsAreIndependent holds code from workers that have been used for other inputs and chips against that of
// new ones. SIMTC_IR may name more inputs, for AMD.
func TestCallsAreIndependent(t *testing.T) {
	type call struct {
		source, chip string
	}
	var calls []call
	chips := simtc.Chips()
	for seed := range 2 * len(chips) {
		chip := chips[seed*7%len(chips)]
		calls = append(calls, call{string(randkernel.New(uint64(seed), target.Lookup(chip)).Text()), chip})
	}
	for _, source := range testenv.Files(t, "SIMTC_IR") {
		calls = append(calls, call{string(source), "gfx900"})
	}
	compile := func(c call) string {
		program, err := simtc.Compile(t.Context(), []byte(c.source), simtc.Options{Chip: c.chip})
		if err != nil {
			return err.Error()
		}
		return string(program.Code)
	}
	want := map[call]string{}
	for _, c := range calls {
		runtime.GC() // two collections empty a sync.Pool
		runtime.GC()
		want[c] = compile(c)
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for c, code := range want {
				if compile(c) != code {
					t.Errorf("the code for %s depends on earlier calls:\n%.300s", c.chip, c.source)
				}
			}
		})
	}
	group.Wait()
}

func TestSourceIsLetGo(t *testing.T) {
	for _, chip := range []string{"gfx900", "sm_80", "gfx900"} {
		source := bytes.Clone(randkernel.New(1, target.Lookup(chip)).Text())
		held := weak.Make(&source[0])
		program, err := simtc.Compile(t.Context(), source, simtc.Options{Chip: chip})
		if runtime.GC(); err != nil || held.Value() != nil {
			t.Errorf("%s: the source is still held, or: %v", chip, err)
		}
		runtime.KeepAlive(program)
	}
}

func TestOnlyCardsNeedPurego(t *testing.T) {
	packages, err := exec.Command(testenv.Tool(t, "go"), "list", "-deps", ".", "./kernel", "./run").Output()
	if err != nil || bytes.Contains(packages, []byte("purego")) || bytes.Contains(packages, []byte("runtime/cgo")) {
		t.Errorf("%v\n%s", err, packages)
	}
}

// BenchmarkCompileAgain is what a JIT pays for a small kernel.
func BenchmarkCompileAgain(b *testing.B) {
	source, err := os.ReadFile("examples/saxpy.ll")
	b.ReportAllocs()
	for err == nil && b.Loop() {
		_, err = simtc.Compile(b.Context(), source, simtc.Options{Chip: "gfx900"})
	}
	if err != nil {
		b.Fatal(err)
	}
}
