package ir

import (
	"strconv"

	"github.com/simtc/simtc/internal/target"
)

// A Module is a unit of compilation.
type Module struct {
	Source     *Source
	SourceName string // source_filename
	Triple     string
	DataLayout string
	Vendor     target.Vendor // whose layout Types has
	Types      Types
	Globals    []*Global // variables, functions and aliases; an OpGlobal holds an index into it
	NamedMeta  []NamedMeta
	Comdats    []Comdat

	// TypedPointers says that the input spelled what pointers point to, and so the writer does.
	TypedPointers bool

	// Constants has no blocks. It owns the constants of initializers and metadata.
	Constants *Func
}

// NamedMeta is a module's named list of metadata, such as !llvm.module.flags.
type NamedMeta struct {
	Name  string
	Nodes []*Meta
}

// Flag returns the number that !llvm.module.flags gives a name, or else another.
func (m *Module) Flag(name string, otherwise uint64) uint64 {
	for _, named := range m.NamedMeta {
		for _, flag := range named.Nodes {
			if value, ok := flag.Bits(2); ok && named.Name == "llvm.module.flags" && flag.Operands[1] != nil && flag.Operands[1].Text == name {
				return value
			}
		}
	}
	return otherwise
}

// NewModule returns an empty module with the layout of a vendor.
func NewModule(vendor target.Vendor) *Module {
	m := &Module{Vendor: vendor, Triple: vendor.Triple(), DataLayout: VendorLayout(vendor)}
	m.Types.Layout = ParseLayout(m.DataLayout)
	m.Constants = &Func{Global: &Global{}, Module: m}
	return m
}

// A Global is a variable, a function or an alias.
type Global struct {
	Name       string // empty if it is only numbered
	Index      int
	Kind       GlobalKind
	Type       Type // of its address
	ValueType  Type
	Linkage    Linkage
	Visibility Visibility
	Align      uint64 // 0 if not given
	Section    string
	Pos        Pos

	Func *Func  // of a function
	Init *Value // a variable's initializer or an alias's target, from Module.Constants; nil if it is defined elsewhere

	IsConstant            bool
	ExternallyInitialized bool
	Attachments           Attachments
	Qualifiers
}

// A GlobalKind says what a Global is.
type GlobalKind uint8

// The kinds of global. A deleted one keeps its place, so that indices hold.
const (
	Variable GlobalKind = iota
	Function
	Alias
	Deleted
)

// A Linkage says how a global is resolved between modules.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Internal
	PrivateLinkage
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Common
	ExternWeak
	Appending
)

// IsLocal reports whether only this module can name the global.
func (l Linkage) IsLocal() bool { return l == Internal || l == PrivateLinkage }

// IsReplaceable reports whether the linker may take another definition, which does something else.
func (l Linkage) IsReplaceable() bool {
	return l == LinkOnce || l == WeakAny || l == Common || l == ExternWeak
}

// A Visibility says whether a global is seen outside the linked object.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

// Add appends a global to the module.
func (m *Module) Add(g *Global) *Global {
	g.Index = len(m.Globals)
	m.Globals = append(m.Globals, g)
	return g
}

// AddUnique adds a global, under another name if it has none or that one is taken. Named holds the module's globals, and
// gains this one.
func (m *Module) AddUnique(g *Global, named map[string]*Global) *Global {
	for base, n := g.Name, len(m.Globals); named[g.Name] != nil || g.Name == ""; n++ {
		g.Name = base + "." + strconv.Itoa(n)
	}
	named[g.Name] = g
	return m.Add(g)
}

// Reorder puts the globals in another order, given as a new list of them all.
func (m *Module) Reorder(globals []*Global) {
	old := m.Globals
	m.Globals = globals
	for i, g := range globals {
		g.Index = i
	}
	m.Constants.constants.renumber(old)
	for _, f := range m.Definitions() {
		f.constants.renumber(old)
	}
}

// Lookup returns the global of that name, or nil. It searches them all.
func (m *Module) Lookup(name string) *Global {
	for _, g := range m.Globals {
		if g.Name == name && g.Kind != Deleted {
			return g
		}
	}
	return nil
}

// Definitions returns the functions that have a body.
func (m *Module) Definitions() []*Func {
	var funcs []*Func
	for _, g := range m.Globals {
		if g.Kind == Function && len(g.Func.Blocks) > 0 {
			funcs = append(funcs, g.Func)
		}
	}
	return funcs
}

// Aliasee returns the global that an alias stands for. Any other, and an alias of an expression, it returns as it is.
func (m *Module) Aliasee(g *Global) *Global {
	for range m.Globals {
		if g.Kind != Alias || g.Init.Op != OpGlobal {
			break
		}
		g = m.Globals[g.Init.Aux]
	}
	return g
}

// AddressTaken returns, by global, whether it is used otherwise than as the callee of a call.
func (m *Module) AddressTaken() []bool { return m.AddressTakenExcept(nil) }

// AddressTakenExcept is AddressTaken without the arguments of some direct calls.
func (m *Module) AddressTakenExcept(spared func(f *Func, call *Value) bool) []bool {
	taken := make([]bool, len(m.Globals))
	var mark func(values ...*Value)
	mark = func(values ...*Value) {
		for _, c := range values {
			if c.Op == OpGlobal {
				taken[c.Aux] = true
			} else if c.IsConstant() {
				mark(c.Args...)
			}
		}
	}
	for _, g := range m.Globals {
		if g.Init != nil && g.Kind != Deleted {
			mark(g.Init)
		}
	}
	for _, f := range m.Definitions() {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				if v.Op != OpCall || v.Args[0].Op != OpGlobal {
					mark(v.Args...)
				} else if spared == nil || !spared(f, v) {
					mark(v.Args[1:]...)
				}
			}
		}
	}
	return taken
}

// AlignOf returns the alignment of a variable.
func (m *Module) AlignOf(g *Global) uint64 {
	if g.Align != 0 {
		return g.Align
	}
	return m.Types.AlignOf(g.ValueType)
}
