package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
)

// inRegisters returns the type that a matrix has in legal IR: elements narrower than a word become words.
func inRegisters(t ir.Type) ir.Type {
	if t.Bits() >= 32 {
		return t
	}
	return wordsType(wordCount(t))
}

// matrixProduct keeps an mfma or a wmma, and builds its matrices from their registers.
func (l *Legalizer) matrixProduct(v *ir.Value) *ir.Value {
	p := matrix.Of(v)
	switch own := matrix.For(p.Index(), l.chip); {
	case own == 0:
		l.refuse("%v is not supported on %s", p, l.chip.Name)
	case own != p:
		inputs, outputs := own.Dwords()
		l.refuse("%v on %s with waves of %d lanes takes %d registers of A and B and %d of C, not %s and %s", p, l.chip.Name,
			l.chip.WaveSize, inputs, outputs, l.types.String(v.Args[p.Operands()[0]].Type), l.types.String(v.Type))
	}
	args := l.list(v.Args...)
	for _, i := range p.Operands() {
		if x := args[i]; x.Type == inRegisters(x.Type) {
			args[i] = l.concrete(x)
		} else {
			args[i] = l.gather(l.words(x))
		}
	}
	result := l.b.Keep(l.clone(v, inRegisters(v.Type), args...))
	if result.Type == v.Type {
		return result
	}
	return l.fromWords(v.Type, l.words(result))
}

func (t *table) isLegalProduct(v *ir.Value) bool {
	p := matrix.Of(v)
	a := v.Args[p.Operands()[0]].Type
	return p.On(t.chip) && a == inRegisters(a) && v.Type == inRegisters(v.Type)
}

// unpacksFloat8 reports whether the chip has the instruction, if it converts a pair of 8-bit numbers to a vector.
func (t *table) unpacksFloat8(v *ir.Value) bool {
	return (v.Op == ir.OpFromFP8Pair || v.Op == ir.OpFromBF8Pair) && t.has(v.Op, ir.F32)
}
