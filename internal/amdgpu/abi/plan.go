// Package abi settles what must be known of a whole module before its functions are compiled one by one: who
// calls whom and how, which inputs each needs, how many registers it may use, and where LDS variables lie.
package abi

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Plan covers one module.
type Plan struct {
	Module *ir.Module
	Chip   *target.Chip
	Funcs  []*Func // by the index of the global; nil unless it is a function with a body

	// Rounds orders the functions so that each private one is in an earlier round than its callers.
	Rounds [][]*ir.Func

	standalone   bool
	components   [][]*Func // the sets of functions that all reach each other, callees first
	addressTaken []bool    // by global
	offsets      []uint32  // by global: those of the LDS variables that called functions use
}

// A Func is the plan of one function, and what its compilation has found.
type Func struct {
	IR      *ir.Func
	Inputs  Inputs  // that it or any function that it reaches reads
	Callees []*Func // the functions with a body that it calls by name, each once

	// A private function is called only by name, from this module, and never by itself. It preserves no
	// registers: its callers are compiled after it, and know which it changes.
	Private bool

	HasCalls     bool
	CallsUnknown bool // it can reach a call through a pointer, or of a function from elsewhere
	Recursive    bool // it can reach a function that calls itself
	FlatScratch  bool // it can reach a cast of a private address to a flat one
	DynamicStack bool // it moves the stack pointer by amounts that only the run can tell
	VGPRLimit    int
	AGPRLimit    int // the accumulation registers that it may spill to
	MaxWaves     int // the most that a SIMD can hold, registers aside

	SharedBytes   uint32 // of a kernel
	DynamicShared bool
	shared        []placed // the LDS variables that it names

	Clobbers   mir.RegSet // what a call of it changes; set when a private function is compiled
	Uses       mir.RegSet // its own registers, set when it is compiled
	FrameBytes uint32     // likewise
	Needs      Needs      // set by SumNeeds

	chip                  *target.Chip
	productVGPRs          int // that its largest matrix product needs
	round, visit, lowLink int
	onStack               bool
	reachesShared         bool // it or a function that it calls by name uses an LDS variable
}

// isOpen reports whether the function is taken to be among those that an unknown call can lead to.
func (f *Func) isOpen() bool { return !f.Private && !f.IR.IsKernel() }

// NewPlan plans a module of legal IR. A standalone one is linked with no other.
func NewPlan(m *ir.Module, chip *target.Chip, standalone bool) *Plan {
	p := &Plan{Module: m, Chip: chip, standalone: standalone, Funcs: make([]*Func, len(m.Globals)), addressTaken: make([]bool, len(m.Globals))}
	definitions := m.Definitions()
	for _, f := range definitions {
		p.Funcs[f.Index] = &Func{IR: f, Clobbers: Clobbered(), VGPRLimit: min(vgprLimit(f, chip), maxVGPRs), MaxWaves: chip.Unit().MaxWaves, chip: chip}
	}
	seenBy := make([]*Func, len(m.Globals))
	for _, f := range definitions {
		p.scan(p.Funcs[f.Index], seenBy)
	}
	for _, g := range m.Globals {
		if g.Init != nil && g.Kind != ir.Deleted {
			p.scanInitializer(g.Init)
		}
	}
	graph := callGraph{plan: p}
	for _, f := range definitions {
		graph.visit(p.Funcs[f.Index])
	}
	p.limitRegisters(graph.finished)
	p.placeShared()
	return p
}

// Resolve returns the global that an alias stands for, and any other as it is.
func (p *Plan) Resolve(g *ir.Global) *ir.Global {
	if !p.standalone && g.Linkage.IsReplaceable() && g.Type.Space() != ir.Shared && g.Type.Space() != ir.Region {
		return g // the linker may take another definition
	}
	return p.Module.Aliasee(g)
}

// IsAbsent reports whether a global is a weak declaration that nothing will define, and so has the address zero.
func (p *Plan) IsAbsent(g *ir.Global) bool { return p.standalone && g.Linkage == ir.ExternWeak }

// Callee returns the plan of the function that a call names, or nil if there is no body to go by.
func (p *Plan) Callee(call *ir.Value) *Func {
	if call.Args[0].Op != ir.OpGlobal {
		return nil
	}
	return p.Funcs[p.Resolve(p.Module.Globals[call.Args[0].Aux]).Index]
}

// reachUnknown provides for code that the module does not show.
func (f *Func) reachUnknown() {
	f.CallsUnknown, f.FlatScratch, f.Inputs = true, f.chip.Has(target.FlatAddresses), f.Inputs|AllInputs
}

