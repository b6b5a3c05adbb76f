package asm

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// AppendFunc appends the instructions of the function that a symbol stands for, which must be encoded.
func AppendFunc(text []byte, p *Program, symbol int) []byte {
	w := writer{text: text, p: p, symbol: symbol}
	w.function()
	return w.text
}

// EachLine visits the lines that AppendFunc writes, with the instruction that each spells or is a step of. For a
// label that is nil.
func EachLine(p *Program, symbol int, visit func(line string, in *isa.Inst)) {
	w := writer{p: p, symbol: symbol, visit: visit}
	w.function()
}

func (w *writer) function() {
	f := w.p.Symbols[w.symbol].Func
	isTarget := branchTargets(f)
	branches := 0
	for b, block := range f.Blocks {
		if isTarget[b] {
			w.label(int32(b))
			w.text = append(w.text, ':', '\n')
			w.flush(nil)
		}
		for i := 0; i < len(block.Insts); i++ {
			switch in := &block.Insts[i]; {
			case in.Mods&isa.Dual != 0:
				i++
				w.text = append(isa.AppendDualText(append(w.text, '\t'), w.p.Chip, in, &block.Insts[i]), '\n')
				w.flush(in)
			case in.Op == isa.LoadAddress:
				w.address(in.Dst, f.References[in.Imm])
			case !in.Op.Is(isa.Branch):
				w.inst(in, nil)
			case f.Code.isFar(branches):
				w.farJump(in, f.FarJump, in.Imm-int32(b)-1)
				branches++
			default:
				w.inst(in, func() { w.label(in.Imm) })
				branches++
			}
			w.flush(&block.Insts[i])
		}
	}
}

func (w *writer) flush(in *isa.Inst) {
	if w.visit == nil {
		return
	}
	for line := range strings.Lines(string(w.text)) {
		w.visit(strings.TrimSuffix(line, "\n"), in)
	}
	w.text = w.text[:0]
}

func branchTargets(f *Func) []bool {
	isTarget := make([]bool, len(f.Blocks))
	for _, block := range f.Blocks {
		for _, branch := range block.Branches() {
			isTarget[branch.Imm] = true
		}
	}
	return isTarget
}

type writer struct {
	text   []byte
	p      *Program
	symbol int
	visit  func(line string, in *isa.Inst)
}

// inst writes a line. If lastOperand is not nil, it writes what stands in the place of the last operand.
func (w *writer) inst(in *isa.Inst, lastOperand func()) {
	w.text = isa.AppendText(append(w.text, '\t'), w.p.Chip, in)
	if lastOperand != nil {
		w.text = w.text[:bytes.LastIndexByte(w.text, ' ')+1]
		lastOperand()
	}
	w.text = append(w.text, '\n')
}

func (w *writer) label(block int32) {
	w.text = strconv.AppendInt(append(w.text, ".LBB"...), int64(w.symbol), 10)
	w.text = strconv.AppendInt(append(w.text, '_'), int64(block), 10)
}

func (w *writer) address(pair isa.Operand, ref Reference) {
	specifiers := [...]string{"gotpcrel32@lo", "gotpcrel32@hi", "rel32@lo", "rel32@hi"}
	for step, fixup := range w.p.addressSteps(pair, ref) {
		if fixup.Kind == 0 {
			w.inst(&step, nil)
			continue
		}
		w.inst(&step, func() {
			w.text = fmt.Appendf(w.text, "%s@%s%+d", Quote(w.p.Symbols[ref.Symbol].Name), specifiers[fixup.Kind-GOTLow], fixup.Addend)
		})
	}
}

// farJump leaves the distance to the assembler; direction has its sign.
func (w *writer) farJump(branch *isa.Inst, pair isa.Operand, direction int32) {
	for _, step := range farJump(w.p.Chip, branch.Op, pair, direction) {
		if !step.HasLiteral() {
			w.inst(&step, nil)
			continue
		}
		w.inst(&step, func() {
			w.label(branch.Imm)
			w.text = append(w.text, "-."...)
			if GuardsScalars(w.p.Chip) { // the wait lies between s_getpc_b64 and this instruction
				w.text = append(w.text, "+4"...)
			}
		})
	}
}

// Quote returns the name of a symbol as assembly must spell it.
func Quote(name string) string {
	if IsPlain(name) && !looksReserved(name) {
		return name
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(name) + `"`
}

// IsPlain reports whether a name has only letters, digits, underscores and dots, and starts with no digit or dot.
func IsPlain(name string) bool {
	for i, c := range []byte(name) {
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_'
		if !isLetter && (i == 0 || c != '.' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != ""
}

// looksReserved reports whether an assembler could take a name for a register or a modifier.
func looksReserved(name string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(name, ".l"), ".h")
	stem = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(stem, "0123456789"), "_lo"), "_hi")
	switch strings.TrimPrefix(stem, "src_") {
	case "a", "acc", "m", "s", "ttmp", "v":
		return stem != name
	case "exec", "execz", "flat_scratch", "lds_direct", "null", "pc", "pops_exiting_wave_id", "private_base", "private_limit",
		"scc", "shared_base", "shared_limit", "tba", "tma", "vcc", "vccz", "xnack_mask", "flat_scratch_base",
		"abs", "lit", "neg", "off", "sext", "max", "or":
		return true
	}
	return false
}
