package combine

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// copies remembers which registers hold constants, and vector copies of scalars, so that nearby instructions
// share them. It may forget.
type copies struct {
	entries [256]copyEntry
	now     int32 // counts instructions
	hoisted [2]struct{ loop, count int32 }

	wholeWave bool // all lanes are on, so a copy that is made elsewhere will not do
}

type copyKey struct {
	value pair
	bias  uint32 // added to the value
	bank  mir.Kind
	nth   uint8 // tells apart the copies that one tuple needs of one value
}

type copyEntry struct {
	copyKey
	result    pair
	lastBlock int32 // that can use it
	expires   int32
}

// How long an unused copy is worth a register, and how many are worth one for the whole of a loop, by bank.
var (
	lifetimes = [...]int32{mir.SGPR: 256, mir.VGPR: 48}
	hoistable = [...]int32{mir.SGPR: 24, mir.VGPR: 4}
)

const never = 1 << 30

func (cs *copies) reset() {
	clear(cs.entries[:])
	cs.now = 1
	cs.hoisted[0].loop, cs.hoisted[1].loop = mir.NoLoop, mir.NoLoop
}

// toScalar puts the constants among n operands in scalar registers.
func (c *Combiner) toScalar(at uint32, n int) {
	for ; n > 0; at, n = at+2, n-2 {
		p := c.value(source{at, min(n, 2)})
		if _, isConst := p.Bits(); isConst {
			c.replace(at, c.copyOf(copyKey{value: p, bank: mir.SGPR}))
			continue
		}
		for i, o := range p {
			if o.Kind == mir.Const {
				c.replace(at+uint32(i), c.copyOf(copyKey{value: mir.One(o), bank: mir.SGPR}))
			}
		}
	}
}

// toVector puts n operands in vector registers.
func (c *Combiner) toVector(at uint32, n int) {
	if allInVGPRs(c.Operands[at:][:n]) {
		return
	}
	var seen [32]mir.Operand
	for i := range n {
		if c.Operands[at+uint32(i)].Kind == mir.VGPR {
			continue
		}
		key := copyKey{value: c.value(source{at + uint32(i), 1}), bank: mir.VGPR}
		for _, earlier := range seen[:i] {
			key.nth += uint8(bit(earlier == key.value[0]))
		}
		seen[i] = key.value[0]
		c.replace(at+uint32(i), c.copyOf(key))
	}
}

// biased returns an address plus a constant, in a vector register.
func (c *Combiner) biased(address pair, bias uint32) pair {
	if address[0].Kind == mir.Const {
		return c.copyOf(copyKey{value: mir.Const32(address[0].Value + bias), bank: mir.VGPR})
	}
	if !address.IsVector() {
		address = c.copyOf(copyKey{value: address, bank: mir.VGPR})
	}
	return c.copyOf(copyKey{value: address, bias: bias, bank: mir.VGPR})
}

func (c *Combiner) replace(at uint32, p pair) {
	for i, o := range p[:1+bit(p.IsWide())] {
		slot := &c.Operands[at+uint32(i)]
		*slot = o.With(slot.Flags)
	}
}

func (c *Combiner) copyOf(key copyKey) pair {
	const golden = 0x9e3779b1
	hash := (key.value[0].Value*golden + key.value[1].Value + key.bias + uint32(key.nth)<<3 + uint32(key.bank)) * golden >> 24
	e, now := &c.copies.entries[hash], c.copies.now
	if e.copyKey == key && c.block <= e.lastBlock && now < e.expires {
		e.expires = max(e.expires, now+lifetimes[key.bank])
		return e.result
	}
	var biasInSGPR pair
	if key.bias != 0 && !isa.VAddU32.On(c.Chip) {
		biasInSGPR = c.copyOf(copyKey{value: mir.Const32(key.bias), bank: mir.SGPR})
	}
	*e = copyEntry{copyKey: key, lastBlock: c.block, expires: now + lifetimes[key.bank]}
	start := len(c.Open())
	switch {
	case biasInSGPR != pair{}:
		e.result = c.Op(isa.VAddCoU32, biasInSGPR, key.value)
		return e.result
	case key.bias != 0:
		e.result = c.Op(isa.VAddU32, c.encoded(mir.Constant(key.bias)), key.value)
	case key.value.IsWide():
		e.result = mir.Join(c.Op(isa.SMovB32, c.encoded(key.value[0])), c.Op(isa.SMovB32, c.encoded(key.value[1])))
	default:
		e.result = c.Op(mir.Move(key.bank), c.encoded(key.value[0]))
	}
	if loop := c.loopToLeave(key); loop != nil {
		preheader := &c.Blocks[c.Blocks[loop.Header].Preds[0]]
		preheader.Insts = append(preheader.Insts, c.Retract(start)...)
		e.lastBlock, e.expires = loop.Latch, never
	}
	return e.result
}

// encoded returns the source of a move.
func (c *Combiner) encoded(o mir.Operand) pair { return mir.One(o.Encoded(c.Chip)) }

// loopToLeave returns the loop before which a copy is best made, or nil. Scalar registers are plentiful, so a
// constant leaves all loops; a vector register is spent only on the innermost.
func (c *Combiner) loopToLeave(key copyKey) *mir.Loop {
	index := c.Blocks[c.block].Loop
	if index == mir.NoLoop || c.copies.wholeWave {
		return nil
	}
	for key.bank == mir.SGPR && c.Loops[index].Parent != mir.NoLoop {
		index = c.Loops[index].Parent
	}
	if o := key.value[0]; o.Kind == mir.Fixed || o.IsVirtual() && (int(o.Value) >= len(c.regs) || c.regs[o.Value].block >= c.Loops[index].Header) {
		return nil
	}
	hoisted := &c.copies.hoisted[key.bank-mir.SGPR]
	if hoisted.loop != index {
		hoisted.loop, hoisted.count = index, 0
	}
	if hoisted.count++; hoisted.count > hoistable[key.bank] {
		return nil
	}
	return &c.Loops[index]
}
