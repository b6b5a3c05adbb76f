package bitcode

import (
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/ir"
)

// A debugField says which operand holds a field of a debug node. It is a number, or an id plus one.
type debugField struct {
	key      string
	operand  int
	isNumber bool
}

// debugNodes are those that lead from an instruction to its line, function and file, and from a function to its unit and
// the names of its parameters. The rest are dropped.
var debugNodes = [...]struct {
	name   string
	fields []debugField
}{
	locationNode: {"DILocation", []debugField{{"line", 1, true}, {"column", 2, true}, {"scope", 3, false}, {"inlinedAt", 4, false}}},
	16:           {"DIFile", []debugField{{"filename", 1, false}, {"directory", 2, false}}},
	20:           {"DICompileUnit", []debugField{{"file", 2, false}}},
	subprogramNode: {"DISubprogram", []debugField{
		{"name", 2, false}, {"linkageName", 3, false}, {"file", 4, false}, {"line", 5, true}, {"unit", 12, false}, {"retainedNodes", 15, false},
	}},
	22: {"DILexicalBlock", []debugField{{"scope", 1, false}, {"file", 2, false}, {"line", 3, true}, {"column", 4, true}}},
	23: {"DILexicalBlockFile", []debugField{{"scope", 1, false}, {"file", 2, false}, {"discriminator", 3, true}}},
	28: {"DILocalVariable", []debugField{{"name", 2, false}, {"arg", 6, true}}},
}

// isDropped reports whether a node is debug information that is not kept. LLVM would refuse the part that
// is, so a module that is to be written has none.
func (f *File) isDropped(id uint64) bool {
	code := element(f, f.nodes, id, "metadata").code
	return code > distinctNode && (f.build.KeepSpelling || code >= uint64(len(debugNodes)) || debugNodes[code].name == "")
}

func (f *File) fillDebugNode(m *ir.Meta, code uint64, ops []uint64) {
	const hasNewLayout, unmovedFields = 1 << 2, 4 // of a subprogram, since LLVM 8
	fields := debugNodes[code].fields
	if code == subprogramNode && *element(f, ops, 0, "field")&hasNewLayout == 0 {
		fields = fields[:unmovedFields]
	}
	m.Kind, m.Text = ir.MetaSpecialized, debugNodes[code].name
	for _, field := range fields {
		n := *element(f, ops, uint64(field.operand), "field")
		if field.isNumber {
			m.Keys, m.Operands = append(m.Keys, field.key), append(m.Operands, &ir.Meta{Kind: ir.MetaLiteral, Text: strconv.FormatUint(n, 10)})
		} else if n != 0 {
			m.Keys, m.Operands = append(m.Keys, field.key), append(m.Operands, f.shell(n-1))
		}
	}
}

// locate gives the last instruction the place in the source that a record names, or else the last one again.
func (f *File) locate(r *record) {
	if f.build.KeepSpelling || len(f.instructions) == 0 {
		return
	}
	if r.code == locationRecord {
		m := new(ir.Meta)
		f.fillDebugNode(m, locationNode, []uint64{0, f.operand(r), f.operand(r), f.operand(r), f.operand(r)})
		f.fillShells()
		f.location = f.build.NewNotes(ir.Notes{Attachments: ir.Attachments{{Kind: "dbg", Node: m}}})
	}
	if v := f.instructions[len(f.instructions)-1]; v != nil && v.Notes == nil {
		v.Notes = f.location
	} else if v != nil && f.location != nil {
		notes := f.build.OwnNotes(v)
		notes.Attachments = slices.Concat(f.location.Attachments, notes.Attachments)
	}
}
