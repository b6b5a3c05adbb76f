package bitcode

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/slab"
)

type attributes struct {
	groups map[uint64]*attributeGroup
	lists  []attributeList
}

// An attributeGroup holds the attributes of one place: a function, its result or a parameter.
type attributeGroup struct {
	record
	place uint64 // 0 for the result, then the parameters
	attrs ir.Attrs
}

const functionPlace = math.MaxUint32

// An attributeList names the groups of a function or a call.
type attributeList struct {
	record
	made *ir.Interface
}

// attributeNames are by number. Those left out only promise, and are dropped.
var attributeNames = [...]string{
	1: "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
	11: "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone",
	21: "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret", "sanitize_address",
	31: "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull", "jumptable",
	41: "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly", "swiftself", "swifterror", "norecurse",
	49: "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp",
	60: "immarg", "willreturn", "nofree", "nosync",
	65: "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref", "mustprogress", "nocallback", "hot", "noprofile",
	77: "elementtype", "disable_sanitizer_instrumentation",
	80: "allocalign", "allocptr",
	86: "memory", "nofpclass", "optdebug", "writable",
	91: "dead_on_unwind", "range",
	94: "initializes",
	99: "noext", "nodivergencesource",
	102: "captures", "dead_on_return",
	105: "nocreateundeforpoison",
}

// The forms of an attribute.
const (
	bareAttribute = iota
	numberAttribute
	_
	keyAttribute
	keyValueAttribute
	untypedAttribute
	typeAttribute
	rangeAttribute
	rangesAttribute
)

func (f *File) noteGroup(r *record) {
	if f.groups == nil {
		f.groups = map[uint64]*attributeGroup{}
	}
	id, place := f.operand(r), f.operand(r)
	f.groups[id] = &attributeGroup{record: f.keep(r), place: place}
}

// attributeList returns one by its number plus one. The parameters' types complete a byval from before LLVM 9.
func (f *File) attributeList(n uint64, params []uint64) ir.Interface {
	const current, mostParams = 2, 1 << 16
	if n == 0 {
		return ir.Interface{}
	}
	list := element(f, f.lists, n-1, "list of attributes")
	if list.made == nil {
		f.check(list.code == current, "attributes have a form from before LLVM 3.3")
		list.made = new(ir.Interface)
		for _, id := range list.ops {
			group := f.groups[id]
			f.check(group != nil && (group.place < mostParams || group.place == functionPlace), "a group of attributes is wrong")
			switch attrs := f.groupAttrs(group); group.place {
			case functionPlace:
				list.made.Attrs = attrs
			case 0:
				list.made.Result = attrs
			default:
				list.made.Params = slab.Extended(list.made.Params, int(group.place))
				list.made.Params[group.place-1] = attrs
			}
		}
	}
	if f.Module.TypedPointers {
		return f.withPointees(*list.made, params)
	}
	return *list.made
}

func (f *File) withPointees(face ir.Interface, params []uint64) ir.Interface {
	lacksType := func(a ir.Attr) bool {
		return !a.Quoted && a.Type == ir.Void && (a.Key == "byval" || a.Key == "sret" || a.Key == "inalloca")
	}
	for i, attrs := range face.Params[:min(len(params), len(face.Params))] {
		if at := slices.IndexFunc(attrs, lacksType); at >= 0 {
			face.Params = slices.Clone(face.Params)
			face.Params[i] = slices.Clone(attrs)
			face.Params[i][at].Type = f.pointee(params[i])
		}
	}
	return face
}

func (f *File) groupAttrs(g *attributeGroup) ir.Attrs {
	if len(g.ops) == 0 {
		return g.attrs
	}
	for len(g.ops) > 0 {
		if a := f.attribute(&g.record); a.Key == "nocapture" && !a.Quoted {
			g.attrs = append(g.attrs, intake.NoCapture)
		} else if a.Key != "" {
			g.attrs = append(g.attrs, a)
		}
	}
	if g.place == functionPlace {
		g.attrs = intake.UpgradeFuncAttrs(g.attrs)
	}
	g.attrs = slices.Clip(g.attrs)
	return g.attrs
}

func (f *File) attribute(r *record) (a ir.Attr) {
	form := f.operand(r)
	if form == keyAttribute || form == keyValueAttribute {
		if a.Key, a.Quoted = f.terminated(r), true; form == keyValueAttribute {
			a.Value = f.terminated(r)
		}
		return a
	}
	if n := f.operand(r); n < uint64(len(attributeNames)) {
		a.Key = attributeNames[n]
	} else if f.release() > newestRelease { // it may do more than promise
		f.fail("the attribute with code %d is not supported", n)
	}
	switch form {
	case bareAttribute, untypedAttribute:
	case numberAttribute:
		a = f.withNumber(a, f.operand(r))
	case typeAttribute:
		a.Type = f.typ(f.operand(r))
	case rangeAttribute:
		bits := f.operand(r)
		if a.Int, a.End = f.bounds(r, bits); bits-1 >= 64 {
			return ir.Attr{}
		}
		a.Type = ir.Int(int(bits))
		a.Int, a.End = a.Int&a.Type.Mask(), a.End&a.Type.Mask()
	case rangesAttribute:
		var ranges []string
		for count, bits := f.operand(r), f.operand(r); count > 0; count-- {
			low, high := f.bounds(r, bits)
			ranges = append(ranges, fmt.Sprintf("(%d, %d)", int64(low), int64(high)))
		}
		a.Value = strings.Join(ranges, ", ")
	default:
		f.malformed("an attribute has an unknown form")
	}
	f.check(a.Key != "align" || a.Int-1 < 1<<32 && a.Int&(a.Int-1) == 0, "an alignment is no power of two")
	return a
}

// terminated consumes a string that ends in a zero.
func (f *File) terminated(r *record) string {
	end := slices.Index(r.ops, 0)
	f.check(end >= 0, "a string has no end")
	s := stringOf(r.ops[:end])
	r.ops = r.ops[end+1:]
	return s
}

// bounds consumes a range. Of one that is wider than 64 bits it returns nothing.
func (f *File) bounds(r *record, bits uint64) (low, high uint64) {
	if bits <= 64 {
		return signed(f.operand(r)), signed(f.operand(r))
	}
	counts := f.operand(r)
	for range counts>>32 + counts&math.MaxUint32 {
		f.operand(r)
	}
	return 0, 0
}
