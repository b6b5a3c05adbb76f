package bitcode

import (
	"github.com/simtc/simtc/internal/ir"
)

// The records of a module.
const (
	versionRecord    = 1
	tripleRecord     = 2
	layoutRecord     = 3
	asmRecord        = 4
	sectionRecord    = 5
	variableRecord   = 7
	functionRecord   = 8
	oldAliasRecord   = 9
	comdatRecord     = 12
	aliasRecord      = 14
	ifuncRecord      = 18
	sourceNameRecord = 16
)

// stock is what a module's block says that can only be used when all of it has been seen.
type stock struct {
	triple, layout string
	types          []record
	bodies         []uint64 // where each starts
}

func (f *File) module() {
	var s stock
	var r record
	f.enter(moduleBlock)
	for {
		switch kind, id := f.next(&r); kind {
		case plainRecord:
			f.moduleRecord(&r, &s)
		case subBlock:
			f.moduleBlock(id, &s)
		default:
			f.build.SetTarget(f.Module, 0, s.triple, s.layout)
			f.allocaSpace, f.moduleValues, f.moduleNodes = ir.ParseLayout(s.layout).AllocaSpace, len(f.values), len(f.nodes)
			f.makeTypes(s.types)
			f.placeBodies(s.bodies)
			return
		}
	}
}

func (f *File) moduleRecord(r *record, s *stock) {
	switch r.code {
	case versionRecord:
		version := f.operand(r)
		if version != 1 && version != 2 {
			f.fail("version %d of bitcode is not supported", version)
		}
		f.hasStrings = version == 2
	case tripleRecord:
		s.triple = stringOf(r.ops)
	case layoutRecord:
		s.layout = stringOf(r.ops)
	case sourceNameRecord:
		f.Module.SourceName = stringOf(r.ops)
	case sectionRecord:
		f.sections = append(f.sections, stringOf(r.ops))
	case comdatRecord:
		f.comdats = append(f.comdats, f.keep(r))
	case variableRecord, functionRecord, aliasRecord:
		f.check(len(f.values) == len(f.symbols), "a global comes after constants")
		f.symbols, f.values = append(f.symbols, symbol{record: f.keep(r)}), append(f.values, slot{})
	case asmRecord:
		f.fail("module-level assembly is not supported")
	case oldAliasRecord, ifuncRecord:
		f.fail("an ifunc, or an alias from before LLVM 3.8, is not supported")
	}
}

func (f *File) moduleBlock(id uint64, s *stock) {
	switch id {
	case blockInfoBlock:
		f.blockInfo()
	case typesBlock:
		f.records(id, func(r *record) { s.types = append(s.types, f.keep(r)) })
	case attributeGroupBlock:
		f.records(id, f.noteGroup)
	case attributeListBlock:
		f.records(id, func(r *record) { f.lists = append(f.lists, attributeList{record: f.keep(r)}) })
	case constantsBlock:
		f.noteConstants()
	case metadataBlock, metadataKindsBlock:
		f.records(id, f.noteMetadata)
	case bundleTagsBlock:
		f.records(id, func(r *record) { f.bundleTags = append(f.bundleTags, stringOf(r.ops)) })
	case scopeNamesBlock:
		f.records(id, func(r *record) { f.scopes = append(f.scopes, stringOf(r.ops)) })
	case functionBlock:
		s.bodies = append(s.bodies, f.bit)
		f.skip()
	case namesBlock:
		if f.hasStrings {
			f.skip()
		} else {
			f.records(id, f.oldName)
		}
	default:
		f.skip()
	}
}

// oldName reads the name of a global from where it was until LLVM 4.
func (f *File) oldName(r *record) {
	const withOffset = 3
	s := element(f, f.symbols, f.operand(r), "global")
	if r.code == withOffset {
		f.operand(r)
	}
	s.name = stringOf(r.ops)
}

// placeBodies hands the bodies out to the functions that have one, in order.
func (f *File) placeBodies(bodies []uint64) {
	isDeclaration := 2
	if f.hasStrings {
		isDeclaration += 2
	}
	for i := range f.symbols {
		if s := &f.symbols[i]; s.code == functionRecord && *element(f, s.ops, uint64(isDeclaration), "field") == 0 {
			s.body, bodies = *element(f, bodies, 0, "body"), bodies[1:]
		}
	}
}

// nameSymbols takes the names of globals and comdats from the string table, which follows the module.
func (f *File) nameSymbols() {
	name := func(r *record) string {
		offset, size := f.operand(r), f.operand(r)
		f.check(offset <= uint64(len(f.strings)) && size <= uint64(len(f.strings))-offset, "a name is missing, so the file may be truncated")
		return f.strings[offset:][:size]
	}
	for i := 0; i < len(f.symbols) && f.hasStrings; i++ {
		f.symbols[i].name = name(&f.symbols[i].record)
	}
	selections := []string{"any", "any", "exactmatch", "largest", "nodeduplicate", "samesize"}
	for _, r := range f.comdats {
		var c ir.Comdat
		if f.hasStrings {
			c.Name = name(&r)
		}
		if c.Selection = *element(f, selections, f.operand(&r), "kind of comdat"); !f.hasStrings {
			c.Name = stringOf(f.operands(&r))
		}
		f.Module.Comdats = append(f.Module.Comdats, c)
	}
}
