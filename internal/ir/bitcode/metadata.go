package bitcode

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// The records of metadata. Most of the others are nodes of debug information.
const (
	oldStringNode    = 1
	valueNode        = 2
	tupleNode        = 3
	metadataName     = 4
	distinctNode     = 5
	kindRecord       = 6
	locationNode     = 7
	namedNodes       = 10
	subprogramNode   = 21
	stringsRecord    = 35
	globalAttachment = 36
	indexOffset      = 38
	indexRecord      = 39
)

type metadata struct {
	nodes       []node // the module's, then those of the function in hand
	moduleNodes int
	unfilled    []uint64
	kinds       map[uint64]string
	named       []record // a name and its nodes, in turn
	notes       map[[4]attachmentKey]*ir.Notes
}

type node struct {
	record
	made *ir.Meta
}

type attachmentKey struct {
	kind uint64
	node *ir.Meta
}

func (f *File) noteMetadata(r *record) {
	switch r.code {
	case kindRecord:
		if f.kinds == nil {
			f.kinds = make(map[uint64]string, 64)
		}
		id := f.operand(r)
		f.kinds[id] = stringOf(r.ops)
	case metadataName, namedNodes:
		f.named = append(f.named, f.keep(r))
	case globalAttachment:
		s := element(f, f.symbols, f.operand(r), "global")
		s.attachments = f.keep(r).ops
	case stringsRecord:
		f.noteStrings(r)
	case indexOffset, indexRecord:
	case oldStringNode:
		f.nodes = append(f.nodes, node{record: record{code: oldStringNode, blob: bytesOf(r.ops)}})
	default:
		n := node{record: f.keep(r)}
		if r.code == locationNode && len(n.ops) > 3 {
			n.ops[3]++ // unlike all other references, its scope cannot be null
		}
		f.nodes = append(f.nodes, n)
	}
}

// noteStrings splits a blob that holds the lengths of strings and then their bytes.
func (f *File) noteStrings(r *record) {
	count, offset := f.operand(r), f.operand(r)
	f.check(offset <= uint64(len(r.blob)), "the strings of metadata are missing")
	lengths, text := stream{source: f.source, data: r.blob[:offset]}, r.blob[offset:]
	for range count {
		n := lengths.variable(6)
		f.check(n <= uint64(len(text)), "the strings of metadata are missing")
		f.nodes, text = append(f.nodes, node{record: record{code: oldStringNode, blob: text[:n]}}), text[n:]
	}
}

// node returns metadata with all that it refers to, or nil if it is dropped.
func (f *File) node(id uint64) *ir.Meta {
	m := f.shell(id)
	f.fillShells()
	return m
}

// shell returns metadata that fillShells may yet have to fill in. Chains of nodes can be as long as the file.
func (f *File) shell(id uint64) *ir.Meta {
	if f.isDropped(id) {
		return nil
	}
	n := &f.nodes[id]
	if n.code == valueNode && (len(n.ops) < 2 || n.ops[1] >= uint64(f.moduleValues)) {
		return nil // a local value, for a debug intrinsic
	}
	if n.made == nil {
		n.made, f.unfilled = new(ir.Meta), append(f.unfilled, id)
	}
	return n.made
}

func (f *File) fillShells() {
	for len(f.unfilled) > 0 {
		n := &f.nodes[f.unfilled[len(f.unfilled)-1]]
		f.unfilled = f.unfilled[:len(f.unfilled)-1]
		switch m := n.made; n.code {
		case oldStringNode:
			m.Kind, m.Text = ir.MetaString, aliased(n.blob)
		case valueNode:
			owner := f.build.Func
			f.build.Func = f.Module.Constants
			*m = f.build.MetaValue(f.constant(n.ops[1]))
			f.build.Func = owner
		case tupleNode, distinctNode:
			m.Distinct, m.Operands = n.code == distinctNode, make([]*ir.Meta, 0, len(n.ops))
			for _, id := range n.ops {
				if id == 0 {
					m.Operands = append(m.Operands, nil)
				} else if !f.isDropped(id - 1) {
					m.Operands = append(m.Operands, f.shell(id-1))
				}
			}
		default:
			f.fillDebugNode(m, n.code, n.ops)
		}
	}
}

func (f *File) namedMetadata() {
	for i := 0; i+1 < len(f.named); i += 2 {
		named := ir.NamedMeta{Name: stringOf(f.named[i].ops)}
		f.check(f.named[i].code == metadataName && f.named[i+1].code == namedNodes, "named metadata is out of order")
		for _, id := range f.named[i+1].ops {
			if m := f.node(id); m != nil {
				named.Nodes = append(named.Nodes, m)
			}
		}
		if named.Name != "llvm.dbg.cu" {
			f.Module.NamedMeta = append(f.Module.NamedMeta, named)
		}
	}
}

// attachmentList makes one from kinds and nodes in turn.
func (f *File) attachmentList(pairs []uint64) (list ir.Attachments) {
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		f.check(f.kinds[pairs[0]] != "", "there is no such kind of metadata")
		if m := f.node(pairs[1]); m != nil {
			list = append(list, ir.Attachment{Kind: f.kinds[pairs[0]], Node: m})
		}
	}
	return list
}

// attach reads the attachments of the function in hand or of one of its instructions, which share equal ones.
func (f *File) attach(r *record) {
	if len(r.ops)%2 == 0 {
		f.build.Attachments = f.attachmentList(r.ops)
		return
	}
	v := *element(f, f.instructions, f.operand(r), "instruction")
	var key [4]attachmentKey
	switch {
	case v == nil:
	case v.Notes != nil || len(r.ops) > 2*len(key):
		notes := f.build.OwnNotes(v)
		notes.Attachments = slices.Concat(notes.Attachments, f.attachmentList(r.ops))
	default:
		for i := range len(r.ops) / 2 {
			key[i] = attachmentKey{r.ops[2*i], f.node(r.ops[2*i+1])}
		}
		if v.Notes = f.notes[key]; v.Notes == nil {
			if f.notes == nil {
				f.notes = map[[4]attachmentKey]*ir.Notes{}
			}
			v.Notes = f.build.NewNotes(ir.Notes{Attachments: f.attachmentList(r.ops)})
			f.notes[key] = v.Notes
		}
	}
}
