package isa

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/target"
)

// Verify says why a chip cannot run an instruction, or returns nil. It does not look at a branch's target.
func Verify(chip *target.Chip, in *Inst) error {
	if in.Op == Invalid || in.Op >= NumOps {
		return fmt.Errorf("%d is not an instruction", in.Op)
	}
	if !in.Op.On(chip) {
		return fmt.Errorf("%s does not have %s", chip.Name, in.Op)
	}
	l := layoutFor(chip, in)
	if l == nil {
		l = &sop1 // a pseudo-instruction
	}
	for _, verify := range [...]func(*target.Chip, *Inst, *layout) error{
		verifyOperands, verifySpecialRegisters, verifyModifiers, verifyImm, verifyAddressing, verifyConstantBus, verifyShort,
	} {
		if err := verify(chip, in, l); err != nil {
			return fmt.Errorf("%s: %w", in.Text(chip), err)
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
	if !returnsNothing && !info.Dst.admits(chip, in.Dst) || !info.Carry.admits(chip, in.Carry) {
		return errors.New("a result is of the wrong class, or misaligned")
	}
	for i, slot := range info.Src[:info.NumSrc] {
		if in.Src[i] == Off && isOptional(info.Format, i) {
			continue
		}
		slot.Dwords = in.SrcDwords(i)
		if !slot.admits(chip, in.Src[i]) {
			return fmt.Errorf("source %d is of the wrong class, or misaligned", i)
		}
	}
	if in.HasLiteral() && (l.bytes == 8 || in.Mods&(DPP|SDWA) != 0 || in.Op == VReadlaneB32 || in.Op == VWritelaneB32) {
		return errors.New("the encoding has no room for a literal")
	}
	return nil
}

// verifySpecialRegisters keeps m0 and exec out of the places where LLVM's assembler refuses them.
func verifySpecialRegisters(_ *target.Chip, in *Inst, l *layout) error {
	switch {
	case l.format == SMEM && in.Op.Info().Dst.Type != NoType && in.Dst >= M0:
		return errors.New("its result cannot be in m0 or exec")
	case (in.Op == VReadfirstlaneB32 || in.Op == VReadlaneB32) && in.Dst == M0:
		return errors.New("its result cannot be in m0")
	case (l.format == GLOBAL || l.format == SCRATCH) && in.Src[1]&^1 == Exec:
		return errors.New("its address cannot be in exec")
	}
	return nil
}

func isOptional(f Format, source int) bool {
	return source == 0 && (f == SCRATCH || f == MUBUF) || source == 1 && (f == SMEM || f == GLOBAL || f == SCRATCH)
}

func (s Slot) admits(chip *target.Chip, o Operand) bool {
	switch end := o + Operand(s.Dwords); {
	case s.Type == NoType:
		return true
	case s.Class&o.Class() == 0:
		return false
	case o.IsVGPR():
		return end <= NumOperands
	case o.IsSGPR():
		aligned := o%Operand(min(s.Dwords, 4)) == 0
		return aligned && o != M0+1 && (o != M0 || s.Dwords == 1) && (s.Dwords <= 2 || int(end) <= NumSGPRs(chip))
	case s.Type == F16 && chip.Generation < target.GFX8:
		return !o.IsInline()
	case o == inverseTwoPi:
		return chip.Generation >= target.GFX8
	case SharedBase <= o && o <= PrivateLimit:
		return chip.Generation >= target.GFX9
	}
	return true
}

func verifyModifiers(chip *target.Chip, in *Inst, l *layout) error {
	info := in.Op.Info()
	var encodable Mods
	for _, f := range l.flags {
		encodable |= f.mods
	}
	if l.format.IsShort() && !info.onlyShort() && chip.Generation >= target.GFX8 {
		switch encodable = negs | abses; {
		case in.Mods&DPP != 0:
			encodable |= DPP
		case info.Format == VOPC:
			encodable |= SDWA
		case chip.Generation == target.GFX8:
			encodable |= SDWA | Clamp
		default:
			encodable |= SDWA | Clamp | Div2
		}
	}
	if extra := in.Mods &^ (encodable & info.meaningfulMods(chip)); extra != 0 {
		return fmt.Errorf("it does not take the modifiers %#x", uint32(extra))
	}
	return nil
}

func (info *Info) meaningfulMods(chip *target.Chip) Mods {
	if !info.Format.IsVALU() {
		if info.Traits&AccessesMemory == 0 {
			return 0
		}
		return ^Mods(0)
	}
	mods := DPP | SDWA
	for i := range int(info.NumSrc) {
		if info.takesFloatMods(i) {
			mods |= (Neg0 | Abs0) << i
		}
		if info.Format == VOP3P && info.Src[0].Type != I32 {
			mods |= (OpSel0 | OpSelHi0) << i
		} else if info.Traits&SelectsHalves != 0 {
			mods |= OpSel0<<i | OpSelDst
		}
	}
	if info.Traits&Clamps != 0 && (info.Dst.Type.IsFloat() || chip.Generation >= target.GFX8) {
		mods |= Clamp
	}
	if info.Traits&Scales != 0 {
		mods |= Div2
	}
	return mods
}

func (info *Info) takesFloatMods(source int) bool {
	selects := info.Src[2].Type == Mask && source < 2
	return info.Traits&FloatMods != 0 && (info.Src[source].Type.IsFloat() || selects)
}

func verifyImm(chip *target.Chip, in *Inst, l *layout) error {
	switch format := in.Op.Info().Format; {
	case format == Pseudo, in.Op.Is(Branch), !in.Op.Info().usesImm():
	case format == SOPK || format == SOPP:
		if in.Imm < -1<<15 || in.Imm >= 1<<16 {
			return errors.New("the immediate does not fit 16 bits")
		}
	case !OffsetFits(chip, in.Op, int64(in.Imm)):
		return errors.New("the offset does not fit")
	case format == SMEM && l != &smem9 && in.Src[1] != Off && in.Imm != 0:
		return errors.New("it takes a register or a constant as its offset, not both")
	}
	return nil
}

// OffsetFits reports whether the Imm of a memory instruction can hold an offset.
func OffsetFits(chip *target.Chip, op Op, offset int64) bool {
	info, n := op.Info(), int32(offset)
	switch {
	case int64(n) != offset:
		return false
	case info.Format == SMEM && (n%4 != 0 || n < 0 && info.Src[0].Type == Tuple):
		return false
	case info.Format == SMEM && chip.Generation == target.GFX7:
		return n >= 0
	}
	return layoutsOf(chip).of[info.Format].imm.holds(n)
}

func verifyAddressing(_ *target.Chip, in *Inst, l *layout) error {
	switch {
	case !in.Op.Is(AccessesMemory):
	case l.format == SCRATCH && (in.Src[0] == Off) == (in.Src[1] == Off):
		return errors.New("it takes a vector or a scalar address")
	case l.format != MUBUF:
	case (in.Src[0] == Off) != (in.Mods&(OffEn|IdxEn|Addr64) == 0), in.Mods&Addr64 != 0 && in.Mods&(OffEn|IdxEn) != 0:
		return errors.New("the address does not match offen, idxen and addr64")
	case in.Op.Is(Atomic) && in.Dst != Off && in.Dst != in.Src[3]:
		return errors.New("a buffer atomic returns its result in its data")
	}
	return nil
}

// verifyConstantBus holds a vector ALU instruction to one scalar value, inline constants aside.
func verifyConstantBus(_ *target.Chip, in *Inst, l *layout) error {
	if !l.format.IsVALU() {
		return nil
	}
	info, values := in.Op.Info(), make([]Range, 0, 4)
	if in.Op.Is(ReadsVCC) {
		values = append(values, Range{VCC, 2})
	}
	if in.Op.Is(ReadsM0) {
		values = append(values, Range{M0, 1})
	}
	for i, src := range in.Src[:info.NumSrc] {
		value := Range{src, info.Src[i].Dwords}
		laneInM0 := in.Op == VWritelaneB32 && i == 1 && src == M0
		if !src.IsVGPR() && !src.IsInline() && !laneInM0 && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if len(values) > 1 {
		return errors.New("it reads more than one scalar value")
	}
	return nil
}

// verifyShort checks the instructions that have no VOP3 encoding to fall back on.
func verifyShort(chip *target.Chip, in *Inst, l *layout) error {
	if !l.format.IsShort() {
		return nil
	}
	info, plain := in.Op.Info(), *in
	scalarSDWA := in.Mods&SDWA != 0 && chip.Generation >= target.GFX9
	if scalarSDWA && info.Format == VOPC {
		plain.Dst = VCC
	}
	if !masksAreVCC(&plain) {
		return errors.New("its masks must be in vcc")
	}
	for i, slot := range info.Src[:info.NumSrc] {
		needsVGPR := slot.Class == Any && !scalarSDWA && (i > 0 || in.Mods&(DPP|SDWA) != 0)
		if needsVGPR && !in.Src[i].IsVGPR() {
			return fmt.Errorf("source %d must be a vector register", i)
		}
	}
	if in.Mods&(DPP|SDWA) == 0 {
		return nil
	}
	wide := info.Src[0].Dwords != 1 || info.Dst.Type != Mask && info.Dst.Dwords != 1
	switch {
	case wide, in.Op.Is(Indexed), in.Mods&DPP != 0 && info.Format == VOPC, scalarSDWA && in.Op.Is(Accumulates):
		return errors.New("it has no such form")
	case in.Mods&DPP != 0:
		return in.DPPControl().verify()
	}
	return in.SDWAControl().verify(in)
}

func (c DPPControl) verify() error {
	if name, _ := c.Pattern.spelling(); name == "" {
		return errors.New("there is no such DPP pattern")
	}
	return nil
}

func (c SDWAControl) verify(in *Inst) error {
	info := in.Op.Info()
	switch {
	case max(c.Dst, c.Src[0], c.Src[1]) >= numParts, c.Unused > Preserve:
		return errors.New("there is no such selection")
	case c.Signed[0] && info.takesFloatMods(0), c.Signed[1] && info.takesFloatMods(1):
		return errors.New("a floating-point source cannot be sign-extended")
	case in.Op.Is(Accumulates) && c.Dst != Dword:
		return errors.New("an accumulator is a whole register")
	}
	return nil
}
