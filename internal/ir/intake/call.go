package intake

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/nvvm"
)

// An Intrinsic is what becomes of the calls of a function. The zero Intrinsic leaves them calls.
type Intrinsic struct {
	op     ir.Op
	aux    uint64
	nvvm   nvvm.Intrinsic
	expand expansion
	arity  int // of an expansion
}

// IsKnown reports whether the calls become something else, so that the function is not needed.
func (in Intrinsic) IsKnown() bool { return in.op != ir.OpInvalid || in.expand != nil }

// Intrinsic looks a function's name up. Readers do so once for each.
func (o Options) Intrinsic(name string) Intrinsic {
	if !strings.HasPrefix(name, "llvm.") {
		return Intrinsic{}
	}
	if strings.HasPrefix(name, "llvm.dbg.") {
		return Intrinsic{expand: drop, arity: anyArity}
	}
	if in := nvvm.Lookup(name); in != 0 {
		if op, aux := in.Op(); aux != 0 || !o.KeepSpelling {
			return Intrinsic{op: op, aux: aux, nvvm: in}
		}
	}
	if p := matrix.Lookup(name); p != 0 {
		return Intrinsic{op: ir.OpMatrixProduct, aux: uint64(p)}
	}
	if op := ir.FindIntrinsic(name); op != ir.OpInvalid || o.KeepSpelling {
		return Intrinsic{op: op}
	}
	if in := amdgcn.Lookup(name); in != 0 {
		return Intrinsic{aux: uint64(in), expand: oneInstruction, arity: anyArity}
	}
	if in := bufferIntrinsic(name); in.IsKnown() {
		return in
	}
	if name == "llvm.readsteadycounter" {
		return o.steadyCounter()
	}
	return findExpansion(name)
}

// A Call is a call as the input has it.
type Call struct {
	ir.Interface // its lists may be scratch memory
	Result       ir.Type
	Args         []*ir.Value
	Flags        ir.Flags
}

// CallIntrinsic appends what stands for a call of a known intrinsic. It returns the result, which is nil
// if the call was dropped.
func (b *Body) CallIntrinsic(in Intrinsic, c *Call) *ir.Value {
	switch op := in.op; {
	case in.expand != nil:
		b.require(in.arity == anyArity || in.arity == len(c.Args))
		v := in.expand(b, in, c)
		b.require(v == nil || v.Type == c.Result)
		return v
	case in.nvvm != 0:
		b.require(in.nvvm.Accepts(&b.Module.Types, c.Result, c.Args))
	case op == ir.OpMatrixProduct:
		in.aux = uint64(matrix.Product(in.aux).ForCall(c.Result, c.Args))
		b.require(in.aux != 0)
	case op.IsMemIntrinsic():
		return b.memIntrinsic(op, c)
	case op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd:
		if len(c.Args) == 2 { // until LLVM 21, a size came first
			c.Args, c.Params = c.Args[1:], c.Params[min(1, len(c.Params)):]
		}
		b.require(len(c.Args) == 1 && c.Result == ir.Void)
		if c.Args[0] = WithoutCasts(c.Args[0]); c.Args[0].Op != ir.OpAlloca && c.Args[0].Op != ir.OpInvalid { // since LLVM 22 it must be
			return nil
		}
	case op == ir.OpPtrMask && len(c.Args) == 2 && c.Result.IsPointer() && !b.KeepSpelling: // until LLVM 17, the mask could have any width
		c.Args[1] = b.Resize(ir.OpZExt, c.Args[1], c.Result.WithElem(ir.Int(c.Result.Bits())))
	case (op == ir.OpCtlz || op == ir.OpCttz) && len(c.Args) == 1:
		c.Args = append(c.Args, b.Bool(false))
	}
	v := b.Emit(in.op, c.Result, in.aux, c.Args...)
	v.Flags = c.Flags
	return v
}

// AddBundles gives a call, unless it was dropped, its operand bundles. They only promise, so a compiler can do without them.
func (b *Body) AddBundles(call *ir.Value, bundles []ir.Bundle, operands []*ir.Value) {
	if b.KeepSpelling && call != nil && !call.IsConstant() {
		b.OwnNotes(call).Spelling = &ir.Spelling{Bundles: bundles}
		for _, operand := range operands {
			call.AddArg(operand)
		}
	}
}

func (b *Body) require(isRightCall bool) {
	if !isRightCall {
		panic(b.Errorf(b.Pos, "the intrinsic is called with the wrong types, or without a constant where it needs one"))
	}
}

// WithoutCasts looks through what changes only the type or the space of a pointer.
func WithoutCasts(p *ir.Value) *ir.Value {
	for range ir.MaxNesting {
		if p.Op != ir.OpBitcast && p.Op != ir.OpAddrSpaceCast && (p.Op != ir.OpGEP || slices.ContainsFunc(p.Args[1:], isNotZero)) {
			break
		}
		p = p.Args[0]
	}
	return p
}

func isNotZero(v *ir.Value) bool { return !v.Is(0) }

func (b *Body) memIntrinsic(op ir.Op, c *Call) *ir.Value {
	args := c.Args
	b.require((len(args) == 4 || len(args) == 5) && args[3].Op == ir.OpConst && args[len(args)-1].Op == ir.OpConst)
	var aligns [2]uint64
	for i := range aligns {
		if a := c.Param(i).Get("align"); a != nil {
			aligns[i] = a.Int
		} else if len(args) == 5 { // until LLVM 6, one alignment was an argument
			aligns[i] = uint64(uint32(args[3].Aux))
		}
	}
	v := b.Emit(op, c.Result, ir.Access{Align: aligns[0]}.Aux(), args[:3]...)
	if op != ir.OpMemSet {
		v.SetSourceAlign(max(aligns[1], 1))
	}
	if args[len(args)-1].Aux != 0 {
		v.Flags = ir.Volatile
	}
	return v
}
