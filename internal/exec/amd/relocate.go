package amd

import (
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/simtc/simtc/internal/exec"
)

// A formula says how a relocation computes its field (AMDGPUUsage, "Relocation Records").
type formula struct {
	bytes      uint64
	shift      uint8
	pcRelative bool
	viaGOT     bool
}

const relative64 = 13 // the only type without a symbol

var formulas = [...]formula{
	1:          {bytes: 4},                                            // ABS32_LO
	2:          {bytes: 4, shift: 32},                                 // ABS32_HI
	3:          {bytes: 8},                                            // ABS64
	4:          {bytes: 4, pcRelative: true},                          // REL32
	5:          {bytes: 8, pcRelative: true},                          // REL64
	6:          {bytes: 4},                                            // ABS32
	7:          {bytes: 4, pcRelative: true, viaGOT: true},            // GOTPCREL
	8:          {bytes: 4, pcRelative: true, viaGOT: true},            // GOTPCREL32_LO
	9:          {bytes: 4, shift: 32, pcRelative: true, viaGOT: true}, // GOTPCREL32_HI
	10:         {bytes: 4, pcRelative: true},                          // REL32_LO
	11:         {bytes: 4, shift: 32, pcRelative: true},               // REL32_HI
	relative64: {bytes: 8},
}

// A relocation is a field of the image that depends on where the image is.
type relocation struct {
	formula
	offset   uint64
	value    uint64 // an offset in the image, unless absolute
	absolute bool
}

func (r *relocation) apply(image exec.Region) {
	value := r.value
	if !r.absolute {
		value += image.Base
	}
	if r.pcRelative {
		value -= image.Base + r.offset
	}
	exec.PutUint(image.Data[r.offset:][:r.bytes], value>>r.shift)
}

func (l *loader) readRelocations() error {
	symbols, err := l.symbols()
	if err != nil {
		return err
	}
	for _, s := range l.file.Sections {
		if s.Type != elf.SHT_RELA && s.Type != elf.SHT_REL {
			continue
		}
		var base uint64
		patched := s
		if l.file.Type == elf.ET_REL && int(s.Info) < len(l.sections) {
			base, patched = l.sections[s.Info], l.file.Sections[s.Info]
		}
		if patched.Flags&elf.SHF_ALLOC == 0 {
			continue // debugging information
		}
		if s.Type == elf.SHT_REL {
			return fmt.Errorf("%s holds relocations without addends", s.Name)
		}
		data, err := s.Data()
		if err != nil {
			return err
		}
		entries := make([]elf.Rela64, len(data)/binary.Size(elf.Rela64{}))
		if _, err := binary.Decode(data, binary.LittleEndian, entries); err != nil {
			return err
		}
		for _, entry := range entries {
			if err := l.addRelocation(entry, base, symbols); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) addRelocation(entry elf.Rela64, base uint64, symbols []elf.Symbol) error {
	kind, index := elf.R_TYPE64(entry.Info), elf.R_SYM64(entry.Info)
	switch {
	case kind == 0:
		return nil
	case int(kind) >= len(formulas) || formulas[kind].bytes == 0:
		return fmt.Errorf("relocation type %d is not supported", kind)
	case int(index) > len(symbols):
		return fmt.Errorf("a relocation names symbol %d of %d", index, len(symbols))
	}
	r := relocation{formula: formulas[kind], offset: base + entry.Off, absolute: kind != relative64}
	if r.offset > l.size || r.bytes > l.size-r.offset {
		return fmt.Errorf("the relocation at %#x lies outside the image", r.offset)
	}
	if index != 0 && kind != relative64 {
		s := symbols[index-1]
		offset, defined := l.offsetOf(s)
		switch {
		case defined:
			r.value, r.absolute = offset, false
		case s.Section == elf.SHN_ABS:
			r.value = s.Value
		case elf.ST_BIND(s.Info) != elf.STB_WEAK:
			return fmt.Errorf("@%s is not defined", s.Name)
		}
	}
	if r.viaGOT {
		slot := relocation{formulas[relative64], exec.AlignUp(l.size, 8), r.value, r.absolute}
		l.size, l.relocations = slot.offset+slot.bytes, append(l.relocations, slot)
		r.value, r.absolute = slot.offset, false
	}
	r.value += uint64(entry.Addend)
	l.relocations = append(l.relocations, r)
	return nil
}
