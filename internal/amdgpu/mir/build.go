package mir

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// Rewrite starts a pass that builds the instructions of every block anew, closing each in turn. The old
// instructions stay valid until the next such pass.
func (f *Func) Rewrite() {
	n := len(f.insts)
	f.insts, f.spare, f.open = f.spare[:0], f.insts, 0
	f.insts = slices.Grow(f.insts, n+n/8)
}

// Reserve makes room for about n instructions.
func (f *Func) Reserve(n int) {
	f.insts = slices.Grow(f.insts, n)
	f.Operands = slices.Grow(f.Operands, 4*n)
}

// Open returns the instructions that have been added since the last Close.
func (f *Func) Open() []Inst { return f.insts[f.open:] }

// Close returns those instructions as the contents of a block.
func (f *Func) Close() []Inst {
	insts := slices.Clip(f.insts[f.open:])
	f.open = len(f.insts)
	return insts
}

// Add appends an instruction whose operands exist. The result is valid until the next one is added.
func (f *Func) Add(in Inst) *Inst {
	f.insts = append(f.insts, in)
	return &f.insts[len(f.insts)-1]
}

// NewReg returns a new virtual register.
func (f *Func) NewReg(bank Kind) Operand {
	f.NumRegs++
	return Operand{Kind: bank, Value: f.NumRegs - 1}
}

// NewPair returns a value of new virtual registers.
func (f *Func) NewPair(bank Kind, wide bool) Pair {
	if wide {
		return Pair{f.NewReg(bank), f.NewReg(bank)}
	}
	return Pair{f.NewReg(bank)}
}

// NewInst returns an instruction with these operands, the first numDefs of them results, without adding it.
func (f *Func) NewInst(op isa.Op, numDefs int, operands ...Operand) Inst {
	first := uint32(len(f.Operands))
	f.Operands = append(f.Operands, operands...)
	return Inst{Op: op, NumDefs: uint8(numDefs), NumArgs: uint8(len(operands) - numDefs), First: first, Source: f.Source, Origin: f.Origin}
}

// Begin adds an instruction with no operands yet. NewDefs or Def give it its results, and then Arg its sources.
func (f *Func) Begin(op isa.Op) *Inst {
	return f.Add(Inst{Op: op, First: uint32(len(f.Operands)), Source: f.Source, Origin: f.Origin})
}

// NewDefs gives the latest instruction a result of n new registers, and returns them.
func (f *Func) NewDefs(in *Inst, bank Kind, n int) []Operand {
	flags := Flags(0)
	for range n {
		f.Operands = append(f.Operands, f.NewReg(bank).With(flags))
		flags = Follows
	}
	in.NumDefs += uint8(n)
	return f.Operands[len(f.Operands)-n:]
}

// Def gives the latest instruction a result in registers that exist.
func (f *Func) Def(in *Inst, p Pair) { in.NumDefs += f.appendPair(p) }

// Arg gives the latest instruction a source.
func (f *Func) Arg(in *Inst, p Pair) { in.NumArgs += f.appendPair(p) }

// TupleArg gives the latest instruction a source of any length.
func (f *Func) TupleArg(in *Inst, tuple []Operand) {
	flags := Flags(0)
	for _, o := range tuple {
		f.Operands = append(f.Operands, o.Plain().With(flags))
		flags = Follows
	}
	in.NumArgs += uint8(len(tuple))
}

func (f *Func) appendPair(p Pair) uint8 {
	if !p.IsWide() {
		f.Operands = append(f.Operands, p[0])
		return 1
	}
	f.Operands = append(f.Operands, p[0], p[1].With(Follows))
	return 2
}

// Emit adds an instruction of the table with new registers for its results.
func (f *Func) Emit(op isa.Op, sources ...Pair) *Inst {
	in, info := f.Begin(op), op.Info()
	f.NewDefs(in, BankOf(info.Dst), int(info.Dst.Width(f.Chip)))
	f.NewDefs(in, SGPR, int(info.Carry.Width(f.Chip)))
	for _, p := range sources {
		f.Arg(in, p)
	}
	return in
}

// EmitTo adds an instruction whose result goes in registers that exist.
func (f *Func) EmitTo(dst Pair, op isa.Op, sources ...Pair) *Inst {
	in := f.Begin(op)
	f.Def(in, dst)
	for _, p := range sources {
		f.Arg(in, p)
	}
	return in
}

// Op is like Emit, and returns the first result.
func (f *Func) Op(op isa.Op, sources ...Pair) Pair { return f.Result(f.Emit(op, sources...)) }

// Result returns the first result of an instruction, which has one dword or two.
func (f *Func) Result(in *Inst) Pair { return PairAt(f.Defs(in)) }

// Carry returns the mask that is an instruction's second result.
func (f *Func) Carry(in *Inst) Pair { return PairAt(f.Defs(in)[in.Op.Info().Dst.Dwords:]) }

// PairAt returns the value of one dword or two with which the operands begin.
func PairAt(operands []Operand) Pair {
	if len(operands) > 1 && operands[1].Has(Follows) {
		return Pair{operands[0].Plain(), operands[1].Plain()}
	}
	return Pair{operands[0].Plain()}
}

// BankOf returns the bank of a result.
func BankOf(slot isa.Slot) Kind {
	if slot.Class&isa.VGPR != 0 {
		return VGPR
	}
	return SGPR
}

// Move returns the instruction that copies one dword into a bank.
func Move(bank Kind) isa.Op {
	if bank == VGPR {
		return isa.VMovB32
	}
	return isa.SMovB32
}

// Retract takes back the open instructions from position start on. They are valid until the next is added.
func (f *Func) Retract(start int) []Inst {
	taken := f.Open()[start:]
	f.insts = f.insts[:f.open+start]
	return taken
}
