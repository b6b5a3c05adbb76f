package legalize

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// Legal IR has no freeze, since a register holds one value anyway. But later passes would look through where it
// was, and believe the promises whose breach it guards against:
//
//	%x = load i32, ptr %p, !range !{i32 0, i32 16}
//	%f = freeze i32 %x
//	%i = and i32 %f, 15      ; must stay
//
// So before anything is asked about the function, all that a frozen value is computed from loses its promises
// and its undefs. Each value is visited once.

// thaw makes the operand of each freeze a value that is neither poison nor undef.
func (l *Legalizer) thaw() {
	work := l.work[:0]
	for _, block := range l.order {
		for _, v := range block.Values {
			if v.Op == ir.OpFreeze {
				work = append(work, v)
			}
		}
	}
	if len(work) == 0 {
		return
	}
	l.thawed = slab.Zeroed(l.thawed, l.f.NumValues())
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		l.withdrawPromises(v)
		if v.Op.Any(ir.Reads|ir.Writes) || v.Op == ir.OpAlloca {
			continue // no pass looks through memory or calls from here on
		}
		v.ResolveArgs()
		for i, arg := range v.Args {
			if arg.IsConstant() {
				v.SetArg(i, l.defined(arg))
			} else if arg.Block != nil && !l.thawed[arg.ID] {
				l.thawed[arg.ID], work = true, append(work, arg)
			}
		}
	}
	l.work = work
	l.set.ValuesChanged()
}

// withdrawPromises takes from an instruction what makes its result poison.
func (l *Legalizer) withdrawPromises(v *ir.Value) {
	switch v.Op {
	case ir.OpCmpXchg:
		return // Exact means Weak
	case ir.OpAbs, ir.OpCtlz, ir.OpCttz:
		v.SetArg(1, l.f.Bool(false))
	}
	v.Flags &^= ir.NUW | ir.NSW | ir.Exact | ir.NoNaNs | ir.NoInfs
	if v.Notes == nil || v.Meta("noundef") != nil {
		return
	}
	if v.Notes = withoutValueFacts(v.Notes); v.Notes.Call != nil && canBePoison(v.Notes.Call.Result) {
		notes, call := *v.Notes, *v.Notes.Call
		call.Result = without(call.Result, promises...)
		notes.Call, v.Notes = &call, &notes
	}
}

// defined returns a constant with zeros in place of its undefs.
func (l *Legalizer) defined(c *ir.Value) *ir.Value {
	switch {
	case c.IsUndef():
		return l.f.Zero(c.Type)
	case c.Op != ir.OpAggregate:
		return c
	}
	elements := l.f.NewList(len(c.Args))
	for i, e := range c.Args {
		elements[i] = l.defined(e)
	}
	return l.f.NewValue(c.Op, c.Type, 0, elements...)
}

// promises are the attributes that make poison of a value that breaks them.
var promises = []string{"range", "align", "nonnull", "nofpclass"}

func canBePoison(attrs ir.Attrs) bool {
	return slices.ContainsFunc(promises, attrs.Has) && !attrs.Has("noundef")
}

// thawParameters does the same for the parameters of a device function that has a freeze. Other functions read
// those attributes, so only a pass on the module may change them.
func thawParameters(f *ir.Func) {
	hasFreeze := func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.OpFreeze })
	}
	if !slices.ContainsFunc(f.Interface.Params, canBePoison) || !slices.ContainsFunc(f.Blocks, hasFreeze) {
		return
	}
	f.Interface.Params = slices.Clone(f.Interface.Params)
	for i, attrs := range f.Interface.Params {
		if canBePoison(attrs) {
			f.Interface.Params[i] = without(attrs, promises...)
		}
	}
}
