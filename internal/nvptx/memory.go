package nvptx

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

// A place is an address as an instruction takes it: a register or a name, plus a constant.
type place struct {
	base    *ir.Value
	offset  int64
	space   ir.Space
	isNamed bool // the base is a global, an alloca or a parameter, in its own space
}

// locate returns the place that a pointer points to. A generic pointer to a named object gives that object's space.
func (e *Emitter) locate(p *ir.Value) place {
	at := place{base: p, space: p.Type.Space()}
	if p.Op == ir.OpGEP && p.Args[1].Op == ir.OpConst && max(p.Args[1].Signed(), -p.Args[1].Signed()) < math.MaxInt32/2 {
		at.base, at.offset = p.Args[0], p.Args[1].Signed()
	}
	object, home := at.base, ir.Flat
	if object.Op == ir.OpAddrSpaceCast {
		object = object.Args[0]
	}
	switch {
	case object.Op == ir.OpGlobal && e.f.GlobalOf(object).Kind == ir.Variable:
		home = homeOf(e.f.GlobalOf(object))
	case object.IsStaticAlloca():
		home = ir.Private
	case isInPlace(e.f, object):
		home = ir.KernelParams
	}
	if home != ir.Flat && (at.space == home || at.space == ir.Flat) {
		at.base, at.space, at.isNamed = object, home, true
	}
	return at
}

// baseOf writes the name or the register of a place, and returns the offset from that.
func (e *Emitter) baseOf(at place) int64 {
	switch {
	case !at.isNamed && isSmallSpace(at.space):
		e.name(e.useLow(at.base))
	case !at.isNamed:
		e.name(e.use(at.base))
	case at.base.Op == ir.OpGlobal:
		e.symbol(at.base)
	case at.base.Op == ir.OpParam:
		e.write(paramName)
		e.integer(int64(at.base.Aux))
	default:
		e.write(frameName)
		return at.offset + int64(e.values[at.base.ID].offset)
	}
	return at.offset
}

func (e *Emitter) address(at place) {
	e.write("[")
	if offset := e.baseOf(at); offset != 0 {
		e.write("+")
		e.integer(offset)
	}
	e.write("]")
}

// addressOf puts the address of a named place in v's register.
func (e *Emitter) addressOf(v *ir.Value, at place) {
	e.put("mov.$u $d, $", v)
	offset := e.baseOf(at)
	if e.write(";\n"); offset != 0 {
		e.put("add.$s $d, $d, $0", v, e.f.Const(ir.Int(v.Type.Bits()), uint64(offset)))
	}
	if v.Type.Space() == ir.Flat {
		if e.write("\tcvta"); at.space == ir.KernelParams {
			e.needVersion(77)
		}
		e.write(nvvm.StateSpace(at.space))
		e.continueWith(".u64 $d, $d", v)
	}
}

func (e *Emitter) stack(v *ir.Value) {
	if v.IsStaticAlloca() {
		e.addressOf(v, e.locate(v))
		return
	}
	e.needVersion(73)
	isGeneric := v.Type.Space() == ir.Flat
	switch v.Op {
	case ir.OpAlloca:
		size := e.f.Const(v.Args[0].Type, e.module.Types.SizeOf(v.AllocatedType()))
		e.put("mul.lo.$u $d, $0, $1;\n\talloca.$u $d, $d, $2", v, v.Args[0], size, e.f.Const(ir.I32, max(v.Align(), 8)))
	case ir.OpStackSave:
		e.put("stacksave.$u $d", v)
	case ir.OpStackRestore:
		if v.Args[0].Type.Space() == ir.Flat {
			e.put("{ .reg .b64 %stack; cvta.to.local.u64 %stack, $0; stackrestore.u64 %stack; }\n$", v)
		} else {
			e.put("stackrestore.$U $0", v)
		}
		return
	}
	if isGeneric {
		e.put("cvta.local.u64 $d, $d", v)
	}
}

func (e *Emitter) scope(s ir.Scope) {
	switch {
	case s == ir.System:
		e.write(".sys")
	case s == ir.Cluster && e.module.chip.SM >= 90:
		e.write(".cluster")
	case s <= ir.Cluster:
		e.write(".gpu")
	default:
		e.write(".cta")
	}
}

func (e *Emitter) fence(a ir.Access) {
	if a.Scope == ir.SingleThread {
		return
	}
	if a.Ordering == ir.SeqCst {
		e.write("\tfence.sc")
	} else {
		e.write("\tfence.acq_rel")
	}
	e.scope(a.Scope)
	e.write(";\n")
}

