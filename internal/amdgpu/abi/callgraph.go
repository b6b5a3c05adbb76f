package abi

import "slices"

// A callGraph finds the cycles of calls by Tarjan's algorithm, and hands what callees need up to their callers.
type callGraph struct {
	plan     *Plan
	visits   int
	stack    []*Func
	finished []*Func // callees before callers
}

func (g *callGraph) visit(f *Func) {
	if f.visit != 0 {
		return
	}
	g.visits++
	f.visit, f.lowLink, f.onStack = g.visits, g.visits, true
	depth := len(g.stack)
	g.stack = append(g.stack, f)
	for _, callee := range f.Callees {
		if g.visit(callee); callee.onStack {
			f.lowLink = min(f.lowLink, callee.lowLink)
		}
	}
	if f.lowLink == f.visit {
		g.finish(g.stack[depth:])
		g.stack = g.stack[:depth]
	}
}

// finish plans a set of functions that all reach each other, once all else that they call is planned.
func (g *callGraph) finish(component []*Func) {
	first := component[0]
	cyclic := len(component) > 1 || slices.Contains(first.Callees, first)
	first.Recursive = cyclic
	for _, f := range component {
		first.inherit(f)
		for _, callee := range f.Callees {
			first.inherit(callee)
			if callee.Private {
				first.round = max(first.round, callee.round+1)
			}
		}
	}
	p := g.plan
	for first.round >= len(p.Rounds) {
		p.Rounds = append(p.Rounds, nil)
	}
	for _, f := range component {
		f.inherit(first)
		f.onStack = false
		f.Private = !cyclic && f.IR.Linkage.IsLocal() && !f.IR.IsKernel() && !p.addressTaken[f.IR.Index]
		p.Rounds[first.round] = append(p.Rounds[first.round], f.IR)
	}
	g.finished = append(g.finished, component...)
	p.components = append(p.components, g.finished[len(g.finished)-len(component):])
}

func (f *Func) inherit(callee *Func) {
	f.Inputs |= callee.Inputs & AllInputs
	f.CallsUnknown = f.CallsUnknown || callee.CallsUnknown
	f.reachesShared = f.reachesShared || callee.reachesShared
	f.Recursive = f.Recursive || callee.Recursive
	f.FlatScratch = f.FlatScratch || callee.FlatScratch
}
