package bitcode

import (
	"math"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// The records of types.
const (
	typeCount         = 1
	opaqueStructType  = 6
	integerType       = 7
	typedPointerType  = 8
	arrayType         = 11
	vectorType        = 12
	x86Type           = 13
	fp128Type         = 14
	ppcType           = 15
	literalStructType = 18
	structName        = 19
	namedStructType   = 20
	functionType      = 21
	pointerType       = 25
)

var plainTypes = [...]ir.Type{2: ir.Void, 3: ir.F32, 4: ir.F64, 5: ir.Label, 10: ir.F16, 16: ir.Metadata, 22: ir.Token, 23: ir.BF16}

type typeEntry struct {
	typ    ir.Type
	isMade bool
	parts  []uint64 // the ids of a function's result and parameters, or of what a typed pointer points to
	weight treeWeight
}

// A treeWeight measures a type or a constant as if it were written out. In bitcode, a few records that each
// use the one before twice describe a tree that nothing could walk.
type treeWeight struct{ size, depth int32 }

func (f *File) addBranch(tree *treeWeight, branch treeWeight) {
	const heaviest = 1 << 24
	tree.size, tree.depth = tree.size+branch.size+1, max(tree.depth, branch.depth+1)
	if tree.size > heaviest || tree.depth > ir.MaxNesting {
		f.fail("a type or a constant is too large or is nested more than %d levels deep", ir.MaxNesting)
	}
}

func (f *File) typ(id uint64) ir.Type {
	e := element(f, f.types, id, "type")
	f.check(e.isMade, "a type is used before it is defined")
	return e.typ
}

func (f *File) pointer(space uint64) ir.Type {
	f.check(space <= ir.MaxSpace, "an address space is too large")
	return f.Module.Types.Pointer(ir.Space(space))
}

func (f *File) pointee(id uint64) ir.Type {
	f.check(f.typ(id).IsPointer() && len(f.types[id].parts) == 1, "a typed pointer is expected")
	return f.typ(f.types[id].parts[0])
}

// pointeeText spells what a typed pointer points to, if that is numbers or pointers to them.
func (f *File) pointeeText(id uint64) string {
	stars := ""
	for depth := 0; depth < ir.MaxNesting && f.typ(id).IsPointer() && len(f.types[id].parts) == 1; depth++ {
		id = f.types[id].parts[0]
		t := f.typ(id)
		if t.IsInt() || t.IsFloat() {
			return f.Module.Types.String(t) + stars
		}
		stars = strings.TrimPrefix(f.Module.Types.String(t), "ptr") + "*" + stars
	}
	return ""
}

// functionType returns the id of a function type, given that or the id of a pointer to it.
func (f *File) functionType(id uint64) uint64 {
	if f.typ(id).IsPointer() && f.pointee(id).Kind() == ir.KindFunc {
		return f.types[id].parts[0]
	}
	f.check(f.typ(id).Kind() == ir.KindFunc, "a function type is expected")
	return id
}

// makeTypes makes the named structs first, since only they can be used before their record.
func (f *File) makeTypes(records []record) {
	f.types = make([]typeEntry, 0, len(records))
	name, unnamed, defining := "", 0, records[:0]
	for _, r := range records {
		switch r.code {
		case typeCount:
			continue
		case structName:
			name = stringOf(r.ops)
			continue
		case opaqueStructType, namedStructType:
			if name == "" {
				name, unnamed = strconv.Itoa(unnamed), unnamed+1
			}
			f.types = append(f.types, typeEntry{typ: f.Module.Types.Named(name), isMade: true})
		default:
			f.types = append(f.types, typeEntry{})
		}
		name, defining = "", append(defining, r)
	}
	for i := range defining {
		e := &f.types[i]
		e.typ = f.makeType(e, &defining[i])
		e.isMade = true
	}
}

func (f *File) makeType(e *typeEntry, r *record) ir.Type {
	types := &f.Module.Types
	switch r.code {
	case integerType:
		bits := f.operand(r)
		if bits-1 >= ir.MaxIntBits {
			f.fail("an integer type must have from 1 to %d bits", ir.MaxIntBits)
		}
		return ir.Int(int(bits))
	case typedPointerType:
		e.parts, f.Module.TypedPointers = []uint64{f.operand(r)}, true
		return f.pointer(r.optional())
	case pointerType:
		return f.pointer(f.operand(r))
	case arrayType:
		n := f.operand(r)
		f.check(n <= math.MaxInt64 && len(r.ops) == 1, "an array type is wrong")
		return types.Array(f.members(&e.weight, r.ops)[0], n)
	case vectorType:
		lanes, elem := f.operand(r), f.typ(f.operand(r))
		if r.optional() != 0 || lanes-1 >= ir.MaxLanes || elem.Bits() == 0 || elem.IsVector() {
			f.fail("a vector of %d x %s is not supported", lanes, elem)
		}
		return ir.Vector(elem, int(lanes))
	case literalStructType:
		packed := f.operand(r) != 0
		return types.Struct(f.members(&e.weight, r.ops), packed)
	case namedStructType:
		c := types.Composite(e.typ)
		c.Packed, c.Bodiless = f.operand(r) != 0, false
		c.Elems = f.members(&treeWeight{}, r.ops)
		return e.typ
	case opaqueStructType:
		return e.typ
	case functionType:
		return f.signature(e, r)
	case x86Type:
		return types.Opaque("x86_fp80", 80)
	case fp128Type:
		return types.Opaque("fp128", 128)
	case ppcType:
		return types.Opaque("ppc_fp128", 128)
	}
	if r.code >= uint64(len(plainTypes)) || plainTypes[r.code] == ir.Void && r.code != 2 {
		f.fail("the type with code %d is not supported", r.code)
	}
	return plainTypes[r.code]
}

func (f *File) typeList(weight *treeWeight, ids []uint64) []ir.Type {
	list := make([]ir.Type, len(ids))
	for i, id := range ids {
		list[i] = f.typ(id)
		f.addBranch(weight, f.types[id].weight)
	}
	return list
}

func (f *File) members(weight *treeWeight, ids []uint64) []ir.Type {
	list := f.typeList(weight, ids)
	for _, t := range list {
		f.check(intake.CanBeMember(t), "an aggregate has a member of a wrong type")
	}
	return list
}

func (f *File) signature(e *typeEntry, r *record) ir.Type {
	variadic := f.operand(r) != 0
	signature := f.typeList(&e.weight, r.ops)
	f.check(len(signature) > 0, "a function type has no result")
	for i, t := range signature {
		f.check(t.Kind() != ir.KindFunc && t != ir.Label && (t != ir.Void || i == 0), "a function type is wrong")
	}
	e.parts = r.ops
	return f.Module.Types.Func(signature, variadic)
}
