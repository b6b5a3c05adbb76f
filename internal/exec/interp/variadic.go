package interp

import (
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// The extra arguments of a call lie one after another on the stack, and a va_list is a flat pointer to the next.

var listCell = cell{bits: 64}

// argumentAlign is four bytes for AMD, and natural for NVIDIA.
func (m *machine) argumentAlign(t ir.Type) uint64 {
	if m.module.Vendor == target.NVIDIA {
		return m.types.AlignOf(t)
	}
	return 4
}

// pushArguments puts the extra arguments of a call on the stack, and tells the callee where.
func (fr *frame) pushArguments(call *ir.Value, callee *frame, lanes exec.Mask) {
	const widestAlign = 256
	flat := fr.types.Pointer(ir.Flat)
	for lane := range lanes.Lanes {
		var data []byte
		for i := len(callee.Params); i < len(call.CallArgs()); i++ {
			arg, t, byval := call.Args[1+i], call.Args[1+i].Type, call.Interface().Param(i).Get("byval")
			if byval != nil {
				t = byval.Type
			}
			at, size := exec.AlignUp(uint64(len(data)), fr.argumentAlign(t)), fr.types.SizeOf(t)
			if data = append(data, make([]byte, at+size-uint64(len(data)))...); byval != nil {
				copy(data[at:], fr.bytes(arg.Type, lane, fr.row(arg)[lane], size, 1, exec.Read))
			} else {
				encode(data[at:], fr.layout(t), fr.cells(arg), lane)
			}
		}
		callee.extras[lane] = fr.push(flat, lane, uint64(len(data)), widestAlign)
		copy(fr.bytes(flat, lane, callee.extras[lane], uint64(len(data)), 1, exec.ReadWrite), data)
	}
}

func (fr *frame) list(p *ir.Value, lane int) []byte {
	return fr.bytes(p.Type, lane, fr.row(p)[lane], 8, 1, exec.ReadWrite)
}

// manageList does a call if it is of va_start, va_copy or va_end.
func (fr *frame) manageList(name string, call *ir.Value, lanes exec.Mask) bool {
	args := call.CallArgs()
	for lane := range lanes.Lanes {
		switch {
		case ir.IsOverloadOf(name, "llvm.va_start") && len(args) == 1 && fr.extras != nil:
			listCell.put(fr.list(args[0], lane), fr.extras[lane])
		case ir.IsOverloadOf(name, "llvm.va_copy") && len(args) == 2:
			copy(fr.list(args[0], lane), fr.list(args[1], lane))
		case !ir.IsOverloadOf(name, "llvm.va_end"):
			return false
		}
	}
	return true
}

func (fr *frame) nextArgument(v *ir.Value, lanes exec.Mask) {
	size := fr.types.SizeOf(v.Type)
	for lane := range lanes.Lanes {
		list := fr.list(v.Args[0], lane)
		address := exec.AlignUp(listCell.get(list), fr.argumentAlign(v.Type))
		decode(fr.cells(v), lane, fr.layout(v.Type), fr.bytes(fr.types.Pointer(ir.Flat), lane, address, size, 1, exec.Read))
		listCell.put(list, address+size)
	}
}
