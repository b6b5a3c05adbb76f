package amdgpu_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// passing returns a kernel that loads arguments, calls a function and stores its result; that function's declaration;
// and its definition, which stores the arguments. Each parameter is a type and its attributes, after a semicolon.
func passing(result string, params ...string) (caller, declaration, callee string) {
	const slot = "  %%at%d = getelementptr [8192 x i8], ptr addrspace(1) %%%s, i32 0, i32 %d\n"
	var loads, stores strings.Builder
	list := []string{"ptr addrspace(1) %own"}
	for i, param := range params {
		typ, attrs, _ := strings.Cut(param, ";")
		list = append(list, fmt.Sprintf("%s %s %%a%d", typ, attrs, i))
		fmt.Fprintf(&loads, slot, i, map[bool]string{true: "in", false: "mine"}[strings.Contains(attrs, "inreg")], 64*i)
		fmt.Fprintf(&stores, slot, i, "own", 64*i)
		if pointee, ok := strings.CutPrefix(attrs, "byval"); ok {
			typ = strings.Trim(pointee, "()")
			fmt.Fprintf(&loads, "  %%a%d = alloca %s, addrspace(5)\n  %%x%[1]d = load %[2]s, ptr addrspace(1) %%at%[1]d\n", i, typ)
			fmt.Fprintf(&loads, "  store %s %%x%d, ptr addrspace(5) %%a%[2]d\n", typ, i)
			fmt.Fprintf(&stores, "  %%x%d = load %s, ptr addrspace(5) %%a%[1]d\n  store %[2]s %%x%[1]d, ptr addrspace(1) %%at%[1]d\n", i, typ)
			continue
		}
		fmt.Fprintf(&loads, "  %%a%d = load %s, ptr addrspace(1) %%at%[1]d, align 16\n", i, typ)
		fmt.Fprintf(&stores, "  store %s %%a%d, ptr addrspace(1) %%at%[2]d, align 16\n", typ, i)
	}
	signature := fmt.Sprintf("%s @f(%s)", result, strings.Join(list, ", "))
	caller = fmt.Sprintf(`define amdgpu_kernel void @k(ptr addrspace(1) %%in, ptr addrspace(1) %%out) "amdgpu-flat-work-group-size"="1,128" {
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%group = call i32 @llvm.amdgcn.workgroup.id.x()
  %%key = or i32 %%id, %%group
  %%runs = icmp ult i32 %%id, 32
  br i1 %%runs, label %%call, label %%done
call:
  %%mine = getelementptr [16 x i8], ptr addrspace(1) %%in, i32 %%key
  %%own = getelementptr [2048 x i8], ptr addrspace(1) %%out, i32 %%id
%s  %%r = call %s
  %%last = getelementptr i8, ptr addrspace(1) %%own, i32 1792
  store %s %%r, ptr addrspace(1) %%last, align 16
  br label %%done
done:
  ret void
}
`, &loads, signature, result)
	callee = fmt.Sprintf("define hidden %s \"amdgpu-agpr-alloc\"=\"0\" {\n  %%r = load %s, ptr addrspace(1) %%own, align 16\n%s  ret %[2]s %%r\n}\n", signature, result, &stores)
	return caller, "declare hidden " + signature, callee
}

func TestCallsToAndFromLLVM(t *testing.T) {
	for name, signature := range map[string][]string{
		"small":   {"{i8, <3 x i16>, i64}", "i8;signext", "i16;zeroext", "i16", "<2 x i16>", "<3 x i16>", "<4 x i8>", "<3 x i8>", "i48", "i128", "{i8, i64}"},
		"stacked": {"<32 x i32>", "<16 x i32>", "<6 x i64>", "i64", "i8", "<3 x i16>", "ptr addrspace(5);byval([5 x i32])", "i64"},
		"scalar":  {"[40 x i32]", "i32;inreg", "i64;inreg", "i32", "<2 x i32>;inreg", "i16;inreg", "<16 x i32>;inreg", "i32"},
	} {
		caller, declaration, callee := passing(signature[0], signature[1:]...)
		for _, chip := range chipsNamed(t, "gfx803 gfx900 gfx942 gfx1030 gfx1100 gfx1201") {
			t.Run(name+"/"+chip.Name, func(t *testing.T) {
				byLLVM := func(source string) []byte {
					return amdtest.Run(t, []byte(source), "llc-22", "-mtriple="+target.AMD.Triple(), "-mcpu="+chip.Name, "-filetype=obj")
				}
				agreeWhenLinked(t, chip, caller+callee, relocatable(t, chip, caller+declaration), byLLVM(callee))
				if name == "scalar" && !chip.Has(target.ArchitectedScratch) {
					return // LLVM's callers overwrite the scratch resource with the arguments
				}
				// LLVM gives a kernel no more registers than its own module uses.
				roomy := strings.Replace(caller, "ret void", `call void asm sideeffect "", "~{v127},~{s89}"()`+"\nret void", 1)
				agreeWhenLinked(t, chip, caller+callee, byLLVM(roomy+declaration), relocatable(t, chip, callee))
			})
		}
	}
}
