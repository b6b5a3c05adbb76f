// Package randkernel makes random GPU kernels in LLVM IR, and shrinks those that show a fault.
//
// A kernel is kept as blocks of statements that assign to variables, and is put into SSA form only when
// it is printed. Every statement is well defined for any values of its operands, and every variable has a
// value before its first assignment. So any statement can be deleted, and any branch fixed to one side,
// without undefined behaviour or a race coming in: that is all that shrinking does.
//
// A thread writes to its own slice of each address space. Threads meet only in statements that hold their
// own barriers, in cross-lane operations, and in atomics whose outcome does not depend on their order.
package randkernel

import (
	"encoding/binary"
	"math/rand/v2"
	"strconv"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// A Program is a kernel and the functions that it calls.
type Program struct {
	vendor    target.Vendor
	functions []*function
	inMemory  bool // its variables are printed as allocas, as a front end leaves them
}

type function struct {
	name, header string
	prologue     []string // definitions of fixed names, printed if they are used
	blocks       []*block
}

type block struct {
	statements []*statement
	end        statement // $A, $B and so on are the successors
	succs      []*block
}

// A statement is a few instructions, in which $r is the result and the prefix of temporaries, and $0, ${12}
// and so on are the operands. One with no text is a copy.
type statement struct {
	text     string
	result   *variable
	operands []*variable
}

// A variable that is never assigned is a constant, a parameter or a name of the prologue.
type variable struct {
	typ
	initial string
	uniform bool // among the lanes that assign it
	depth   int  // the number of divergent constructs around its definition
	used    bool
}

// The shape of a launch. A block has a wave of 64 and half of another.
const (
	groups, blockSize = 2, 96
	sliceBytes        = 64   // of a thread, in each address space
	inputBytes        = 4096 // that all threads read
	outputBytes       = 2 * sliceBytes
	paddingBytes      = 4200
	counterBytes      = 1024
	floatCounter      = counterBytes - 4 // its offset
)

// Launch returns a launch, with buffers of its own, for one of this package's kernels.
func Launch(k exec.Kernel) exec.Launch {
	rng := rand.New(rand.NewPCG(1, 2))
	buffer := func(size int) exec.Arg {
		data := make([]byte, 0, size)
		for len(data) < size {
			data = binary.LittleEndian.AppendUint64(data, interesting(rng, 32)|interesting(rng, 32)<<32)
		}
		return exec.Arg{Kind: exec.Buffer, Data: data}
	}
	out, in, counters := buffer(groups*blockSize*outputBytes), buffer(inputBytes), buffer(counterBytes)
	clear(counters.Data[floatCounter:])
	launch := exec.Launch{
		Kernel: "k", Grid: exec.Dim{groups, 1, 1}, Block: exec.Dim{blockSize, 1, 1}, MaxSteps: 2_000_000,
		Args: []exec.Arg{
			out, in, counters,
			{Data: []byte{5, 0, 0, 0}}, {Data: binary.LittleEndian.AppendUint64(nil, 0x9e3779b97f4a7c15)},
		},
	}
	for _, p := range k.Params[min(len(launch.Args), len(k.Params)):] {
		launch.Args = append(launch.Args, exec.Arg{Data: buffer(int(p.Size)).Data[:p.Size]})
	}
	return launch
}

// interesting returns a number of at most 64 bits, often a small one or one at an edge.
func interesting(rng *rand.Rand, bits int) uint64 {
	bits = min(bits, 64)
	mask, power := ^uint64(0)>>(64-bits), uint64(1)<<rng.IntN(bits)
	choices := [...]uint64{
		rng.Uint64N(4), rng.Uint64N(70), -rng.Uint64N(20), power, power - 1, -power, mask>>1 + rng.Uint64N(2),
		1<<(8*rng.IntN(5)) - 1, rng.Uint64() & (power - 1), rng.Uint64(), rng.Uint64(), rng.Uint64(),
	}
	return choices[rng.IntN(len(choices))] & mask
}

func itoa(n int) string { return strconv.Itoa(n) }
