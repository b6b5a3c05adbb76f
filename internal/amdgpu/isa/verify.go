package isa

import (
	"errors"
	"fmt"
	"math"

	"github.com/simtc/simtc/internal/target"
)

// Verify says why a chip cannot run an instruction, or returns nil. It does not look at a branch's target,
// nor at the other instruction of a Dual pair.
func Verify(chip *target.Chip, in *Inst) error {
	if in.Op == Invalid || in.Op >= NumOps {
		return fmt.Errorf("%d is not an instruction", in.Op)
	}
	if !in.Op.On(chip) {
		return fmt.Errorf("%s does not have %s", chip.Name, in.Op)
	}
	if err := firstFault(chip, in); err != nil {
		return fmt.Errorf("%s: %w", in.Text(chip), err)
	}
	return nil
}

func firstFault(chip *target.Chip, in *Inst) error {
	l := layoutFor(chip, in)
	if l == nil {
		l = &sop1 // a pseudo-instruction
	}
	for _, verify := range [...]func(*target.Chip, *Inst, *layout) error{
		verifyOperands, verifySpecialRegisters, verifyAccumulation, verifyModifiers, verifyImm, verifyAddressing,
		verifyConstantBus, verifyShort, verifyExtension, verifyMatrix,
	} {
		if err := verify(chip, in, l); err != nil {
			return err
		}
	}
	return nil
}

func verifyOperands(chip *target.Chip, in *Inst, l *layout) error {
	info := in.Op.Info()
	returnsNothing := info.Format.IsVMEM() && in.Op.Is(Atomic) && in.Mods&GLC == 0
	if returnsNothing != (in.Dst == Off) && info.Dst.Type != NoType {
		return errors.New("a result is left out exactly if this is an atomic without glc")
	}
	result := info.Dst
	if info.Format >= DS {
		result.Class |= AGPR
	}
	if !returnsNothing && !result.admits(chip, in.Dst) || !info.Carry.admits(chip, in.Carry) {
		return errors.New("a result is of the wrong class, or misaligned")
	}
	for i, slot := range info.Src[:info.NumSrc] {
		if in.Src[i] == Off && isOptional(info.Format, i) {
			continue
		}
		if slot.Dwords = in.SrcDwords(i); info.Format >= DS && info.isData(i) {
			slot.Class |= AGPR
		}
		if !slot.admits(chip, in.Src[i]) {
			return fmt.Errorf("source %d is of the wrong class, or misaligned", i)
		}
	}
	if in.HasLiteral() && !in.hasRoomForLiteral(chip, l) {
		return errors.New("the encoding has no room for a literal")
	}
	return nil
}

func (in *Inst) hasRoomForLiteral(chip *target.Chip, l *layout) bool {
	switch {
	case in.Mods&extensions != 0, in.Op == VDot2cF32F16, in.Op == VPkFmacF16:
		return false
	case in.Literal > math.MaxUint16 && chip.Generation >= target.GFX11 && in.hasShortLiteral():
		return false
	case in.Op == VReadlaneB32, in.Op == VWritelaneB32:
		return in.Src[1] != Literal && chip.Has(target.LongLiterals)
	}
	return l.bytes == 4 || l.format.IsVALU() && chip.Has(target.LongLiterals)
}

// hasShortLiteral reports whether the literal is a source that gfx11 narrowed to 16 bits.
func (in *Inst) hasShortLiteral() bool {
	return (in.Op == VAlignbitB32 || in.Op == VAlignbyteB32) && in.Src[2] == Literal || in.Op == VCvtPkF32Fp8 || in.Op == VCvtPkF32Bf8
}

