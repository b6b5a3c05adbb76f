package simtc_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/simtc/simtc"
)

var token = regexp.MustCompile(`\s*([%@!#$]?("[^"]*"|[-+\w.]+)|<\d+ x \w+>|\S)`)

// oddTokens reach the corners that the samples leave out.
var oddTokens = bytes.Split([]byte(" i1, i7, i16, i33, i128, i257, half, bfloat, double, <3 x i1>, <5 x i8>, <1 x half>, <2 x ptr>, {}, [0 x i8],"+
	" undef, poison, zeroinitializer, null, -1, 0, 2147483648, 4096, volatile"), []byte(","))

// mutated applies edits of four bytes each. Most keep the text valid: they swap a token for one of its kind, or
// change it everywhere, or drop or move a line.
func mutated(source, edits []byte) []byte {
	for ; len(edits) >= 4; edits = edits[4:] {
		tokens, lines := token.FindAll(source, -1), slices.Collect(bytes.Lines(source))
		if len(tokens) == 0 {
			break
		}
		at, with := int(edits[1])<<8|int(edits[2]), int(edits[3])
		old, line := tokens[at%len(tokens)], at%len(lines)
		start := func(t []byte) byte { return max(bytes.TrimSpace(t)[0], '9') }
		alike := slices.DeleteFunc(slices.Clone(tokens), func(t []byte) bool { return start(t) != start(old) || t[len(t)-1] < '0' != (old[len(old)-1] < '0') })
		other := [2][]byte{alike[with%len(alike)], oddTokens[with%len(oddTokens)]}[edits[0]&1]
		switch edits[0] >> 1 % 4 {
		case 0:
			tokens[at%len(tokens)] = other
		case 1:
			for i := range tokens {
				if bytes.Equal(tokens[i], old) {
					tokens[i] = other
				}
			}
		case 2:
			tokens = slices.Delete(lines, line, line+1)
		default:
			tokens = slices.Insert(slices.Delete(slices.Clone(lines), line, line+1), (line+with%8)%len(lines), lines[line])
		}
		source = bytes.Join(tokens, nil)
	}
	return source
}

func samples(t testing.TB) (sources [][]byte) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".ll" {
			return err
		}
		source, err := os.ReadFile(path)
		if len(source) < 16<<10 {
			sources = append(sources, regexp.MustCompile(`(?m)^(;|target ).*\n`).ReplaceAll(source, nil))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// FuzzCompile checks that any text is compiled or refused.
func FuzzCompile(f *testing.F) {
	sources, chips := samples(f), []string{"gfx900", "sm_80", "gfx1100", "tahiti", "gfx942", "gfx1201", "tonga"}
	for i := range sources {
		f.Add(uint16(i), uint8(i), []byte{byte(i), 1, byte(7 * i), byte(3 * i)})
	}
	f.Fuzz(func(t *testing.T, sample uint16, setting uint8, edits []byte) {
		source := mutated(sources[int(sample)%len(sources)], edits[:min(len(edits), 32)])
		level := [...]simtc.Level{simtc.O2, simtc.PreOptimized, simtc.O0}[setting%3]
		o := simtc.Options{Chip: chips[int(setting)%len(chips)], Level: level, Format: simtc.Assembly, Jobs: 1, Verify: true}
		if _, err := simtc.Compile(t.Context(), source, o); errors.As(err, new(*simtc.Bug)) {
			t.Fatalf("%v\nwith %+v on\n%s", err, o, source)
		}
	})
}
