package hunt

import (
	"bytes"
	"context"
	"debug/elf"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/target"
)

var catches = flag.Int("catches", 2, "how many times each planted fault must be caught")

// A mutation returns what takes the place of the first few instructions, or nil if it does not apply to them.
type mutation func(code []isa.Inst) []isa.Inst

// A planter compiles wrongly, in one place of a kernel, and notes whether it found one.
type planter struct {
	*rand.Rand
	planted bool
}

func (p *planter) inCode(mutate mutation) Compiler {
	return func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
		object, err := Simtc(simtc.PreOptimized)(ctx, source, chip)
		if err != nil {
			return nil, err
		}
		file, err := elf.NewFile(bytes.NewReader(object))
		if err != nil {
			return nil, err
		}
		section := file.Section(".text")
		text, decoder := object[section.Offset:][:section.Size], isa.NewDecoder(chip)
		var code []isa.Inst
		var offsets []int
		for at := 0; at < len(text); {
			in, size, err := decoder.Decode(text[at:])
			if err != nil {
				return nil, err
			}
			code, offsets, at = append(code, in), append(offsets, at), at+size
		}
		for _, i := range p.Perm(len(code)) {
			if changed := mutate(code[i:]); changed != nil {
				place := text[offsets[i]:offsets[i]]
				for _, in := range changed {
					place = isa.Encode(place, chip, &in)
				}
				p.planted = true
				break
			}
		}
		return object, nil
	}
}

// asUniform takes the condition of a branch from the first lane, as a back end does that holds it to be uniform.
func (p *planter) asUniform(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
	if branches := regexp.MustCompile(`br i1 (%[\w.]+)`).FindAllSubmatchIndex(source, -1); branches != nil {
		at := branches[p.IntN(len(branches))]
		source, p.planted = slices.Concat(source[:at[0]], []byte("%same = call i1 @llvm.amdgcn.readfirstlane.i1(i1 "), source[at[2]:at[3]], []byte(")\nbr i1 %same"), source[at[1]:]), true
	}
	return Simtc(simtc.PreOptimized)(ctx, source, chip)
}

func dropWait(code []isa.Inst) []isa.Inst {
	if code[0].Op != isa.SWaitcnt {
		return nil
	}
	return []isa.Inst{{Op: isa.SNop}}
}

// forgetLeavers goes on after a divergent loop with no lanes, in place of those that have left it.
func forgetLeavers(code []isa.Inst) []isa.Inst {
	if len(code) < 2 || code[0].Op != isa.SCbranchExecnz || code[0].Imm >= 0 || code[1].Dst != isa.Exec {
		return nil
	}
	return []isa.Inst{code[0], {Op: isa.SNop}}
}

// spillHalf stores to the stack with half of the lanes off. The room for that comes from two s_sleep.
func spillHalf(code []isa.Inst) []isa.Inst {
	store := slices.IndexFunc(code, func(in isa.Inst) bool { return in.Op != isa.SSleep && in.Op != isa.SWaitcnt })
	if store < 2 || code[0].Op != isa.SSleep || code[1].Op != isa.SSleep || code[store].Op != isa.BufferStoreDword {
		return nil
	}
	setExec := func(to isa.Operand) []isa.Inst {
		return []isa.Inst{{Op: isa.SMovB32, Dst: isa.Exec, Src: [4]isa.Operand{to}}}
	}
	return slices.Concat(setExec(isa.Zero), code[2:store+1], setExec(isa.MinusOne))
}

// spilling returns a kernel that loads more values than it has registers, and then stores them.
func spilling(uint64) []byte {
	const values = 80
	text := []byte(`define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
		%tid = call i32 @llvm.amdgcn.workitem.id.x()
		%from = getelementptr i32, ptr addrspace(1) %in, i32 %tid
		%to = getelementptr i32, ptr addrspace(1) %out, i32 %tid
	`)
	for i := range values {
		text = fmt.Appendf(text, "%s%%v%d = load volatile i32, ptr addrspace(1) %%from\n", strings.Repeat("call void @llvm.amdgcn.s.sleep(i32 0)\n", 2), i)
	}
	for i := range values {
		text = fmt.Appendf(text, "%%old%d = atomicrmw add ptr addrspace(1) %%to, i32 %%v%[1]d monotonic\n", i)
	}
	return append(text, "ret void\n}"...)
}

// small returns a random kernel, or nil if it is long.
func small(seed uint64) []byte {
	if source := randkernel.New(seed, target.Lookup("gfx900")).Text(); len(source) < 16<<10 {
		return source
	}
	return nil
}

// Not every such fault shows: the place may never run, or the lanes may agree there. Each must show in some kernels.
func TestPlantedFaultsAreCaught(t *testing.T) {
	t.Parallel()
	const seeds = 2000
	chip, p := target.Lookup("gfx900"), &planter{Rand: rand.New(rand.NewPCG(1, 1))}
	if failure, _ := Check(t.Context(), spilling(0), chip, Simtc(simtc.PreOptimized)); failure != nil {
		t.Fatal(failure)
	}
	for _, fault := range []struct {
		name    string
		compile Compiler
		kernel  func(seed uint64) []byte
	}{
		{"a wait dropped", p.inCode(dropWait), small},
		{"a divergent value called uniform", p.asUniform, small},
		{"a wrong mask on a loop exit", p.inCode(forgetLeavers), small},
		{"a spill under the wrong mask", p.inCode(spillHalf), spilling},
	} {
		planted, caught := 0, 0
		for seed := uint64(0); seed < seeds && caught < *catches; seed++ {
			source := fault.kernel(seed)
			if p.planted = false; source == nil {
				continue
			}
			if failure, _ := Check(t.Context(), source, chip, fault.compile); p.planted {
				if planted++; failure != nil && (failure.Stage == Emulating || failure.Stage == Comparing) {
					caught++
				}
			}
		}
		if t.Logf("%s: caught in %d of %d kernels", fault.name, caught, planted); caught < *catches {
			t.Error("that is too few")
		}
	}
}

func TestShrinkingKeepsTheFault(t *testing.T) {
	t.Parallel()
	chip := target.Lookup("gfx900")
	wrongXor := func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
		return Simtc(simtc.O0)(ctx, bytes.ReplaceAll(source, []byte("xor i32"), []byte("or i32")), chip)
	}
	for seed := uint64(0); ; seed++ {
		program := randkernel.New(seed, chip)
		if lines := bytes.Count(program.Text(), []byte("\n")); lines < 200 || lines > 300 {
			continue
		}
		if failure, _ := Check(t.Context(), program.Text(), chip, wrongXor); failure != nil {
			_ = Shrink(t.Context(), program, bytes.Clone, chip, wrongXor, failure)
			if text := program.Text(); bytes.Count(text, []byte("\n")) > 70 || !bytes.Contains(text, []byte("xor i32")) {
				t.Errorf("it shrinks to\n%s", text)
			}
			return
		}
	}
}
