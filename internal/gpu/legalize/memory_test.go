package legalize_test

import (
	"fmt"
	"strings"
	"testing"
)

var memoryTypes = []string{"i1", "i16", "i24", "i64", "i72", "half", "double", "<3 x i8>", "<7 x i16>", "<3 x float>", "<9 x i32>", "<3 x i64>",
	"<13 x i1>", "<2 x i128>", "ptr addrspace(8)", "<3 x i24>", "{i8, <2 x half>, [3 x i16], i64}"}

func TestAccesses(t *testing.T) {
	for _, typ := range memoryTypes {
		for _, align := range []int{1, 2, 4, 8} {
			snippet{operand: typ, globals: "@s = addrspace(3) global [128 x [64 x i8]] poison, align 16", body: strings.ReplaceAll(
				"%a = alloca [64 x i8], align 16, addrspace(5); %p = getelementptr i8, ptr addrspace(5) %a, i32 N;"+
					"%q = getelementptr [64 x i8], ptr addrspace(3) @s, i32 %id, i32 N; %g = getelementptr i8, ptr addrspace(1) %in, i32 N;"+
					"%l = load T, ptr addrspace(1) %g, align N; store T %l, ptr addrspace(5) %p, align N; %m = load T, ptr addrspace(5) %p, align N;"+
					"store T %m, ptr addrspace(3) %q, align N; %r = load T, ptr addrspace(3) %q, align N", "N", fmt.Sprint(align))}.check(t, chips...)
		}
	}
}

func TestVectors(t *testing.T) {
	for _, elem := range []string{"i1", "i8", "i16", "half", "i24", "float", "i64"} {
		typ := "<5 x " + elem + ">"
		for _, body := range []string{
			"%i = urem i32 %id, 5; %j = sub i32 4, %i; %e = extractelement T %x, i32 %i; %r = insertelement T %y, E %e, i32 %j",
			"%r = shufflevector T %x, T %y, <5 x i32> <i32 0, i32 1, i32 9, i32 3, i32 5>",
			"%c = trunc i32 %id to i1; %s = select i1 %c, T %x, T zeroinitializer; br label %loop; loop: %p = phi T [%s, %entry], [%r, %loop];" +
				"%n = phi i8 [0, %entry], [%m, %loop]; %r = shufflevector T %p, T %y, <5 x i32> <i32 1, i32 2, i32 3, i32 7, i32 0>;" +
				"%m = add i8 %n, 100; %again = icmp sgt i8 %m, 0; br i1 %again, label %loop, label %done; done:",
		} {
			snippet{operand: typ, body: strings.ReplaceAll(body, "E", elem)}.check(t, chips...)
		}
		snippet{operand: typ, body: "%r = call T @llvm.amdgcn.readlane(T %x, i32 3)"}.check(t, "gfx900")
	}
	snippet{operand: "<5 x i16>", result: "i16", body: "%a = call R @llvm.vector.reduce.smax(T %x); %b = call R @llvm.vector.reduce.mul(T %y); %r = add R %a, %b"}.check(t, chips...)
	snippet{operand: "<3 x float>", result: "float", body: "%r = call R @llvm.vector.reduce.fadd(R 1.0, T %x)"}.check(t, chips...)
}

func TestBitcasts(t *testing.T) {
	for _, same := range [][]string{
		{"i16", "half", "bfloat", "<2 x i8>", "<16 x i1>", "<1 x i16>"},
		{"i96", "<3 x float>", "<4 x i24>", "<2 x i48>", "<6 x half>", "<12 x i8>", "<32 x i3>"},
		{"i64", "double", "<2 x float>", "<4 x i16>", "<1 x i64>"},
	} {
		for _, from := range same {
			for _, to := range same {
				reversed := "%c = trunc i32 %id to i1; %s = select i1 %c, T %x, T %y;"
				if lanes, _, isVector := strings.Cut(from, " x "); isVector {
					reversed = "%s = shufflevector T %x, T %y, " + lanes + " x i32> splat (i32 1);"
				}
				snippet{operand: from, result: to, body: reversed + "%r = bitcast T %s to R"}.check(t, chips...)
			}
		}
	}
}

func TestBlockCopies(t *testing.T) {
	for _, length := range []string{"0", "7", "100", "259", "%n"} {
		for _, align := range []string{"1", "2", "4"} {
			for _, call := range []string{"memcpy(P %o, P %i,", "memmove(P %i, P %in,", "memmove(P %in, P %i,", "memset(P %o, i8 %b,"} {
				body := "%n = and i32 %x, 63; %b = trunc i32 %y to i8; %r = add i32 %x, 1; %o = getelementptr i8, ptr addrspace(1) %out, i32 " + align +
					"; %i = getelementptr i8, ptr addrspace(1) %in, i32 " + align + "; call void @llvm." + call + " i32 " + length + ", i1 false)"
				snippet{operand: "i32", body: strings.ReplaceAll(body, "P", "ptr addrspace(1) align "+align)}.check(t, chips...)
			}
		}
	}
}

