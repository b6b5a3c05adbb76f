package isa

import (
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
)

type src = [4]Operand

// What Verify accepts is held against llvm-mc; these are what it must refuse.
func TestVerifyRefuses(t *testing.T) {
	const tahiti, tonga, gfx900 = 0, 2, 4
	chips, rowMirror := amdtest.Chips(), DPPControl{Pattern: RowMirror}.Imm()
	for _, c := range []struct {
		chip int
		in   Inst
		want string
	}{
		{gfx900, Inst{Op: NumOps}, "not an instruction"},
		{gfx900, Inst{Op: VFmacF32}, "gfx900 does not have v_fmac_f32"},
		{tonga, Inst{Op: GlobalLoadDword}, "tonga does not have"},
		{gfx900, Inst{Op: SMovB32, Dst: V0}, "a result is of the wrong class"},
		{gfx900, Inst{Op: LoadAddress, Dst: S0 + 1}, "misaligned"},
		{gfx900, Inst{Op: SLoadDwordx4, Dst: S0 + 2, Src: src{S0, Off}}, "misaligned"},
		{gfx900, Inst{Op: VAddF64, Dst: V0, Src: src{V0 + 255, V0}}, "source 0"},
		{gfx900, Inst{Op: DsWriteB32, Src: src{V0, S0}}, "source 1"},
		{gfx900, Inst{Op: VAddF32, Dst: V0, Src: src{S0, S0 + 1}}, "more than one scalar"},
		{gfx900, Inst{Op: VCndmaskB32, Dst: V0, Src: src{Literal, V0, VCC}}, "more than one scalar"},
		{gfx900, Inst{Op: VDivFmasF32, Dst: V0, Src: src{S0, V0, V0}}, "more than one scalar"},
		{gfx900, Inst{Op: VAddF32, Dst: V0, Src: src{V0, Literal}}, "no room for a literal"},
		{gfx900, Inst{Op: VCmpEqU32, Dst: S0, Src: src{Literal, V0}}, "no room for a literal"},
		{gfx900, Inst{Op: VAddU32, Dst: V0, Src: src{V0, V0}, Mods: Neg0}, "modifiers"},
		{gfx900, Inst{Op: VDivScaleF32, Dst: V0, Src: src{V0, V0, V0}, Mods: Abs0}, "modifiers"},
		{gfx900, Inst{Op: VMadakF32, Dst: V0, Src: src{V0, Zero, Literal}}, "must be a vector register"},
		{gfx900, Inst{Op: VMovB32, Dst: V0, Src: src{S0}, Mods: DPP, Imm: rowMirror}, "must be a vector register"},
		{gfx900, Inst{Op: VMovB32, Dst: V0, Src: src{V0}, Mods: DPP, Imm: int32(RowShiftLeft)}, "no such DPP pattern"},
		{gfx900, Inst{Op: VAddCoU32, Dst: V0, Src: src{V0, V0}, Mods: SDWA}, "must be in vcc"},
		{tonga, Inst{Op: VMovB32, Dst: V0, Src: src{S0}, Mods: SDWA}, "must be a vector register"},
		{gfx900, Inst{Op: GlobalLoadDword, Dst: V0, Src: src{V0, Off}, Imm: 4096}, "offset does not fit"},
		{gfx900, Inst{Op: FlatLoadDword, Dst: V0, Src: src{V0}, Imm: -4}, "offset does not fit"},
		{tonga, Inst{Op: FlatLoadDword, Dst: V0, Src: src{V0}, Imm: 4}, "offset does not fit"},
		{tahiti, Inst{Op: SLoadDword, Src: src{S0, Off}, Imm: 1024}, "offset does not fit"},
		{tonga, Inst{Op: SLoadDword, Imm: 4}, "not both"},
		{gfx900, Inst{Op: SMovkI32, Imm: 1 << 16}, "16 bits"},
		{gfx900, Inst{Op: GlobalAtomicAdd, Dst: V0, Src: src{V0, Off, V0}}, "without glc"},
		{gfx900, Inst{Op: BufferLoadDword, Dst: V0, Src: src{V0, S0, Zero}}, "does not match offen"},
		{tonga, Inst{Op: BufferLoadDword, Dst: V0, Src: src{V0, S0, Zero}, Mods: Addr64}, "modifiers"},
		{gfx900, Inst{Op: BufferAtomicAdd, Dst: V0, Src: src{Off, S0, Zero, V0 + 1}, Mods: GLC}, "in its data"},
	} {
		if err := Verify(chips[c.chip], &c.in); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v on %s: got %v, want %q", c.in, chips[c.chip].Name, err, c.want)
		}
	}
}
