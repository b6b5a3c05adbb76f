package intake

import "github.com/simtc/simtc/internal/ir"

// A masked access is an access of each element, behind a branch on its bit of the mask (LangRef, "Masked Vector
// Load and Store Intrinsics"). The readers count on having made every block, so the branches come once the
// function is complete.

// Where the elements of a masked access are.
const (
	inRow     = iota // masked.load and masked.store
	scattered        // each has its own pointer
	packed           // in a row, without those that are left out
)

// A guard is an access that must run only if a condition holds. After a load comes a select on that condition.
type guard struct{ access, cond *ir.Value }

func maskedLoad(b *Body, in Intrinsic, c *Call) *ir.Value {
	b.require(len(c.Args) >= 3)
	mask, others := c.Args[len(c.Args)-2], c.Args[len(c.Args)-1]
	b.require(others.Type == c.Result)
	next := b.maskedAddresses(in.aux, c, 0, mask, c.Result)
	return b.vectorOf(c.Result, func(i int) *ir.Value {
		other := b.Extract(others, i)
		cond, p, align := next(i)
		x := b.Load(other.Type, p, align)
		b.guards = append(b.guards, guard{x, cond})
		return b.Select(cond, x, other)
	})
}

func maskedStore(b *Body, in Intrinsic, c *Call) *ir.Value {
	b.require(len(c.Args) >= 3 && c.Result == ir.Void)
	x := c.Args[0]
	next := b.maskedAddresses(in.aux, c, 1, c.Args[len(c.Args)-1], x.Type)
	for i := range x.Type.Lanes() {
		cond, p, align := next(i)
		b.guards = append(b.guards, guard{b.Store(p, b.Extract(x, i), align), cond})
	}
	return nil
}

// maskedAddresses returns a function to call for each element of type t in turn. The address is argument n.
func (b *Body) maskedAddresses(where uint64, c *Call, n int, mask *ir.Value, t ir.Type) func(i int) (cond, p *ir.Value, align uint64) {
	base, align, size := c.Args[n], uint64(1), int64(t.Bits()/8)
	b.require(len(c.Args) <= 4 && isMaskOf(mask, t) && base.Type.IsPointer())
	b.require(where == scattered && base.Type.Lanes() == t.Lanes() || where != scattered && !base.Type.IsVector())
	if t.Bits()%8 != 0 && where != scattered {
		panic(b.Errorf(b.Pos, "a masked access of %s is not supported", b.Module.Types.String(t)))
	}
	if a := c.Param(n).Get("align"); a != nil {
		align = a.Int
	} else if len(c.Args) == 4 { // until LLVM 21 it was an argument
		align = uint64(max(b.immediate(c.Args[n+1], 0, 1<<30), 1))
	}
	return func(i int) (*ir.Value, *ir.Value, uint64) {
		cond, p := b.Extract(mask, i), base
		switch where {
		case scattered:
			return cond, b.Extract(base, i), align
		case packed:
			offset := ir.Int(min(p.Type.Bits(), 64))
			base = b.PtrAdd(p, b.Select(cond, b.Const(offset, uint64(size)), b.Zero(offset)), 0)
			return cond, p, ir.AlignAt(align, size)
		}
		return cond, b.PtrAdd(p, b.Const(ir.I32, uint64(int64(i)*size)), 0), ir.AlignAt(align, int64(i)*size)
	}
}

// branchAroundGuards gives each guarded access a block of its own. The select after a load becomes a phi.
func (b *Body) branchAroundGuards() {
	guards := b.guards
	for len(guards) > 0 {
		for values := b.Begin(guards[0].access.Block); len(values) > 0; values = values[1:] {
			v := values[0]
			if len(guards) == 0 || v != guards[0].access {
				b.Keep(v)
				continue
			}
			b.Pos = v.Pos
			rest, taken := b.Split(), b.NewBlock()
			b.Branch(guards[0].cond, taken, rest)
			b.Block = taken
			b.Keep(v)
			b.Jump(rest)
			b.Block, guards = rest, guards[1:]
			if v.Op == ir.OpLoad {
				values[1].Reset(ir.OpPhi, values[1].Args[2], v)
			}
		}
	}
}