func (p *Plan) scan(f *Func, seenBy []*Func) {
	if !p.standalone && f.IR.Linkage.IsReplaceable() && !f.IR.IsKernel() {
		f.reachUnknown() // the linker may take another body
	}
	for _, b := range f.IR.Blocks {
		for _, v := range b.Values {
			args := v.Args
			switch {
			case v.Op == ir.OpCall && args[0].Op != ir.OpAsm:
				f.HasCalls = true
				if callee := p.Callee(v); callee == nil {
					f.reachUnknown()
				} else if args = args[1:]; seenBy[callee.IR.Index] != f {
					seenBy[callee.IR.Index], f.Callees = f, append(f.Callees, callee)
				}
			case v.Op == ir.OpAddrSpaceCast || v.Op == ir.OpIsShared || v.Op == ir.OpIsPrivate:
				f.FlatScratch = f.FlatScratch || args[0].Type.Space() == ir.Private
				if p.Chip.Generation < target.GFX9 {
					f.Inputs |= 1 << ImplicitArgPtr // for the apertures
				}
			case v.Op == ir.OpMatrixProduct: // room for the sum twice, and the factors with any gaps between them
				f.productVGPRs = max(f.productVGPRs, 2*v.Type.TotalBits()/32+24, minCallVGPRs)
			case v.Op == ir.OpTrap && p.Chip.Generation < target.GFX9:
				f.Inputs |= 1 << ImplicitArgPtr // for the queue
			case v.Op == ir.OpAlloca && !v.IsStaticAlloca(), v.Op == ir.OpStackSave, v.Op == ir.OpStackRestore:
				f.DynamicStack = true
			case len(args) == 0:
				if input, ok := InputOf(v.Op); ok {
					f.Inputs |= 1 << input
				}
			}
			for _, arg := range args {
				if arg.Op != ir.OpGlobal {
					continue
				}
				g := p.Resolve(p.Module.Globals[arg.Aux])
				p.addressTaken[g.Index] = true
				if g.Kind == ir.Alias && g.Type.Bits() < 64 {
					f.IR.Refuse(v, "@%s is an alias of a part of a variable in address space %d, which is not supported", g.Name, g.Type.Space())
				}
				if isOnChip(g) && seenBy[g.Index] != f {
					seenBy[g.Index], f.shared = f, append(f.shared, placed{global: g})
					f.reachesShared = true
				}
			}
		}
	}
}

func (p *Plan) scanInitializer(c *ir.Value) {
	if c.Op == ir.OpGlobal {
		p.addressTaken[c.Aux] = true
	}
	for _, arg := range c.Args {
		p.scanInitializer(arg)
	}
}

// limitRegisters holds each function to the registers of every kernel that can reach it. The functions
// come with callees before their callers.
func (p *Plan) limitRegisters(funcs []*Func) {
	viaPointer := maxVGPRs
	for _, f := range funcs {
		if f.Private {
			f.VGPRLimit = maxVGPRs
		}
		if f.CallsUnknown && f.IR.IsKernel() {
			viaPointer = min(viaPointer, f.VGPRLimit)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range slices.Backward(funcs) {
			if f.isOpen() {
				f.VGPRLimit = min(f.VGPRLimit, viaPointer)
			}
			for _, callee := range f.Callees {
				if limit := max(f.VGPRLimit, minCallVGPRs); limit < callee.VGPRLimit {
					callee.VGPRLimit, changed = limit, true
				}
			}
		}
	}
	for _, f := range funcs {
		if f.VGPRLimit = max(f.VGPRLimit, f.productVGPRs); f.HasCalls || !f.IR.IsKernel() {
			f.VGPRLimit = max(f.VGPRLimit, minCallVGPRs)
		} else {
			f.AGPRLimit = max(vgprLimit(f.IR, p.Chip)-f.VGPRLimit, 0)
		}
	}
}

// minCallVGPRs leaves room for the 32 registers of arguments and some to work with. It overrides a request for
// more waves, but never the size of a work-group, which allows at least 64.
const minCallVGPRs = 48

// reached returns f, and then the functions that can run when it does and may lead to a use of LDS.
func (p *Plan) reached(f *Func) []*Func {
	reached := []*Func{f}
	if !f.HasCalls {
		return reached
	}
	seen := map[*Func]bool{f: true}
	add := func(g *Func) {
		if g.reachesShared && !seen[g] {
			seen[g], reached = true, append(reached, g)
		}
	}
	for _, g := range p.Funcs {
		if f.CallsUnknown && g != nil && g.isOpen() {
			add(g)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, callee := range reached[i].Callees {
			add(callee)
		}
	}
	return reached
}
