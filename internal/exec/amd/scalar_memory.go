package amd

import (
	"encoding/binary"
	"fmt"

	"github.com/simtc/simtc/internal/exec"
)

const lineBytes = 64

// A scalarCache keeps the old contents of the lines that vector instructions write. The scalar cache is
// not coherent with them (AMDGPUUsage, "Memory Model GFX6-GFX9"), so a scalar load sees memory as it was
// when the work-group started.
type scalarCache struct {
	regions map[*exec.Region][]uint32 // for each line, one more than its place in stale, or zero
	stale   []byte
	kept    []*uint32 // the entries that are not zero
}

func (c *scalarCache) invalidate() {
	for _, entry := range c.kept {
		*entry = 0
	}
	c.stale, c.kept = c.stale[:0], c.kept[:0]
}

func (w *wave) invalidateScalarCache(*inst) error {
	w.scalarCache.invalidate()
	return nil
}

// beforeWrite keeps the lines that hold size bytes from each of the addresses in a region.
func (c *scalarCache) beforeWrite(r *exec.Region, addresses []uint64, size uint64) {
	lines := c.regions[r]
	if lines == nil {
		lines = make([]uint32, len(r.Data)/lineBytes+1)
		c.regions[r] = lines
	}
	for _, address := range addresses {
		for n := (address - r.Base) / lineBytes; n*lineBytes < address-r.Base+size; n++ {
			if lines[n] == 0 {
				c.stale, c.kept = appendLine(c.stale, r, r.Base+n*lineBytes), append(c.kept, &lines[n])
				lines[n] = uint32(len(c.kept))
			}
		}
	}
}

// appendLine appends a line of a region. Its last line is filled up with garbage.
func appendLine(to []byte, r *exec.Region, line uint64) []byte {
	inside := r.Data[line-r.Base:]
	to = append(to, inside[:min(len(inside), lineBytes)]...)
	for len(to)%lineBytes != 0 {
		to = append(to, byte(exec.Garbage(0)>>(len(to)%4*8)))
	}
	return to
}

// read appends the line at an address as a scalar load sees it, or returns nil if it is not in a region.
func (c *scalarCache) read(to []byte, m *exec.Memory, line uint64) []byte {
	if m.Bytes(line, 1, exec.Read) == nil {
		return nil
	}
	r := m.Near(line)
	if lines := c.regions[r]; lines != nil && lines[(line-r.Base)/lineBytes] != 0 {
		return append(to, c.stale[uint64(lines[(line-r.Base)/lineBytes]-1)*lineBytes:][:lineBytes]...)
	}
	return appendLine(to, r, line)
}

// loadScalars runs a scalar load ("Vega" ISA, 7.2). Compilers widen these where that cannot fault, so
// one that starts in bounds may run on to the end of its region's last line.
func (w *wave) loadScalars(in *inst) error {
	offset, size := uint64(in.Imm)+uint64(w.dword(in, in.Src[1])), in.transfer.size
	address, dst := w.pair(in.Src[0])+offset, w.batch.result[0][:(size+3)/4] // unless there are registers to load
	if len(in.writes) != 0 {
		dst = w.s[in.Dst:][:len(dst)]
	}
	alignment := min(size, 4)
	if in.SrcDwords(0) == 4 {
		r := w.resource(in.Src[0])
		address, size = r.Base+offset, min(size, max(r.Records*max(r.Stride, 1), offset)-offset)&^(alignment-1)
		clear(dst)
	}
	if size != 0 {
		if address%alignment != 0 {
			return fmt.Errorf("the address %#x is not aligned to %d bytes", address, alignment)
		}
		var room [2 * lineBytes]byte
		lines := room[:0]
		for line := address &^ (lineBytes - 1); line < address+size && lines != nil; line += lineBytes {
			lines = w.scalarCache.read(lines, &w.memory, line)
		}
		if lines == nil || w.memory.Bytes(address, 1, exec.Read) == nil {
			return w.memory.Refusal(address, size, exec.Read)
		}
		if w.probe != nil {
			w.probe.Access(w.active().First(), address, size, exec.Read)
		}
		if size < 4 {
			in.transfer.setPart(&dst[0], exec.GetUint(lines[address%lineBytes:][:size]))
		}
		for i := range size / 4 {
			dst[i] = binary.LittleEndian.Uint32(lines[address%lineBytes+4*i:])
		}
	}
	return w.issueScalar(in)
}
