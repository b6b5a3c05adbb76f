package openmp_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/openmp/omptest"
	"github.com/simtc/simtc/internal/testenv"
)

// A workshop is a directory in which tools run.
type workshop struct {
	*testing.T
	directory string
}

func (w workshop) output(command *exec.Cmd) string {
	w.Helper()
	command.Dir = w.directory
	output, err := command.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func (w workshop) run(line string, more ...string) string {
	w.Helper()
	words := append(strings.Fields(line), more...)
	return w.output(exec.CommandContext(w.Context(), testenv.Tool(w, words[0]), words[1:]...))
}

// buildProgram follows docs/openmp.md from a C file to ./program, for sm_80.
func buildProgram(t *testing.T, source []byte) workshop {
	path := writeSource(t, source)
	w := workshop{t, filepath.Dir(path)}
	libraries := strings.TrimSpace(w.run("llvm-config-22 --libdir"))
	testenv.File(t, filepath.Join(libraries, "libomptarget.so"))
	ptx := compile(t, clang(t, path, "sm_80", omptest.Unoptimized...), simtc.Options{Chip: "sm_80"})
	if bytes.Contains(ptx, []byte("malloc")) {
		t.Error("the PTX calls malloc")
	}
	must(t, os.WriteFile(filepath.Join(w.directory, "program.ptx"), ptx, 0o666))
	w.run("ptxas -arch=sm_80 program.ptx -o program.cubin")
	w.run("llvm-offload-binary-22 -o image.bin --image=file=program.cubin,triple=nvptx64-nvidia-cuda,arch=sm_80,kind=openmp")
	w.run("llvm-offload-wrapper-22 --kind=openmp --triple=x86_64-pc-linux-gnu -o image.bc image.bin")
	w.run("clang-22 -fopenmp --offload-arch=sm_80 --offload-host-only -nogpulib -nogpuinc -O1 -c program.c -o host.o")
	w.run("clang-22 -fopenmp host.o image.bc -lomptarget -o program", "-L"+libraries, "-Wl,-rpath,"+libraries)
	return w
}

func TestHostProgramsLink(t *testing.T) {
	if !*isThorough {
		t.Skip("needs -thorough")
	}
	for _, name := range omptest.Whole {
		t.Run(name, func(t *testing.T) { buildProgram(t, omptest.Source(name)) })
	}
}

// The stock libomptarget must accept an image, and pass what the runtime expects. The driver is a stand-in.
func TestLibomptargetLaunches(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("testdata/host.c")
	must(t, err)
	driver, err := filepath.Abs("testdata/driver.c")
	must(t, err)
	w := buildProgram(t, source)
	w.run("clang-22 -w -shared -fPIC -o libcuda.so", driver)
	program := exec.CommandContext(t.Context(), "./program")
	program.Env = []string{"LD_LIBRARY_PATH=.", "OMP_TARGET_OFFLOAD=mandatory"}
	if got, want := w.output(program), "device 0 of 1, 64 threads, counters 0 0, buffer of 0x55\ndevice 0 of 1, 64 threads\n"; got != want {
		t.Errorf("the driver saw\n%swant\n%s", got, want)
	}
}
