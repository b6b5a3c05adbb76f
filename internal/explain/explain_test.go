package explain_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec/exectest"
	"github.com/simtc/simtc/internal/explain"
)

func read(t *testing.T, chip, name string) []byte {
	t.Helper()
	source, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return exectest.For(chip, string(source))
}

func report(t *testing.T, chip string, source []byte, o explain.Options) *explain.Report {
	t.Helper()
	r, err := simtc.Explain(t.Context(), source, simtc.Options{Chip: chip, Name: "k.ll"}, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func textOf(t *testing.T, r *explain.Report) string {
	t.Helper()
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func TestFindings(t *testing.T) {
	for _, chip := range []string{"gfx900", "sm_80"} {
		source := read(t, chip, "findings.ll")
		lines := strings.Split(string(source), "\n")
		for _, f := range report(t, chip, source, explain.Options{}).Functions {
			t.Run(chip+"/"+f.Name, func(t *testing.T) {
				text := textOf(t, &explain.Report{Chip: chip, Functions: []*explain.Function{f}})
				var kinds []string
				for _, m := range regexp.MustCompile(`(?m)^; `+f.Name+` on (?:all|`+chip+`) (?:says|finds (\w+):) (.*)`).FindAllStringSubmatch(string(source), -1) {
					matches := func(found explain.Finding) bool {
						return found.Kind == m[1] && strings.Contains(found.Text+" "+found.Advice, m[2])
					}
					if kinds = append(kinds, m[1]); m[1] == "" && !strings.Contains(text, m[2]) || m[1] != "" && !slices.ContainsFunc(f.Findings, matches) {
						t.Errorf("want %q in: %s", m[0], text)
					}
				}
				body := lines[f.Location.Line:]
				body = body[:slices.Index(body, "}")]
				for _, found := range f.Findings {
					marked := slices.IndexFunc(body, func(line string) bool { return strings.HasSuffix(line, "; "+found.Kind) })
					if !slices.Contains(kinds, found.Kind) || marked >= 0 && found.Location.Line != f.Location.Line+1+marked {
						t.Errorf("unexpected: %+v", found)
					}
				}
			})
		}
	}
}

func TestDescribesTheCodeThatIsBuilt(t *testing.T) {
	for _, chip := range []string{"tonga", "gfx900", "gfx942", "gfx1201", "sm_80"} {
		for _, level := range []simtc.Level{simtc.O0, simtc.O2} {
			source, o := read(t, chip, "findings.ll"), simtc.Options{Chip: chip, Level: level, Format: simtc.Assembly}
			built, err := simtc.Compile(t.Context(), source, o)
			if err != nil {
				t.Fatal(err)
			}
			r, err := simtc.Explain(t.Context(), source, o, explain.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range r.Functions {
				var listing strings.Builder
				for _, line := range f.Assembly {
					fmt.Fprintln(&listing, line.Text)
				}
				if listing.Len() == 0 || !strings.Contains(string(built.Code), listing.String()) {
					t.Errorf("%s, level %d: the build of %s does not have\n%s", chip, level, f.Name, &listing)
				}
			}
		}
	}
}

func TestSourceLines(t *testing.T) {
	source := read(t, "gfx900", "debug.ll")
	options := explain.Options{ReadSource: func(path string) ([]byte, error) {
		if path != "/src/k.cl" {
			return nil, os.ErrNotExist
		}
		return []byte("kernel\nid\nfirst\nsecond\n"), nil
	}}
	places := func(r *explain.Report) (places []string) {
		for _, a := range r.Functions[0].Accesses {
			places = append(places, fmt.Sprint(a.Location, " ", a.Object))
		}
		for _, line := range r.Functions[0].Assembly {
			if strings.Contains(line.Text, "global_store") {
				places = append(places, line.Location.String())
			}
		}
		return places
	}
	expect := func(t *testing.T, got []string, want ...string) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	r := report(t, "gfx900", source, options)
	expect(t, places(r), "k.cl:3 rows", "k.cl:4 rows", "k.cl:3", "k.cl:4")
	if len(r.Sources) != 1 || r.Sources[0].Name != "k.cl" {
		t.Errorf("the sources are %v", r.Sources)
	}
	expect(t, places(report(t, "gfx900", source, explain.Options{IgnoreDebug: true})), "k.ll:12 rows", "k.ll:6 rows", "k.ll:12", "k.ll:6")

	t.Run("bitcode", func(t *testing.T) {
		r := report(t, "gfx900", amdtest.Run(t, source, "llvm-as-22"), options)
		at := r.Functions[0].Accesses[1].Location
		if line := strings.Split(r.IR.Text, "\n")[at.IRLine-1]; at.String() != "k.cl:4" || !strings.Contains(line, "store volatile") {
			t.Errorf("the second store is at %v, and is %q", at, line)
		}
	})
}

func TestTextHasNoControlCharacters(t *testing.T) {
	source := exectest.For("gfx900", "\ndefine amdgpu_kernel void @\"a\\1B[2J\\07\"() {\n  ret void\n}")
	if text := textOf(t, report(t, "gfx900", source, explain.Options{})); strings.ContainsAny(text, "\x1b\a") || !strings.Contains(text, "[2J") {
		t.Errorf("the text is %q", text)
	}
}
