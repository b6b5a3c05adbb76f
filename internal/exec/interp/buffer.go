package interp

import (
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A bufferAddress is where in a buffer a lane's access goes.
type bufferAddress struct {
	exec.Resource
	indexed       bool
	index, offset uint64
}

// fatAddress takes a lane's fat pointer apart.
func (fr *frame) fatAddress(p *ir.Value, lane int) bufferAddress {
	c := fr.cells(p)
	return bufferAddress{Resource: exec.ResourceOf(c[0][lane]>>32|c[1][lane]<<32, c[1][lane]>>32|c[2][lane]<<32), offset: c[0][lane] & ir.I32.Mask()}
}

// accessBuffer does a buffer access.
func (fr *frame) accessBuffer(v *ir.Value, lanes exec.Mask) {
	plain, words := v.WithoutBuffer(v.Args[ir.BufferOffset]), fr.cells(v.Args[ir.BufferResource])
	for lane := range lanes.Lanes {
		arg := func(i int) uint64 { return fr.row(v.Args[i])[lane] }
		a := bufferAddress{
			Resource: exec.ResourceOf(words[0][lane]|words[1][lane]<<32, words[2][lane]|words[3][lane]<<32),
			indexed:  v.BufferMode().Indexed, index: arg(ir.BufferIndex), offset: arg(ir.BufferOffset),
		}
		a.Base += arg(ir.BufferWaveOffset)
		fr.transferThrough(a, plain, lane)
	}
}

func (fr *frame) transferThrough(a bufferAddress, v *ir.Value, lane int) {
	size, step := fr.types.StoreSize(v.AccessType()), uint64(4)
	if v.Op >= ir.OpAtomicRMW {
		step = size
	}
	fr.inBuffer(a, lane, size, step, accessOf(v), func(data []byte) { fr.transferLane(v, lane, fr.layout(v.AccessType()), data) })
}

// inBuffer lets a function use a copy of some bytes, which is checked against the range in steps. Outside it they
// are zero, and are not written back.
func (fr *frame) inBuffer(a bufferAddress, lane int, size, step uint64, access exec.Access, use func([]byte)) {
	if a.Swizzled || size > exec.MaxMemory {
		exec.Fail(lane, "swizzled buffers, and accesses larger than memory, are not supported")
	}
	data, parts := make([]byte, size), make([][]byte, 0, 4)
	for at := uint64(0); at < size; at += step {
		var part []byte
		if n, offset := min(step, size-at), (a.offset+at)&ir.I32.Mask(); !a.IsOutside(fr.chip, a.indexed, a.index, offset+n) {
			part = fr.bytes(fr.types.Pointer(ir.GlobalSpace), lane, a.Base+a.index*a.Stride+offset, n, 1, access)
		}
		copy(data[at:], part)
		parts = append(parts, part)
	}
	use(data)
	for i := 0; access != exec.Read && i < len(parts); i++ {
		copy(parts[i], data[uint64(i)*step:])
	}
}

// withBytes lets a function use the bytes that a lane's pointer of any kind points to.
func (fr *frame) withBytes(p *ir.Value, lane int, size, align uint64, access exec.Access, use func([]byte)) {
	if p.Type.IsFatPointer() {
		fr.inBuffer(fr.fatAddress(p, lane), lane, size, 4, access, use)
	} else {
		use(fr.bytes(p.Type, lane, fr.row(p)[lane], size, align, access))
	}
}

// startOfBuffer casts a resource to a fat pointer.
func (fr *frame) startOfBuffer(v *ir.Value, lanes exec.Mask) {
	to, from := fr.cells(v), fr.cells(v.Args[0])
	for lane := range lanes.Lanes {
		to[0][lane], to[1][lane], to[2][lane] = from[0][lane]<<32, from[0][lane]>>32|from[1][lane]<<32, from[1][lane]>>32
	}
}
