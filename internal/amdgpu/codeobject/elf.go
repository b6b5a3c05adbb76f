package codeobject

import (
	"debug/elf"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

const (
	headerBytes        = 64
	programHeaderBytes = 56
	sectionHeaderBytes = 64
	symbolBytes        = 24
	relaBytes          = 24
	pageBytes          = 0x1000
)

type section struct {
	name        string
	kind        elf.SectionType
	flags       elf.SectionFlag
	size, align uint64
	entryBytes  uint64
	link        *section
	info        uint32
	contents    []byte // nil for those that symbols are defined in

	index           uint32
	offset, address uint64
}

func (s *section) holding(contents []byte) *section {
	s.contents, s.size = contents, uint64(len(contents))
	return s
}

// A file is an ELF file whose sections have their places, though perhaps not yet their contents.
type file struct {
	sections    []*section
	nameOffsets []uint32
	end         uint64 // of the last section
}

// newFile places sections after the headers. With program headers, it gives them addresses too.
func newFile(programHeaders int, sections ...*section) *file {
	names := newStringTable(".shstrtab", 0)
	f := &file{sections: append(slices.Clip(sections), names), end: uint64(headerBytes + programHeaders*programHeaderBytes)}
	for _, s := range f.sections {
		f.nameOffsets = append(f.nameOffsets, names.addString(s.name))
	}
	var bias uint64 // of addresses over offsets
	for i, s := range f.sections {
		s.index, s.offset = uint32(i+1), ir.AlignUp(f.end, s.align)
		if programHeaders > 0 && s.flags&elf.SHF_ALLOC != 0 {
			if i > 0 && s.flags != f.sections[i-1].flags { // other rights need other pages
				bias += maxAlignment(sections)
			}
			s.address = s.offset + bias
		}
		if s.kind != elf.SHT_NOBITS {
			f.end = s.offset + s.size
		}
	}
	return f
}

func maxAlignment(sections []*section) uint64 {
	align := uint64(pageBytes)
	for _, s := range sections {
		align = max(align, s.align)
	}
	return align
}

// image returns the bytes of the file, with zeros for the sections that have no contents.
func (f *file) image(chip *target.Chip, kind elf.Type, segments []elf.Prog64) []byte {
	const amdHSA, codeObjectV6 = 64, 4
	header := elf.Header64{
		Ident: [...]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT), amdHSA, codeObjectV6, 15: 0},
		Type:  uint16(kind), Machine: uint16(elf.EM_AMDGPU), Version: uint32(elf.EV_CURRENT), Flags: headerFlags(chip),
		Ehsize: headerBytes, Shoff: ir.AlignUp(f.end, 8), Shentsize: sectionHeaderBytes,
		Shnum: uint16(len(f.sections) + 1), Shstrndx: uint16(len(f.sections)),
	}
	if segments != nil {
		header.Phoff, header.Phentsize, header.Phnum = headerBytes, programHeaderBytes, uint16(len(segments))
	}
	image := make([]byte, header.Shoff, header.Shoff+uint64(header.Shnum)*sectionHeaderBytes)
	appendRecords(appendRecords(image[:0], &header), segments)

	headers := make([]elf.Section64, 1, header.Shnum)
	for i, s := range f.sections {
		h := elf.Section64{Name: f.nameOffsets[i], Type: uint32(s.kind), Flags: uint64(s.flags), Addr: s.address,
			Off: s.offset, Size: s.size, Info: s.info, Addralign: s.align, Entsize: s.entryBytes}
		if s.link != nil {
			h.Link = s.link.index
		}
		if headers = append(headers, h); s.contents != nil {
			copy(image[s.offset:], s.contents)
		}
	}
	return appendRecords(image, headers)
}

// The settings of XNACK and SRAM ECC that code can be for, numbered as the header's flags are.
const (
	modeUnsupported = iota
	modeAny
	modeOff
	modeOn
)

func modeOf(chip *target.Chip, mode target.Features) uint32 {
	if chip.Fixed&mode != 0 {
		return modeOff + bit(chip.Has(mode))
	}
	return modeUnsupported + bit(chip.Has(mode))
}

func headerFlags(chip *target.Chip) uint32 {
	return uint32(chip.Machine) | modeOf(chip, target.XNACK)<<8 | modeOf(chip, target.SRAMECC)<<10
}

func newStringTable(name string, flags elf.SectionFlag) *section {
	return (&section{name: name, kind: elf.SHT_STRTAB, flags: flags, align: 1}).holding([]byte{0})
}

func (s *section) addString(text string) (offset uint32) {
	offset = uint32(s.size)
	s.holding(append(append(s.contents, text...), 0))
	return offset
}

// A symbolTable has its size from the start, and its contents once the sections are placed.
type symbolTable struct {
	section
	symbols []*symbol // from entry 1
	entries []elf.Sym64
	numbers []uint32 // for each symbol of the object, its entry
}

// newSymbolTable lists the local symbols and then the others; a dynamic table has only the others.
func (o *object) newSymbolTable(kind elf.SectionType, isLocal func(*symbol) bool) *symbolTable {
	t := &symbolTable{entries: make([]elf.Sym64, 1), numbers: make([]uint32, len(o.symbols))}
	if kind == elf.SHT_DYNSYM {
		t.section = section{name: ".dynsym", flags: elf.SHF_ALLOC, link: newStringTable(".dynstr", elf.SHF_ALLOC)}
	} else {
		t.section = section{name: ".symtab", link: newStringTable(".strtab", 0)}
		t.add(o, isLocal, true)
	}
	t.info = uint32(len(t.entries))
	t.add(o, isLocal, false)
	t.kind, t.align, t.entryBytes, t.size = kind, 8, symbolBytes, uint64(len(t.entries))*symbolBytes
	return t
}

func (t *symbolTable) add(o *object, isLocal func(*symbol) bool, local bool) {
	bindings := [...]elf.SymBind{asm.Local: elf.STB_LOCAL, asm.Global: elf.STB_GLOBAL, asm.Weak: elf.STB_WEAK}
	types := [numSections]elf.SymType{text: elf.STT_FUNC, rodata: elf.STT_OBJECT, data: elf.STT_OBJECT, bss: elf.STT_OBJECT}
	for i := range o.symbols {
		s := &o.symbols[i]
		if s.section == undefined && !s.isUsed || isLocal(s) != local {
			continue
		}
		binding := bindings[s.Binding]
		if local {
			binding = elf.STB_LOCAL
		}
		t.numbers[i], t.symbols = uint32(len(t.entries)), append(t.symbols, s)
		t.entries = append(t.entries, elf.Sym64{
			Name: t.link.addString(s.Name), Info: elf.ST_INFO(binding, types[s.section]), Other: uint8(s.Visibility), Size: s.Size,
		})
	}
}

func (t *symbolTable) finish(o *object) {
	for i, s := range t.symbols {
		t.entries[i+1].Shndx, t.entries[i+1].Value = uint16(o.sections[s.section].index), o.address(s)
	}
	t.holding(appendRecords(nil, t.entries))
}

// address is, in a relocatable file, the offset in the section.
func (o *object) address(s *symbol) uint64 { return o.sections[s.section].address + s.offset }

func newRelocations(name string, flags elf.SectionFlag, symbols *symbolTable) *section {
	return &section{name: name, kind: elf.SHT_RELA, flags: flags, align: 8, entryBytes: relaBytes, link: &symbols.section}
}
