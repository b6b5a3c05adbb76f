package wait

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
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
	matrices   = isa.V0 + 16 // two more tuples of zeros
	zeros      = 8           // in each register file
)

func inst(op isa.Op, dst isa.Operand, src ...isa.Operand) isa.Inst {
	in := isa.Inst{Op: op, Dst: dst, Carry: isa.VCC}
	copy(in.Src[:], src)
	return in
}

func bufferKernel() *asm.Kernel {
	return &asm.Kernel{
		Inputs: asm.KernargSegmentPtr, VGPRs: 32, SGPRs: 16, UsesVCC: true, SharedBytes: 16,
		Args: []asm.Arg{{Kind: asm.GlobalBuffer, Size: 8, Align: 8, AddressSpace: 1}},
	}
}

func randomKernel(r *rand.Rand, chip *target.Chip, blocks int) *asm.Func {
	entry := []isa.Inst{
		inst(isa.SLoadDwordx2, buffer, isa.S0, isa.Off), inst(isa.SMovB64, isa.VCC, isa.Zero),
		inst(isa.VMovB32, bufferLane, buffer), inst(isa.VMovB32, bufferLane+1, buffer+1),
		{Op: isa.SMovB32, Dst: path, Src: [4]isa.Operand{isa.Literal}, Literal: r.Uint32()},
	}
	for i := range isa.Operand(zeros) {
		entry = append(entry, inst(isa.SMovB32, firstZero+i, isa.Zero), inst(isa.VMovB32, isa.V0+i, isa.Zero))
	}
	for i := range isa.Operand(2 * zeros) {
		entry = append(entry, inst(isa.VMovB32, matrices+i, isa.Zero))
	}
	f := &asm.Func{FarJump: isa.Off, Blocks: []asm.Block{{Insts: entry}}, Kernel: bufferKernel()}
	for b := 1; b <= blocks; b++ {
		var insts []isa.Inst
		if r.IntN(2) == 0 {
			insts = append(insts, inst(isa.SLshrB32, path, path, isa.InlineInt(1)), inst(isa.SBitcmp1B32, isa.Off, path, isa.Zero))
		}
		branches := insts != nil
		for range r.IntN(6) {
			insts = append(insts, randomInst(r, chip))
		}
		if branches {
			insts = append(insts, isa.Inst{Op: isa.SCbranchScc1, Imm: int32(min(max(b-3+r.IntN(8), 1), blocks+1))})
		}
		f.Blocks = append(f.Blocks, asm.Block{Insts: insts})
	}
	f.Blocks = append(f.Blocks, asm.Block{Insts: []isa.Inst{{Op: isa.SEndpgm}}})
	return f
}

// randomInst returns one that the chip has.
func randomInst(r *rand.Rand, chip *target.Chip) isa.Inst {
	for {
		in := anyInst(r, chip)
		if in.Op == isa.Await || in.Op == isa.SBarrier || isa.Verify(chip, &in) == nil {
			return in
		}
	}
}

