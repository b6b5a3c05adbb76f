package legalize_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/nvptx"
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
	legalize.Signatures(m, chip)
	var l legalize.Legalizer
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
			err = legalize.Check(f, chip)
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
	spelling := []string{"T", s.operand, "R", cmp.Or(s.result, s.operand), ";", "\n"}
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

var inputs = map[ir.Type][]byte{}

// trialFor returns the launch of a snippet on a type.
func trialFor(operand string) interptest.Trial {
	const bytes = 128 * 512
	element := elementOf(operand)
	if inputs[element] == nil {
		inputs[element] = interptest.Seeded(rand.New(rand.NewPCG(*seed, 1)), element, bytes)
	}
	args := []exec.Arg{{Kind: exec.Buffer, Data: inputs[element]}, {Kind: exec.Buffer, Data: make([]byte, bytes)}}
	for i := range args[1].Data {
		args[1].Data[i] = 0x5a
	}
	return interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{128, 1, 1}, Args: args}, Element: element}
}

// run interprets legal IR; for NVIDIA it emulates its PTX, which tests the back end on every op as well.
func run(t *testing.T, trial interptest.Trial, m *ir.Module, chip *target.Chip) []exec.Arg {
	t.Helper()
	if chip.Vendor != target.NVIDIA {
		return trial.Run(t, m)
	}
	out := nvptx.NewModule(m, chip)
	var e nvptx.Emitter
	var s analysis.Set
	for _, f := range m.Definitions() {
		s.Reset(f, chip)
		e.Emit(out, &s)
	}
	program, err := ptx.Load("test.ptx", out.Finish())
	if trial.Args = interptest.Clone(trial.Args); err == nil {
		_, err = program.Run(t.Context(), trial.Launch)
	}
	if err != nil {
		t.Fatal(err)
	}
	return trial.Args
}

// check fails unless the snippet computes the same before and after legalization for each of the chips.
func (s snippet) check(t *testing.T, chips ...string) {
	t.Helper()
	t.Run(s.operand+" "+s.result+" "+s.body, func(t *testing.T) {
		trial := trialFor(s.operand)
		trial.Element, trial.ULPs = elementOf(cmp.Or(s.result, s.operand)), s.ulps
		var want []exec.Arg
		for _, name := range chips {
			chip := target.Lookup(name)
			m := read(t, chip, s.source(chip))
			if want == nil || chip.Vendor == target.NVIDIA && strings.HasPrefix(s.operand, "ptr") { // whose size differs
				want = trial.Run(t, m)
			}
			t.Cleanup(func() {
				if t.Failed() && *show {
					t.Logf("for %s:\n%s", name, text.Write(m))
				}
			})
			mustLegalize(t, m, chip)
			trial.Compare(t, run(t, trial, m, chip), want)
		}
	})
}
