package legalize_test

import (
	"strings"
	"testing"

	"github.com/simtc/simtc"
)

func TestOtherABIsAreRefused(t *testing.T) {
	const version4 = "\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}"
	for source, want := range map[string]string{
		"define amdgpu_ps float @f(float inreg %x) { ret float %x }":                                                                      "graphics shaders",
		"define void @f(ptr addrspace(1) byval(i32) %p) { ret void }":                                                                     "cannot be in address space 1",
		"define ptr addrspace(4) @f() {\n%p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\nret ptr addrspace(4) %p }" + version4: "code object version 4",
		"define void @f() { ret void }" + version4:                                                                                        "",
	} {
		_, err := simtc.Compile(t.Context(), []byte(source), simtc.Options{Chip: "gfx900"})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
