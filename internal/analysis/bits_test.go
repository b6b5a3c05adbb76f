package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/ir"
)

// randomArithmetic returns a kernel that computes with narrow integers, often near where they wrap, and indexes by them.
func randomArithmetic(seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	var out strings.Builder
	out.WriteString(`define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %log) {
%id = call i32 @llvm.amdgcn.workitem.id.x()
%p = getelementptr [2 x i8], ptr addrspace(1) %in, i32 %id
%q = getelementptr i8, ptr addrspace(1) %p, i32 1
%v0 = load i8, ptr addrspace(1) %p
%v1 = load i8, ptr addrspace(1) %q
`)
	for i := 2; i < 24; i++ {
		x, y, c := fmt.Sprintf("%%v%d", max(i-1-rng.IntN(4), 0)), fmt.Sprintf("%%v%d", rng.IntN(i)), fmt.Sprint(1+rng.IntN(7))
		if rng.IntN(2) == 0 {
			y = fmt.Sprint(int8(rng.Uint32()) >> rng.IntN(8) << rng.IntN(3))
		}
		pick := func(words string) string { return strings.Fields(words)[rng.IntN(len(strings.Fields(words)))] }
		switch rng.IntN(8) {
		case 0:
			fmt.Fprintf(&out, "%%v%d = %s i8 %s, %s\n", i, pick("udiv sdiv urem srem lshr ashr"), x, c)
		case 1:
			fmt.Fprintf(&out, "%%c%[1]d = and i8 %[4]s, 3\n%%v%[1]d = %[2]s i8 %[3]s, %%c%[1]d\n", i, pick("shl lshr ashr"), x, y)
		case 2:
			fmt.Fprintf(&out, "%%v%d = call i8 @llvm.%s.i8(i8 %s, i8 %s)\n", i, pick("smin smax umin umax usub.sat"), x, y)
		case 3, 4:
			fmt.Fprintf(&out, "%%v%d = %s i8 %s, %s\n", i, pick("shl shl add or"), x, c)
		default:
			fmt.Fprintf(&out, "%%v%d = %s i8 %s, %s\n", i, pick("add add sub mul and or xor"), x, y)
		}
		fmt.Fprintf(&out, "%%w%[1]d = %[2]s i8 %%v%[1]d to i32\n%%p%[1]d = getelementptr i16, ptr addrspace(1) %%in, i32 %%w%[1]d\n", i, [...]string{"sext", "zext"}[seed%2])
	}
	out.WriteString("store i8 1, ptr addrspace(1) %q\nret void\n}\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n")
	for name := range strings.FieldsSeq("smin smax umin umax usub.sat") {
		fmt.Fprintf(&out, "declare i8 @llvm.%s.i8(i8, i8)\n", name)
	}
	return out.String()
}

func TestKnownBitsHold(t *testing.T) {
	for seed := range uint64(400) {
		s := cfgtest.Read(t, "gfx900", randomArithmetic(seed))
		refute(t, s, func(b *ir.Builder, v *ir.Value) *ir.Value {
			if !v.Type.IsInt() {
				return nil
			}
			known, spare := s.KnownBits(v), uint64(s.SignBits(v)-1)
			wrongBits := b.Compare(ir.NE, b.OpConst(ir.OpAnd, v, known.Zero|known.One), b.Const(v.Type, known.One))
			return b.Op(ir.OpOr, wrongBits, b.Compare(ir.NE, v, b.OpConst(ir.OpAShr, b.OpConst(ir.OpShl, v, spare), spare)))
		})
	}
}

func TestDistancesHold(t *testing.T) {
	claims := 0
	for seed := range uint64(400) {
		s := cfgtest.Read(t, "gfx900", randomArithmetic(seed))
		var earlier []*ir.Value
		claims += refute(t, s, func(b *ir.Builder, v *ir.Value) (wrong *ir.Value) {
			if v.Op != ir.OpGEP {
				return nil
			}
			for _, other := range earlier {
				if distance, ok := s.Distance(other, v); ok && wrong == nil {
					wrong = b.Compare(ir.NE, b.PtrAddConst(other, distance, 0), v)
				}
			}
			earlier = append(earlier, v)
			return wrong
		})
	}
	if claims < 800 {
		t.Errorf("only %d distances were found", claims)
	}
}

func TestKnownBitsFromPromises(t *testing.T) {
	s := cfgtest.Read(t, "gfx900", `declare i32 @llvm.amdgcn.workitem.id.x()
@tile = addrspace(3) global [64 x i32] poison, align 16
define amdgpu_kernel void @k(i32 range(i32 0, 100) %ranged, ptr addrspace(1) align 32 %p, i32 %n) "amdgpu-flat-work-group-size"="1,256" {
start:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %loaded = load i32, ptr addrspace(1) %p, !range !{i32 16, i32 20}
  %cell = getelementptr inbounds [2 x i32], ptr addrspace(3) @tile, i32 %n, i32 1
  br label %loop
loop:
  %bounded = phi i32 [0, %start], [%next, %loop]
  %rising = phi i32 [1, %start], [%rising.next, %loop]
  %wrapping = phi i32 [0, %start], [%wrapping.next, %loop]
  %next = add i32 %bounded, 4
  %rising.next = add nsw i32 %rising, 2
  %wrapping.next = add i32 %wrapping, 1
  %done = icmp eq i32 %next, 64
  br i1 %done, label %end, label %loop
end: ret void
}`)
	for name, want := range map[string][2]uint64{
		"ranged": {0, 127}, "p": {0, 1<<64 - 32}, "id": {0, 255}, "loaded": {16, 19}, "cell": {4, 1<<17 - 4},
		"bounded": {0, 60}, "rising": {1, 1<<31 - 1}, "wrapping": {0, 1<<32 - 1},
	} {
		if known := s.KnownBits(cfgtest.Named(t, s.Func, name)); known.Min() != want[0] || known.Max() != want[1] {
			t.Errorf("%%%s is from %#x to %#x, want %#x", name, known.Min(), known.Max(), want)
		}
	}
}
