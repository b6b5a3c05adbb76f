package target

// A Generation is the major version of an AMD chip. Later ones compare greater.
type Generation uint8

// The AMD generations, numbered as AMD does.
const (
	GFX6 Generation = 6 + iota
	GFX7
	GFX8
	GFX9
	GFX10
	GFX11
	GFX12
)

// An InstructionSet is what one of AMD's ISA manuals describes. Those from Vega to CDNA4 are all GFX9.
type InstructionSet uint8

// The instruction sets.
const (
	GCN1 InstructionSet = iota
	GCN2
	GCN3
	Vega
	CDNA2
	CDNA3
	CDNA4
	RDNA2
	RDNA3
	RDNA4
	NumInstructionSets
)

const (
	gcn3   = FlatAddresses | HalfArithmetic | DPP
	vega   = gcn3 | GlobalAccess | PackedHalf | FastFMA32 | UnalignedAccess
	vega20 = vega | FMAMix | DotProducts
	cdna2  = vega20 | XNACK | SRAMECC | AccRegisters | AlignedTuples | PackedFloat | PackedIDs | AtomicAddF32 | AtomicAddF64
	cdna3  = cdna2 | ArchitectedScratch | WidePrivate
	rdna2  = vega20 | LongLiterals | WideConstantBus
	rdna   = rdna2 | ArchitectedScratch | WidePrivate | PackedIDs | AtomicAddF32 | DualIssue | WaveMatrix
	rdna3  = rdna | HalfRegisters
	rdna4  = rdna | ManyVGPRs | ScalarFloat | ArchitectedIDs
)

// MaskDwords returns the number of scalar registers that hold a bit for each lane.
func (c *Chip) MaskDwords() int { return c.WaveSize / 32 }

// A Unit is the part of an AMD chip on which a work-group runs: a compute unit or a work-group processor.
type Unit struct {
	SIMDs       int
	SharedBytes int
	MaxWaves    int // on a SIMD
	VGPRs       int // that the waves of a SIMD share, accumulation registers included
	Granule     int // a wave gets a multiple of it
	MaxVGPRs    int // of one wave, accumulation registers included
}

// Unit returns the resources that bound occupancy, at the chip's wave size and in its mode. The source is the
// "Kernel State" or "Wave State" chapter of each ISA manual.
func (c *Chip) Unit() Unit {
	switch {
	case c.Has(AccRegisters):
		return Unit{SIMDs: 4, SharedBytes: c.SharedBytes, MaxWaves: 8, VGPRs: 512, Granule: 8, MaxVGPRs: 512}
	case c.Generation < GFX10:
		return Unit{SIMDs: 4, SharedBytes: 64 << 10, MaxWaves: 10, VGPRs: 256, Granule: 4, MaxVGPRs: 256}
	}
	u := Unit{SIMDs: 4, SharedBytes: 128 << 10, MaxWaves: 16, VGPRs: 1024 / c.MaskDwords(), MaxVGPRs: 256}
	if c.Has(CUMode) {
		u.SIMDs, u.SharedBytes = 2, 64<<10
	}
	if c.Has(ManyVGPRs) {
		u.VGPRs += u.VGPRs / 2
	}
	u.Granule = u.VGPRs / 64
	return u
}

// VGPRsFor returns the most vector registers that each of so many waves on a SIMD can have.
func (u Unit) VGPRsFor(waves int) int { return min(u.MaxVGPRs, u.VGPRs/waves/u.Granule*u.Granule) }

// WavesWith returns how many waves with so many vector registers fit on a SIMD.
func (u Unit) WavesWith(vgprs int) int {
	granules := (max(vgprs, 1) + u.Granule - 1) / u.Granule
	return max(1, min(u.MaxWaves, u.VGPRs/(granules*u.Granule)))
}
