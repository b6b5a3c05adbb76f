package link

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// A copier copies a library's function or constants into one of the module.
type copier struct {
	*importer
	from, to *ir.Func
	values   []*ir.Value // by the id in from; nil for a lone constant
	blocks   []blockCopy // likewise
	reached  []*ir.Block
}

type blockCopy struct {
	block *ir.Block
	preds []int // for each of its predecessors, the index of the original
}

func (im *importer) newCopier(from, to *ir.Func) *copier {
	return &copier{importer: im, from: from, to: to}
}

// body copies the blocks as it reaches them from the entry, and so each definition before its uses, phis aside.
func (c *copier) body() {
	c.values, c.blocks = make([]*ir.Value, c.from.NumValues()), make([]blockCopy, c.from.NumBlocks())
	for i, p := range c.from.Params {
		c.values[p.ID] = c.to.Params[i]
	}
	c.block(c.from.Entry())
	for i := 0; i < len(c.reached); i++ {
		c.instructions(c.reached[i])
	}
	slices.SortFunc(c.reached, func(a, b *ir.Block) int { return cmp.Compare(a.ID, b.ID) })
	for i, b := range c.reached {
		own := c.blocks[b.ID]
		c.to.Blocks[i] = own.block
		for _, phi := range b.Phis() {
			for _, pred := range own.preds {
				c.values[phi.ID].AddArg(c.value(phi.Args[pred]))
			}
		}
	}
}

func (c *copier) block(b *ir.Block) *blockCopy {
	own := &c.blocks[b.ID]
	if own.block == nil {
		own.block, c.reached = c.to.NewBlock(), append(c.reached, b)
		own.block.Values = c.to.NewList(len(b.Values))[:0]
	}
	return own
}

func (c *copier) instructions(b *ir.Block) {
	out := ir.Builder{Func: c.to, Block: c.blocks[b.ID].block}
	succs := b.Succs
	for _, v := range b.Values {
		if taken := c.takenEdge(v); taken >= 0 {
			succs = succs[taken : taken+1]
			out.Emit(ir.OpBr, ir.Void, 0)
		} else if c.values[v.ID] = c.folded(v); c.values[v.ID] == nil {
			c.values[v.ID] = out.Keep(c.clone(v))
		}
	}
	for _, e := range succs {
		succ := c.block(e.Block)
		succ.preds = append(succ.preds, e.Index)
		out.Block.AddSucc(succ.block)
	}
}

// takenEdge returns which successor a branch on a constant goes to, or -1.
func (c *copier) takenEdge(v *ir.Value) int {
	if v.Op != ir.OpCondBr && v.Op != ir.OpSwitch || c.value(v.Args[0]).Op != ir.OpConst {
		return -1
	}
	bits := c.value(v.Args[0]).Aux
	if v.Op == ir.OpCondBr {
		return int(1 - bits)
	}
	return 1 + slices.IndexFunc(v.Args[1:], func(k *ir.Value) bool { return k.Is(bits) })
}

// folded returns what stands for an instruction that asks about the target or works on the answer, or nil.
func (c *copier) folded(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpCall:
		if answer, ok := c.reflect(c.from, v, c.library.loaded); ok {
			return c.to.Const(v.Type, answer)
		}
	case v.Op == ir.OpLoad && v.IsPlainAccess() && v.Args[0].Op == ir.OpGlobal:
		g := c.to.GlobalOf(c.value(v.Args[0]))
		mayChange := !g.IsConstant || g.ExternallyInitialized || c.Partial && g.Linkage.IsReplaceable()
		if !mayChange && g.Init != nil && g.Init.Op == ir.OpConst && g.Init.Type == v.Type {
			return c.to.Const(v.Type, g.Init.Aux)
		}
	case v.Op == ir.OpSelect:
		if condition := c.value(v.Args[0]); condition.Op == ir.OpConst {
			return c.value(v.Args[2-condition.Aux])
		}
	case v.Op >= ir.OpAdd && v.Op <= ir.OpXor || v.Op == ir.OpICmp || v.Op >= ir.OpTrunc && v.Op <= ir.OpSExt:
		if x, y := c.value(v.Args[0]), c.value(v.Args[len(v.Args)-1]); x.Op == ir.OpConst && y.Op == ir.OpConst {
			if bits, ok := arith.Of(c.from, v).Eval(x.Aux, y.Aux, 0); ok {
				return c.to.Const(v.Type, bits)
			}
		}
	}
	return nil
}

func (c *copier) clone(v *ir.Value) *ir.Value {
	own := c.to.NewValue(v.Op, c.typ(v.Type), v.Aux)
	own.Flags, own.Notes, own.Args = v.Flags, c.notesFor(v.Notes), c.to.NewList(len(v.Args))[:0]
	if v.Op == ir.OpGEP || v.Op == ir.OpCall {
		own.Aux = uint64(c.typ(v.AuxType()))
	}
	if v.Op != ir.OpPhi {
		for _, arg := range v.Args {
			own.AddArg(c.value(arg))
		}
	}
	return own
}

// value returns the copy of an operand.
func (c *copier) value(v *ir.Value) (own *ir.Value) {
	if c.values != nil && c.values[v.ID] != nil {
		return c.values[v.ID]
	}
	switch {
	case v.Op == ir.OpGlobal:
		own = c.to.Address(c.global(c.from.GlobalOf(v)))
	case len(v.Args) == 0 && v.Notes == nil:
		own = c.to.Import(&ir.Value{Op: v.Op, Type: c.typ(v.Type), Aux: v.Aux})
	default:
		own = c.clone(v)
	}
	if c.values != nil {
		c.values[v.ID] = own
	}
	return own
}
