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
	lines  map[uint64]int // by address, an offset in stale
	stale  []byte
	latest uint64 // a line that is known to be there
}

func (c *scalarCache) invalidate() {
	if len(c.lines) > 0 || c.lines == nil {
		*c = scalarCache{lines: map[uint64]int{}, stale: c.stale[:0]}
	}
}

func (w *wave) invalidateScalarCache(*inst) error {
	w.scalarCache.invalidate()
	return nil
}

func (c *scalarCache) beforeWrite(m *exec.Memory, address, size uint64) {
	for line := address &^ (lineBytes - 1); line < address+size; line += lineBytes {
		if line == c.latest {
			continue
		}
		if _, ok := c.lines[line]; !ok {
			c.lines[line] = len(c.stale)
			c.stale = appendLine(c.stale, m.Near(line), line)
		}
		c.latest = line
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
	if at, ok := c.lines[line]; ok {
		return append(to, c.stale[at:at+lineBytes]...)
	}
	if m.Bytes(line, 1, exec.Read) == nil {
		return nil
	}
	return appendLine(to, m.Near(line), line)
}

// loadScalars runs a scalar load ("Vega" ISA, 7.2). Compilers widen these where that cannot fault, so
// one that starts in bounds may run on to the end of its region's last line.
func (w *wave) loadScalars(in *inst) error {
	offset, size := uint64(in.Imm)+uint64(w.dword(in, in.Src[1])), in.transfer.size
	address, dst := w.pair(in.Src[0])+offset, w.s[in.Dst:][:(size+3)/4]
	alignment := min(size, 4)
	if in.SrcDwords(0) == 4 {
		r := w.resource(in.Src[0])
		address, size = r.base+offset, min(size, max(r.records*max(r.stride, 1), offset)-offset)&^(alignment-1)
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
			in.transfer.setPart(&dst[0], getUint(lines[address%lineBytes:][:size]))
		}
		for i := range size / 4 {
			dst[i] = binary.LittleEndian.Uint32(lines[address%lineBytes+4*i:])
		}
	}
	return w.issueScalar(in)
}