func TestAtomics(t *testing.T) {
	for typ, ops := range map[string]string{
		"i8": "xchg add nand max uinc_wrap udec_wrap", "i32": "sub or umin usub_cond usub_sat", "i64": "nand min",
		"half": "xchg fadd", "float": "xchg fsub fminimum", "<2 x half>": "fadd", "double": "fadd fmaximum",
	} {
		const object = "%k = and i32 %id, 3; %p = getelementptr T, ptr addrspace(1) %pz, i32 %k;"
		for op := range strings.FieldsSeq(ops) {
			snippet{operand: typ, body: object + "%r = atomicrmw " + op + " ptr addrspace(1) %p, T %x seq_cst"}.check(t, chips...)
			snippet{operand: typ, body: "%p = alloca T, addrspace(5); store T %y, ptr addrspace(5) %p; %a = atomicrmw " + op +
				" ptr addrspace(5) %p, T %x monotonic; %r = load T, ptr addrspace(5) %p"}.check(t, chips...)
		}
		if elementOf(typ).Bits() == 64 {
			snippet{operand: typ, body: object + "%a = alloca T, addrspace(5); store T %y, ptr addrspace(5) %a; %f = addrspacecast ptr addrspace(5) %a to ptr;" +
				"%g = addrspacecast ptr addrspace(1) %p to ptr; %c = trunc i32 %id to i1; %q = select i1 %c, ptr %f, ptr %g;" +
				"%r = atomicrmw xchg ptr %q, T %x monotonic"}.check(t, "gfx900")
		}
		if typ[0] == 'i' {
			snippet{operand: typ, body: object + "%s = cmpxchg ptr addrspace(1) %p, T %z, T %y acq_rel monotonic; %a = extractvalue {T, i1} %s, 0;" +
				"%c = extractvalue {T, i1} %s, 1; %r = select i1 %c, T %x, T %a"}.check(t, chips...)
		}
	}
}

func TestIndices(t *testing.T) {
	for _, index := range []string{
		"%a = add nsw i32 %s, 9; %i = sext i32 %a to i64",
		"%a = add nsw i32 %s, 9; %i = zext nneg i32 %a to i64",
		"%a = add i32 %s, 9; %i = zext i32 %a to i64",
		"%w = or i32 %x, -8; %a = add i32 %w, 9; %i = zext i32 %a to i64",
		"%a = add nsw i32 %s, 9; %b = mul nsw i32 %a, 3; %c = add nsw i32 %b, %u; %i = sext i32 %c to i64",
		"%a = add nuw i32 %u, 2; %b = sub nuw i32 40, %a; %c = add nuw i32 %b, %u; %i = zext i32 %c to i64",
		"%a = shl i32 %u, 2; %b = or disjoint i32 %a, 3; %c = zext i32 %b to i64; %i = add i64 %c, 5",
		"%a = trunc i32 %u to i8; %b = add i8 %a, -120; %c = sub i8 %b, -121; %i = sext i8 %c to i64",
	} {
		snippet{operand: "i32", body: "%s = ashr i32 %x, 28; %u = lshr i32 %y, 29;" + index +
			"; %p = getelementptr inbounds {i8, [2 x i16]}, ptr addrspace(1) %in, i64 %i, i32 1, i32 1; %r = load i32, ptr addrspace(1) %p, align 2"}.check(t, chips...)
	}
}

func TestCalls(t *testing.T) {
	for _, typ := range append([]string{"[40 x float]", "bfloat", "{}"}, memoryTypes...) {
		snippet{operand: typ, body: "%c = trunc i32 %id to i1; %r = call T @f(T %x, i1 zeroext %c, T %y); store i8 1, ptr addrspace(1) %py",
			globals: "define T @f(T %x, i1 zeroext %c, T %y) { %r = select i1 %c, T %x, T %y; ret T %r }"}.check(t, chips...)
	}
	snippet{operand: "i32", globals: "define internal i32 @f(ptr addrspace(5) byval(i32) %p) { %a = load i32, ptr addrspace(5) %p; store i32 7, ptr addrspace(5) %p; ret i32 %a }",
		body: "%p = alloca i32, addrspace(5); store i32 %x, ptr addrspace(5) %p; %a = call i32 @f(ptr addrspace(5) byval(i32) %p); %b = load i32, ptr addrspace(5) %p; %r = add i32 %a, %b"}.check(t, chips...)
}

func TestPoisonStaysInItsElement(t *testing.T) {
	const second = "store <2 x i16> %v, ptr addrspace(1) %py; %p = getelementptr i16, ptr addrspace(1) %py, i32 1; %r = load i16, ptr addrspace(1) %p;" +
		"store i32 0, ptr addrspace(1) %py"
	snippet{operand: "float", result: "i16", body: "%f = insertelement <2 x T> splat (T 4.0), T %x, i32 0; %v = fptoui <2 x T> %f to <2 x i16>;" + second}.check(t, chips...)
	snippet{operand: "float", result: "i32", body: "%b = fptoui T %x to i8; %a = atomicrmw xchg ptr addrspace(1) %py, i8 %b monotonic;" +
		"store i8 0, ptr addrspace(1) %py; %r = load i32, ptr addrspace(1) %py"}.check(t, chips...)
}
