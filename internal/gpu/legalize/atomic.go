package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// atomic legalizes an atomicrmw or a cmpxchg.
func (l *Legalizer) atomic(v *ir.Value) *ir.Value {
	p := v.Args[0]
	m, size := l.memoryAt(p), l.types.StoreSize(v.AccessType())
	isFlat := p.Type.Space() == ir.Flat
	switch {
	case m.isOwn || isFlat && l.set.Object(p).Op == ir.OpAlloca:
		return l.ownAtomic(v, p)
	case size > 8 || size&(size-1) != 0 || v.Align() < size || isConstantSpace(p):
		l.refuse("%s on %d bytes, aligned to %d, in address space %d is not supported on %s", v.Op, size, v.Align(), p.Type.Space(), l.chip.Name)
	case isFlat && size == 8 && l.has(ir.OpIsPrivate, ir.I1) && mayBePrivate(v):
		// Private memory has no atomics of more than 32 bits (AMDGPUUsage, "Memory Model").
		return l.branch(l.emit(ir.OpIsPrivate, ir.I1, 0, 0, p),
			func() *ir.Value { return l.ownAtomic(v, l.cast(ir.OpAddrSpaceCast, p, l.types.Pointer(ir.Private))) },
			func() *ir.Value { return l.sharedAtomic(m, l.clone(v, v.Type, v.Args...)) })
	}
	return l.sharedAtomic(m, v)
}

func mayBePrivate(v *ir.Value) bool {
	excluded := v.Meta("noalias.addrspace")
	for i := 0; ; i += 2 {
		first, ok := excluded.Bits(i)
		if end, _ := excluded.Bits(i + 1); !ok || first <= uint64(ir.Private) && uint64(ir.Private) < end {
			return !ok
		}
	}
}

// ownAtomic is a load and a store, for memory that no other thread sees.
func (l *Legalizer) ownAtomic(v, p *ir.Value) *ir.Value {
	x, to := v.Args[1], l.plainAccess(ir.OpStore, p, v.Align(), v.Flags)
	old := l.loadAs(l.plainAccess(ir.OpLoad, p, v.Align(), v.Flags), x.Type)
	if v.Op == ir.OpAtomicRMW {
		l.storeAs(to, l.update(v.Access().RMW, old, x))
		return old
	}
	isDone := l.cmp(ir.EQ, old, x)
	l.storeAs(to, l.sel(isDone, v.Args[2], old))
	return l.standIn(ir.OpBuild, v.Type, old, isDone)
}

func (l *Legalizer) sharedAtomic(m *memory, v *ir.Value) *ir.Value {
	if v.Op == ir.OpCmpXchg {
		return l.cmpXchg(v)
	}
	return l.atomicRMW(m, v)
}

// hasAtomic reports whether one instruction does an atomicrmw.
func (t *table) hasAtomic(m *memory, v *ir.Value) bool {
	access := v.Access()
	if classOf(v.Type)&(ints|floats) == 0 || m.atomics[v.Type.Bits()/32]>>access.RMW&1 == 0 || access.RMW == ir.RMWXchg && !v.Type.IsInt() {
		return false
	}
	if access.RMW == ir.RMWFAdd && t.chip.Vendor == target.AMD && v.Args[0].Type.Space() != ir.Shared {
		return t.addsFloatsInMemory(v)
	}
	return t.remoteAtomics>>access.RMW&1 != 0 || access.Scope != ir.System || v.Args[0].Type.Space() == ir.Shared ||
		v.Meta("amdgpu.no.remote.memory") != nil || v.Meta("amdgpu.no.fine.grained.memory") != nil
}

func (l *Legalizer) atomicRMW(m *memory, v *ir.Value) *ir.Value {
	access, p, x := v.Access(), v.Args[0], v.Args[1]
	size := x.Type.TotalBits()
	switch {
	case l.hasAtomic(m, v):
		return l.b.Keep(v)
	case access.RMW == ir.RMWXchg && size >= 32 && x.Type != ir.Int(size):
		return l.bitcast(l.atomicRMW(m, l.clone(v, ir.Int(size), p, l.bitsOf(x))), x.Type)
	case access.RMW == ir.RMWSub && size >= 32:
		access.RMW = ir.RMWAdd
		sum := l.clone(v, v.Type, p, l.neg(x))
		sum.Aux = access.Aux()
		return l.atomicRMW(m, sum)
	}
	cell := l.cellOf(v)
	expected := l.loadCell(cell)
	lp := l.beginLoop(&expected)
	old := l.readCell(cell, expected, x.Type)
	found, isDone := l.exchange(v, cell, expected, l.writeCell(cell, expected, l.update(access.RMW, old, x)))
	l.endLoop(lp, l.not(isDone), found)
	return old
}

