package nvptx

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// The names of the variables that pass values. No global's name begins with a percent sign.
const (
	paramName    = "%param"
	resultName   = "%result"
	argumentName = "%argument"
	returnedName = "%returned"
	frameName    = "%frame"
)

// The labels of blocks and of prototypes, before their numbers.
const (
	blockLabel     = "$B"
	prototypeLabel = "$prototype"
)

// identifiers returns a different name for each global. One that PTX allows is kept.
func identifiers(globals []*ir.Global) []string {
	names, canClash := make([]string, len(globals)), false
	for i, g := range globals {
		names[i], canClash = identifier(g), canClash || strings.ContainsAny(g.Name, "$\x01")
	}
	if !canClash {
		return names
	}
	taken := map[string]bool{}
	for i, g := range globals {
		if names[i] == g.Name {
			taken[g.Name] = true
		}
	}
	for i, g := range globals {
		for names[i] != g.Name && taken[names[i]] {
			names[i] += "$" + strconv.Itoa(i)
		}
		taken[names[i]] = true
	}
	return names
}

// identifier spells a name with the characters that PTX allows: any other becomes a dollar and its code.
func identifier(g *ir.Global) string {
	var name []byte
	given := strings.TrimPrefix(g.Name, "\x01") // which only forbids mangling (LangRef, "Identifiers")
	switch {
	case given == "":
		return "$unnamed" + strconv.Itoa(g.Index)
	case isReserved(given):
		name = append(name, "$_"...)
	}
	for _, c := range []byte(given) {
		if c == '_' || c == '$' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			name = append(name, c)
		} else {
			name = hex.AppendEncode(append(name, '$'), []byte{c})
		}
	}
	return string(name)
}

// isReserved reports whether ptxas refuses a name of the right characters, or a label could hide it.
func isReserved(name string) bool {
	switch name {
	case "_", "$", "WARP_SZ", "function_name", "inlined_at", "A7": // the last is a variable of ptxas 13.2's own
		return true
	}
	stem := strings.TrimRight(name, "0123456789")
	return '0' <= name[0] && name[0] <= '9' || stem == blockLabel || stem == prototypeLabel
}
