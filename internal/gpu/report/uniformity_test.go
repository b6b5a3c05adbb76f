package report_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/gpu/report"
	"github.com/simtc/simtc/internal/testenv"
)

func TestUniformityIsPrintedAsByLLVM(t *testing.T) {
	opt := testenv.Tool(t, "opt-22")
	for _, source := range []string{
		"define amdgpu_kernel void @k(i32 %n) {\nret void\n}",
		`define i32 @f(i32 %limit, i1 inreg %c) {
start:
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %latch]
  %next = add i32 %i, 1
  br label %latch
latch:
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %0
0:
  %twice = shl i32 %i, 1
  ret i32 %twice
}`,
	} {
		command := exec.CommandContext(t.Context(), opt, "-mtriple=amdgcn", "-passes=print<uniformity>", "-disable-output")
		command.Stdin = strings.NewReader(source)
		want, err := command.CombinedOutput()
		if err != nil {
			t.Fatal(err, string(want))
		}
		if got := report.Uniformity(cfgtest.Read(t, "gfx900", source)); got != string(want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
