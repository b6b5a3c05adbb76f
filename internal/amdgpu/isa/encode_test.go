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

const formsPerRow = 16

func TestEveryRowAgainstLLVM(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		t.Run(chip.Name, func(t *testing.T) {
			insts := slices.Concat(samples(chip, formsPerRow)...)
			var text []byte
			for i := range insts {
				text = append(AppendText(text, chip, &insts[i]), '\n')
			}
			listing := amdtest.Assemble(t, chip, text, "-show-encoding")
			lines := regexp.MustCompile(`\t(\w+).*; encoding: \[(.*)\]`).FindAllStringSubmatch(string(listing), -1)
			if len(lines) != len(insts) {
				t.Fatalf("llvm-mc made %d instructions of %d", len(lines), len(insts))
			}
			for i, in := range insts {
				ours := strings.ReplaceAll(fmt.Sprintf("% #x", Encode(nil, chip, &in)), " ", ",")
				if ours != lines[i][2] {
					t.Errorf("%s is [%s], but llvm-mc has %s", in.Text(chip), ours, lines[i][0])
				}
				mnemonic, _, _ := strings.Cut(in.Text(chip), " ")
				if mnemonic != lines[i][1] && in.Mods&SDWA == 0 {
					t.Errorf("llvm-mc spells %s as %s", mnemonic, lines[i][1])
				}
			}
		})
	}
}

func TestDecodeUndoesEncode(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		decoder := NewDecoder(chip)
		for row, forms := range samples(chip, formsPerRow) {
			if len(forms) == 0 {
				t.Errorf("%s: Verify accepts no form of its instruction number %d", chip.Name, row)
			}
			for _, in := range forms {
				code := Encode(nil, chip, &in)
				got, size, err := decoder.Decode(append(code, 0xff, 0xff, 0xff, 0xff))
				if got != in || size != len(code) || err != nil {
					t.Errorf("%s: %s: %+v came back as %+v, %d bytes of %d, %v", chip.Name, in.Text(chip), in, got, size, len(code), err)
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
		if err != nil || Verify(chip, &in) != nil {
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
