package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// MayAlias reports whether two instructions that touch memory can touch the same bytes, when one thread runs
// both with the same values of the operands that they share. Memory that nothing writes aliases nothing. Whether
// volatile or ordered accesses may change places is for the caller to decide.
func (s *Set) MayAlias(a, b *ir.Value) bool {
	switch {
	case isInvariant(a) || isInvariant(b):
		return false
	case !a.Op.IsAccess() || !b.Op.IsAccess():
		return s.mayTouchSameObject(a, b)
	}
	p, q := a.Args[0], b.Args[0]
	if !spacesOverlap(p.Type.Space(), q.Type.Space()) {
		return false
	}
	if x, y := s.Address(p), s.Address(q); x.Base == y.Base {
		types := &s.Func.Module.Types
		if !rangesOverlap(x, y, types.StoreSize(a.AccessType()), types.StoreSize(b.AccessType()), p.Type) {
			return false
		}
		if slices.Equal(x.Terms, y.Terms) {
			return true
		}
	}
	return s.mayReachSameObject(a, p, b, q) && !s.scopesSeparate(a, b)
}

func isInvariant(v *ir.Value) bool {
	if v.Op != ir.OpLoad || v.Has(ir.Volatile) {
		return false
	}
	space := v.Args[0].Type.Space()
	return space == ir.Constant || space == ir.Constant32 || v.Meta("invariant.load") != nil
}

// pointersOf returns the addresses of all that an instruction touches, or nil if it may touch anything.
func pointersOf(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpMemSet, ir.OpDSAppend, ir.OpDSConsume, ir.OpLifetimeStart, ir.OpLifetimeEnd:
		return v.Args[:1]
	case ir.OpMemCpy, ir.OpMemMove:
		return v.Args[:2]
	}
	return nil
}

func (s *Set) mayTouchSameObject(a, b *ir.Value) bool {
	ps, qs := pointersOf(a), pointersOf(b)
	for _, p := range ps {
		for _, q := range qs {
			if s.mayReachSameObject(a, p, b, q) {
				return !s.scopesSeparate(a, b)
			}
		}
	}
	return ps == nil || qs == nil
}

// mayReachSameObject ignores offsets and scopes, so its answer holds between threads and between iterations too.
func (s *Set) mayReachSameObject(a, p, b, q *ir.Value) bool {
	x, y := s.Object(p), s.Object(q)
	if !spacesOverlap(spaceOf(p, x), spaceOf(q, y)) || x != y && s.distinctObjects(x, y) {
		return false
	}
	// Kernels often read one object as several types, whatever C says, so types only tell objects apart.
	return x == y || a.Notes == nil || b.Notes == nil || typesMayAlias(a.Meta("tbaa"), b.Meta("tbaa"))
}

// spaceOf returns the narrowest space that a pointer is known to be in.
func spaceOf(ptr, object *ir.Value) ir.Space {
	if ptr.Type.Space() == ir.Flat {
		return object.Type.Space()
	}
	return ptr.Type.Space()
}

func spacesOverlap(a, b ir.Space) bool {
	isApart := func(s ir.Space) bool { return s == ir.Region || s == ir.Shared || s == ir.Private }
	switch {
	case a == b:
		return true
	case a == ir.Flat || b == ir.Flat:
		return a != ir.Region && b != ir.Region
	case a > ir.Constant32 || b > ir.Constant32:
		return a != ir.Private && b != ir.Private // the vendors give these numbers different meanings
	}
	return !isApart(a) && !isApart(b)
}

// rangesOverlap compares two accesses from one base. The terms in which they differ move them apart by a
// multiple of some power of two, so their offsets are compared modulo that.
func rangesOverlap(x, y Address, sizeX, sizeY uint64, pointer ir.Type) bool {
	var varying int64
	for xs, ys := x.Terms, y.Terms; len(xs)+len(ys) > 0; {
		switch {
		case len(ys) == 0 || len(xs) > 0 && compareTerms(xs[0], ys[0]) < 0:
			varying, xs = varying|xs[0].Scale, xs[1:]
		case len(xs) == 0 || compareTerms(xs[0], ys[0]) > 0:
			varying, ys = varying|ys[0].Scale, ys[1:]
		default:
			varying, xs, ys = varying|(xs[0].Scale-ys[0].Scale), xs[1:], ys[1:]
		}
	}
	mask := uint64(varying&-varying-1) & pointer.Mask()
	return uint64(y.Offset-x.Offset)&mask < sizeX || uint64(x.Offset-y.Offset)&mask < sizeY
}

// scopesSeparate reports whether scopes keep two instructions apart, for one run of their declaration.
func (s *Set) scopesSeparate(a, b *ir.Value) bool {
	return a.Notes != nil && b.Notes != nil && !s.IgnoreScopes && (scopesExclude(a, b) || scopesExclude(b, a))
}

// scopesExclude reports whether, in some domain, a's !noalias lists all the scopes of b's !alias.scope
// (LangRef, "'noalias' and 'alias.scope' Metadata").
func scopesExclude(a, b *ir.Value) bool {
	excluded, scopes := a.Meta("noalias"), b.Meta("alias.scope")
	if excluded == nil || scopes == nil {
		return false
	}
	return slices.ContainsFunc(scopes.Operands, func(scope *ir.Meta) bool {
		domain := operand(scope, 1)
		return domain != nil && !slices.ContainsFunc(scopes.Operands, func(other *ir.Meta) bool {
			return operand(other, 1) == domain && !slices.Contains(excluded.Operands, other)
		})
	})
}

// typesMayAlias compares two access tags (LangRef, "'tbaa' Metadata"): one access must be able to lie within the other's object.
func typesMayAlias(a, b *ir.Meta) bool {
	rootA, aliasA := descend(a, b)
	rootB, aliasB := descend(b, a)
	return aliasA || aliasB || rootA != rootB
}

// descend follows a tag from its base type through the fields at its offset, to the root or to the other tag's base type.
func descend(tag, other *ir.Meta) (root *ir.Meta, alias bool) {
	offset, ok := tag.Bits(2)
	otherOffset, otherOK := other.Bits(2)
	node := operand(tag, 0)
	if name := operand(node, 0); !ok || !otherOK || name == nil || name.Kind != ir.MetaString {
		return nil, true
	}
	for range maxDepth {
		// An access to a whole object covers all of its offsets.
		if node == operand(other, 0) && (offset == otherOffset || node == operand(tag, 1) || node == operand(other, 1)) {
			break
		}
		field, start := operand(node, 1), uint64(0)
		for i := 2; i < len(node.Operands); i += 2 {
			if at, _ := node.Bits(i); at <= offset {
				field, start = node.Operands[i-1], at
			}
		}
		if field == nil {
			return node, false
		}
		node, offset = field, offset-start
	}
	return nil, true
}

func operand(m *ir.Meta, i int) *ir.Meta {
	if m == nil || i >= len(m.Operands) {
		return nil
	}
	return m.Operands[i]
}
