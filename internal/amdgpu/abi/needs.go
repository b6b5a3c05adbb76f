package abi

import "github.com/simtc/simtc/internal/amdgpu/mir"

// Needs is what a function takes together with all that it calls.
type Needs struct {
	Registers    mir.RegSet
	StackBytes   uint32 // enough for any chain of calls by name that repeats no function; at most just over MaxFrameBytes
	DynamicStack bool
}

func (n *Needs) include(other *Needs) {
	n.Registers, n.DynamicStack = n.Registers.Union(other.Registers), n.DynamicStack || other.DynamicStack
}

// SumNeeds sets the Needs of every function, once all are compiled.
func (p *Plan) SumNeeds() {
	var viaPointer Needs
	for _, component := range p.components {
		var sum Needs
		var own, deepest uint32
		for _, f := range component {
			sum.include(&Needs{Registers: f.Uses, DynamicStack: f.DynamicStack})
			own = min(own+f.FrameBytes, MaxFrameBytes+1)
			for _, callee := range f.Callees {
				sum.include(&callee.Needs)
				deepest = max(deepest, callee.Needs.StackBytes)
			}
		}
		sum.StackBytes = min(own+deepest, MaxFrameBytes+1)
		for _, f := range component {
			if f.Needs = sum; f.isOpen() {
				viaPointer.include(&sum)
			}
		}
	}
	for _, f := range p.Funcs {
		if f != nil && f.CallsUnknown {
			f.Needs.include(&viaPointer)
		}
	}
}
