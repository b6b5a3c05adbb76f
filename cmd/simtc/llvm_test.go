package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestLLVMTools(t *testing.T) {
	t.Chdir(t.TempDir())
	const src = "target triple = \"x86_64\"\ndefine void @f(i32* %p) {\n  ret void\n}\n"
	if err := os.WriteFile("k.ll", []byte(src), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line, want string // in the output or in the error
		status     int
	}{
		{"simtc opt -S k.ll -o out", src[:24], 0},
		{"/bin/opt-22 --mtriple amdgcn-- -basicaa -verify k.ll -o=out", "\"amdgcn--\"\n\ndefine void @f(i32* %p)", 0},
		{"opt -passes=function(verify,require<aa>),default<O0> -data-layout=A5 k.ll -o out", `datalayout = "A5"`, 0},
		{"opt -passes=magic k.ll", `unknown pass "magic"`, exitUsage},
		{"opt k.ll -o", "-o needs a value", exitUsage},
		{"opt k.ll k.ll", "only one input", exitUsage},
		{"opt none.ll", "none.ll", exitBadInput},
		{"simtc llc -magic=1 k.ll", "flag -magic=1", exitUsage},
		{"llc -mcpu=gfx1 k.ll", "unknown chip", exitUsage},
		{"llc -mcpu=gfx900 -mattr=-flat-for-global,+magic k.ll", `"+magic"`, exitUsage},
		{"llc -mcpu=gfx900 k.ll", "k.ll:1:1: the module is for x86_64", exitBadInput},
		{"llc k.ll", "give -mtriple", exitBadInput},
	} {
		got, status := "", 0
		if err := execute(strings.Fields(c.line)); err != nil {
			got, status = err.Error(), exitStatus(err)
		} else if out, err := os.ReadFile("out"); err == nil {
			got = string(out)
		}
		if status != c.status || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %d and %q, want %d and %q", c.line, status, got, c.status, c.want)
		}
	}
}

func TestPassNames(t *testing.T) {
	got := passNames("module(a,function<eager-inv>(loop(b),print<c>)),invalidate<all>,d")
	if want := []string{"a", "b", "print<c>", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
