package simplify

import (
	"math/big"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// Fold returns the value of an instruction that its constant arguments decide, or nil. It builds nothing
// but constants. An undefined argument counts as zero, and so does a result that is poison.
func Fold(f *ir.Func, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || !isNumber(v.Args[0]) {
		return nil
	}
	switch v.Op {
	case ir.OpSelect:
		if v.Args[0].Is(1) {
			return v.Args[1]
		} else if v.Args[0].Op != ir.OpAggregate {
			return v.Args[2]
		}
		return nil
	case ir.OpBitcast:
		if isWord(v.Type) && isWord(v.Args[0].Type) {
			return f.Const(v.Type, v.Args[0].Aux)
		}
		return nil
	}
	if !v.Op.Any(ir.ByElement) || len(v.Args) > 3 || v.Op == ir.OpAddrSpaceCast {
		return nil
	}
	for _, arg := range v.Args[1:] {
		if !isNumber(arg) {
			return nil
		}
	}
	if arith.IsApproximate(v.Op) && !foldsClosely(v) {
		return nil
	}
	if !v.Type.IsVector() {
		return foldScalar(f, v, v.Args)
	}
	return foldVector(f, v)
}

// foldsClosely reports whether an approximate op folds to what the chip would give, or to something closer to the truth.
// Doubles are left alone, since their last bit would depend on the host.
func foldsClosely(v *ir.Value) bool {
	return v.Op == ir.OpRcp || ir.OpExp <= v.Op && v.Op <= ir.OpPow && v.Type.Bits() <= 32
}

func isNumber(v *ir.Value) bool { return ir.OpConst <= v.Op && v.Op <= ir.OpAggregate }

func foldVector(f *ir.Func, v *ir.Value) *ir.Value {
	elems := f.NewList(v.Type.Lanes())
	var args [3]*ir.Value
	for lane := range elems {
		for i, arg := range v.Args {
			if args[i] = arg; arg.Type.IsVector() {
				args[i] = f.Element(arg, lane)
			}
			if !isNumber(args[i]) {
				return nil
			}
		}
		if elems[lane] = foldScalar(f, v, args[:len(v.Args)]); elems[lane] == nil {
			return nil
		}
	}
	return f.NewValue(ir.OpAggregate, v.Type, 0, elems...)
}

func foldScalar(f *ir.Func, v *ir.Value, args []*ir.Value) *ir.Value {
	if v.Op == ir.OpFreeze {
		if args[0].IsUndef() {
			return f.Zero(args[0].Type)
		}
		return when(args[0].Op != ir.OpAggregate, args[0])
	}
	operation := arith.Of(f, v)
	if operation.IsWide() {
		return foldWide(f, operation, args)
	}
	var words [3]uint64
	for i, arg := range args {
		if words[i] = arg.Aux; arg.Op == ir.OpWideConst {
			return nil // an exponent
		}
	}
	if operation.Func() == nil {
		return nil
	}
	bits, defined := operation.Eval(words[0], words[1], words[2])
	if !defined {
		bits = 0
	} else if operation.Operand.IsFloat() && inheritsDenormalMode(f) {
		operation.Flush = arith.FlushOperands
		if operation.Result.IsFloat() {
			operation.Flush |= arith.FlushResult
		}
		if flushed, _ := operation.Eval(words[0], words[1], words[2]); flushed != bits {
			return nil
		}
	}
	return f.Const(operation.Result, bits)
}

// inheritsDenormalMode reports whether it is up to the callers of f if denormals are flushed.
func inheritsDenormalMode(f *ir.Func) bool {
	return strings.Contains(f.Attrs.Value("denormal-fp-math"), "dynamic") || strings.Contains(f.Attrs.Value("denormal-fp-math-f32"), "dynamic")
}

func foldWide(f *ir.Func, operation arith.Operation, args []*ir.Value) *ir.Value {
	if !operation.Result.IsInt() || !operation.Operand.IsInt() {
		return nil
	}
	var numbers [3]*big.Int
	for i, arg := range args {
		if numbers[i] = arith.Big(arg); numbers[i] == nil {
			return nil
		}
	}
	result, defined := operation.EvalWide(numbers[0], numbers[1], numbers[2])
	if result == nil || !defined {
		return nil
	}
	return arith.Constant(f, operation.Result, result)
}

// constantOffset returns what a getelementptr adds, if all its indices are constant.
func constantOffset(types *ir.Types, gep *ir.Value) (offset int64, ok bool) {
	for _, index := range gep.Args[1:] {
		if index.Op != ir.OpConst {
			return 0, false
		}
	}
	for step := range analysis.Steps(types, gep) {
		offset += step.Offset
	}
	return offset, !gep.Type.IsVector()
}

// splitOffset takes the constant off a simplified pointer.
func splitOffset(ptr *ir.Value) (base *ir.Value, offset int64) {
	if ptr.IsPtrAdd() && ptr.Args[1].Op == ir.OpConst {
		return ptr.Args[0], ptr.Args[1].Signed()
	}
	return ptr, 0
}

// loadConstant returns what a load finds in a constant global, or nil.
func (s *Simplifier) loadConstant(t ir.Type, ptr *ir.Value) *ir.Value {
	types, offset := &s.Module.Types, int64(0)
	for range 4 {
		switch ptr.Op {
		case ir.OpAddrSpaceCast:
			ptr = ptr.Args[0]
		case ir.OpGEP:
			more, ok := constantOffset(types, ptr)
			if !ok {
				return nil
			}
			ptr, offset = ptr.Args[0], offset+more
		}
	}
	g := s.GlobalOf(ptr)
	if g == nil || g.Kind != ir.Variable || !g.IsConstant || g.Init == nil || g.ExternallyInitialized || g.Linkage.IsReplaceable() ||
		offset < 0 || uint64(offset)+types.StoreSize(t) > types.StoreSize(g.ValueType) {
		return nil
	}
	if !t.IsVector() {
		return s.scalarAt(g.Init, uint64(offset), t)
	}
	if t.Bits()%8 != 0 {
		return nil
	}
	elems := s.NewList(t.Lanes())
	for i := range elems {
		if elems[i] = s.scalarAt(g.Init, uint64(offset)+uint64(i*t.Bits()/8), t.Elem()); elems[i] == nil {
			return nil
		}
	}
	return s.NewValue(ir.OpAggregate, t, 0, elems...)
}

// scalarAt reads a scalar from a constant of the module. It fails if that spans several elements.
func (s *Simplifier) scalarAt(c *ir.Value, offset uint64, t ir.Type) *ir.Value {
	types := &s.Module.Types
	// The elements of a vector are packed, so only some lie where those of an array would.
	for c.Op == ir.OpAggregate && (!c.Type.IsVector() || uint64(c.Type.Bits()) == 8*types.SizeOf(c.Type.Elem())) {
		i := types.ElemContaining(c.Type, offset)
		if i >= len(c.Args) {
			return nil
		}
		c, offset = c.Args[i], offset-types.OffsetOf(c.Type, i)
	}
	size := types.StoreSize(t)
	switch {
	case !isWord(t) || offset+size > types.StoreSize(c.Type):
	case c.Op == ir.OpZero || c.IsUndef():
		return s.Const(t, 0)
	case c.Op == ir.OpConst:
		return s.Const(t, c.Aux>>(8*offset))
	case c.Op == ir.OpData:
		var bits uint64
		for i, b := range c.Notes.Data[offset:][:size] {
			bits |= uint64(b) << (8 * i)
		}
		return s.Const(t, bits)
	case c.Op == ir.OpGlobal && c.Type == t && s.mode != KeepLegal:
		return s.Import(c)
	}
	return nil
}
