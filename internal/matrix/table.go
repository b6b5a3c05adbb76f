package matrix

// An Element is the type of the numbers in a matrix.
type Element uint8

// The elements.
const (
	I4 Element = iota
	I8
	I32
	FP8
	BF8
	F16
	BF16
	XF32 // a single of which ten bits of the fraction count
	F32
	F64
)

func (e Element) String() string {
	return [...]string{I4: "i4", I8: "i8", I32: "i32", FP8: "fp8", BF8: "bf8", F16: "f16", BF16: "bf16", XF32: "xf32", F32: "f32", F64: "f64"}[e]
}

// Bits returns the width of an element.
func (e Element) Bits() int {
	return [...]int{I4: 4, I8: 8, I32: 32, FP8: 8, BF8: 8, F16: 16, BF16: 16, XF32: 32, F32: 32, F64: 64}[e]
}

// A Shape describes D = A × B + C, for each of some blocks. A has M rows and K columns, and C and D are square.
type Shape struct {
	name         string // of the intrinsic, after the prefix
	A, B, D      Element
	M, K, Blocks int
	families     Family
}

// shapes has the dense products that LLVM has intrinsics for, without CDNA4's scaled ones. A test
// holds each row against LLVM's code for it.
var shapes = [...]Shape{
	{"mfma.f32.32x32x1f32", F32, F32, F32, 32, 1, 2, cdna},
	{"mfma.f32.16x16x1f32", F32, F32, F32, 16, 1, 4, cdna},
	{"mfma.f32.4x4x1f32", F32, F32, F32, 4, 1, 16, cdna},
	{"mfma.f32.32x32x2f32", F32, F32, F32, 32, 2, 1, cdna},
	{"mfma.f32.16x16x4f32", F32, F32, F32, 16, 4, 1, cdna},
	{"mfma.f32.32x32x4f16", F16, F16, F32, 32, 4, 2, cdna},
	{"mfma.f32.16x16x4f16", F16, F16, F32, 16, 4, 4, cdna},
	{"mfma.f32.4x4x4f16", F16, F16, F32, 4, 4, 16, cdna},
	{"mfma.f32.32x32x8f16", F16, F16, F32, 32, 8, 1, cdna},
	{"mfma.f32.16x16x16f16", F16, F16, F32, 16, 16, 1, cdna},
	{"mfma.f32.32x32x4bf16.1k", BF16, BF16, F32, 32, 4, 2, cdna},
	{"mfma.f32.16x16x4bf16.1k", BF16, BF16, F32, 16, 4, 4, cdna},
	{"mfma.f32.4x4x4bf16.1k", BF16, BF16, F32, 4, 4, 16, cdna},
	{"mfma.f32.32x32x8bf16.1k", BF16, BF16, F32, 32, 8, 1, cdna},
	{"mfma.f32.16x16x16bf16.1k", BF16, BF16, F32, 16, 16, 1, cdna},
	{"mfma.i32.32x32x4i8", I8, I8, I32, 32, 4, 2, cdna},
	{"mfma.i32.16x16x4i8", I8, I8, I32, 16, 4, 4, cdna},
	{"mfma.i32.4x4x4i8", I8, I8, I32, 4, 4, 16, cdna},
	{"mfma.f64.16x16x4f64", F64, F64, F64, 16, 4, 1, cdna},
	{"mfma.f64.4x4x4f64", F64, F64, F64, 4, 4, 4, cdna},

	{"mfma.f32.32x32x2bf16", BF16, BF16, F32, 32, 2, 2, CDNA2},
	{"mfma.f32.16x16x2bf16", BF16, BF16, F32, 16, 2, 4, CDNA2},
	{"mfma.f32.4x4x2bf16", BF16, BF16, F32, 4, 2, 16, CDNA2},
	{"mfma.f32.32x32x4bf16", BF16, BF16, F32, 32, 4, 1, CDNA2},
	{"mfma.f32.16x16x8bf16", BF16, BF16, F32, 16, 8, 1, CDNA2},
	{"mfma.i32.32x32x8i8", I8, I8, I32, 32, 8, 1, CDNA2},
	{"mfma.i32.16x16x16i8", I8, I8, I32, 16, 16, 1, CDNA2},

	{"mfma.f32.32x32x4.xf32", XF32, XF32, F32, 32, 4, 1, CDNA3},
	{"mfma.f32.16x16x8.xf32", XF32, XF32, F32, 16, 8, 1, CDNA3},
	{"mfma.i32.32x32x16.i8", I8, I8, I32, 32, 16, 1, CDNA3 | CDNA4},
	{"mfma.i32.16x16x32.i8", I8, I8, I32, 16, 32, 1, CDNA3 | CDNA4},
	{"mfma.f32.32x32x16.fp8.fp8", FP8, FP8, F32, 32, 16, 1, CDNA3 | CDNA4},
	{"mfma.f32.16x16x32.fp8.fp8", FP8, FP8, F32, 16, 32, 1, CDNA3 | CDNA4},
	{"mfma.f32.32x32x16.fp8.bf8", FP8, BF8, F32, 32, 16, 1, CDNA3 | CDNA4},
	{"mfma.f32.16x16x32.fp8.bf8", FP8, BF8, F32, 16, 32, 1, CDNA3 | CDNA4},
	{"mfma.f32.32x32x16.bf8.fp8", BF8, FP8, F32, 32, 16, 1, CDNA3 | CDNA4},
	{"mfma.f32.16x16x32.bf8.fp8", BF8, FP8, F32, 16, 32, 1, CDNA3 | CDNA4},
	{"mfma.f32.32x32x16.bf8.bf8", BF8, BF8, F32, 32, 16, 1, CDNA3 | CDNA4},
	{"mfma.f32.16x16x32.bf8.bf8", BF8, BF8, F32, 16, 32, 1, CDNA3 | CDNA4},

	{"mfma.f32.32x32x16.f16", F16, F16, F32, 32, 16, 1, CDNA4},
	{"mfma.f32.16x16x32.f16", F16, F16, F32, 16, 32, 1, CDNA4},
	{"mfma.f32.32x32x16.bf16", BF16, BF16, F32, 32, 16, 1, CDNA4},
	{"mfma.f32.16x16x32.bf16", BF16, BF16, F32, 16, 32, 1, CDNA4},
	{"mfma.i32.32x32x32.i8", I8, I8, I32, 32, 32, 1, CDNA4},
	{"mfma.i32.16x16x64.i8", I8, I8, I32, 16, 64, 1, CDNA4},

	{"wmma.f32.16x16x16.f16", F16, F16, F32, 16, 16, 1, rdna},
	{"wmma.f32.16x16x16.bf16", BF16, BF16, F32, 16, 16, 1, rdna},
	{"wmma.f16.16x16x16.f16", F16, F16, F16, 16, 16, 1, rdna},
	{"wmma.bf16.16x16x16.bf16", BF16, BF16, BF16, 16, 16, 1, rdna},
	{"wmma.i32.16x16x16.iu8", I8, I8, I32, 16, 16, 1, rdna},
	{"wmma.i32.16x16x16.iu4", I4, I4, I32, 16, 16, 1, rdna},
	{"wmma.f16.16x16x16.f16.tied", F16, F16, F16, 16, 16, 1, RDNA3},
	{"wmma.bf16.16x16x16.bf16.tied", BF16, BF16, BF16, 16, 16, 1, RDNA3},
	{"wmma.i32.16x16x32.iu4", I4, I4, I32, 16, 32, 1, RDNA4},
	{"wmma.f32.16x16x16.fp8.fp8", FP8, FP8, F32, 16, 16, 1, RDNA4},
	{"wmma.f32.16x16x16.fp8.bf8", FP8, BF8, F32, 16, 16, 1, RDNA4},
	{"wmma.f32.16x16x16.bf8.fp8", BF8, FP8, F32, 16, 16, 1, RDNA4},
	{"wmma.f32.16x16x16.bf8.bf8", BF8, BF8, F32, 16, 16, 1, RDNA4},
}
