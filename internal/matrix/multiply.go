package matrix

import (
	"math"

	"github.com/simtc/simtc/internal/softfloat"
)

// Controls are the modifiers of a product.
type Controls struct {
	// The broadcasts of an mfma (CDNA3 ISA, 7.1.5). On doubles, BLGP negates A, B and C instead.
	CBSZ, ABID, BLGP int

	Unsigned [2]bool // the integers in A and B
	Clamp    bool    // an integer result saturates
	HighHalf bool    // RDNA3: C and D of 16 bits are in the high halves of their registers
	IsOCP    bool    // see Family.IsOCP
}

// sourceLanes undoes the broadcasts: it returns the lanes that are read in place of one, for A and B.
func (c *Controls) sourceLanes(lane int) [2]int {
	size := 64 >> min(c.CBSZ, 4)
	return [2]int{
		(lane%size + size*c.ABID) % 64,
		[...]int{lane, lane % 32, lane%32 + 32, (lane + 16) % 64, lane % 16, lane%16 + 16, lane%16 + 32, lane%16 + 48}[c.BLGP&7],
	}
}

// Format returns the format of a floating-point element of 16 bits or more.
func (e Element) Format() softfloat.Format {
	return [...]softfloat.Format{F16: softfloat.Half, BF16: softfloat.BFloat, XF32: softfloat.Single, F32: softfloat.Single, F64: softfloat.Double}[e]
}

// value reads an element of A, B or C, which are operands 0, 1 and 2. A double holds any of them.
func (c *Controls) value(e Element, operand int, x uint64) float64 {
	switch unused := 64 - e.Bits(); {
	case e < I32 && c.Unsigned[operand]:
		return float64(x)
	case e <= I32:
		return float64(int64(x<<unused) >> unused)
	case e == FP8 || e == BF8:
		return softfloat.Single.Float(softfloat.Float8Of(e == BF8, c.IsOCP).Single(uint8(x)))
	case e == XF32:
		return softfloat.Single.Float(x &^ (1<<13 - 1))
	case e == F64:
		x ^= uint64(c.BLGP>>operand) << 63
	}
	return e.Format().Float(x)
}

// Multiply computes d = a × b + c in all lanes. d may be any of the others.
//
// Singles and doubles go through a fused multiply-add for each k. The manuals do not say how narrower
// numbers are summed; here it is in double precision, and the result is rounded once.
func (p Product) Multiply(controls Controls, d, a, b, c Registers) {
	const maxInputs, maxOutputs = 1024, 2048
	var (
		inputs  [2][maxInputs]float64
		results [maxOutputs]uint64
	)
	s, copies := p.Shape(), 1
	if p&replicated != 0 {
		copies = p.WaveSize() / 16
	}
	for row := range copies * s.Blocks * s.M {
		for k := range s.K {
			at := p.Input(row/s.M%s.Blocks, row%s.M, k)
			at.Lane += row / (s.Blocks * s.M) * 16
			lanes := controls.sourceLanes(at.Lane)
			if s.A == F64 {
				lanes = [2]int{at.Lane, at.Lane}
			}
			inputs[0][row*s.K+k] = controls.value(s.A, 0, a.Get(Place{lanes[0], at.Item}, s.A.Bits()))
			inputs[1][row*s.K+k] = controls.value(s.B, 1, b.Get(Place{lanes[1], at.Item}, s.B.Bits()))
		}
	}
	var places [maxOutputs]Place
	outputs := places[:s.Blocks*s.M*s.M]
	for n := range outputs {
		block, i, j := n/(s.M*s.M), n/s.M%s.M, n%s.M
		at := p.Output(block, i, j)
		if p&replicated != 0 {
			block = at.Lane / 16 // each group of lanes works from its own copy
			if s.D.Bits() == 16 {
				if at.Item *= 2; controls.HighHalf {
					at.Item++
				}
			}
		}
		row, column := inputs[0][(block*s.M+i)*s.K:][:s.K], inputs[1][(block*s.M+j)*s.K:][:s.K]
		outputs[n], results[n] = at, s.dot(row, column, controls.value(s.D, 2, c.Get(at, s.D.Bits())), controls.Clamp)
	}
	for n, at := range outputs {
		d.Set(at, s.D.Bits(), results[n])
	}
}

func (s *Shape) dot(row, column []float64, sum float64, clamp bool) uint64 {
	for k, x := range row {
		if s.A == F32 {
			sum = float64(float32(softfloat.SumToOdd(x*column[k], sum)))
		} else {
			sum = math.FMA(x, column[k], sum)
		}
	}
	switch {
	case s.D == I32 && clamp:
		return uint64(int64(min(max(sum, math.MinInt32), math.MaxInt32)))
	case s.D == I32:
		return uint64(int64(sum))
	case math.IsNaN(sum):
		return s.D.Format().NaN()
	}
	return s.D.Format().From(sum)
}
