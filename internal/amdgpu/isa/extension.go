package isa

import "github.com/simtc/simtc/internal/target"

// DPP and SDWA instructions are short vector instructions with a marker for source 0. The real source
// is in a second word, with the controls and the modifiers.
const (
	sdwaMarker = 0xf9
	dppMarker  = 0xfa
	src0Bits   = 0x1ff
)

var (
	extendedSrc0 = field{shift: 32, width: 8}

	dppControl = field{shift: 40, width: 24}
	dppFlags   = []flag{{Neg0, 52}, {Abs0, 53}, {Neg1, 54}, {Abs1, 55}}

	sdwaDst         = field{shift: 40, width: 3}
	sdwaUnused      = field{shift: 43, width: 2}
	sdwaMask        = field{shift: 40, width: 7} // a comparison's result, if sdwaOwnMask is set; gfx9 only
	sdwaSrc         = [2]field{{shift: 48, width: 3}, {shift: 56, width: 3}}
	sdwaSigned      = [2]field{{shift: 51, width: 1}, {shift: 59, width: 1}}
	sdwaScalar      = [2]field{{shift: 55, width: 1}, {shift: 63, width: 1}} // gfx9 only
	sdwaSourceFlags = []flag{{Neg0, 52}, {Abs0, 53}, {Neg1, 60}, {Abs1, 61}}
	sdwaResultFlags = []flag{{Clamp, 45}, {Div2, 46}}
)

const (
	sdwaOwnMask = 1 << 47
	numParts    = 7 // the hardware numbers Dword last
)

func putDPP(word uint64, in *Inst) uint64 {
	return word&^src0Bits | dppMarker | extendedSrc0.put(uint32(in.Src[0])) |
		dppControl.put(uint32(in.Imm)) | putFlags(dppFlags, in.Mods)
}

func getDPP(word uint64, in *Inst) {
	in.Mods = DPP | getFlags(dppFlags, word)
	in.Src[0] = V0 + Operand(extendedSrc0.get(word))
	in.Imm = int32(dppControl.get(word))
	in.Imm = in.DPPControl().Imm()
}

func putSDWA(chip *target.Chip, word uint64, in *Inst) uint64 {
	info, control := in.Op.Info(), in.SDWAControl()
	number := func(p Part) uint32 { return uint32(p+numParts-1) % numParts }
	word = word&^src0Bits | sdwaMarker | extendedSrc0.put(uint32(in.Src[0])) |
		putFlags(sdwaSourceFlags, in.Mods) | putFlags(sdwaResultFlags, in.Mods)
	for i := range min(info.NumSrc, 2) {
		word |= sdwaSrc[i].put(number(control.Src[i])) | sdwaSigned[i].put(bit(control.Signed[i])) |
			sdwaScalar[i].put(bit(!in.Src[i].IsVGPR()))
	}
	switch {
	case info.Format != VOPC:
		word |= sdwaDst.put(number(control.Dst)) | sdwaUnused.put(uint32(control.Unused))
	case chip.Generation >= target.GFX9 && in.Dst != VCC:
		word |= sdwaOwnMask | sdwaMask.put(uint32(in.Dst))
	}
	return word
}

func getSDWA(chip *target.Chip, word uint64, in *Inst) {
	info := in.Op.Info()
	part := func(f field) Part { return Part(f.get(word)+1) % numParts }
	in.Mods = SDWA | getFlags(sdwaSourceFlags, word)
	in.Src[0] = V0 + Operand(extendedSrc0.get(word))
	var control SDWAControl
	for i := range min(info.NumSrc, 2) {
		control.Src[i], control.Signed[i] = part(sdwaSrc[i]), sdwaSigned[i].get(word) != 0
		if sdwaScalar[i].get(word) != 0 {
			in.Src[i] -= V0
		}
	}
	switch {
	case info.Format != VOPC:
		control.Dst, control.Unused = part(sdwaDst), Unused(sdwaUnused.get(word))
		fallthrough
	case chip.Generation < target.GFX9:
		in.Mods |= getFlags(sdwaResultFlags, word)
	case word&sdwaOwnMask != 0:
		in.Dst = Operand(sdwaMask.get(word))
	}
	in.Imm = control.Imm()
}
