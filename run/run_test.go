package run_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/run"
)

const scale = `
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %data, i32 %i
  %x = load float, ptr addrspace(1) %p
  %y = fmul float %x, %factor
  store float %y, ptr addrspace(1) %p
  ret void
}`

func Example() {
	module, err := run.Interpret([]byte(scale), simtc.Options{Name: "scale.ll"})
	if err != nil {
		log.Fatal(err)
	}
	data := []float32{1, 2, 3, 4}
	launch := run.Launch{Grid: run.Dim{1}, Block: run.Dim{4}, Args: []run.Arg{run.Buffer(data), run.Value(float32(1.5))}}
	if _, err := module.Launch(context.Background(), launch); err != nil {
		log.Fatal(err)
	}
	fmt.Println(data)
	// Output: [1.5 3 4.5 6]
}

func TestModulesBehaveAlike(t *testing.T) {
	for chip, load := range map[string]func(*testing.T) (run.Module, error){
		"": func(*testing.T) (run.Module, error) {
			return run.Interpret([]byte(scale), simtc.Options{Name: "scale.ll"})
		},
		"gfx900": func(t *testing.T) (run.Module, error) {
			return run.Emulate("scale.o", amdtest.Run(t, []byte(scale), "llc-22", "-mcpu=gfx900", "-filetype=obj"))
		},
	} {
		t.Run(chip, func(t *testing.T) {
			module, err := load(t)
			if err != nil || module.Chip() != chip {
				t.Fatal(module, err)
			}
			data := []float32{1, 2, 3}
			launch := run.Launch{Grid: run.Dim{1}, Block: run.Dim{3}, Args: []run.Arg{run.Buffer(data), run.Value(float32(2))}}
			if stats, err := module.Launch(t.Context(), launch); err != nil || stats.Cycles == 0 || !slices.Equal(data, []float32{2, 4, 6}) {
				t.Errorf("got %v, %+v, %v", data, stats, err)
			}

			var fault *run.Fault
			launch.Block = run.Dim{4}
			if _, err := module.Launch(t.Context(), launch); !errors.As(err, &fault) || fault.Thread[0] != 3 || fault.Function != "scale" {
				t.Errorf("want a fault of thread 3, got %v", err)
			}
			launch.MaxSteps = 1
			if _, err := module.Launch(t.Context(), launch); !errors.Is(err, run.ErrStepLimit) {
				t.Errorf("want the step limit, got %v", err)
			}
			launch.Args[1] = run.Value(2.0)
			if _, err := module.Launch(t.Context(), launch); err == nil || errors.As(err, &fault) {
				t.Errorf("a double for a float must be refused before the launch, got %v", err)
			}
		})
	}
}

// LLVM's own layout would put the second field at 4, and give a buffer resource 64 bits.
func TestInterpretsWithTheLayoutOfAChip(t *testing.T) {
	const body = ` void @k(ptr addrspace(1) %p) {
		%field = getelementptr { i32, i64 }, ptr addrspace(1) %p, i32 0, i32 1
		store i32 3, ptr addrspace(1) %field
		`
	for _, c := range []struct{ chip, source string }{
		{"", "define amdgpu_kernel" + body + "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 4, i32 0)"},
		{"", "define ptx_kernel" + body + "call i32 @llvm.nvvm.activemask()"},
		{"gfx900", "define amdgpu_kernel" + body},
		{"sm_80", "define ptx_kernel" + body},
	} {
		data := make([]int32, 4)
		module, err := run.Interpret([]byte(c.source+"\nret void }"), simtc.Options{Chip: c.chip})
		if err == nil {
			_, err = module.Launch(t.Context(), run.Launch{Grid: run.Dim{1}, Block: run.Dim{1}, Args: []run.Arg{run.Buffer(data)}})
		}
		if err != nil || data[2] != 3 {
			t.Errorf("%s\nfor %q: got %v, %v", c.source, c.chip, data, err)
		}
	}
}
