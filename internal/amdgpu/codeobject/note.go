package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/simtc/simtc/internal/amdgpu/asm"
)

// note returns the section that holds the metadata as MessagePack.
func (o *object) note() *section {
	const owner, metadataType = "AMDGPU\x00", 32
	const kernelBytes, argumentBytes = 2000, 100 // seldom more, with the hidden arguments
	room := 200
	for _, k := range o.kernels {
		room += kernelBytes + argumentBytes*len(k.Args)
	}
	header := appendRecords(make([]byte, 0, room), []uint32{uint32(len(owner)), 0, metadataType})
	header = append(header, owner+"\x00"...) // padded to a multiple of four
	packed := bytes.NewBuffer(header)
	pack(msgpack.NewEncoder(packed), o.metadata())
	note := append(packed.Bytes(), make([]byte, -packed.Len()&3)...)
	binary.LittleEndian.PutUint32(note[4:], uint32(packed.Len()-len(header)))
	return (&section{name: ".note", kind: elf.SHT_NOTE, flags: elf.SHF_ALLOC, align: 4}).holding(note)
}

// appendRecords appends values of a fixed size, which cannot fail.
func appendRecords(b []byte, records any) []byte {
	b, _ = binary.Append(b, binary.LittleEndian, records)
	return b
}

func (m mapping) present() mapping {
	return slices.DeleteFunc(m, func(e entry) bool { return e.value == nil })
}

// pack ignores errors, for the encoder writes to memory.
func pack(e *msgpack.Encoder, value any) {
	switch value := value.(type) {
	case *mapping:
		entries := value.present()
		_ = e.EncodeMapLen(len(entries))
		for _, entry := range entries {
			_ = e.EncodeString(entry.key)
			pack(e, entry.value)
		}
	case list:
		_ = e.EncodeArrayLen(value.length)
		for i := range value.length {
			pack(e, value.item(i))
		}
	case string:
		_ = e.EncodeString(value)
	case uint32:
		_ = e.EncodeUint(uint64(value))
	case bool:
		_ = e.EncodeBool(value)
	}
}

// appendYAML appends a value on the current line, and any further lines with the indent.
func appendYAML(text []byte, value any, indent string) []byte {
	lead := ""
	switch value := value.(type) {
	case *mapping:
		for _, entry := range value.present() {
			text = fmt.Appendf(text, "%s%-16s ", lead, entry.key+":")
			if items, ok := entry.value.(list); ok && items.length > 0 {
				text = append(bytes.TrimRight(text, " "), "\n  "+indent...)
			}
			text, lead = appendYAML(text, entry.value, indent+"  "), indent
		}
		return text
	case list:
		if value.length == 0 {
			return append(text, "[]\n"...)
		}
		for i := range value.length {
			text, lead = appendYAML(append(text, lead+"- "...), value.item(i), indent+"  "), indent
		}
		return text
	case string:
		return append(appendYAMLString(text, value), '\n')
	}
	return fmt.Appendln(text, value)
}

// appendYAMLString quotes and tags a string that could be read as anything else.
func appendYAMLString(text []byte, s string) []byte {
	otherValues := []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"}
	if asm.IsPlain(strings.ReplaceAll(s, "-", ".")) && !slices.Contains(otherValues, strings.ToLower(s)) {
		return append(text, s...)
	}
	text = append(text, `!str "`...)
	for _, r := range s {
		if r < ' ' || r > '~' || r == '"' || r == '\\' {
			text = fmt.Appendf(text, `\U%08x`, r)
		} else {
			text = append(text, byte(r))
		}
	}
	return append(text, '"')
}
