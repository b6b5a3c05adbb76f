package text

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// kernels returns a module of several functions, each with a type of its own, and then the tail.
func kernels(tail string) []byte {
	var src strings.Builder
	src.WriteString("%pair = type { i32, i32 }\n@g = global i32 0\n")
	for i := range 20 {
		fmt.Fprintf(&src, `define void @f%d(ptr %%p) {
  %%q = getelementptr [%d x %%pair], ptr %%p, i32 1
  %%x = load i32, ptr @g, !range !0
  store i32 %%x, ptr %%q
  call void @f%d(ptr %%q) #0
  ret void
}
`, i, i+1, (i+1)%20)
	}
	return []byte(src.String() + "attributes #0 = { nounwind }\n!0 = !{i32 0, i32 9}\n" + tail)
}

func TestReadsInParallelOrGivesUp(t *testing.T) {
	body := func(code string) string { return "define void @last(ptr %p) {\n" + code + "\nret void\n}\n" }
	for tail, succeeds := range map[string]bool{
		"":                                           true,
		body("call void @llvm.trap()"):               true,
		body("call void @llvm.unheard()"):            false,
		body("call void @undefined()"):               false,
		body("store i32 0, ptr %p, !a !7"):           false,
		body("%x = load i8, i8* %p"):                 false,
		body("%x = alloca %later"):                   false,
		body("%x = add i32 %p, 1"):                   false,
		"%later = type { i8 }":                       false,
		body("fence seq_cst, !a !{i32 1}"):           false,
		"define void @a() { ret void }\n" + body(""): false,
	} {
		if got := agrees(t, kernels(tail)); got != succeeds {
			t.Errorf("with %q the attempt succeeds: %v", tail, got)
		}
	}
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		agrees(t, src)
	}
}

// agrees reports whether a module can be read in parallel, in which case it must be the same as when read in order.
func agrees(t *testing.T, src []byte) bool {
	got := readInParallel("k.ll", src, Options{}, 3)
	if got == nil {
		return false
	}
	if want, err := Read("k.ll", src, Options{}); err != nil {
		t.Errorf("only in order it is refused: %v", err)
	} else if !bytes.Equal(Write(got), Write(want)) {
		t.Errorf("got\n%s\nwant\n%s", Write(got), Write(want))
	}
	return true
}
