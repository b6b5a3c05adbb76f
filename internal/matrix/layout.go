package matrix

// A Place is where an element lies. A lane's registers are one little-endian array of items.
type Place struct{ Lane, Item int }

// Input returns the place of A[block, i, k], which is also that of B[block, k, i]. On RDNA3 every later
// group of 16 lanes holds a copy.
func (p Product) Input(block, i, k int) Place {
	s := p.Shape()
	switch perWord := 32 / s.A.Bits(); {
	case !p.IsWMMA(): // CDNA3 ISA, 7.1.4.1
		perLane := s.K * s.M * s.Blocks / 64
		return Place{i + s.M*(block+s.Blocks*(k/perLane)), k % perLane}
	case p&replicated != 0:
		return Place{i, k}
	case s.A.Bits() == 16: // RDNA4 ISA, 7.12.2
		groups := p.WaveSize() / 16
		return Place{i + 16*(k/4%groups), k/4/groups*4 + k%4}
	case p&wave32 != 0 || s.K == 2*perWord:
		return Place{i + 16*(k/(s.K/2)), k % (s.K / 2)}
	default:
		return Place{i + 16*evenFirst(k/perWord), k % perWord}
	}
}

// Output returns the place of C[block, i, j] and D[block, i, j]. On RDNA3 an item is a whole register,
// even if the element is half of one.
func (p Product) Output(block, i, j int) Place {
	s := p.Shape()
	switch groups := p.WaveSize() / 16; {
	case s.A == F64: // CDNA3 ISA, 7.1.3.4
		return Place{j + s.M*block + 16*(i%4), i / 4}
	case !p.IsWMMA(): // 7.1.4.2: four rows go together, and as many such groups as fit lie side by side
		group, perItem := block*s.M/4+i/4, 64/s.M
		return Place{j + s.M*(group%perItem), group/perItem*4 + i%4}
	case p&replicated != 0: // as AMD's matrix instruction calculator has it
		return Place{j + 16*(i%groups), i / groups}
	case p&wave32 != 0:
		return Place{j + 16*(i/8), i % 8}
	}
	return Place{j + 16*evenFirst(i/4), i % 4}
}

// evenFirst gives the group of 16 lanes that holds a quarter of a matrix, in a wave of 64 on RDNA4.
func evenFirst(quarter int) int { return quarter%2*2 + quarter/2 }

// Registers are the consecutive registers that hold a matrix.
type Registers [][64]uint32

// Get returns an item of some width.
func (r Registers) Get(at Place, bits int) uint64 {
	word, shift := at.Item*bits/32, at.Item*bits%32
	if bits == 64 {
		return uint64(r[word][at.Lane]) | uint64(r[word+1][at.Lane])<<32
	}
	return uint64(r[word][at.Lane]) >> shift & (1<<bits - 1)
}

// Set changes an item of some width.
func (r Registers) Set(at Place, bits int, x uint64) {
	word, shift := at.Item*bits/32, at.Item*bits%32
	if bits == 64 {
		r[word+1][at.Lane] = uint32(x >> 32)
	}
	mask := uint32(1<<bits-1) << shift
	r[word][at.Lane] = r[word][at.Lane]&^mask | uint32(x)<<shift&mask
}
