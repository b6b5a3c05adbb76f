package amdgpu_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// agreeWhenLinked compares the interpreter's results for a whole program with those of objects that make it up.
func agreeWhenLinked(t *testing.T, chip *target.Chip, whole string, objects ...[]byte) {
	t.Helper()
	args := []string{"-shared", "-Bsymbolic", "-o", "-"}
	for _, object := range objects {
		path := filepath.Join(t.TempDir(), "part.o")
		if err := os.WriteFile(path, object, 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	linked, err := amd.Load(amdtest.Run(t, nil, "ld.lld-22", args...))
	if err != nil {
		t.Fatal(err)
	}
	module, err := text.Read("", []byte(whole), text.Options{Vendor: target.AMD})
	if err != nil {
		t.Fatal(err)
	}
	trial := interptest.Trial{Chip: chip}
	want, launch := trial.Run(t, module), trial.Prepare(t, module)
	launch.Args = interptest.Clone(launch.Args)
	if _, err := linked.Run(t.Context(), launch); err != nil {
		t.Fatal(err)
	}
	trial.Compare(t, launch.Args, want)
}

func relocatable(t *testing.T, chip *target.Chip, source string) []byte {
	t.Helper()
	return compile(t, []byte(source), options(chip, simtc.Relocatable))
}

func TestWeakFunctionIsReplaced(t *testing.T) {
	const kernel = `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %x = call i32 @place()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %x, ptr addrspace(1) %p
  ret void
}
`
	const weak = "define weak hidden i32 @place() {\n  ret i32 0\n}"
	const strong = `define hidden i32 @place() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = shl i32 %group, 7
  %x = add i32 %first, %id
  ret i32 %x
}`
	for _, chip := range chipsNamed(t, "gfx900 gfx1201") {
		agreeWhenLinked(t, chip, kernel+strong, relocatable(t, chip, kernel+weak), relocatable(t, chip, strong))
	}
}
