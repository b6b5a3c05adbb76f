package bitcode

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (f *File) memoryInstruction(r *record) *ir.Value {
	switch b := &f.build; r.code {
	case loadRecord, atomicLoadRecord:
		address := f.typedValue(r)
		return f.transfer(b.Emit(ir.OpLoad, f.typ(f.operand(r)), 0, address), r)
	case storeRecord, atomicStoreRecord:
		return f.transfer(b.Emit(ir.OpStore, ir.Void, 0, f.typedValue(r), f.typedValue(r)), r)
	case atomicRMWRecord, oldAtomicRMWRecord:
		return f.atomicRMW(r)
	case cmpXchgRecord:
		return f.cmpXchg(r)
	case fenceRecord:
		return b.Emit(ir.OpFence, ir.Void, f.synchronization(r).Aux())
	case allocaRecord:
		return f.alloca(r)
	case vaArgRecord:
		list := f.value(r, f.typ(f.operand(r)))
		return b.Emit(ir.OpVAArg, f.typ(f.operand(r)), 0, list)
	case invokeRecord:
		f.fail("invoke is not supported: a GPU has no exceptions")
	}
	f.fail("the instruction with code %d is not supported", r.code)
	return nil
}

// transfer reads the rest of a load or a store.
func (f *File) transfer(v *ir.Value, r *record) *ir.Value {
	align, volatile := f.operand(r), f.operand(r)
	var a ir.Access
	if r.code == atomicLoadRecord || r.code == atomicStoreRecord {
		a = f.synchronization(r)
	}
	return f.withAccess(v, a, align, volatile)
}

func (f *File) withAccess(v *ir.Value, a ir.Access, align, volatile uint64) *ir.Value {
	if a.Align = f.alignment(align); align == 0 {
		a.Align = f.build.DefaultAlign(v)
	}
	if v.Aux = a.Aux(); volatile != 0 {
		v.Flags |= ir.Volatile
	}
	return v
}

func (f *File) ordering(r *record) ir.Ordering {
	n := f.operand(r)
	f.check(n <= uint64(ir.SeqCst), "there is no such ordering")
	return ir.Ordering(n)
}

func (f *File) synchronization(r *record) ir.Access {
	a := ir.Access{Ordering: f.ordering(r)}
	if id := f.operand(r); id == 0 {
		a.Scope = ir.SingleThread
	} else if id > 1 {
		if name := *element(f, f.scopes, id, "scope"); !intake.SetScope(&a, name) {
			f.fail("the scope %q is not supported", name)
		}
	}
	return a
}

func (f *File) atomicRMW(r *record) *ir.Value {
	address := f.typedValue(r)
	var x *ir.Value
	if r.code == atomicRMWRecord {
		x = f.typedValue(r)
	} else {
		x = f.value(r, ir.Void) // until LLVM 12 it had the type of the pointee, so it cannot point forward here
	}
	op, volatile, a := f.operand(r), f.operand(r), f.synchronization(r)
	f.check(op <= uint64(ir.RMWFMinimum), "there is no such atomic operation")
	a.RMW = ir.RMW(op)
	return f.withAccess(f.build.Emit(ir.OpAtomicRMW, x.Type, 0, address, x), a, r.optional(), volatile)
}

func (f *File) cmpXchg(r *record) *ir.Value {
	address, expected := f.typedValue(r), f.typedValue(r)
	v := f.build.Emit(ir.OpCmpXchg, f.build.CmpXchgType(expected.Type), 0, address, expected, f.value(r, expected.Type))
	volatile, a := f.operand(r), f.synchronization(r)
	if a.Failure = f.ordering(r); f.operand(r) != 0 {
		v.Flags = ir.Weak
	}
	return f.withAccess(v, a, r.optional(), volatile)
}

func (f *File) alloca(r *record) *ir.Value {
	const hasValueType = 1 << 6
	typ, countType := f.operand(r), f.typ(f.operand(r))
	count, packed, space := f.valueAt(f.operand(r), countType), f.operand(r), f.allocaSpace
	t := f.typ(typ)
	if packed&hasValueType == 0 {
		t = f.pointee(typ)
	}
	if len(r.ops) > 0 {
		space = f.pointer(r.ops[0]).Space()
	}
	return f.build.Alloca(t, count, f.alignment(packed&31|packed>>8&7<<5), space)
}