// beginAccess writes an opcode with the ordering, the scope and the space of an access. Sequential consistency
// is a fence before it (PTX Writer's Guide to Interoperability, "Atomics Application Binary Interface").
func (e *Emitter) beginAccess(opcode string, v *ir.Value, at place) {
	a := v.Access()
	isSeen := at.space == ir.Flat || at.space == ir.GlobalSpace || at.space == ir.Shared
	if isSeen && max(a.Ordering, a.Failure) == ir.SeqCst {
		e.fence(ir.Access{Ordering: ir.SeqCst, Scope: a.Scope})
	}
	e.write(opcode)
	acquires := v.Op != ir.OpStore && (a.Ordering.Acquires() || a.Failure.Acquires())
	releases := a.Ordering.Releases() && a.Ordering != ir.SeqCst
	switch {
	case !isSeen:
	case a.Ordering != ir.NotAtomic:
		order := 0
		if acquires {
			order = 1
		}
		if releases {
			order += 2
		}
		e.write([...]string{".relaxed", ".acquire", ".release", ".acq_rel"}[order])
		e.scope(a.Scope)
	case v.Has(ir.Volatile):
		e.write(".volatile")
	}
	e.write(nvvm.StateSpace(at.space))
}

// accessType writes the type of a load or a store, and a space.
func (e *Emitter) accessType(t ir.Type, kind byte) {
	if isTuple(t) {
		e.write(".v")
		e.integer(int64(t.Lanes()))
		t = t.Elem()
	}
	e.write(".")
	e.write(typeName(t, kind))
	e.write(" ")
}

func (e *Emitter) load(v *ir.Value) {
	at, result, kind := e.locate(v.Args[0]), e.result(v), byte('b')
	if e.beginAccess("\tld", v, at); at.space == ir.GlobalSpace && v.IsPlainAccess() && e.set.ReadOnly(v) {
		e.write(".nc")
	}
	switch e.values[v.ID].extend {
	case ir.OpZExt:
		result.class, kind = 'r', 'u'
	case ir.OpSExt:
		result.class, kind = 'r', 's'
	}
	if e.accessType(v.Type, kind); isTuple(v.Type) {
		e.braces(v.Type.Lanes(), func(i int) { e.name(e.part(v, i)) })
	} else {
		e.name(result)
	}
	e.write(", ")
	e.address(at)
	e.write(";\n")
}

func (e *Emitter) store(v *ir.Value) {
	at, x := e.locate(v.Args[0]), v.Args[1]
	if at.space == ir.Constant || at.space == ir.KernelParams {
		e.refuse(v, "a store to constant memory")
	}
	e.beginAccess("\tst", v, at)
	e.accessType(x.Type, 'b')
	e.address(at)
	switch e.write(", "); {
	case isTuple(x.Type):
		e.braces(x.Type.Lanes(), func(i int) { e.name(e.useElement(x, i)) })
	case x.Op == ir.OpTrunc && x.Type.Bits() < 32: // st reads the low bits of a wider register
		e.name(e.use(x.Args[0]))
	default:
		e.operand(x)
	}
	e.write(";\n")
}

var atomics = [...]string{
	ir.RMWXchg: ".exch.$b $d, $", ir.RMWAdd: ".add.$u $d, $", ir.RMWAnd: ".and.$b $d, $", ir.RMWOr: ".or.$b $d, $", ir.RMWXor: ".xor.$b $d, $",
	ir.RMWMax: ".max.$s $d, $", ir.RMWMin: ".min.$s $d, $", ir.RMWUMax: ".max.$u $d, $", ir.RMWUMin: ".min.$u $d, $",
	ir.RMWFAdd: ".add.$s $d, $", ir.RMWUIncWrap: ".inc.u32 $d, $", ir.RMWUDecWrap: ".dec.u32 $d, $",
}

func (e *Emitter) atomic(v *ir.Value) {
	at := e.locate(v.Args[0])
	if at.space == ir.Constant || at.space == ir.KernelParams {
		e.refuse(v, "an atomic on constant memory")
	}
	e.beginAccess("\tatom", v, at)
	switch {
	case v.Op == ir.OpCmpXchg:
		e.continueWith(".cas.$B $", v, v.Args[1])
		e.name(e.part(v, 0))
		e.write(", ")
		e.address(at)
		e.continueWith(", $1, $2;\n\tsetp.eq$", v)
		e.accessType(v.Args[1].Type, 'b')
		e.name(e.part(v, 1))
		e.write(", ")
		e.name(e.part(v, 0))
		e.continueWith(", $1", v)
		return
	case v.Type == ir.F16:
		e.continueWith(".add.noftz.f16 $d, $", v)
	default:
		e.continueWith(atomics[v.Access().RMW], v)
	}
	e.address(at)
	e.continueWith(", $1", v)
}
