package ir

import "math"

// Notes hold what few values have. They are never changed once set, so values and functions share them.
type Notes struct {
	Attachments Attachments
	Call        *Interface // of a call; an intrinsic has one only if the reader keeps spelling
	Data        []byte     // of an OpData
	Meta        *Meta      // of an OpMeta
	Asm         *InlineAsm // of an OpAsm
	Spelling    *Spelling  // only if the reader keeps spelling
}

// Meta returns the value's metadata of that kind, or nil.
func (v *Value) Meta(kind string) *Meta {
	if v.Notes == nil {
		return nil
	}
	return v.Notes.Attachments.Get(kind)
}

// Interface returns what a call says beyond its type, or nil.
func (v *Value) Interface() *Interface {
	if v.Notes == nil {
		return nil
	}
	return v.Notes.Call
}

// AllowedError returns the error, in units in the last place, that !fpmath grants an instruction.
func (v *Value) AllowedError() float64 {
	bits, _ := v.Meta("fpmath").Bits(0)
	return float64(math.Float32frombits(uint32(bits)))
}

// An Interface is what a function, or a call of one, says beyond its type.
type Interface struct {
	CallConv CallConv
	Tail     string // of a call: "tail", "musttail", "notail" or nothing
	Attrs    Attrs
	Result   Attrs
	Params   []Attrs // may be shorter than the parameters
}

// Param returns the attributes of parameter i.
func (in *Interface) Param(i int) Attrs {
	if in == nil || i >= len(in.Params) {
		return nil
	}
	return in.Params[i]
}

// A CallConv is a calling convention, by LLVM's number.
type CallConv uint16

// The calling conventions that the compiler tells apart.
const (
	CConv        CallConv = 0
	FastConv     CallConv = 8
	ColdConv     CallConv = 9
	PTXKernel    CallConv = 71
	PTXDevice    CallConv = 72
	SPIRKernel   CallConv = 76
	AMDGPUKernel CallConv = 91
)

// IsForShaders reports whether a convention is that of a stage of AMD's graphics pipeline, from amdgpu_vs to amdgpu_cs_chain.
func (c CallConv) IsForShaders() bool {
	switch c {
	case 87, 88, 89, 90, 93, 95, 96, 104, 105:
		return true
	}
	return false
}

// An Attr is an attribute: noalias, align 4, byref(%T), memory(read), range(i32 0, 9) or "key"="value".
type Attr struct {
	Key    string
	Value  string // a quoted attribute's value, or the text of an argument that is no number and no type
	Int    uint64 // a numeric argument; the lower bound of a range
	End    uint64 // the upper bound of a range
	Type   Type
	Quoted bool
}

// Attrs is a list of attributes. Lists are shared: to change one, make another.
type Attrs []Attr

// Get returns the attribute with that key, or nil.
func (as Attrs) Get(key string) *Attr {
	for i := range as {
		if as[i].Key == key {
			return &as[i]
		}
	}
	return nil
}

// Has reports whether there is an attribute with that key.
func (as Attrs) Has(key string) bool { return as.Get(key) != nil }

// Value returns the value of the attribute with that key, or "".
func (as Attrs) Value(key string) string {
	if a := as.Get(key); a != nil {
		return a.Value
	}
	return ""
}

// An InlineAsm is the callee of a call of inline assembly.
type InlineAsm struct {
	Text, Constraints       string
	SideEffects, AlignStack bool
}

// A Meta is a metadata node, string or value.
type Meta struct {
	Kind     MetaKind
	Distinct bool
	Text     string   // a string; the name of a specialized node, such as "DILocation"; a literal's spelling
	Value    *Value   // a constant of Module.Constants
	Operands []*Meta  // nil stands for null
	Keys     []string // of a specialized node, parallel to Operands
}

// A MetaKind is a form of metadata.
type MetaKind uint8

// The forms of metadata.
const (
	MetaTuple MetaKind = iota
	MetaString
	MetaValue
	MetaSpecialized
	MetaLiteral // a number, a flag or an enumerator in a specialized node
)

// Bits returns operand i if that is a scalar constant.
func (m *Meta) Bits(i int) (bits uint64, ok bool) {
	if m == nil || i >= len(m.Operands) || m.Operands[i] == nil || m.Operands[i].Value == nil {
		return 0, false
	}
	c := m.Operands[i].Value
	return c.Aux, c.Op == OpConst
}

// An Attachment is metadata on an instruction or a global, such as !tbaa !7.
type Attachment struct {
	Kind string
	Node *Meta
}

// Attachments is a list of them.
type Attachments []Attachment

// Get returns the node of that kind, or nil.
func (as Attachments) Get(kind string) *Meta {
	for _, a := range as {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}
