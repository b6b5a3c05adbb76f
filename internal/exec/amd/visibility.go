package amd

import (
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// The emulator has no vector caches, so every store is seen at once. This file faults where hardware
// would not promise that (AMDGPUUsage, "Memory Model GFX90A" to "Memory Model GFX12").
//
// When a wave reads what another wrote before a barrier, the writer must have waited for the store before
// it signalled. If the two may be on different compute units, that goes for global memory as well as for
// LDS, and the reader must since have invalidated its first cache, or must bypass it.

// A stamp says who last wrote a dword.
type stamp struct {
	serial uint64 // of the instruction in the launch
	ticket uint32 // of the writer's last signal
	wave   uint8
}

const pageDwords = 256

type stampPage [pageDwords]stamp

// A writeLog holds the stamps of the current work-group.
type writeLog struct {
	firstSerial uint64 // pages are reused, so stamps up to this are void
	pages       map[uint64]*stampPage
	free        []*stampPage
	number      uint64 // of the page that was last asked for
	page        *stampPage
}

func (l *writeLog) reset(serial uint64) {
	for _, page := range l.pages {
		l.free = append(l.free, page)
	}
	clear(l.pages)
	l.firstSerial, l.number = serial, 0
}

// at returns the stamp for an address. Without create, it is nil if nothing near has been written.
func (l *writeLog) at(address uint64, create bool) *stamp {
	if number := address / 4 / pageDwords; number != l.number {
		l.number, l.page = number, l.pages[number]
	}
	if l.page == nil {
		if !create {
			return nil
		}
		if len(l.free) == 0 {
			l.free = append(l.free, new(stampPage))
		}
		l.page, l.free = l.free[len(l.free)-1], l.free[:len(l.free)-1]
		l.pages[l.number] = l.page
	}
	return &l.page[address/4%pageDwords]
}

// A release is what a wave had not waited for when it signalled: its oldest write to LDS and to global memory.
type release struct{ shared, global pending }

func (w *wave) noteRelease() {
	var r release
	if write := w.waits.oldestWrite(isa.LGKMCount); write != nil {
		r.shared, w.hasUnreleasedShared = *write, true
	}
	if write := w.waits.oldestWrite(w.storeCounter()); write != nil {
		r.global = *write
	}
	w.releases[w.ticket%2] = r
}

// checkVisibility stamps what a store writes, and holds a load against the stamps.
func (w *wave) checkVisibility(in *inst, s *segment, size uint64) error {
	g, isShared := &w.gathered, s.base == exec.SharedAperture
	switch {
	case !w.rules.barrierAllowsWrites || len(w.waves) == 1 || !isShared && (!w.descriptor.spansUnits || s.base > exec.SharedAperture):
	case in.Op.Is(isa.Store):
		own := stamp{w.stats.Instructions, uint32(w.ticket), uint8(w.index)}
		for _, address := range g.addresses {
			for dword := range size / 4 {
				*w.writes.at(address+4*dword, true) = own
			}
		}
	case in.Op.Is(isa.Load) && w.passed != 0 && (!isShared || w.hasUnreleasedShared):
		for i, address := range g.addresses {
			for at := uint64(0); at < size; at += 4 {
				if err := w.checkStamp(in, w.writes.at(address+at, false), isShared); err != nil {
					return laneError{err, int(g.lanes[i])}
				}
			}
		}
	}
	return nil
}

func (w *wave) checkStamp(in *inst, s *stamp, isShared bool) error {
	if s == nil || s.serial <= w.writes.firstSerial || int(s.wave) == w.index || exec.Ticket(s.ticket) >= w.passed {
		return nil
	}
	writer := &w.waves[s.wave]
	unfinished := &writer.releases[w.passed%2].global
	if isShared {
		unfinished = &writer.releases[w.passed%2].shared
	}
	switch {
	case writer.ticket >= w.passed && unfinished.in != nil && unfinished.serial <= s.serial:
		return fmt.Errorf("wave %d wrote this, but reached the barrier before it had waited for %q", s.wave, w.text(unfinished.in))
	case !isShared && w.acquired <= exec.Ticket(s.ticket) && !w.bypassesCache(in):
		return fmt.Errorf("wave %d, which may be on another compute unit, wrote this, and this wave has not invalidated its cache since the barrier", s.wave)
	}
	return nil
}

// bypassesCache reports whether an access or an invalidation reaches beyond the compute unit.
func (m *machine) bypassesCache(in *inst) bool {
	switch m.chip.Set {
	case target.CDNA3, target.CDNA4:
		return in.Mods&(isa.SC0|isa.SC1) != 0
	case target.RDNA4:
		return in.Mods&isa.ScopeSystem != 0
	}
	return in.Mods&isa.GLC != 0 || !in.Op.Is(isa.AccessesMemory)
}

// invalidate runs the instructions that empty a cache. If the access that acquires has not ended, the cache
// may fill again with old data.
func (w *wave) invalidate(in *inst) error {
	if last := w.waits.newest(isa.VMCount); last != nil && last.in == w.lastAccess &&
		(last.in.Op.Is(isa.Atomic) || last.in.Op.Is(isa.Load) && w.bypassesCache(last.in)) {
		return fmt.Errorf("the cache is invalidated before the wave has waited for %q", w.text(last.in))
	}
	if in.Op != isa.BufferGl1Inv && in.Op != isa.BufferInvl2 && w.bypassesCache(in) {
		w.acquired = w.passed
	}
	if in.Op == isa.GlobalInv {
		w.hold(in, isa.VMCount, inOrder, isa.Range{}, 0)
	}
	return nil
}

// writeBack runs the instructions that write the second cache back. They count as stores.
func (w *wave) writeBack(in *inst) error {
	w.hold(in, w.storeCounter(), inOrder, isa.Range{}, memoryLatency)
	if in.Op == isa.GlobalWbinv {
		w.acquired = w.passed
	}
	return nil
}
