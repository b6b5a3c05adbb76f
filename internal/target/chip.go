// Package target describes the chips: all that the passes may know of the machine they compile for.
package target

// A Vendor is a maker of chips, and so a back end.
type Vendor uint8

// The vendors. NoVendor is for IR that is transformed without a chip in mind.
const (
	NoVendor Vendor = iota
	AMD
	NVIDIA
)

// Triple returns the LLVM target triple of the vendor's compute kernels.
func (v Vendor) Triple() string {
	return [...]string{"", "amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"}[v]
}

// A Generation is an AMD instruction set. Later ones compare greater.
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

// Features is a set of the things in which chips differ.
type Features uint64

// The features.
const (
	FlatAddresses   Features = 1 << iota // loads and stores through generic pointers
	GlobalAccess                         // global_* instructions, with a scalar base and an offset
	HalfArithmetic                       // 16-bit floating-point instructions
	PackedHalf                           // instructions on pairs of 16-bit values
	FastFMA32                            // a fused multiply-add of floats costs what a multiplication does
	UnalignedAccess                      // global, constant and private accesses need no alignment
	DPP                                  // operands can come from a neighbouring lane
	XNACK                                // memory instructions may be replayed after a page fault
	MadMix                               // v_mad_mix: an unfused multiply-add of floats and halves
	FMAMix                               // v_fma_mix: a fused one
	DotProducts                          // v_dot*, and with them v_fmac_f32 and v_xnor_b32
	SRAMECC                              // registers and LDS can be protected by error-correcting codes
	FixedSGPRs                           // every kernel must ask for 96 scalar registers, to avoid a fault in their initialization
	WidePrivate                          // a private access can be wider than 4 bytes: the lanes are not interleaved by words
)

// A Chip is a processor together with the modes that it was asked to run in.
type Chip struct {
	Name        string
	Vendor      Vendor
	Generation  Generation // AMD only
	Machine     uint8      // AMD only: EF_AMDGPU_MACH, its number in the header of a code object
	Processor   string     // AMD only: its gfx name, if Name is not that
	SM          int        // NVIDIA only: the compute capability, as in the name
	PTX         int        // NVIDIA only: the lowest version of PTX that has the chip, times 10
	WaveSize    int
	SharedBytes int // the most shared memory (LDS) that one work-group can have
	Features    Features
}

// Has reports whether the chip has all of the features.
func (c *Chip) Has(f Features) bool { return c.Features&f == f }

const gfx9 = FlatAddresses | GlobalAccess | HalfArithmetic | PackedHalf | FastFMA32 | UnalignedAccess | DPP | XNACK

const nvidia = FlatAddresses | HalfArithmetic | PackedHalf | FastFMA32

// Chips lists the supported chips.
var Chips = []Chip{
	{Name: "tahiti", Vendor: AMD, Generation: GFX6, Machine: 0x20, WaveSize: 64, SharedBytes: 32 << 10, Features: FastFMA32},
	{Name: "bonaire", Vendor: AMD, Generation: GFX7, Machine: 0x26, WaveSize: 64, SharedBytes: 64 << 10, Features: FlatAddresses},
	{Name: "tonga", Vendor: AMD, Generation: GFX8, Machine: 0x29, WaveSize: 64, SharedBytes: 64 << 10, Features: FlatAddresses | HalfArithmetic | DPP},
	{Name: "gfx900", Vendor: AMD, Generation: GFX9, Machine: 0x2c, WaveSize: 64, SharedBytes: 64 << 10, Features: gfx9 | MadMix},

	// PTX ISA, "Release Notes"; CUDA C++ Programming Guide, "Technical Specifications per Compute Capability".
	{Name: "sm_75", Vendor: NVIDIA, SM: 75, PTX: 63, WaveSize: 32, SharedBytes: 64 << 10, Features: nvidia},
	{Name: "sm_80", Vendor: NVIDIA, SM: 80, PTX: 70, WaveSize: 32, SharedBytes: 163 << 10, Features: nvidia},
	{Name: "sm_86", Vendor: NVIDIA, SM: 86, PTX: 71, WaveSize: 32, SharedBytes: 99 << 10, Features: nvidia},
	{Name: "sm_87", Vendor: NVIDIA, SM: 87, PTX: 74, WaveSize: 32, SharedBytes: 163 << 10, Features: nvidia},
	{Name: "sm_89", Vendor: NVIDIA, SM: 89, PTX: 78, WaveSize: 32, SharedBytes: 99 << 10, Features: nvidia},
	{Name: "sm_90", Vendor: NVIDIA, SM: 90, PTX: 78, WaveSize: 32, SharedBytes: 227 << 10, Features: nvidia},
	{Name: "sm_100", Vendor: NVIDIA, SM: 100, PTX: 86, WaveSize: 32, SharedBytes: 227 << 10, Features: nvidia},
	{Name: "sm_103", Vendor: NVIDIA, SM: 103, PTX: 88, WaveSize: 32, SharedBytes: 227 << 10, Features: nvidia},
	{Name: "sm_110", Vendor: NVIDIA, SM: 110, PTX: 90, WaveSize: 32, SharedBytes: 227 << 10, Features: nvidia},
	{Name: "sm_120", Vendor: NVIDIA, SM: 120, PTX: 87, WaveSize: 32, SharedBytes: 99 << 10, Features: nvidia},
}

// Lookup returns a copy of the chip of that name, or nil.
func Lookup(name string) *Chip {
	for _, c := range Chips {
		if c.Name == name {
			return &c
		}
	}
	return nil
}
