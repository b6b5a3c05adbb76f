package ptx

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// touch returns the memory of an access, which must be aligned to its size, and counts it.
func (w *Warp) touch(s space, lane int, address, size uint64, access exec.Access) []byte {
	data, err := w.view.Bytes(s.memory(), lane, address, size, size, access)
	exec.Check(lane, err)
	memory := s.memory()
	if s == inGeneric {
		memory = exec.SpaceOf(address)
	}
	switch _, offset := exec.Aperture(address); {
	case memory == exec.Shared:
		w.footprint.AddShared(uint64(offset), size)
	case memory == exec.Private: // the words of a warp's threads are interleaved
		for word := uint64(offset) / 4; word*4 < uint64(offset)+size; word++ {
			w.footprint.AddGlobal(exec.PrivateAperture+(word*warpSize+uint64(lane))*4, 4)
		}
	case s != inConst && s != inParam:
		w.footprint.AddGlobal(address, size)
	}
	return data
}

// accesses takes what all accesses can have. Accesses happen in one order here, so scopes and orderings
// change nothing.
func (o *opcode) accesses() (hasPolicy bool) {
	o.class, o.stateSpace = access, o.takeSpace()
	o.polls = o.oneOf("volatile", "relaxed", "acquire") >= 0
	o.isAtomic = o.oneOf("release", "acq_rel") >= 0 || o.polls || o.base == "atom" || o.base == "red"
	o.ignore("weak", "mmio", "cta", "cluster", "gpu", "sys", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt")
	hasPolicy = o.has("L2::cache_hint")
	o.modifiers = slices.DeleteFunc(o.modifiers, func(m string) bool { return strings.HasPrefix(m, "L1::") || strings.HasPrefix(m, "L2::") })
	return hasPolicy
}

func (o *opcode) takePolicy(hasPolicy bool) {
	if hasPolicy {
		o.slots = append(o.slots, slot{typ: u64})
	}
}

func (o *opcode) vectorLength() int { return 1 << (o.oneOf("v2", "v4", "v8") + 1) }

func (o *opcode) loadOrStore() {
	defer o.takePolicy(o.accesses())
	n, t := o.vectorLength(), o.nextType(anyData)
	size := int(t.bytes())
	if o.base == "st" {
		o.polls, o.slots = false, []slot{{role: address}, {typ: t, elems: n}}
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				data := w.touch(in.space, lane, w.frame.get(in.sources[0], lane), uint64(n*size), exec.ReadWrite)
				for i := range n {
					exec.PutUint(data[i*size:][:size], w.frame.get(in.sources[1+i], lane))
				}
			}
		}
		return
	}
	o.slots = []slot{{role: result, typ: t, elems: n, extends: true}, {role: address}}
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			data := w.touch(in.space, lane, w.frame.get(in.sources[0], lane), uint64(n*size), exec.Read)
			for i, to := range in.results {
				w.frame.set(to, lane, t.extend(exec.GetUint(data[i*size:][:size])))
			}
		}
	}
}

func (o *opcode) atomic() {
	defer o.takePolicy(o.accesses())
	n, t := o.vectorLength(), o.nextType(anyData)
	o.polls, o.slots = o.base == "atom", []slot{{role: result, typ: t, elems: n}, {role: address}, {typ: t, elems: n}}
	var update formula
	if o.compares = o.has("cas"); o.compares {
		update = func(old, expected, x, _ uint64) uint64 { return choose(old == expected, x, old) }
		o.slots = append(o.slots, slot{typ: t})
		o.require(n == 1)
	} else {
		update = o.atomicUpdate(t)
	}
	if o.base == "red" {
		o.slots = o.slots[1:]
	}
	size := int(t.bytes())
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			data := w.touch(in.space, lane, w.frame.get(in.sources[0], lane), uint64(n*size), exec.ReadWrite)
			var old [8]uint64
			for i := range n {
				old[i] = exec.GetUint(data[i*size:][:size])
				exec.PutUint(data[i*size:][:size], update(old[i], w.frame.get(in.sources[1+i], lane), w.frame.get(in.sources[min(2, len(in.sources)-1)], lane), 0))
			}
			for i, to := range in.results {
				w.frame.set(to, lane, old[i])
			}
		}
	}
}

func (o *opcode) atomicUpdate(t typ) formula {
	rmws := [...]ir.RMW{ir.RMWAdd, ir.RMWUMin, ir.RMWUMax, ir.RMWXchg, ir.RMWAnd, ir.RMWOr, ir.RMWXor, ir.RMWUIncWrap, ir.RMWUDecWrap}
	if t.is(floats) {
		rmws[0], rmws[1], rmws[2] = ir.RMWFAdd, ir.RMWFMin, ir.RMWFMax
	} else if t.kind == signed {
		rmws[1], rmws[2] = ir.RMWMin, ir.RMWMax
	}
	rmw := rmws[o.need("add", "min", "max", "exch", "and", "or", "xor", "inc", "dec")]
	flush := func(x uint64) uint64 { return x }
	if !o.has("noftz") && t == f32 && o.stateSpace != inShared {
		flush = t.format().Flush
	}
	return func(old, x, _, _ uint64) (updated uint64) {
		for i := range t.count {
			updated |= flush(arith.Update(rmw, t.scalar(), flush(t.at(old, i)), flush(t.at(x, i)))) << (i * t.bits)
		}
		return updated
	}
}

// A pendingCopy is a cp.async that has read its source and has not been waited for.
type pendingCopy struct {
	to    []byte
	data  [16]byte
	group int
}

func (o *opcode) asyncCopy() {
	o.need("async")
	if action := o.oneOf("commit_group", "wait_all", "wait_group"); action >= 0 {
		if o.class = control; action == 2 {
			o.slots = []slot{{typ: u32}}
		}
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				t := &w.threads[lane]
				if action == 2 {
					t.finishCopies(t.committed - int(w.frame.get(in.sources[0], lane)))
				} else if t.committed++; action == 1 {
					t.finishCopies(t.committed)
				}
			}
		}
		return
	}
	defer o.takePolicy(o.accesses())
	o.require(o.stateSpace == inShared && o.has("global"))
	o.slots = []slot{{role: address}, {role: address}, {typ: u32}, {typ: u32, optional: true, loose: true, otherwise: 16}}
	o.run = (*Warp).startCopy
}

// startCopy reads as many bytes as the fourth source says; if that is a predicate, all or none.
func (w *Warp) startCopy(in *instruction, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		get := func(i int) uint64 { return w.frame.get(in.sources[i], lane) }
		size, filled := get(2), min(get(3), get(2))
		if size != 4 && size != 8 && size != 16 {
			exec.Fail(lane, "cp.async cannot copy %d bytes", size)
		} else if in.sources[3].mask == pred.mask() {
			filled = size * (1 - filled)
		}
		t := &w.threads[lane]
		c := pendingCopy{to: w.touch(inShared, lane, get(0), size, exec.ReadWrite), group: t.committed}
		if filled > 0 {
			data, err := w.view.Bytes(exec.Global, lane, get(1), filled, size, exec.Read)
			exec.Check(lane, err)
			w.footprint.AddGlobal(get(1), filled)
			copy(c.data[:], data)
		}
		t.copies = append(t.copies, c)
	}
}

// finishCopies completes the first groups.
func (t *thread) finishCopies(groups int) {
	for ; len(t.copies) > 0 && t.copies[0].group < groups; t.copies = t.copies[1:] {
		copy(t.copies[0].to, t.copies[0].data[:])
	}
}
