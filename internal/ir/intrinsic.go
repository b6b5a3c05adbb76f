package ir

import (
	"strconv"
	"strings"
)

// FindIntrinsic returns the op that a function's name stands for, or OpInvalid. The types at the end of the
// name are not compared with anything, so they may be missing, old or loose, as in llvm.exp2.half.
func FindIntrinsic(name string) Op {
	found := OpInvalid
	for op := OpVAArg + 1; op < NumOps; op++ {
		info := &ops[op]
		if info.name == name {
			return op
		}
		if info.overloads != "" && IsOverloadOf(name, info.name) && (found == OpInvalid || len(info.name) > len(found.String())) {
			found = op
		}
	}
	return found
}

// IsOverloadOf reports whether a name is base, followed by nothing but types.
func IsOverloadOf(name, base string) bool {
	if len(name) > len(base) && name[len(base)] != '.' {
		return false
	}
	suffix, ok := strings.CutPrefix(name, base)
	for ok && suffix != "" {
		piece, _, _ := strings.Cut(suffix[1:], ".")
		suffix = suffix[1+len(piece):]
		letters := piece[:max(strings.IndexAny(piece, "0123456789"), 0)]
		if letters == "p" || letters == "sl_i" || letters == "sl_f" || strings.HasPrefix(piece, "s_") {
			return true // the names of structs have dots
		}
		switch letters {
		case "i", "f", "bf", "v", "a":
		default:
			ok = piece == "half" || piece == "bfloat" || piece == "float" || piece == "double" || piece == "ptr"
		}
	}
	return ok
}

// Mangle returns the types at the end of an intrinsic's name, given its overloads and its result followed by
// its parameters. Each pointer's part ends in pointee.
func (ts *Types) Mangle(overloads string, signature []Type, pointee string) string {
	name := ""
	for _, which := range overloads {
		t := signature[0]
		if which == 's' {
			t = ts.ElemAt(t, 1)
		} else if which != 'r' {
			t = signature[1+which-'0']
		}
		name += "." + ts.mangled(t, pointee)
	}
	return name
}

func (ts *Types) mangled(t Type, pointee string) string {
	if t.IsVector() {
		return "v" + strconv.Itoa(t.Lanes()) + ts.mangled(t.Elem(), pointee)
	}
	switch t.Kind() {
	case KindFloat, KindOpaque:
		return "f" + strconv.Itoa(t.Bits())
	case KindBFloat:
		return "bf16"
	case KindPointer:
		return "p" + strconv.Itoa(int(t.Space())) + pointee
	case KindArray:
		return "a" + strconv.Itoa(ts.NumElems(t)) + ts.mangled(ts.ElemAt(t, 0), pointee)
	case KindStruct:
		c := ts.Composite(t)
		if c.Name != "" {
			return "s_" + c.Name + "s"
		}
		name := "sl_"
		for _, field := range c.Elems {
			name += ts.mangled(field, pointee)
		}
		return name + "s"
	}
	return ts.String(t)
}

// IsMemIntrinsic reports whether the op is memcpy, memmove or memset, whose last argument became a flag.
func (op Op) IsMemIntrinsic() bool { return OpMemCpy <= op && op <= OpMemSet }
