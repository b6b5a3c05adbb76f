package isa

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/target"
)

func TestConstant(t *testing.T) {
	const one = firstFloat + 2
	for _, c := range []struct {
		bits uint64
		typ  Type
		want Operand
	}{
		{64, I32, Zero + 64}, {65, I32, Literal}, {0xfffffff0, I32, lastInteger}, {0xffffffef, I32, Literal},
		{0xffffffff, I64, Literal}, {math.MaxUint64, Mask, MinusOne}, {0xffff, I16, MinusOne}, {0xffff, PackedI16, Literal},
		{0x3f800000, I32, one}, {0x3f800000, F64, Literal}, {0x3ff << 52, I64, one}, {0x80000000, F32, Literal},
		{0x3c00, F16, one}, {0x3c00, I16, Literal}, {0x3c003c00, PackedF16, Literal}, {0x3e22f983, F32, inverseTwoPi},
	} {
		if got, inline := Constant(target.Lookup("gfx900"), c.bits, c.typ); got != c.want || inline != (got != Literal) {
			t.Errorf("%#x of type %d is operand %d, want %d", c.bits, c.typ, got, c.want)
		}
	}
	if _, inline := Constant(amdtest.Chips()[0], 0x3e22f983, F32); inline {
		t.Error("gfx6 has no inline 1/(2π)")
	}
}

func TestInlineFloatsAreWhatTheySay(t *testing.T) {
	for _, f := range inlineFloats {
		value, _ := strconv.ParseFloat(f.text, 64)
		if math.Float32bits(float32(value)) != f.single || math.Float32bits(float32(math.Float64frombits(f.double))) != f.single {
			t.Errorf("%+v", f)
		}
	}
}

func TestLiteralFor(t *testing.T) {
	for _, c := range []struct {
		bits uint64
		typ  Type
		want uint32
		fits bool
	}{
		{0x4008 << 48, F64, 0x40080000, true}, {0x4008<<48 | 1, F64, 0, false},
		{1000, I64, 1000, true}, {1 << 31, I64, 0, false}, {1<<64 - 1000, I16, 1<<16 - 1000, true},
	} {
		if got, fits := LiteralFor(c.bits, c.typ); fits != c.fits || fits && got != c.want {
			t.Errorf("%#x of type %d: got %#x, %v", c.bits, c.typ, got, fits)
		}
	}
}

func TestSwappedIsMutual(t *testing.T) {
	for op := range NumOps {
		info := op.Info()
		if other := info.Swapped.Info(); info.Swapped != Invalid && (other.Swapped != op || other.Src[0] != info.Src[1] || other.Traits != info.Traits) {
			t.Errorf("%s and %s do not mirror each other", op, info.Swapped)
		}
	}
}

func TestReadsAndWrites(t *testing.T) {
	chip, exec, scc := amdtest.Chips()[2], Range{Exec, 2}, Range{SCC, 1}
	for _, c := range []struct {
		in            Inst
		reads, writes []Range
	}{
		{Inst{Op: SAddcU32, Dst: 3, Src: src{1, Zero}}, []Range{{1, 1}, scc}, []Range{{3, 1}, scc}},
		{Inst{Op: SAndSaveexecB64, Dst: 2, Src: src{VCC}}, []Range{{VCC, 2}, exec}, []Range{{2, 2}, exec, scc}},
		{Inst{Op: VMacF32, Dst: V0, Src: src{Literal, V0 + 1}}, []Range{{V0 + 1, 1}, {V0, 1}, exec}, []Range{{V0, 1}}},
		{Inst{Op: VMadU64U32, Dst: V0, Carry: 4, Src: src{Zero, Zero, V0}}, []Range{{V0, 2}, exec}, []Range{{V0, 2}, {4, 2}}},
		{Inst{Op: DsReadB64, Dst: V0, Src: src{V0 + 2}}, []Range{{V0 + 2, 1}, {M0, 1}, exec}, []Range{{V0, 2}}},
		{Inst{Op: FlatAtomicAdd, Dst: Off, Src: src{V0, S0, V0 + 2}}, []Range{{V0, 2}, {V0 + 2, 1}, exec}, nil},
		{Inst{Op: GlobalLoadDword, Dst: V0, Src: src{V0, 2}}, []Range{{V0, 1}, {2, 2}, exec}, []Range{{V0, 1}}},
	} {
		var a, b Ranges
		if reads, writes := c.in.Reads(chip, &a), c.in.Writes(chip, &b); !slices.Equal(reads, c.reads) || !slices.Equal(writes, c.writes) {
			t.Errorf("%s reads %v and writes %v, want %v and %v", c.in.Op, reads, writes, c.reads, c.writes)
		}
	}
}
