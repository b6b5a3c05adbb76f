package amd

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/simtc/simtc/internal/exec"
)

// A kernel is an entry point. The metadata gives only its name and its parameters.
type kernel struct {
	exec.Kernel
	descriptor uint64 // an offset in the image
}

// kernelMetadata follows AMDGPUUsage, "Code Object V3 Metadata".
type kernelMetadata struct {
	Name         string   `msgpack:".name"`
	Symbol       string   `msgpack:".symbol"`
	Block        []uint32 `msgpack:".reqd_workgroup_size"`
	MaxBlockSize uint32   `msgpack:".max_flat_workgroup_size"`
	Args         []struct {
		Name         string `msgpack:".name"`
		Kind         string `msgpack:".value_kind"`
		Offset       uint32 `msgpack:".offset"`
		Size         uint32 `msgpack:".size"`
		PointeeAlign uint32 `msgpack:".pointee_align"`
	} `msgpack:".args"`
}

func (l *loader) readKernels() error {
	note, err := l.metadataNote()
	if err != nil {
		return err
	}
	var metadata struct {
		Kernels []kernelMetadata `msgpack:"amdhsa.kernels"`
	}
	if err := msgpack.Unmarshal(note, &metadata); err != nil {
		return fmt.Errorf("its metadata is malformed: %w", err)
	}
	symbols, err := l.symbols()
	if err != nil {
		return err
	}
	for _, m := range metadata.Kernels {
		k, ok := kernel{Kernel: m.signature()}, false
		if i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == m.Symbol }); i >= 0 {
			k.descriptor, ok = l.offsetOf(symbols[i])
		}
		if !ok || len(l.partAt(k.descriptor).data) < descriptorBytes || k.descriptor%descriptorBytes != 0 {
			return fmt.Errorf("the descriptor %q of @%s is missing or misaligned", m.Symbol, m.Name)
		}
		l.kernels = append(l.kernels, k)
	}
	return nil
}

func (m *kernelMetadata) signature() exec.Kernel {
	k := exec.Kernel{Name: m.Name, MaxBlockSize: m.MaxBlockSize}
	copy(k.Block[:], m.Block)
	for _, arg := range m.Args {
		p := exec.Param{Name: arg.Name, Offset: arg.Offset, Size: arg.Size, PointeeAlign: arg.PointeeAlign}
		switch {
		case strings.HasPrefix(arg.Kind, "hidden_"):
			continue
		case arg.Kind == "global_buffer":
			p.Kind = exec.Buffer
		case arg.Kind == "dynamic_shared_pointer":
			p.Kind = exec.Local
		}
		k.Params = append(k.Params, p)
	}
	return k
}

// metadataNote returns the contents of the NT_AMDGPU_METADATA note.
func (l *loader) metadataNote() ([]byte, error) {
	const (
		headerBytes, metadataType = 12, 32
		maxBytes                  = 4 << 20 // the decoder recurses as deep as its input nests
	)
	for _, s := range l.file.Sections {
		if s.Type != elf.SHT_NOTE {
			continue
		}
		notes := exec.Within(l.raw, s.Offset, s.FileSize)
		for len(notes) >= headerBytes {
			field := func(i int) uint64 { return uint64(binary.LittleEndian.Uint32(notes[4*i:])) }
			start := headerBytes + exec.AlignUp(field(0), 4)
			switch contents := exec.Within(notes, start, field(1)); {
			case contents == nil:
				return nil, errTruncated
			case len(contents) > maxBytes:
				return nil, fmt.Errorf("it has a note of more than %d MiB", maxBytes>>20)
			case field(2) == metadataType && string(notes[headerBytes:][:field(0)]) == "AMDGPU\x00":
				return contents, nil
			}
			notes = notes[min(start+exec.AlignUp(field(1), 4), uint64(len(notes))):]
		}
	}
	return nil, errors.New("it has no metadata note")
}
