package amdgpu_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/matrix/matrixtest"
	"github.com/simtc/simtc/internal/target"
)

// A file in testdata starts with lines that say what to expect of it:
//
//	; chips: gfx900 gfx1100:wave64     the chips for the lines that follow; "all" is every AMD chip
//	; has: REGEXP                      the assembly matches it, after the previous match
//	; lacks: REGEXP                    it matches nowhere
//	; error: TEXT                      the compilation fails with this in its message
//	; runs                             the only kernel does on the emulator what it does on the interpreter
func TestFiles(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.ll")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split(string(source), "; chips: ")[1:] {
			names, directives, _ := strings.Cut(section, "\n")
			for _, chip := range chipsNamed(t, names) {
				t.Run(filepath.Base(file)+"/"+amdtest.Name(chip), func(t *testing.T) { expect(t, source, chip, directives) })
			}
		}
	}
}

func chipsNamed(t *testing.T, names string) (chips []*target.Chip) {
	if names == "all" {
		return amdtest.Chips()
	}
	for name := range strings.FieldsSeq(names) {
		chip, err := target.Configure(name, nil)
		if err != nil {
			t.Fatal(err)
		}
		chips = append(chips, chip)
	}
	return chips
}

func options(chip *target.Chip, format simtc.Format) simtc.Options {
	o := simtc.Options{Chip: chip.Name, Features: []string{fmt.Sprint("wave", chip.WaveSize)}, Level: simtc.PreOptimized, Format: format, Verify: true}
	if chip.Has(target.CUMode) {
		o.Features = append(o.Features, "cumode")
	}
	return o
}

func compile(t *testing.T, source []byte, o simtc.Options) []byte {
	t.Helper()
	program, err := simtc.Compile(t.Context(), source, o)
	if err != nil {
		t.Fatal(err)
	}
	return program.Code
}

func load(t *testing.T, source []byte, o simtc.Options) *amd.Object {
	t.Helper()
	object, err := amd.Load(compile(t, source, o))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func expect(t *testing.T, source []byte, chip *target.Chip, directives string) {
	var assembly, rest []byte
	for line := range strings.Lines(directives) {
		directive, argument, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if assembly == nil && (directive == "; has" || directive == "; lacks") {
			assembly = compile(t, source, options(chip, simtc.Assembly))
			rest = assembly
		}
		switch directive {
		case "; has":
			match := regexp.MustCompile(argument).FindIndex(rest)
			if match == nil {
				t.Fatalf("no %s in its place in:\n%s", argument, assembly)
			}
			rest = rest[match[1]:]
		case "; lacks":
			if regexp.MustCompile(argument).Match(assembly) {
				t.Fatalf("%s is in:\n%s", argument, assembly)
			}
		case "; error":
			if _, err := simtc.Compile(t.Context(), source, options(chip, simtc.Loadable)); err == nil || !strings.Contains(err.Error(), argument) {
				t.Fatalf("got %v, want an error with %q", err, argument)
			}
		case "; runs":
			agree(t, source, chip)
		}
	}
}

// agree compares the interpreter with the code of two levels.
func agree(t *testing.T, source []byte, chip *target.Chip) {
	module, err := text.Read("", source, text.Options{Vendor: target.AMD})
	if err != nil {
		t.Fatal(err)
	}
	trial := interptest.Trial{Chip: chip}
	want := trial.Run(t, module)
	for _, level := range []simtc.Level{simtc.O0, simtc.PreOptimized} {
		o, launch := options(chip, simtc.Loadable), trial.Prepare(t, module)
		o.Level, launch.Args = level, interptest.Clone(launch.Args)
		if _, err := load(t, source, o).Run(t.Context(), launch); err != nil {
			t.Fatal(err)
		}
		trial.Compare(t, launch.Args, want)
	}
}

func TestAssemblyGivesTheSameBytes(t *testing.T) {
	code := func(object []byte) []byte {
		file, err := elf.NewFile(bytes.NewReader(object))
		if err != nil {
			t.Fatal(err)
		}
		data, _ := file.Section(".text").Data()
		return data
	}
	source, err := os.ReadFile("testdata/stack.ll")
	if err != nil {
		t.Fatal(err)
	}
	for _, chip := range amdtest.Chips() {
		assembled := amdtest.Assemble(t, chip, compile(t, source, options(chip, simtc.Assembly)), "-filetype=obj")
		if !bytes.Equal(code(assembled), code(compile(t, source, options(chip, simtc.Relocatable)))) {
			t.Errorf("%s: llvm-mc makes other bytes", amdtest.Name(chip))
		}
	}
}

func TestMatrixProducts(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		if source := matrixtest.Module(chip); source != nil {
			t.Run(amdtest.Name(chip), func(t *testing.T) { matrixtest.Check(t, chip, load(t, source, options(chip, simtc.Loadable)).Run) })
		}
	}
}

