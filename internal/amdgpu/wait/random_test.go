package wait

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/codeobject"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/target"
)

// In a random kernel, memory and the registers that it works on hold only zeros, so that any of them is
// a valid offset. Its branches follow the bits of a number, and fall through once those run out.
const (
	buffer     = isa.S0 + 2
	path       = isa.S0 + 4
	firstZero  = isa.S0 + 8
	bufferLane = isa.V0 + 12
	zeros      = 8 // in each register file
)

func inst(op isa.Op, dst isa.Operand, src ...isa.Operand) isa.Inst {
	in := isa.Inst{Op: op, Dst: dst, Carry: isa.VCC}
	copy(in.Src[:], src)
	return in
}

func randomKernel(r *rand.Rand, blocks int) *asm.Func {
	entry := []isa.Inst{
		inst(isa.SLoadDwordx2, buffer, isa.S0, isa.Off), inst(isa.SMovB64, isa.VCC, isa.Zero),
		inst(isa.VMovB32, bufferLane, buffer), inst(isa.VMovB32, bufferLane+1, buffer+1),
		{Op: isa.SMovB32, Dst: path, Src: [4]isa.Operand{isa.Literal}, Literal: r.Uint32()},
	}
	for i := range isa.Operand(zeros) {
		entry = append(entry, inst(isa.SMovB32, firstZero+i, isa.Zero), inst(isa.VMovB32, isa.V0+i, isa.Zero))
	}
	f := &asm.Func{FarJump: isa.Off, Blocks: []asm.Block{{Insts: entry}}, Kernel: &asm.Kernel{
		Inputs: asm.KernargSegmentPtr, VGPRs: 16, SGPRs: 16, UsesVCC: true, SharedBytes: 16,
		Args: []asm.Arg{{Kind: asm.GlobalBuffer, Size: 8, Align: 8, AddressSpace: 1}},
	}}
	for b := 1; b <= blocks; b++ {
		var insts []isa.Inst
		if r.IntN(2) == 0 {
			insts = append(insts, inst(isa.SLshrB32, path, path, isa.InlineInt(1)), inst(isa.SBitcmp1B32, isa.Off, path, isa.Zero))
		}
		branches := insts != nil
		for range r.IntN(6) {
			insts = append(insts, randomInst(r))
		}
		if branches {
			insts = append(insts, isa.Inst{Op: isa.SCbranchScc1, Imm: int32(min(max(b-3+r.IntN(8), 1), blocks+1))})
		}
		f.Blocks = append(f.Blocks, asm.Block{Insts: insts})
	}
	f.Blocks = append(f.Blocks, asm.Block{Insts: []isa.Inst{{Op: isa.SEndpgm}}})
	return f
}

func randomInst(r *rand.Rand) isa.Inst {
	v := func(count int) isa.Operand { return isa.V0 + isa.Operand(r.IntN(zeros+1-count)) }
	s := func() isa.Operand { return firstZero + isa.Operand(r.IntN(zeros)) }
	shuffle := inst(isa.VMovB32, v(1), v(1))
	shuffle.Mods, shuffle.Imm = isa.DPP, isa.DPPControl{Pattern: isa.RowMirror, RowMask: 15, BankMask: 15}.Imm()
	choices := []isa.Inst{
		inst(isa.GlobalLoadDword, v(1), v(1), buffer), inst(isa.GlobalLoadDwordx2, v(2), v(1), buffer),
		inst(isa.GlobalStoreDwordx3, isa.Off, v(1), buffer, v(3)), inst(isa.FlatLoadDword, v(1), bufferLane),
		inst(isa.DsWriteB32, isa.Off, v(1), v(1)), inst(isa.DsBpermuteB32, v(1), v(1), v(1)),
		inst(isa.SLoadDword, s(), buffer, s()), inst(isa.SMovB32, s(), s()),
		inst(isa.VAddCoU32, v(1), s(), v(1)), inst(isa.VDivFmasF32, v(1), v(1), v(1), v(1)), shuffle,
		inst(isa.VReadlaneB32, s(), v(1), s()), inst(isa.VReadfirstlaneB32, buffer, bufferLane),
		{Op: isa.SWaitcnt, Imm: r.Int32N(1<<12) &^ 0x80},
	}
	return choices[r.IntN(len(choices))]
}

func emulate(t *testing.T, chip *target.Chip, f *asm.Func) error {
	t.Helper()
	f.Code = nil
	image, err := codeobject.Linked(&asm.Program{Chip: chip, Standalone: true,
		Symbols: []asm.Symbol{{Name: "k", Kind: asm.Function, Binding: asm.Global, Func: f}}})
	if err != nil {
		t.Fatal(err)
	}
	object, err := amd.Load(image)
	if err != nil {
		t.Fatal(err)
	}
	_, err = object.Run(t.Context(), exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{64, 1, 1},
		Args: []exec.Arg{{Kind: exec.Buffer, Data: make([]byte, 16)}}})
	return err
}

func TestRandomKernelsPassTheEmulatorsChecks(t *testing.T) {
	chip := target.Lookup("gfx900")
	var w Inserter
	for seed := range uint64(500) {
		f := randomKernel(rand.New(rand.NewPCG(seed, 0)), 20)
		if seed == 0 && emulate(t, chip, f) == nil {
			t.Fatal("the emulator accepts a kernel with no waits")
		}
		w.Run(chip, f)
		if err := emulate(t, chip, f); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, listing(chip, f))
		}
	}
}

func BenchmarkRun(b *testing.B) {
	chip, f := target.Lookup("gfx900"), randomKernel(rand.New(rand.NewPCG(1, 0)), 25000)
	blocks, count := slices.Clone(f.Blocks), 0
	for _, block := range blocks {
		count += len(block.Insts)
	}
	var w Inserter
	for b.Loop() {
		copy(f.Blocks, blocks)
		w.Run(chip, f)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/inst")
}
