package wait

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// arithmeticKernel computes at random in some registers, and stores them all.
func arithmeticKernel(r *rand.Rand) *asm.Func {
	const registers, offset = 12, isa.V0 + 12
	v := func() isa.Operand { return isa.V0 + isa.Operand(r.IntN(registers)) }
	insts := []isa.Inst{inst(isa.SLoadDwordx2, buffer, isa.S0, isa.Off), inst(isa.VMovB32, offset, isa.Zero), inst(isa.SMovB32, isa.VCC, isa.Zero)}
	for i := range isa.Operand(registers) {
		insts = append(insts, isa.Inst{Op: isa.VMovB32, Dst: isa.V0 + i, Src: [4]isa.Operand{isa.Literal}, Literal: math.Float32bits(r.Float32())})
	}
	for range 30 {
		insts = append(insts, []isa.Inst{
			inst(isa.VMovB32, v(), v()), inst(isa.VSubF32, v(), v(), v()), inst(isa.VFmacF32, v(), v(), v()),
			inst(isa.VMaxF32, v(), v(), v()), inst(isa.VAddU32, v(), isa.VCC, v()), inst(isa.VAndB32, v(), v(), v()),
			inst(isa.VCndmaskB32, v(), v(), v(), isa.VCC), inst(isa.VCmpLtF32, isa.VCC, v(), v()), inst(isa.VXorB32, v(), v(), v()),
			{Op: isa.VFmamkF32, Dst: v(), Src: [4]isa.Operand{v(), isa.Literal, v()}, Literal: 0x3e800000 + r.Uint32N(2)},
		}[r.IntN(10)])
	}
	for i := range isa.Operand(registers) {
		store := inst(isa.GlobalStoreDword, isa.Off, offset, buffer, isa.V0+i)
		store.Imm = 4 * int32(i)
		insts = append(insts, store)
	}
	return &asm.Func{FarJump: isa.Off, Kernel: bufferKernel(), Blocks: []asm.Block{{Insts: append(insts, isa.Inst{Op: isa.SEndpgm})}}}
}

func TestPairingKeepsResults(t *testing.T) {
	var w Inserter
	for _, name := range []string{"gfx1100", "gfx1201"} {
		chip, unpaired, pairs := target.Lookup(name), target.Lookup(name), 0
		unpaired.Features &^= target.DualIssue
		for seed := range uint64(100) {
			var results [2][]byte
			var f *asm.Func
			for i, c := range []*target.Chip{unpaired, chip} {
				f, results[i] = arithmeticKernel(rand.New(rand.NewPCG(seed, 1))), make([]byte, 48)
				w.Run(c, f)
				if err := emulate(t, chip, f, results[i]); err != nil {
					t.Fatalf("%s, seed %d: %v\n%s", name, seed, err, listing(chip, f))
				}
			}
			if !bytes.Equal(results[0], results[1]) {
				t.Fatalf("%s, seed %d: the results differ\n%s", name, seed, listing(chip, f))
			}
			pairs += len(slices.DeleteFunc(f.Blocks[0].Insts, func(in isa.Inst) bool { return in.Mods&isa.Dual == 0 }))
		}
		if pairs < 200 {
			t.Errorf("%s: only %d pairs", name, pairs)
		}
	}
}
