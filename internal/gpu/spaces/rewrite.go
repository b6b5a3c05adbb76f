package spaces

import (
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A change is what becomes of a client: its arguments move into spaces, or it is replaced.
type change struct {
	client      *ir.Value
	spaces      [2]ir.Space
	replacement *ir.Value
}

func (n *Inferrer) rewrite() {
	f := n.set.Func
	n.twins = slab.Zeroed(n.twins, f.NumValues())
	if n.plan(); len(n.changes) == 0 {
		return
	}
	n.unused, n.phis = f.Unused(n.unused[:0]), n.phis[:0]
	changes := n.changes
	for _, b := range n.set.Order() {
		old := n.build.Begin(b)
		if b == f.Entry() {
			for _, p := range f.Params {
				n.buildTwin(p)
			}
		}
		for _, v := range n.splitPhis(old) {
			n.build.Pos = v.Pos
			if len(changes) > 0 && changes[0].client == v {
				n.apply(changes[0])
				changes = changes[1:]
			}
			n.build.Keep(v)
			n.buildTwin(v)
		}
	}
	n.finish()
	f.Sweep(n.unused...)
}

// plan decides on the changes, and marks the pointers that they need a twin of as their own twins for now.
func (n *Inferrer) plan() {
	n.changes = n.changes[:0]
	for _, client := range n.clients {
		c := change{client: client, replacement: n.outcome(client)}
		for i, ptr := range flatPointers(client) {
			if ptr == nil {
				continue
			}
			if c.spaces[i] = n.spaceFor(client, i); c.spaces[i] != ir.Flat {
				n.work = append(n.work, ptr)
			}
		}
		if c != (change{client: client}) {
			n.changes = append(n.changes, c)
		}
	}
	for len(n.work) > 0 {
		v := n.work[len(n.work)-1]
		n.work = n.work[:len(n.work)-1]
		if !v.IsConstant() && n.twins[v.ID] == nil && n.beliefIn(v).isSpecific() {
			n.twins[v.ID] = v
			first, end := carried(v)
			n.work = append(n.work, v.Args[first:end]...)
		}
	}
}

// splitPhis keeps the phis that a block starts with, each with an empty twin, and returns the other instructions.
func (n *Inferrer) splitPhis(values []*ir.Value) []*ir.Value {
	for ; values[0].Op == ir.OpPhi; values = values[1:] {
		if phi := n.build.Keep(values[0]); n.twins[phi.ID] != nil {
			n.build.Pos = phi.Pos
			n.adopt(phi, n.build.Emit(ir.OpPhi, n.pointer(n.beliefs[phi.ID].space), 0))
			n.phis = append(n.phis, phi)
		}
	}
	for i := len(n.phis) - 1; i >= 0 && n.phis[i].Block == n.build.Block; i-- {
		n.castBack(n.phis[i])
	}
	return values
}

// buildTwin follows v with its twin, if it needs one.
func (n *Inferrer) buildTwin(v *ir.Value) {
	if n.twins[v.ID] == nil {
		return
	}
	twin := n.moved(v, n.beliefIn(v).space)
	if v.Op == ir.OpAddrSpaceCast && v.Spelling().Pointee != "" { // it also changes what a typed pointer points to
		twin = n.build.Op(ir.OpBitcast, twin)
		twin.Notes = v.Notes
		n.adopt(v, twin)
	}
	if first, end := carried(v); first == end {
		n.twins[v.ID] = twin
		return
	}
	n.adopt(v, twin)
	n.castBack(v)
}

func (n *Inferrer) adopt(v, twin *ir.Value) {
	n.twins[v.ID] = twin
	n.build.SetName(twin, n.build.NameOf(v))
	n.build.SetName(v, "")
}

// castBack prepares a cast of v's twin for its other users, so that a loop need not step two pointers.
func (n *Inferrer) castBack(v *ir.Value) {
	if n.isExact(v, n.beliefs[v.ID]) {
		n.casts = append(n.casts, [2]*ir.Value{v, n.build.Cast(ir.OpAddrSpaceCast, n.twins[v.ID], v.Type)})
	}
}

func (n *Inferrer) apply(c change) {
	v := c.client
	switch {
	case c.replacement != nil:
		v.ReplaceWith(c.replacement)
	case v.Op == ir.OpAddrSpaceCast:
		v.ReplaceWith(n.inSpace(v.Args[0], c.spaces[0]))
	case v.Op == ir.OpSub:
		n.subtractIn(v, c.spaces[0])
	case v.Op == ir.OpRet:
		v.SetArg(0, n.cast(n.inSpace(v.Args[0], c.spaces[0]), v.Args[0].Type))
	default:
		if v.Op == ir.OpICmp {
			v.Flags &^= ir.SameSign // null can change its sign
		}
		for i, space := range c.spaces {
			if space != ir.Flat {
				v.SetArg(i, n.inSpace(v.Args[i], space))
			}
		}
	}
}

func (n *Inferrer) subtractIn(difference *ir.Value, space ir.Space) {
	for i, ptr := range flatPointers(difference) {
		number := n.build.NewValue(ir.OpPtrToInt, difference.Type, 0, n.inSpace(ptr, space))
		if difference.SetArg(i, number); !difference.IsConstant() {
			n.build.Keep(number)
		}
	}
}

// inSpace returns a flat pointer in a space that it is believed to be in, here or everywhere.
func (n *Inferrer) inSpace(ptr *ir.Value, space ir.Space) *ir.Value {
	switch {
	case ptr.Op == ir.OpUndef:
		return n.build.Undef(n.pointer(space))
	case ptr.Op == ir.OpPoison:
		return n.build.Poison(n.pointer(space))
	case ptr.Op == ir.OpAddrSpaceCast && ptr.Args[0].IsUndef():
		return n.inSpace(ptr.Args[0], space)
	case ptr.IsConstant() && n.derive(ptr).isSpecific():
		return n.moved(ptr, space)
	case !ptr.IsConstant() && n.twins[ptr.ID] != nil:
		return n.twins[ptr.ID]
	}
	return n.cast(ptr, n.pointer(space))
}

// moved computes a pointer as v does, but in its space.
func (n *Inferrer) moved(v *ir.Value, space ir.Space) *ir.Value {
	t := n.pointer(space)
	first, end := carried(v)
	switch {
	case v.Op == ir.OpAddrSpaceCast:
		return v.Args[0]
	case v.Op == ir.OpIntToPtr:
		return v.Args[0].Args[0]
	case first == end:
		return n.cast(v, t)
	}
	twin := n.build.NewValue(v.Op, t, v.Aux, v.Args...)
	twin.Flags, twin.Notes, twin.Pos = v.Flags, v.Notes, v.Pos
	if v.Op == ir.OpGEP && n.staysInBounds(v) {
		twin.Flags |= ir.InBounds | ir.NSW
	} else if v.Op == ir.OpGEP && n.isWindow(space) {
		twin.Flags = 0
	}
	for i := first; i < end; i++ {
		twin.SetArg(i, n.inSpace(v.Args[i], space))
	}
	for i, index := range v.Args {
		if index.IsConstant() && index.Op == ir.OpSub && flatPointers(index)[0] != nil && n.spaceFor(index, 0) != ir.Flat {
			twin.SetArg(i, n.build.NewValue(ir.OpSub, index.Type, 0, index.Args...))
			n.subtractIn(twin.Args[i], n.spaceFor(index, 0))
		}
	}
	if mask := v.Args[len(v.Args)-1]; v.Op == ir.OpPtrMask && mask.Op == ir.OpConst {
		twin.SetArg(1, n.build.Const(ir.Int(t.Bits()), mask.Aux))
	} else if v.Op == ir.OpPtrMask {
		twin.SetArg(1, n.build.Resize(ir.OpZExt, mask, ir.Int(t.Bits())))
	}
	if v.IsConstant() {
		return twin
	}
	return n.build.Keep(twin)
}

func (n *Inferrer) cast(ptr *ir.Value, t ir.Type) *ir.Value {
	if ptr.IsConstant() {
		return n.build.NewValue(ir.OpAddrSpaceCast, t, 0, ptr)
	}
	cast := n.build.Cast(ir.OpAddrSpaceCast, ptr, t)
	if location := ptr.Meta("dbg"); location != nil {
		cast.Notes = &ir.Notes{Attachments: ir.Attachments{{Kind: "dbg", Node: location}}}
	}
	return cast
}

// finish gives the twins of phis their arguments, and only then replaces the flat pointers.
func (n *Inferrer) finish() {
	b := &n.build
	for _, phi := range n.phis {
		twin := n.twins[phi.ID]
		for i, arg := range phi.Args {
			b.Block = cfg.UseBlock(phi, i)
			terminator := b.Block.Terminator()
			b.Block.Values = b.Block.Values[:len(b.Block.Values)-1]
			twin.AddArg(n.inSpace(arg, twin.Type.Space()))
			b.Keep(terminator)
		}
	}
	for _, pair := range n.casts {
		pair[0].ReplaceWith(pair[1])
	}
	n.casts = n.casts[:0]
}
