package asm

import (
	"bytes"
	"debug/elf"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// block returns that many words of code, and then the branches.
func block(words int, branches ...isa.Inst) Block {
	return Block{append(slices.Repeat([]isa.Inst{{Op: isa.SNop}}, words), branches...)}
}

func jump(op isa.Op, block int32) isa.Inst { return isa.Inst{Op: op, Imm: block} }

func TestBranches(t *testing.T) {
	const reach = 1<<15 - 1
	for name, c := range map[string]struct {
		chip   string
		blocks []Block
		far    []bool
	}{
		"just in reach forwards":      {"gfx900", []Block{block(0, jump(isa.SCbranchScc0, 2)), block(reach), block(1)}, nil},
		"just in reach backwards":     {"gfx1100", []Block{block(reach, jump(isa.SCbranchScc0, 0))}, nil},
		"just out of reach forwards":  {"gfx1201", []Block{block(0, jump(isa.SCbranchExecz, 2)), block(reach + 1), block(1)}, []bool{true}},
		"just out of reach backwards": {"gfx1201", []Block{block(reach+1, jump(isa.SCbranchVccnz, 0), jump(isa.SBranch, 0))}, []bool{true, true}},
		"pushed out by another": {
			"gfx900",
			[]Block{block(0, jump(isa.SCbranchScc1, 3)), block(0, jump(isa.SBranch, 4)), block(reach - 2), block(9, jump(isa.SBranch, 3)), block(1)},
			[]bool{true, true, false},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := &Func{Blocks: c.blocks, FarJump: isa.Off}
			p := &Program{Chip: target.Lookup(c.chip), Symbols: []Symbol{{Kind: Function, Func: f}}}
			if err := Encode(p, f); (err != nil) != (c.far != nil) {
				t.Errorf("with no registers for far jumps: %v", err)
			}
			f.FarJump = isa.S0 + 10
			if err := Encode(p, f); err != nil || !slices.Equal(f.Code.far, c.far) {
				t.Fatalf("the far jumps are %v, want %v; %v", f.Code.far, c.far, err)
			}
			object, err := elf.NewFile(bytes.NewReader(amdtest.Assemble(t, p.Chip, AppendFunc(nil, p, 0), "-filetype=obj")))
			if err != nil {
				t.Fatal(err)
			}
			if theirs, _ := object.Section(".text").Data(); !bytes.Equal(f.Code.Bytes, theirs) {
				t.Error("llvm-mc makes other bytes of the text")
			}
		})
	}
}

func TestFarJumpText(t *testing.T) {
	f := &Func{Blocks: []Block{block(1<<15, jump(isa.SCbranchScc1, 0))}, FarJump: isa.S0 + 4}
	p := &Program{Chip: target.Lookup("gfx900"), Symbols: []Symbol{{Kind: Function, Func: f}}}
	if err := Encode(p, f); err != nil {
		t.Fatal(err)
	}
	want := "\ts_cbranch_scc0 5\n\ts_getpc_b64 s[4:5]\n\ts_add_u32 s4, s4, .LBB0_0-.\n\ts_addc_u32 s5, s5, -1\n\ts_setpc_b64 s[4:5]\n"
	if text := AppendFunc(nil, p, 0); !bytes.HasSuffix(text, []byte(want)) {
		t.Errorf("it ends with\n%s\nwant\n%s", text[len(text)-len(want):], want)
	}
}
