package legalize

import (
	"flag"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

var (
	seed = flag.Uint64("seed", 0, "of the inputs")
	show = flag.Bool("show", false, "print the legalized IR of a test that fails")
)

// chips has a chip for each table, and one without arithmetic on halves.
var chips = []string{"gfx900", "tahiti", "sm_80"}

func read(t testing.TB, chip *target.Chip, source string) *ir.Module {
	t.Helper()
	m, err := text.Read("test.ll", []byte(source), text.Options{Vendor: chip.Vendor})
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return m
}

func legalizeModule(m *ir.Module, chip *target.Chip) (err error) {
	defer ir.Catch(&err)
	Signatures(m, chip)
	var l Legalizer
	var s analysis.Set
	for _, f := range m.Definitions() {
		s.Reset(f, chip)
		l.Run(&s)
	}
	return nil
}

func mustLegalize(t testing.TB, m *ir.Module, chip *target.Chip) {
	t.Helper()
	err := legalizeModule(m, chip)
	if err == nil {
		err = ir.Verify(m)
	}
	for _, f := range m.Definitions() {
		if err == nil {
			err = Check(f, chip)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

// A snippet computes %r from %x, %y and %z, in each of 128 threads. %in and %out point to 512 bytes of its own.
type snippet struct {
	operand, result string // types; T and R in the body stand for them
	body            string // lines, separated by semicolons
	ulps            uint64
	globals         string
	attributes      string
}

func (s snippet) source(chip *target.Chip) string {
	if s.result == "" {
		s.result = s.operand
	}
	spelling := []string{"T", s.operand, "R", s.result, ";", "\n"}
	if chip.Vendor == target.NVIDIA {
		spelling = append(spelling, "amdgpu_kernel", "ptx_kernel", "amdgcn.workitem.id", "nvvm.read.ptx.sreg.tid", ", addrspace(5)", "", " addrspace(5)", "")
	}
	return strings.NewReplacer(spelling...).Replace(s.globals + `
define amdgpu_kernel void @k(ptr addrspace(1) %input, ptr addrspace(1) %output) ` + s.attributes + ` {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in = getelementptr [512 x i8], ptr addrspace(1) %input, i32 %id
  %out = getelementptr [512 x i8], ptr addrspace(1) %output, i32 %id
  %py = getelementptr i8, ptr addrspace(1) %in, i32 128
  %pz = getelementptr i8, ptr addrspace(1) %in, i32 256
  %x = load T, ptr addrspace(1) %in, align 16
  %y = load T, ptr addrspace(1) %py, align 16
  %z = load T, ptr addrspace(1) %pz, align 16
` + s.body + `
  store R %r, ptr addrspace(1) %out, align 16
  ret void
}
!0 = !{float 2.5}
`)
}

// elementOf returns the type that seeds, or compares, a buffer of a type.
func elementOf(spelling string) ir.Type {
	for name, t := range map[string]ir.Type{"half": ir.F16, "bfloat": ir.BF16, "float": ir.F32, "double": ir.F64, "i8": ir.I8, "i16": ir.I16, "i64": ir.I64, "i128": ir.I64} {
		if spelling == name || strings.HasSuffix(spelling, " "+name+">") {
			return t
		}
	}
	return ir.I32
}

// check fails unless the snippet computes the same before and after legalization for each of the chips.
func (s snippet) check(t *testing.T, chips ...string) {
	t.Helper()
	t.Run(s.operand+" "+s.result+" "+s.body, func(t *testing.T) {
		result := s.result
		if result == "" {
			result = s.operand
		}
		for _, name := range chips {
			chip := target.Lookup(name)
			m := read(t, chip, s.source(chip))
			trial := interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{128, 1, 1}}, Element: elementOf(s.operand), Seed: *seed}
			trial.Launch = trial.Prepare(t, m)
			want := trial.Run(t, m)
			t.Cleanup(func() {
				if t.Failed() && *show {
					t.Logf("for %s:\n%s", name, text.Write(m))
				}
			})
			mustLegalize(t, m, chip)
			got := trial.Run(t, m)
			trial.Element, trial.ULPs = elementOf(result), s.ulps
			trial.Compare(t, got, want)
		}
	})
}
