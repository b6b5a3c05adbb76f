package promote

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

const (
	farthest = 1 << 24 // beyond any offset into an object

	largestMixed   = 4096 // bytes of an object that is cut into slots
	largestCopied  = 1024
	largestIndexed = 512
	mostCandidates = 32  // words that one variable index can reach
	mostOnNVIDIA   = 8   // likewise, where local memory is as near as the first cache
	mostSelects    = 256 // for all the variable indices into one object
)

// A place is where a pointer can point: into an object, at one of low, low+step, ..., high.
type place struct {
	object          *object
	low, high, step int64     // step is 0 for a constant offset
	isUniform       bool      // all lanes point to one place; known only if that is variable
	offset          *ir.Value // a variable offset as an i32, once it is rewritten
}

// place returns where v points, or nil if that is not into an object.
func (p *Promoter) place(v *ir.Value) *place {
	if int(v.ID) >= len(p.placeOf) || p.placeOf[v.ID] == 0 {
		return nil
	}
	return &p.places[p.placeOf[v.ID]]
}

// promoted is like place, for the objects that are being promoted.
func (p *Promoter) promoted(v *ir.Value) *place {
	if at := p.place(v); at != nil && !at.object.escapes {
		return at
	}
	return nil
}

func (p *Promoter) setPlace(v *ir.Value, at place) {
	p.placeOf[v.ID] = int32(len(p.places))
	p.places = append(p.places, at)
}

func (p *Promoter) findPlaces() {
	p.placeOf = slab.Zeroed(p.placeOf, p.NumValues())
	p.places, p.joins, p.accesses = append(p.places[:0], place{}), p.joins[:0], p.accesses[:0]
	for i := range p.objects {
		p.setPlace(p.objects[i].alloca, place{object: &p.objects[i]})
	}
	for _, b := range p.facts.Order() {
		for _, v := range b.Values {
			if v.Op == ir.OpPhi && v.Type.IsPointer() {
				p.joins = append(p.joins, v)
				p.guessJoin(v)
				continue
			}
			for i, arg := range v.Args {
				if p.placeOf[arg.ID] != 0 && !p.follow(v, i, *p.place(arg)) {
					p.place(arg).object.escapes = true
				}
			}
		}
	}
	for _, phi := range p.joins {
		p.checkJoin(phi)
	}
}

// follow notes that argument i of v points to a place, and reports whether that use can be rewritten.
func (p *Promoter) follow(v *ir.Value, i int, at place) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		p.accesses = append(p.accesses, v)
		return i == 0 && v.IsPlainAccess() && p.noteAccess(at, v.AccessType())
	case ir.OpLifetimeStart:
		p.accesses = append(p.accesses, v)
		return true
	case ir.OpLifetimeEnd:
		return true
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		if i == 0 || p.place(v.Args[0]) == nil {
			p.accesses = append(p.accesses, v)
		}
		o, length := at.object, v.Args[2]
		o.mixed, o.copied = true, true
		return !v.Has(ir.Volatile) && at.step == 0 && at.low >= 0 && length.Op == ir.OpConst && length.Aux <= largestCopied &&
			at.low+int64(length.Aux) <= o.size
	case ir.OpAddrSpaceCast, ir.OpBitcast:
		p.placeOf[v.ID] = p.placeOf[v.Args[0].ID]
		return v.Type.IsPointer() && !v.Type.IsVector()
	case ir.OpGEP:
		return !v.Type.IsVector() && p.followIndices(v, at)
	case ir.OpSelect:
		other := p.place(v.Args[3-i])
		if p.reach == Direct || other == nil || other.object != at.object {
			return false
		}
		step := gcd(gcd(at.step, other.step), at.low-other.low)
		p.setPlace(v, place{object: at.object, low: min(at.low, other.low), high: max(at.high, other.high), step: step})
		return true
	case ir.OpICmp:
		other := p.place(v.Args[1-i])
		return v.Predicate().IsEquality() && other != nil && other.object == at.object
	}
	return false
}

