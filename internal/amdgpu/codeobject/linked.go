package codeobject

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
)

// Linked returns a Standalone program as a shared object that a runtime can load.
func Linked(p *asm.Program) ([]byte, error) {
	if !p.Standalone {
		return nil, errors.New("only a standalone program can be linked")
	}
	o, err := layOut(p)
	if err != nil {
		return nil, err
	}
	for i := range o.symbols {
		if s := &o.symbols[i]; s.isUsed && s.section == undefined {
			return nil, fmt.Errorf("@%s is used, but is not defined", s.Name)
		}
	}
	return newLinker(o).link(), nil
}

// A linker holds the sections that a shared object has besides the program's own.
type linker struct {
	*object
	symbols, exports             *symbolTable
	note, hash, rebases, dynamic *section
}

func newLinker(o *object) *linker {
	isLocal := func(s *symbol) bool { return s.Binding == asm.Local || s.Visibility == asm.Hidden }
	l := &linker{
		object: o, note: o.note(),
		symbols: o.newSymbolTable(elf.SHT_SYMTAB, isLocal), exports: o.newSymbolTable(elf.SHT_DYNSYM, isLocal),
	}
	l.hash = l.exports.hashTable()
	l.rebases = newRelocations(".rela.dyn", elf.SHF_ALLOC, l.exports)
	l.dynamic = &section{name: ".dynamic", kind: elf.SHT_DYNAMIC, flags: elf.SHF_ALLOC | elf.SHF_WRITE,
		align: 8, entryBytes: 16, link: l.exports.link}
	l.fillAddressTables() // for their sizes
	return l
}

func (l *linker) link() []byte {
	readOnly := []*section{l.note, &l.exports.section, l.hash, l.exports.link}
	if l.rebases.size > 0 {
		readOnly = append(readOnly, l.rebases)
	}
	loads := [][]*section{
		append(readOnly, l.usedSections(rodata)...),
		l.usedSections(text),
		append([]*section{l.dynamic}, l.usedSections(data, bss)...),
	}
	loads = slices.DeleteFunc(loads, func(sections []*section) bool { return sections == nil })
	f := newFile(len(loads)+otherSegments, append(slices.Concat(loads...), &l.symbols.section, l.symbols.link)...)
	l.symbols.finish(l.object)
	l.exports.finish(l.object)
	l.fillAddressTables()

	image := f.image(l.Chip, elf.ET_DYN, l.segments(loads, maxAlignment(f.sections)))
	l.copyContents(image)
	l.resolve(image)
	return image
}

const otherSegments = 3 // the program headers, the dynamic section and the note

func (l *linker) segments(loads [][]*section, align uint64) []elf.Prog64 {
	headers := &section{offset: headerBytes, address: headerBytes, size: uint64(len(loads)+otherSegments) * programHeaderBytes}
	segments := []elf.Prog64{segment(elf.PT_PHDR, 8, headers)}
	for i, sections := range loads {
		if i == 0 {
			sections = append([]*section{{}}, sections...) // from the start of the file
		}
		segments = append(segments, segment(elf.PT_LOAD, align, sections...))
	}
	return append(segments, segment(elf.PT_DYNAMIC, 8, l.dynamic), segment(elf.PT_NOTE, 4, l.note))
}

// segment spans neighbouring sections that have the same rights.
func segment(kind elf.ProgType, align uint64, sections ...*section) elf.Prog64 {
	first := sections[0]
	rights := uint32(elf.PF_R) | uint32(elf.PF_W)*bit(first.flags&elf.SHF_WRITE != 0) | uint32(elf.PF_X)*bit(first.flags&elf.SHF_EXECINSTR != 0)
	p := elf.Prog64{Type: uint32(kind), Flags: rights, Off: first.offset, Vaddr: first.address, Paddr: first.address, Align: align}
	for _, s := range sections {
		if p.Memsz = s.address + s.size - first.address; s.kind != elf.SHT_NOBITS {
			p.Filesz = p.Memsz
		}
	}
	return p
}

func (l *linker) target(r *relocation) uint64 {
	return l.address(&l.object.symbols[r.Symbol]) + uint64(r.Addend)
}

// fillAddressTables writes the sections that tell the loader where things are.
func (l *linker) fillAddressTables() {
	var rebases []elf.Rela64
	for i := range l.relocations {
		if r := &l.relocations[i]; r.kind == absolute64 {
			place := l.sections[r.section].address + r.offset
			rebases = append(rebases, elf.Rela64{Off: place, Info: uint64(loadBase64), Addend: int64(l.target(r))})
		}
	}
	l.rebases.holding(appendRecords(nil, rebases))

	var tags []elf.Dyn64
	add := func(tag elf.DynTag, value uint64) { tags = append(tags, elf.Dyn64{Tag: int64(tag), Val: value}) }
	if rebases != nil {
		add(elf.DT_RELA, l.rebases.address)
		add(elf.DT_RELASZ, l.rebases.size)
		add(elf.DT_RELAENT, relaBytes)
	}
	add(elf.DT_SYMTAB, l.exports.address)
	add(elf.DT_SYMENT, symbolBytes)
	add(elf.DT_STRTAB, l.exports.link.address)
	add(elf.DT_STRSZ, l.exports.link.size)
	add(elf.DT_HASH, l.hash.address)
	add(elf.DT_NULL, 0)
	l.dynamic.holding(appendRecords(nil, tags))
}

// resolve applies the relocations that do not depend on where the object is loaded.
func (l *linker) resolve(image []byte) {
	for i := range l.relocations {
		r := &l.relocations[i]
		s := &l.sections[r.section]
		place, distance := image[s.offset+r.offset:], l.target(r)-(s.address+r.offset)
		switch r.kind {
		case relative64:
			binary.LittleEndian.PutUint64(place, distance)
		case relocationKind(asm.RelativeLow):
			binary.LittleEndian.PutUint32(place, uint32(distance))
		case relocationKind(asm.RelativeHigh):
			binary.LittleEndian.PutUint32(place, uint32(distance>>32))
		}
	}
}

// hashTable returns the table in which a loader looks names up (System V ABI, "Hash Table").
func (t *symbolTable) hashTable() *section {
	count := uint32(len(t.entries))
	words := make([]uint32, 2+2*count)
	words[0], words[1] = count, count
	buckets, chains := words[2:2+count], words[2+count:]
	for i, s := range t.symbols {
		bucket := &buckets[hashName(s.Name)%count]
		chains[i+1], *bucket = *bucket, uint32(i+1)
	}
	hash := &section{name: ".hash", kind: elf.SHT_HASH, flags: elf.SHF_ALLOC, align: 4, entryBytes: 4, link: &t.section}
	return hash.holding(appendRecords(nil, words))
}

func hashName(name string) (hash uint32) {
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		hash = (hash ^ hash>>28<<4) & (1<<28 - 1)
	}
	return hash
}
