package ir

import (
	"path"
	"slices"
	"strconv"
)

// Field returns a field of a specialized node, or nil. The node may be nil.
func (m *Meta) Field(key string) *Meta {
	if m != nil {
		if i := slices.Index(m.Keys, key); i >= 0 {
			return m.Operands[i]
		}
	}
	return nil
}

// TextOf returns a field that is a string or a literal, or "".
func (m *Meta) TextOf(key string) string {
	if field := m.Field(key); field != nil {
		return field.Text
	}
	return ""
}

// NumberOf returns a field that is a number, or 0.
func (m *Meta) NumberOf(key string) int {
	n, _ := strconv.Atoi(m.TextOf(key))
	return n
}

// File returns the DIFile of a DILocation or of a scope, or nil.
func (m *Meta) File() *Meta {
	if file := m.Field("file"); file != nil {
		return file
	}
	return m.Field("scope").Field("file")
}

// Path returns the path of a DIFile.
func (m *Meta) Path() string {
	name := m.TextOf("filename")
	if path.IsAbs(name) {
		return name
	}
	return path.Join(m.TextOf("directory"), name)
}

// SourceLine returns the DILocation of an instruction, or nil. It looks out through inlined calls for a line in the
// function's own file, since a line in a header helps little. Failing that, it returns the outermost.
func (v *Value) SourceLine() (found *Meta) {
	const deepest = 64 // the chain may be a cycle
	own, location := v.Block.Func.Attachments.Get("dbg").File(), v.Meta("dbg")
	for depth := 0; location != nil && depth < deepest; depth, location = depth+1, location.Field("inlinedAt") {
		if file := location.File(); file != nil && location.NumberOf("line") != 0 {
			if found = location; file == own || file.Path() == own.Path() {
				break
			}
		}
	}
	return found
}
