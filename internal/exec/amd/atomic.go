package amd

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
)

// atomicOps holds the new value of memory, from the old one and the data, where integerOps and floatOps
// do not have it.
var atomicOps = []row[laneFunc]{
	{"swap wrxchg wrxchg2 wrxchg2st64", func(_ *alu, _, data, _ uint64) uint64 { return data }},
	{"cmpswap", func(t *alu, old, data, expected uint64) uint64 { return choose(t.equal(old, expected), data, old) }},
	{"cmpst", func(t *alu, old, expected, data uint64) uint64 { return choose(t.equal(old, expected), data, old) }},
	{"rsub", func(_ *alu, old, data, _ uint64) uint64 { return data - old }},
	{"inc", func(_ *alu, old, limit, _ uint64) uint64 { return choose(old >= limit, 0, old+1) }},
	{"dec", func(_ *alu, old, limit, _ uint64) uint64 { return choose(old == 0 || old > limit, limit, old-1) }},
	{"mskor", func(_ *alu, old, mask, data uint64) uint64 { return old&^mask | data }},
	{"csub sub_clamp", func(_ *alu, old, data, _ uint64) uint64 { return old - min(old, data) }},
	{"cond_sub", func(_ *alu, old, data, _ uint64) uint64 { return choose(old >= data, old-data, old) }},
	{"pk_add", func(t *alu, old, data, _ uint64) uint64 {
		return pack(t.Add(old&0xffff, data&0xffff), t.Add(old>>16, data>>16))
	}},
	{"wrap", func(_ *alu, old, a, b uint64) uint64 { return choose(old >= a, old-a, old+b) }},
}

func (t *alu) equal(a, b uint64) bool {
	if t.Format != 0 {
		return t.Float(a) == t.Float(b)
	}
	return a == b
}

// findAtomic reads a name such as ds_min_rtn_i32 or flat_atomic_smin_x2.
func (t *transfer) findAtomic(in *inst) bool {
	name := parseMnemonic(in.Op)
	stem := strings.NewReplacer("atomic_", "", "_rtn", "", "_x2", "").Replace(name.stem)
	kind := name.source.kind
	switch stem {
	case "smin", "smax":
		kind, stem = 'i', stem[1:]
	case "umin", "umax", "fmin", "fmax", "fcmpswap":
		kind, stem = stem[0], stem[1:]
	}
	t.compares = strings.HasPrefix(stem, "cmp")
	op := &t.atomic
	op.bits, op.signed = uint8(8*t.size), kind == 'i'
	if words := strings.Split(in.Op.String(), "_"); slices.Contains(words, "pk") {
		op.Format = formatNamed(words[len(words)-1])
		return op.find("pk_add", atomicOps)
	}
	if kind == 'f' {
		op.Format = formatOf(op.bits)
		return op.find(stem, atomicOps, floatOps)
	}
	return op.find(stem, atomicOps, integerOps)
}

// update runs an atomic in one lane.
func (w *wave) update(in *inst, bytes []byte, result, data isa.Operand, lane int) {
	op, dwords := &in.transfer.atomic, isa.Operand(len(bytes)/4)
	read := func(o isa.Operand) uint64 {
		return op.wrap(uint64(w.vgpr(o)[lane]) | uint64(w.vgpr(o + dwords - 1)[lane])<<32)
	}
	var second uint64
	switch {
	case in.unit == sharedUnit && in.Op.Info().NumSrc == 3 && !in.Op.Is(isa.TwoOffsets):
		second = read(in.Src[2])
	case isa.Operand(in.data().Count) > dwords:
		second = read(data + dwords)
	}
	old := exec.GetUint(bytes)
	if f := op.Format; w.rules.atomicAddsFlush && f == softfloat.Single && in.unit == vectorMemoryUnit {
		exec.PutUint(bytes, f.Flush(f.Add(f.Flush(old), f.Flush(read(data)))))
	} else {
		exec.PutUint(bytes, op.fn(&op.alu, op.wrap(old), read(data), second))
	}
	for i := range isa.Operand(min(in.result().Count, uint8(dwords))) {
		w.vgpr(result + i)[lane] = uint32(old >> (32 * i))
	}
}
