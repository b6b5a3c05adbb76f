package isa

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/target"
)

// ScalarSources returns how many different scalar values a vector ALU instruction can read. Inline constants
// do not count; a literal does.
func ScalarSources(chip *target.Chip, op Op) int {
	if chip.Has(target.WideConstantBus) && op != VLshlrevB64 && op != VLshrrevB64 && op != VAshrrevI64 {
		return 2
	}
	return 1
}

// scalarValues is the set of what some instructions read over the constant bus.
type scalarValues struct {
	values [6]Range
	count  int
}

func (s *scalarValues) add(in *Inst, maskDwords uint8) {
	info := in.Op.Info()
	if info.Traits&ReadsVCC != 0 {
		s.insert(Range{First: VCC}) // apart from any source in vcc
	}
	if info.Traits&ReadsM0 != 0 {
		s.insert(Range{M0, 1})
	}
	for i, src := range in.Src[:info.NumSrc] {
		switch laneInM0 := in.Op == VWritelaneB32 && i == 1 && src == M0; {
		case src >= V0, src.IsInline(), src == Null, laneInM0:
		case info.Src[i].Type == Mask:
			s.insert(Range{src, maskDwords})
		default:
			s.insert(Range{src, info.Src[i].Dwords})
		}
	}
}

func (s *scalarValues) insert(r Range) {
	if !slices.Contains(s.values[:s.count], r) {
		s.values[s.count] = r
		s.count++
	}
}

func verifyConstantBus(chip *target.Chip, in *Inst, l *layout) error {
	if !l.format.IsVALU() {
		return nil
	}
	var values scalarValues
	values.add(in, uint8(chip.MaskDwords()))
	switch limit := ScalarSources(chip, in.Op); {
	case values.count <= limit:
		return nil
	case limit == 1:
		return errors.New("it reads more than one scalar value")
	}
	return errors.New("it reads more than two scalar values")
}

func (in *Inst) isScalarSDWA(chip *target.Chip) bool {
	return in.Mods&SDWA != 0 && chip.Generation >= target.GFX9
}

// verifyShort checks the instructions that have no VOP3 encoding to fall back on.
func verifyShort(chip *target.Chip, in *Inst, l *layout) error {
	if !l.format.IsShort() {
		return nil
	}
	info, plain := in.Op.Info(), *in
	if in.isScalarSDWA(chip) && info.Format == VOPC {
		plain.Dst = VCC
	}
	if !masksAreImplied(chip, &plain) {
		return errors.New("its masks must be in vcc")
	}
	if _, reachable := in.shortHalves(); !reachable && chip.Generation >= target.GFX11 {
		return errors.New("its 16-bit operands must be in the first 128 registers")
	}
	for i := 1; i < int(info.NumSrc); i++ {
		if info.Src[i].Class == Any && !in.Src[i].IsVGPR() && !in.isScalarSDWA(chip) {
			return fmt.Errorf("source %d must be a vector register", i)
		}
	}
	return nil
}

func verifyExtension(chip *target.Chip, in *Inst, l *layout) error {
	if in.Mods&extensions == 0 || !l.format.IsVALU() {
		return nil
	}
	info := in.Op.Info()
	for i := range min(info.NumSrc, 2) {
		if !in.Src[i].IsVGPR() && !in.isScalarSDWA(chip) {
			return fmt.Errorf("source %d must be a vector register", i)
		}
	}
	switch {
	case !in.hasExtendedForm(chip), info.NumSrc == 3 && in.Src[2].IsInline() && in.Src[2] >= firstFloat && !info.Src[2].Type.IsFloat():
		return errors.New("it has no such form")
	case in.Mods&DPP != 0 && !in.DPPControl().existsOn(chip):
		return errors.New("there is no such DPP pattern")
	case in.Mods&SDWA != 0:
		return in.SDWAControl().verify(in)
	}
	return nil
}

func (in *Inst) hasExtendedForm(chip *target.Chip) bool {
	info := in.Op.Info()
	isWide := func(s Slot) bool { return s.Dwords > 1 && s.Type != Mask }
	switch {
	case info.NumSrc == 0, info.Traits&(Indexed|Permutes|HasImm|QuarterRate|ReadsVCC) != 0:
		return false
	case in.Mods&SDWA != 0 && info.Traits&PicksByte != 0:
		return true
	case isWide(info.Dst), slices.ContainsFunc(info.Src[:], isWide), info.Format == VOP3P && info.Traits&Mixes == 0:
		return false
	case in.Mods&SDWA != 0:
		return chip.Generation == target.GFX8 || info.Traits&Accumulates == 0
	}
	return !slices.Contains([]Op{VDivScaleF32, VDivFixupF32, VFmaLegacyF32, VFmacLegacyF32}, in.Op) &&
		(info.Format != VOPC || chip.Generation >= target.GFX11)
}

func (c DPPControl) existsOn(chip *target.Chip) bool {
	name, _ := c.Pattern.spelling(chip)
	return name != "" && (!c.FetchInactive || chip.Generation >= target.GFX10)
}

func (c SDWAControl) verify(in *Inst) error {
	info := in.Op.Info()
	switch {
	case max(c.Dst, c.Src[0], c.Src[1]) >= numParts, c.Unused > Preserve:
		return errors.New("there is no such selection")
	case c.Signed[0] && info.takesFloatMods(0), c.Signed[1] && info.takesFloatMods(1):
		return errors.New("a floating-point source cannot be sign-extended")
	case in.Op.Is(Accumulates) && c.Dst != Dword, in.Op.Is(PicksByte) && (c.Dst != Dword || c.Unused != Pad || c.Signed[0]):
		return errors.New("its result is a whole register")
	}
	return nil
}

// verifyMatrix keeps the result apart from the sources that are still being read when it is written.
func verifyMatrix(chip *target.Chip, in *Inst, _ *layout) error {
	if !in.Op.Is(Multiplies) {
		return nil
	}
	result, isWMMA := in.Result(chip), in.Op.Info().Format == WMMA
	switch {
	case in.Src[2].Class() == Inline && (!in.Src[2].IsInline() || in.Src[2] == inverseTwoPi), in.Src[0] < V0, in.Src[1] < V0:
		return errors.New("only the addend can be a constant, and only a round one")
	case !isWMMA && result.Count <= 4:
	case in.Src[2] != in.Dst && result.Overlaps(in.Source(chip, 2)):
		return errors.New("the result overlaps a part of the addend")
	case result.Overlaps(in.Source(chip, 0)), result.Overlaps(in.Source(chip, 1)):
		return errors.New("the result overlaps a factor")
	}
	if !isWMMA && in.MFMAControl().Imm() != in.Imm {
		return errors.New("there is no such control")
	}
	return nil
}