func anyInst(r *rand.Rand, chip *target.Chip) isa.Inst {
	v := func(count int) isa.Operand { return isa.V0 + isa.Operand(r.IntN(zeros+1-count)) }
	s := func() isa.Operand { return firstZero + isa.Operand(r.IntN(zeros)) }
	m := func() isa.Operand { return [...]isa.Operand{isa.V0, matrices, matrices + zeros}[r.IntN(3)] }
	with := func(in isa.Inst, mods isa.Mods, imm int32) isa.Inst {
		in.Mods, in.Imm = mods, imm
		return in
	}
	keepExec := [...]isa.Op{isa.SMovB32, isa.SMovB64}[chip.MaskDwords()-1]
	choices := []isa.Inst{
		inst(isa.GlobalLoadDword, v(1), v(1), buffer), inst(isa.GlobalLoadDwordx2, v(2), v(1), buffer),
		inst(isa.GlobalStoreDwordx3, isa.Off, v(1), buffer, v(3)), inst(isa.FlatLoadDword, v(1), bufferLane),
		with(inst(isa.FlatLoadDword, v(1), bufferLane), isa.OnlyGlobal, 0),
		inst(isa.DsWriteB32, isa.Off, v(1), v(1)), inst(isa.DsBpermuteB32, v(1), v(1), v(1)),
		inst(isa.SLoadDword, s(), buffer, s()), inst(isa.SMovB32, s(), s()), inst(keepExec, isa.Exec, isa.Exec),
		inst(isa.VAddCoU32, v(1), s(), v(1)), inst(isa.VDivFmasF32, v(1), v(1), v(1), v(1)),
		with(inst(isa.VMovB32, v(1), v(1)), isa.DPP, isa.DPPControl{Pattern: isa.RowMirror, RowMask: 15, BankMask: 15}.Imm()),
		with(inst(isa.VMovB32, v(1), v(1)), isa.SDWA, isa.SDWAControl{Dst: isa.Word1}.Imm()),
		inst(isa.VReadlaneB32, s(), v(1), s()), inst(isa.VReadfirstlaneB32, buffer, bufferLane),
		inst(isa.VMulF32, v(1), v(1), v(1)), inst(isa.VAndB32, v(1), s(), v(1)), inst(isa.VSqrtF32, v(1), v(1)),
		inst(isa.VCndmaskB32, v(1), v(1), v(1), s()), inst(isa.VCmpNeU32, s(), v(1), v(1)),
		inst(isa.VCmpxEqU32, isa.Exec, v(1), v(1)), inst(isa.VPermlane16B32, v(1), v(1), isa.Zero, isa.Zero),
		inst(isa.VDot4U32U8, v(1), v(1), v(1), v(1)), inst(isa.VWmmaF3216x16x16F16, m(), m(), m(), m()),
		inst(isa.VMfmaF3216x16x16F16, v(4), v(2), v(2), v(4)), inst(isa.VMfmaF324x4x116bF32, v(4), v(1), v(1), v(4)),
		inst(isa.VMfmaF6416x16x4F64, m(), m(), m(), m()),
		{Op: isa.SWaitcnt, Imm: r.Int32N(1<<12) &^ 0x80}, {Op: isa.Await, Imm: r.Int32N(isa.AwaitAll + 1)}, {Op: isa.SBarrier},
	}
	return choices[r.IntN(len(choices))]
}

func emulate(t *testing.T, chip *target.Chip, f *asm.Func, data []byte) error {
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
	_, err = object.Run(t.Context(), exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{uint32(chip.WaveSize), 1, 1},
		Args: []exec.Arg{{Kind: exec.Buffer, Data: data}}})
	return err
}

var randomChips = []string{
	"gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1100:wave64", "gfx1151", "gfx1201", "gfx1201:wave64",
}

func TestRandomKernelsPassTheEmulatorsChecks(t *testing.T) {
	var w Inserter
	for _, name := range randomChips {
		chip := amdtest.Chip(name)
		for seed := range uint64(60) {
			f := randomKernel(rand.New(rand.NewPCG(seed, 0)), chip, 20)
			if seed == 0 && emulate(t, chip, &asm.Func{Kernel: f.Kernel, Blocks: []asm.Block{f.Blocks[0], f.Blocks[21]}}, make([]byte, 16)) == nil {
				t.Fatal("the emulator accepts a kernel with no waits")
			}
			w.Run(chip, f)
			if err := emulate(t, chip, f, make([]byte, 16)); err != nil {
				t.Errorf("%s, seed %d: %v\n%s", name, seed, err, listing(chip, f))
				break
			}
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for _, name := range randomChips {
		b.Run(name, func(b *testing.B) {
			chip := amdtest.Chip(name)
			f := randomKernel(rand.New(rand.NewPCG(1, 0)), chip, 2500)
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
		})
	}
}