var updates = [...]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWUSubSat: ir.OpUSubSat,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	ir.RMWFMaximum: ir.OpMaximum, ir.RMWFMinimum: ir.OpMinimum,
}

// update returns what an atomicrmw leaves in memory.
func (l *Legalizer) update(rmw ir.RMW, old, x *ir.Value) *ir.Value {
	switch rmw {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return l.not(l.and(old, x))
	case ir.RMWUIncWrap:
		return l.sel(l.cmp(ir.UGE, old, x), l.f.Zero(x.Type), l.imm(ir.OpAdd, old, 1))
	case ir.RMWUDecWrap:
		return l.op(ir.OpUMin, l.imm(ir.OpAdd, old, -1), x)
	case ir.RMWUSubCond:
		return l.sel(l.cmp(ir.UGE, old, x), l.sub(old, x), old)
	}
	return l.op(updates[rmw], old, x)
}

// A cell is the aligned word, or double word, that holds the object of an atomic.
type cell struct {
	ptr   *ir.Value
	t     ir.Type
	shift *ir.Value // of the object in the word; nil if it fills it
}

func (l *Legalizer) cellOf(v *ir.Value) cell {
	p, size := v.Args[0], v.AccessType().TotalBits()
	switch {
	case size >= 32:
		return cell{ptr: p, t: ir.Int(size)}
	case max(v.Align(), l.provenAlign(p)) >= 4:
		return cell{ptr: p, t: ir.I32, shift: l.word(0)}
	}
	skipped := l.imm(ir.OpAnd, l.bitsOf(p), 3)
	return cell{ptr: l.b.PtrAdd(p, l.neg(skipped), 0), t: ir.I32, shift: l.shl(l.cast(ir.OpTrunc, skipped, ir.I32), 3)}
}

// loadCell makes a first guess, which the exchange checks.
func (l *Legalizer) loadCell(c cell) *ir.Value {
	return l.b.Load(c.t, c.ptr, uint64(c.t.Bits()/8))
}

func (l *Legalizer) readCell(c cell, whole *ir.Value, t ir.Type) *ir.Value {
	if c.shift == nil {
		return l.bitcast(whole, t)
	}
	return l.fromWords(t, l.list(l.op(ir.OpLShr, whole, c.shift)))
}

func (l *Legalizer) writeCell(c cell, whole, x *ir.Value) *ir.Value {
	bits := l.bitsOf(x)
	if c.shift == nil {
		return bits
	}
	mask := l.op(ir.OpShl, l.f.Const(ir.I32, bits.Type.Mask()), c.shift)
	return l.or(l.and(whole, l.not(mask)), l.op(ir.OpShl, l.widen(ir.OpZExt, bits), c.shift))
}

// exchange emits a cmpxchg of a cell, ordered like v.
func (l *Legalizer) exchange(v *ir.Value, c cell, expected, next *ir.Value) (found, isDone *ir.Value) {
	access := v.Access()
	access.Align, access.RMW = uint64(c.t.Bits()/8), 0
	if v.Op != ir.OpCmpXchg {
		if access.Failure = ir.Monotonic; access.Ordering.Acquires() {
			access.Failure = ir.Acquire
		}
	}
	both := l.b.Emit(ir.OpCmpXchg, withFlag(l.types, c.t), access.Aux(), c.ptr, expected, next)
	both.Flags, both.Notes = v.Flags&ir.Volatile, v.Notes
	return l.element(both, 0), l.element(both, 1)
}

func (l *Legalizer) cmpXchg(v *ir.Value) *ir.Value {
	expected, next, t := v.Args[1], v.Args[2], v.Args[1].Type
	if classOf(t)&ints != 0 {
		return l.b.Keep(v)
	}
	cell := l.cellOf(v)
	if cell.shift == nil {
		found, isDone := l.exchange(v, cell, l.bitsOf(expected), l.bitsOf(next))
		return l.standIn(ir.OpBuild, v.Type, l.bitcast(found, t), isDone)
	}
	// It is tried again while it fails only because of the bytes around the object.
	around := l.loadCell(cell)
	lp := l.beginLoop(&around)
	found, isDone := l.exchange(v, cell, l.writeCell(cell, around, expected), l.writeCell(cell, around, next))
	old := l.readCell(cell, found, t)
	l.endLoop(lp, l.and(l.not(isDone), l.cmp(ir.EQ, old, expected)), found)
	return l.standIn(ir.OpBuild, v.Type, old, isDone)
}
