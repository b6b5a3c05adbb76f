// Package exec holds what the IR interpreter and the emulators share: the description of a launch,
// device memory, the passing of arguments, faults and counters.
package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/spelling"
)

// The limits of a launch.
const (
	MaxBlockSize    = 1024        // threads in a work-group
	MaxPrivateBytes = 256 << 10   // for each thread
	DefaultMaxSteps = 200_000_000 // wave instructions
)

// A Dim is a size or a position along x, y and z.
type Dim [3]uint32

// Filled returns the size with a y or z of zero made one.
func (d Dim) Filled() Dim { return Dim{d[0], max(d[1], 1), max(d[2], 1)} }

// Count returns the number of positions in a block of this size.
func (d Dim) Count() int { return int(d[0]) * int(d[1]) * int(d[2]) }

// At returns the nth position in a block of this size, where x varies fastest.
func (d Dim) At(n int) Dim {
	x, y := int(d[0]), int(d[1])
	return Dim{uint32(n % x), uint32(n / x % y), uint32(n / x / y)}
}

// All yields every position in a block of this size, in the order of At.
func (d Dim) All() iter.Seq[Dim] {
	return func(yield func(Dim) bool) {
		for z := range d[2] {
			for y := range d[1] {
				for x := range d[0] {
					if !yield(Dim{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

func (d Dim) String() string { return fmt.Sprintf("(%d,%d,%d)", d[0], d[1], d[2]) }

// A Launch is one run of a kernel.
type Launch struct {
	Kernel      string // may be empty if the program has only one
	Grid        Dim    // in work-groups
	Block       Dim    // in threads
	SharedBytes uint32 // dynamic shared memory, which follows the kernel's own
	Args        []Arg
	MaxSteps    uint64    // wave instructions; zero means DefaultMaxSteps
	Output      io.Writer // of vprintf; may be nil
	Debugger    *Debugger // may be nil
}

// Find returns the index of the launch's kernel among those of a program.
func (l *Launch) Find(kernels []string) (int, error) {
	switch i := slices.Index(kernels, l.Kernel); {
	case i >= 0:
		return i, nil
	case len(kernels) == 0:
		return 0, errors.New("the program has no kernels")
	case l.Kernel != "":
		return 0, fmt.Errorf("no kernel is called %s%s; the program has %s", l.Kernel, spelling.Hint(l.Kernel, kernels), strings.Join(kernels, ", "))
	case len(kernels) > 1:
		return 0, fmt.Errorf("name a kernel; the program has %s", strings.Join(kernels, ", "))
	}
	return 0, nil
}

func (l *Launch) checkShape(k *Kernel) error {
	for i, size := range l.Block {
		switch threads := uint64(size) * uint64(l.Grid[i]); {
		case threads == 0:
			return fmt.Errorf("the grid %v or the block %v is empty", l.Grid, l.Block)
		case size > MaxBlockSize:
			return fmt.Errorf("the block %v has more than %d threads", l.Block, MaxBlockSize)
		case threads > math.MaxUint32:
			return fmt.Errorf("the launch has %d threads along %c, which does not fit in 32 bits", threads, "xyz"[i])
		}
	}
	if k.Block != (Dim{}) && l.Block != k.Block {
		return fmt.Errorf("it requires the block %v, not %v", k.Block, l.Block)
	}
	most := MaxBlockSize
	if k.MaxBlockSize != 0 {
		most = min(most, int(k.MaxBlockSize))
	}
	if l.Block.Count() > most {
		return fmt.Errorf("the block %v has more than the %d threads that it allows", l.Block, most)
	}
	return nil
}

// ErrStepLimit is the cause of the Fault of a kernel that runs for too long.
var ErrStepLimit = errors.New("the step limit is reached")

// A Budget ends a run that takes too many steps or whose context is done.
type Budget struct {
	ctx          context.Context
	limit, check uint64
	debugger     *Debugger
}

// Budget returns the launch's budget.
func (l *Launch) Budget(ctx context.Context) Budget {
	return Budget{ctx: ctx, limit: cmp.Or(l.MaxSteps, DefaultMaxSteps), debugger: l.Debugger}
}

// Check says whether another step may follow those taken so far. It is cheap enough to call for each.
func (b *Budget) Check(taken uint64) error {
	if taken < b.check {
		return nil
	}
	return b.poll(taken)
}

func (b *Budget) poll(taken uint64) error {
	const interval = 1 << 14
	if taken >= b.limit {
		return fmt.Errorf("%w after %d wave instructions; the kernel may never end", ErrStepLimit, b.limit)
	}
	if d := b.debugger; d != nil && d.Progress != nil {
		d.Progress(Progress{Groups: d.ended, Instructions: taken})
	}
	b.check = min(taken+interval, b.limit)
	return b.ctx.Err()
}
