package promote

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// position returns the offset of the cell that an access with a variable index touches, and for a byte or a
// short the number of bits below it in that cell.
func (p *Promoter) position(at *place, t, cell ir.Type) (offset, shift *ir.Value) {
	if t == cell {
		return at.offset, nil
	}
	return p.OpConst(ir.OpAnd, at.offset, ^uint64(3)), p.OpConst(ir.OpShl, p.OpConst(ir.OpAnd, at.offset, 3), 3)
}

func (p *Promoter) isAt(offset *ir.Value, candidate int64) *ir.Value {
	return p.Compare(ir.EQ, offset, p.Const(ir.I32, uint64(candidate)))
}

func (p *Promoter) readIndexed(at *place, t ir.Type) *ir.Value {
	cells, cell := p.candidates(*at, t)
	offset, shift := p.position(at, t, cell)
	x := p.readCell(at, cells, cell, offset)
	if shift != nil {
		x = p.Cast(ir.OpTrunc, p.Op(ir.OpLShr, x, shift), t)
	}
	return x
}

// readCell returns the candidate at an offset. The last word may reach beyond an object of bytes or shorts.
func (p *Promoter) readCell(at *place, cells place, cell ir.Type, offset *ir.Value) *ir.Value {
	if vector, index := p.asVector(at, cells, cell, offset); vector != nil {
		return p.Emit(ir.OpExtractElement, cell, 0, vector, index)
	}
	if cells.step&(cells.step-1) == 0 {
		return p.readByBits(cells, cell, p.OpConst(ir.OpSub, offset, uint64(cells.low)))
	}
	x := p.read(at.object, cells.low, cell)
	for c := cells.low + cells.step; c <= cells.high; c += cells.step {
		x = p.Select(p.isAt(offset, c), p.read(at.object, c, cell), x)
	}
	return x
}

// readByBits halves the candidates by each bit of their distance from the first, so that a whole level of
// selects shares one test.
func (p *Promoter) readByBits(cells place, cell ir.Type, distance *ir.Value) *ir.Value {
	var room [mostCandidates]*ir.Value
	choices := room[:0]
	for c := cells.low; c <= cells.high; c += cells.step {
		choices = append(choices, p.read(cells.object, c, cell))
	}
	for bit := cells.step; len(choices) > 1; bit *= 2 {
		isClear := p.isAt(p.OpConst(ir.OpAnd, distance, uint64(bit)), 0)
		for i := 0; i < len(choices); i += 2 {
			if choices[i/2] = choices[i]; i+1 < len(choices) {
				choices[i/2] = p.Select(isClear, choices[i], choices[i+1])
			}
		}
		choices = choices[:(len(choices)+1)/2]
	}
	return choices[0]
}

func (p *Promoter) writeIndexed(at *place, x *ir.Value) {
	cells, cell := p.candidates(*at, x.Type)
	offset, shift := p.position(at, x.Type, cell)
	if shift != nil {
		word := p.readCell(at, cells, cell, offset)
		hole := p.OpConst(ir.OpXor, p.Op(ir.OpShl, p.Const(cell, x.Type.Mask()), shift), cell.Mask())
		x = p.Op(ir.OpOr, p.Op(ir.OpAnd, word, hole), p.Op(ir.OpShl, p.Cast(ir.OpZExt, x, cell), shift))
	}
	if vector, index := p.asVector(at, cells, cell, offset); vector != nil {
		vector = p.Emit(ir.OpInsertElement, vector.Type, 0, vector, x, index)
		for i := range vector.Type.Lanes() {
			p.write(at.object, cells.low+int64(i)*cells.step, p.Extract(vector, i))
		}
		return
	}
	for c := cells.low; c <= cells.high; c += cells.step {
		p.write(at.object, c, p.Select(p.isAt(offset, c), x, p.read(at.object, c, cell)))
	}
}

func (p *Promoter) findUniformIndices() {
	for _, v := range p.accesses {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore {
			continue
		}
		if at := p.place(v.Args[0]); at != nil && at.step != 0 && p.reach == Indexed {
			at.isUniform = !p.facts.Uniformity().Divergent(v.Args[0])
		}
	}
}

// asVector returns the candidates as a vector and the offset as its index, if the chip can index their registers.
func (p *Promoter) asVector(at *place, cells place, cell ir.Type, offset *ir.Value) (vector, index *ir.Value) {
	n := int((cells.high-cells.low)/cells.step + 1)
	overlap := cells.step < int64(p.types.StoreSize(cell)) // then writing one would leave the others stale
	if !at.isUniform || cell.IsVector() || overlap || cells.step&(cells.step-1) != 0 || !p.facts.Chip.IndexesRegisters(cell.Bits(), n) {
		return nil, nil
	}
	var elements [mostCandidates]*ir.Value
	for i := range n {
		elements[i] = p.read(cells.object, cells.low+int64(i)*cells.step, cell)
	}
	index = p.OpConst(ir.OpLShr, p.OpConst(ir.OpSub, offset, uint64(cells.low)), uint64(bits.TrailingZeros64(uint64(cells.step))))
	return p.Emit(ir.OpBuild, ir.Vector(cell, n), 0, elements[:n]...), index
}
