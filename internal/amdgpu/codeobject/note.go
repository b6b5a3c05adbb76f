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
	var packed bytes.Buffer
	pack(msgpack.NewEncoder(&packed), o.metadata())
	note := appendRecords(nil, [...]uint32{uint32(len(owner)), uint32(packed.Len()), metadataType})
	for _, part := range [][]byte{[]byte(owner), packed.Bytes()} {
		note = append(append(note, part...), make([]byte, -len(part)&3)...)
	}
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
	case mapping:
		value = value.present()
		_ = e.EncodeMapLen(len(value))
		for _, entry := range value {
			_ = e.EncodeString(entry.key)
			pack(e, entry.value)
		}
	case list:
		_ = e.EncodeArrayLen(len(value))
		for _, item := range value {
			pack(e, item)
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
	case mapping:
		for _, entry := range value.present() {
			text = fmt.Appendf(text, "%s%-16s ", lead, entry.key+":")
			if items, ok := entry.value.(list); ok && len(items) > 0 {
				text = append(bytes.TrimRight(text, " "), "\n  "+indent...)
			}
			text, lead = appendYAML(text, entry.value, indent+"  "), indent
		}
		return text
	case list:
		if len(value) == 0 {
			return append(text, "[]\n"...)
		}
		for _, item := range value {
			text, lead = appendYAML(append(text, lead+"- "...), item, indent+"  "), indent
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
