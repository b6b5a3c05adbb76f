package halves

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
)

// frame gives a case four halves, and stores the two that it computes as a vector.
const frame = `define amdgpu_kernel void @k(ptr addrspace(1) %%data) {
entry:
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%p = getelementptr <4 x i8>, ptr addrspace(1) %%data, i32 %%id
  %%bytes = load <4 x i8>, ptr addrspace(1) %%p
  %%v = uitofp <4 x i8> %%bytes to <4 x half>
  %%x0 = extractelement <4 x half> %%v, i32 0
  %%x1 = extractelement <4 x half> %%v, i32 1
  %%y0 = extractelement <4 x half> %%v, i32 2
  %%y1 = extractelement <4 x half> %%v, i32 3
%s
  %%both = insertelement <2 x half> %%low, half %%r1, i32 1
  store <2 x half> %%both, ptr addrspace(1) %%p
  ret void
}`

const insertLow = "\n%low = insertelement <2 x half> poison, half %r0, i32 0\n"

func TestPairs(t *testing.T) {
	for _, c := range []struct {
		name, code     string
		packed, single int
	}{
		{"a chain", "%a0 = fmul half %x0, %y1\n%a1 = fmul half %x1, %y1\n%r0 = fsub half %a0, %y0\n%r1 = fsub half %a1, %y1" + insertLow, 2, 0},
		{"one element after the other", "%r0 = fadd half %x0, %y0" + insertLow + "%r1 = fadd half %x1, %y1", 1, 0},
		{"unlike instructions", "%r0 = fadd half %x0, %y0\n%r1 = fmul half %x1, %y1" + insertLow, 0, 2},
		{"arguments that lie apart", "%r0 = fadd half %x0, %y1\n%r1 = fadd half %y0, %x1" + insertLow, 0, 2},
		{"one that needs the other", "%r0 = fadd half %x0, %y0\n%t = fneg half %r0\n%r1 = fadd half %x1, %t" + insertLow, 1, 2},
		{"sums in a loop", `br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s0 = phi half [ %x0, %entry ], [ %r0, %loop ]
  %s1 = phi half [ 0.0, %entry ], [ %r1, %loop ]
  %r0 = fadd half %s0, %y0
  %r1 = fadd half %s1, %y1
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done
done:` + insertLow, 2, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, err := text.Read("test.ll", fmt.Appendf([]byte("target triple = \"amdgcn-amd-amdhsa\"\n"), frame, c.code), text.Options{})
			if err != nil {
				t.Fatal(err)
			}
			interptest.Same(t, m, func(m *ir.Module) {
				var s analysis.Set
				s.Reset(m.Definitions()[0], nil)
				new(Packer).Run(&s)
			})
			got := text.Write(m)
			count := func(typ string) int { return len(regexp.MustCompile(`= (f[a-z]{3}|phi) `+typ).FindAll(got, -1)) }
			if err := ir.Verify(m); err != nil || count("<2 x half>") != c.packed || count("half") != c.single {
				t.Errorf("want %d packed instructions and %d single ones, got %v in:\n%s", c.packed, c.single, err, got)
			}
		})
	}
}
