// Package codeobject writes a program as an AMD HSA code object of version 6, or as its assembly text.
// "ELF Code Object" in AMDGPUUsage specifies the format.
package codeobject

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A sectionID names one of the sections that symbols are defined in.
type sectionID uint8

const (
	undefined sectionID = iota
	rodata
	text
	data
	bss
	numSections
)

// An object is a program laid out in sections. All three outputs are made from it.
type object struct {
	*asm.Program
	sections    [numSections]section
	symbols     []symbol // those of the program, at the same indices, and then the kernel descriptors
	relocations []relocation
	kernels     []*kernel
}

type symbol struct {
	asm.Symbol
	section sectionID
	offset  uint64
	kernel  *kernel // of a descriptor
	isUsed  bool
}

type relocation struct {
	section sectionID
	offset  uint64
	kind    relocationKind
	asm.Reference
}

type relocationKind uint32

// The relocation types, besides those of asm.Fixup.
const (
	absolute64 relocationKind = 3
	relative64 relocationKind = 5
	loadBase64 relocationKind = 13 // R_AMDGPU_RELATIVE64
)

const (
	kernelAlign = 256
	maxAlign    = 1 << 16
	maxFileData = 1 << 30 // keeps every symbol in the file within reach of the code
	maxZeroData = 1 << 48
)

// layOut encodes the functions that are not encoded yet and gives every symbol its place.
func layOut(p *asm.Program) (*object, error) {
	o := &object{Program: p, symbols: make([]symbol, len(p.Symbols)), sections: [numSections]section{
		rodata: {name: ".rodata", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC},
		text:   {name: ".text", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR},
		data:   {name: ".data", kind: elf.SHT_PROGBITS, flags: elf.SHF_ALLOC | elf.SHF_WRITE},
		bss:    {name: ".bss", kind: elf.SHT_NOBITS, flags: elf.SHF_ALLOC | elf.SHF_WRITE},
	}}
	for i := range p.Symbols {
		if err := o.addSymbol(i); err != nil {
			return nil, fmt.Errorf("in @%s: %w", p.Symbols[i].Name, err)
		}
	}
	for i := range o.symbols {
		if s := &o.symbols[i]; s.section != undefined {
			if err := o.place(s); err != nil {
				return nil, fmt.Errorf("@%s %w", s.Name, err)
			}
		}
	}
	if code, end := &o.sections[text], paddingOf(o.Chip); code.size > 0 && end.bytes > 0 {
		code.size, code.align = ir.AlignUp(code.size, end.align)+end.bytes, max(code.align, end.align)
	}
	for i := range o.symbols {
		if s := &o.symbols[i]; s.Kind == asm.Alias {
			target := &o.symbols[s.Target.Symbol]
			s.section, s.offset = target.section, target.offset+uint64(s.Target.Addend)
		}
	}
	for _, r := range o.relocations {
		s := &o.symbols[r.Symbol]
		if s.Kind == 0 {
			return nil, fmt.Errorf("@%s is used, but was left out of the program", s.Name)
		}
		s.isUsed = true
	}
	return o, nil
}

func (o *object) addSymbol(i int) error {
	s := &o.symbols[i]
	s.Symbol = o.Symbols[i]
	s.Align = max(s.Align, 1)
	switch {
	case s.Kind == 0:
	case s.Name == "" || strings.Contains(s.Name, "\x00"):
		return fmt.Errorf("an ELF symbol cannot be called %q", s.Name)
	case s.Kind == asm.Alias:
	case s.Kind == asm.Undefined:
		s.Size, s.Binding = 0, max(s.Binding, asm.Global)
	case s.Kind == asm.Function:
		return o.addFunction(i)
	case len(s.Pointers) > 0: // the loader writes them
		s.section = data
	case s.Kind == asm.ReadOnlyData:
		s.section = rodata
	case s.Data == nil:
		s.section = bss
	default:
		s.section = data
	}
	return nil
}

