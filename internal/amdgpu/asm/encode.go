package asm

import (
	"errors"
	"math"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// Code is an encoded function.
type Code struct {
	Bytes  []byte
	Fixups []Fixup

	far []bool // for each branch, in order, whether it is a far jump; nil if none is
}

// A Fixup is a 32-bit literal that is to hold half of the distance from itself to a reference.
type Fixup struct {
	Offset uint32
	Kind   FixupKind
	Reference
}

// A FixupKind is a relocation type, with its number (AMDGPUUsage, "Relocation Records").
type FixupKind uint8

// The kinds. The first two reach the symbol's entry in the global offset table.
const (
	GOTLow FixupKind = 8 + iota
	GOTHigh
	RelativeLow
	RelativeHigh
)

// Encode sets f.Code, after which only AppendFunc needs f.Blocks. Of p it reads the chip, Standalone, and
// the binding and visibility of the symbols, so that several functions can be encoded at once.
func Encode(p *Program, f *Func) error {
	count := 0
	for _, block := range f.Blocks {
		count += len(block.Insts)
	}
	e := encoder{p: p, f: f, starts: make([]position, len(f.Blocks)), Code: &Code{Bytes: make([]byte, 0, 8*count)}}
	e.emit()
	if !e.allInReach() {
		if f.FarJump == isa.Off {
			return errors.New("a branch is out of reach, and no registers are set aside for a far jump")
		}
		e.far = e.chooseFarJumps()
		e.emit()
	}
	e.patchBranches()
	f.Code = e.Code
	return nil
}

type encoder struct {
	*Code
	p        *Program
	f        *Func
	starts   []position // of each block
	branches []branch
}

// A position is a place in the code.
type position struct {
	offset   int32
	branches int32 // how many come before it
}

type branch struct {
	op     isa.Op
	offset int32
	target int32
}

// emit encodes the function with room for its branches.
func (e *encoder) emit() {
	e.Bytes, e.Fixups, e.branches = e.Bytes[:0], e.Fixups[:0], e.branches[:0]
	for b, block := range e.f.Blocks {
		e.starts[b] = position{int32(len(e.Bytes)), int32(len(e.branches))}
		for i := 0; i < len(block.Insts); i++ {
			switch in := &block.Insts[i]; {
			case in.Mods&isa.Dual != 0:
				i++
				e.Bytes = isa.EncodeDual(e.Bytes, e.p.Chip, in, &block.Insts[i])
			case in.Op == isa.LoadAddress:
				e.emitAddress(in)
			case in.Op.Is(isa.Branch):
				size := e.branchBytes(e.p.Chip, len(e.branches), in.Op)
				e.branches = append(e.branches, branch{in.Op, int32(len(e.Bytes)), in.Imm})
				e.Bytes = append(e.Bytes, make([]byte, size)...)
			default:
				e.Bytes = isa.Encode(e.Bytes, e.p.Chip, in)
			}
		}
	}
}

func (e *encoder) emitAddress(in *isa.Inst) {
	for step, fixup := range e.p.addressSteps(in.Dst, e.f.References[in.Imm]) {
		e.Bytes = isa.Encode(e.Bytes, e.p.Chip, &step)
		if fixup.Kind != 0 {
			fixup.Offset = uint32(len(e.Bytes) - 4)
			e.Fixups = append(e.Fixups, fixup)
		}
	}
}

// JumpsFar reports whether the code changes the registers of Func.FarJump.
func (c *Code) JumpsFar() bool { return c.far != nil }

func (c *Code) isFar(branch int) bool { return c.far != nil && c.far[branch] }

func (c *Code) branchBytes(chip *target.Chip, branch int, op isa.Op) int32 {
	switch {
	case !c.isFar(branch):
		return 4
	case op == isa.SBranch:
		return farJumpBytes(chip)
	}
	return 4 + farJumpBytes(chip)
}

// words returns the Imm of a short branch at one offset to another.
func words(from, to int32) int32 { return (to - from - 4) / 4 }

func inReach(from, to int32) bool {
	return math.MinInt16 <= words(from, to) && words(from, to) <= math.MaxInt16
}

func (e *encoder) allInReach() bool {
	for _, b := range e.branches {
		if !inReach(b.offset, e.starts[b.target].offset) {
			return false
		}
	}
	return true
}

// chooseFarJumps starts with every branch far, and shortens those that are in reach. Distances only
// shrink, so it can stop after any round; growing from short branches could take a round for each.
func (e *encoder) chooseFarJumps() []bool {
	const rounds = 3
	trial := Code{far: make([]bool, len(e.branches))}
	for i := range trial.far {
		trial.far[i] = true
	}
	growth := make([]int32, len(e.branches)+1) // of the code before each branch
	for range rounds {
		for i, b := range e.branches {
			growth[i+1] = growth[i] + trial.branchBytes(e.p.Chip, i, b.op) - 4
		}
		for i, b := range e.branches {
			target := e.starts[b.target]
			trial.far[i] = !inReach(b.offset+growth[i], target.offset+growth[target.branches])
		}
	}
	return trial.far
}

func (e *encoder) patchBranches() {
	for i, b := range e.branches {
		room, target := e.Bytes[:b.offset], e.starts[b.target].offset
		if !e.isFar(i) {
			isa.Encode(room, e.p.Chip, &isa.Inst{Op: b.op, Imm: words(b.offset, target)})
			continue
		}
		afterGetPC := b.offset + e.branchBytes(e.p.Chip, i, b.op) - farJumpBytes(e.p.Chip) + 4
		for _, step := range farJump(e.p.Chip, b.op, e.f.FarJump, target-afterGetPC) {
			room = isa.Encode(room, e.p.Chip, &step)
		}
	}
}
