package amd

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// The cycle model is of one compute unit that runs the whole launch; docs/emulator.md explains it.
// Each wave keeps the time that it would take alone, and each unit the time for which it is busy.

// The shape of a compute unit.
const (
	simds           = 4
	maxWavesPerSIMD = 10
	vgprFile        = 256
	sharedPerUnit   = 64 << 10
)

// The costs, in cycles.
const (
	issueCycles   = 4 // a wave issues one instruction in four cycles at most
	jumpLatency   = 16
	scalarLatency = 40
	sharedLatency = 64
	memoryLatency = 320

	sectorsPerCycle = 2
)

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
	busy                   [numUnits]uint64 // the issue cycles of the waves, summed
	sharedBusy, memoryBusy uint64

	groups                 uint64
	totalTime, longestTime uint64 // of the work-groups, each alone
}

// price gives an instruction its unit and the cycles until its wave can issue again.
func (m *machine) price(in *inst) {
	s := &m.stats
	in.cycles = issueCycles
	switch format := in.Op.Info().Format; {
	case format == isa.SOPP:
		in.unit, in.counter = controlUnit, &s.Control
	case format.IsSALU():
		in.unit, in.counter = scalarUnit, &s.ScalarALU
	case format.IsVALU():
		in.unit, in.counter = vectorUnit, &s.VectorALU
		in.cycles *= m.slowdown(in.Op)
	case format == isa.SMEM:
		in.unit, in.counter = scalarMemoryUnit, &s.ScalarMemory
	case format == isa.DS:
		in.unit, in.counter = sharedUnit, &s.SharedMemory
	default:
		in.unit, in.counter = vectorMemoryUnit, &s.VectorMemory
	}
	if in.Op == isa.SNop {
		in.cycles *= uint64(in.Imm&15 + 1)
	}
}

// slowdown returns how many times as long as an addition a vector instruction takes.
func (m *machine) slowdown(op isa.Op) uint64 {
	info := op.Info()
	switch {
	case op.Is(isa.DoubleRate) && info.Dst.Type == isa.F64 && info.Src[0].Type == isa.F64:
		return 8
	case op.Is(isa.Transcendental | isa.QuarterRate), op == isa.VFmaF32 && !m.chip.Has(target.FastFMA32):
		return 4
	case op.Is(isa.DoubleRate):
		return 2
	}
	return 1
}

// sharedLatency accounts for passes over the LDS banks, and returns when they are done.
func (w *wave) sharedLatency(passes int) uint64 {
	w.model.sharedBusy += uint64(passes)
	return sharedLatency + uint64(passes)
}

// memoryLatency accounts for sectors of global memory, and returns when they have arrived.
func (w *wave) memoryLatency(sectors int) uint64 {
	cycles := max(uint64(sectors)/sectorsPerCycle, issueCycles)
	w.stats.Sectors += uint64(sectors)
	w.model.memoryBusy += cycles
	return memoryLatency + cycles
}

func (m *model) addGroup(time uint64) {
	m.groups++
	m.totalTime += time
	m.longestTime = max(m.longestTime, time)
}

// residentGroups returns how many work-groups fit on a compute unit at once.
func (m *machine) residentGroups() int {
	perSIMD := min(maxWavesPerSIMD, vgprFile/m.descriptor.vgprs, m.rules.sgprFile/m.descriptor.sgprs)
	shared := exec.AlignUp(uint64(len(m.shared)), uint64(m.rules.sharedGranule))
	return min(simds*perSIMD/len(m.waves), sharedPerUnit/int(max(shared, 1)))
}

// estimate returns the cycles of the launch, which are those of its tightest bound, and the occupancy.
func (m *machine) estimate() (cycles uint64, wavesPerSIMD int) {
	model, resident := &m.model, m.residentGroups()
	bounds := []uint64{
		model.longestTime,
		model.totalTime / uint64(resident),
		model.busy[vectorUnit] / simds,
		(model.busy[scalarUnit] + model.busy[scalarMemoryUnit]) / issueCycles,
		model.sharedBusy,
		model.memoryBusy,
	}
	return slices.Max(bounds), (resident*len(m.waves) + simds - 1) / simds
}
