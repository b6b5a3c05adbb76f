package amd

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// The cycle model is of four SIMDs that run the whole launch: a compute unit, or on RDNA the two of a
// work-group processor, in either mode. docs/emulator.md explains it. Each wave keeps the time that it
// would take alone, and each unit the time for which it is busy.

const simds = 4

// The costs that all chips have in common, in cycles.
const (
	jumpLatency   = 16
	scalarLatency = 40
	sharedLatency = 64
	memoryLatency = 320

	sectorsPerCycle = 2
	leastMemoryTime = 4
)

// rates are the costs in which chips differ.
type rates struct {
	issue, vectorIssue uint64 // the cycles until a wave can issue again
	vectorLatency      uint64 // the cycles after that until a vector result can be used
	doubleSlowdown     uint64 // of arithmetic on doubles, against singles
	wideSlowdown       uint64 // of other instructions on 64 bits
	computeUnits       uint64 // each has LDS banks and a path to memory
}

// ratesOf gives round figures for each architecture, which are not calibrated against a card.
func ratesOf(chip *target.Chip) rates {
	switch {
	case chip.Set <= target.Vega:
		return rates{issue: 4, vectorIssue: 4, doubleSlowdown: 8, wideSlowdown: 2, computeUnits: 1}
	case chip.Set <= target.CDNA4:
		return rates{issue: 4, vectorIssue: 4, doubleSlowdown: 1, wideSlowdown: 1, computeUnits: 1}
	}
	return rates{
		issue: 1, vectorIssue: uint64(chip.MaskDwords()), vectorLatency: 4,
		doubleSlowdown: choose(chip.Set == target.RDNA2, 16, 32), wideSlowdown: 2, computeUnits: 2,
	}
}

// A unit is a part of a compute unit that runs instructions.
type unit uint8

const (
	controlUnit unit = iota
	scalarUnit
	vectorUnit
	scalarMemoryUnit
	sharedUnit
	vectorMemoryUnit
	numUnits
)

type model struct {
	busy                               [numUnits]uint64 // the issue cycles of the waves, summed
	sharedBusy, memoryBusy, matrixBusy uint64

	groups                 uint64
	totalTime, longestTime uint64 // of the work-groups, each alone
}

// price gives an instruction its unit and the cycles until its wave can issue again.
func (m *machine) price(in *inst) {
	s := &m.stats
	in.cycles = m.rules.issue
	switch format := in.Op.Info().Format; {
	case format == isa.SOPP, in.Op.Is(isa.Awaits):
		in.unit, in.counter = controlUnit, &s.Control
	case format.IsSALU():
		in.unit, in.counter = scalarUnit, &s.ScalarALU
	case format == isa.WMMA:
		in.unit, in.counter, in.cycles = vectorUnit, &s.VectorALU, uint64(in.product.Cycles(m.chip))
	case format.IsVALU():
		in.unit, in.counter, in.cycles = vectorUnit, &s.VectorALU, m.rules.vectorIssue*m.slowdown(in.Op)
	case format == isa.SMEM:
		in.unit, in.counter = scalarMemoryUnit, &s.ScalarMemory
	case format == isa.DS:
		in.unit, in.counter = sharedUnit, &s.SharedMemory
	default:
		in.unit, in.counter = vectorMemoryUnit, &s.VectorMemory
	}
	switch in.Op {
	case isa.SNop:
		in.cycles *= uint64(in.Imm&15 + 1)
	case isa.SDelayAlu:
		in.cycles = 0 // it issues with the instruction before it
	}
}

// slowdown returns how many times as long as an addition a vector instruction takes.
func (m *machine) slowdown(op isa.Op) uint64 {
	info, slowdown := op.Info(), uint64(1)
	switch {
	case op.Is(isa.DoubleRate) && info.Dst.Type == isa.F64 && info.Src[0].Type == isa.F64:
		slowdown = m.rules.doubleSlowdown
	case op.Is(isa.DoubleRate):
		slowdown = m.rules.wideSlowdown
	}
	if op.Is(isa.Transcendental|isa.QuarterRate) || op == isa.VFmaF32 && !m.chip.Has(target.FastFMA32) {
		return max(slowdown, 4)
	}
	return slowdown
}

// awaitOperands stalls a vector instruction until earlier ones have produced its sources.
func (w *wave) awaitOperands(in *inst) {
	for _, r := range in.reads {
		w.time = max(w.time, w.readyAt[r.First%isa.NumOperands], w.readyAt[(r.End()-1)%isa.NumOperands])
	}
	for _, r := range in.writes {
		for o := r.First; o < r.End(); o++ {
			w.readyAt[o%isa.NumOperands] = w.time + in.cycles + w.rules.vectorLatency
		}
	}
}

// occupyMatrixUnit starts an mfma, which runs beside the vector ALU, once the wave's last one has ended.
func (w *wave) occupyMatrixUnit(in *inst) {
	cycles := uint64(in.product.Cycles(w.chip))
	w.time = max(w.time, w.matrixFreeAt)
	w.matrixFreeAt = w.time + cycles
	w.model.matrixBusy += cycles
}

// sharedLatency accounts for passes over the LDS banks, and returns when they are done.
func (w *wave) sharedLatency(passes int) uint64 {
	w.model.sharedBusy += uint64(passes)
	return sharedLatency + uint64(passes)
}

// memoryLatency accounts for sectors of global memory, and returns when they have arrived.
func (w *wave) memoryLatency(sectors int) uint64 {
	cycles := max(uint64(sectors)/sectorsPerCycle, leastMemoryTime)
	w.stats.Sectors += uint64(sectors)
	w.model.memoryBusy += cycles
	return memoryLatency + cycles
}

func (m *model) addGroup(time uint64) {
	m.groups++
	m.totalTime += time
	m.longestTime = max(m.longestTime, time)
}

// residentGroups returns how many work-groups fit on the SIMDs at once.
func (m *machine) residentGroups() int {
	u := m.chip.Unit()
	perSIMD := u.WavesWith(m.descriptor.vgprs + m.descriptor.agprs)
	if m.rules.sgprFile != 0 {
		perSIMD = min(perSIMD, m.rules.sgprFile/m.descriptor.sgprs)
	}
	shared := exec.AlignUp(uint64(len(m.shared)), uint64(m.rules.sharedGranule))
	return simds / u.SIMDs * min(u.SIMDs*perSIMD/len(m.waves), u.SharedBytes/int(max(shared, 1)))
}

// estimate returns the cycles of the launch, which are those of its tightest bound, and the occupancy.
func (m *machine) estimate() (cycles uint64, wavesPerSIMD int) {
	model, resident := &m.model, m.residentGroups()
	bounds := []uint64{
		model.longestTime,
		model.totalTime / uint64(resident),
		model.busy[vectorUnit] / simds,
		model.matrixBusy / simds,
		(model.busy[scalarUnit] + model.busy[scalarMemoryUnit]) / simds,
		model.sharedBusy / m.rules.computeUnits,
		model.memoryBusy / m.rules.computeUnits,
	}
	return slices.Max(bounds), (resident*len(m.waves) + simds - 1) / simds
}
