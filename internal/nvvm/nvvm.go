// Package nvvm is the table of NVIDIA's intrinsics.
//
// Nearly every one of them is a name for one PTX instruction, so the table treats it as inline assembly
// that has a name: the back end prints the template, and the interpreter hands it to the PTX emulator.
// Passes see only a few ops, which say what effects an intrinsic has; Aux says which one it is.
package nvvm

import (
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// Prefix begins the name of every intrinsic.
const Prefix = "llvm.nvvm."

// An Intrinsic is a family in the table, counted from 1, and above that the choice made for each of
// the alternatives in its name. Zero is none.
type Intrinsic uint64

const familyBits, choiceBits = 16, 4

// A family is the intrinsics whose names match a pattern.
//
// In the name, <a|b> is a choice. In the other strings <1> repeats the first choice, and <1:c|d> is c
// where that was a, and d where it was b.
type family struct {
	name string

	// The results, a colon and the parameters, as the letters in typeOf. Several results are a struct.
	// A final * says that the name ends in the type of the first argument.
	signature string

	// $0 is the first result, and the arguments follow the results. An opcode alone takes all of these in
	// order, and @ stands for the state space of the first argument. If this is empty, op is a generic one.
	ptx string

	op          ir.Op
	sm, version uint8 // the least chip and version of PTX, where sm_75's will not do
}

// Lookup returns the intrinsic of that full name, or 0.
func Lookup(name string) Intrinsic {
	if name, ok := strings.CutPrefix(name, Prefix); ok {
		for i := range families {
			f := &families[i]
			if choices, ok := match(f.name, name, strings.HasSuffix(f.signature, "*")); ok {
				return choices<<familyBits | Intrinsic(i+1)
			}
		}
	}
	return 0
}

func match(pattern, name string, overloaded bool) (choices Intrinsic, ok bool) {
	literal, rest, hasChoice := strings.Cut(pattern, "<")
	if name, ok = strings.CutPrefix(name, literal); !ok || !hasChoice {
		return 0, ok && (name == "" || overloaded && strings.HasPrefix(name, ".p"))
	}
	alternatives, rest, _ := strings.Cut(rest, ">")
	var choice Intrinsic
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if tail, ok := strings.CutPrefix(name, alternative); ok {
			if later, ok := match(rest, tail, overloaded); ok {
				return later<<choiceBits | choice, true
			}
		}
		choice++
	}
	return 0, false
}

// All returns every intrinsic.
func All() (all []Intrinsic) {
	for i := range families {
		members := []Intrinsic{Intrinsic(i + 1)}
		for group, text := range strings.Split(families[i].name, "<")[1:] {
			for choice, first := 1, members; choice <= strings.Count(text, "|"); choice++ {
				for _, in := range first {
					members = append(members, in|Intrinsic(choice)<<(familyBits+group*choiceBits))
				}
			}
		}
		all = append(all, members...)
	}
	return all
}

// Of returns the intrinsic that an instruction calls, or 0.
func Of(v *ir.Value) Intrinsic {
	if ir.OpWorkitemIDX <= v.Op && v.Op <= ir.OpWorkgroupIDZ || ir.OpGroupSizeX <= v.Op && v.Op <= ir.OpPTXMemory {
		return Intrinsic(v.Aux)
	}
	return 0
}

func (in Intrinsic) family() *family { return &families[in%(1<<familyBits)-1] }

// Op returns the op and the Aux of a call. Old names for generic operations give those, and no Aux.
func (in Intrinsic) Op() (op ir.Op, aux uint64) {
	f := in.family()
	if f.ptx == "" {
		return f.op, 0
	}
	return f.op, uint64(in)
}

// String returns the name, without the type in which it may end.
func (in Intrinsic) String() string { return string(in.expand([]byte(Prefix), in.family().name)) }

// Overloads is like ir.Op.Overloads.
func (in Intrinsic) Overloads() string {
	if strings.HasSuffix(in.family().signature, "*") {
		return "0"
	}
	return ""
}

// Needs returns the least chip that has the intrinsic, and the least version of PTX times 10.
func (in Intrinsic) Needs() (sm, version int) { return int(in.family().sm), int(in.family().version) }

func (in Intrinsic) expand(buf []byte, pattern string) []byte {
	for group := 0; ; group++ {
		literal, rest, found := strings.Cut(pattern, "<")
		if buf = append(buf, literal...); !found {
			return buf
		}
		alternatives, rest, _ := strings.Cut(rest, ">")
		if len(alternatives) == 1 || alternatives[1] == ':' {
			group, alternatives = int(alternatives[0]-'1'), alternatives[min(2, len(alternatives)):]
		}
		if alternatives == "" {
			alternatives = piece(piece(in.family().name, "<", group+1), ">", 0)
		}
		buf, pattern = append(buf, piece(alternatives, "|", int(in>>(familyBits+group*choiceBits)%(1<<choiceBits)))...), rest
	}
}

// piece returns the nth of the parts of s between separators.
func piece(s, separator string, n int) string {
	for range n {
		_, s, _ = strings.Cut(s, separator)
	}
	s, _, _ = strings.Cut(s, separator)
	return s
}

// appendPTX appends the PTX of a call, as the text of inline assembly: $0 and on are the results, or the
// fields of a struct, and then the arguments. An i1 is a predicate, and a pair of halves has 32 bits.
func appendPTX(buf []byte, types *ir.Types, call *ir.Value) []byte {
	in := Of(call)
	opcode, operands, explicit := strings.Cut(in.family().ptx, " ")
	opcode, rest, hasSpace := strings.Cut(opcode, "@")
	if buf = in.expand(buf, opcode); hasSpace {
		buf = in.expand(append(buf, StateSpace(call.Args[0].Type.Space())...), rest)
	}
	switch {
	case opcode == "{":
		return in.expand(append(buf, ' '), operands)
	case explicit:
		return append(in.expand(append(buf, ' '), operands), ';')
	}
	for i, separator := 0, " $"; i < len(Results(types, call.Type))+len(call.Args); i, separator = i+1, ", $" {
		buf = strconv.AppendInt(append(buf, separator...), int64(i), 10)
	}
	return append(buf, ';')
}

// StateSpace returns PTX's modifier for an address space. A generic one has none, nor has one that PTX lacks.
func StateSpace(s ir.Space) string {
	switch s {
	case ir.GlobalSpace:
		return ".global"
	case ir.Shared:
		return ".shared"
	case ir.Constant:
		return ".const"
	case ir.Private:
		return ".local"
	case ir.KernelParams:
		return ".param"
	}
	return ""
}
