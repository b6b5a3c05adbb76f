// Package recipe records a kernel as a list of steps that suit any vendor, and makes a vendor's IR of them.
// The package kernel is its typed face.
package recipe

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// A Kind says what a step does.
type Kind uint8

// The kinds of step.
const (
	// These are valid all through a kernel.
	Constant Kind = iota // Aux is its bits
	Scalar               // a parameter; Aux is its reflect.Kind
	Buffer               // likewise
	Shared               // an array; Aux is its length

	Private // likewise
	Compute // the ir.Op, with its Aux and Flags
	Load    // array, index
	Store   // array, index, value
	Atomic  // likewise; Aux is an ir.RMW
	Barrier

	// Aux is the axis.
	ThreadID
	BlockID
	BlockSize
	GridSize

	If // condition; End closes it, and Else may come between
	Else
	Loop // End closes it, and starts it again
	End
	BreakIf  // condition
	ReturnIf // condition
)

// A Step is a value, an array or a statement.
type Step struct {
	Kind  Kind
	Op    ir.Op
	Flags ir.Flags
	Type  ir.Type // of an array, that of its elements
	Aux   uint64
	Name  string // of a parameter

	args   []int
	body   int // in which it stands
	origin origin
}

// A Ref is a step as an operand of later ones. The zero Ref stands for nothing.
type Ref struct {
	kernel *Kernel
	index  int
}

// A Kernel is the steps that have been recorded so far. It keeps the first mistake, and then records no more.
type Kernel struct {
	name   string
	origin origin
	block  [3]uint32 // the size that it requires, or zeros
	steps  []Step
	bodies []int // the steps that began those that are open, counted from 1
	err    *ir.Error
}

// New starts a kernel.
func New(name string) *Kernel {
	k := &Kernel{name: name, origin: here()}
	// PTX is the stricter of the two formats.
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if name == "" || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789_") != "" {
		k.Failf("the name %q is not a letter followed by letters, digits and underscores", name)
	}
	return k
}

// RequireBlock fixes the size of a block.
func (k *Kernel) RequireBlock(size [3]uint32) { k.block = size }

// Failf records a mistake at the caller's line.
func (k *Kernel) Failf(format string, args ...any) {
	if k.err == nil {
		file, line := here().locate()
		k.err = &ir.Error{File: file, Line: line, Func: k.name, Message: fmt.Sprintf(format, args...)}
	}
}

// Add adds a step to the kernel to which its operands belong. Without one it returns the zero Ref, which is
// reported where it is used.
func Add(step Step, operands ...Ref) Ref {
	for _, operand := range operands {
		if operand.kernel != nil {
			return operand.kernel.Add(step, operands...)
		}
	}
	return Ref{}
}

// Add adds a step.
func (k *Kernel) Add(step Step, operands ...Ref) Ref {
	for _, operand := range operands {
		k.checkOperand(operand)
		step.args = append(step.args, operand.index)
	}
	isLoop := func(body int) bool { return k.steps[body-1].Kind == Loop }
	if step.Kind == BreakIf && !slices.ContainsFunc(k.bodies, isLoop) {
		k.Failf("BreakIf is outside any loop")
	}
	if k.err != nil {
		return Ref{kernel: k}
	}
	if step.Kind == Else || step.Kind == End {
		k.bodies = k.bodies[:len(k.bodies)-1]
	}
	if step.origin = here(); step.Kind > Shared && len(k.bodies) > 0 {
		step.body = k.bodies[len(k.bodies)-1]
	}
	k.steps = append(k.steps, step)
	if step.Kind == If || step.Kind == Else || step.Kind == Loop {
		k.bodies = append(k.bodies, len(k.steps))
	}
	return Ref{k, len(k.steps) - 1}
}

// Kernel returns the kernel to which the step belongs, or nil.
func (r Ref) Kernel() *Kernel { return r.kernel }

func (k *Kernel) checkOperand(operand Ref) {
	switch {
	case k.err != nil:
	case operand.kernel == nil:
		k.Failf("an operand is a Go zero value: it was declared, but never made with the Builder")
	case operand.kernel != k:
		k.Failf("an operand belongs to another kernel, @%s", operand.kernel.name)
	default:
		step := &k.steps[operand.index]
		if _, isOpen := slices.BinarySearch(k.bodies, step.body); step.body != 0 && !isOpen {
			file, line := step.origin.locate()
			k.Failf("an operand was made at %s:%d, in the body of an If or a loop that has ended: carry it out in a Var", file, line)
		}
	}
}

// A Param describes a parameter.
type Param struct {
	Name     string
	Number   reflect.Kind // of a buffer, that of its elements
	IsBuffer bool
}

// Params returns the parameters.
func (k *Kernel) Params() (params []Param) {
	for _, step := range k.steps {
		if step.Kind == Scalar || step.Kind == Buffer {
			params = append(params, Param{step.Name, reflect.Kind(step.Aux), step.Kind == Buffer})
		}
	}
	return params
}

// An origin is the innermost calls on a Go stack. It becomes a line only if a message needs one.
type origin [12]uintptr

func here() (o origin) {
	const own = 3 // runtime.Callers, here and its caller
	runtime.Callers(own, o[:])
	return o
}

// locate returns the innermost line that is the user's.
func (o origin) locate() (file string, line int) {
	module := strings.TrimSuffix(reflect.TypeFor[Kernel]().PkgPath(), "internal/recipe")
	for frames, more := runtime.CallersFrames(o[:]), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, module+"internal/recipe.") && !strings.HasPrefix(frame.Function, module+"kernel.") {
			return frame.File, frame.Line
		}
	}
	return "", 0
}
