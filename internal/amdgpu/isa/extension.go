package isa

import "github.com/simtc/simtc/internal/target"

// A DPP or SDWA instruction has a marker for source 0. The real source is in a trailing word, with the controls.
const (
	dpp8Marker         = 0xe9
	dpp8InactiveMarker = 0xea
	sdwaMarker         = 0xf9
	dppMarker          = 0xfa
)

// These fields are where they lie after a short instruction. After VOP3, the modifiers stay in their usual places.
var (
	dppFlags = []flag{{Neg0, 52}, {Abs0, 53}, {Neg1, 54}, {Abs1, 55}}

	sdwaDst         = field{shift: 40, width: 3}
	sdwaUnused      = field{shift: 43, width: 2}
	sdwaMask        = field{shift: 40, width: 7} // a comparison's result, if sdwaOwnMask is set; from gfx9
	sdwaOwnMask     = field{shift: 47, width: 1}
	sdwaSrc         = [2]field{{shift: 48, width: 3}, {shift: 56, width: 3}}
	sdwaSigned      = [2]field{{shift: 51, width: 1}, {shift: 59, width: 1}}
	sdwaScalar      = [2]field{{shift: 55, width: 1}, {shift: 63, width: 1}} // from gfx9
	sdwaSourceFlags = []flag{{Neg0, 52}, {Abs0, 53}, {Neg1, 60}, {Abs1, 61}}
	sdwaResultFlags = []flag{{Clamp, 45}, {Div2, 46}}
)

const numParts = 7 // the hardware numbers Dword last

// extensionsOf returns those of DPP, DPP8 and SDWA that an encoding has on a chip.
func extensionsOf(chip *target.Chip, l *layout) Mods {
	switch {
	case chip.Generation < target.GFX8, !l.format.IsVALU(), l.format == MFMA:
		return 0
	case chip.Generation >= target.GFX11:
		return DPP | DPP8
	case !l.format.IsShort():
		return 0
	case chip.Generation == target.GFX10:
		return extensions
	}
	return DPP | SDWA
}

func (w *word) putExtension(chip *target.Chip, l *layout, in *Inst) {
	w.put(l.trailer(), w.get(l.src[0])&0xff)
	w.clear(l.src[0])
	switch {
	case in.Mods&SDWA != 0:
		w.put(l.src[0], sdwaMarker)
		w.putSDWA(chip, in)
		return
	case in.Mods&DPP8 != 0:
		w.put(l.src[0], dpp8Marker+bit(in.Imm&DPP8FetchInactive != 0))
	case l.bytes == 4:
		w.putFlags(dppFlags, in.Mods)
		fallthrough
	default:
		w.put(l.src[0], dppMarker)
	}
	w.put(l.trailer(), uint32(in.Imm)<<8)
}

// getExtension reports whether there is one.
func (w *word) getExtension(chip *target.Chip, l *layout, in *Inst) bool {
	marker, trailer := w.get(l.src[0]), w.get(l.trailer())
	var kind Mods
	switch marker {
	case dppMarker:
		kind = DPP
	case dpp8Marker, dpp8InactiveMarker:
		kind = DPP8
	case sdwaMarker:
		kind = SDWA
	}
	if kind&extensionsOf(chip, l) == 0 || in.Op.Is(HasImm) {
		return false
	}
	in.Mods |= kind
	in.Src[0], in.Imm = V0+Operand(trailer&0xff), int32(trailer>>8)
	switch {
	case kind == SDWA:
		w.getSDWA(chip, in)
	case marker == dpp8InactiveMarker:
		in.Imm |= DPP8FetchInactive
	case kind == DPP:
		if in.Imm = in.DPPControl().Imm(); l.bytes == 4 {
			in.Mods |= w.getFlags(dppFlags)
		}
	}
	return true
}

func (w *word) putSDWA(chip *target.Chip, in *Inst) {
	info, control := in.Op.Info(), in.SDWAControl()
	number := func(p Part) uint32 { return uint32(p+numParts-1) % numParts }
	w.putFlags(sdwaSourceFlags, in.Mods)
	w.putFlags(sdwaResultFlags, in.Mods)
	for i := range min(info.NumSrc, 2) {
		w.put(sdwaSrc[i], number(control.Src[i]))
		w.put(sdwaSigned[i], bit(control.Signed[i]))
		w.put(sdwaScalar[i], bit(!in.Src[i].IsVGPR()))
	}
	switch {
	case info.Format != VOPC:
		w.put(sdwaDst, number(control.Dst))
		w.put(sdwaUnused, uint32(control.Unused))
	case chip.Generation >= target.GFX9 && !masksAreImplied(chip, in):
		w.put(sdwaOwnMask, 1)
		w.put(sdwaMask, uint32(in.Dst))
	}
}

func (w *word) getSDWA(chip *target.Chip, in *Inst) {
	info := in.Op.Info()
	part := func(f field) Part { return Part(w.get(f)+1) % numParts }
	in.Mods |= w.getFlags(sdwaSourceFlags)
	var control SDWAControl
	for i := range min(info.NumSrc, 2) {
		control.Src[i], control.Signed[i] = part(sdwaSrc[i]), w.get(sdwaSigned[i]) != 0
		if w.get(sdwaScalar[i]) != 0 {
			in.Src[i] -= V0
		}
	}
	switch {
	case info.Format != VOPC:
		control.Dst, control.Unused = part(sdwaDst), Unused(w.get(sdwaUnused))
		fallthrough
	case chip.Generation < target.GFX9:
		in.Mods |= w.getFlags(sdwaResultFlags)
	case w.get(sdwaOwnMask) != 0:
		in.Dst = Operand(w.get(sdwaMask))
	}
	in.Imm = control.Imm()
}
