package legalize_test

import (
	"fmt"
	"strings"
	"testing"
)

var floatTypes = []string{"half", "bfloat", "float", "double", "<3 x half>"}

func TestExactFloatOps(t *testing.T) {
	for _, typ := range floatTypes {
		bodies := []string{
			"%a = fneg T %x; %b = call T @llvm.fabs(T %y); %c = fadd T %a, %b; %d = fmul T %c, %z; %r = fsub T %d, %x",
			"%r = fdiv T %x, %y", "%r = fdiv T %x, " + constant(typ, "4.0"), "%r = frem T %x, %y", "%r = call T @llvm.fma(T %x, T %y, T %z)",
			"%c = fcmp ule T %x, %y; %r = select " + withElement(typ, "i1") + " %c, T %x, T %z",
			"%n = and i32 %id, 63; %m = mul i32 %n, %n; %e = sub i32 300, %m; %v = insertelement <3 x i32> splat (i32 -3), i32 %e, i32 0;" +
				"%r = call T @llvm.ldexp(T %x, " + map[bool]string{true: "<3 x i32> %v", false: "i32 %e"}[typ[0] == '<'] + ")",
		}
		for _, op := range strings.Fields("sqrt floor ceil trunc rint nearbyint round roundeven") {
			bodies = append(bodies, "%r = call T @llvm."+op+"(T %x)")
		}
		for _, op := range strings.Fields("copysign minimum maximum minimumnum maximumnum") {
			bodies = append(bodies, "%r = call T @llvm."+op+"(T %x, T %y)")
		}
		for _, body := range bodies {
			snippet{operand: typ, body: body}.check(t, chips...)
		}
	}
}

func TestFrexpAndClasses(t *testing.T) {
	for _, typ := range floatTypes[:4] {
		frexp := "%s = call {T, i32} @llvm.frexp(T %x); %f = extractvalue {T, i32} %s, 0; %e = extractvalue {T, i32} %s, 1;"
		snippet{operand: typ, body: frexp + "%r = freeze T %f"}.check(t, chips...)
		snippet{operand: typ, result: "i32", body: frexp + "%c = call i1 @llvm.is.fpclass(T %x, i32 504); %r = select i1 %c, i32 %e, i32 0"}.check(t, chips...)
		for _, mask := range []int{1, 3, 60, 96, 144, 519, 682, 1023} {
			snippet{operand: typ, result: "i1", body: fmt.Sprintf("%%r = call i1 @llvm.is.fpclass(T %%x, i32 %d)", mask)}.check(t, chips...)
		}
	}
}

func TestConversions(t *testing.T) {
	for i, typ := range floatTypes[:4] {
		for _, wider := range floatTypes[max(i+1, 2):4] {
			snippet{operand: typ, result: wider, body: "%r = fpext T %x to R"}.check(t, chips...)
			snippet{operand: wider, result: typ, body: "%r = fptrunc T %x to R"}.check(t, chips...)
		}
		for _, integer := range []string{"i1", "i16", "i32", "i40", "i64", "i128"} {
			for _, sign := range []string{"s", "u"} {
				snippet{operand: integer, result: typ, body: "%r = " + sign + "itofp T %x to R"}.check(t, chips...)
				snippet{operand: typ, result: integer, body: "%r = call R @llvm.fpto" + sign + "i.sat(T %x)"}.check(t, chips...)
			}
		}
	}
}

// A value just off the middle between two halves rounds to that middle as a float.
func TestDoubleIsRoundedOnce(t *testing.T) {
	for _, typ := range floatTypes[:2] {
		snippet{operand: "i64", result: typ, body: "%a = and i64 %x, u0x80fffe0000000001; %b = or i64 %a, u0x4000000000000000; %c = and i64 %b, u0xc07fffffffffffff;" +
			"%d = bitcast i64 %c to double; %r = fptrunc double %d to R"}.check(t, chips...)
	}
}

func TestAccuracy(t *testing.T) {
	for _, s := range []snippet{
		{body: "%r = fdiv T %x, %y, !fpmath !0", ulps: 2},
		{body: "%r = fdiv T 1.0, %y, !fpmath !0", ulps: 1},
		{body: "%r = fdiv T %x, 3.0, !fpmath !0", ulps: 1},
		{body: "%r = call T @llvm.sqrt(T %x), !fpmath !0", ulps: 1},
		{body: "%r = call T @llvm.exp(T %x)", ulps: 1},
		{body: "%r = call T @llvm.exp2(T %x)", ulps: 1},
		{body: "%r = call T @llvm.exp10(T %x)", ulps: 1},
		{body: "%r = call T @llvm.log(T %x)", ulps: 1},
		{body: "%r = call T @llvm.log2(T %x)", ulps: 1},
		{body: "%r = call T @llvm.log10(T %x)", ulps: 1},
		{body: "%r = call T @llvm.powi(T %x, i32 5)", ulps: 4},
		{body: "%n = and i32 %id, 7; %r = call T @llvm.powi(T %x, i32 %n)", ulps: 6},
	} {
		s.operand = "float"
		s.check(t, chips...)
		if s.operand = "half"; !strings.Contains(s.body, "pow") {
			s.check(t, chips...)
		}
	}
	snippet{operand: "float", body: "%r = call T @llvm.pow(T %x, T %y)", ulps: 200}.check(t, "gfx900")
	const flush = `"denormal-fp-math-f32"="preserve-sign,preserve-sign"`
	snippet{operand: "float", body: "%r = call T @llvm.sqrt(T %x)", attributes: flush}.check(t, chips...)
	snippet{operand: "float", body: "%r = call T @llvm.log(T %x)", attributes: flush, ulps: 1}.check(t, chips...)
}

func TestWideExponent(t *testing.T) {
	snippet{operand: "i64", result: "float", body: "%n = or T %x, 4294967296; %m = and T %n, 4294967299; %r = call R @llvm.powi(R 0.5, T %m)"}.check(t, chips...)
}
