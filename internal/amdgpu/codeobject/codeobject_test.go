package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/target"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(image []byte) *elf.File { return must(elf.NewFile(bytes.NewReader(image))) }

func save(t *testing.T, image []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "object")
	if err := os.WriteFile(path, image, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func linkWithLLD(t *testing.T, object []byte) []byte {
	t.Helper()
	return amdtest.Run(t, nil, "ld.lld-22", "-shared", "-Bsymbolic", "-o", "-", save(t, object))
}

func contents(f *elf.File, name string) []byte {
	if s := f.Section(name); s != nil {
		return must(s.Data())
	}
	return nil
}

func describeSymbols(f *elf.File) (lines []string) {
	for _, s := range must(f.Symbols()) {
		if elf.ST_TYPE(s.Info) != elf.STT_SECTION && s.Section != elf.SHN_ABS {
			lines = append(lines, fmt.Sprintf("%q %s+%d size %d info %#x visibility %d\n", s.Name, f.Sections[s.Section].Name, s.Value, s.Size, s.Info, s.Other))
		}
	}
	slices.Sort(lines)
	return lines
}

// compareWithAssembler returns our object, and the one that llvm-mc makes of our text.
func compareWithAssembler(t *testing.T, p *asm.Program, sections ...string) (ours, theirs []byte) {
	t.Helper()
	ours, theirs = must(Relocatable(p)), amdtest.Assemble(t, p.Chip, must(Text(p)), "-filetype=obj")
	for _, name := range sections {
		if a, b := contents(parse(ours), name), contents(parse(theirs), name); a == nil || !bytes.Equal(a, b) {
			t.Errorf("%s is\n%q\nand llvm-mc's is\n%q", name, a, b)
		}
	}
	return ours, theirs
}

func TestRelocatableAgreesWithAssembler(t *testing.T) {
	const flags = 48
	modes := []*target.Chip{amdtest.Chip("gfx942:xnack-:sramecc+"), amdtest.Chip("gfx900:xnack-"), amdtest.Chip("gfx1102:cumode")}
	for _, chip := range append(amdtest.Chips(), modes...) {
		t.Run(amdtest.Name(chip), func(t *testing.T) {
			t.Parallel()
			p := program(chip)
			p.Symbols[1].Func = function(nil, asm.Reference{Symbol: 8}, asm.Reference{Symbol: 6, Addend: -8})
			ours, theirs := compareWithAssembler(t, p, ".text", ".rodata", ".data", ".note")
			if !bytes.Equal(ours[:24], theirs[:24]) || !bytes.Equal(ours[flags:flags+4], theirs[flags:flags+4]) {
				t.Errorf("the header is\n%x\nand llvm-mc's is\n%x", ours[:64], theirs[:64])
			}
			if a, b := describeSymbols(parse(ours)), describeSymbols(parse(theirs)); !slices.Equal(a, b) {
				t.Errorf("the symbols are\n%s\nand llvm-mc's are\n%s", a, b)
			}
			if a, b := load(linkWithLLD(t, ours)), load(linkWithLLD(t, theirs)); !slices.Equal(a.addressesTaken(chip), b.addressesTaken(chip)) {
				t.Errorf("linked, the code reaches %v, and llvm-mc's reaches %v", a.addressesTaken(chip), b.addressesTaken(chip))
			}
		})
	}
}

func TestLinkedAgreesWithLinker(t *testing.T) {
	p := program(target.Lookup("gfx900"))
	p.Standalone = true
	image := must(Linked(p))
	ours := load(image)
	want := []string{"zeros-8", "helper+0", "table+3", "pointers+0", "counter+0", "counter+1000"}
	symbols := ours.symbols()
	for i, address := range ours.addressesTaken(p.Chip) {
		name := strings.TrimRight(want[i], "+-0123456789")
		if got := fmt.Sprintf("%s%+d", name, int64(address-symbols[name])); got != want[i] {
			t.Errorf("address %d is %s, want %s", i, got, want[i])
		}
	}
	word := func(address uint64) uint64 { return binary.LittleEndian.Uint64(ours.memory[address:]) }
	if word(symbols["pointers"]) != symbols["helper"] || word(symbols["pointers"]+8) != 9 || word(symbols["pointers"]+16) != symbols["table"]+6 {
		t.Errorf("the pointers are %x", ours.memory[symbols["pointers"]:][:24])
	}
	if entry := symbols["full.kd"] + word(symbols["full.kd"]+entryOffset); entry != symbols["full"] || entry%kernelAlign != 0 {
		t.Errorf("the descriptor leads to %#x, and the kernel is at %#x", entry, symbols["full"])
	}
	if symbols["zeros"]%(1<<13) != 0 || int(symbols["zeros"])+1<<20 > len(ours.memory) || len(image) > 1<<16 {
		t.Errorf("zeros is at %#x of %#x, in a file of %d bytes", symbols["zeros"], len(ours.memory), len(image))
	}

	exports := func(f *elf.File) (names []string) {
		for _, s := range must(f.DynamicSymbols()) {
			names = append(names, fmt.Sprint(s.Name, s.Info, s.Other, s.Size))
		}
		return slices.Sorted(slices.Values(names))
	}
	theirs := parse(linkWithLLD(t, must(Relocatable(p))))
	if a, b := exports(ours.File), exports(theirs); !slices.Equal(a, b) {
		t.Errorf("it exports %q, and ld.lld's %q", a, b)
	}
	amdtest.Run(t, nil, "llvm-readelf-22", "--all", save(t, image))
	if report := amdtest.Run(t, nil, "llvm-readelf-22", "--hash-symbols", save(t, image)); !bytes.Contains(report, []byte(" full.kd\n")) {
		t.Errorf("the hash table lacks the descriptor:\n%s", report)
	}
	if listing := amdtest.Run(t, nil, "llvm-objdump-22", "-d", save(t, image)); bytes.Count(listing, []byte("s_endpgm")) != 3 || bytes.Contains(listing, []byte(".long")) {
		t.Errorf("llvm-objdump reads\n%s", listing)
	}
}

func TestHashIsTheLinkers(t *testing.T) {
	p := program(target.Lookup("gfx900"))
	p.Symbols[2].Name = "_Z23a_name_of_several_wordsPU3AS1f"
	f := parse(linkWithLLD(t, must(Relocatable(p))))
	word := func(i uint32) uint32 { return binary.LittleEndian.Uint32(contents(f, ".hash")[4*i:]) }
	for i, s := range must(f.DynamicSymbols()) {
		entry := word(2 + hashName(s.Name)%word(0))
		for entry != 0 && int(entry) != i+1 {
			entry = word(2 + word(0) + entry)
		}
		if entry == 0 {
			t.Errorf("%s is not in the bucket of its hash", s.Name)
		}
	}
}

func TestOddNames(t *testing.T) {
	names := []string{
		"a b", `a"b`, `a\b`, `a\`, "größe😀", "a\nb", "a\r\n.end_amdgpu_metadata\n", "a;b//c#d/*", "a: b", "- a", "'", "\t", "1", "0x10", "1.5", "true", "No",
		"null", "~", "nan", ".str", "a$b", "v1", "s0", "vcc", "exec_lo", "m0", "off", "lit", "neg", "max", "src_scc", "v", "s_nop", "v1.l", "a-b", "abs", "scc",
	}
	p := &asm.Program{Chip: target.Lookup("gfx900")}
	for i, name := range names {
		k := &asm.Kernel{Args: []asm.Arg{{Name: name, TypeName: name, Size: 4}}}
		p.Symbols = append(p.Symbols, asm.Symbol{Name: name, Kind: asm.Function, Binding: asm.Global, Func: function(k, asm.Reference{Symbol: int32(i)})})
	}
	pointers := asm.Symbol{Name: "pointers", Kind: asm.WritableData, Size: 8 * uint64(len(names))}
	for i := range names {
		pointers.Pointers = append(pointers.Pointers, asm.Pointer{Offset: 8 * uint64(i), Reference: asm.Reference{Symbol: int32(i)}})
	}
	p.Symbols = append(p.Symbols, pointers)
	_, theirs := compareWithAssembler(t, p, ".text", ".rodata", ".data", ".note")
	symbols := load(linkWithLLD(t, theirs)).symbols()
	for _, name := range names {
		if symbols[name+".kd"] == 0 && !strings.Contains(name, "\n") { // assembly cannot spell a line break in a name
			t.Errorf("llvm-mc made no descriptor for %q", name)
		}
	}
}

func TestErrors(t *testing.T) {
	for want, spoil := range map[string]func(*asm.Program){
		"@unused is used, but is not defined":     func(p *asm.Program) { p.Symbols[5].Pointers[0].Symbol = 8 },
		"@omitted is used, but was left out":      func(p *asm.Program) { p.Symbols[5].Pointers[0].Symbol = 0 },
		"in @full: the kernel uses 103 scalar":    func(p *asm.Program) { p.Symbols[2].Func.Kernel.SGPRs = 103 },
		"in @full: the kernel uses 257 vector":    func(p *asm.Program) { p.Symbols[2].Func.Kernel.VGPRs = 257 },
		"65537 bytes of shared memory":            func(p *asm.Program) { p.Symbols[2].Func.Kernel.SharedBytes = 65537 },
		"@table makes .rodata larger than":        func(p *asm.Program) { p.Symbols[4].Size = 1 << 63 },
		"@table is aligned to 4294967296 bytes":   func(p *asm.Program) { p.Symbols[4].Align = 1 << 32 },
		`an ELF symbol cannot be called "a\x00b"`: func(p *asm.Program) { p.Symbols[4].Name = "a\x00b" },
		"only a standalone program can be linked": func(p *asm.Program) { p.Standalone = false },
	} {
		p := program(target.Lookup("gfx900"))
		p.Standalone = true
		spoil(p)
		if _, err := Linked(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkLinked(b *testing.B) {
	p := program(target.Lookup("gfx900"))
	p.Standalone = true
	for b.Loop() {
		must(Linked(p))
	}
}