func (p *Promoter) followIndices(gep *ir.Value, at place) bool {
	for next := range analysis.Steps(p.types, gep) {
		index, stride := next.Index, next.Scale
		if max(stride, next.Offset, -next.Offset) >= farthest || index != nil && (p.reach == Direct || index.Type.Bits() > 64) {
			return false
		}
		if index == nil {
			at.low, at.high = at.low+next.Offset, at.high+next.Offset
			continue
		}
		known := p.facts.KnownBits(index)
		step := stride << min(known.TrailingZeros(), 8)
		at.step = gcd(at.step, step)
		if most := known.Max() & index.Type.Mask(); most < farthest && most <= index.Type.Mask()>>1 {
			at.high += int64(most) * stride
		} else {
			at.unbound()
		}
	}
	p.setPlace(gep, at)
	return at.high < 1<<56
}

// unbound widens the place to all the offsets that its step allows.
func (at *place) unbound() {
	if at.step != 0 {
		at.low, at.high = at.low%at.step-farthest*16/at.step*at.step, farthest*16
	}
}

// guessJoin supposes that a phi points to some element of the object of its first known argument.
func (p *Promoter) guessJoin(phi *ir.Value) {
	if p.reach == Direct {
		return
	}
	for _, arg := range phi.Args {
		if first := p.place(arg); first != nil {
			element := first.object.alloca.AllocatedType()
			for element.Kind() == ir.KindArray {
				element = p.types.ElemAt(element, 0)
			}
			at := place{object: first.object, low: first.low, step: gcd(first.step, int64(p.types.AlignOf(element)))}
			at.unbound()
			p.setPlace(phi, at)
			return
		}
	}
}

// checkJoin leaves the objects that meet at a phi in memory, unless the guess was right.
func (p *Promoter) checkJoin(phi *ir.Value) {
	guess := p.place(phi)
	for _, arg := range phi.Args {
		at := p.place(arg)
		if guess != nil && at != nil && at.object == guess.object && at.step%guess.step == 0 && (at.low-guess.low)%guess.step == 0 {
			continue
		}
		for _, wrong := range [...]*place{guess, at} {
			if wrong != nil {
				wrong.object.escapes = true
			}
		}
	}
}

// noteAccess records a load or a store, and reports whether it can be rewritten.
func (p *Promoter) noteAccess(at place, t ir.Type) bool {
	o := at.object
	o.mixed = o.mixed || at.low != 0 || at.step != 0 || t.IsAggregate() || o.whole != ir.Void && o.whole != t
	o.whole = t
	size := int64(p.types.StoreSize(t))
	if at.step == 0 {
		return at.low >= 0 && at.low+size <= o.size
	}
	cells, cell := p.candidates(at, t)
	if cells.low > cells.high {
		return false
	}
	words := int((cells.high-cells.low)/cells.step+1) * int((p.types.StoreSize(cell)+3)/4)
	o.selects += words
	if p.facts.Vendor() == target.NVIDIA && words > mostOnNVIDIA {
		return false
	}
	return o.size <= largestIndexed && words <= mostCandidates && o.selects <= mostSelects
}

// candidates returns the offsets that an access with a variable index chooses from, and the type that it
// moves. Bytes and shorts are moved as the words that hold them, which takes fewer selects.
func (p *Promoter) candidates(at place, t ir.Type) (cells place, cell ir.Type) {
	size := int64(p.types.StoreSize(t))
	if at.low < 0 {
		at.low = (at.low%at.step + at.step) % at.step
	}
	at.high = min(at.high, at.object.size-size)
	if (t == ir.I8 || t == ir.I16) && at.step == size && at.low%size == 0 && at.high >= 0 {
		return place{object: at.object, low: at.low &^ 3, high: at.high &^ 3, step: 4}, ir.I32
	}
	return at, t
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
