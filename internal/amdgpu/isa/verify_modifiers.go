package isa

import (
	"fmt"

	"github.com/simtc/simtc/internal/target"
)

func verifyModifiers(chip *target.Chip, in *Inst, l *layout) error {
	allowed := encodableMods(chip, in, l)
	if info := in.Op.Info(); info.Format.IsVALU() {
		allowed &= info.vectorMods(chip) | in.halfMods(chip)
	} else {
		allowed &= in.memoryMods(chip)
	}
	for i, src := range in.Src[:3] {
		if src == Literal && in.Op.Info().Src[i].Type == F64 { // LLVM's assembler has no way to say it
			allowed &^= (Neg0 | Abs0) << i
		}
	}
	if extra := in.Mods &^ allowed; extra != 0 {
		return fmt.Errorf("it does not take the modifiers %#x", uint32(extra))
	}
	return nil
}

func encodableMods(chip *target.Chip, in *Inst, l *layout) Mods {
	mods := in.Mods & extensionsOf(chip, l)
	if mods&(mods-1) != 0 || in.Op.Info().onlyShort() {
		mods = 0
	}
	for _, f := range l.flags {
		mods |= f.mods
	}
	switch {
	case l.format == FLAT:
		return mods | OnlyGlobal
	case !l.format.IsShort():
		return mods
	case chip.Generation >= target.GFX11:
		halves, _ := in.shortHalves()
		mods |= halves | Dual
	}
	if mods&(DPP|SDWA) != 0 {
		mods |= negs | abses
	}
	switch {
	case mods&SDWA == 0, l.format == VOPC:
		return mods
	case chip.Generation == target.GFX8:
		return mods | Clamp
	}
	return mods | Clamp | Div2
}

func (in *Inst) memoryMods(chip *target.Chip) Mods {
	switch info := in.Op.Info(); {
	case in.Op == BufferInv, in.Op == BufferWbl2 && chip.Set >= target.CDNA3:
		return SC0 | SC1
	case info.Format == GLOBAL && info.NumSrc == 0:
		return ScopeSystem
	case info.Traits&AccessesMemory == 0:
		return 0
	case chip.Generation == target.GFX10 && info.Traits&Atomic != 0:
		return ^DLC
	case chip.Generation < target.GFX12:
	case info.Traits&Atomic != 0 && in.Mods&(GLC|ScopeSystem) == GLC|ScopeSystem:
		return ^(SLC | DLC) // LLVM's assembler takes the hint for a load's
	case info.Traits&Atomic != 0, in.Mods&(GLC|SLC) == GLC|SLC:
		return ^DLC // the hints that remain have names
	}
	return ^Mods(0)
}

func (info *Info) vectorMods(chip *target.Chip) Mods {
	mods := extensions
	for i := range int(info.NumSrc) {
		if info.takesFloatMods(i) {
			mods |= (Neg0 | Abs0) << i
		}
		if info.Format == VOP3P && info.Src[0].Type != I32 && (info.Traits&Dot == 0 || chip.Set == target.Vega) {
			mods |= (OpSel0 | OpSelHi0) << i
		} else if info.selectsHalves(chip) {
			mods |= OpSel0<<i | OpSelDst
		}
	}
	switch {
	case info.Format == VOP3P && info.Traits&Dot != 0:
		mods |= opSelHis &^ info.fixedOpSelHi()
	case info.Traits&Permutes != 0 && info.Format == VOP3:
		mods |= FetchInactive | ZeroInactive
	case info.Traits&PicksByte != 0 && (info.Format == VOP3 || chip.Generation >= target.GFX12):
		low, high := info.byteSelectors()
		mods |= low | high
	case info.Dst.Type == HalfSums && chip.Generation == target.GFX11:
		mods |= OpSel2
	case info.Traits&Pairs != 0:
		mods |= Dual
	}
	if info.Traits&ChoosesSigns != 0 {
		mods |= Neg0 | Neg1
	}
	if info.Traits&Clamps != 0 && (info.Dst.Type.IsFloat() || chip.Generation >= target.GFX8) {
		mods |= Clamp
	}
	if info.Traits&Scales != 0 {
		mods |= Div2
	}
	return mods
}

// halfMods returns the modifiers that name the high halves of the instruction's registers.
func (in *Inst) halfMods(chip *target.Chip) Mods {
	if !chip.Has(target.HalfRegisters) {
		return 0
	}
	halves, _ := in.shortHalves()
	return halves
}

func (info *Info) takesFloatMods(source int) bool {
	selects := info.Src[2].Type == Mask && source < 2
	return info.Traits&FloatMods != 0 && (info.Src[source].Type.IsFloat() || selects)
}
