package analysis

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// MayWrite reports whether an instruction can change memory, or order what others wrote. Unlike the traits of
// its op, it knows the attributes of calls.
func (s *Set) MayWrite(v *ir.Value) bool {
	return v.Op.Any(ir.Writes) && !s.callHas(v, func(attrs ir.Attrs) bool { return rulesOut(attrs, "write", "readonly") })
}

// MayRead reports whether an instruction can read memory.
func (s *Set) MayRead(v *ir.Value) bool {
	return v.Op.Any(ir.Reads) && !s.callHas(v, func(attrs ir.Attrs) bool { return rulesOut(attrs, "read", "writeonly") })
}

// WillReturn reports whether v is a call that promises to come back.
func (s *Set) WillReturn(v *ir.Value) bool {
	return s.callHas(v, func(attrs ir.Attrs) bool { return attrs.Has("willreturn") })
}

// callHas reports whether v is a call whose attributes, or whose callee's, pass a test.
func (s *Set) callHas(v *ir.Value, test func(ir.Attrs) bool) bool {
	if v.Op != ir.OpCall {
		return false
	}
	if callee := s.Func.Callee(v); callee != nil && test(callee.Attrs) {
		return true
	}
	return v.Notes != nil && v.Notes.Call != nil && test(v.Notes.Call.Attrs)
}

// rulesOut knows both spellings: memory(argmem: read), and the older readonly.
func rulesOut(attrs ir.Attrs, effect, older string) bool {
	if memory := attrs.Get("memory"); memory != nil {
		return memory.Value != "" && !strings.Contains(memory.Value, effect)
	}
	return attrs.Has("readnone") || attrs.Has(older)
}
