package interp

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

func spaceOf(pointer ir.Type) exec.Space {
	switch pointer.Space() {
	case ir.Flat:
		return exec.Generic
	case ir.GlobalSpace, ir.Constant, ir.KernelParams:
		return exec.Global
	case ir.Shared:
		return exec.Shared
	case ir.Private:
		return exec.Private
	}
	exec.Fail(exec.WholeWave, "address space %d is not supported", pointer.Space())
	return 0
}

func (fr *frame) bytes(pointer ir.Type, lane int, address, size, align uint64, access exec.Access) []byte {
	if size == 0 {
		return nil
	}
	data, err := fr.wave.view.Bytes(spaceOf(pointer), lane, address, size, align, access)
	if exec.Check(lane, err); fr.watcher != nil {
		fr.wave.report(spaceOf(pointer), lane, address, size, access)
	}
	return data
}

// push returns a pointer to new memory on a lane's stack.
func (fr *frame) push(pointer ir.Type, lane int, size, align uint64) uint64 {
	address, err := fr.wave.view.Push(lane, size, align)
	exec.Check(lane, err)
	return stackBase(pointer) + address
}

func stackBase(pointer ir.Type) uint64 {
	if pointer.Space() == ir.Private {
		return 0
	}
	return exec.PrivateAperture
}

// access does the ops on memory.
func (fr *frame) access(v *ir.Value, lanes exec.Mask) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		fr.transfer(v, lanes)
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		fr.fillOrCopy(v, lanes)
	case ir.OpAlloca:
		size := min(fr.types.SizeOf(v.AllocatedType()), exec.MaxMemory)
		for lane := range lanes.Lanes {
			fr.row(v)[lane] = fr.push(v.Type, lane, size*min(fr.row(v.Args[0])[lane], exec.MaxMemory-1), v.Align())
		}
	case ir.OpStackSave:
		for lane := range lanes.Lanes {
			fr.row(v)[lane] = stackBase(v.Type) + uint64(len(fr.wave.view.Stacks[lane]))
		}
	case ir.OpStackRestore:
		for lane := range lanes.Lanes {
			fr.wave.view.Pop(lane, int(fr.row(v.Args[0])[lane]%(2*exec.MaxPrivateBytes)))
		}
	case ir.OpVAArg:
		fr.nextArgument(v, lanes)
	default:
		return false
	}
	return true
}

func accessOf(v *ir.Value) exec.Access {
	if v.Op == ir.OpLoad {
		return exec.Read
	}
	return exec.ReadWrite
}

// transfer does loads, stores and atomics, lane after lane.
func (fr *frame) transfer(v *ir.Value, lanes exec.Mask) {
	p, size, layout := v.Args[0], fr.types.StoreSize(v.AccessType()), fr.layout(v.AccessType())
	for lane := range lanes.Lanes {
		if p.Type.IsFatPointer() {
			fr.transferThrough(fr.fatAddress(p, lane), v, lane)
		} else {
			fr.transferLane(v, lane, layout, fr.bytes(p.Type, lane, fr.row(p)[lane], size, v.Align(), accessOf(v)))
		}
	}
}

func (fr *frame) transferLane(v *ir.Value, lane int, layout []cell, data []byte) {
	t, to, from := v.AccessType(), fr.cells(v), fr.cells(v.Args[len(v.Args)-1])
	if v.Op == ir.OpStore {
		encode(data, layout, from, lane)
		return
	}
	switch decode(to, lane, layout, data); v.Op {
	case ir.OpAtomicRMW:
		rmw := v.Access().RMW
		if t.Bits() > 64 && rmw != ir.RMWXchg {
			exec.Fail(lane, "atomic arithmetic on %s is not supported", fr.types.String(t))
		}
		for i, c := range layout {
			c.put(data, arith.Update(rmw, t.Elem(), to[i][lane], from[i][lane]))
		}
	case ir.OpCmpXchg:
		equal, expected := true, fr.cells(v.Args[1])
		for i := range layout {
			equal = equal && to[i][lane] == expected[i][lane]
		}
		if to[len(layout)][lane] = arith.Bit(equal); equal {
			encode(data, layout, from, lane)
		}
	}
}

func (fr *frame) fillOrCopy(v *ir.Value, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		size := fr.row(v.Args[2])[lane]
		fr.withBytes(v.Args[0], lane, size, v.Align(), exec.ReadWrite, func(data []byte) {
			if v.Op != ir.OpMemSet {
				fr.withBytes(v.Args[1], lane, size, v.SourceAlign(), exec.Read, func(from []byte) { copy(data, from) })
				return
			}
			for i := range data {
				data[i] = byte(fr.row(v.Args[1])[lane])
			}
		})
	}
}

func (fr *frame) elementAddress(v *ir.Value, lanes exec.Mask) {
	results, mask := fr.cells(v), v.Type.Mask()
	if v.Type.IsFatPointer() { // only the offset changes
		results, mask = results[:1], ir.I32.Mask()
	} else if v.Type.Bits() > 64 {
		exec.Fail(exec.WholeWave, "address space %d is not supported", v.Type.Space())
	}
	for i := range results {
		copyLanes(fr.cells(v)[i:], element(fr.cells(v.Args[0]), v.Args[0].Type, i), lanes)
		address, t := &results[i], v.AuxType()
		for k, arg := range v.Args[1:] {
			index, width := &element(fr.cells(arg), arg.Type, i)[0], min(arg.Type.Bits(), 64)
			var offset, stride uint64
			switch {
			case k == 0:
				stride = fr.types.SizeOf(t)
			case t.Kind() == ir.KindStruct:
				offset, t = fr.types.OffsetOf(t, int(index[0])), fr.types.ElemAt(t, int(index[0]))
			default:
				t = fr.types.ElemAt(t, 0)
				stride = fr.types.SizeOf(t)
			}
			for lane := range lanes.Lanes {
				address[lane] = address[lane]&^mask | (address[lane]+offset+stride*uint64(ir.SignExtend(index[lane], width)))&mask
			}
		}
	}
}

// castSpace moves pointers between apertures, and keeps a null pointer null.
func (fr *frame) castSpace(v *ir.Value, lanes exec.Mask) {
	from, to, results := v.Args[0].Type, v.Type, fr.cells(v)
	shift := spaceOf(from).Aperture() - spaceOf(to).Aperture()
	for i := range results {
		addresses := &fr.cells(v.Args[0])[i]
		for lane := range lanes.Lanes {
			results[i][lane] = (addresses[lane] + shift) & to.Mask()
		}
		results[i].fill(nullOf(to), addresses.where(nullOf(from), lanes))
	}
}

// nullOf returns what a flat null pointer is cast to. Address 0 is a valid one in shared and private
// memory (AMDGPUUsage, "Address Spaces").
func nullOf(pointer ir.Type) uint64 {
	if spaceOf(pointer).Aperture() != 0 {
		return pointer.Mask()
	}
	return 0
}
