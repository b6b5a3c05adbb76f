package amd

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// scalarOps holds the instructions of the scalar ALU that differ from integerOps. After the explicit
// sources come the immediate, the old result, exec and SCC, for those that read them. SCC becomes
// t.carry, if the function calls setCarry; otherwise it says whether the result is nonzero.
var scalarOps = []row[laneFunc]{
	{"add addk addc", func(t *alu, a, b, c uint64) uint64 { return t.overflowing(a + b + c) }},
	{"sub subb", func(t *alu, a, b, c uint64) uint64 { return t.overflowing(a - b - c) }},
	{"lshl1_add", func(t *alu, a, b, _ uint64) uint64 { return t.overflowing(a<<1 + b) }},
	{"lshl2_add", func(t *alu, a, b, _ uint64) uint64 { return t.overflowing(a<<2 + b) }},
	{"lshl3_add", func(t *alu, a, b, _ uint64) uint64 { return t.overflowing(a<<3 + b) }},
	{"lshl4_add", func(t *alu, a, b, _ uint64) uint64 { return t.overflowing(a<<4 + b) }},
	{"min", func(t *alu, a, b, _ uint64) uint64 { return t.setCarry(t.less(a, b), t.min(a, b)) }},
	{"max", func(t *alu, a, b, _ uint64) uint64 { return t.setCarry(t.less(b, a), t.max(a, b)) }},
	{"cselect cmov cmovk", func(_ *alu, a, b, c uint64) uint64 { return choose(c != 0, a, b) }},
	{"abs", func(_ *alu, a, _, _ uint64) uint64 { return distance(a, 0) }},
	{"absdiff", func(t *alu, a, b, _ uint64) uint64 { return distance(t.wrap(a-b), 0) }},
	{"bfe", func(t *alu, a, b, _ uint64) uint64 { return t.extract(a, t.amount(b), bitField(b, 16, 7)) }},
	{"andn1", func(_ *alu, a, b, _ uint64) uint64 { return b &^ a }},
	{"andn2", func(_ *alu, a, b, _ uint64) uint64 { return a &^ b }},
	{"orn1", func(_ *alu, a, b, _ uint64) uint64 { return ^a | b }},
	{"orn2", func(_ *alu, a, b, _ uint64) uint64 { return a | ^b }},
	{"nand", func(_ *alu, a, b, _ uint64) uint64 { return ^(a & b) }},
	{"nor", func(_ *alu, a, b, _ uint64) uint64 { return ^(a | b) }},
	{"sext", func(t *alu, a, _, _ uint64) uint64 { return t.wrap(a) }},
	{"bcnt0", func(t *alu, a, _, _ uint64) uint64 { return uint64(t.bits) - countOnes(a) }},
	{"bcnt1", func(_ *alu, a, _, _ uint64) uint64 { return countOnes(a) }},
	{"ff0", func(t *alu, a, _, _ uint64) uint64 { return firstOne(t.wrap(^a)) }},
	{"bitset0", func(t *alu, a, b, _ uint64) uint64 { return b &^ (1 << t.amount(a)) }},
	{"bitset1", func(t *alu, a, b, _ uint64) uint64 { return b | 1<<t.amount(a) }},
	{"bitcmp0", func(t *alu, a, b, _ uint64) uint64 { return ^a >> t.amount(b) & 1 }},
	{"bitcmp1", func(t *alu, a, b, _ uint64) uint64 { return a >> t.amount(b) & 1 }},
	{"pack_ll", func(_ *alu, a, b, _ uint64) uint64 { return pack(a, b) }},
	{"pack_lh", func(_ *alu, a, b, _ uint64) uint64 { return pack(a, b>>16) }},
	{"pack_hl", func(_ *alu, a, b, _ uint64) uint64 { return pack(a>>16, b) }},
	{"pack_hh", func(_ *alu, a, b, _ uint64) uint64 { return pack(a>>16, b>>16) }},
	{"wqm", func(_ *alu, a, _, _ uint64) uint64 { return regroup(a, 4, 4) }},
	{"quadmask", func(_ *alu, a, _, _ uint64) uint64 { return regroup(a, 4, 1) }},
	{"bitreplicate", func(_ *alu, a, _, _ uint64) uint64 { return regroup(a, 1, 2) }},
}

// regroup returns a run of ones for each run of bits in x that is not zero.
func regroup(x, from, to uint64) (result uint64) {
	for i := range 64 / max(from, to) {
		result |= bit(bitField(x, i*from, from) != 0) * lowBits(to) << (i * to)
	}
	return result
}

func (m *machine) compileScalar(in *inst) error {
	info, name := in.Op.Info(), parseMnemonic(in.Op)
	if name.source.kind == 'f' || name.result.kind == 'f' {
		return m.compileVector(in)
	}
	stem, savesExec := strings.CutSuffix(name.stem, "_saveexec")
	op := operation{alu: alu{bits: name.source.bits, signed: name.source.kind == 'i'}}
	if !op.find(strings.TrimSuffix(stem, "_wrexec"), scalarOps, integerOps) {
		return errNoSemantics
	}
	add := func(operand isa.Operand, slot isa.Slot) {
		op.sources = append(op.sources, newSource(in, operand, slot, op.signed))
	}
	for i, operand := range in.Src[:info.NumSrc] {
		add(operand, info.Src[i])
	}
	if in.Op.Is(isa.HasImm) {
		op.sources = append(op.sources, source{operand: isa.Literal, constant: field{bits: 16, signed: op.signed}.of(uint64(in.Imm))})
	}
	if in.Op.Is(isa.Accumulates) {
		add(in.Dst, info.Dst)
	}
	if in.Op.Is(isa.ReadsExec) {
		add(isa.Exec, info.Dst)
	}
	if in.Op.Is(isa.ReadsSCC) {
		add(isa.SCC, int32Slot)
	}
	op.savesExec = savesExec
	in.run, in.operations = (*wave).runScalar, []operation{op}
	return nil
}

func (w *wave) runScalar(in *inst) error {
	op, info := &in.operations[0], in.Op.Info()
	var args [3]uint64
	for i := range op.sources {
		s := &op.sources[i]
		args[i] = s.extend.of(w.scalar(s))
	}
	result := op.fn(&op.alu, args[0], args[1], args[2])
	if info.Dst.Dwords == 1 {
		result = uint64(uint32(result))
	}
	if info.Traits&isa.WritesSCC != 0 {
		w.scc = op.carry || !op.hasCarry && result != 0
	}
	if info.Dst.Dwords != 0 {
		w.setScalar(in.Dst, info.Dst.Dwords, choose(op.savesExec, args[1], result))
	}
	if info.Traits&isa.WritesExec != 0 {
		w.setScalar(isa.Exec, info.Dst.Dwords, result)
	}
	return nil
}
