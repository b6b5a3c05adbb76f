package isa

import "github.com/simtc/simtc/internal/target"

// A Range is a run of registers.
type Range struct {
	First Operand
	Count uint8
}

// End returns the register after the last.
func (r Range) End() Operand { return r.First + Operand(r.Count) }

// Overlaps reports whether the ranges share a register.
func (r Range) Overlaps(s Range) bool { return r.First < s.End() && s.First < r.End() }

// Ranges has room for all that an instruction reads, or all that it writes.
type Ranges [8]Range

// SrcDwords returns the number of registers in source i, as Slot.Dwords does. That of an address depends on the
// addressing mode.
func (in *Inst) SrcDwords(i int) uint8 {
	info := in.Op.Info()
	if i == 0 {
		switch {
		case info.Format == GLOBAL && in.Src[1] != Off:
			return 1
		case info.Format == MUBUF && (in.Mods&Addr64 != 0 || in.Mods&(OffEn|IdxEn) == OffEn|IdxEn):
			return 2
		}
	}
	return info.Src[i].Dwords
}

// Source returns the registers of source i on a chip.
func (in *Inst) Source(chip *target.Chip, i int) Range {
	slot := in.Op.Info().Src[i]
	slot.Dwords = in.SrcDwords(i)
	return Range{in.Src[i], slot.Width(chip)}
}

// Result returns the registers of Dst on a chip.
func (in *Inst) Result(chip *target.Chip) Range { return Range{in.Dst, in.Op.Info().Dst.Width(chip)} }

// Reads returns the registers that the instruction reads, in buf: the sources, a Dst of which something
// is kept, and then the implicit vcc, m0, exec and SCC. The half that a 16-bit result leaves alone is not read.
func (in *Inst) Reads(chip *target.Chip, buf *Ranges) []Range {
	info, ranges, mask := in.Op.Info(), buf[:0], uint8(chip.MaskDwords())
	for i, src := range in.Src[:info.NumSrc] {
		switch slot := &info.Src[i]; {
		case !src.IsRegister() || slot.Type == NoType:
		case info.Format < GLOBAL: // no width depends on the addressing mode
			ranges = append(ranges, Range{src, slot.Width(chip)})
		default:
			ranges = append(ranges, in.Source(chip, i))
		}
	}
	if (info.Traits&Accumulates != 0 || in.Mods != 0) && in.KeepsDst() {
		ranges = append(ranges, in.Result(chip))
	}
	if info.Traits&ReadsVCC != 0 {
		ranges = append(ranges, Range{VCC, mask})
	}
	if in.ReadsM0(chip) {
		ranges = append(ranges, Range{M0, 1})
	}
	if info.Traits&ReadsExec != 0 {
		ranges = append(ranges, Range{Exec, mask})
	}
	if info.Traits&ReadsSCC != 0 {
		ranges = append(ranges, Range{SCC, 1})
	}
	return ranges
}

// Writes returns the registers that the instruction writes, in buf: the results, and then the implicit
// m0, exec and SCC.
func (in *Inst) Writes(chip *target.Chip, buf *Ranges) []Range {
	info, ranges := in.Op.Info(), buf[:0]
	if info.Dst.Type != NoType && in.Dst.IsRegister() {
		ranges = append(ranges, Range{in.Dst, info.Dst.Width(chip)})
	}
	if info.Carry.Type != NoType && in.Carry != Null {
		ranges = append(ranges, Range{in.Carry, info.Carry.Width(chip)})
	}
	if info.Traits&(Accumulates|WritesM0|WritesExec|WritesSCC) == 0 {
		return ranges
	}
	if in.Op.Swaps() {
		ranges = append(ranges, Range{in.Src[0], 1})
	}
	if info.Traits&WritesM0 != 0 {
		ranges = append(ranges, Range{M0, 1})
	}
	if info.Traits&WritesExec != 0 {
		ranges = append(ranges, Range{Exec, info.Dst.Width(chip)})
	}
	if info.Traits&WritesSCC != 0 {
		ranges = append(ranges, Range{SCC, 1})
	}
	return ranges
}

// Swaps reports whether the instruction writes its source too.
func (op Op) Swaps() bool {
	return op == VSwapB32 || op == VSwapB16 || op == VPermlane16SwapB32 || op == VPermlane32SwapB32
}

// KeepsDst reports whether the old value of Dst can matter in an active lane.
func (in *Inst) KeepsDst() bool {
	return in.Op.Is(Accumulates) || in.Mods&DPP != 0 && in.Op.Info().Format != VOPC ||
		in.Mods&SDWA != 0 && in.SDWAControl().Unused == Preserve
}

// ReadsM0 reports whether the instruction reads m0 without naming it.
func (in *Inst) ReadsM0(chip *target.Chip) bool {
	info := in.Op.Info()
	return info.Traits&ReadsM0 != 0 ||
		info.Format == DS && info.Traits&AccessesMemory != 0 && (chip.Generation < target.GFX9 || in.Mods&GDS != 0)
}

// HasLiteral reports whether a source is Literal.
func (in *Inst) HasLiteral() bool {
	info := in.Op.Info()
	for i, src := range in.Src[:info.NumSrc] {
		if src == Literal && info.Src[i].Type != NoType {
			return true
		}
	}
	return false
}

// NumSGPRs returns the number of scalar registers that have no special use.
func NumSGPRs(chip *target.Chip) int {
	switch {
	case chip.Generation < target.GFX8:
		return 104
	case chip.Generation >= target.GFX10:
		return 106
	}
	return 102
}

// FlatScratch returns the first register of flat_scratch, which is FlatScratchLo only on gfx8 and gfx9.
// Later it is a hardware register.
func FlatScratch(chip *target.Chip) Operand { return Operand(NumSGPRs(chip)) }
