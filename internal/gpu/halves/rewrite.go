package halves

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

func twoHalves() ir.Type { return ir.Vector(ir.F16, 2) }

// rewrite adds the packed instructions of a block. The members of pairs keep their arguments, by which
// their pairs' are found, and die in the sweep.
func (p *Packer) rewrite(block *ir.Block) {
	phis := len(block.Phis())
	values := p.b.Begin(block)
	for _, phi := range values[:phis] {
		if p.b.Keep(phi); p.completes(phi) {
			p.containing(phi).packed = p.b.Emit(ir.OpPhi, twoHalves(), 0)
		}
	}
	for _, phi := range values[:phis] {
		if in := p.containing(phi); in != nil && phi == in.members[0] {
			p.takeApart(in)
		}
	}
	for _, v := range values[phis:] {
		if p.b.Pos = v.Pos; p.containing(v) == nil {
			p.readPacked(v)
		}
		if p.b.Keep(v); p.completes(v) {
			p.pack(p.containing(v))
		}
	}
}

// completes reports whether v is the later member of a pair.
func (p *Packer) completes(v *ir.Value) bool {
	in := p.containing(v)
	if in == nil {
		return false
	}
	later := in.passed
	in.passed = true
	return later
}

func (p *Packer) pack(in *pair) {
	low, high := in.members[0], in.members[1]
	var args [3]*ir.Value
	for i, x := range low.Args {
		args[i] = p.joined(x, high.Args[i])
	}
	in.packed = p.b.Op(low.Op, args[:len(low.Args)]...)
	in.packed.Flags = low.Flags & high.Flags
	p.takeApart(in)
}

func (p *Packer) takeApart(in *pair) {
	in.extracted = [2]*ir.Value{p.b.Extract(in.packed, 0), p.b.Extract(in.packed, 1)}
}

// joined returns a vector of two values.
func (p *Packer) joined(low, high *ir.Value) *ir.Value {
	if found := p.find(low, high); found != nil {
		return found.packed
	}
	return p.b.Emit(ir.OpBuild, twoHalves(), 0, p.current(low), p.current(high))
}

// current returns what stands for v from here on.
func (p *Packer) current(v *ir.Value) *ir.Value {
	if in := p.containing(v); in != nil && in.packed != nil {
		return in.extracted[slices.Index(in.members[:], v)]
	}
	return v
}

func (p *Packer) readPacked(v *ir.Value) {
	if v.Op == ir.OpInsertElement && v.Args[0].Op == ir.OpInsertElement {
		// The low half went in before there was a pair.
		if before := v.Args[0]; p.current(before.Args[1]) != before.Args[1] {
			v.SetArg(0, p.b.Op(ir.OpInsertElement, before.Args[0], p.current(before.Args[1]), before.Args[2]))
		}
	}
	for i, arg := range v.Args {
		v.SetArg(i, p.current(arg))
	}
}

// completePhis gives the packed phis their arguments, and lets the others read what is packed.
func (p *Packer) completePhis(f *ir.Func) {
	for i := range p.pairs[1:] {
		in := &p.pairs[1+i]
		if in.packed.Op != ir.OpPhi {
			continue
		}
		preds := in.packed.Block.Preds
		for k, edge := range preds {
			if same := slices.IndexFunc(preds[:k], func(e ir.Edge) bool { return e.Block == edge.Block }); same >= 0 {
				in.packed.AddArg(in.packed.Args[same])
				continue
			}
			end := edge.Block.Terminator()
			p.b.Block, edge.Block.Values = edge.Block, edge.Block.Values[:len(edge.Block.Values)-1]
			in.packed.AddArg(p.joined(in.members[0].Args[k], in.members[1].Args[k]))
			p.b.Keep(end)
		}
	}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			p.readPacked(phi)
		}
	}
}
