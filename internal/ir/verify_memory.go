package ir

// isAccess checks the types of an instruction on memory, or of a call.
func (c *Verifier) isAccess(v *Value) bool {
	t, args := v.Type, v.Args
	switch v.Op {
	case OpFence:
		if v.Ordering() < Acquire {
			c.fail("a fence must acquire or release")
		}
		return len(args) == 0 && t == Void
	case OpAlloca:
		return len(args) == 2 && t.isScalarPointer() && args[0].Type.isScalarInt() && isData(args[1].Type)
	case OpGEP:
		return len(args) > 0 && args[0].Type.IsPointer() && t == GEPType(args) && c.areIndices(v)
	}
	if len(args) == 0 || !args[0].Type.isScalarPointer() {
		return false
	}
	switch v.Op {
	case OpLoad:
		return len(args) == 1 && c.isTransfer(v, Release)
	case OpStore:
		return len(args) == 2 && t == Void && c.isTransfer(v, Acquire)
	case OpAtomicRMW:
		return len(args) == 2 && args[1].Type == t && c.isUpdate(v) && isOperandOf(v.Access().RMW, t)
	case OpCmpXchg:
		if failure := v.Access().Failure; failure < Monotonic || failure == Release || failure == AcqRel {
			c.fail("a cmpxchg that fails must be monotonic, acquire or seq_cst")
		}
		return len(args) == 3 && args[1].Type == args[2].Type && c.isUpdate(v) &&
			(args[1].Type.isScalarInt() || args[1].Type.isScalarPointer()) &&
			t.Kind() == KindStruct && c.types.NumElems(t) == 2 && c.types.ElemAt(t, 0) == args[1].Type && c.types.ElemAt(t, 1) == I1
	case OpCall:
		return v.AuxType().Kind() == KindFunc && c.isCall(v)
	}
	return len(args) == 1 && isData(t)
}

// GEPType returns the type of a getelementptr with those arguments: a vector, if one of them is.
func GEPType(args []*Value) Type {
	for _, arg := range args {
		if arg.Type.IsVector() {
			return arg.Type.WithElem(args[0].Type.Elem())
		}
	}
	return args[0].Type
}

func (c *Verifier) areIndices(v *Value) bool {
	t := v.AuxType()
	c.sized(t)
	for i, index := range v.Args[1:] {
		if !index.Type.IsInt() || index.Type.IsVector() && index.Type.Lanes() != v.Type.Lanes() {
			return false
		}
		switch {
		case i == 0:
		case t.Kind() == KindStruct:
			field, ok := c.types.Member(t, FieldNumber(index))
			if !ok {
				c.fail("index %d of the getelementptr must be an i32 constant that names a field of %s", i+1, t)
			}
			t = field
		case t.Kind() == KindArray || t.IsVector():
			t = c.types.ElemAt(t, 0)
		default:
			c.fail("the getelementptr has more indices than %s has levels", v.AuxType())
		}
	}
	return true
}

// FieldNumber returns the field that an index of a getelementptr selects in a struct, or all ones if it is no valid index.
func FieldNumber(index *Value) uint64 {
	const invalid = ^uint64(0)
	if index.Type.Elem() != I32 {
		return invalid
	}
	switch index.Op {
	case OpConst, OpZero:
		return index.Aux
	case OpAggregate:
		for _, lane := range index.Args {
			if !lane.Is(index.Args[0].Aux) {
				return invalid
			}
		}
		return index.Args[0].Aux
	}
	return invalid
}

// isTransfer checks a load or a store.
func (c *Verifier) isTransfer(v *Value, forbidden Ordering) bool {
	t := v.AccessType()
	if t.Kind() > KindPointer || t == Void {
		c.sized(t)
		c.computable(t)
	}
	if ordering := v.Ordering(); ordering != NotAtomic {
		if c.atomic(t); ordering == forbidden || ordering == AcqRel {
			c.fail("a %s cannot have this ordering", v.Op)
		}
	}
	return true
}

func (c *Verifier) isUpdate(v *Value) bool {
	if c.atomic(v.AccessType()); v.Ordering() < Monotonic {
		c.fail("%s must be at least monotonic", v.Op)
	}
	return true
}

func (c *Verifier) atomic(t Type) {
	if bits := t.TotalBits(); bits < 8 || bits&(bits-1) != 0 {
		c.fail("an atomic access of %s is not possible: its size must be a power of two bytes", t)
	}
}

func isOperandOf(op RMW, t Type) bool {
	switch op {
	case RMWXchg:
		return !t.IsVector()
	case RMWFAdd, RMWFSub, RMWFMax, RMWFMin, RMWFMaximum, RMWFMinimum:
		return t.isReal()
	}
	return t.isScalarInt() && op < RMWFMaximum
}

func (c *Verifier) isCall(v *Value) bool {
	callee, args := c.types.Composite(v.AuxType()), v.CallArgs()
	params := callee.Elems[1:]
	if v.Type != callee.Elems[0] || len(args) < len(params) || len(args) > len(params) && !callee.Variadic {
		c.fail("the call does not fit its type, %s", v.AuxType())
	}
	for i, arg := range args {
		if c.computable(arg.Type); i < len(params) && arg.Type != params[i] {
			c.fail("argument %d of the call is %s, not %s", i+1, arg.Type, params[i])
		}
		if v.Notes != nil {
			c.attributes(v.Notes.Call.Param(i), arg.Type)
		}
	}
	return true
}
