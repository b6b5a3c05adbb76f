package bitcode

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// withNumber gives an attribute its argument. Some that are a number in bitcode are words in the IR, as in text.
func (f *File) withNumber(a ir.Attr, n uint64) ir.Attr {
	switch a.Key {
	case "memory":
		a.Value = memoryEffects(n, f.release())
	case "captures":
		const returned = 15
		if a.Value = setWords(captureWords, n>>4, ", "); n>>4 == 0 && n != 0 {
			a.Value = "ret: " + setWords(captureWords, n&returned, ", ")
		} else if n>>4 != n&returned {
			a.Value += ", ret: " + setWords(captureWords, n&returned, ", ")
		}
	case "nofpclass":
		a.Value = setWords(classWords, n, " ")
	case "allocsize":
		if a.Value = strconv.FormatUint(n>>32, 10); uint32(n) != math.MaxUint32 {
			a.Value += "," + strconv.FormatUint(n&math.MaxUint32, 10)
		}
	case "uwtable":
		if n == 1 {
			a.Value = "sync"
		}
	default:
		a.Int = n
	}
	return a
}

// A subset is a word for some bits of a set. A word for several comes before those for its parts.
type subset struct {
	word string
	bits uint64
}

var (
	captureWords = []subset{{"address", 3}, {"address_is_null", 1}, {"provenance", 12}, {"read_provenance", 4}}
	classWords   = []subset{
		{"all", 1023}, {"nan", 3}, {"snan", 1}, {"qnan", 2}, {"inf", 516}, {"ninf", 4}, {"pinf", 512}, {"zero", 96}, {"nzero", 32},
		{"pzero", 64}, {"sub", 144}, {"nsub", 16}, {"psub", 128}, {"norm", 264}, {"nnorm", 8}, {"pnorm", 256},
	}
)

func setWords(subsets []subset, set uint64, separator string) string {
	var words []string
	for _, s := range subsets {
		if set&s.bits == s.bits {
			words, set = append(words, s.word), set&^s.bits
		}
	}
	if words == nil {
		return "none"
	}
	return strings.Join(words, separator)
}

// memoryEffects spells two bits for each kind of memory, of which releases have added more.
func memoryEffects(n uint64, release int) string {
	const other = "other"
	places := []string{"argmem", "inaccessiblemem", "errnomem", other, "target_mem0", "target_mem1"}
	if version := n >> 56; version == 0 {
		places = []string{"argmem", "inaccessiblemem", other}
	} else if release < 22 {
		places = places[:4]
	}
	access := func(place int) string { return [...]string{"none", "read", "write", "readwrite"}[n>>(2*place)&3] }
	var effects []string
	usual := access(slices.Index(places, other))
	for i, place := range places {
		if access(i) != usual {
			effects = append(effects, place+": "+access(i))
		}
	}
	if usual != "none" || effects == nil {
		effects = slices.Insert(effects, 0, usual)
	}
	return strings.Join(effects, ", ")
}
