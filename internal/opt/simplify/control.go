package simplify

import "github.com/simtc/simtc/internal/ir"

func (s *Simplifier) simplifyPhi(phi *ir.Value) *ir.Value {
	// Where edges into an irreducible cycle have gone, the argument can still be ahead. It waits for revisitPhis.
	if only := s.onlyArgument(phi); only != nil && (only.Block == nil || only.Block != phi.Block && s.state[only.Block.ID] != ahead) {
		return only
	}
	return s.number(phi)
}

// onlyArgument returns the one value that a phi can have, or nil. An undefined argument may be taken for
// that value if it is available before the phi.
func (s *Simplifier) onlyArgument(phi *ir.Value) *ir.Value {
	var only *ir.Value
	var undefined *ir.Value // undef, if there is poison too
	for _, arg := range phi.Args {
		switch {
		case arg.IsUndef():
			if undefined == nil || arg.Op == ir.OpUndef {
				undefined = arg
			}
		case arg == phi || arg == only:
		case only != nil:
			return nil
		default:
			only = arg
		}
	}
	switch {
	case only == nil:
		return s.Undef(phi.Type)
	case undefined == nil:
		return only
	case only.Block != nil && (only.Block == phi.Block || !s.tree.Dominates(only.Block, phi.Block)):
		return nil
	}
	return when(mayBecome(undefined, only), only)
}

// mayBecome reports whether v is undefined, and may be taken for x. Poison may be taken for anything, but undef
// not for what can be poison: a mask clears the bits of undef, and may be dropped from poison.
func mayBecome(v, x *ir.Value) bool {
	return v.Op == ir.OpPoison || v.Op == ir.OpUndef && (x.Op == ir.OpConst || x.Op == ir.OpZero || x.Op == ir.OpGlobal || x.Op == ir.OpFreeze)
}

// revisitPhis looks at a loop's phis again, now that their arguments from the back edges are simple.
func (s *Simplifier) revisitPhis(header *ir.Block) {
	for _, phi := range header.Phis() {
		if phi.Op != ir.OpPhi {
			continue
		}
		phi.ResolveArgs()
		if only := s.onlyArgument(phi); only != nil {
			phi.ReplaceWith(only)
		}
	}
}

func (s *Simplifier) simplifyBranch(end *ir.Value) {
	if end.Op != ir.OpCondBr && end.Op != ir.OpSwitch {
		return
	}
	b, tested := s.Block, end.Args[0]
	if end.Op == ir.OpSwitch && tested.Type.Bits() > 64 {
		return
	}
	if tested.Op == ir.OpConst || tested.IsUndef() {
		taken := end.Taken(tested.Aux)
		for i := len(b.Succs) - 1; i >= 0; i-- {
			if i != taken {
				b.RemoveSucc(i)
			}
		}
		end.Reset(ir.OpBr)
		return
	}
	if end.Op == ir.OpSwitch {
		s.dropImpossibleCases(end)
	} else if inner := complemented(tested); inner != nil {
		end.SetArg(0, inner)
		b.SwapSuccs()
	}
}

// dropImpossibleCases goes by known bits. If the cases that remain cover every value, the last becomes the default.
func (s *Simplifier) dropImpossibleCases(end *ir.Value) {
	known := s.bits(end.Args[0])
	for i := len(end.Args) - 1; i > 0; i-- {
		if label := end.Args[i].Aux; label&known.Zero != 0 || ^label&known.One != 0 {
			s.Block.RemoveTarget(end, i)
		}
	}
	if free := countOnes(^(known.Zero | known.One)); free < 16 && len(end.Args)-1 == 1<<free {
		s.Block.RemoveTarget(end, 0)
	}
	if len(end.Args) == 1 {
		end.Reset(ir.OpBr)
	}
}

