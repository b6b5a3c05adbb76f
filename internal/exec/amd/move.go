package amd

import (
	"encoding/binary"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

// gathered lists the lanes of an access that lie in one segment, so that the loops over them are dense.
type gathered struct {
	lanes     []uint8
	addresses []uint64

	laneRoom    [maxLanes]uint8
	addressRoom values
}

// lanesInOrder serves an access in which all lanes take part.
var lanesInOrder = [maxLanes]uint8{
	0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
	32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,
}

// gatherInside lists those of the lanes whose access the segment holds, and returns the others.
func (w *wave) gatherInside(s *segment, active exec.Mask, size uint64) (others exec.Mask) {
	g, base, last, misaligned := &w.gathered, s.base, s.size-size, s.alignment-1
	if active == w.allLanes {
		var farthest, bits uint64
		for _, address := range w.addresses[:w.size] {
			farthest, bits = max(farthest, address-base), bits|address
		}
		if farthest <= last && bits&misaligned == 0 {
			g.lanes, g.addresses = lanesInOrder[:w.size], w.addresses[:w.size]
			return 0
		}
	}
	g.lanes, g.addresses = g.laneRoom[:0], g.addressRoom[:0]
	for lane := range active.Lanes {
		if address := w.addresses[lane]; address-base > last || address&misaligned != 0 {
			others |= 1 << lane
		} else {
			g.lanes, g.addresses = append(g.lanes, uint8(lane)), append(g.addresses, address)
		}
	}
	return others
}

// move transfers size bytes in each active lane, between the machine's addresses and registers.
func (w *wave) move(in *inst, active exec.Mask, size uint64, result, data isa.Operand) error {
	for g := &w.gathered; active != 0; {
		first := active.First()
		s, err := w.segmentAt(in, w.addresses[first], size)
		if err != nil {
			if !w.loadTriple(in, first, result) {
				return laneError{err, first}
			}
			active &= active - 1
			continue
		}
		active = w.gatherInside(&s, active, size)
		if err := w.checkVisibility(in, &s, size); err != nil {
			return err
		}
		if w.touch(in, &s, size); w.probe != nil {
			w.showAccess(in, size)
		}
		switch {
		case in.Op.Is(isa.Load):
			w.load(in.transfer, &s, size, result)
		case in.Op.Is(isa.Store):
			w.store(in.transfer, &s, size, data)
		default:
			for i, lane := range g.lanes {
				w.update(in, s.at(lane, g.addresses[i])[:size], result, data, int(lane))
			}
		}
	}
	return nil
}

// touch tells the counters and the scalar cache of an access.
func (w *wave) touch(in *inst, s *segment, size uint64) {
	switch g := &w.gathered; {
	case s.base == exec.PrivateAperture:
		w.touchPrivate(size)
	case s.base >= exec.SharedAperture:
		w.footprint.AddAllShared(g.addresses, size)
	default:
		w.footprint.AddAllGlobal(g.addresses, size)
		if in.transfer.access != exec.Read {
			w.scalarCache.beforeWrite(w.memory.Near(s.base), g.addresses, size)
		}
	}
}

// touchPrivate counts the sectors of private memory, in which the dwords of the lanes are interleaved.
func (w *wave) touchPrivate(size uint64) {
	const lanesPerSector = exec.SectorBytes / 4
	g, rowBytes := &w.gathered, 4*uint64(w.size)
	for done := uint64(0); done < size+3; done += 4 {
		previous := uint64(0)
		for i, address := range g.addresses {
			sector := exec.PrivateAperture + uint64(uint32(address+min(done, size-1))/4)*rowBytes + uint64(g.lanes[i])/lanesPerSector*exec.SectorBytes
			if sector != previous {
				w.footprint.AddGlobal(sector, 1)
				previous = sector
			}
		}
		if done+4 >= size && !slices.ContainsFunc(g.addresses, func(address uint64) bool { return address%4 != 0 }) {
			return
		}
	}
}

func (w *wave) load(t *transfer, s *segment, size uint64, to isa.Operand) {
	lanes, addresses := w.gathered.lanes, w.gathered.addresses[:len(w.gathered.lanes)]
	if size < 4 {
		register := w.vgpr(to)
		for i, lane := range lanes {
			bytes := s.at(lane, addresses[i])
			t.setPart(&register[lane%maxLanes], uint64(bytes[0])|uint64(bytes[size-1])<<8)
		}
	}
	for dword := range size / 4 {
		register, data, stride, base := w.vgpr(to+isa.Operand(dword)), s.data, s.laneStride, s.base-4*dword
		for i, lane := range lanes {
			at := uint64(lane)*stride + addresses[i] - base
			register[lane%maxLanes] = binary.LittleEndian.Uint32(data[at : at+4 : at+4])
		}
	}
}

// setPart puts up to a dword from memory in a register.
func (t *transfer) setPart(register *uint32, loaded uint64) {
	if value := uint32(t.value.of(loaded)); t.place.bits != 0 {
		*register *= uint32(bit(!t.clearsRest))
		setBits(register, uint32(t.place.offset), 16, value)
	} else {
		*register = value
	}
}

// store goes dword by dword, and within each in the order of the lanes: where lanes collide, the last wins.
func (w *wave) store(t *transfer, s *segment, size uint64, from isa.Operand) {
	lanes, addresses := w.gathered.lanes, w.gathered.addresses[:len(w.gathered.lanes)]
	if size < 4 {
		register := w.vgpr(from)
		for i, lane := range lanes {
			bytes, value := s.at(lane, addresses[i]), register[lane%maxLanes]>>(t.value.offset%32)
			bytes[size-1], bytes[0] = byte(value>>8), byte(value)
		}
	}
	for dword := range size / 4 {
		register, data, stride, base := w.vgpr(from+isa.Operand(dword)), s.data, s.laneStride, s.base-4*dword
		for i, lane := range lanes {
			at := uint64(lane)*stride + addresses[i] - base
			binary.LittleEndian.PutUint32(data[at:at+4:at+4], register[lane%maxLanes])
		}
	}
}

// loadTriple lets a load of four dwords overrun its buffer by the last, on a chip that cannot load three.
// The alignment keeps that dword on the page of the third.
func (w *wave) loadTriple(in *inst, lane int, result isa.Operand) bool {
	address := w.addresses[lane]
	bytes := w.memory.Bytes(address, 12, exec.Read)
	if !w.rules.loadsWidenTriples || !in.Op.Is(isa.Load) || in.transfer.size != 16 || address%8 != 0 || bytes == nil {
		return false
	}
	for i := range isa.Operand(3) {
		w.vgpr(result + i)[lane] = binary.LittleEndian.Uint32(bytes[4*i:])
	}
	w.vgpr(result + 3)[lane] = exec.Garbage(uint32(lane))
	return true
}
