package codeobject

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A loaded is a shared object as a loader would leave it at address zero.
type loaded struct {
	*elf.File
	memory []byte
}

func load(image []byte) loaded {
	l := loaded{File: parse(image)}
	for _, p := range l.Progs {
		if p.Type == elf.PT_LOAD {
			l.memory = append(l.memory, make([]byte, int(p.Vaddr+p.Memsz)-len(l.memory))...)
			copy(l.memory[p.Vaddr:], image[p.Off:p.Off+p.Filesz])
		}
	}
	start, size := must(l.DynValue(elf.DT_RELA))[0], must(l.DynValue(elf.DT_RELASZ))[0]
	for record := range slices.Chunk(l.memory[start:start+size], relaBytes) {
		var r elf.Rela64
		must(binary.Decode(record, binary.LittleEndian, &r))
		value := uint64(r.Addend)
		if relocationKind(elf.R_TYPE64(r.Info)) == absolute64 {
			value += must(l.DynamicSymbols())[elf.R_SYM64(r.Info)-1].Value
		}
		binary.LittleEndian.PutUint64(l.memory[r.Off:], value)
	}
	return l
}

func (l loaded) symbols() map[string]uint64 {
	addresses := map[string]uint64{}
	for _, s := range must(l.Symbols()) {
		addresses[s.Name] = s.Value
	}
	return addresses
}

// addressesTaken returns what each s_getpc_b64 and the two additions after it compute, or the entry
// of the global offset table there.
func (l loaded) addressesTaken(chip *target.Chip) (addresses []uint64) {
	code, decoder := l.Section(".text"), isa.NewDecoder(chip)
	for pc := code.Addr; pc < code.Addr+code.Size; {
		in, size, err := decoder.Decode(l.memory[pc:])
		pc += uint64(must(size, err))
		if in.Op == isa.SGetpcB64 {
			low, high := binary.LittleEndian.Uint32(l.memory[pc+4:]), binary.LittleEndian.Uint32(l.memory[pc+12:])
			address := pc + uint64(high)<<32 + uint64(low)
			if next, _, _ := decoder.Decode(l.memory[pc+16:]); next.Op == isa.SLoadDwordx2 {
				address = binary.LittleEndian.Uint64(l.memory[address:])
			}
			addresses = append(addresses, address)
		}
	}
	return addresses
}
