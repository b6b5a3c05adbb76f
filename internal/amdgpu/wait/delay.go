package wait

import "github.com/simtc/simtc/internal/amdgpu/isa"

// From gfx11 a vector instruction issues even if its sources are not ready, and then stalls the ALU for all
// waves. s_delay_alu holds it back instead, so that another wave can run. It never affects results.
// The source is the RDNA3 manual, "ALU Instruction Software Scheduling". It gives no latencies, so those
// below are estimates.
type delays struct {
	now          int32 // in cycles, if the wave ran alone
	valu, trans  int32 // how many of each have issued
	results      [isa.NumOperands - isa.V0]delayedResult
	open         int // the index of an s_delay_alu that has room for another instruction, or -1
	sinceOpening int32
}

type delayedResult struct {
	ready   int32
	ordinal int32 // among the vector instructions or, if negative, among the transcendental ones
}

const (
	valuCycles, transCycles = 5, 10
	mostValuBack            = 4
	mostTransBack           = 3
	mostSkipped             = 5
)

// forget is for a point by which everything has probably finished.
func (d *delays) forget() { d.now, d.open = d.now+transCycles, -1 }

// dependence returns the INSTID of the instruction whose result is ready last, or zero if none is worth a wait.
func (d *delays) dependence(reads []isa.Range) (id int32) {
	for _, r := range reads {
		if !r.First.IsVGPR() {
			continue
		}
		for _, result := range [...]delayedResult{d.results[r.First-isa.V0], d.results[r.End()-1-isa.V0]} {
			switch {
			case result.ready <= d.now+1: // a stall of one cycle costs no more than the hint
			case result.ordinal > 0 && d.valu-result.ordinal < mostValuBack:
				id, d.now = 1+d.valu-result.ordinal, result.ready
			case result.ordinal < 0 && d.trans+result.ordinal < mostTransBack:
				id, d.now = 1+mostValuBack+d.trans+result.ordinal, result.ready
			}
		}
	}
	return id
}

// add says that the next instruction depends on another, in the last s_delay_alu if that is near enough.
func (d *delays) add(code []isa.Inst, id int32) []isa.Inst {
	if d.open >= 0 && d.sinceOpening <= mostSkipped {
		code[d.open].Imm |= d.sinceOpening<<4 | id<<7
		d.open = -1
		return code
	}
	d.open, d.sinceOpening = len(code), 0
	return append(code, isa.Inst{Op: isa.SDelayAlu, Imm: id})
}

// issue records an instruction, or a pair. It takes so many cycles to issue if it is a vector one.
func (d *delays) issue(insts []isa.Inst, cycles int32) {
	d.sinceOpening++
	if !insts[0].Op.Info().Format.IsVALU() {
		d.now++
		return
	}
	var result delayedResult
	if insts[0].Op.Is(isa.Transcendental) {
		d.trans++
		result = delayedResult{d.now + transCycles, -d.trans}
	} else {
		d.valu++
		result = delayedResult{d.now + valuCycles, d.valu}
	}
	d.now += cycles
	for i := range insts {
		if in := &insts[i]; in.Dst.IsVGPR() && !in.Op.Is(isa.Multiplies) {
			for n := range isa.Operand(in.Op.Info().Dst.Dwords) {
				d.results[in.Dst+n-isa.V0] = result
			}
		}
	}
}
