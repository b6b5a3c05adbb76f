package asm

import (
	"iter"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// isPreemptible reports whether the loader may bind a symbol to a definition in another code object.
func (p *Program) isPreemptible(symbol int32) bool {
	s := &p.Symbols[symbol]
	return !p.Standalone && s.Binding != Local && s.Visibility == Default
}

// addressSteps yields the instructions that an isa.LoadAddress stands for, each with the fixup of its
// literal, if it has one.
func (p *Program) addressSteps(pair isa.Operand, ref Reference) iter.Seq2[isa.Inst, Fixup] {
	return func(yield func(isa.Inst, Fixup) bool) {
		kind, addend, indirect := RelativeLow, ref.Addend, p.isPreemptible(ref.Symbol)
		if indirect {
			kind, addend = GOTLow, 0
		}
		// s_getpc_b64 gives the address of the first addition, and the literals are 4 and 12 bytes on.
		fixups := [7]Fixup{
			1: {Kind: kind, Reference: Reference{ref.Symbol, addend + 4}},
			2: {Kind: kind + 1, Reference: Reference{ref.Symbol, addend + 12}},
		}
		steps := []isa.Inst{
			{Op: isa.SGetpcB64, Dst: pair},
			add(isa.SAddU32, pair, isa.Literal, 0),
			add(isa.SAddcU32, pair+1, isa.Literal, 0),
			{Op: isa.SLoadDwordx2, Dst: pair, Src: [4]isa.Operand{pair, isa.Off}},
			{Op: isa.SWaitcnt, Imm: isa.Waits{isa.NoWait, isa.NoWait, 0}.Imm(p.Chip)},
			p.addConstant(isa.SAddU32, pair, uint32(ref.Addend)),
			p.addConstant(isa.SAddcU32, pair+1, uint32(ref.Addend>>32)),
		}
		if !indirect {
			steps = steps[:3]
		} else if ref.Addend == 0 {
			steps = steps[:5]
		}
		for i, step := range steps {
			if !yield(step, fixups[i]) {
				return
			}
		}
	}
}

func add(op isa.Op, register, value isa.Operand, literal uint32) isa.Inst {
	return isa.Inst{Op: op, Dst: register, Src: [4]isa.Operand{register, value}, Literal: literal}
}

func (p *Program) addConstant(op isa.Op, register isa.Operand, n uint32) isa.Inst {
	value, _ := isa.Constant(p.Chip, uint64(n), isa.I32)
	return add(op, register, value, n)
}

const farJumpBytes = 20

// farJump returns the instructions for a branch that is out of reach. The distance counts from the end
// of their s_getpc_b64. They change SCC, which is never live across a branch.
func farJump(op isa.Op, pair isa.Operand, distance int32) []isa.Inst {
	steps := []isa.Inst{
		{Op: opposite(op), Imm: farJumpBytes / 4},
		{Op: isa.SGetpcB64, Dst: pair},
		add(isa.SAddU32, pair, isa.Literal, uint32(distance)),
		add(isa.SAddcU32, pair+1, isa.InlineInt(int(distance>>31)), 0),
		{Op: isa.SSetpcB64, Src: [4]isa.Operand{pair}},
	}
	if op == isa.SBranch {
		return steps[1:]
	}
	return steps
}

func opposite(branch isa.Op) isa.Op {
	for _, pair := range [...][2]isa.Op{
		{isa.SCbranchScc0, isa.SCbranchScc1}, {isa.SCbranchVccz, isa.SCbranchVccnz}, {isa.SCbranchExecz, isa.SCbranchExecnz},
	} {
		if branch == pair[0] || branch == pair[1] {
			return pair[0] + pair[1] - branch
		}
	}
	return isa.Invalid
}
