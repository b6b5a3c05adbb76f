// Package text reads and writes LLVM's textual IR.
//
// The reader descends recursively over the bytes and builds IR as it goes: there are no tokens and no
// syntax tree, and names are slices of the source. It takes LLVM 22's syntax and that of the releases with
// typed pointers, and verifies each function while it is still in the cache.
package text

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// Options say how to read a module.
type Options = intake.Options

// Read parses and verifies a module. The module refers to src, which must not change afterwards.
func Read(name string, src []byte, o Options) (m *ir.Module, err error) {
	if helpers := min(o.Workers, len(src)/bytesPerHelper); helpers > 1 && !o.KeepSpelling {
		if m := readInParallel(name, src, o, helpers); m != nil {
			return m, nil
		}
	}
	defer ir.Catch(&err)
	p := newParser(name, src, o)
	p.definitions()
	p.finish()
	return p.m, nil
}

func newParser(name string, src []byte, o Options) *parser {
	p := &parser{src: unsafe.String(unsafe.SliceData(src), len(src)), m: ir.NewModule(target.NoVendor)}
	p.m.Source = &ir.Source{Name: name, Text: p.src}
	p.Options, p.types, p.Func = o, &p.m.Types, p.m.Constants
	if len(src) > intake.MaxFileSize {
		p.failAt(-1, "the file is larger than %d MiB", intake.MaxFileSize>>20)
	}
	if p.advance(len(p.src) - len(strings.TrimPrefix(p.src, "\ufeff"))); strings.TrimSpace(p.src) == "" {
		p.failAt(-1, "the file is empty")
	}
	return p
}

func (p *parser) definitions() {
	for p.header(); p.pos < len(p.src); {
		p.topLevel()
	}
}

// A parser reads one module. Its Func owns the constants that are being read.
type parser struct {
	intake.Body
	m     *ir.Module
	types *ir.Types

	src   string
	pos   int  // where the next token starts
	c     byte // its first byte, or 0 at the end
	depth int

	symbols    table[symbol]
	earlyCalls []earlyCall
	namedTypes table[namedType]
	groups     table[ir.Attrs]
	groupUses  []groupUse
	attrLists  table[ir.Attrs]  // by their text
	attached   table[*ir.Notes] // by the text of their attachments
	nodes      []node           // by number
	locals     table[local]
	numbered   []local
	firstUses  []int // by block
	nextNumber int   // of the next unnamed local
	maxNumber  int   // from here on, numbers are looked up like names
	bodyEnd    int   // of the function in hand, by estimate

	skipsBodies, isHelper bool // see read_parallel.go
	skipped               []skippedBody

	pointee     ir.Type // of the last typed pointer
	pointeeText string
	hasAliases  bool // whether a name stands for a type that is no struct

	stack      []*ir.Value
	typeStack  []ir.Type
	metaStack  []*ir.Meta
	from       []*ir.Block
	attrs      ir.Attrs
	call       intake.Call
	paramAttrs []ir.Attrs
	paramNames []localName
	metas      slab.Slab[ir.Meta]
	metaLists  slab.Slab[*ir.Meta]
	interfaces slab.Slab[ir.Interface]
	attrsLists slab.Slab[ir.Attrs]
}

// header reads the triple and the layout, which must precede all types.
func (p *parser) header() {
	var triple, layout string
	where := p.here()
	for {
		start := p.here()
		switch {
		case p.acceptWord("source_filename"):
			p.m.SourceName = p.assignedString()
		case !p.acceptWord("target"):
			p.SetTarget(p.m, where, triple, layout)
			return
		case p.acceptWord("triple"):
			triple, where = p.assignedString(), start
		default:
			p.expectWord("datalayout")
			layout = p.assignedString()
		}
	}
}

func (p *parser) assignedString() string {
	p.expect('=')
	return p.quoted()
}

func (p *parser) topLevel() {
	switch start := p.pos; {
	case p.c == '@':
		p.variable()
	case p.c == '!':
		p.metadataDefinition()
	case p.c == '%' && len(p.skipped) > 0:
		p.fail("the bodies that were skipped must not see this type")
	case p.c == '%':
		p.typeDefinition()
	case p.c == '$':
		p.comdatDefinition()
	case p.acceptWord("define"):
		p.function(start, true)
	case p.acceptWord("declare"):
		p.function(start, false)
	case p.acceptWord("attributes"):
		p.groupDefinition()
	case p.acceptWord("source_filename"):
		p.m.SourceName = p.assignedString()
	case p.c == '^' || p.word() == "uselistorder" || p.word() == "uselistorder_bb":
		p.advance(p.lineEnd())
	case p.word() == "target":
		p.fail("the triple and the data layout must come before all definitions")
	case p.word() == "module":
		p.fail("module-level assembly is not supported")
	default:
		p.failForeign()
	}
}

// failForeign refuses what starts no definition, and names the kind of file if it can tell.
func (p *parser) failForeign() {
	rest := p.src[p.pos:]
	for _, kind := range [...]struct{ starts, what string }{
		{"\x7fELF", "an ELF file"},
		{"\x03\x02\x23\x07", "SPIR-V"},
		{"\x1f\x8b \x28\xb5\x2f\xfd PK\x03\x04 !<arch>", "an archive or a compressed file"},
		{"BC\xc0\xde", "bitcode"},
		{"\xff\xfe \xfe\xff", "UTF-16"},
		{".version .amdgcn .text .section", "assembly"},
		{"#include #define #pragma #if // __kernel __global__ __device__ kernel void int float static extern typedef template struct",
			"C, CUDA or OpenCL source (clang -S -emit-llvm translates that)"},
	} {
		for start := range strings.SplitSeq(kind.starts, " ") {
			if strings.HasPrefix(rest, start) && len(p.m.Globals) == 0 {
				p.fail("this looks like %s, not LLVM IR text", kind.what)
			}
		}
	}
	p.expected("a definition or a declaration")
}

// finish checks that all names are defined, and joins attribute groups to their users.
func (p *parser) finish() {
	for _, e := range p.namedTypes.entries {
		if !e.value.defined {
			p.failAt(e.value.firstUse, "type %%%s is not defined", e.key)
		}
	}
	for number, n := range p.nodes {
		if n.meta != nil && !n.defined {
			p.failAt(int(n.firstUse), "metadata !%d is not defined", number)
		}
	}
	p.declareIntrinsics()
	p.applyGroups()
	byPlace := func(a, b *ir.Global) int { return cmp.Compare(a.Pos, b.Pos) }
	if !slices.IsSortedFunc(p.m.Globals, byPlace) {
		p.m.Reorder(slices.SortedStableFunc(slices.Values(p.m.Globals), byPlace))
	}
	p.FinishModule(p.m)
}
