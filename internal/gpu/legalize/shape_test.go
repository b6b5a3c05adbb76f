package legalize_test

import (
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

func TestShapes(t *testing.T) {
	for _, c := range []struct{ body, want, unwanted string }{
		{"%a = add nsw i32 %x, 3; %p = getelementptr i32, ptr addrspace(1) %in, i32 %a; %r = load i32, ptr addrspace(1) %p", "i64 12\n", "add nsw"},
		{"%a = add i32 %x, 3; %p = getelementptr i32, ptr addrspace(1) %in, i32 %a; %r = load i32, ptr addrspace(1) %p", "add i32", "i64 12\n"},
		{"%v = load <4 x i8>, ptr addrspace(1) %in; %r = bitcast <4 x i8> %v to i32", "load i32", "shl i32 %1"},
		{"%p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(); %q = getelementptr i8, ptr addrspace(4) %p, i64 14;" +
			"%h = load i16, ptr addrspace(4) %q; %r = zext i16 %h to i32", "load i32, ptr addrspace(4)", "load i16"},
		{"%p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(); %q = getelementptr i8, ptr addrspace(4) %p, i64 14;" +
			"%h = load <2 x i16>, ptr addrspace(4) %q, align 2; %r = bitcast <2 x i16> %h to i32", "load <2 x i32>, ptr addrspace(4)", "align 2"},
		{"%s = shl i32 %x, 4; %a = add i32 %s, 3; %p = getelementptr i32, ptr addrspace(1) %in, i32 %a; %r = load i32, ptr addrspace(1) %p", "i64 12\n", "add i32 %s"},
		{"%h = trunc i32 %x to i16; %c = call i16 @llvm.ctlz(i16 %h, i1 true); %r = zext i16 %c to i32", "i1 false", "i1 true"},
		{"%c = call i32 @llvm.ctlz(i32 %x, i1 true); %s = add i32 %c, undef; %r = freeze i32 %s", "i1 false", "undef"},
		{"%r = udiv i32 %x, 7", "mul i64", "rcp"},
		{"%a = and i32 %x, 65535; %r = udiv i32 %a, %y", "rcp", "mul i64"},
		{"%r = atomicrmw and ptr addrspace(1) %in, i32 %x syncscope(\"agent\") monotonic", "atomicrmw", "cmpxchg"},
		{"%r = atomicrmw and ptr addrspace(1) %in, i32 %x monotonic", "cmpxchg", "atomicrmw"},
	} {
		chip := target.Lookup("gfx900")
		m := read(t, chip, snippet{operand: "i32", body: c.body}.source(chip))
		mustLegalize(t, m, chip)
		if got := string(text.Write(m)); !strings.Contains(got, c.want) || strings.Contains(got, c.unwanted) {
			t.Errorf("want %q and no %q in:\n%s", c.want, c.unwanted, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ chip, operand, body, want string }{
		{"tahiti", "i32", "%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %y)", "llvm.amdgcn.ds.bpermute on i32 needs gfx8 or later, not tahiti"},
		{"sm_75", "i32", "%r = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)", "llvm.nvvm.redux.sync.add needs sm_80 or later, not sm_75"},
		{"gfx900", "double", "%r = call double @llvm.log(double %x)", "link ocml"},
		{"sm_80", "float", "%r = call float @llvm.sin(float %x)", "link libdevice"},
		{"gfx900", "fp128", "%r = fadd fp128 %x, %y", "fadd on fp128 is not supported on gfx900"},
		{"gfx900", "i128", "%r = atomicrmw add ptr addrspace(1) %in, i128 %x monotonic", "atomicrmw on 16 bytes"},
		{"sm_80", "i32", "%r = call i32 @llvm.unheard.of(i32 %x)", "llvm.unheard.of is not supported on sm_80"},
	} {
		chip := target.Lookup(c.chip)
		source := snippet{operand: c.operand, body: c.body, globals: "declare i32 @llvm.unheard.of(i32)"}.source(chip)
		if err := legalizeModule(read(t, chip, source), chip); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.body, err, c.want)
		}
	}
}

func TestKernelParameters(t *testing.T) {
	chip := target.Lookup("gfx900")
	m := read(t, chip, `
@g = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define amdgpu_kernel void @k(ptr addrspace(1) %out, i8 %a, i16 %b, half %c, <3 x i16> %d, {i8, double} %e, ptr addrspace(4) byref([3 x i32]) %f) {
  %g = load i32, ptr addrspace(1) getelementptr ([4 x i32], ptr addrspace(1) @g, i32 0, i32 2)
  %h = load [3 x i32], ptr addrspace(4) %f
  %1 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} zeroinitializer, i8 %a, 0
  %2 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %1, i16 %b, 1
  %3 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %2, half %c, 2
  %4 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %3, <3 x i16> %d, 3
  %5 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %4, {i8, double} %e, 4
  %6 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %5, [3 x i32] %h, 5
  %7 = insertvalue {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %6, i32 %g, 6
  store {i8, i16, half, <3 x i16>, {i8, double}, [3 x i32], i32} %7, ptr addrspace(1) %out
  ret void
}`)
	interptest.Same(t, m, func(m *ir.Module) { mustLegalize(t, m, chip) })
}

// The interpreter has no variadic calls, so the reference passes the same values in fixed parameters.
func TestVariadicCalls(t *testing.T) {
	const sum = "%i = sitofp i32 %a to double; %s = fadd double %i, %b; %t = fmul double %s, %c; %r = fadd double %t, %x; ret double %r }"
	const arguments = "(double %x, i32 %id, double %y, double %z)"
	fixed := snippet{operand: "double", body: "%r = call double @f" + arguments, globals: "define double @f(double %x, i32 %a, double %b, double %c) {" + sum}
	variadic := snippet{operand: "double", body: "%r = call double (double, ...) @f" + arguments,
		globals: "declare void @llvm.va_start.p0(ptr); declare void @llvm.va_copy.p0(ptr, ptr); define double @f(double %x, ...) {" +
			"%m = alloca [2 x ptr], addrspace(5); %n = ptrtoint ptr addrspace(5) %m to i64; %l = CAS to ptr; %k = getelementptr ptr, ptr %l, i32 1;" +
			"call void @llvm.va_start.p0(ptr %l); %a = va_arg ptr %l, i32; call void @llvm.va_copy.p0(ptr %k, ptr %l);" +
			"%b = va_arg ptr %k, double; %c = va_arg ptr %k, double;" + sum}
	for name, cast := range map[string]string{"gfx900": "addrspacecast ptr addrspace(5) %m", "sm_80": "inttoptr i64 %n"} {
		chip, trial := target.Lookup(name), trialFor("double")
		m := read(t, chip, strings.Replace(variadic.source(chip), "CAS", cast, 1))
		mustLegalize(t, m, chip)
		trial.Compare(t, run(t, trial, m, chip), trial.Run(t, read(t, chip, fixed.source(chip))))
	}
}
