package isa

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/target"
)

const formsPerRow = 12

func TestEveryRowAgainstLLVM(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		t.Run(amdtest.Name(chip), func(t *testing.T) {
			t.Parallel()
			rows := samples(chip, formsPerRow)
			if row := slices.IndexFunc(rows, func(forms []Inst) bool { return forms == nil }); row >= 0 {
				t.Errorf("Verify accepts no form of instruction number %d", row)
			}
			insts := slices.Concat(rows...)
			checkDecoding(t, chip, insts)
			var text []byte
			for i := range insts {
				text = append(AppendText(text, chip, &insts[i]), '\n')
			}
			lines := assemble(t, chip, text, len(insts))
			for i, in := range insts {
				if ours := byteList(Encode(nil, chip, &in)); ours != lines[i][2] {
					t.Errorf("%s is [%s], but llvm-mc has %s", in.Text(chip), ours, lines[i][0])
				}
				mnemonic, _, _ := strings.Cut(in.Text(chip), " ")
				if mnemonic != lines[i][1] && mnemonic+"_e32" != lines[i][1] && in.Mods&extensions == 0 {
					t.Errorf("llvm-mc spells %s as %s", mnemonic, lines[i][1])
				}
			}
		})
	}
}

func checkDecoding(t *testing.T, chip *target.Chip, insts []Inst) {
	t.Helper()
	decoder := NewDecoder(chip)
	for _, in := range insts {
		code := Encode(nil, chip, &in)
		got, size, err := decoder.Decode(append(code, 0xff, 0xff, 0xff, 0xff))
		if got != in || size != len(code) || err != nil {
			t.Errorf("%s: %+v came back as %+v, %d bytes of %d, %v", in.Text(chip), in, got, size, len(code), err)
		}
	}
}

// assemble returns the line, the mnemonic and the bytes that llvm-mc lists for each instruction.
func assemble(t *testing.T, chip *target.Chip, text []byte, count int) [][]string {
	t.Helper()
	listing := amdtest.Assemble(t, chip, text, "-show-encoding")
	lines := regexp.MustCompile(`\t(\w+).*; encoding: \[(.*)\]`).FindAllStringSubmatch(string(listing), -1)
	if len(lines) != count {
		t.Fatalf("llvm-mc made %d instructions of %d", len(lines), count)
	}
	return lines
}

func byteList(code []byte) string { return strings.ReplaceAll(fmt.Sprintf("% #x", code), " ", ",") }

func TestPairsAgainstLLVM(t *testing.T) {
	for _, chip := range []*target.Chip{target.Lookup("gfx1100"), target.Lookup("gfx1201")} {
		pairs, decoder := samplePairs(chip), NewDecoder(chip)
		var text []byte
		for _, pair := range pairs {
			text = append(AppendDualText(text, chip, &pair[0], &pair[1]), '\n')
		}
		for i, line := range assemble(t, chip, text, len(pairs)) {
			code := EncodeDual(nil, chip, &pairs[i][0], &pairs[i][1])
			if byteList(code) != line[2] {
				t.Errorf("ours is [%s], but llvm-mc has %s", byteList(code), line[0])
			}
			first, size, err := decoder.Decode(code)
			if got := [2]Inst{first, decoder.DecodeSecond(code)}; got != pairs[i] || size != len(code) || err != nil {
				t.Errorf("%s came back as %+v, %d bytes, %v", line[0], got, size, err)
			}
		}
	}
}

// pickByte returns the Mods and the Imm with which a PicksByte instruction has that Byte.
func pickByte(chip *target.Chip, op Op, n int) (Mods, int32) {
	low, high := op.Info().byteSelectors()
	switch {
	case n == 0:
		return 0, 0
	case op.Info().Format != VOP1 || chip.Generation >= target.GFX12:
		return low*Mods(n&1) | high*Mods(n>>1), 0
	case low == 0:
		return SDWA, SDWAControl{Src: [2]Part{Word1}}.Imm()
	}
	return SDWA, SDWAControl{Src: [2]Part{Byte0 + Part(n)}}.Imm()
}

func TestByte(t *testing.T) {
	for _, chip := range []*target.Chip{target.Lookup("gfx942"), target.Lookup("gfx1201")} {
		for op, step := range map[Op]int{VCvtF32Fp8: 1, VCvtPkF32Bf8: 2, VCvtPkFp8F32: 2, VCvtSrBf8F32: 1} {
			for n := 0; n < 4; n += step {
				in := Inst{Op: op, Dst: V0, Src: src{V0, V0}}
				in.Mods, in.Imm = pickByte(chip, op, n)
				if err := Verify(chip, &in); err != nil || in.Byte() != n {
					t.Errorf("%s: %s picks byte %d, want %d: %v", chip.Name, in.Text(chip), in.Byte(), n, err)
				}
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	chips := amdtest.Chips()
	var decoders []*Decoder
	for i, chip := range chips {
		decoders = append(decoders, NewDecoder(chip))
		for _, in := range slices.Concat(samples(chip, 1)...) {
			if in.Op%64 == 0 {
				f.Add(uint8(i), Encode(nil, chip, &in))
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, code []byte) {
		chip, decoder := chips[int(which)%len(chips)], decoders[int(which)%len(chips)]
		in, _, err := decoder.Decode(code)
		if err != nil || Verify(chip, &in) != nil || in.Mods&Dual != 0 {
			return
		}
		if again, _, err := decoder.Decode(Encode(nil, chip, &in)); again != in {
			t.Errorf("%s: %+v came back as %+v, %v", chip.Name, in, again, err)
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	chip := target.Lookup("gfx900")
	insts := slices.Concat(samples(chip, 1)...)
	var code []byte
	for b.Loop() {
		code = code[:0]
		for i := range insts {
			code = Encode(code, chip, &insts[i])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(insts)), "ns/inst")
}
