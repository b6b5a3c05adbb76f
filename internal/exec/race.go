package exec

import "fmt"

// An event is one step of a wave that has accessed memory.
type event struct {
	wave        *Probe
	instruction any
	time        uint64
	history     *history
	atomic      bool
	compares    bool
}

// A cell is the shadow of a word or a byte. Of the reads since the last write it keeps three that are as unlike as
// can be, so that whoever writes next is unlike at least one.
type cell struct {
	events [numSlots]*event
	lanes  [numSlots]uint8
}

const (
	lastWrite = iota
	lastRead
	readByOtherLane // of the same wave as the last
	readByOtherWave
	numSlots
)

// A page has a cell for each word, until an access splits one.
type page struct {
	cells     []cell
	cellBytes uint64
}

const pageBytes = 512

type shadows struct {
	global, shared map[uint64]*page

	searches uint64
	stack    []*history
}

func (s *shadows) pageAt(address uint64) *page {
	pages := &s.global
	if address >= SharedAperture {
		pages = &s.shared
	}
	if *pages == nil {
		*pages = map[uint64]*page{}
	}
	p := (*pages)[address/pageBytes]
	if p == nil {
		p = &page{cells: make([]cell, pageBytes/4), cellBytes: 4}
		(*pages)[address/pageBytes] = p
	}
	return p
}

func (p *page) split() {
	cells := make([]cell, pageBytes)
	for i := range cells {
		cells[i] = p.cells[i/4]
	}
	p.cells, p.cellBytes = cells, 1
}

// Access says that a lane reads or writes at a generic address. It ignores all but global and shared memory.
func (p *Probe) Access(lane int, address, size uint64, access Access) {
	if !p.d.Check || address >= PrivateAperture {
		return
	}
	if p.event == nil || p.event.atomic != p.Atomic {
		p.event = &event{p, p.instruction, p.d.now, p.history, p.Atomic, p.Compares}
	}
	for at, end := address, address+size; at < end; {
		page := p.d.shadows.pageAt(at)
		if (address|size)%4 != 0 && page.cellBytes != 1 {
			page.split()
		}
		for stop := min(end, at/pageBytes*pageBytes+pageBytes); at < stop; at += page.cellBytes {
			p.touch(&page.cells[at%pageBytes/page.cellBytes], lane, at, access)
		}
	}
}

func (p *Probe) touch(c *cell, lane int, address uint64, access Access) {
	if write := c.events[lastWrite]; write != nil && p.mayBeAtomics(write, ReadWrite, access) {
		p.acquire(write)
	} else if write != nil {
		p.checkOrder(c, lastWrite, lane, address, access)
	}
	if access == Read {
		if last := c.events[lastRead]; last != nil && last.wave != p {
			c.events[readByOtherWave], c.lanes[readByOtherWave] = last, c.lanes[lastRead]
		} else if last != nil && int(c.lanes[lastRead]) != lane {
			c.events[readByOtherLane], c.lanes[readByOtherLane] = last, c.lanes[lastRead]
		}
		c.events[lastRead], c.lanes[lastRead] = p.event, uint8(lane)
		return
	}
	for slot := lastRead; slot < numSlots; slot++ {
		if read := c.events[slot]; read != nil && !p.mayBeAtomics(read, Read, access) {
			p.checkOrder(c, slot, lane, address, access)
		}
	}
	*c = cell{}
	c.events[lastWrite], c.lanes[lastWrite] = p.event, uint8(lane)
}

// mayBeAtomics reports whether an earlier access and the current one, of which one writes, can both have been atomic
// before they were compiled.
func (p *Probe) mayBeAtomics(earlier *event, was, access Access) bool {
	switch {
	case earlier.atomic == p.Atomic:
		return p.Atomic
	case earlier.compares && access == Read, p.Compares && was == Read: // a loop gets its first guess by a plain load
		return true
	}
	e := &p.d.executor
	return e.IsAMDCode && (earlier.atomic && was == Read || p.Atomic && access == Read || e.runsOpenMP())
}

func (p *Probe) checkOrder(c *cell, slot, lane int, address uint64, access Access) {
	d, earlier, earlierLane := p.d, c.events[slot], int(c.lanes[slot])
	if p.follows(lane, earlier, earlierLane) || !d.isNew(earlier.instruction, p.instruction) {
		return
	}
	if p.search(earlier.time); p.follows(lane, earlier, earlierLane) {
		return
	}
	memory, offset := "shared memory", address-SharedAperture
	if r := d.executor.Memory.Near(address); r != nil {
		memory, offset = r.Name, address-r.Base
	}
	d.report(earlier.instruction, p.instruction, Problem{
		Kind: DataRace, Text: fmt.Sprintf("data race at offset %d of %s: no barrier or atomic comes between", offset, memory),
		Parties: []Party{
			earlier.wave.party(action(slot == lastWrite, earlier.atomic), earlierLane, earlier.instruction),
			p.party(action(access != Read, p.Atomic), lane, p.instruction),
		},
	})
}

func action(writes, atomic bool) string {
	verb := "reads"
	if writes {
		verb = "writes"
	}
	if atomic {
		verb += " atomically"
	}
	return verb
}
