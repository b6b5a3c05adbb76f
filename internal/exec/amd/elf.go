package amd

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// maxImageBytes bounds the code and the variables of a code object.
const maxImageBytes = 1 << 30

// An Object is a code object that is ready to run. Each run starts with its variables as the file has
// them, and runs may overlap.
type Object struct {
	Chip *target.Chip

	version int  // of the code object format
	replay  bool // the code may run with XNACK on

	// Offsets are into the image, which is one run of memory that has the writable parts last.
	size, align, readOnly uint64
	parts                 []part
	relocations           []relocation
	functions             []function // by offset
	kernels               []kernel
}

// A part is a segment or a section. Memory beyond its data is zero.
type part struct {
	offset uint64
	data   []byte
	isCode bool
}

type function struct {
	name   string
	offset uint64
}

// IsObject reports whether data starts as a code object does.
func IsObject(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Load reads a linked or a relocatable code object. It keeps references to data.
func Load(data []byte) (*Object, error) {
	o, err := load(data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the code object: %w", err)
	}
	return o, nil
}

var errTruncated = errors.New("it is truncated")

// A loader is an Object while it is read.
type loader struct {
	*Object
	raw      []byte
	file     *elf.File
	sections []uint64 // the offset that each section's symbols and relocations are relative to
}

func load(data []byte) (*Object, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	l := loader{Object: &Object{align: 1}, raw: data, file: file, sections: make([]uint64, len(file.Sections))}
	place := l.placeSegments
	if file.Type == elf.ET_REL {
		place = l.placeSections
	}
	for _, step := range []func() error{l.readHeader, place, l.readRelocations, l.readFunctions, l.readKernels} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.Object, nil
}

// readHeader follows AMDGPUUsage, "ELF Code Object", "Header".
func (l *loader) readHeader() error {
	const (
		osHSA, flagsOffset             = 64, 48
		machineMask, xnackAnyOrOn      = 0xff, 0x100
		eccMask, eccOff                = 0xc00, 0x800
		firstVersion, lastVersion, gap = 3, 6, 2
	)
	f := l.file
	l.version = int(f.ABIVersion) + gap
	switch {
	case f.Machine != elf.EM_AMDGPU || f.Class != elf.ELFCLASS64 || f.Data != elf.ELFDATA2LSB:
		return fmt.Errorf("it is for %v (%v), not for an AMD GPU", f.Machine, f.Class)
	case f.Type != elf.ET_REL && f.Type != elf.ET_DYN:
		return fmt.Errorf("it is of type %v, and neither relocatable nor shared", f.Type)
	case f.OSABI != osHSA:
		return errors.New("it is not for the HSA ABI (amdgcn-amd-amdhsa)")
	case l.version < firstVersion || l.version > lastVersion:
		return fmt.Errorf("it has version %d; versions %d to %d are supported", l.version, firstVersion, lastVersion)
	case slices.ContainsFunc(f.Sections, func(s *elf.Section) bool { return s.Flags&elf.SHF_COMPRESSED != 0 && s.Type != elf.SHT_PROGBITS }):
		return errors.New("it has a compressed table")
	}
	flags := binary.LittleEndian.Uint32(l.raw[flagsOffset:])
	if l.Chip = chipOf(uint8(flags & machineMask)); l.Chip == nil {
		return fmt.Errorf("its chip, EF_AMDGPU_MACH %#x, is not supported", flags&machineMask)
	}
	l.replay = flags&xnackAnyOrOn != 0
	if flags&eccMask == eccOff {
		l.Chip.Features &^= target.SRAMECC
	}
	return nil
}

func (l *loader) placeSegments() error {
	l.readOnly = maxImageBytes
	for _, p := range l.file.Progs {
		if p.Type != elf.PT_LOAD {
			continue
		}
		if p.Flags&elf.PF_W != 0 {
			l.readOnly = min(l.readOnly, p.Vaddr)
		}
		if err := l.addPart(p.Vaddr, p.Memsz, p.Align, p.Off, p.Filesz, p.Flags&elf.PF_X != 0); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) placeSections() error {
	for _, writable := range []elf.SectionFlag{0, elf.SHF_WRITE} {
		l.readOnly = l.size
		for i, s := range l.file.Sections {
			if s.Flags&(elf.SHF_ALLOC|elf.SHF_WRITE) != elf.SHF_ALLOC|writable {
				continue
			}
			stored := s.FileSize
			if s.Type == elf.SHT_NOBITS {
				stored = 0
			}
			l.sections[i] = exec.AlignUp(l.size, s.Addralign)
			if err := l.addPart(l.sections[i], s.Size, s.Addralign, s.Offset, stored, s.Flags&elf.SHF_EXECINSTR != 0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) addPart(offset, size, align, fileOffset, stored uint64, isCode bool) error {
	if max(offset, size, offset+size, align) > maxImageBytes {
		return fmt.Errorf("its code and variables take more than %d MiB", maxImageBytes>>20)
	}
	if stored > 0 {
		data := exec.Within(l.raw, fileOffset, stored)
		if data == nil || stored > size {
			return errTruncated
		}
		l.parts = append(l.parts, part{offset, data, isCode})
	}
	l.size, l.align = max(l.size, offset+size), max(l.align, align)
	return nil
}

// symbols returns the table that a runtime looks names up in, without its empty first entry.
func (l *loader) symbols() ([]elf.Symbol, error) {
	if l.file.Type == elf.ET_REL {
		return l.file.Symbols()
	}
	return l.file.DynamicSymbols()
}

// offsetOf returns where in the image a symbol is, if it is there.
func (l *loader) offsetOf(s elf.Symbol) (uint64, bool) {
	if s.Section == elf.SHN_UNDEF || int(s.Section) >= len(l.sections) {
		return 0, false
	}
	return l.sections[s.Section] + s.Value, true
}

// readFunctions gathers the names that faults are reported with.
func (l *loader) readFunctions() error {
	symbols, err := l.file.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		symbols, err = l.symbols()
	}
	for _, s := range symbols {
		if offset, ok := l.offsetOf(s); ok && elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			l.functions = append(l.functions, function{s.Name, offset})
		}
	}
	slices.SortStableFunc(l.functions, func(a, b function) int { return cmp.Compare(a.offset, b.offset) })
	return err
}

// functionAt returns the last function that starts at or before an offset.
func (o *Object) functionAt(offset uint64) (found function) {
	for _, f := range o.functions {
		if f.offset <= offset {
			found = f
		}
	}
	return found
}

// partAt returns the part that holds an offset, cut to start there.
func (o *Object) partAt(offset uint64) part {
	for _, p := range o.parts {
		if offset-p.offset < uint64(len(p.data)) {
			return part{offset, p.data[offset-p.offset:], p.isCode}
		}
	}
	return part{}
}

// instantiate puts the image in memory.
func (o *Object) instantiate(m *exec.Memory) (exec.Region, error) {
	image, err := m.Alloc("the code object", o.size, o.align, exec.ReadWrite)
	if err != nil {
		return image, err
	}
	m.Near(image.Base).ReadOnly = o.readOnly
	for _, p := range o.parts {
		copy(image.Data[p.offset:], p.data)
	}
	for _, r := range o.relocations {
		r.apply(image)
	}
	return image, nil
}
