package ptx

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/exectest"
	"github.com/simtc/simtc/internal/softfloat"
)

const heading = ".version 8.0\n.target sm_90\n.address_size 64\n"

func TestKernels(t *testing.T) {
	exectest.Files(t, "testdata/*.ptx", func(name string, source []byte) (exectest.Runner, error) {
		program, err := Load(name, source)
		return program.Run, err
	})
}

// kernel wraps statements, which find the buffer in data.
func kernel(statements string) string {
	return heading + `.entry k(.param .u64 buffer) { .reg .pred p, q; .reg .b16 h<4>; .reg .b32 r<16>; .reg .b64 d<4>, data;
ld.param.u64 data, [buffer];
` + statements + "\n}"
}

func oneBlock(threads uint32, data []byte) exec.Launch {
	return exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{threads, 1, 1}, Args: []exec.Arg{{Kind: exec.Buffer, Data: data}}, MaxSteps: 1 << 12}
}

func runStatements(t *testing.T, statements string, threads uint32, data []byte) exec.Stats {
	t.Helper()
	program, err := Load("k.ptx", []byte(kernel(statements)))
	if err != nil {
		t.Fatal(err)
	}
	stats, err := program.Run(t.Context(), oneBlock(threads, data))
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

// Each result is worked out from the PTX ISA. It is in r0, or in d0 if that is named.
func TestInstructions(t *testing.T) {
	for statements, want := range map[string]uint64{
		"mul.hi.s32 r0, -2, 3":                                 0xffffffff,
		"mul.hi.s64 d0, -2, 1":                                 1<<64 - 1,
		"mad.wide.s32 d0, -2, 3, 1":                            1<<64 - 5,
		"mul24.hi.u32 r0, 0x1ffffff, 0x10000":                  0xffffff,
		"add.sat.s32 r0, 0x7fffffff, 1":                        0x7fffffff,
		"sub.cc.u32 r1, 0, 1; subc.u32 r0, 5, 1":               3,
		"mad.lo.cc.u32 r1, -1, 1, 1; madc.hi.u32 r0, -1, 2, 4": 6,
		"min.s16x2 r0, 0xffff0001, 0x00010002":                 0xffff0001,
		"dp4a.s32.u32 r0, 0x000002ff, 0x00000380, 1000":        1000 - 128 + 6,
		"shr.s32 r0, -8, 40":                                   0xffffffff,
		"shl.b32 r0, 1, 32":                                    0,
		"shf.l.wrap.b32 r0, 0x80000000, 1, 33":                 3,
		"shf.r.clamp.b32 r0, 1, 2, 33":                         2,
		"bfe.s32 r0, 0x80000000, 28, 8":                        0xfffffff8,
		"bfind.s32 r0, -2":                                     0,
		"bfind.shiftamt.u32 r0, 0":                             0xffffffff,
		"fns.b32 r0, 0xaaaaaaaa, 3, -2":                        1,
		"prmt.b32 r0, 0x33221180, 0x77665544, 0x8740":          0xff774480,
		"mov.b32 {h0, h1}, 0x12345678; mov.b32 r0, {h1, h0}":   0x56781234,
		"cvt.s32.s8 r0, 0x180":                                 0xffffff80,
		"cvt.sat.u8.s32 r0, -4":                                0,
		"cvt.rni.s32.f32 r0, 2.5":                              2,
		"cvt.rzi.s64.f32 d0, 0f7fc00000":                       1 << 63,
		"cvt.rp.f32.s32 r0, 16777217":                          0x4b800001,
		"cvt.rn.f16x2.f32 r0, 1.0, -2.0":                       0x3c00c000,
		"cvt.rna.tf32.f32 r0, 0f3f801000":                      0x3f802000,
		"add.rp.f32 r0, 1.0, 1e-20":                            0x3f800001,
		"sub.rm.f32 r0, 1.0, 1.0":                              0x80000000,
		"div.rz.f32 r0, 1.0, 3.0":                              0x3eaaaaaa,
		"sqrt.rm.f64 d0, 2.0":                                  0x3ff6a09e667f3bcc,
		"mul.ftz.f32 r0, 0f00000001, 1e30":                     0,
		"add.sat.f32 r0, 0f7fc00000, 1.0":                      0,
		"fma.rn.bf16x2 r0, 0x40003f80, 0x40004000, 0x3f800000": 0x40a04000,
		"max.f32 r0, 1.0, 0f7fc00000, 2.0":                     0x40000000,
		"max.NaN.f32 r0, -1.0, -2.0":                           0xbf800000,
		"copysign.f32 r0, -1.0, 2.0":                           0xc0000000,
		"set.ltu.u32.f32 r0, 0f7fc00000, 0.0":                  0xffffffff,
		"setp.lo.u32 p|q, 1, -1; selp.u32 r0, 1, 2, q":         2,
		"setp.eq.f16x2 p|q, 0x80000001, 0; selp.b32 r0, 1,2,q": 1,
		"st.u8 [data+9], 0x80; ld.s8 r0, [data+3*3]":           0xffffff80,
		"atom.dec.u32 r1, [data], 6; ld.u32 r0, [data]":        6,
	} {
		store, data := "; st.u32 [data], r0;", make([]byte, 16)
		if strings.Contains(statements, "d0,") {
			store = "; st.u64 [data], d0;"
		}
		if runStatements(t, statements+store, 1, data); binary.LittleEndian.Uint64(data) != want {
			t.Errorf("%s gives %#x, want %#x", statements, binary.LittleEndian.Uint64(data), want)
		}
	}
}

// The matrices are in row-major order in memory, and ldmatrix makes the fragments.
func TestMatrixProduct(t *testing.T) {
	const rows, columns, depth = 16, 8, 16
	for name, f := range map[string]softfloat.Format{"f16": softfloat.Half, "bf16": softfloat.BFloat} {
		rng, data := rand.New(rand.NewPCG(1, 2)), make([]byte, 1024)
		var numbers [rows*depth + depth*columns]int64
		for i := range numbers {
			numbers[i] = rng.Int64N(19) - 9
			binary.LittleEndian.PutUint16(data[2*i:], uint16(f.FromInt(numbers[i])))
		}
		runStatements(t, fmt.Sprintf(`.shared .align 16 .b8 tiles[1024];
			mov.u32 r10, %%laneid; mul.wide.u32 d0, r10, 16; add.u64 d1, data, d0; mov.u32 r11, tiles; mad.lo.u32 r12, r10, 16, r11;
			cp.async.cg.shared.global [r12], [d1], 16; cp.async.cg.shared.global [r12+512], [d1+512], 16; cp.async.wait_all; bar.sync 0;
			and.b32 r13, r10, 15; and.b32 r14, r10, 16; mad.lo.u32 r13, r13, 32, r14; add.u32 r13, r13, r11;
			ldmatrix.sync.aligned.m8n8.x4.shared.b16 {r0, r1, r2, r3}, [r13];
			ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {r4, r5}, [r12+512];
			mma.sync.aligned.m16n8k16.row.col.f32.%s.%[1]s.f32 {r6, r7, r8, r9}, {r0, r1, r2, r3}, {r4, r5}, {0, 0, 0, 0};
			mad.wide.u32 d1, r10, 8, data; st.v2.b32 [d1], {r6, r7}; st.v2.b32 [d1+256], {r8, r9};`, name), warpSize, data)
		for i := range rows * columns {
			var want int64
			for k := range depth {
				want += numbers[i/columns*depth+k] * numbers[rows*depth+k*columns+i%columns]
			}
			if got := softfloat.Single.Float(exec.GetUint(data[4*i:][:4])); got != float64(want) {
				t.Fatalf("%s: element %d is %v, want %d", name, i, got, want)
			}
		}
	}
}

func TestCounters(t *testing.T) {
	got := runStatements(t, `.shared .b32 table[64]; mov.u32 r0, %tid.x; mad.wide.u32 d0, r0, 4, data; ld.global.u32 r1, [d0];
		mad.lo.u32 r2, r0, 8, table; st.shared.u32 [r2], r1;`, warpSize, make([]byte, 128))
	want := exec.Stats{Instructions: 7, Cycles: 12, Waves: 1, VectorALU: 3, VectorMemory: 1, ScalarMemory: 1, SharedMemory: 1, Control: 1, Sectors: 4, BankConflicts: 1}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		kernel("add.s32 r0, r1, r16;"):       "k.ptx:6:17: in @k: r16 is not declared, or is not supported",
		kernel("add.s32.fast r0, r1, r1;"):   "k.ptx:6:1: in @k: the instruction add.s32.fast is not supported",
		kernel("add.s32 r0, r1;"):            "k.ptx:6:1: in @k: add.s32 does not take 2 operands",
		kernel("add.s64 d0, d1, r1;"):        "k.ptx:6:17: in @k: the register r1 does not fit the instruction's type",
		kernel("ld.v2.b32 r0, [data];"):      "k.ptx:6:1: in @k: an operand of ld.v2.b32 has the wrong form",
		kernel("{ inner: } bra inner;"):      "k.ptx:6:12: in @k: the label inner is not defined",
		kernel(strings.Repeat("{", 100)):     "k.ptx:6:64: in @k: blocks nest more than 64 deep",
		heading + ".global .b8 x[1] = {1,2}": "k.ptx:4:23: the initializer of x has too many elements",
		heading + ".entry k(":                "k.ptx:4:10: in @k: expected a parameter, but the text ends",
	} {
		if _, err := Load("k.ptx", []byte(source)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOutlineSkipsWhatItCannotEmulate(t *testing.T) {
	program, err := LoadOutline("k.ptx", []byte(kernel("wgmma.fence.sync.aligned;")))
	if err != nil {
		t.Fatal(err)
	}
	if k, err := program.Kernel(&exec.Launch{}); err != nil || k.Name != "k" || len(k.Params) != 1 {
		t.Errorf("got %+v, %v", k, err)
	}
}

// Whatever loads must also run, or fault, without a panic.
func FuzzLoad(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.ptx")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(source)
	}
	f.Add([]byte(kernel("cvt.rn.f16x2.f32 r0, 1.0, r1; set.eq.and.f32.f64 r0, d0, d1, !p; atom.add.noftz.f16x2 r0, [data], r1;")))
	f.Add([]byte(kernel("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r0, r1}, {r0, r1}, {r4}, {0, 0}; alloca.u64 d0, 8, 4;")))
	f.Fuzz(func(t *testing.T, source []byte) {
		_, _ = LoadOutline("f.ptx", source)
		program, err := Load("f.ptx", source)
		if err != nil {
			return
		}
		for _, k := range program.kernels {
			launch := oneBlock(warpSize, make([]byte, 256))
			if launch.Kernel = k.name; !hasLargeVariable(k) {
				_, _ = program.Run(t.Context(), launch)
			}
		}
	})
}

func hasLargeVariable(f *function) (found bool) {
	for _, s := range reachable(f) {
		found = found || s.size > 1<<20
	}
	return found
}
