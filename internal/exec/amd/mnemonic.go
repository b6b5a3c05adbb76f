package amd

import (
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// A mnemonic is the name of an instruction, taken apart. Semantics are found by the stem, so that
// v_min_i16, v_pk_min_u16 and s_min_i32 share theirs.
type mnemonic struct {
	stem   string // what is left without the unit, "pk" and the types
	packed bool
	result numberType // the first type in the name
	source numberType // the last
}

// A numberType is a word such as i16 in a mnemonic.
type numberType struct {
	kind byte // b, u, i or f
	bits uint8
}

// typeNamed returns the type that a word stands for, or zero.
func typeNamed(word string) numberType {
	if len(word) < 2 || !strings.Contains("buif", word[:1]) || word[1] > '9' {
		return numberType{}
	}
	bits, _ := strconv.Atoi(word[1:])
	return numberType{word[0], uint8(bits)}
}

func parseMnemonic(op isa.Op) (name mnemonic) {
	words := strings.Split(op.String(), "_")[1:]
	stem := words[:0]
	for i, word := range words {
		switch t := typeNamed(word); {
		case i == 0 && word == "pk":
			name.packed = true
		case i == 0 && (word == "s" || word == "accvgpr"): // these say only where the operands are
		case t.kind == 0:
			stem = append(stem, word)
		default:
			if name.source = t; name.result.kind == 0 {
				name.result = t
			}
		}
	}
	name.stem = strings.Join(stem, "_")
	return name
}

// A row gives the semantics of the instructions that have one of its stems.
type row[F any] struct {
	stems string // separated by spaces
	fn    F
}

func lookUp[F any](table []row[F], stem string) (fn F, found bool) {
	for _, r := range table {
		if hasWord(r.stems, stem) {
			return r.fn, true
		}
	}
	return fn, false
}

func hasWord(words, word string) bool {
	if !strings.Contains(words, word) {
		return false
	}
	for w := range strings.SplitSeq(words, " ") {
		if w == word {
			return true
		}
	}
	return false
}
