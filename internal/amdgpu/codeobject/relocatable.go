package codeobject

import (
	"debug/elf"

	"github.com/simtc/simtc/internal/amdgpu/asm"
)

// Relocatable returns the program as an object for a linker.
func Relocatable(p *asm.Program) ([]byte, error) {
	o, err := layOut(p)
	if err != nil {
		return nil, err
	}
	symbols := o.newSymbolTable(elf.SHT_SYMTAB, func(s *symbol) bool { return s.Binding == asm.Local })
	var records [numSections][]elf.Rela64
	for _, r := range o.relocations {
		info := elf.R_INFO(symbols.numbers[r.Symbol], uint32(r.kind))
		records[r.section] = append(records[r.section], elf.Rela64{Off: r.offset, Info: info, Addend: r.Addend})
	}

	sections := append(o.usedSections(text, rodata, data, bss), o.note())
	var relocations [numSections]*section
	for id := range numSections {
		if records[id] != nil {
			relocations[id] = newRelocations(".rela"+o.sections[id].name, elf.SHF_INFO_LINK, symbols)
			sections = append(sections, relocations[id].holding(appendRecords(nil, records[id])))
		}
	}
	f := newFile(0, append(sections, &symbols.section, symbols.link)...)
	for id, s := range relocations {
		if s != nil {
			s.info = o.sections[id].index
		}
	}
	symbols.finish(o)

	image := f.image(o.Chip, elf.ET_REL, nil)
	o.copyContents(image)
	return image, nil
}
