package intake_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// kernelWith wraps lines that are separated by semicolons. %p points to the words 1 to 4, and nothing after them;
// %x is those words, %y is 5 to 8, and %m is set in its second and third lanes.
func kernelWith(body string) []byte {
	return []byte(strings.NewReplacer(";", "\n", "V", "<4 x i32>", "M", "<4 x i1>", "H", "<2 x i32>", "{F, F}", "{<2 x float>, <2 x float>}", "(F ", "(<2 x float> ").Replace(`
define ptx_kernel void @k(ptr %p) {
entry:
  %x = load V, ptr %p
  %y = add V %x, splat (i32 4)
  %m = icmp ult V <i32 9, i32 0, i32 0, i32 9>, %x
  %next = getelementptr i32, ptr %p, i32 1
  %back = getelementptr i32, ptr %p, V <i32 99, i32 3, i32 0, i32 99>
  ` + body + `
  ret void
}`))
}

func TestExpansions(t *testing.T) {
	const word, vector = "; store i32 %r, ptr %p", "; store V %r, ptr %p"
	for body, want := range map[string]string{
		"%r = call i32 @llvm.experimental.cttz.elts.i32.v4i1(M %m, i1 true); store i32 %r, ptr %next":                "[1 1 3 4]",
		"%r = call i32 @llvm.experimental.cttz.elts(V <i32 0, i32 0, i32 2, i32 1>, i1 false)" + word:                "[2 2 3 4]",
		"%r = call i32 @llvm.experimental.cttz.elts(M zeroinitializer, i1 false)" + word:                             "[4 2 3 4]",
		"%r = call i32 @llvm.experimental.vector.extract.last.active.v4i32(V %y, M %m, i32 9)" + word:                "[7 2 3 4]",
		"%a = call M @llvm.get.active.lane.mask.v4i1.i8(i8 253, i8 255); %r = zext M %a to V" + vector:               "[1 1 0 0]",
		"%r = call V @llvm.experimental.vector.reverse.v4i32(V %x)" + vector:                                         "[4 3 2 1]",
		"%r = call V @llvm.vector.splice.left.v4i32(V %x, V %y, i32 1)" + vector:                                     "[2 3 4 5]",
		"%r = call V @llvm.vector.splice.right.v4i32(V %x, V %y, i32 1)" + vector:                                    "[4 5 6 7]",
		"%r = call V @llvm.vector.splice.v4i32(V %x, V %y, i32 -1)" + vector:                                         "[4 5 6 7]",
		"%h = call H @llvm.vector.extract(V %y, i64 2); %r = call V @llvm.vector.insert(V %x, H %h, i64 0)" + vector: "[7 8 3 4]",
		"%r = call V @llvm.vector.interleave2.v4i32(H <i32 5, i32 6>, H <i32 7, i32 8>)" + vector:                    "[5 7 6 8]",
		"%r = call {H, H} @llvm.vector.deinterleave2.v4i32(V %x); store {H, H} %r, ptr %p":                           "[1 3 2 4]",
		"%r = call H @llvm.vector.partial.reduce.add(H <i32 10, i32 20>, V %x); store H %r, ptr %p":                  "[14 26 3 4]",

		"%r = call {float, float} @llvm.sincos.f32(float 0.0); store {float, float} %r, ptr %p":                "[0 1065353216 3 4]",
		"%r = call {F, F} @llvm.modf.v2f32(F <float -2.5, float 0xFFF0000000000000>); store {F, F} %r, ptr %p": "[3204448256 2147483648 3221225472 4286578688]",

		"%r = call V @llvm.masked.load.v4i32.p0(ptr align 4 %next, M %m, V %y)" + vector:           "[5 3 4 8]",
		"%r = call V @llvm.masked.load.v4i32.p0(ptr %next, i32 4, M %m, V %y)" + vector:            "[5 3 4 8]",
		"%r = call V @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %back, M %m, V %y)" + vector: "[5 4 1 8]",
		"%r = call V @llvm.masked.expandload.v4i32(ptr %p, M %m, V %y)" + vector:                   "[5 1 2 8]",
		"call void @llvm.masked.store.v4i32.p0(V %y, ptr align 4 %next, M %m)":                     "[1 2 6 7]",
		"call void @llvm.masked.scatter.v4i32.v4p0(V %y, <4 x ptr> %back, i32 4, M %m)":            "[7 2 3 6]",
		"call void @llvm.masked.compressstore.v4i32(V %y, ptr %p, M %m)":                           "[6 7 3 4]",

		"br label %loop; loop: %i = phi i32 [0, %entry], [%n, %loop]; %v = phi V [%y, %entry], [%r, %loop];" +
			"%r = call V @llvm.masked.load(ptr %next, M %m, V %v); call void @llvm.masked.store(V %r, ptr %p, M %m);" +
			"%n = add i32 %i, 1; %more = icmp ult i32 %n, 2; br i1 %more, label %loop, label %done; done:": "[1 4 4 4]",
	} {
		t.Run(body, func(t *testing.T) {
			m, err := text.Read("test.ll", kernelWith(body), text.Options{Vendor: target.NVIDIA})
			if err == nil {
				err = ir.Verify(m)
			}
			if err != nil {
				t.Fatal(err)
			}
			words := [4]uint32{1, 2, 3, 4}
			data, _ := binary.Append(nil, binary.LittleEndian, words)
			one := exec.Dim{1, 1, 1}
			trial := interptest.Trial{Launch: exec.Launch{Grid: one, Block: one, Args: []exec.Arg{{Kind: exec.Buffer, Data: data}}}}
			_, _ = binary.Decode(trial.Run(t, m)[0].Data, binary.LittleEndian, &words)
			if got := fmt.Sprint(words); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestWrongCallsAreRefused(t *testing.T) {
	for _, body := range []string{
		"%r = call i32 @llvm.experimental.cttz.elts(i32 1, i1 true)",
		"%r = call V @llvm.vector.splice.left(V %x, V %y, i32 5)",
		"%r = call H @llvm.vector.extract(V %y, i64 3)",
		"%r = call i32 @llvm.vector.interleave2()",
		"%r = call {float, i32} @llvm.modf(float 1.0)",
		"%r = call {V, V} @llvm.vector.deinterleave2(V %x)",
		"%r = call V @llvm.masked.load(ptr %p, V %x, V %y)",
		"%r = call V @llvm.masked.gather(<2 x ptr> poison, M %m, V %y)",
		"call void @llvm.masked.store(M %m, ptr %p, M %m)",
	} {
		if _, err := text.Read("test.ll", kernelWith(body), text.Options{Vendor: target.NVIDIA}); err == nil {
			t.Errorf("%s is accepted", body)
		}
	}
}
