package spaces

import (
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// spaceAttr on a flat parameter promises that it can access only the space whose number is the value.
const spaceAttr = "simtc-space"

func markedSpace(attrs ir.Attrs) ir.Space {
	attr := attrs.Get(spaceAttr)
	if attr == nil {
		return ir.Flat
	}
	space, _ := strconv.ParseUint(attr.Value, 10, 3)
	return ir.Space(space)
}

func mark(f *ir.Func, i int, space ir.Space) {
	if attrs := f.Param(i); !attrs.Has(spaceAttr) && !attrs.Has("byval") && !attrs.Has("byref") {
		f.Interface.Params = slab.Extended(slices.Clone(f.Interface.Params), i+1)
		f.Interface.Params[i] = append(slices.Clip(attrs), ir.Attr{Key: spaceAttr, Value: strconv.Itoa(int(space)), Quoted: true})
	}
}

// Prepare does the part of inference that spans functions, or declares new ones.
func Prepare(m *ir.Module, chip *target.Chip) {
	markParameters(m, chip)
	redeclareIntrinsics(m, chip)
}

// A callee is a function with flat parameters, all of whose callers are known.
type callee struct {
	waiting int      // the calls from other functions that have not been seen yet
	args    []belief // by parameter: what the calls so far pass
}

// markParameters carries spaces into local functions: it marks a parameter to which every call passes the same one.
// Callers come before their callees, so one visit does; functions that call each other are left as they are.
func markParameters(m *ir.Module, chip *target.Chip) {
	funcs := m.Definitions()
	if !slices.ContainsFunc(funcs, takesFlatPointers) {
		return
	}
	callees := findCallees(m, funcs)
	ready := slices.DeleteFunc(funcs, func(f *ir.Func) bool { return callees[f.Index] != nil })
	var n Inferrer
	var set analysis.Set
	for i := 0; i < len(ready); i++ {
		caller, solved := ready[i], false
		set.Reset(caller, chip)
		for _, b := range set.Order() {
			for _, call := range b.Values {
				if call.Op != ir.OpCall {
					continue
				}
				f := caller.Callee(call)
				if f == nil || f == caller || callees[f.Index] == nil {
					continue
				}
				if !solved {
					n.collect(&set)
					n.solve()
					solved = true
				}
				if callees[f.Index].see(call, &n) {
					callees[f.Index].mark(f)
					ready = append(ready, f)
				}
			}
		}
	}
}

func takesFlatPointers(f *ir.Func) bool {
	return f.Linkage.IsLocal() && !f.IsKernel() && slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return isFlat(p.Type) })
}

func (c *callee) see(call *ir.Value, n *Inferrer) (wasLast bool) {
	for i := range c.args {
		if isFlat(call.Args[i+1].Type) {
			c.args[i] = c.args[i].meet(n.operand(call, i+1))
		}
	}
	c.waiting--
	return c.waiting == 0
}

func (c *callee) mark(f *ir.Func) {
	for i, b := range c.args {
		if b.isSpecific() && b.fidelity <= castable {
			mark(f, i, b.space)
		}
	}
}

// findCallees returns a table by global.
func findCallees(m *ir.Module, funcs []*ir.Func) []*callee {
	callees, taken := make([]*callee, len(m.Globals)), m.AddressTaken()
	for _, f := range funcs {
		if takesFlatPointers(f) && !taken[f.Index] {
			callees[f.Index] = &callee{args: make([]belief, len(f.Params))}
		}
	}
	for _, caller := range funcs {
		for _, b := range caller.Blocks {
			for _, v := range b.Values {
				if v.Op != ir.OpCall {
					continue
				}
				if f := caller.Callee(v); f != nil && f.ValueType != v.AuxType() {
					callees[f.Index] = nil
				} else if f != nil {
					countCall(callees[f.Index], caller, v)
				}
			}
		}
	}
	return callees
}

// countCall lets a function that calls itself pass on its own parameter, or an offset from it.
func countCall(c *callee, caller *ir.Func, call *ir.Value) {
	switch {
	case c == nil:
	case caller.Callee(call) != caller:
		c.waiting++
	default:
		for i, p := range caller.Params {
			if withinObject(call.Args[i+1]) != p {
				c.args[i] = in(ir.Flat)
			}
		}
	}
}
