package hunt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// onEveryAMDChip holds the compilers against the interpreter, on the kernels of testdata/reach and one of all the
// intrinsics that are an instruction.
func onEveryAMDChip(t *testing.T, suits func(*target.Chip) bool, compilers ...Compiler) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/reach/*.ll")
	for _, chip := range chips() {
		if chip.Vendor != target.AMD || !suits(chip) {
			continue
		}
		sources := map[string][]byte{"package amdgcn": instructionsKernel(chip)}
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sources[path] = source
		}
		for name, source := range sources {
			if failure, i := Check(t.Context(), source, chip, compilers...); failure != nil && !isTooOld(chip, failure) {
				t.Errorf("%s on %s with %d lanes, compiler %d: %v", name, chip.Name, chip.WaveSize, i, failure)
			}
		}
	}
}

func TestReach(t *testing.T) { onEveryAMDChip(t, func(*target.Chip) bool { return true }, levels...) }

func TestReachMeansWhatLLVMDoes(t *testing.T) {
	suits := func(chip *target.Chip) bool {
		return slices.Contains([]string{"gfx900", "gfx942", "gfx1201"}, chip.Name)
	}
	onEveryAMDChip(t, suits, LLVM(testenv.Tool(t, "llc-22")))
}

var typeNames = map[byte]string{
	'v': "void", 'b': "i1", 's': "i16", 'i': "i32", 'l': "i64", 'h': "half", 'f': "float", 'H': "<2 x half>", 'S': "<2 x i16>", 'Y': "<2 x bfloat>",
}

// instructionsKernel calls each of a chip's arithmetic intrinsics with every setting of its switches.
func instructionsKernel(chip *target.Chip) []byte {
	text := []byte("target triple = \"amdgcn-amd-amdhsa\"\n" +
		"define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {\n" +
		"%tid = call i32 @llvm.amdgcn.workitem.id.x()\n%group = call i32 @llvm.amdgcn.workgroup.id.x()\n" +
		"%first = mul i32 %group, 96\n%thread = add i32 %first, %tid\n")
	for _, in := range amdgcn.All() {
		op := in.For(chip).Op
		if op == isa.Invalid || in.Op() != ir.OpAMDMath {
			continue
		}
		index := "%thread"
		if op.Info().Format.IsSALU() {
			index = "%group"
		}
		for switches := range 1 << strings.Count(in.Signature(), "#b") {
			text = appendCall(text, in, index, switches)
		}
	}
	return append(text, "ret void\n}\n"...)
}

// appendCall adds the result of a call to one of the thread's words of output.
func appendCall(text []byte, in amdgcn.Intrinsic, index string, switches int) []byte {
	id, result := fmt.Sprintf("%%v%d.", len(text)), typeNames[in.Signature()[0]]
	var args []string
	for letters := in.Signature()[2:]; letters != ""; letters = letters[1:] {
		switch {
		case strings.HasPrefix(letters, "#b"):
			args, switches, letters = append(args, fmt.Sprint("i1 ", switches&1)), switches>>1, letters[1:]
		case letters[0] == '#':
			args, letters = append(args, "i32 202"), letters[1:]
		default:
			t, x := typeNames[letters[0]], fmt.Sprint(id, len(args))
			text = fmt.Appendf(text, "%[1]s.p = getelementptr [8 x i8], ptr addrspace(1) %%in, i32 %[2]s, i32 %[3]d\n%[1]s = load %[4]s, ptr addrspace(1) %[1]s.p\n", x, index, 200*len(args), t)
			args = append(args, t+" "+x)
		}
	}
	bits := map[string]int{"half": 16, "i64": 64}[result]
	if bits == 0 {
		bits = 32
	}
	return fmt.Appendf(text, "%[1]sr = call %[2]s @%[3]v(%[4]s)\n%[1]sbits = bitcast %[2]s %[1]sr to i%[5]d\n"+
		"%[1]sp = getelementptr [16 x i64], ptr addrspace(1) %%out, i32 %%thread, i32 %[6]d\n%[1]sold = load i%[5]d, ptr addrspace(1) %[1]sp\n"+
		"%[1]snew = add i%[5]d %[1]sold, %[1]sbits\nstore i%[5]d %[1]snew, ptr addrspace(1) %[1]sp\n", id, result, in, strings.Join(args, ", "), bits, in%16)
}

// The state of the wave is not in the interpreter, so these are only compiled, or refused by name.
func TestControlInstructionsCompile(t *testing.T) {
	t.Parallel()
	for _, chip := range chips() {
		for _, in := range amdgcn.All() {
			if chip.Vendor != target.AMD || in.Op() != ir.OpAMDControl {
				continue
			}
			var args []string
			for _, letter := range []byte(strings.ReplaceAll(in.Signature()[2:], "#", "")) {
				args = append(args, typeNames[letter]+" 1")
			}
			source := fmt.Appendf(nil, "define amdgpu_kernel void @k() {\ncall %s @%v(%s)\nret void\n}", typeNames[in.Signature()[0]], in, strings.Join(args, ", "))
			program, err := simtc.Compile(t.Context(), source, simtc.Options{Chip: chip.Name, Format: simtc.Assembly, Verify: true})
			op, refusal := in.For(chip).Op, new(*simtc.Error)
			if op == isa.Invalid && (!errors.As(err, refusal) || !strings.Contains(err.Error(), in.String())) ||
				op != isa.Invalid && (err != nil || !strings.Contains(string(program.Code), op.Mnemonic(chip))) {
				t.Errorf("%v on %s is not %v: %v", in, chip.Name, op, err)
			}
		}
	}
}
