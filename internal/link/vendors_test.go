package link_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/testenv"
	"github.com/simtc/simtc/run"
)

// A vendor has a maths library, whose files are in a folder that an environment variable names.
type vendor struct {
	variable, chip, triple, convention, function string
	files                                        []string
}

var (
	nvidia = vendor{"SIMTC_LIBDEVICE", "sm_80", "nvptx64-nvidia-cuda", "ptx_kernel", "__nv_%s", []string{"libdevice.10"}}
	amd    = vendor{"SIMTC_ROCM_BITCODE", "gfx900", "amdgcn-amd-amdhsa", "amdgpu_kernel", "__ocml_%s_f64", []string{
		"ocml", "ockl", "oclc_isa_version_900", "oclc_daz_opt_off", "oclc_finite_only_off", "oclc_unsafe_math_off", "oclc_correctly_rounded_sqrt_on",
	}}
)

func (v vendor) read(t testing.TB, name string) []byte {
	if os.Getenv(v.variable) == "" {
		t.Skipf("%s does not name the folder of %s.bc", v.variable, name)
	}
	return testenv.Read(t, filepath.Join(os.Getenv(v.variable), name+".bc"))
}

// kernel returns one that applies a function to an array, in place.
func (v vendor) kernel(function string, arity int) []byte {
	name, params := fmt.Sprintf(v.function, function), strings.Repeat("double %x, ", arity)
	return fmt.Appendf(nil, `target triple = %q
		declare double @%s(%s)
		define %s void @k(ptr addrspace(1) %%data, i32 %%i) {
			%%p = getelementptr double, ptr addrspace(1) %%data, i32 %%i
			%%x = load double, ptr addrspace(1) %%p
			%%y = call double @%[2]s(%[3]s)
			store double %%y, ptr addrspace(1) %%p
			ret void
		}`, v.triple, name, strings.TrimSuffix(params, ", "), v.convention)
}

func TestVendorsMaths(t *testing.T) {
	for _, v := range []vendor{nvidia, amd} {
		t.Run(v.chip, func(t *testing.T) {
			var libraries []*link.Library
			for _, name := range v.files {
				if _, err := input.Read(name, v.read(t, name), input.Options{}); err != nil {
					t.Error(err)
				}
				libraries = append(libraries, open(t, name, string(v.read(t, name))))
			}
			for _, f := range []struct {
				name  string
				arity int
				want  func(float64) float64
			}{
				{"sin", 1, math.Sin}, {"erf", 1, math.Erf},
				{"pow", 2, func(x float64) float64 { return math.Pow(x, x) }},
				{"lgamma", 1, func(x float64) float64 { y, _ := math.Lgamma(x); return y }},
			} {
				for _, module := range v.load(t, v.kernel(f.name, f.arity), libraries) {
					compare(t, f.name, module, f.want)
				}
			}
		})
	}
}

// load returns a kernel on the interpreter and on the emulator.
func (v vendor) load(t *testing.T, src []byte, libraries []*link.Library) []run.Module {
	interpreted, err := run.Interpret(src, simtc.Options{Name: "k.ll", Libraries: libraries})
	if err != nil {
		t.Fatal(err)
	}
	program, err := simtc.Compile(t.Context(), src, simtc.Options{Chip: v.chip, Libraries: libraries, Verify: true})
	if err != nil {
		t.Error(err)
		return []run.Module{interpreted}
	}
	emulated, err := run.Emulate("k", program.Code)
	if err != nil {
		t.Fatal(err)
	}
	return []run.Module{interpreted, emulated}
}

func compare(t *testing.T, name string, module run.Module, want func(float64) float64) {
	data := []float64{1e-9, 0.3, 0.9, 2.5, 7.25, 100.5, 1e12}
	for i, x := range data {
		launch := run.Launch{Grid: run.Dim{1}, Block: run.Dim{1}, Args: []run.Arg{run.Buffer(data), run.Value(int32(i))}}
		if _, err := module.Launch(t.Context(), launch); err != nil {
			t.Fatal(err)
		}
		if y := want(x); data[i] != y && !(math.Abs(data[i]-y) <= 1e-13*math.Abs(y)) {
			t.Errorf("on %q, %s(%g) = %g, want %g", module.Chip(), name, x, data[i], y)
		}
	}
}

// BenchmarkLibdevice opens the library and links one function.
func BenchmarkLibdevice(b *testing.B) {
	code, src := nvidia.read(b, nvidia.files[0]), nvidia.kernel("sin", 1)
	for b.Loop() {
		m, err := input.Read("k.ll", src, input.Options{})
		if err != nil {
			b.Fatal(err)
		}
		library, err := link.Open("libdevice", code)
		if err == nil {
			err = link.Link(m, []*link.Library{library}, link.Options{})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
