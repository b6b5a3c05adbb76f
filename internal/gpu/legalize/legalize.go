package legalize

import (
	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/target"
)

// A Legalizer holds one worker's scratch memory. The zero Legalizer is ready.
type Legalizer struct {
	table
	set   *analysis.Set
	f     *ir.Func
	types *ir.Types
	b     ir.Builder

	current *ir.Value // the instruction of the input that is being legalized, for messages
	order   []*ir.Block
	phis    []splitPhi
	work    []*ir.Value
	thawed  []bool // by value
	scalar  []bool // by value: a load that the scalar unit can do, or a call or a buffer access whose target all lanes agree on
}

// Run legalizes a function. Signatures must have run on its module.
func (l *Legalizer) Run(s *analysis.Set) {
	f := s.Func
	l.set, l.f, l.types, l.phis = s, f, &f.Module.Types, l.phis[:0]
	if l.chip != s.Chip {
		l.table = tableOf(s.Chip)
	}
	if len(s.Order()) != len(f.Blocks) {
		f.RemoveUnreachable()
	}
	l.order = append(l.order[:0], s.Order()...)
	l.thaw()
	l.findScalar()
	for _, block := range l.order {
		old := l.b.Begin(block)
		if block == f.Entry() {
			l.parameters()
		}
		for _, v := range old {
			l.visit(v)
		}
	}
	l.finishPhis()
	f.Sweep()
}

func (l *Legalizer) visit(v *ir.Value) {
	if v.Op == ir.OpForward || v.Op == ir.OpRemoved {
		return
	}
	l.current, l.b.Pos = v, v.Pos
	l.checkWidth(v)
	var result *ir.Value
	if v.Op == ir.OpPhi {
		result = l.phi(v)
	} else {
		for i, arg := range v.Args {
			if arg.Op >= ir.OpForward && (arg.Op == ir.OpForward || arg.Block == nil) {
				v.Args[i] = l.operand(arg)
			} else if arg.Block == nil {
				l.checkWidth(arg)
			}
		}
		result = l.lower(v)
	}
	if result != v && v.Type != ir.Void {
		v.ReplaceWith(result)
	}
}

// operand returns what now stands for an argument. A constant expression becomes instructions.
func (l *Legalizer) operand(x *ir.Value) *ir.Value {
	if x = x.Resolved(); !isExpression(x) {
		return x
	}
	args := l.f.NewList(len(x.Args))
	for i, arg := range x.Args {
		args[i] = l.operand(arg)
	}
	return l.like(x, x.Type, args...)
}

func isExpression(x *ir.Value) bool { return x.Block == nil && x.Op > ir.OpRemoved }

// lower appends v, or legal instructions that do the same, and returns what stands for it.
func (l *Legalizer) lower(v *ir.Value) *ir.Value {
	switch {
	case l.allows(v):
		return l.b.Keep(v)
	case v.Op.Any(ir.Hint):
		return nil
	case usesBuffer(v):
		return l.throughBuffer(v)
	case v.Op == ir.OpFreeze: // see freeze.go
		return l.defined(v.Args[0])
	case v.Op == ir.OpSelect && !v.Args[0].Type.IsVector():
		return l.selectParts(v)
	case v.Type.Elem() == ir.BF16 && l.hasBFloat(v.Op):
		return l.bfloatOp(v)
	case v.Op.Any(ir.ByElement) && v.Type.IsVector():
		return l.byElement(v)
	case v.Op >= ir.OpWorkitemIDX:
		return l.intrinsic(v)
	case v.Op.Any(ir.ByElement):
		return l.arithmetic(v)
	case ir.OpReduceAdd <= v.Op && v.Op <= ir.OpReduceFMax:
		return l.reduce(v)
	case ir.OpExtractElement <= v.Op && v.Op <= ir.OpBuild:
		return l.rearrange(v)
	case ir.OpSAddOverflow <= v.Op && v.Op <= ir.OpUMulOverflow, v.Op == ir.OpFrexp:
		return l.twoResults(v)
	}
	return l.other(v)
}

func (l *Legalizer) arithmetic(v *ir.Value) *ir.Value {
	from := v.Args[0].Type
	switch {
	case from.Kind() == ir.KindOpaque || v.Type.Kind() == ir.KindOpaque:
		return l.unsupported(v)
	case from.IsPointer() || v.Type.IsPointer():
		return l.pointerOp(v)
	case from.IsFloat():
		return l.float(v)
	case v.Type.IsFloat():
		return l.intToFloat(v.Op, v.Args[0], v.Type)
	}
	return l.integer(v)
}

func (l *Legalizer) other(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpGEP:
		return l.address(v)
	case ir.OpLoad:
		return l.load(v)
	case ir.OpStore:
		return l.store(v)
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return l.atomic(v)
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		l.blockOp(v)
		return nil
	case ir.OpBitcast:
		return l.bitcast(v.Args[0], v.Type)
	case ir.OpAlloca:
		v.SetArg(0, l.resize(ir.OpZExt, v.Args[0], ir.Int(v.Type.Bits())))
		return l.b.Keep(v)
	case ir.OpSwitch:
		return l.widenSwitch(v)
	case ir.OpCall:
		return l.call(v)
	case ir.OpRet:
		return l.opaque(v)
	case ir.OpExpect:
		return v.Args[0]
	case ir.OpDoNothing:
		return nil
	}
	return l.unsupported(v)
}

func (l *Legalizer) widenSwitch(v *ir.Value) *ir.Value {
	if v.Args[0].Type.Bits() > 64 {
		return l.unsupported(v)
	}
	for i, arg := range v.Args {
		v.SetArg(i, l.widen(ir.OpZExt, arg))
	}
	return l.b.Keep(v)
}

func (l *Legalizer) refuse(format string, args ...any) { l.f.Refuse(l.current, format, args...) }

// unsupported refuses an instruction by name. It does not return.
func (l *Legalizer) unsupported(v *ir.Value) *ir.Value {
	name, t := v.Op.String(), v.Type
	if in := nvvm.Of(v); in != 0 {
		name = in.String()
	} else if in := amdgcn.Of(v); in != 0 {
		name = in.String()
	}
	if len(v.Args) > 0 && (t == ir.Void || t == ir.I1 || v.Args[0].Type.Kind() == ir.KindOpaque) {
		t = v.Args[0].Type
	}
	if t != ir.Void {
		name += " on " + l.types.String(t)
	}
	if since := l.introduced(v.Op, classOf(t)); since != 0 {
		l.refuseBefore(name, since)
	}
	l.refuse("%s is not supported on %s", name, l.chip.Name)
	return nil
}

func (l *Legalizer) refuseBefore(name string, level int) {
	family := "gfx"
	if l.chip.Vendor == target.NVIDIA {
		family = "sm_"
	}
	l.refuse("%s needs %s%d or later, not %s", name, family, level, l.chip.Name)
}

// needsLibrary refuses a function that only the vendor's math library computes well enough.
func (l *Legalizer) needsLibrary(v *ir.Value) *ir.Value {
	library := "ocml"
	if l.chip.Vendor == target.NVIDIA {
		library = "libdevice"
	}
	l.refuse("%s on %s has no instruction on %s: link %s and call its function", v.Op, l.types.String(v.Type), l.chip.Name, library)
	return nil
}
