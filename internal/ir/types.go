package ir

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/slab"
)

// A Composite holds the parts of a struct, array, function or opaque type.
type Composite struct {
	Kind     Kind
	Name     string // of a named struct; the spelling of an opaque type
	Elems    []Type // a struct's fields; an array's element; a function's result, then its parameters
	Len      uint64 // of an array
	Packed   bool
	Variadic bool
	Bodiless bool     // a named struct whose fields are not known
	Pointees []string // with typed pointers: what a struct's fields pointed to where it was first spelled

	size, align uint64
	offsets     []uint64
	parts       uint64 // how many scalars and aggregates it consists of, up to just over MaxParts
	depth       int
	flaw        flaw
}

// Types holds a module's composite types and its data layout. Only readers and module passes add to it.
type Types struct {
	Layout     Layout
	composites []Composite
	interned   map[string]Type
	sharing    *sharing // nil outside Shared
}

// Pointer returns the type of pointers into a space.
func (ts *Types) Pointer(s Space) Type {
	return Type(KindPointer) | Type(ts.Layout.PointerBits(s))<<widthShift | Type(s)<<indexShift
}

// Composite returns the parts of a type that has them.
func (ts *Types) Composite(t Type) *Composite { return &ts.composites[t>>indexShift] }

// All returns the composite types in the order in which they were made.
func (ts *Types) All() []Type {
	all := make([]Type, len(ts.composites))
	for i := range all {
		all[i] = Type(ts.composites[i].Kind) | Type(i)<<indexShift
	}
	return all
}

// Struct returns the unnamed struct type with these fields.
func (ts *Types) Struct(fields []Type, packed bool) Type {
	return ts.intern(Composite{Kind: KindStruct, Elems: fields, Packed: packed})
}

// Array returns the type of n elements.
func (ts *Types) Array(elem Type, n uint64) Type {
	return ts.intern(Composite{Kind: KindArray, Elems: []Type{elem}, Len: n})
}

// Func returns a function type, given its result followed by its parameters.
func (ts *Types) Func(signature []Type, variadic bool) Type {
	return ts.intern(Composite{Kind: KindFunc, Elems: signature, Variadic: variadic})
}

// Opaque returns the type of that spelling and width.
func (ts *Types) Opaque(spelling string, bits int) Type {
	return ts.intern(Composite{Kind: KindOpaque, Name: spelling}) | Type(bits)<<widthShift
}

// Named returns a new struct type with no body yet. The reader fills its Composite in.
func (ts *Types) Named(name string) Type {
	return ts.add(Composite{Kind: KindStruct, Name: name, Bodiless: true})
}

func (ts *Types) add(c Composite) Type {
	if ts.sharing != nil {
		return ts.addShared(c)
	}
	ts.composites = append(slab.Grown(ts.composites, 1), c)
	return Type(c.Kind) | Type(len(ts.composites)-1)<<indexShift
}

func (ts *Types) intern(c Composite) Type {
	key := append(make([]byte, 0, 128), byte(c.Kind), 0)
	if c.Packed || c.Variadic {
		key[1] = 1
	}
	key = append(binary.AppendUvarint(key, c.Len), c.Name...)
	for _, e := range c.Elems {
		key = binary.AppendUvarint(key, uint64(e))
	}
	if ts.sharing != nil {
		ts.sharing.Lock()
		defer ts.sharing.Unlock()
	}
	t, ok := ts.interned[string(key)]
	if !ok {
		if ts.interned == nil {
			ts.interned = map[string]Type{}
		}
		t = ts.add(Composite{Kind: c.Kind, Name: c.Name, Elems: append([]Type(nil), c.Elems...), Len: c.Len, Packed: c.Packed, Variadic: c.Variadic})
		ts.interned[string(key)] = t
	}
	return t
}

// NumElems returns the number of fields or elements of an aggregate or a vector.
func (ts *Types) NumElems(t Type) int {
	switch t.Kind() {
	case KindStruct:
		return len(ts.Composite(t).Elems)
	case KindArray:
		return int(ts.Composite(t).Len)
	}
	return t.Lanes()
}

// ElemAt returns the type of field or element i of an aggregate or a vector.
func (ts *Types) ElemAt(t Type, i int) Type {
	switch t.Kind() {
	case KindStruct:
		return ts.Composite(t).Elems[i]
	case KindArray:
		return ts.Composite(t).Elems[0]
	}
	return t.Elem()
}

// Member is ElemAt for an index that may be wrong. It reports whether an aggregate has that field or element.
func (ts *Types) Member(t Type, i uint64) (Type, bool) {
	if !t.IsAggregate() || i >= uint64(ts.NumElems(t)) {
		return Void, false
	}
	return ts.ElemAt(t, int(i)), true
}

// String spells a type for a message.
func (ts *Types) String(t Type) string {
	if t.IsVector() {
		return "<" + strconv.Itoa(t.Lanes()) + " x " + ts.String(t.Elem()) + ">"
	}
	switch t.Kind() {
	case KindInt:
		return "i" + strconv.Itoa(t.Bits())
	case KindFloat:
		return [...]string{"half", "float", "double"}[t.Bits()/32]
	case KindPointer:
		if t.Space() == Flat {
			return "ptr"
		}
		return "ptr addrspace(" + strconv.Itoa(int(t.Space())) + ")"
	case KindStruct, KindArray, KindFunc, KindOpaque:
		return ts.compositeString(ts.Composite(t))
	}
	return [...]string{KindVoid: "void", KindBFloat: "bfloat", KindLabel: "label", KindMetadata: "metadata", KindToken: "token"}[t.Kind()]
}

// Spelled replaces the types among the arguments of a message by their spelling.
func (ts *Types) Spelled(args []any) []any {
	for i, arg := range args {
		if t, ok := arg.(Type); ok {
			args[i] = ts.String(t)
		}
	}
	return args
}

func (ts *Types) compositeString(c *Composite) string {
	switch {
	case c.Kind == KindOpaque:
		return c.Name
	case c.Name != "":
		return "%" + c.Name
	}
	elems := make([]string, len(c.Elems))
	for i, e := range c.Elems {
		elems[i] = ts.String(e)
	}
	switch c.Kind {
	case KindArray:
		return "[" + strconv.FormatUint(c.Len, 10) + " x " + elems[0] + "]"
	case KindFunc:
		return elems[0] + " (" + strings.Join(elems[1:], ", ") + ")"
	}
	return "{ " + strings.Join(elems, ", ") + " }"
}
