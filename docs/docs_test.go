//go:build unix

// Package docs is the manual. Its tests run the commands in it; contributing.md says which.
package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/testenv"
)

var (
	script      = regexp.MustCompile("(?ms)^```sh\n(.*?)^```\n(?:```text\n(.*?)^```)?")
	outsideTool = regexp.MustCompile(`\b(?:(?:clang|llc|opt|mlir-opt|mlir-translate)-22|python3|cc)\b`)
	builds      = regexp.MustCompile(`\bgo (?:run|build|install|test)\b|tools/release`)
	link        = regexp.MustCompile(`\]\(([\w./-]+\.\w+)[)#]`)
	examples    = regexp.MustCompile(`(?m)^Examples:\n((?:  .*\n)+)`)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pages() []string { return append(must(filepath.Glob("../*.md")), must(filepath.Glob("*.md"))...) }

// A checkout is a copy of the project, with simtc installed in it, which commands may litter.
type checkout string

func newCheckout(t *testing.T) checkout {
	c := checkout(t.TempDir())
	for _, entry := range must(os.ReadDir("..")) {
		name := entry.Name()
		if name[0] == '.' || slices.Contains([]string{"bin", "build", "dist"}, name) {
			continue
		}
		var err error
		if from, to := filepath.Join("..", name), filepath.Join(string(c), name); entry.IsDir() {
			err = os.CopyFS(to, os.DirFS(from))
		} else {
			err = os.WriteFile(to, must(os.ReadFile(from)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	// Built where it is and without its profile, simtc needs only packages that are in Go's cache.
	simtc := filepath.Join(string(c), "bin", "simtc")
	build := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), "build", "-buildvcs=false", "-pgo=off", "-o", simtc, "../cmd/simtc")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return c
}

// run returns all that a script prints. It must succeed.
func (c checkout) run(t *testing.T, script string) string {
	t.Helper()
	if builds.MatchString(script) {
		testenv.Slow(t, "builds a copy of the project")
	}
	for _, tool := range outsideTool.FindAllString(script, -1) {
		testenv.Tool(t, tool)
	}
	if strings.Contains(script, "c-shared") {
		testenv.Tool(t, "cc")
	}
	if strings.Contains(script, "libLLVM") {
		testenv.Tool(t, "llc-22")
	}
	bin := filepath.Join(string(c), "bin")
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "bash"), "-euo", "pipefail", "-c", script)
	command.Dir = string(c)
	// -trimpath lets copies share Go's cache, and the modules that the tests were built with are all that is needed.
	command.Env = append(command.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "GOBIN="+bin, "TMPDIR="+t.TempDir(),
		"GOFLAGS=-trimpath", "GOPROXY=off", "GOSUMDB=off")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, script, output)
	}
	return string(output)
}

// patternOf returns what matches output that has these lines, in order.
func patternOf(lines string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(lines) {
		pattern.WriteString(`^[ \t]*` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, ".*") + `$(?s:.*?)`)
	}
	return regexp.MustCompile("(?m)" + pattern.String())
}

func TestCommands(t *testing.T) {
	c := newCheckout(t)
	for _, page := range pages() {
		text := string(must(os.ReadFile(page)))
		for _, block := range script.FindAllStringSubmatch(text, -1) {
			line := strings.Count(text[:strings.Index(text, block[0])], "\n") + 1
			t.Run(filepath.Base(page)+":"+strconv.Itoa(line), func(t *testing.T) {
				if output := c.run(t, block[1]); !patternOf(block[2]).MatchString(output) {
					t.Errorf("got\n%s\nwant\n%s", output, block[2])
				}
			})
		}
	}
	for _, command := range []string{"", "build", "run", "explain", "opt", "llc", "chips", "version"} {
		t.Run("help "+command, func(t *testing.T) {
			found := examples.FindStringSubmatch(c.run(t, "simtc help "+command))
			if found == nil {
				t.Fatal("the help has no examples")
			}
			c.run(t, "cd examples\n"+found[1])
		})
	}
}

func TestLinks(t *testing.T) {
	for _, page := range pages() {
		for _, target := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestEveryPageIsListed(t *testing.T) {
	readme := string(must(os.ReadFile("../README.md")))
	for _, page := range must(filepath.Glob("*.md")) {
		if !strings.Contains(readme, "](docs/"+page+") |") {
			t.Errorf("%s is not in the README's table", page)
		}
	}
}
