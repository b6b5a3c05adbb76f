// Package spelling suggests what a mistyped name was meant to be.
package spelling

import (
	"fmt"
	"strings"
)

// Hint returns " (did you mean NAME?)" with the nearest of the names, or "" if none is near.
func Hint(typed string, names []string) string {
	const longest = 200 // bounds the quadratic cost
	if typed == "" || len(typed) > longest {
		return ""
	}
	typed = strings.ToLower(typed)
	nearest, least := "", 2+len(typed)/4
	for _, name := range names {
		lower := strings.ToLower(name)
		d := distance(typed, lower)
		if len(typed) >= 3 && strings.Contains(lower, typed) { // as in a mangled name
			d = min(d, 1)
		}
		if d < least {
			nearest, least = name, d
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %s?)", nearest)
}

// distance counts the bytes that must be inserted, deleted, replaced or swapped with a neighbour to make b of a.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(row[j], old[j+1], old[j])
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