func (o *object) addFunction(i int) error {
	s := &o.symbols[i]
	if s.Func.Code == nil {
		if err := asm.Encode(o.Program, s.Func); err != nil {
			return err
		}
	}
	s.section, s.Data, s.Size, s.Align = text, s.Func.Code.Bytes, uint64(len(s.Func.Code.Bytes)), max(s.Align, 4)
	if s.Func.Kernel == nil {
		return nil
	}

	k := &kernel{Kernel: s.Func.Kernel, chip: o.Chip, name: s.Name, entry: int32(i), codeBytes: s.Size}
	descriptor := symbol{section: rodata, kernel: k, Symbol: asm.Symbol{
		Name: k.descriptorName(), Kind: asm.ReadOnlyData, Binding: s.Binding, Visibility: s.Visibility,
		Size: descriptorBytes, Align: descriptorBytes, Data: k.descriptor(),
	}}
	s.Align = max(s.Align, kernelAlign)
	if s.Visibility == asm.Default { // the descriptor holds a fixed distance to it
		s.Visibility = asm.Protected
	}
	o.symbols, o.kernels = append(o.symbols, descriptor), append(o.kernels, k)
	return k.checkResources()
}

// place puts a symbol at the end of its section and records its relocations.
func (o *object) place(s *symbol) error {
	section, limit := &o.sections[s.section], uint64(maxFileData)
	if s.section == bss {
		limit = maxZeroData
	}
	if s.Align > maxAlign {
		return fmt.Errorf("is aligned to %d bytes, and the most that is supported is %d", s.Align, maxAlign)
	}
	if s.Size > limit || section.size+s.Size > limit {
		return fmt.Errorf("makes %s larger than %d bytes", section.name, limit)
	}
	s.offset = ir.AlignUp(section.size, s.Align)
	section.size, section.align = s.offset+s.Size, max(section.align, s.Align)

	relocate := func(offset uint64, kind relocationKind, ref asm.Reference) {
		o.relocations = append(o.relocations, relocation{s.section, s.offset + offset, kind, ref})
	}
	for _, pointer := range s.Pointers {
		relocate(pointer.Offset, absolute64, pointer.Reference)
	}
	if s.kernel != nil {
		relocate(entryOffset, relative64, asm.Reference{Symbol: s.kernel.entry, Addend: entryOffset})
	}
	if s.Kind == asm.Function {
		for _, fixup := range s.Func.Code.Fixups {
			relocate(uint64(fixup.Offset), relocationKind(fixup.Kind), fixup.Reference)
		}
	}
	return nil
}

// usedSections returns those of the sections in which a symbol is defined.
func (o *object) usedSections(ids ...sectionID) (used []*section) {
	for _, id := range ids {
		if o.sections[id].align != 0 {
			used = append(used, &o.sections[id])
		}
	}
	return used
}

// copyContents puts the code and the data into the image of a file whose sections are placed.
func (o *object) copyContents(image []byte) {
	codeEnd := o.sections[text].offset
	fill := func(op isa.Op, end uint64) {
		for word := o.word(op); codeEnd < end; codeEnd += 4 {
			binary.LittleEndian.PutUint32(image[codeEnd:], word)
		}
	}
	for i := range o.symbols {
		s := &o.symbols[i]
		if s.section == undefined || s.section == bss || s.Kind == asm.Alias {
			continue
		}
		start := o.sections[s.section].offset + s.offset
		copy(image[start:start+s.Size], s.Data)
		if s.section == text {
			fill(isa.SNop, start)
			codeEnd += s.Size
		}
	}
	fill(paddingOf(o.Chip).op, o.sections[text].offset+o.sections[text].size)
}

// A padding follows the code on the chips that fetch instructions ahead, which must not run off the mapping.
type padding struct {
	op           isa.Op
	align, bytes uint64
}

// paddingOf returns three cache lines on RDNA (the manuals, at S_CODE_END), and on CDNA the 16 that LLVM's code has.
func paddingOf(chip *target.Chip) padding {
	switch {
	case chip.Generation >= target.GFX11:
		return padding{isa.SCodeEnd, 128, 3 * 128}
	case chip.Generation == target.GFX10:
		return padding{isa.SCodeEnd, 64, 3 * 64}
	case chip.Has(target.AccRegisters):
		return padding{isa.SNop, 64, 16 * 64}
	}
	return padding{op: isa.SNop}
}

func (o *object) word(op isa.Op) uint32 {
	var code [4]byte
	return binary.LittleEndian.Uint32(isa.Encode(code[:0], o.Chip, &isa.Inst{Op: op}))
}
