package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func explainExample(t *testing.T, flags string) (output string, status int) {
	t.Helper()
	var out strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetArgs(strings.Fields("explain ../../examples/norms.ll " + flags))
	if err := root.ExecuteContext(t.Context()); err != nil {
		return err.Error(), exitStatus(err)
	}
	return out.String(), 0
}

func TestExplainCommand(t *testing.T) {
	page := t.TempDir() + "/page.html"
	for _, c := range []struct {
		flags, want string
		status      int
	}{
		{"--chip gfx900", "1. norms.cl:", 0},
		{"--chip gfx900", "i < lengths[row]", 0},
		{"--chip gfx900 --ir", "1. norms.ll:", 0},
		{"--chip gfx1100 -O0 --block 32,2 --shared 40000", "bytes of LDS", 0},
		{"--chip gfx900 --kernel norms --json --html " + page, `"kind":"stride"`, 0},
		{"--chip gfx900 --block 32,32", "at most 256 threads", exitBadInput},
		{"--chip gfx900 --kernel rows", "the module has norms", exitUsage},
		{"--chip gfx900 --json --html -", "cannot both", exitUsage},
		{"", "explain needs --chip", exitUsage},
	} {
		if out, status := explainExample(t, c.flags); status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%s: got status %d and %q, want %d and %q", c.flags, status, out, c.status, c.want)
		}
	}
	if html, err := os.ReadFile(page); err != nil || !strings.HasPrefix(string(html), "<!doctype html>") {
		t.Errorf("the page is not written: %v", err)
	}
}

func TestEveryKeyOfTheReportIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/explain.md")
	if err != nil {
		t.Fatal(err)
	}
	out, _ := explainExample(t, "--chip gfx900 --json --shared 40000")
	if !json.Valid([]byte(out)) {
		t.Fatal(out)
	}
	checked := map[string]bool{}
	for _, key := range regexp.MustCompile(`[{,]"(\w+)":`).FindAllStringSubmatch(out, -1) {
		if !checked[key[1]] && !strings.Contains(string(manual), "`"+key[1]+"`") {
			t.Errorf("docs/explain.md does not mention %s", key[1])
		}
		checked[key[1]] = true
	}
}
