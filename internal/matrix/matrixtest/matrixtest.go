// Package matrixtest holds every matrix intrinsic of a chip against a plain matrix product, on whatever runs kernels.
package matrixtest

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/softfloat"
	"github.com/simtc/simtc/internal/target"
)

// rounds is how often a kernel adds A × B to C, in a loop.
const rounds = 3

func products(chip *target.Chip) (all []matrix.Product) {
	for i := range matrix.NumShapes {
		if p := matrix.For(i, chip); p != 0 {
			all = append(all, p)
		}
	}
	return all
}

// Module returns IR with a kernel for each product of a chip, or nil if it has none. Each lane loads its own
// part of the matrices.
func Module(chip *target.Chip) (text []byte) {
	for _, p := range products(chip) {
		s := p.Shape()
		inputs, outputs := p.Dwords()
		args := "AB %a, AB %b, CD %sum"
		switch {
		case !p.IsWMMA():
			args += ", i32 0, i32 0, i32 0"
		case s.D == matrix.I32:
			args = "i1 true, AB %a, i1 false, AB %b, CD %sum, i1 false"
		case s.D != matrix.F32:
			args += fmt.Sprintf(", i1 %t", p.IsTied())
		}
		text = append(text, strings.NewReplacer("AB", typeOf(p, s.A, inputs), "CD", typeOf(p, s.D, outputs)).Replace(
			fmt.Sprintf(kernel, p.Index(), p, args))...)
	}
	return text
}

const kernel = `define amdgpu_kernel void @k%d(ptr addrspace(1) %%as, ptr addrspace(1) %%bs, ptr addrspace(1) %%cs, i32 %%n) {
entry:
  %%lane = call i32 @llvm.amdgcn.workitem.id.x()
  %%pa = getelementptr AB, ptr addrspace(1) %%as, i32 %%lane
  %%pb = getelementptr AB, ptr addrspace(1) %%bs, i32 %%lane
  %%pc = getelementptr CD, ptr addrspace(1) %%cs, i32 %%lane
  %%a = load AB, ptr addrspace(1) %%pa
  %%b = load AB, ptr addrspace(1) %%pb
  %%c = load CD, ptr addrspace(1) %%pc
  br label %%loop
loop:
  %%left = phi i32 [ %%n, %%entry ], [ %%next, %%loop ]
  %%sum = phi CD [ %%c, %%entry ], [ %%d, %%loop ]
  %%d = call CD @%v(%s)
  %%next = sub i32 %%left, 1
  %%done = icmp eq i32 %%next, 0
  br i1 %%done, label %%exit, label %%loop
exit:
  store CD %%d, ptr addrspace(1) %%pc
  ret void
}
`

// typeOf returns the type that LLVM has for a matrix of some registers.
func typeOf(p matrix.Product, e matrix.Element, dwords int) string {
	name, bits := "i32", 32
	switch {
	case e == matrix.BF16 && (p.IsWMMA() || dwords < 4):
		name, bits = "i16", 16
	case e >= matrix.F16:
		name = [...]string{matrix.F16: "half", matrix.BF16: "bfloat", matrix.XF32: "float", matrix.F32: "float", matrix.F64: "double"}[e]
		bits = e.Bits()
	case dwords == 2 && !p.IsWMMA():
		return "i64"
	}
	if 32*dwords == bits {
		return name
	}
	return fmt.Sprintf("<%d x %s>", 32*dwords/bits, name)
}

// Check runs the kernels of Module on small whole numbers, whose products are exact.
func Check(t *testing.T, chip *target.Chip, run func(context.Context, exec.Launch) (exec.Stats, error)) {
	t.Helper()
	for _, p := range products(chip) {
		operands, want := pose(p, matrix.FamilyOf(chip))
		launch := exec.Launch{Kernel: fmt.Sprintf("k%d", p.Index()), Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{uint32(p.WaveSize()), 1, 1}}
		for _, registers := range operands {
			launch.Args = append(launch.Args, exec.Arg{Kind: exec.Buffer, Data: laneAfterLane(registers, p.WaveSize())})
		}
		launch.Args = append(launch.Args, exec.Arg{Data: []byte{rounds, 0, 0, 0}})
		if _, err := run(t.Context(), launch); err != nil {
			t.Errorf("%v on %s: %v", p, chip.Name, err)
		} else if got, want := launch.Args[2].Data, laneAfterLane(want, p.WaveSize()); string(got) != string(want) {
			t.Errorf("%v on %s in wave%d:\n got %x...\nwant %x...", p, chip.Name, p.WaveSize(), got[:32], want[:32])
		}
	}
}

// pose returns A, B and C, and the D that they must give.
func pose(p matrix.Product, family matrix.Family) (operands [3]matrix.Registers, d matrix.Registers) {
	s, random := p.Shape(), rand.New(rand.NewPCG(uint64(p), 1))
	inputs, outputs := p.Dwords()
	operands = [3]matrix.Registers{make(matrix.Registers, inputs), make(matrix.Registers, inputs), make(matrix.Registers, outputs)}
	d = make(matrix.Registers, outputs)
	input := func(operand int, e matrix.Element, at matrix.Place, n int) int {
		operands[operand].Set(at, e.Bits(), encode(e, family, n))
		for at.Lane += 16; family == matrix.RDNA3 && at.Lane < p.WaveSize(); at.Lane += 16 {
			operands[operand].Set(at, e.Bits(), encode(e, family, n))
		}
		return n
	}
	for block := range s.Blocks {
		var a, b [32][64]int // b is transposed
		for n := range s.M * s.K {
			i, k := n/s.K, n%s.K
			a[i][k], b[i][k] = input(0, s.A, p.Input(block, i, k), random.IntN(5)-2), input(1, s.B, p.Input(block, i, k), random.IntN(3))
		}
		for n := range s.M * s.M {
			i, j := n/s.M, n%s.M
			at, sum := p.Output(block, i, j), random.IntN(9)-4
			if family == matrix.RDNA3 && s.D.Bits() == 16 {
				if at.Item *= 2; p.IsTied() {
					at.Item++
				}
			}
			operands[2].Set(at, s.D.Bits(), encode(s.D, family, sum))
			for k := range s.K {
				sum += rounds * a[i][k] * b[j][k]
			}
			d.Set(at, s.D.Bits(), encode(s.D, family, sum))
		}
	}
	return operands, d
}

func encode(e matrix.Element, family matrix.Family, n int) uint64 {
	switch e {
	case matrix.FP8, matrix.BF8:
		return uint64(softfloat.Float8Of(e == matrix.BF8, family.IsOCP()).Nearest(softfloat.Single.FromInt(int64(n))))
	case matrix.I4, matrix.I8, matrix.I32:
		return uint64(n)
	}
	return e.Format().FromInt(int64(n))
}

func laneAfterLane(registers matrix.Registers, lanes int) (data []byte) {
	for lane := range lanes {
		for i := range registers {
			data = binary.LittleEndian.AppendUint32(data, registers[i][lane])
		}
	}
	return data
}
