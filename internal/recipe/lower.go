package recipe

import (
	"fmt"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A lowering makes IR of steps as a front end would: variables are allocas, which the optimizer promotes.
type lowering struct {
	ir.Builder
	types   *ir.Types
	values  []*ir.Value // by step
	params  []*ir.Value // those that no step has claimed yet
	allocas []*ir.Value
	open    []body
}

// A body is that of an If, an Else or a Loop.
type body struct {
	next  *ir.Block // where its end leads
	after *ir.Block // where the steps after its End go
	exit  *ir.Block // of the innermost loop
}

// Module returns the kernel as a new module, or its first mistake. It does not change the kernel.
func (k *Kernel) Module(vendor target.Vendor) (*ir.Module, error) {
	switch {
	case k != nil && k.err != nil:
		return nil, k.err
	case k == nil || k.name == "":
		return nil, &ir.Error{Message: "the Builder was not made by kernel.New"}
	}
	m := ir.NewModule(vendor)
	m.Source = &ir.Source{Locate: k.locate}
	l := lowering{types: &m.Types, values: make([]*ir.Value, len(k.steps))}
	l.Func = k.define(m)
	if len(k.bodies) > 0 {
		return nil, l.Errorf(firstStep+ir.Pos(k.bodies[0]-1), "the kernel is compiled before this body has ended")
	}
	l.params, l.Block = l.Params, l.NewBlock()
	var args []*ir.Value
	for i := range k.steps {
		step := &k.steps[i]
		args = args[:0]
		for _, arg := range step.args {
			args = append(args, l.values[arg])
		}
		l.Pos = firstStep + ir.Pos(i)
		l.values[i] = l.step(step, args)
	}
	l.Emit(ir.OpRet, ir.Void, 0)
	l.Entry().Insert(0, l.allocas...)
	m.Types.LayOut()
	return m, ir.Verify(m)
}

// The places in a kernel.
const (
	heading ir.Pos = 1 + iota
	firstStep
)

func (k *Kernel) locate(pos ir.Pos) (file string, line int) {
	if pos < firstStep {
		return k.origin.locate()
	}
	return k.steps[pos-firstStep].origin.locate()
}

func (k *Kernel) define(m *ir.Module) *ir.Func {
	signature := []ir.Type{ir.Void}
	for _, step := range k.steps {
		switch step.Kind {
		case Scalar:
			signature = append(signature, step.Type)
		case Buffer:
			signature = append(signature, m.Types.Pointer(ir.GlobalSpace))
		}
	}
	f := m.Define(m.Add(&ir.Global{Name: k.name, Type: m.Types.Pointer(ir.Flat), Pos: heading}), m.Types.Func(signature, false))
	markKernel(f, k.block)
	return f
}

func (l *lowering) step(s *Step, args []*ir.Value) *ir.Value {
	size := uint64(s.Type.Bits() / 8)
	switch s.Kind {
	case Constant:
		return l.Const(s.Type, s.Aux)
	case Scalar, Buffer:
		param := l.params[0]
		l.params = l.params[1:]
		l.SetName(param, s.Name)
		return param
	case Shared:
		t := l.types.Array(s.Type, s.Aux)
		return l.Address(l.Module.Add(&ir.Global{
			Name: fmt.Sprint(l.Name, "_shared", len(l.Module.Globals)), Type: l.types.Pointer(ir.Shared), ValueType: t,
			Linkage: ir.Internal, Align: size, Init: l.Module.Constants.Undef(t), Pos: l.Pos,
		}))
	case Private:
		array := l.NewAlloca(l.types.Array(s.Type, s.Aux), size)
		array.Pos, l.allocas = l.Pos, append(l.allocas, array)
		return array
	case Compute:
		v := l.Emit(s.Op, s.Type, s.Aux, args...)
		v.Flags = s.Flags
		return v
	case Load:
		return l.Load(s.Type, l.element(s, args), size)
	case Store:
		return l.Store(l.element(s, args), args[2], size)
	case Atomic:
		access := ir.Access{Align: size, Ordering: ir.Monotonic, Scope: l.deviceScope(), RMW: ir.RMW(s.Aux)}
		return l.Emit(ir.OpAtomicRMW, s.Type, access.Aux(), l.element(s, args), args[2])
	case ThreadID, BlockID, BlockSize, GridSize:
		return l.launch(s.Kind, int(s.Aux))
	case Barrier:
		l.barrier()
	default:
		l.control(s.Kind, args)
	}
	return nil
}

func (l *lowering) element(s *Step, args []*ir.Value) *ir.Value {
	array := args[0]
	address := l.Emit(ir.OpGEP, array.Type, uint64(s.Type), array, l.Resize(ir.OpSExt, args[1], ir.Int(array.Type.Bits())))
	address.Flags = ir.InBounds | ir.NSW
	return address
}

// control leaves no block unreachable, since every loop starts with a BreakIf.
func (l *lowering) control(kind Kind, args []*ir.Value) {
	var inner body
	if len(l.open) > 0 {
		inner = l.open[len(l.open)-1]
	}
	if kind == End {
		l.Jump(inner.next)
		l.Block, l.open = inner.after, l.open[:len(l.open)-1]
		return
	}
	next := l.NewBlock()
	switch kind {
	case If:
		after := l.NewBlock()
		l.Branch(args[0], next, after)
		l.open = append(l.open, body{after, after, inner.exit})
	case Else:
		l.Jump(next)
		l.open[len(l.open)-1], next = body{next, next, inner.exit}, inner.after
	case Loop:
		exit := l.NewBlock()
		l.Jump(next)
		l.open = append(l.open, body{next, exit, exit})
	case BreakIf:
		l.Branch(args[0], inner.exit, next)
	case ReturnIf:
		leave := l.NewBlock()
		l.Branch(args[0], leave, next)
		l.Block = leave
		l.Emit(ir.OpRet, ir.Void, 0)
	}
	l.Block = next
}
