package ptx

import (
	"fmt"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A Snippet is inline PTX, for the interpreter.
type Snippet struct{ function *function }

// LoadSnippet reads statements whose operands are the registers %0, %1 and so on, of these widths in bits.
func LoadSnippet(text string, widths []int) (s Snippet, err error) {
	defer ir.Catch(&err)
	p := newParser("inline PTX", text)
	f := p.beginFunction()
	for i, bits := range widths {
		size := choose(bits == 1, 0, max(bits/8, 2))
		name := fmt.Sprint("%", i)
		put(&p.scope.names, name, &symbol{name: name, space: inRegister, size: uint64(size), offset: uint64(p.newRegister())})
	}
	p.statements("")
	p.finishFunction()
	for _, in := range f.inputs {
		if in.symbol != nil {
			return s, fmt.Errorf("inline PTX that declares a variable such as %s cannot be interpreted", in.symbol.name)
		}
	}
	return Snippet{f}, nil
}

// Begin starts threads on a snippet, which runs in the next turns. It returns the operands. The other
// threads of the warp take no part, as if they had exited; if one that was waited for comes later, it faults.
func (w *Warp) Begin(s Snippet, lanes exec.Mask) []Row {
	return w.start(s.function, lanes).registers[firstRegister:]
}

// Blocked reports whether all of the warp's threads wait for other warps.
func (w *Warp) Blocked() bool { return w.ready() == 0 }
