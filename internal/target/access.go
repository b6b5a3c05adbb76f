package target

// The address spaces whose accesses have rules of their own, by their numbers in the IR.
const (
	regionSpace  = 2
	sharedSpace  = 3
	privateSpace = 5
)

// MaxAccessBytes is the most that a lane can load or store at once.
const MaxAccessBytes = 16

// MaxScalarLoadBytes is the most that AMD's scalar unit can load at once.
const MaxScalarLoadBytes = 64

// CanAccess reports whether one instruction loads or stores that many bytes at an alignment in an address space.
func (c *Chip) CanAccess(space uint32, bytes, align uint64) bool {
	if bytes == 0 || bytes > MaxAccessBytes || bytes&(bytes-1) != 0 && bytes != 12 {
		return false
	}
	if c.Vendor != AMD {
		return bytes != 12 && align >= bytes // PTX ISA, "Addresses as Operands"
	}
	switch space {
	case sharedSpace, regionSpace:
		// ds_read2 and ds_write2 move two halves, each aligned to its own size. gfx6 has nothing wider than 64 bits.
		switch {
		case bytes > 8 && c.Generation == GFX6:
			return false
		case bytes == 12:
			return align >= 16
		case bytes > 4:
			return align >= bytes/2
		}
		return align >= bytes
	case privateSpace:
		if bytes > 4 && !c.Has(WidePrivate) {
			return false
		}
	}
	return (bytes != 12 || c.Generation != GFX6) && (align >= min(bytes, 4) || c.Has(UnalignedAccess))
}

// CanLoadScalar reports whether the scalar unit can load that many bytes at an alignment, given a uniform
// address of memory that is unwritten.
func (c *Chip) CanLoadScalar(bytes, align uint64) bool {
	return c.Vendor == AMD && align >= 4 && 4 <= bytes && bytes <= MaxScalarLoadBytes && bytes&(bytes-1) == 0
}

// IndexesRegisters reports whether so many elements of a width are best kept in adjacent registers, and reached by
// adding an index to the number of the first. For fewer, a select of each costs less.
func (c *Chip) IndexesRegisters(bits, elements int) bool {
	return c != nil && c.Vendor == AMD && bits == 32 && 8 <= elements && elements <= 32
}
