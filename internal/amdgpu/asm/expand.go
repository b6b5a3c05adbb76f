package asm

import (
	"iter"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// isPreemptible reports whether the loader may bind a symbol to a definition in another code object.
func (p *Program) isPreemptible(symbol int32) bool {
	s := &p.Symbols[symbol]
	return !p.Standalone && s.Binding != Local && s.Visibility == Default
}

// GuardsScalars reports whether a read of a scalar register may have to wait for the ALU that wrote it.
// Package wait knows when; the sequences here always wait.
func GuardsScalars(chip *target.Chip) bool {
	return chip.Generation >= target.GFX12 || chip.Generation == target.GFX11 && chip.WaveSize == 64
}

func guard(steps []isa.Inst, chip *target.Chip) []isa.Inst {
	if !GuardsScalars(chip) {
		return steps
	}
	return append(steps, isa.Inst{Op: isa.SWaitcntDepctr, Imm: isa.ScalarWritesSGPR.Imm()})
}

// addressSteps yields the instructions that an isa.LoadAddress stands for, each with the fixup of its
// literal, if it has one.
func (p *Program) addressSteps(pair isa.Operand, ref Reference) iter.Seq2[isa.Inst, Fixup] {
	return func(yield func(isa.Inst, Fixup) bool) {
		kind, addend, indirect := RelativeLow, ref.Addend, p.isPreemptible(ref.Symbol)
		if indirect {
			kind, addend = GOTLow, 0
		}
		steps := guard(append(make([]isa.Inst, 0, 12), isa.Inst{Op: isa.SGetpcB64, Dst: pair}), p.Chip)
		if p.Chip.Generation >= target.GFX12 { // s_getpc_b64 extends its 48 bits with zeros
			steps = guard(append(steps, isa.Inst{Op: isa.SSextI32I16, Dst: pair + 1, Src: [4]isa.Operand{pair + 1}}), p.Chip)
		}
		// s_getpc_b64 gives the address of the next instruction. All are four bytes up to the first literal.
		low := len(steps)
		var fixups [12]Fixup
		fixups[low] = Fixup{Kind: kind, Reference: Reference{ref.Symbol, addend + 4*int64(low)}}
		fixups[low+1] = Fixup{Kind: kind + 1, Reference: Reference{ref.Symbol, addend + 4*int64(low) + 8}}
		steps = append(steps, add(isa.SAddU32, pair, isa.Literal, 0), add(isa.SAddcU32, pair+1, isa.Literal, 0))
		if indirect {
			steps = p.appendTableLoad(steps, pair, ref.Addend)
		}
		for i, step := range steps {
			if !yield(step, fixups[i]) {
				return
			}
		}
	}
}

func (p *Program) appendTableLoad(steps []isa.Inst, pair isa.Operand, addend int64) []isa.Inst {
	waits, counter := isa.NoWaits(), isa.LGKMCount
	if p.Chip.Generation >= target.GFX12 {
		counter = isa.ScalarCount
	}
	waits[counter] = 0
	steps = waits.Append(append(guard(steps, p.Chip), isa.Inst{Op: isa.SLoadDwordx2, Dst: pair, Src: [4]isa.Operand{pair, isa.Off}}), p.Chip)
	if addend == 0 {
		return steps
	}
	return append(steps, p.addConstant(isa.SAddU32, pair, uint32(addend)), p.addConstant(isa.SAddcU32, pair+1, uint32(addend>>32)))
}

func add(op isa.Op, register, value isa.Operand, literal uint32) isa.Inst {
	return isa.Inst{Op: op, Dst: register, Src: [4]isa.Operand{register, value}, Literal: literal}
}

func (p *Program) addConstant(op isa.Op, register isa.Operand, n uint32) isa.Inst {
	value, _ := isa.Constant(p.Chip, uint64(n), isa.I32)
	return add(op, register, value, n)
}

// farJumpBytes returns the size of an unconditional far jump.
func farJumpBytes(chip *target.Chip) int32 {
	if GuardsScalars(chip) {
		return 28
	}
	return 20
}

// farJump returns the instructions for a branch that is out of reach. The distance counts from the end
// of their s_getpc_b64. They change SCC, which is never live across a branch.
func farJump(chip *target.Chip, op isa.Op, pair isa.Operand, distance int32) []isa.Inst {
	steps := guard([]isa.Inst{{Op: op.Opposite(), Imm: farJumpBytes(chip) / 4}, {Op: isa.SGetpcB64, Dst: pair}}, chip)
	steps = append(steps, add(isa.SAddU32, pair, isa.Literal, uint32(distance)), add(isa.SAddcU32, pair+1, isa.InlineInt(int(distance>>31)), 0))
	steps = append(guard(steps, chip), isa.Inst{Op: isa.SSetpcB64, Src: [4]isa.Operand{pair}})
	if op == isa.SBranch {
		return steps[1:]
	}
	return steps
}
