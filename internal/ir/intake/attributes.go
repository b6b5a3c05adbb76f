package intake

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// NoCapture is the attribute that was spelled nocapture until LLVM 20.
var NoCapture = ir.Attr{Key: "captures", Value: "none"}

// memoryWords are the attributes of functions that memory(...) replaced in LLVM 16.
var memoryWords = [...]struct {
	word   string
	access string   // what it allows, or
	places []string // where
}{
	{"readnone", "none", nil},
	{"readonly", "read", nil},
	{"writeonly", "write", nil},
	{"argmemonly", "", []string{"argmem"}},
	{"inaccessiblememonly", "", []string{"inaccessiblemem"}},
	{"inaccessiblemem_or_argmemonly", "", []string{"argmem", "inaccessiblemem"}},
}

// UpgradeFuncAttrs replaces, in place, the old attributes that say which memory a function touches.
func UpgradeFuncAttrs(attrs ir.Attrs) ir.Attrs {
	access, places, before := "readwrite", []string(nil), len(attrs)
	attrs = slices.DeleteFunc(attrs, func(a ir.Attr) bool {
		for i := range memoryWords {
			switch old := &memoryWords[i]; {
			case a.Key != old.word || a.Quoted:
				continue
			case old.places != nil:
				places = old.places
			case access == "readwrite" || access == old.access:
				access = old.access
			default:
				access = "none"
			}
			return true
		}
		return false
	})
	if len(attrs) == before {
		return attrs
	}
	return append(attrs, ir.Attr{Key: "memory", Value: memoryEffects(access, places)})
}

func memoryEffects(access string, places []string) string {
	if places == nil || access == "none" {
		return access
	}
	return strings.Join(places, ": "+access+", ") + ": " + access
}

// OldMemoryWords returns the attributes that said the same as memory(effects), or none if none did.
func OldMemoryWords(effects string) string {
	for _, how := range memoryWords[:3] {
		if effects == how.access {
			return how.word
		}
	}
	for _, where := range memoryWords[3:] {
		if effects == memoryEffects("readwrite", where.places) {
			return where.word
		}
		for _, how := range memoryWords[1:3] {
			if effects == memoryEffects(how.access, where.places) {
				return where.word + " " + how.word
			}
		}
	}
	return ""
}
