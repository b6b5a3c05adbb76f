package inline

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
)

// inlineCalls inlines what it should of the calls in f, and of those in the blocks that f takes over.
func (in *inliner) inlineCalls(f *ir.Func, copying bool) {
	in.Func, in.copying, in.grown, in.changed, in.allocas = f, copying, 0, false, in.allocas[:0]
	in.work = append(in.work[:0], f.Blocks...)
	for n := 0; n < len(in.work); n++ {
		if b := in.work[n]; slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.OpCall }) {
			in.inlineInBlock(b)
		}
	}
	if in.changed {
		f.Entry().Insert(0, in.allocas...)
		f.RemoveUnreachable()
		f.Sweep()
	}
}

func (in *inliner) inlineInBlock(b *ir.Block) {
	// The block's edges wait in a stand-in, and go to whichever block it ends in.
	in.rest.Func = in.Func
	b.MoveSuccs(&in.rest)
	for _, v := range in.Begin(b) {
		switch {
		case v.Op == ir.OpCall && in.inlineCall(v):
		case v.Op == ir.OpAlloca && in.Block != b && v.IsStaticAlloca(): // it would no longer be in the entry
			in.allocas = append(in.allocas, v)
		default:
			in.Keep(v)
		}
	}
	in.rest.MoveSuccs(in.Block)
}

func (in *inliner) inlineCall(call *ir.Value) bool {
	call.ResolveArgs()
	callee := in.Callee(call)
	if !in.canInline(call, callee) {
		return false
	}
	n := in.node(callee)
	isLast := n.calls == 1 && !n.pinned
	if !isLast && (!in.copying || n.stage != done) {
		return false
	}
	in.Start(in.Func, callee)
	for i, param := range callee.Params {
		in.Bind(param, call.Args[1+i])
	}
	if !isLast && !in.isWorthCopying(call, callee) {
		return false
	}
	in.Pos, in.changed = call.Pos, true
	in.copyByValue(call, callee)
	// What follows the call must not join a block that is yet to be rewritten, or it would move once for each call in a chain.
	apart := n.stage == unseen && len(n.callees) > 0
	if isLast {
		in.takeOver(callee)
	} else {
		in.copyBody(callee)
	}
	in.joinReturns(call, apart)
	return true
}

// copyByValue gives the callee its own copy of each argument that is passed by value in memory.
func (in *inliner) copyByValue(call *ir.Value, callee *ir.Func) {
	types := &in.Module.Types
	for i, param := range callee.Params {
		byValue := callee.Param(i).Get("byval")
		if byValue == nil {
			continue
		}
		align := types.AlignOf(byValue.Type)
		if given := callee.Param(i).Get("align"); given != nil {
			align = max(align, given.Int)
		}
		own := in.NewAlloca(byValue.Type, align)
		in.allocas = append(in.allocas, own)
		in.Emit(ir.OpMemCpy, ir.Void, ir.Access{Align: align}.Aux(), own, call.Args[1+i], in.Const(ir.I64, types.SizeOf(byValue.Type)))
		in.Bind(param, in.Cast(ir.OpAddrSpaceCast, own, param.Type))
	}
}

// liftAllocas moves the allocas among some instructions of a callee's entry, which are all static, to the caller's.
func (in *inliner) liftAllocas(b *ir.Block, from int) {
	rest := slices.DeleteFunc(b.Values[from:], func(v *ir.Value) bool {
		if v.Op == ir.OpAlloca {
			in.allocas = append(in.allocas, v)
		}
		return v.Op == ir.OpAlloca
	})
	b.Values = b.Values[:from+len(rest)]
}

func (in *inliner) copyBody(callee *ir.Func) {
	n, first := in.node(callee), in.Block
	from := len(first.Values)
	in.Copy(n.region)
	in.liftAllocas(first, from)
	in.grown += n.cost
	for _, g := range n.callees {
		in.node(g).calls++
	}
	in.node(in.Func).callees = append(in.node(in.Func).callees, n.callees...)
	for i := range in.Departures {
		if d := &in.Departures[i]; len(d.Ret.Args) > 0 {
			d.Ret = in.Of(d.Ret.Args[0])
		}
	}
}

// takeOver moves the blocks of a function that has no other caller, and deletes it.
func (in *inliner) takeOver(callee *ir.Func) {
	in.Departures = in.Departures[:0]
	for _, b := range callee.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if arg.Block == nil {
					v.SetArg(i, in.Of(arg))
				}
			}
			v.Notes, v.Pos = clone.Notes(v, true), cmp.Or(v.Pos, in.Pos)
		}
		if ret := b.Terminator(); ret.Op == ir.OpRet {
			b.Values = b.Values[:len(b.Values)-1]
			if len(ret.Args) > 0 {
				ret = ret.Args[0]
			}
			in.Departures = append(in.Departures, clone.Departure{From: b, Edge: -1, Ret: ret})
		}
		in.Adopt(b)
	}
	in.liftAllocas(callee.Entry(), 0)
	in.Jump(callee.Entry())
	n, caller := in.node(callee), in.node(in.Func)
	if n.stage == unseen {
		in.work = append(in.work, callee.Blocks...)
	}
	caller.callees = append(caller.callees, n.callees...)
	n.stage, n.callees = done, nil
	callee.Blocks, callee.Kind = nil, ir.Deleted
}

// joinReturns goes on after the call, in a new block if that must be apart. The Ret of each departure is the result by now.
func (in *inliner) joinReturns(call *ir.Value, apart bool) {
	var result *ir.Value
	if len(in.Departures) == 1 && !apart {
		in.Continue(in.Departures[0])
		result = in.Departures[0].Ret
	} else {
		after := in.NewBlock()
		if call.Type != ir.Void {
			result = after.NewPhi(call.Type)
		}
		for _, d := range in.Departures {
			if in.Lead(d, after); result != nil {
				result.AddArg(d.Ret)
			}
		}
		in.Block = after
	}
	switch {
	case call.Type == ir.Void:
		call.Remove()
	case result.Resolved() == call: // in unreachable code, a call can be its own argument
		call.ReplaceWith(in.Poison(call.Type))
	default:
		call.ReplaceWith(result)
	}
}
