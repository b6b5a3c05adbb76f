package bitcode

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// A symbol is a variable, a function or an alias of the file.
type symbol struct {
	record
	name        string
	body        uint64 // where it starts, or 0
	initializer uint64 // the id of a value plus one, or 0
	attachments []uint64
	global      *ir.Global // made when it is first needed
	intrinsic   *intake.Intrinsic
}

var linkages = [...]ir.Linkage{
	0: ir.External, 1: ir.WeakAny, 2: ir.Appending, 3: ir.Internal, 4: ir.LinkOnce, 7: ir.ExternWeak, 8: ir.Common,
	9: ir.PrivateLinkage, 10: ir.WeakODR, 11: ir.LinkOnceODR, 12: ir.AvailableExternally, 13: ir.PrivateLinkage,
	14: ir.PrivateLinkage, 16: ir.WeakAny, 17: ir.WeakODR, 18: ir.LinkOnce, 19: ir.LinkOnceODR,
}

var (
	unnamedAddrs = []string{"", "unnamed_addr", "local_unnamed_addr"}
	storages     = []string{"", "dllimport", "dllexport"}
	threadLocals = []string{"", "thread_local", "thread_local(localdynamic)", "thread_local(initialexec)", "thread_local(localexec)"}
)

func (f *File) intrinsic(s *symbol) intake.Intrinsic {
	if !strings.HasPrefix(s.name, "llvm.") || s.code != functionRecord {
		return intake.Intrinsic{}
	}
	if s.intrinsic == nil {
		f.check(s.body == 0, "an intrinsic has a body")
		s.intrinsic = new(f.build.Intrinsic(s.name))
	}
	return *s.intrinsic
}

// global returns what a symbol stands for, without a body or an initializer unless it has been loaded.
func (f *File) global(s *symbol) *ir.Global {
	if s.global == nil {
		s.global, f.byGlobal = f.Module.Add(&ir.Global{Name: s.name}), append(f.byGlobal, s)
		switch r := s.record; r.code {
		case variableRecord:
			f.variableHeader(s, &r)
		case functionRecord:
			f.functionHeader(s.global, &r)
		default:
			f.aliasHeader(s, &r)
		}
		if s.global.ThreadLocal != "" && !f.build.KeepSpelling { // a library's module is never finished, which would tell
			f.fail("@%s is thread-local, which is not supported on a GPU", s.name)
		}
	}
	return s.global
}

func (f *File) variableHeader(s *symbol, r *record) {
	const isConstant, hasValueType = 1, 2
	g, typ, flags := s.global, f.operand(r), f.operand(r)
	if g.IsConstant = flags&isConstant != 0; flags&hasValueType != 0 {
		g.ValueType, g.Type = f.typ(typ), f.pointer(flags>>2)
	} else {
		g.ValueType, g.Type = f.pointee(typ), f.typ(typ)
	}
	s.initializer, g.Linkage = f.operand(r), f.linkage(r)
	f.placement(g, r)
	g.ThreadLocal, g.UnnamedAddr = f.word(threadLocals, r), f.word(unnamedAddrs, r)
	g.ExternallyInitialized, g.Storage, g.Comdat = r.optional() != 0, f.word(storages, r), f.comdat(r)
	g.VarAttrs = f.attributeList(r.optional(), nil).Attrs
	g.DSOLocal = r.optional() != 0
}

func (f *File) functionHeader(g *ir.Global, r *record) {
	typ := f.functionType(f.operand(r))
	fn := f.Module.Define(g, f.typ(typ))
	for _, part := range f.types[typ].parts {
		if f.build.KeepSpelling && f.Module.TypedPointers {
			g.Pointees = append(g.Pointees, f.pointeeText(part))
		}
	}
	cc, _, linkage := f.operand(r), f.operand(r), f.linkage(r)
	fn.Interface = f.attributeList(f.operand(r), f.types[typ].parts[1:])
	fn.CallConv, fn.Linkage = ir.CallConv(cc&1023), linkage
	f.placement(g, r)
	r.optional() // its collector
	g.UnnamedAddr = f.word(unnamedAddrs, r)
	prologue := r.optional()
	g.Storage, g.Comdat = f.word(storages, r), f.comdat(r)
	if prefix := r.optional(); prefix|prologue != 0 {
		f.fail("@%s has prefix or prologue data, which is not supported", g.Name)
	}
	r.optional() // its personality, which is of no use without invoke
	g.DSOLocal, g.Type = r.optional() != 0, f.pointer(r.optional())
}

func (f *File) aliasHeader(s *symbol, r *record) {
	g := s.global
	g.Kind, g.ValueType, g.Type = ir.Alias, f.typ(f.operand(r)), f.pointer(f.operand(r))
	s.initializer, g.Linkage, g.Visibility = f.operand(r)&(1<<32-1)+1, f.linkage(r), f.visibility(r)
	g.Storage, g.ThreadLocal, g.UnnamedAddr = f.word(storages, r), f.word(threadLocals, r), f.word(unnamedAddrs, r)
	g.DSOLocal = r.optional() != 0
}

func (f *File) placement(g *ir.Global, r *record) {
	g.Align = f.alignment(f.operand(r))
	if section := f.operand(r); section != 0 {
		g.Section = *element(f, f.sections, section-1, "section")
	}
	g.Visibility = f.visibility(r)
}

func (f *File) linkage(r *record) ir.Linkage {
	return *element(f, linkages[:], f.operand(r), "linkage")
}

func (f *File) visibility(r *record) ir.Visibility {
	return *element(f, []ir.Visibility{ir.DefaultVisibility, ir.Hidden, ir.Protected}, r.optional(), "visibility")
}

func (f *File) word(words []string, r *record) string {
	return *element(f, words, r.optional(), "property of a global")
}

func (f *File) comdat(r *record) string {
	if n := r.optional(); n != 0 {
		return element(f, f.Module.Comdats, n-1, "comdat").Name
	}
	return ""
}

func (f *File) load(s *symbol) {
	g := f.global(s)
	if s.attachments != nil {
		g.Attachments, s.attachments = f.attachmentList(s.attachments), nil
	}
	if s.initializer != 0 && g.Init == nil {
		g.Init = f.constant(s.initializer - 1)
	}
	if s.body != 0 && len(g.Func.Blocks) == 0 {
		f.body(g.Func, s.body)
	}
}
