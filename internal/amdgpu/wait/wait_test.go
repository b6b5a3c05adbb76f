package wait

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// TestCases runs the files of testdata. A case starts with "== CHIP kernel|function: what it shows".
// A line marked + must be added and one marked - removed. A label starts a block, and a branch has the
// number of its target.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	var w Inserter
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range strings.Split(string(text), "== ")[1:] {
			title, body, _ := strings.Cut(strings.TrimSpace(c), "\n")
			t.Run(title, func(t *testing.T) {
				words := strings.Fields(title)
				chip := amdtest.Chip(words[0])
				f, want := parse(t, chip, body)
				if words[1] == "kernel:" {
					f.Kernel = &asm.Kernel{}
				}
				w.Run(chip, f)
				if got, want := listing(chip, f), listing(chip, want); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

func parse(t *testing.T, chip *target.Chip, body string) (before, after *asm.Func) {
	t.Helper()
	lines := strings.Split(body, "\n")
	var source []byte
	for _, line := range lines {
		source = append(source, strings.TrimLeft(line, "+-")+"\n"...)
	}
	object, err := elf.NewFile(bytes.NewReader(amdtest.Assemble(t, chip, source, "-filetype=obj")))
	if err != nil {
		t.Fatal(err)
	}
	code, _ := object.Section(".text").Data()

	decoder := isa.NewDecoder(chip)
	before, after = &asm.Func{Blocks: make([]asm.Block, 1)}, &asm.Func{Blocks: make([]asm.Block, 1)}
	for _, line := range lines {
		if strings.HasSuffix(line, ":") {
			before.Blocks, after.Blocks = append(before.Blocks, asm.Block{}), append(after.Blocks, asm.Block{})
			continue
		}
		in, size, err := decoder.Decode(code)
		if err != nil {
			t.Fatal(err)
		}
		insts := []isa.Inst{in}
		if in.Mods&isa.Dual != 0 {
			insts = append(insts, decoder.DecodeSecond(code))
		}
		code = code[size:]
		for unless, f := range map[byte]*asm.Func{'+': before, '-': after} {
			if last := &f.Blocks[len(f.Blocks)-1]; line[0] != unless {
				last.Insts = append(last.Insts, insts...)
			}
		}
	}
	return before, after
}

func listing(chip *target.Chip, f *asm.Func) string {
	var text []byte
	for _, block := range f.Blocks {
		text = append(text, "block:\n"...)
		for i := range block.Insts {
			text = append(isa.AppendText(append(text, '\t'), chip, &block.Insts[i]), '\n')
			if block.Insts[i].Mods&isa.Dual != 0 {
				text = append(text, "::"...)
			}
		}
	}
	return string(text)
}
