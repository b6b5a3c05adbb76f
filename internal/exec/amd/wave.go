package amd

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

const maxLanes = 64

type (
	lanes  = [maxLanes]uint32 // a vector register
	values [maxLanes]uint64   // an operand, a result or an address for each lane
)

type waveState uint8

const (
	running waveState = iota
	atBarrier
	ended
)

// The fields of the MODE register, above the rounding and denormal modes in its low byte.
const (
	dx10ClampMode    = 1 << 8
	ieeeMode         = 1 << 9
	halfOverflowMode = 1 << 23
	gprIndexMode     = 1 << 27
	vectorSkipMode   = 1 << 28
)

type wave struct {
	*machine
	index int // in its work-group
	state waveState
	probe *exec.Probe // may be nil
	next  *inst
	time  uint64 // modelled cycles since the work-group started

	s       [isa.ExecHi + 2]uint32 // one more, so that any of them starts a pair
	v       []lanes                // from V0, with the accumulation registers in their place
	scc     bool
	mode    uint32
	private []byte // lane after lane

	flatScratch [2]uint32 // where it is a hardware register

	// The last barriers that the wave has signalled, has passed, and has followed with an invalidation.
	ticket, passed, acquired exec.Ticket
	releases                 [2]release // at the last two signals
	lastAccess               *inst

	readyAt      *[isa.NumOperands]uint64 // nil unless the model has vector results take time
	matrixFreeAt uint64

	waits   waitState
	hazards hazardState
}

// start resets the wave for the machine's current work-group.
func (w *wave) start(m *machine, index int, entry *inst) {
	d := &m.descriptor
	if w.machine == nil {
		w.v, w.private = make([]lanes, d.vgprs), make([]byte, int(d.privateBytes)*m.size)
		if d.agprs != 0 {
			w.v = make([]lanes, int(isa.A0-isa.V0)+d.agprs)
		}
		if m.rules.vectorLatency != 0 {
			w.readyAt = new([isa.NumOperands]uint64)
		}
	} else if w.readyAt != nil {
		clear(w.readyAt[:isa.V0+isa.Operand(d.vgprs)])
	}
	w.machine, w.index, w.state, w.next, w.time = m, index, running, entry, 0
	w.scc, w.mode, w.flatScratch = true, d.mode, [2]uint32{}
	w.ticket, w.passed, w.acquired, w.matrixFreeAt = 0, 0, 0, 0
	for i := range w.s {
		w.s[i] = exec.Garbage(uint32(i))
	}
	w.s[isa.M0] &^= m0LimitMask // so that it allows no LDS access
	for lane := range w.v[0] {
		w.v[0][lane] = exec.Garbage(uint32(lane))
	}
	for _, file := range [...][]lanes{w.v[1:d.vgprs], w.v[len(w.v)-d.agprs:]} {
		for i := range file {
			file[i] = w.v[0]
		}
	}
	exec.FillGarbage(w.private)
	w.waits.reset()
	w.hazards.reset()
	w.setInputs()
}

// vgpr returns a vector register.
func (w *wave) vgpr(o isa.Operand) *lanes { return &w.v[o-isa.V0] }

// pair returns two scalar registers as one number.
func (w *wave) pair(o isa.Operand) uint64 { return uint64(w.s[o]) | uint64(w.s[o+1])<<32 }

// mask returns a bit for each lane from scalar registers.
func (w *wave) mask(o isa.Operand) exec.Mask { return exec.Mask(w.pair(o)) & w.allLanes }

func (w *wave) active() exec.Mask { return w.mask(isa.Exec) }

func (w *wave) setMask(o isa.Operand, mask exec.Mask) { w.setScalar(o, uint8(w.size/32), uint64(mask)) }

func (w *wave) setScalar(o isa.Operand, dwords uint8, value uint64) {
	if o == isa.Null {
		return
	}
	w.s[o] = uint32(value)
	if dwords == 2 {
		w.s[o+1] = uint32(value >> 32)
	}
}

// span returns the lanes from the first active one to the last. Work on the inactive ones between them
// is cheaper than testing each.
func span(active exec.Mask) (first, end int) {
	return active.First(), bits.Len64(uint64(active))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func lowBits(n uint64) uint64 { return 1<<n - 1 }

func bitField[T uint32 | uint64](x, offset, width T) T { return x >> offset & (1<<width - 1) }

// A field is some bits of a number, and the way to extend them.
type field struct {
	offset, bits uint8
	signed       bool
}

func (f field) of(x uint64) uint64 {
	x <<= (64 - f.offset - f.bits) % 64
	if f.signed {
		return uint64(int64(x) >> ((64 - f.bits) % 64))
	}
	return x >> ((64 - f.bits) % 64)
}
