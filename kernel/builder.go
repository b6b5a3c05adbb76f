// Package kernel builds a GPU kernel in Go, once for both vendors and without any IR text.
//
// The Go code runs once, and records what each thread will do:
//
//	b := kernel.New("double")
//	data := kernel.Buffer[float32](b, "data")
//	i := b.GlobalID(kernel.X)
//	data.Store(i, data.Load(i).Mul(b.Float(2)))
//
// So Go's own if and for choose and repeat what is recorded, while [Builder.If] and [Builder.For] become
// branches and loops of the kernel. Hand the Builder to simtc.CompileKernel or to run.Build.
//
// Go's compiler checks the types. Any other mistake, such as the use of a value outside the If that made it,
// is kept by the Builder and returned when it is compiled, as a *simtc.Error with the Go file and line.
package kernel

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/recipe"
)

// A Builder records one kernel. Only one goroutine may add to it, but once it is complete any number may
// compile it, for any chips.
type Builder recipe.Kernel

// New starts a kernel. Its name is a letter followed by letters, digits and underscores.
func New(name string) *Builder { return (*Builder)(recipe.New(name)) }

func (b *Builder) kernel() *recipe.Kernel { return (*recipe.Kernel)(b) }

func (b *Builder) statement(kind recipe.Kind, operands ...recipe.Ref) {
	b.kernel().Add(recipe.Step{Kind: kind}, operands...)
}

// An Axis is a dimension of a launch.
type Axis uint8

// The axes.
const (
	X Axis = iota
	Y
	Z
)

// ThreadID returns the thread's position in its block (work-group).
func (b *Builder) ThreadID(axis Axis) Value[int32] { return b.launch(recipe.ThreadID, axis) }

// BlockID returns the block's position in the grid.
func (b *Builder) BlockID(axis Axis) Value[int32] { return b.launch(recipe.BlockID, axis) }

// BlockSize returns the number of threads in a block.
func (b *Builder) BlockSize(axis Axis) Value[int32] { return b.launch(recipe.BlockSize, axis) }

// GridSize returns the number of blocks in the grid.
func (b *Builder) GridSize(axis Axis) Value[int32] { return b.launch(recipe.GridSize, axis) }

// GlobalID returns the thread's position in the launch: BlockID*BlockSize + ThreadID.
func (b *Builder) GlobalID(axis Axis) Value[int32] {
	return b.BlockID(axis).Mul(b.BlockSize(axis)).Add(b.ThreadID(axis))
}

func (b *Builder) launch(kind recipe.Kind, axis Axis) Value[int32] {
	if axis > Z {
		b.kernel().Failf("the axis %d is none of X, Y and Z", axis)
	}
	return Value[int32]{b.kernel().Add(recipe.Step{Kind: kind, Aux: uint64(axis)})}
}

// RequireBlock fixes the size of a block, which gives better code. A launch with another size is refused.
func (b *Builder) RequireBlock(x, y, z int) {
	if min(x, y, z) < 1 || max(x, y, z) > ir.MaxThreads || x*y*z > ir.MaxThreads {
		b.kernel().Failf("a block has 1 to %d threads, not %d by %d by %d", ir.MaxThreads, x, y, z)
	}
	b.kernel().RequireBlock([3]uint32{uint32(x), uint32(y), uint32(z)})
}

// Barrier waits for all the threads of the block, which then see what the others wrote before it. Either all of
// them must reach it, or none.
func (b *Builder) Barrier() { b.statement(recipe.Barrier) }

// If runs a body in those threads for which the condition holds.
func (b *Builder) If(condition Bool, body func()) {
	b.statement(recipe.If, condition.ref)
	body()
	b.statement(recipe.End)
}

// IfElse runs one body in those threads for which the condition holds, and the other in the rest.
func (b *Builder) IfElse(condition Bool, body, otherwise func()) {
	b.If(condition, func() {
		body()
		b.statement(recipe.Else)
		otherwise()
	})
}

// While runs a body for as long as a condition holds, which is computed anew before each round.
func (b *Builder) While(condition func() Bool, body func()) {
	b.statement(recipe.Loop)
	b.BreakIf(condition().Not())
	body()
	b.statement(recipe.End)
}

// For is the loop `for i := from; i < to; i += step`. The counter must not overflow.
func (b *Builder) For(from, to, step Value[int32], body func(i Value[int32])) {
	counter := NewVar(b, from)
	b.While(func() Bool { return counter.Get().Lt(to) }, func() {
		i := counter.Get()
		body(i)
		counter.Set(Value[int32]{recipe.Add(recipe.Step{Kind: recipe.Compute, Op: ir.OpAdd, Flags: ir.NSW, Type: ir.I32}, i.ref, step.ref)})
	})
}

// BreakIf takes the threads for which the condition holds out of the innermost For or While.
func (b *Builder) BreakIf(condition Bool) { b.statement(recipe.BreakIf, condition.ref) }

// ReturnIf ends the threads for which the condition holds.
func (b *Builder) ReturnIf(condition Bool) { b.statement(recipe.ReturnIf, condition.ref) }
