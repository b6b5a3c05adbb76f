package openmp

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/target"
)

// A record holds variables that live equally long, for all lanes of a warp: an array for each variable, with an
// element for each lane.
//
//	%a = call ptr @__kmpc_alloc_shared(i64 4)     %record = call ptr @__kmpc_data_sharing_push_stack(i64 384, i16 0)
//	%b = call ptr @__kmpc_alloc_shared(i64 8)     %b = getelementptr [32 x i64], ptr %record, i64 0, i32 %lane
//	                                              %as = getelementptr i8, ptr %record, i64 256
//	                                              %a = getelementptr [32 x i32], ptr %as, i64 0, i32 %lane
//
// If a thread can be in the function only once, each warp has a fixed record in shared memory, and it does not matter
// which lanes come together. Otherwise the lanes that do come together get a record of their own from the runtime.
type record struct {
	variables []*variable

	// In an SPMD kernel allocas stand in: the addresses go nowhere but to regions, which the thread runs itself.
	hasStandIns bool

	pushed *ir.Value
	left   map[*ir.Block]int // how many of its variables a block is still to release
}

// granuleBytes is the alignment of what the runtime allocates.
const granuleBytes = 128

func addToRecords(records []*record, v *variable, hasStandIn bool) []*record {
	for _, r := range slices.Backward(records) {
		if r.variables[0].alloc.Block != v.alloc.Block {
			break
		}
		if r.hasStandIns == hasStandIn && r.variables[0].livesAsLongAs(v) {
			r.variables = append(r.variables, v)
			return records
		}
	}
	return append(records, &record{variables: []*variable{v}, hasStandIns: hasStandIn, left: map[*ir.Block]int{}})
}

func (v *variable) stride() uint64 { return ir.AlignUp(v.size, v.align) }

// buildRecords begins each record at its first allocation, and ends it at the last release in a block.
func (g *globalizer) buildRecords(f *function, records []*record) {
	begins, ends := map[*ir.Value]*record{}, map[*ir.Value]*record{}
	for _, r := range records {
		begins[r.variables[0].alloc] = r
		for _, v := range r.variables {
			for _, free := range v.frees {
				ends[free] = r
				r.left[free.Block]++
			}
		}
	}
	isLast := map[*ir.Value]bool{}
	for _, v := range f.entryCalls {
		if r := ends[v]; r != nil {
			r.left[v.Block]--
			isLast[v] = r.left[v.Block] == 0
		}
	}
	g.rewrite(func(v *ir.Value) {
		if r := begins[v]; r != nil {
			g.begin(f, r)
		}
		g.Keep(v)
	})
	g.rewrite(func(v *ir.Value) {
		if isLast[v] && ends[v].pushed != nil {
			g.call(popStack, ir.Void, ends[v].pushed)
		}
		g.Keep(v)
	})
}

func (g *globalizer) begin(f *function, r *record) {
	slices.SortStableFunc(r.variables, func(a, b *variable) int { return cmp.Compare(b.align, a.align) })
	warp, align := uint64(g.warp), r.variables[0].align
	var size uint64
	for _, v := range r.variables {
		size += warp * v.stride()
	}
	size = ir.AlignUp(size, align)
	var isSPMD *ir.Value
	if r.hasStandIns {
		isSPMD = g.Compare(ir.NE, g.call(isSPMDMode, ir.I8), g.Const(ir.I8, 0))
	}
	var array *ir.Value
	warps := (uint64(f.threads) + warp - 1) / warp
	if !f.mayRecurse && f.threads != unbounded && g.reserve(warps*size) {
		all := g.newShared(f.Name+".records", warps*size, max(align, granuleBytes))
		own := g.OpConst(ir.OpMul, g.OpConst(ir.OpUDiv, g.threadID(), warp), size)
		array = g.PtrAdd(all, own, 0)
	} else {
		array = g.push(r, isSPMD, size, align)
	}
	lane := g.OpConst(ir.OpAnd, g.threadID(), warp-1)
	for i, v := range r.variables {
		if i > 0 {
			array = g.PtrAddConst(array, int64(warp*r.variables[i-1].stride()), 0)
		}
		address := g.Emit(ir.OpGEP, array.Type, uint64(g.Types.Array(g.bytes(v.stride()), warp)), array, g.Const(ir.I64, 0), lane)
		if r.hasStandIns {
			address = g.Select(isSPMD, g.newLocal(g.bytes(v.size), v.ownAlign), address)
		}
		v.moveTo(address)
	}
}

// push returns a record from the runtime, or null if isSPMD is given and true.
func (g *globalizer) push(r *record, isSPMD *ir.Value, size, align uint64) *ir.Value {
	slack := max(align, granuleBytes) - granuleBytes
	push := func() { r.pushed = g.call(pushStack, g.pointer(), g.Const(ir.I64, size+slack), g.Const(ir.I16, 0)) }
	if isSPMD == nil {
		push()
	} else {
		g.unless(isSPMD, push)
		r.pushed = g.Emit(ir.OpPhi, g.pointer(), 0, g.Zero(g.pointer()), r.pushed)
	}
	return g.alignUp(r.pushed, align)
}

// alignUp moves an address from the runtime up to a greater alignment.
func (b *builder) alignUp(address *ir.Value, align uint64) *ir.Value {
	if align <= granuleBytes {
		return address
	}
	number := b.Emit(ir.OpPtrToInt, ir.I64, 0, address)
	return b.PtrAdd(address, b.OpConst(ir.OpAnd, b.Op(ir.OpSub, b.Const(ir.I64, 0), number), align-1), 0)
}

func (b *builder) threadID() *ir.Value {
	if b.Module.Vendor == target.NVIDIA {
		op, aux := nvvm.Lookup(nvvm.Prefix + "read.ptx.sreg.tid.x").Op()
		return b.Emit(op, ir.I32, aux)
	}
	return b.Emit(ir.OpWorkitemIDX, ir.I32, 0)
}
