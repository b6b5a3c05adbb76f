package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/ir"
)

// withMemory reads a kernel that can use many kinds of pointer. In body, G and S are the types of global and shared ones.
func withMemory(t *testing.T, body string) *analysis.Set {
	t.Helper()
	return cfgtest.Read(t, "gfx900", strings.NewReplacer("G ", "ptr addrspace(1) ", "S ", "ptr addrspace(3) ").Replace(`
@a = addrspace(3) global i32 poison
@b = addrspace(3) global i32 poison
@dynamic = external addrspace(3) global [0 x i32]
@dynamic2 = external addrspace(3) global [0 x i32]
declare void @llvm.amdgcn.s.barrier()
declare void @unknown()
declare void @pure() memory(none)
define amdgpu_kernel void @k(G %p, G %q, G noalias %own, G noalias readonly %input, ptr %flat, i64 %i, i64 %j, i1 %c) {
start:
  %pi = getelementptr [2 x i32], G %p, i64 %i
  %pi1 = getelementptr i32, G %pi, i64 1
  %pj = getelementptr [2 x i32], G %p, i64 %j
  %either = select i1 %c, G %pi, G %pj
  %loaded = load G , G %q
`+body+`
  ret void
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}`))
}

func TestMayAlias(t *testing.T) {
	for _, test := range []struct {
		store, load string
		alias       bool
	}{
		{"G %p", "G %q", true},
		{"G %p", "S @a", false},
		{"ptr %flat", "G %p", true},
		{"ptr %flat", "S @a", false},
		{"S @a", "S @b", false},
		{"S @a", "S @dynamic", false},
		{"S @dynamic", "S @dynamic2", true},
		{"G %own", "G %either", false},
		{"G %own", "G %loaded", true},
		{"G %pi", "G %pi1", false},
		{"G %pi", "G %pj", true},
		{"G %pi1", "G %pj", false},
		{"G %p", "G %q, !invariant.load !{}", false},
		{"G %p, !tbaa !11", "G %q, !tbaa !12", false},
		{"G %pi, !tbaa !11", "G %pj, !tbaa !12", true},
		{"G %p, !tbaa !10", "G %q, !tbaa !12", true},
		{"G %p, !tbaa !11", "G %q, !tbaa !14", true},
		{"G %p, !tbaa !13", "G %q, !tbaa !14", false},
		{"G %p, !noalias !{!21}", "G %q, !alias.scope !{!21}", false},
		{"G %p, !noalias !{!21}", "G %q, !alias.scope !{!21, !22}", true},
	} {
		s := withMemory(t, "store i32 0, "+test.store+"\n%x = load i32, "+test.load)
		values := cfgtest.Values(s.Func)
		store, load := values[slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.OpStore })], cfgtest.Named(t, s.Func, "x")
		if s.MayAlias(store, load) != test.alias || s.MayAlias(load, store) != test.alias {
			t.Errorf("%q and %q: want MayAlias %v", test.store, test.load, test.alias)
		}
	}
}

func TestUnwritten(t *testing.T) {
	const load, store = "\n%x = load i32, G %p\n", "\nstore i32 0, G %q\n"
	const barrier = "fence syncscope(\"workgroup\") release\ncall void @llvm.amdgcn.s.barrier()\nfence syncscope(\"workgroup\") acquire\n"
	const scoped = "store i32 0, G %q, !noalias !{!21}\n%x = load i32, G %p, !alias.scope !{!21}\n"
	for body, want := range map[string]bool{
		scoped:                          true,
		load + store:                    true,
		store + load:                    false,
		"store i32 0, G %pi1" + load:    false,
		"store i32 0, G %own" + load:    true,
		"store i32 0, S @a" + load:      true,
		"store i32 0, ptr %flat" + load: false,
		"call void @unknown()" + load:   false,
		"call void @pure()" + load:      true,
		"fence acquire" + load + store:  false,
		"%x = load volatile i32, G %p":  false,

		"%f = load atomic i32, S @a syncscope(\"workgroup\") acquire, align 4" + load + store:                  false,
		"%f = load atomic i32, S @a monotonic, align 4\nfence syncscope(\"workgroup\") acquire" + load + store: false,

		barrier + load + store: true,
		"br i1 %c, label %a, label %b\na:" + store + barrier + "ret void\nb:" + barrier + load: false,

		"call void @unknown()\n%x = load i32, G %input":                                      true,
		"call void @llvm.amdgcn.s.barrier()\nfence syncscope(\"workgroup\") acquire" + load:  true,
		"br i1 %c, label %a, label %b\na:" + store + "ret void\nb:" + load:                   true,
		"br label %loop\nloop:" + scoped + "br i1 %c, label %loop, label %end\nend:\n":       false,
		"br label %loop\nloop:" + load + store + "br i1 %c, label %loop, label %end\nend:\n": false,
	} {
		if s := withMemory(t, body); s.Unwritten(cfgtest.Named(t, s.Func, "x")) != want {
			t.Errorf("want Unwritten %v in\n%s", want, body)
		}
	}
}
