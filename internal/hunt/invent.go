package hunt

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir"
)

// A recipe is a way to make a launch up.
type recipe struct {
	grid, block exec.Dim
	scalars     [2]uint64 // the least and the most that an integer argument is
	words       [2]uint64 // likewise for a word of a buffer of integers
	sizes       int       // how many of the first integer arguments are larger, as a width and a height are
	rising      bool      // the words grow with their index, as offsets of rows do
	bufferBytes int
	steps       uint64
}

// recipes is how many launches are tried for a kernel, at most.
const recipes = 60

// newRecipe returns the nth recipe. The first ones have many threads and much work, which proves most; later
// ones are more likely to be free of races and faults.
func newRecipe(n int) recipe {
	shapes := [...][2]exec.Dim{
		{{2, 1, 1}, {128, 1, 1}}, {{2, 2, 1}, {8, 8, 1}}, {{1, 1, 1}, {64, 1, 1}}, {{1, 1, 1}, {16, 16, 1}}, {{1, 1, 1}, {1, 1, 1}},
	}
	scalars := [...][2]uint64{{32, 32}, {3, 12}, {1, 1}, {64, 64}, {0, 4}, {16, 16}, {2, 2}}
	words := [...][2]uint64{{0, 15}, {0, 3}, {1, 2}, {0, 1<<32 - 1}}
	shape, scalar := shapes[n%len(shapes)], scalars[n%len(scalars)]
	if n >= 35 { // now each argument is by itself
		scalar = [2]uint64{0, 1 << (n % 8)}
	}
	return recipe{
		grid: shape[0], block: shape[1], scalars: scalar, words: words[n/2%len(words)], rising: n%3 == 1, sizes: n / 2 % 2 * 2,

		bufferBytes: 256 << 10 << (n / 30 * 4), steps: 400_000 << (n / 55 * 4),
	}
}

// launch makes arguments for a kernel. A buffer holds floats if elements says so.
func (r recipe) launch(f *ir.Func, elements []ir.Type, rng *rand.Rand) exec.Launch {
	k := interp.Describe(f)
	l := exec.Launch{Kernel: f.Name, Grid: r.grid, Block: cmp.Or(k.Block, r.block), SharedBytes: 1 << 10, MaxSteps: r.steps}
	locals, integers := 0, 0
	for _, p := range k.Params {
		if p.Kind == exec.Local {
			locals++
		}
	}
	for i, p := range k.Params {
		arg, t := exec.Arg{Kind: p.Kind}, f.Params[i].Type
		switch {
		case p.Kind == exec.Local:
			arg.Size = uint32(24 << 10 / locals)
		case p.Kind == exec.Buffer && r.rising && !elements[i].IsFloat():
			for word := range uint32(r.bufferBytes / 4) {
				arg.Data = binary.LittleEndian.AppendUint32(arg.Data, word%1024)
			}
		case p.Kind == exec.Buffer:
			arg.Data = fill(rng, cmp.Or(elements[i], ir.I32), r.bufferBytes, r.words)
		case t.IsInt() && integers < r.sizes:
			arg.Data, integers = fill(rng, t.Elem(), int(p.Size), [2]uint64{40, 40}), integers+1
		case t.IsFloat() || t.IsInt():
			arg.Data = fill(rng, t.Elem(), int(p.Size), r.scalars)
		default:
			arg.Data = fill(rng, ir.I32, int(p.Size), r.scalars)
		}
		l.Args = append(l.Args, arg)
	}
	return l
}

// fill returns integers in a range, or floats between -1 and 3. They repeat, with a period that no stride has.
func fill(rng *rand.Rand, t ir.Type, size int, limits [2]uint64) []byte {
	const period = 4099
	width := min(max(t.Bits()/8, 1), 8)
	data := make([]byte, 0, size+8)
	for len(data) < min(size, period*width) {
		x := limits[0] + rng.Uint64N(limits[1]-limits[0]+1)
		if t.IsFloat() {
			x = arith.Format(t).From(float64(rng.IntN(256))/64 - 1 + 1.0/128)
		}
		data = binary.LittleEndian.AppendUint64(data, x&t.Mask())[:len(data)+width]
	}
	for len(data) < size {
		data = append(data, data[:min(len(data), size-len(data))]...)
	}
	return data[:size]
}

// argumentOf returns the index of the argument that a thread touches, or -1.
func argumentOf(t interp.Touch, args []exec.Arg) int {
	for i, arg := range args {
		if t.Region != nil && arg.Kind == exec.Buffer && &arg.Data[0] == &t.Region.Data[0] {
			return i
		}
	}
	return -1
}
