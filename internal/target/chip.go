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

	AccRegisters       // accumulation registers, which share a file with the vector registers, and mfma
	AlignedTuples      // a tuple of vector or accumulation registers starts at an even one
	PackedFloat        // instructions on pairs of floats
	ArchitectedScratch // the hardware sets up flat_scratch, and the stack is reached with scratch_* instructions
	ArchitectedIDs     // work-group ids arrive in ttmp9 (x) and ttmp7 (y | z<<16)
	PackedIDs          // work-item ids arrive in v0, ten bits each
	AtomicAddF32       // global memory adds floats
	AtomicAddF64       // global memory and LDS add doubles
	LongLiterals       // a VOP3 or VOP3P instruction can have a literal
	WideConstantBus    // a vector instruction can read two scalar values
	ScalarFloat        // the scalar unit has floating-point instructions
	HalfRegisters      // any 16-bit operand can be the high half of a register
	DualIssue          // two vector instructions can be encoded, and issue, as one (in wave32)
	WaveMatrix         // wmma
	ManyVGPRs          // the vector register file is half as large again
	TransUseHazard     // the result of a transcendental instruction is not safe to read at once
	MayIgnoreTrap      // a privileged wave runs past s_trap 2
	PaddedUserSGPRs    // a wave32 kernel must start with 16 scalar registers set, to avoid a fault in their initialization
	CUMode             // a work-group stays on one compute unit of the two in a work-group processor
)

// A Chip is a processor together with the modes that it was asked to run in.
type Chip struct {
	Name        string
	Vendor      Vendor
	Generation  Generation     // AMD only
	Set         InstructionSet // AMD only
	Machine     uint8          // AMD only: EF_AMDGPU_MACH, its number in the header of a code object
	Processor   string         // AMD only: its gfx name, if Name is not that
	SM          int            // NVIDIA only: the compute capability, as in the name
	PTX         int            // NVIDIA only: the lowest version of PTX that has the chip, times 10
	WaveSize    int
	SharedBytes int // the most shared memory (LDS) that one work-group can have
	Features    Features
	Fixed       Features // of XNACK and SRAMECC, those that were asked to be on or off; code runs with the others either way
}

// Has reports whether the chip has all of the features.
func (c *Chip) Has(f Features) bool { return c.Features&f == f }

const nvidia = FlatAddresses | HalfArithmetic | PackedHalf | FastFMA32

// Chips lists the supported chips.
var Chips = []Chip{
	// AMDGPUUsage, "Processors" and "AMDGPU EF_AMDGPU_MACH Values".
	{Name: "tahiti", Processor: "gfx600", Machine: 0x20, Vendor: AMD, Generation: GFX6, Set: GCN1, WaveSize: 64, SharedBytes: 32 << 10, Features: FastFMA32},
	{Name: "bonaire", Processor: "gfx704", Machine: 0x26, Vendor: AMD, Generation: GFX7, Set: GCN2, WaveSize: 64, SharedBytes: 64 << 10, Features: FlatAddresses},
	{Name: "tonga", Processor: "gfx802", Machine: 0x29, Vendor: AMD, Generation: GFX8, Set: GCN3, WaveSize: 64, SharedBytes: 64 << 10, Features: gcn3 | FixedSGPRs},
	{Name: "gfx803", Machine: 0x2a, Vendor: AMD, Generation: GFX8, Set: GCN3, WaveSize: 64, SharedBytes: 64 << 10, Features: gcn3},
	{Name: "gfx900", Machine: 0x2c, Vendor: AMD, Generation: GFX9, Set: Vega, WaveSize: 64, SharedBytes: 64 << 10, Features: vega | XNACK | MadMix},
	{Name: "gfx906", Machine: 0x2f, Vendor: AMD, Generation: GFX9, Set: Vega, WaveSize: 64, SharedBytes: 64 << 10, Features: vega20 | XNACK | SRAMECC},
	{Name: "gfx90a", Machine: 0x3f, Vendor: AMD, Generation: GFX9, Set: CDNA2, WaveSize: 64, SharedBytes: 64 << 10, Features: cdna2},
	{Name: "gfx942", Machine: 0x4c, Vendor: AMD, Generation: GFX9, Set: CDNA3, WaveSize: 64, SharedBytes: 64 << 10, Features: cdna3},
	{Name: "gfx950", Machine: 0x4f, Vendor: AMD, Generation: GFX9, Set: CDNA4, WaveSize: 64, SharedBytes: 160 << 10, Features: cdna3},
	{Name: "gfx1030", Machine: 0x36, Vendor: AMD, Generation: GFX10, Set: RDNA2, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna2},
	{Name: "gfx1100", Machine: 0x41, Vendor: AMD, Generation: GFX11, Set: RDNA3, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna3 | ManyVGPRs | TransUseHazard | MayIgnoreTrap | PaddedUserSGPRs},
	{Name: "gfx1101", Machine: 0x46, Vendor: AMD, Generation: GFX11, Set: RDNA3, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna3 | ManyVGPRs | TransUseHazard | MayIgnoreTrap},
	{Name: "gfx1102", Machine: 0x47, Vendor: AMD, Generation: GFX11, Set: RDNA3, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna3 | TransUseHazard | MayIgnoreTrap | PaddedUserSGPRs},
	{Name: "gfx1151", Machine: 0x4a, Vendor: AMD, Generation: GFX11, Set: RDNA3, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna3 | ManyVGPRs | ScalarFloat},
	{Name: "gfx1200", Machine: 0x48, Vendor: AMD, Generation: GFX12, Set: RDNA4, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna4},
	{Name: "gfx1201", Machine: 0x4e, Vendor: AMD, Generation: GFX12, Set: RDNA4, WaveSize: 32, SharedBytes: 64 << 10, Features: rdna4},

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
