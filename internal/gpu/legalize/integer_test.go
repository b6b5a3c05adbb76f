package legalize_test

import (
	"fmt"
	"strings"
	"testing"
)

var integerTypes = []string{"i1", "i4", "i8", "i16", "i24", "i32", "i48", "i64", "i65", "i128", "i256", "<3 x i7>", "<5 x i16>", "<9 x i1>"}

// width returns the size of the elements of an integer type.
func width(typ string) (bits int) {
	_, digits, _ := strings.Cut(strings.TrimSuffix(typ, ">"), "i")
	_, _ = fmt.Sscan(digits, &bits)
	return bits
}

// withElement returns elem, or a vector of it if typ is one.
func withElement(typ, elem string) string {
	if lanes, _, isVector := strings.Cut(typ, " x "); isVector {
		return lanes + " x " + elem + ">"
	}
	return elem
}

func constant(typ string, n any) string {
	if _, elem, isVector := strings.Cut(strings.TrimSuffix(typ, ">"), " x "); isVector {
		return fmt.Sprintf("splat (%s %v)", elem, n)
	}
	return fmt.Sprint(n)
}

func TestIntegerOps(t *testing.T) {
	for _, typ := range integerTypes {
		one, flags := constant(typ, 1), withElement(typ, "i1")
		bodies := []string{
			"%a = add T %x, %y; %b = mul T %a, %z; %c = sub T %b, %x; %d = and T %c, %y; %e = or T %d, %z; %r = xor T %e, %a",
			"%a = call T @llvm.abs(T %x, i1 false); %b = call T @llvm.ctpop(T %y); %c = call T @llvm.bitreverse(T %z); %d = xor T %a, %b; %r = xor T %d, %c",
			"%r = call T @llvm.ctlz(T %x, i1 false)", "%r = call T @llvm.cttz(T %x, i1 false)",
			"%r = call T @llvm.fshl(T %x, T %y, T %z)", "%r = call T @llvm.fshr(T %x, T %y, T %z)",
		}
		for _, op := range strings.Fields("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat") {
			bodies = append(bodies, "%r = call T @llvm."+op+"(T %x, T %y)")
		}
		for _, op := range strings.Fields("sadd uadd ssub usub smul umul") {
			bodies = append(bodies, fmt.Sprintf("%%s = call {T, %[2]s} @llvm.%[1]s.with.overflow(T %%x, T %%y); %%a = extractvalue {T, %[2]s} %%s, 0;"+
				"%%o = extractvalue {T, %[2]s} %%s, 1; %%r = select %[2]s %%o, T %%z, T %%a", op, flags))
		}
		for _, p := range strings.Fields("eq ne ult uge sgt sle") {
			bodies = append(bodies, "%c = icmp "+p+" T %x, %y; %r = select "+flags+" %c, T %x, T %z")
		}
		if bits := width(typ); bits > 1 {
			amount := "%n = urem T %y, " + constant(typ, bits) + ";"
			for _, op := range strings.Fields("shl lshr ashr") {
				bodies = append(bodies, amount+"%r = "+op+" T %x, %n", "%r = "+op+" T %x, "+constant(typ, bits*2/3))
			}
			divisor := "%h = lshr T %z, " + one + "; %small = icmp ult T %h, " + constant(typ, 1) + "; %m = select " + flags + " %small, T " + one + ", T %z;" +
				"%w = icmp eq T %m, " + constant(typ, -1) + "; %d = select " + flags + " %w, T " + one + ", T %m;"
			for _, op := range strings.Fields("udiv sdiv urem srem") {
				bodies = append(bodies, divisor+"%r = "+op+" T %x, %d")
			}
			bodies = append(bodies, amount+"%r = call T @llvm.sshl.sat(T %x, T %n)", amount+"%r = call T @llvm.ushl.sat(T %x, T %n)",
				"%r = call T @llvm.scmp(T %x, T %y)", "%r = call T @llvm.ucmp(T %x, T %y)")
		}
		if width(typ)%16 == 0 {
			bodies = append(bodies, "%r = call T @llvm.bswap(T %x)")
		}
		for _, body := range bodies {
			snippet{operand: typ, body: body}.check(t, "gfx900", "sm_80")
		}
	}
}

func TestChangesOfWidth(t *testing.T) {
	for _, from := range integerTypes[:11] {
		for _, to := range integerTypes[:11] {
			switch {
			case width(from) > width(to):
				snippet{operand: from, result: to, body: "%r = trunc T %x to R"}.check(t, "gfx900")
			case width(from) < width(to):
				snippet{operand: from, result: to, body: "%s = sub T %y, %z; %a = zext T %x to R; %b = sext T %s to R; %r = xor R %a, %b"}.check(t, "gfx900")
			}
		}
	}
}

func TestDivisionByConstants(t *testing.T) {
	for _, typ := range []string{"i16", "i32", "i64"} {
		for _, d := range []int64{1, 2, 3, 7, 14, 16, 641, 32767, -2, -7, -32768, 1<<31 - 1, -1 << 31, 1<<40 + 1, -1 << 63} {
			if d>>(width(typ)-1) != d>>63 {
				continue
			}
			body := "%a = udiv T %x, D; %b = sdiv T %y, D; %c = urem T %z, D; %d = srem T %x, D; %n = lshr T %y, 12; %e = udiv T %n, D;" +
				"%m = mul T %b, D; %f = sdiv exact T %m, D;" +
				"%s = add T %a, %b; %t = xor T %s, %c; %u = add T %t, %d; %v = xor T %u, %e; %r = add T %v, %f"
			snippet{operand: typ, body: strings.ReplaceAll(body, "D", fmt.Sprint(d))}.check(t, "gfx900", "sm_80")
		}
	}
}

func TestDivisionOfSmallNumbers(t *testing.T) {
	for _, c := range []struct{ typ, shift, divide string }{
		{"i32", "lshr T %x, 12", "udiv"}, {"i32", "ashr T %x, 11", "sdiv"}, {"i32", "ashr T %x, 11", "srem"},
		{"i64", "lshr T %x, 32", "urem"}, {"i64", "ashr T %x, 33", "sdiv"}, {"i64", "ashr T %x, 32", "sdiv"},
	} {
		snippet{operand: c.typ, body: "%a = " + c.shift + "; %b = " + strings.Replace(c.shift, "%x", "%y", 1) + "; %d = or T %b, 1; %r = " + c.divide + " T %a, %d"}.check(t, "gfx900", "sm_80")
	}
	const wordBy64 = "%a = lshr T %x, 32; %n = and T %z, 63; %b = lshr T %y, %n; %d = or T %b, 1; %u = udiv T %a, %d; %m = urem T %a, %d; %r = xor T %u, %m"
	snippet{operand: "i64", body: wordBy64}.check(t, "gfx900", "sm_80")
}