// pressure returns a kernel with so many values live round a loop that is as long as it is asked to be.
func pressure(values, rounds int) []byte {
	var entry, phis, body, exit strings.Builder
	for i := range values {
		fmt.Fprintf(&entry, "%%in%d = add i32 %%id, %d\n", i, i)
		fmt.Fprintf(&phis, "%%r0v%d = phi i32 [%%in%d, %%entry], [%%r%dv%d, %%loop]\n", i, i, rounds, i)
		fmt.Fprintf(&exit, "%%sum%d = xor i32 %%sum%d, %%r%dv%d\n", i+1, i, rounds, i)
	}
	for r := range rounds {
		for i := range values {
			fmt.Fprintf(&body, "%%r%dv%d = call i32 @llvm.fshl.i32(i32 %%r%dv%d, i32 %%r%dv%d, i32 7)\n", r+1, i, r, i, r, (i+1)%values)
		}
	}
	return fmt.Appendf(nil, `define amdgpu_kernel void @k(ptr addrspace(1) %%out) "amdgpu-flat-work-group-size"="1,128" {
entry:
%%id = call i32 @llvm.amdgcn.workitem.id.x()
%%last = and i32 %%id, 1
%sbr label %%loop
loop:
%%trip = phi i32 [0, %%entry], [%%next, %%loop]
%s%s%%next = add i32 %%trip, 1
%%more = icmp ult i32 %%trip, %%last
br i1 %%more, label %%loop, label %%exit
exit:
%%sum0 = add i32 %%id, 1
%s%%p = getelementptr i32, ptr addrspace(1) %%out, i32 %%id
store i32 %%sum%d, ptr addrspace(1) %%p
ret void
}`, &entry, &phis, &body, &exit, values)
}

func TestLongBranch(t *testing.T) {
	expect(t, pressure(8, 2200), target.Lookup("gfx900"), "; has: s_setpc_b64\n; runs\n")
}

// From gfx10 an instruction can have twelve bytes, so fewer of them fill the reach of a branch.
func TestLongBranchOverLongInstructions(t *testing.T) {
	source := regexp.MustCompile(`call i32 @llvm.fshl.i32\((.*), i32 7\)`).ReplaceAll(pressure(16, 700), []byte("call i32 @llvm.amdgcn.perm($1, i32 84148480)"))
	expect(t, source, target.Lookup("gfx1030"), "; has: s_setpc_b64\n; runs\n")
}

func TestSpillsGoToAccumulationRegisters(t *testing.T) {
	expect(t, pressure(300, 2), target.Lookup("gfx942"), "; has: v_accvgpr_write\n; lacks: scratch_store\n; runs\n")
}

func TestFarSpills(t *testing.T) {
	for _, chip := range chipsNamed(t, "tonga gfx900 gfx1100") {
		expect(t, pressure(1300, 1), chip, "; has: _load_\\w+ .*m0\n; runs\n")
	}
}

// A kernel that calls through a pointer gets the registers of every function that others can call.
func TestExportedFunctionFitsKernel(t *testing.T) {
	source := append(bytes.Replace(pressure(100, 2), []byte("amdgpu_kernel void @k"), []byte("void @f"), 1), `
define amdgpu_kernel void @k(ptr %callee) {
call void %callee()
ret void
}`...)
	expect(t, source, target.Lookup("gfx900"), "; has: vgpr_count: +64\n")
}

// One arm's values wait in their spill slots while the other arm spills its own with the whole wave on.
func TestSpillsInWholeWaveMode(t *testing.T) {
	const values = 40
	var loads, phis, sums strings.Builder
	for i := range values {
		fmt.Fprintf(&loads, "%%ARM%d = load volatile i32, ptr addrspace(1) %%p\nstore volatile i32 %[1]d, ptr addrspace(1) %%p\n", i)
		fmt.Fprintf(&phis, "%%v%d = phi i32 [%%odd%[1]d, %%odd], [%%even%[1]d, %%even]\n", i)
		fmt.Fprintf(&sums, "%%turned%d = mul i32 %%sum%[1]d, 1001\n%%sum%d = add i32 %%turned%[1]d, %%v%[1]d\n", i, i+1)
	}
	arm := "ARM:\n" + loads.String() + `%ARM.all = call i32 @llvm.amdgcn.set.inactive(i32 %ARM39, i32 5)
%ARM.left = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %ARM.all, i32 273, i32 15, i32 15, i1 false)
%ARM.right = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %ARM.all, i32 257, i32 15, i32 15, i1 false)
%ARM.two = mul i32 %ARM.left, %ARM.right
%ARM.three = sub i32 %ARM.two, %ARM.all
%ARM.whole = call i32 @llvm.amdgcn.strict.wwm(i32 %ARM.three)
br label %join
`
	source := fmt.Appendf(nil, `define amdgpu_kernel void @k(ptr addrspace(1) %%out) "amdgpu-flat-work-group-size"="1,128" "amdgpu-waves-per-eu"="8" {
%%id = call i32 @llvm.amdgcn.workitem.id.x()
%%group = call i32 @llvm.amdgcn.workgroup.id.x()
%%p = getelementptr [128 x i32], ptr addrspace(1) %%out, i32 %%group, i32 %%id
%%isOdd = trunc i32 %%id to i1
br i1 %%isOdd, label %%odd, label %%even
%s%sjoin:
%%sum0 = phi i32 [%%odd.whole, %%odd], [%%even.whole, %%even]
%s%sstore i32 %%sum%d, ptr addrspace(1) %%p
ret void
}`, strings.ReplaceAll(arm, "ARM", "odd"), strings.ReplaceAll(arm, "ARM", "even"), &phis, &sums, values)
	for _, chip := range chipsNamed(t, "gfx803 gfx900") {
		expect(t, source, chip, "; runs\n")
	}
}

func TestWavesAskedForLimitRegisters(t *testing.T) {
	source := bytes.Replace(pressure(60, 2), []byte(`"1,128"`), []byte(`"1,128" "amdgpu-waves-per-eu"="8"`), 1)
	expect(t, source, target.Lookup("gfx900"), "; has: vgpr_count: +3[12]\n; runs\n")
}