// verifySpecialRegisters keeps m0, null and exec out of the places where LLVM's assembler refuses them.
func verifySpecialRegisters(chip *target.Chip, in *Inst, l *layout) error {
	switch info := in.Op.Info(); {
	case l.format == SMEM && info.Dst.Type != NoType && in.Dst >= M0:
		return errors.New("its result cannot be in m0 or exec")
	case (in.Op == VReadfirstlaneB32 || in.Op == VReadlaneB32) && in.Dst == M0:
		return errors.New("its result cannot be in m0")
	case (l.format == GLOBAL || l.format == SCRATCH) && in.Src[1]&^1 == Exec:
		return errors.New("its address cannot be in exec")
	case isOptional(l.format, 1) && info.NumSrc > 0 && (in.Src[0] == Null || in.Src[1] == Null):
		return errors.New("an absent operand is Off")
	case l.format == MUBUF && info.NumSrc > 0 && chip.Generation >= target.GFX12 && in.Src[2] != Zero && !in.Src[2].IsRegister():
		return errors.New("its scalar offset is a register or Zero")
	case in.Op.Is(Transcendental) && in.Dst&^1 == Exec:
		return errors.New("its result cannot be in exec")
	case (in.Op == SBarrierSignal || in.Op == SBarrierSignalIsfirst) && in.Src[0] != M0 && (!in.Src[0].IsInline() || in.Src[0] > lastInteger):
		return errors.New("the barrier's number is in m0 or a small constant")
	case info.Format.IsVMEM() && in.Op.Is(Atomic) && in.Dst.IsAGPR():
		return errors.New("its result cannot be in an accumulation register")
	case (in.Op == VPkFmacF16 || in.Op == VDot2cF32F16) && in.Src[0].IsInline():
		return errors.New("the chips differ in what they make of a constant here")
	case info.writesOnlyExec(chip) && in.Dst != Exec:
		return errors.New("its result is exec")
	}
	return nil
}

func (s Slot) admits(chip *target.Chip, o Operand) bool {
	width := Operand(s.Width(chip))
	switch end := o + width; {
	case s.Type == NoType:
		return true
	case s.Class&o.Class() == 0, o.IsAGPR() && !chip.Has(target.AccRegisters):
		return false
	case o >= V0:
		return o%V0+width <= V0 && (width == 1 || o%2 == 0 || !chip.Has(target.AlignedTuples))
	case o == Null:
		return chip.Generation >= target.GFX10 && width <= 2
	case o.IsSGPR():
		aligned := o%min(width+width/3, 4) == 0
		return aligned && (o != M0 || width == 1 && s.Type != Mask) && (width <= 2 || int(end) <= NumSGPRs(chip))
	case s.Type == F16 && chip.Generation < target.GFX8:
		return !o.IsInline()
	case o == inverseTwoPi:
		return chip.Generation >= target.GFX8
	case SharedBase <= o && o <= PrivateLimit:
		return chip.Generation >= target.GFX9
	case o == VCCZ || o == ExecZ:
		return chip.Generation < target.GFX11
	}
	return true
}

// verifyAccumulation checks the operands that share one bit to say which file they are in.
func verifyAccumulation(_ *target.Chip, in *Inst, l *layout) error {
	info, files := in.Op.Info(), in.Dst.Class()
	if info.Dst.Type == NoType {
		files = 0
	}
	for i, src := range in.Src[:info.NumSrc] {
		if l.format == MFMA && i == 2 || l.format >= DS && info.isData(i) {
			files |= src.Class()
		}
	}
	if files&(VGPR|AGPR) == VGPR|AGPR {
		return errors.New("it mixes vector and accumulation registers")
	}
	return nil
}

func verifyImm(chip *target.Chip, in *Inst, l *layout) error {
	switch format := in.Op.Info().Format; {
	case format == Pseudo, format == MFMA, in.Op.Is(Branch), !in.Op.Info().usesImm():
	case format == SOPK || format == SOPP:
		if in.Imm < -1<<15 || in.Imm >= 1<<16 {
			return errors.New("the immediate does not fit 16 bits")
		}
	case format == VOP3:
		if in.Imm>>8 != 0 {
			return errors.New("the truth table does not fit 8 bits")
		}
	case !OffsetFits(chip, in.Op, int64(in.Imm)):
		return errors.New("the offset does not fit")
	case format == SMEM && chip.Generation < target.GFX9 && in.Src[1] != Off && in.Imm != 0:
		return errors.New("it takes a register or a constant as its offset, not both")
	}
	return nil
}

func verifyAddressing(chip *target.Chip, in *Inst, l *layout) error {
	switch {
	case !in.Op.Is(AccessesMemory):
	case l.format == SCRATCH && l.hasAddress.width == 0:
		if in.Src[0] != Off && in.Src[1] != Off || in.Src[0] == in.Src[1] && chip.Generation < target.GFX10 {
			return errors.New("it takes a vector or a scalar address")
		}
	case l.format != MUBUF:
	case (in.Src[0] == Off) != (in.Mods&(OffEn|IdxEn|Addr64) == 0), in.Mods&Addr64 != 0 && in.Mods&(OffEn|IdxEn) != 0:
		return errors.New("the address does not match offen, idxen and addr64")
	case in.Op.Is(Atomic) && in.Dst != Off && in.Dst != in.Src[3]:
		return errors.New("a buffer atomic returns its result in its data")
	}
	return nil
}
