package nvptx

import "github.com/simtc/simtc/internal/ir"

// Shared and local memory are smaller than 4 GiB, so their accesses read only the low word of an
// address. ptxas does better if it is told so. Any 64-bit value can therefore have a second register with its low
// word, which is computed from the low words of its operands where that is possible.

func isSmallSpace(s ir.Space) bool { return s == ir.Shared || s == ir.Private }

// useLow is use for the low word of an integer or a pointer.
func (e *Emitter) useLow(v *ir.Value) register {
	if v = source(v); v.Type == ir.I64 && (v.Op == ir.OpZExt || v.Op == ir.OpSExt) {
		v = v.Args[0]
	}
	if v.Type.Bits() == 32 {
		return e.use(v)
	}
	state := e.state(v)
	if state.low == 0 {
		if state.low = e.newRegisters(1); v.Block == nil {
			e.lowInputs = append(e.lowInputs, v)
		}
	}
	return register{'r', state.low}
}

var lowOpcodes = [...]string{ir.OpAdd: "add.s32", ir.OpSub: "sub.s32", ir.OpMul: "mul.lo.s32", ir.OpShl: "shl.b32", ir.OpGEP: "add.s32"}

// low fills the register of v's low word, if that was asked for.
func (e *Emitter) low(v *ir.Value) {
	to := register{'r', e.values[v.ID].low}
	if to.number == 0 {
		return
	}
	begin := func(opcode string) {
		e.write("\t")
		e.write(opcode)
		e.write(" ")
		e.name(to)
		e.write(", ")
	}
	switch at := e.locateIfPointer(v); {
	case at.isNamed && at.space == v.Type.Space() && isSmallSpace(at.space):
		begin("mov.u32")
		if offset := e.baseOf(at); offset != 0 {
			e.write("+")
			e.integer(offset)
		}
	case int(v.Op) < len(lowOpcodes) && lowOpcodes[v.Op] != "" && (v.Op != ir.OpShl || v.Args[1].Op == ir.OpConst && v.Args[1].Aux < 32):
		begin(lowOpcodes[v.Op])
		e.lowOperand(v.Args[0])
		e.write(", ")
		e.lowOperand(v.Args[1])
	default:
		begin("cvt.u32.u64")
		e.name(e.use(v))
	}
	e.write(";\n")
	e.endChunk(nil)
}

func (e *Emitter) locateIfPointer(v *ir.Value) place {
	if v.Type.IsPointer() {
		return e.locate(v)
	}
	return place{}
}

func (e *Emitter) lowOperand(v *ir.Value) {
	if v.Op == ir.OpConst {
		e.integer(int64(int32(v.Aux)))
	} else {
		e.name(e.useLow(v))
	}
}
