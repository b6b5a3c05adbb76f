package nvptx_test

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/nvvm/nvvmtest"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// The legalizer's tests run every generic op through this back end. These cover the rest.

func read(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, err := text.Read("test.ll", []byte(source), text.Options{Vendor: target.NVIDIA})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compile(t testing.TB, source, chip string, level pipeline.Level) ([]byte, error) {
	t.Helper()
	job := pipeline.Job{Context: t.Context(), Module: read(t, source), Chip: target.Lookup(chip), Level: level, Verify: true}
	return job.Compile(pipeline.Assembly)
}

func mustCompile(t testing.TB, source, chip string, level pipeline.Level) []byte {
	t.Helper()
	code, err := compile(t, source, chip, level)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func load(t *testing.T, code []byte) *ptx.Program {
	t.Helper()
	program, err := ptx.Load("test.ptx", code)
	if err != nil {
		t.Fatalf("%v\n%s", err, code)
	}
	return program
}

func emulate(t *testing.T, program *ptx.Program, launch exec.Launch) []exec.Arg {
	t.Helper()
	launch.Args = interptest.Clone(launch.Args)
	if _, err := program.Run(t.Context(), launch); err != nil {
		t.Fatal(err)
	}
	return launch.Args
}

func assemble(t *testing.T, code []byte, chip string) {
	t.Run("ptxas", func(t *testing.T) {
		ptxas, file := testenv.Tool(t, "ptxas"), filepath.Join(t.TempDir(), "test.ptx")
		if err := os.WriteFile(file, code, 0o600); err != nil {
			t.Fatal(err)
		}
		if out, err := osexec.CommandContext(t.Context(), ptxas, "-O0", "-c", "-arch="+chip, "-o", file+".o", file).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	})
}

// TestFiles runs each file's kernel, unless it says "; not run", and compares with the interpreter. The PTX
// without optimization must have the text of each "; want" line, and not that of an "; unwanted" line.
func TestFiles(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.ll")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			contents, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			source := string(contents)
			code := mustCompile(t, source, "sm_80", pipeline.None)
			for line := range strings.Lines(source) {
				verb, text, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, ";")), " ")
				if (verb == "want" || verb == "unwanted") && strings.Contains(string(code), text) != (verb == "want") {
					t.Errorf("%s %q in:\n%s", verb, text, code)
				}
			}
			if assemble(t, code, "sm_80"); strings.Contains(source, "; not run") {
				return
			}
			var trial interptest.Trial
			trial.Launch = trial.Prepare(t, read(t, source))
			want := trial.Run(t, read(t, source))
			trial.Compare(t, emulate(t, load(t, code), trial.Launch), want)
			trial.Compare(t, emulate(t, load(t, mustCompile(t, source, "sm_80", pipeline.Full)), trial.Launch), want)
		})
	}
}

func TestIntrinsics(t *testing.T) {
	cases := nvvmtest.Cases()
	source := nvvmtest.Module(cases)
	m, code := read(t, source), mustCompile(t, source, "sm_90", pipeline.Full)
	assemble(t, code, "sm_90")
	program := load(t, code)
	for _, c := range cases {
		t.Run(c.Kernel, func(t *testing.T) {
			want := c.Launch()
			if _, err := interp.Run(t.Context(), m, want); err != nil {
				t.Fatal(err)
			}
			interptest.Trial{}.Compare(t, emulate(t, program, c.Launch()), want.Args)
		})
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"@a = global ptr @b\n@b = global ptr @a":                                            "in a cycle",
		"@s = addrspace(3) global i32 1":                                                    "shared memory cannot be initialized",
		"@p = addrspace(5) global i32 1":                                                    "no variables in address space 5",
		"define ptx_kernel i32 @k() { ret i32 0 }":                                          "cannot return a value",
		"define void @f(ptr addrspace(4) %p) { store i32 1, ptr addrspace(4) %p ret void }": "a store to constant memory",
		`define void @f() { call void asm sideeffect "add $3;", ""() ret void }`:            "no operand $3",
	} {
		if _, err := compile(t, source, "sm_80", pipeline.None); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	source := nvvmtest.Module(nvvmtest.Cases())
	for b.Loop() {
		mustCompile(b, source, "sm_90", pipeline.None)
	}
}
