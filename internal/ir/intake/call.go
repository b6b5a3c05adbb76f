package intake

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// An Intrinsic is what becomes of the calls of a function. The zero Intrinsic leaves them calls.
type Intrinsic struct {
	op     ir.Op
	expand expansion
}

// IsKnown reports whether the calls become something else, so that the function is not needed.
func (in Intrinsic) IsKnown() bool { return in.op != ir.OpInvalid || in.expand != nil }

// Intrinsic looks a function's name up. Readers do so once for each.
func (o Options) Intrinsic(name string) Intrinsic {
	if !strings.HasPrefix(name, "llvm.") {
		return Intrinsic{}
	}
	if strings.HasPrefix(name, "llvm.dbg.") {
		return Intrinsic{expand: drop}
	}
	if op := ir.FindIntrinsic(name); op != ir.OpInvalid || o.KeepSpelling {
		return Intrinsic{op: op}
	}
	return retired(name)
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
	if in.expand != nil {
		return in.expand(b, in.op, c)
	}
	return emitIntrinsic(b, in.op, c)
}

func emitIntrinsic(b *Body, op ir.Op, c *Call) *ir.Value {
	switch {
	case op.IsMemIntrinsic():
		return b.memIntrinsic(op, c)
	case op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd:
		if len(c.Args) == 2 { // until LLVM 21, a size came first
			c.Args, c.Params = c.Args[1:], c.Params[min(1, len(c.Params)):]
		}
		if len(c.Args) == 1 && !markAlloca(c) {
			return nil
		}
	case (op == ir.OpCtlz || op == ir.OpCttz) && len(c.Args) == 1:
		c.Args = append(c.Args, b.Bool(false))
	}
	v := b.Emit(op, c.Result, 0, c.Args...)
	v.Flags = c.Flags
	return v
}

// markAlloca makes a lifetime marker name its alloca, as it must since LLVM 22, and reports whether there is one.
func markAlloca(c *Call) bool {
	p := c.Args[0]
	for range ir.MaxNesting {
		if p.Op != ir.OpBitcast && p.Op != ir.OpAddrSpaceCast && (p.Op != ir.OpGEP || slices.ContainsFunc(p.Args[1:], isNotZero)) {
			break
		}
		p = p.Args[0]
	}
	c.Args[0] = p
	return p.Op == ir.OpAlloca || p.Op == ir.OpInvalid
}

func isNotZero(v *ir.Value) bool { return !v.Is(0) }

func (b *Body) memIntrinsic(op ir.Op, c *Call) *ir.Value {
	args := c.Args
	if len(args) != 4 && len(args) != 5 || slices.ContainsFunc(args[3:], func(v *ir.Value) bool { return v.Op != ir.OpConst }) {
		panic(b.Errorf(b.Pos, "%s takes three values and a constant i1", op))
	}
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

// renewDeclaration gives an intrinsic's declaration the name and the type that LLVM 22 has for it, as a
// new function. It returns nil if there is no need to.
func renewDeclaration(m *ir.Module, op ir.Op, old *ir.Func) *ir.Global {
	signature := slices.Clone(m.Types.Composite(old.ValueType).Elems)
	switch {
	case op.IsMemIntrinsic() && len(signature) == 6:
		signature = slices.Delete(signature, 4, 5)
	case (op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd) && len(signature) == 3:
		signature = slices.Delete(signature, 1, 2)
	case (op == ir.OpCtlz || op == ir.OpCttz) && len(signature) == 2:
		signature = append(signature, ir.I1)
	}
	args := make([]*ir.Value, len(signature)-1)
	for i := range args {
		args[i] = &ir.Value{Op: ir.OpConst, Type: signature[1+i]}
	}
	if op.IsMemIntrinsic() {
		args = args[:min(3, len(args))]
	}
	if !m.Types.Accepts(op, signature[0], args) {
		return nil // nothing calls it, or the verifier would have objected
	}
	name, typ := m.Types.IntrinsicName(op, signature, ""), m.Types.Func(signature, false)
	if name == old.Name && typ == old.ValueType {
		return nil
	}
	g := &ir.Global{Name: name, Type: old.Type}
	m.Define(g, typ).Attrs = old.Attrs
	return g
}
