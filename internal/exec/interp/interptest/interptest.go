// Package interptest tests a transformation by running a kernel before and after it.
package interptest

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Trial says how to run a kernel and compare its buffers. The zero value runs the only kernel on two
// work-groups of 96 threads, or of the size that it requires, and compares every bit.
//
// Unless Args are given, a buffer has 64 KiB of seeded elements, many of them at the edges of their type.
// An integer argument is between 1 and 16, and any other is seeded like a buffer.
type Trial struct {
	exec.Launch
	Seed    uint64
	Chip    *target.Chip // nil for that of the module
	Element ir.Type      // of the buffers: a scalar of 8 to 64 bits; i32 by default
	ULPs    uint64       // by which floating-point elements may differ; any NaN equals any other
}

const bufferBytes, localBytes = 64 << 10, 4 << 10

// Same fails the test unless the module's only kernel does the same before and after the transformation.
func Same(t testing.TB, m *ir.Module, transform func(*ir.Module)) {
	t.Helper()
	Trial{}.Same(t, m, transform)
}

// Same fails the test unless the kernel leaves the same buffers before and after the transformation.
// A kernel that faults or writes nothing fails it too.
func (tr Trial) Same(t testing.TB, m *ir.Module, transform func(*ir.Module)) {
	t.Helper()
	tr.Launch = tr.Prepare(t, m)
	want := tr.Run(t, m)
	transform(m)
	tr.Compare(t, tr.Run(t, m), want)
}

// Prepare returns the launch with its defaults filled in, for a test that also runs it elsewhere.
func (tr Trial) Prepare(t testing.TB, m *ir.Module) exec.Launch {
	t.Helper()
	f, err := interp.FindKernel(m, &tr.Launch)
	if err != nil {
		t.Fatal(err)
	}
	l, k, rng := tr.Launch, interp.Describe(f), rand.New(rand.NewPCG(tr.Seed, 1))
	l.Kernel, l.MaxSteps = f.Name, cmp.Or(l.MaxSteps, 5_000_000)
	l.Grid, l.Block = cmp.Or(l.Grid, exec.Dim{2, 1, 1}), cmp.Or(l.Block, k.Block, exec.Dim{min(96, k.MaxBlockSize), 1, 1})
	for _, p := range k.Params[min(len(l.Args), len(k.Params)):] {
		arg, typ := exec.Arg{Kind: p.Kind}, f.Params[len(l.Args)].Type
		switch {
		case p.Kind == exec.Local:
			arg.Size = localBytes
		case p.Kind == exec.Buffer:
			arg.Data = Seeded(rng, tr.element(), bufferBytes)
		case typ.IsFloat():
			arg.Data = Seeded(rng, typ.Elem(), int(p.Size))
		case typ.IsInt() && !typ.IsVector():
			arg.Data = make([]byte, p.Size)
			arg.Data[0] = byte((1 + rng.Uint64N(16)) & typ.Mask())
		default:
			arg.Data = Seeded(rng, tr.element(), int(p.Size))
		}
		l.Args = append(slices.Clip(l.Args), arg)
	}
	return l
}

// Run interprets the kernel on a copy of the arguments, and returns that copy.
func (tr Trial) Run(t testing.TB, m *ir.Module) []exec.Arg {
	t.Helper()
	launch := tr.Prepare(t, m)
	before := launch.Args
	launch.Args = Clone(before)
	if _, err := interp.RunAs(t.Context(), m, launch, tr.Chip); err != nil {
		t.Fatal(err)
	}
	if slices.EqualFunc(before, launch.Args, func(a, b exec.Arg) bool { return bytes.Equal(a.Data, b.Data) }) {
		t.Fatalf("@%s changes no buffer", launch.Kernel)
	}
	return launch.Args
}

// Compare fails the test at the first element in which the arguments differ.
func (tr Trial) Compare(t testing.TB, got, want []exec.Arg) {
	t.Helper()
	size := tr.element().Bits() / 8
	word := func(arg exec.Arg, at int) uint64 { return exec.GetUint(arg.Data[at:min(at+size, len(arg.Data))]) }
	for n := range want {
		for at := 0; at < len(want[n].Data); at += size {
			if x, y := word(got[n], at), word(want[n], at); x != y && !tr.isNear(x, y) {
				t.Fatalf("element %d of argument %d is %#x, want %#x", at/size, n, x, y)
			}
		}
	}
}

// Clone copies arguments with their data.
func Clone(args []exec.Arg) []exec.Arg {
	args = slices.Clone(args)
	for i := range args {
		args[i].Data = bytes.Clone(args[i].Data)
	}
	return args
}

func (tr Trial) element() ir.Type { return cmp.Or(tr.Element, ir.I32) }

func (tr Trial) isNear(x, y uint64) bool {
	if !tr.Element.IsFloat() {
		return false
	}
	if f := arith.Format(tr.Element); f.IsNaN(x) || f.IsNaN(y) {
		return f.IsNaN(x) && f.IsNaN(y)
	}
	return max(x, y)-min(x, y) <= tr.ULPs
}

// Seeded returns that many bytes of scalars. Limits, small numbers and special values are frequent.
func Seeded(rng *rand.Rand, t ir.Type, size int) []byte {
	data := make([]byte, 0, size+8)
	for len(data) < size {
		data = binary.LittleEndian.AppendUint64(data, scalar(rng, t))[:len(data)+t.Bits()/8]
	}
	return data[:size]
}

func scalar(rng *rand.Rand, t ir.Type) uint64 {
	negative, bits := rng.Uint64N(2), rng.Uint64()
	if f := arith.Format(t); t.IsFloat() {
		edge := [...]uint64{0, 1, f.One(), f.One() - 1, f.Inf(), f.Inf() - 1, f.NaN(), f.SignBit() - f.Inf()}[rng.IntN(8)]
		return [...]uint64{edge, bits, f.From(float64(rng.IntN(40)) / 2), f.From(100 * rng.Float64())}[rng.IntN(4)] ^ negative*f.SignBit()
	}
	edge := [...]uint64{0, 1, t.Mask() >> 1, 1 << rng.IntN(t.Bits())}[rng.IntN(4)]
	return [...]uint64{edge, bits, bits & t.Mask() >> rng.IntN(t.Bits()), rng.Uint64N(70)}[rng.IntN(4)] ^ -negative
}
