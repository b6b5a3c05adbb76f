// Package amdgcn is the table of AMD's intrinsics that are a name for one instruction.
//
// No pass has anything to say of them but what effects they have, so they share two ops: OpAMDMath and
// OpAMDControl, whose Aux is an Intrinsic. The back end emits the instruction, and the interpreter hands it to
// the emulator. The arguments of such an op are the instruction's sources, with packed vectors as integers.
package amdgcn

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// Prefix begins the name of every intrinsic.
const Prefix = "llvm.amdgcn."

// An Intrinsic is a row of the table, counted from 1, and above that what the constant arguments of a call
// make of the instruction: its immediate and its modifiers. Zero is none.
type Intrinsic uint64

const immShift, modsShift = 16, 32

// A row is an intrinsic with one of its signatures. Rows that follow with the same name and signature are
// for chips that lack the instruction.
type row struct {
	name      string
	signature string // as ir.Types.Matches takes it
	op        isa.Op
	switches  [3]isa.Mods // what each constant i1 turns on; any other constant is the immediate
	mods      isa.Mods
	imm       int32
}

// Lookup returns the first row of the intrinsic with that full name, or 0.
func Lookup(name string) Intrinsic {
	if name, ok := strings.CutPrefix(name, Prefix); ok {
		return Named(name)
	}
	return 0
}

// Named is Lookup for a name without the prefix.
func Named(name string) (found Intrinsic) {
	for i := range rows {
		if ir.IsOverloadOf(name, rows[i].name) && (found == 0 || len(rows[i].name) > len(found.row().name)) {
			found = Intrinsic(i + 1)
		}
	}
	return found
}

// All returns the first row of each intrinsic and signature.
func All() (all []Intrinsic) {
	for i := range rows {
		if i == 0 || !rows[i].isLike(&rows[i-1]) {
			all = append(all, Intrinsic(i+1))
		}
	}
	return all
}

// Of returns the intrinsic that an instruction calls, or 0.
func Of(v *ir.Value) Intrinsic {
	if v.Op == ir.OpAMDMath || v.Op == ir.OpAMDControl {
		return Intrinsic(v.Aux)
	}
	return 0
}

func (in Intrinsic) index() int { return int(uint16(in)) - 1 }
func (in Intrinsic) row() *row  { return &rows[in.index()] }

func (r *row) isLike(other *row) bool { return r.name == other.name && r.signature == other.signature }

func (in Intrinsic) String() string { return Prefix + in.row().name }

// Signature returns the types of the result and the parameters, as ir.Types.Matches takes them.
func (in Intrinsic) Signature() string { return in.row().signature }

// Op returns the op of a call.
func (in Intrinsic) Op() ir.Op {
	if info := in.row().op.Info(); info.Dst.Type != isa.NoType && info.NumSrc > 0 {
		return ir.OpAMDMath
	}
	return ir.OpAMDControl
}

// ForCall returns the intrinsic that has a call's types and constants, and the arguments that are left. It
// returns 0 if there is none.
func (in Intrinsic) ForCall(types *ir.Types, result ir.Type, args []*ir.Value) (_ Intrinsic, sources []*ir.Value) {
	for !types.Matches(in.Signature(), result, args) {
		if next := in.index() + 1; next == len(rows) || rows[next].name != in.row().name {
			return 0, nil
		}
		in++
	}
	_, letters, _ := strings.Cut(in.Signature(), ":")
	switches := in.row().switches[:]
	for _, arg := range args {
		rest, isConstant := strings.CutPrefix(letters, "#")
		switch letters = rest[1:]; {
		case !isConstant:
			sources = append(sources, arg)
		case arg.Type == ir.I1:
			in, switches = in|Intrinsic(switches[0])*Intrinsic(arg.Aux)<<modsShift, switches[1:]
		default:
			in |= Intrinsic(uint16(arg.Aux)) << immShift
		}
	}
	return in, sources
}

// For returns a chip's instruction, without its operands. Its Op is isa.Invalid if the chip has none.
func (in Intrinsic) For(chip *target.Chip) isa.Inst {
	for i := in.index(); i < len(rows) && rows[i].isLike(in.row()); i++ {
		if r := &rows[i]; r.op.On(chip) {
			return isa.Inst{Op: r.op, Mods: r.mods | isa.Mods(in>>modsShift), Imm: r.imm | int32(uint16(in>>immShift))}
		}
	}
	return isa.Inst{}
}

// WithOperands gives such an instruction registers, each operand two of the first eight.
func WithOperands(in isa.Inst) isa.Inst {
	first := isa.S0
	if in.Op.Info().Format.IsVALU() {
		first = isa.V0
	}
	in.Dst, in.Src = first, [4]isa.Operand{first + 2, first + 4, first + 6}
	return in
}
