package text_test

import (
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

type wrong struct{ src, want string }

func inFunction(body string) string {
	return "define void @f(i32 %a, float %x, ptr %p, i1 %c) {\n" + body + "\nret void\n}\n"
}

var wrongBodies = []wrong{
	{"%r = add i32 %a, %b", "k.ll:2:18: in @f: %b is not defined"},
	{"br label %nowhere\nnext:", "2:10: in @f: %nowhere is not defined"},
	{"%r = add i64 %a, 1", "2:14: in @f: %a has type i32, not i64"},
	{"%a = add i32 1, 1", "%a is defined twice"},
	{"%0 = add i32 1, 1", "%0 is out of order"},
	{"%r = store i32 0, ptr %p", "has no result"},
	{"%r = add float %x, %x", "2:6: in @f: add cannot take (float, float)"},
	{"%r = fadd float %x, 0.1", "float cannot hold 0.1 exactly"},
	{"%r = fadd float %x, 1", "decimal point"},
	{"%r = zext i32 %a to i16", "zext cannot take (i32) and give i16"},
	{"%r = bitcast ptr %p to i64", "bitcast cannot take"},
	{"%r = select i32 %a, i32 1, i32 2", "select cannot take"},
	{"%r = add i32 %r, 1", "does not dominate"},
	{"br i1 %c, label %yes, label %no\nyes: %r = add i32 1, 1\nbr label %no\nno: %s = add i32 %r, 1", "5:10: in @f: an operand of add is not defined on every path"},
	{"br label %b\nb: %r = phi i32 [1, %0], [2, %b]", "2 values for 1 predecessors"},
	{"br label %b\nb: %r = phi i32 [1, %b]", "no value for one of the predecessors"},
	{"br i1 %c, label %b, label %b\nb: %r = phi i32 [1, %0], [2, %0]", "different values"},
	{"br label %b\nb: %s = add i32 1, 1\n%r = phi i32 [1, %0]", "a phi must come before"},
	{"br label %b\nb: %r = phi i32 [%s, %0]\n%s = fneg float %x", "an earlier use expects i32"},
	{"e: br label %e\nb:", "entry block"},
	{"%r = add i32 1, 1\nb:", "no terminator"},
	{"ret i32 1\nb:", "must return void"},
	{"switch i32 %a, label %b [i32 1, label %b i32 1, label %b]\nb:", "same case twice"},
	{"%r = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>", "numbers below 4"},
	{"%r = extractvalue {i32} undef, 1", "no member 1"},
	{"%r = getelementptr {i32}, ptr %p, i32 0, i32 %a", "names a field"},
	{"%r = getelementptr i32, ptr %p, i32 0, i32 0", "more indices"},
	{"%r = load i32, ptr %p, align 3", "not a power of two"},
	{"%r = load atomic i32, ptr %p release, align 4", "ordering"},
	{"%r = load [100000 x i8], ptr %p", "more than 65536 parts"},
	{"%r = alloca [1000000000000 x [1000000000000 x i8]]", "too large"},
	{"%r = atomicrmw add ptr %p, i24 1 monotonic", "power of two bytes"},
	{"%r = atomicrmw add ptr %p, float %x monotonic", "atomicrmw cannot take"},
	{`fence syncscope("galaxy") acquire`, `scope "galaxy"`},
	{"call void (i32) @f(float %x)", "argument 1 of the call is float"},
	{"%r = call i32 @llvm.sqrt.i32(i32 %a)", "llvm.sqrt cannot take (i32)"},
	{"%r = call i32 @llvm.ctlz.i32(i32 %a, i1 %c)", "must be a constant"},
	{"%r = call i64 @llvm.nvvm.read.ptx.sreg.tid.x()", "wrong types"},
	{"store ptr @llvm.trap, ptr %p", "has no address"},
	{"call void @g()", "2:11: @g is not defined"},
	{"%r = add i65536 0, 0", "from 1 to 65535 bits"},
	{"%r = load <vscale x 2 x i32>, ptr %p", "scalable"},
	{"invoke void @f() to label %a unwind label %b", "no exceptions"},
}

var wrongModules = []wrong{
	{"", "k.ll: the file is empty"},
	{"define void @f() {\n  %r = add i32 1,", "2:18: in @f: the file ends"},
	{"@s = global [1 x i8] c\"a", "truncated"},
	{"#include <stdio.h>\n", "looks like C"},
	{"__kernel void f() {}", "looks like C"},
	{"\x7fELF\x02", "ELF"},
	{`target triple = "x86_64-linux-gnu"`, "x86_64-linux-gnu, which is not a supported GPU target"},
	{`target triple = "nvptx64-nvidia-cuda"`, "another vendor's"},
	{"@g = global " + strings.Repeat("[1 x ", 1000), "nested more than 200"},
	{"!0 = " + strings.Repeat("!{", 1000), "nested more than 200"},
	{"%t = type {[2 x %t]}", "%t contains itself"},
	{"@g = global %t zeroinitializer", "type %t is not defined"},
	{"@g = global [2 x i8] [i8 1]", "has 1 elements"},
	{"@g = global i8 0, !kind !7", "!7 is not defined"},
	{"@g = global ptr @h\n@h = addrspace(1) global i8 0", "@h is ptr in one place"},
	{"@g = alias i8, ptr @g", "does not lead to"},
	{"@g = thread_local global i8 0", "thread-local"},
	{"declare void @f()\ndeclare void @f()", "2:1: @f is defined twice"},
	{"define amdgpu_kernel i32 @k() { ret i32 0 }", "must return void"},
}

func TestRefusesWrongInput(t *testing.T) {
	check := func(src, want string) {
		_, err := text.Read("k.ll", []byte(src), text.Options{Vendor: target.AMD})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngot %v, want %q", src, err, want)
		}
	}
	for _, c := range wrongBodies {
		check(inFunction(c.src), c.want)
	}
	for _, c := range wrongModules {
		check(c.src, c.want)
	}
}
