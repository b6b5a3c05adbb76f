package startup_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/hunt"
)

// The second function traps if the first has run.
const source = `
@state = internal addrspace(1) global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @second, ptr null }, { i32, ptr, ptr } { i32 1, ptr @first, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @second, ptr null }, { i32, ptr, ptr } { i32 9, ptr @first, ptr null }]
define internal void @first() {
  store volatile i32 1, ptr addrspace(1) @state
  ret void
}
define internal void @second() {
  %state = load volatile i32, ptr addrspace(1) @state
  %right = icmp eq i32 %state, 1
  br i1 %right, label %trap, label %done
trap:
  call void @llvm.trap()
  unreachable
done:
  ret void
}`

func TestKernelsCallInOrder(t *testing.T) {
	for _, level := range []simtc.Level{simtc.O0, simtc.O2} {
		program, err := simtc.Compile(t.Context(), []byte(source), simtc.Options{Chip: "gfx900", Level: level, Verify: true})
		if err != nil {
			t.Fatal(err)
		}
		run, err := hunt.Emulator(program.Code)
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range []string{"init", "fini"} {
			_, err := run(t.Context(), exec.Launch{Kernel: "amdgcn.device." + kind, Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{1, 1, 1}})
			if err == nil || !strings.Contains(err.Error(), "trapped") {
				t.Errorf("%s did not reach the trap: %v", kind, err)
			}
			if !regexp.MustCompile(`(?s)\.kind.` + kind).Match(program.Code) {
				t.Errorf("no kernel is of the kind %s", kind)
			}
		}
	}
}
