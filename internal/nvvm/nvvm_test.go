package nvvm_test

import (
	"bytes"
	"fmt"
	osexec "os/exec"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/nvvm/nvvmtest"
	"github.com/simtc/simtc/internal/testenv"
)

func TestNamesRoundTrip(t *testing.T) {
	for _, in := range nvvm.All() {
		if got := nvvm.Lookup(in.String()); got != in {
			t.Errorf("%v is found as %#x", in, uint64(got))
		}
	}
	for _, name := range []string{"llvm.nvvm.", "llvm.nvvm.fma.rn", "llvm.nvvm.fma.rn.f.p0", "llvm.fma.rn.f"} {
		if nvvm.Lookup(name) != 0 {
			t.Errorf("%s is known", name)
		}
	}
}

// LLVM must take each intrinsic, with its signature, for the chip and version that the table gives. Its
// PTX must then do what the template does.
func TestTableAgreesWithLLVM(t *testing.T) {
	llc, groups := testenv.Tool(t, "llc-22"), map[[2]int][]nvvmtest.Case{}
	for _, c := range nvvmtest.Cases() {
		sm, version := c.Needs()
		key := [2]int{max(sm, 75), max(version, 63)}
		groups[key] = append(groups[key], c)
	}
	for needs, cases := range groups {
		source := nvvmtest.Module(cases)
		command := osexec.CommandContext(t.Context(), llc, fmt.Sprint("-mcpu=sm_", needs[0]), fmt.Sprint("-mattr=+ptx", needs[1]))
		var complaints strings.Builder
		command.Stdin, command.Stderr = strings.NewReader(source), &complaints
		compiled, err := command.Output()
		if err != nil {
			t.Errorf("llc for %v: %v\n%.1000s", needs, err, &complaints)
			continue
		}
		program, err := ptx.Load("llc", compiled)
		if err != nil {
			t.Error(err)
			continue
		}
		module, err := text.Read("cases", []byte(source), text.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			got, want := c.Launch(), c.Launch()
			if _, err := interp.Run(t.Context(), module, got); err != nil {
				t.Errorf("%v: %v", c, err)
			} else if _, err := program.Run(t.Context(), want); err != nil {
				t.Errorf("LLVM's %v: %v", c, err)
			} else if !bytes.Equal(got.Args[0].Data, want.Args[0].Data) {
				t.Errorf("%v differs from LLVM's", c)
			}
		}
	}
}

func TestSubstitute(t *testing.T) {
	for text, want := range map[string]string{
		"add $0, ${1}, ${1:x};": "add <0>, <1>, <1>;",
		"$$L${:uid}: $$0":       "$L7: $0",
		"mov $2;":               "inline assembly has no operand $2",
		"mov $":                 "inline assembly has no operand $",
	} {
		got, err := nvvm.Substitute(nil, text, 2, 7, func(buf []byte, n int) []byte { return fmt.Appendf(buf, "<%d>", n) })
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
