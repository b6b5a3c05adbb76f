package interp

import (
	"fmt"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

// inlinePTX is an NVVM intrinsic or inline assembly, loaded into the PTX emulator.
type inlinePTX struct {
	snippet  ptx.Snippet
	operands []nvvm.Operand
}

func loadInline(types *ir.Types, v *ir.Value) (*inlinePTX, error) {
	template, operands, err := nvvm.Inline(types, v)
	if err != nil {
		return nil, err
	}
	widths := make([]int, len(operands))
	for i, o := range operands {
		if widths[i] = o.Type.TotalBits(); widths[i] == 0 || widths[i] > 64 {
			return nil, fmt.Errorf("inline PTX with an operand of type %s is not supported", types.String(o.Type))
		}
	}
	text, err := nvvm.Substitute(nil, template, len(operands), 0, func(buf []byte, n int) []byte {
		if operands[n].Immediate {
			return fmt.Append(buf, operands[n].Arg.Signed())
		}
		return fmt.Append(buf, "%", register(operands, n))
	})
	if err != nil {
		return nil, err
	}
	snippet, err := ptx.LoadSnippet(string(text), widths)
	return &inlinePTX{snippet, operands}, err
}

func register(operands []nvvm.Operand, n int) int {
	if operands[n].Tied >= 0 {
		return operands[n].Tied
	}
	return n
}

// runPTX runs an NVVM intrinsic or inline assembly. Only the active lanes take part in an exchange.
func (fr *frame) runPTX(v *ir.Value, lanes exec.Mask) {
	p, warp := &fr.places[v.ID], fr.wave.warp
	if warp == nil {
		exec.Fail(exec.WholeWave, "NVVM intrinsics can be interpreted only for NVIDIA, in waves of 32")
	}
	if p.inline == nil {
		var err error
		p.inline, err = loadInline(fr.types, v)
		exec.Check(exec.WholeWave, err)
	}
	registers, results := warp.Begin(p.inline.snippet, lanes), fr.cells(v)
	for n, o := range p.inline.operands {
		if o.Arg != nil {
			layout, from, to := fr.layout(o.Type), fr.cells(o.Arg), &registers[register(p.inline.operands, n)]
			for lane := range lanes.Lanes {
				to[lane] = 0
				for i, c := range layout {
					to[lane] |= from[i][lane] << c.offset
				}
			}
		}
	}
	for !warp.Turn() {
		if warp.Blocked() {
			fr.wave.pause(blocked)
		} else {
			fr.wave.pause(timeIsUp)
		}
	}
	for n, t := range nvvm.Results(fr.types, v.Type) {
		for _, c := range fr.layout(t) {
			for lane := range lanes.Lanes {
				results[0][lane] = registers[n][lane] >> c.offset & c.mask()
			}
			results = results[1:]
		}
	}
	fr.wave.live = warp.Live()
}

// callSystem calls a function that NVIDIA's driver provides.
func (fr *frame) callSystem(name string, v *ir.Value, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		var args []uint64
		for _, arg := range v.Args[1:] {
			for i := range fr.cells(arg) {
				args = append(args, fr.cells(arg)[i][lane])
			}
		}
		if x := fr.wave.warp.SystemCall(name, lane, args); v.Type == ir.I32 {
			fr.row(v)[lane] = x
		}
	}
}