// simplifyEffect is simplify for the instructions that depend on more than their arguments.
func (s *Simplifier) simplifyEffect(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpLoad:
		if v.IsPlainAccess() {
			return s.simplifyLoad(v)
		}
	case ir.OpStore:
		if v.IsPlainAccess() && (v.Args[1].IsUndef() || s.mode == Memory && s.memory.Held(v) == v.Args[1]) {
			return nil
		}
		if v.IsPlainAccess() && s.mode == Memory {
			s.planNarrowing(v)
		}
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		if !v.Has(ir.Volatile) && (v.Args[2].Is(0) || v.Args[0] == v.Args[1]) {
			return nil
		}
	case ir.OpAssume:
		if v.Args[0].Is(1) && len(v.Args) == 1 {
			return nil
		}
		s.learn(v.Args[0], true, conditionDepth)
	case ir.OpCall:
		if v.Uses == 0 && !s.facts.MayWrite(v) && s.facts.WillReturn(v) {
			return nil
		}
	}
	if s.mode == Memory {
		s.memory.Note(v)
	}
	return s.Keep(v)
}

// A narrowing is a store of a vector that differs in one element from what the memory holds, as after `p->w = 0`.
// Only that element is stored in the end. Until then the vector serves later loads.
type narrowing struct {
	store, address, element *ir.Value
	align                   uint64
}

func (s *Simplifier) planNarrowing(store *ir.Value) {
	vector := store.Args[1]
	if vector.Op != ir.OpInsertElement || vector.Type.Bits()%8 != 0 || s.memory.Held(store) != vector.Args[0] {
		return
	}
	index := vector.Args[2]
	if index.Op != ir.OpConst || index.Aux >= uint64(vector.Type.Lanes()) {
		return
	}
	offset := int64(index.Aux) * int64(vector.Type.Bits()/8)
	address := s.PtrAddConst(store.Args[0], offset, ir.InBounds|ir.NSW)
	s.narrowings = append(s.narrowings, narrowing{store, address, vector.Args[1], ir.AlignAt(store.Align(), offset)})
}

func (s *Simplifier) narrowStores() {
	for _, n := range s.narrowings {
		n.store.SetArg(0, n.address)
		n.store.SetArg(1, n.element)
		n.store.SetAlign(n.align)
	}
	s.narrowings = s.narrowings[:0]
}

func (s *Simplifier) simplifyLoad(load *ir.Value) *ir.Value {
	ptr := load.Args[0]
	if constant := s.loadConstant(load.Type, ptr); constant != nil {
		return constant
	}
	if constant := s.loadLaunch(load); constant != nil {
		return constant
	}
	if space := ptr.Type.Space(); space == ir.Constant || space == ir.Constant32 {
		return s.number(load)
	}
	if s.mode != Memory {
		return s.Keep(load)
	}
	if ptr.Op == ir.OpSelect && s.isInAlloca(ptr.Args[1], load) && s.isInAlloca(ptr.Args[2], load) {
		return s.choose(ptr.Args[0], s.build(ir.OpLoad, load.Type, 0, 0, ptr.Args[1]), s.build(ir.OpLoad, load.Type, 0, 0, ptr.Args[2]))
	}
	switch held := s.memory.Held(load); {
	case held == nil || held.Op == ir.OpLoad && !samePromises(held, load):
	case held.Type == load.Type:
		return held
	case held.Type.TotalBits() == load.Type.TotalBits() && isPlainBits(held.Type) && isPlainBits(load.Type):
		return s.cast(ir.OpBitcast, held, load.Type)
	}
	s.memory.Note(load)
	return s.Keep(load)
}

func isPlainBits(t ir.Type) bool { return (t.IsInt() || t.IsFloat()) && t.Bits()%8 == 0 }

// isInAlloca reports whether a load may always be made from ptr. Choosing between the loaded values and
// not the addresses then lets the allocas be promoted.
func (s *Simplifier) isInAlloca(ptr, load *ir.Value) bool {
	base, offset := splitOffset(ptr)
	if base.Op != ir.OpAlloca {
		return false
	}
	size, ok := s.AllocaSize(base)
	return ok && offset >= 0 && uint64(offset)+s.Module.Types.StoreSize(load.Type) <= size
}
