package simplify

import "github.com/simtc/simtc/internal/ir"

// Where a kernel finds the shape of its launch, for x, y and z in turn: among the hidden arguments
// (AMDGPUUsage, "Code Object V5 Metadata") and in the dispatch packet (HSA System Architecture, 2.9.6).
const (
	hiddenBlockCount = 0  // i32: the number of whole work-groups
	hiddenGroupSize  = 12 // i16
	hiddenRemainder  = 18 // i16: the size of a last, partial work-group
	packetGroupSize  = 4  // i16
)

// dimensionAt returns the dimension of which a load reads a field of three, or -1.
func dimensionAt(load *ir.Value, segment ir.Op, field int64, t ir.Type) int {
	base, offset := splitOffset(load.Args[0])
	size := int64(t.Bits() / 8)
	if offset -= field; base.Op != segment || load.Type != t || offset < 0 || offset >= 3*size || offset%size != 0 {
		return -1
	}
	return int(offset / size)
}

func (s *Simplifier) hasWholeGroups() bool {
	return s.Attrs.Value("uniform-work-group-size") == "true" && s.IsKernel()
}

// loadLaunch returns the part of the launch that a load reads, if the kernel's attributes fix it.
func (s *Simplifier) loadLaunch(load *ir.Value) *ir.Value {
	if load.Type != ir.I16 {
		return nil
	}
	if dimensionAt(load, ir.OpImplicitArgPtr, hiddenRemainder, ir.I16) >= 0 && s.hasWholeGroups() {
		return s.Zero(ir.I16)
	}
	dimension := max(dimensionAt(load, ir.OpImplicitArgPtr, hiddenGroupSize, ir.I16), dimensionAt(load, ir.OpDispatchPtr, packetGroupSize, ir.I16))
	if dimension < 0 || s.RequiredGroupSize()[dimension] == 0 {
		return nil
	}
	return s.Const(ir.I16, uint64(s.RequiredGroupSize()[dimension]))
}

// isInWholeGroup reports whether id is that of the work-group, and is sure to be less than what a load reads.
func (s *Simplifier) isInWholeGroup(id, count *ir.Value) bool {
	dimension := dimensionAt(count, ir.OpImplicitArgPtr, hiddenBlockCount, ir.I32)
	return dimension >= 0 && id.Op == ir.OpWorkgroupIDX+ir.Op(dimension) && s.hasWholeGroups()
}
