package simtc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/simtc/simtc"
)

func inKernel(body string) string {
	return "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n" + body + "\nret void\n}\n"
}

func TestRefusalsNameTheCause(t *testing.T) {
	const strict = "define void @f() strictfp {\ncall void @llvm.amdgcn.s.setreg(i32 1, i32 0)\nret void\n}"
	for _, c := range []struct{ source, want string }{
		{"\x03\x02\x23\x07", "SPIR-V"},
		{"; old line ends\rwrong\r", `found "wrong"`},
		{inKernel("%x = load i20000, ptr addrspace(1) %p\nstore volatile i20000 %x, ptr addrspace(1) %p"), "more than 16384 bits"},
		{inKernel("%x = load <65535 x i512>, ptr addrspace(1) %p"), "more than 1048576 bytes"},
		{"declare void @f(ptr byval([2000000 x i8]))", "more than 1048576 bytes"},
		{"@.text = addrspace(1) global i8 0", "means something else"},
		{"@k.kd = addrspace(1) global i8 0\n" + inKernel(""), "means something else"},
		{"@s = addrspace(3) global i64 poison\n@a = alias i32, getelementptr (i8, ptr addrspace(3) @s, i32 4)\n" +
			inKernel("store volatile i32 1, ptr addrspace(3) @a"), "alias of a part"},
		{strict, "strictfp"},
		{inKernel("call void asm \"s_nop 0\", \"\"()"), `"s_nop 0"`},
		{inKernel("%x = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %n, i32 511, i32 15, i32 15, i1 0)\nstore i32 %x, ptr addrspace(1) %p"), "no such DPP pattern"},
		{inKernel("%x = call i32 @llvm.amdgcn.sudot4(i1 0, i32 %n, i1 0, i32 %n, i32 0, i1 0)\nstore i32 %x, ptr addrspace(1) %p"), "sudot4 on i32 is not supported on gfx900"},
		{inKernel("%id = call i32 @llvm.amdgcn.workitem.id.x()\n%x = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 3)\n" +
			"%y = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %x)\nstore i32 %y, ptr addrspace(1) %p"), "a value of inactive lanes"},
	} {
		_, err := simtc.Compile(t.Context(), []byte(c.source), simtc.Options{Chip: "gfx900"})
		if !errors.As(err, new(*simtc.Error)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.70q gives %v, want %q", c.source, err, c.want)
		}
	}
}
