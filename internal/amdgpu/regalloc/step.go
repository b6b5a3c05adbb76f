package regalloc

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// step is the state of allocating one instruction. All that it changes before the instruction happens at once,
// as one parallel move from where things were to where they end up.
type step struct {
	locked    mir.RegSet // promised to an operand
	forbidden mir.RegSet // no place for a value that outlives the instruction
	touched   []uint32
	copies    []move // into borrowed registers
	stores    []move
	homeless  []uint32
	inBody    bool // an instruction is being allocated, and not the start of a block
	mayUseVCC bool
	packing   bool // each tuple of sources goes as low as it can

	// held are free, but were read by the current run of memory instructions. If that is replayed after a page
	// fault it must find them unchanged, so using one costs an s_nop that ends the run.
	held    mir.RegSet
	holding bool // whether there are any
}

func (s *step) endClause() { s.held, s.holding = mir.RegSet{}, false }

// inFlight is for how many instructions a register is avoided after a load has been started into it in vain. To
// write it, the wave would have to wait for that load.
const inFlight = 16

func (a *Allocator) allocate(insts []mir.Inst, index int) {
	in := &insts[index]
	args, defs := a.f.Args(in), a.f.Defs(in)
	inPlace := a.findInPlace(args) && in.Op != mir.Call
	if !inPlace {
		a.gather(in)
		if a.bank == mir.VGPR && in.Op != mir.Call && slices.ContainsFunc(a.touched, a.isReloaded) {
			a.prefetch(in, insts[index+1:])
		}
	}
	if a.bank == mir.VGPR && in.Is(isa.Multiplies) {
		a.makeWayForProduct(in)
	}
	if a.isInClause(insts, index) {
		a.hold(args)
	} else if a.holding {
		a.endClause()
	}
	overlaps := a.mayOverwrite(in)
	a.release(args[overlaps:])
	for rest := defs; len(rest) > 0; {
		n := mir.TupleLen(rest)
		if a.concerns(rest[0]) {
			a.define(in, rest[:n], len(rest) == len(defs))
		}
		rest = rest[n:]
	}
	if overlaps > 0 {
		a.release(args[:overlaps])
	}
	if len(a.touched) > 0 || len(a.copies) > 0 {
		a.flush()
	}
	a.locked, a.forbidden = mir.RegSet{}, mir.RegSet{}
	for _, def := range defs {
		if def.Kind == a.bank && def.Has(mir.Dies) {
			if a.vacate(def.Phys); in.Is(isa.Load) {
				a.awaited[def.Phys] = a.now + inFlight
			}
		}
	}
}

func (a *Allocator) hold(args []mir.Operand) {
	for _, arg := range args {
		if a.concerns(arg) {
			a.held.Add(arg.Phys)
			a.holding = true
		}
	}
}

// mayOverwrite returns the first of the sources whose registers an instruction's results can take.
func (a *Allocator) mayOverwrite(in *mir.Inst) int {
	switch {
	case a.bank != mir.VGPR || in.NumDefs < 2 || in.Op >= isa.NumOps:
	case in.Is(isa.Multiplies): // only the sum, and that exactly
		if args := a.f.Args(in); a.diesWhole(args[in.NumArgs-in.NumDefs:], args[:in.NumArgs-in.NumDefs]) {
			return int(in.NumArgs - in.NumDefs)
		}
		return int(in.NumArgs)
	case in.Op == isa.VQsadPkU16U8 || in.Op == isa.VMqsadPkU16U8: // they write before they have read all
		return int(in.NumArgs)
	case (in.Op == isa.VMadU64U32 || in.Op == isa.VMadI64I32) && a.f.Chip.Generation == target.GFX11:
		return int(in.NumArgs) // no manual says so, but LLVM's code for these chips never overlaps them
	}
	return 0
}

// diesWhole reports whether all of a tuple's registers come free, and no other source is among them.
func (a *Allocator) diesWhole(tuple, others []mir.Operand) bool {
	for _, o := range tuple {
		if o.Kind != a.bank || a.owner[o.Phys] != borrowed && !o.Has(mir.Dies) {
			return false
		}
	}
	return !slices.ContainsFunc(others, func(o mir.Operand) bool { return o.Phys-tuple[0].Phys < isa.Operand(len(tuple)) })
}

// release frees the registers of sources that die, and those that were borrowed for them.
func (a *Allocator) release(args []mir.Operand) {
	for _, arg := range args {
		if !a.concerns(arg) {
			continue
		}
		if a.owner[arg.Phys] == borrowed {
			a.vacate(arg.Phys)
		}
		if r := a.homeOf(arg); r != nowhere && arg.Has(mir.Dies) {
			a.vacate(r)
		}
	}
}

func (a *Allocator) homeOf(o mir.Operand) isa.Operand {
	if o.Kind != a.bank {
		return nowhere
	}
	return a.values[o.Value].reg
}

func (a *Allocator) isReloaded(v uint32) bool {
	return a.values[v].spilled && a.values[v].origin == nowhere
}

// isInClause reports whether an instruction has a neighbour that the hardware may replay together with it.
func (a *Allocator) isInClause(insts []mir.Inst, index int) bool {
	format := insts[index].Format()
	if format != isa.SMEM && !format.IsVMEM() || !a.f.Chip.Has(target.XNACK) {
		return false
	}
	alike := func(i int) bool {
		return i >= 0 && i < len(insts) && (insts[i].Format() == format || insts[i].Format().IsVMEM() && format.IsVMEM())
	}
	return alike(index-1) || alike(index+1)
}

// findInPlace gives the sources the registers that they are in, and reports whether those will do.
func (a *Allocator) findInPlace(args []mir.Operand) bool {
	for i := range args {
		arg := &args[i]
		if !a.concerns(*arg) {
			continue
		}
		if arg.Has(mir.Pinned) || arg.Has(mir.Tied) && !arg.Has(mir.Dies) {
			return false
		}
		if arg.Phys = a.values[arg.Value].reg; arg.Phys == nowhere {
			return false
		}
		if arg.Has(mir.Follows) {
			if arg.Phys != args[i-1].Phys+1 {
				return false
			}
		} else if arg.Phys&1 != 0 || a.bank == mir.SGPR {
			if arg.Phys&(a.alignment(mir.TupleLen(args[i:]))-1) != 0 {
				return false
			}
		}
	}
	return true
}

// define places one tuple of results.
func (a *Allocator) define(in *mir.Inst, defs []mir.Operand, isFirst bool) {
	r, args := nowhere, a.f.Args(in)
	if defs[0].Has(mir.Pinned) {
		r = defs[0].Phys
		a.lockSources(args)
		for i := range defs {
			a.displace(r + isa.Operand(i))
		}
	} else if tied := slices.IndexFunc(args, func(o mir.Operand) bool { return o.Has(mir.Tied) }); tied >= 0 && isFirst {
		r = args[tied].Phys
	} else if len(defs) > 1 && in.Is(isa.Multiplies) {
		if sum := args[len(args)-len(defs)]; sum.Kind == a.bank && a.fits(&a.free, sum.Phys, len(defs)) {
			r = sum.Phys
		}
	}
	if r == nowhere {
		a.mayUseVCC = in.Format() != isa.SMEM
		r = a.choose(defs, a.shortestPlace(in, defs[0].Value))
	}
	if r == nowhere {
		r = a.openFor(len(defs))
	}
	if r == nowhere {
		a.lockSources(args)
		r = a.clearRoom(len(defs), nil)
	}
	for i := range defs {
		def := &defs[i]
		def.Phys = r + isa.Operand(i)
		a.occupy(def.Phys, def.Value)
		a.locked.Add(def.Phys)
		a.remember(def.Value, def.Phys)
		if in.Is(isa.Load) {
			a.arrival[def.Phys] = a.now + inFlight
		}
	}
	if len(a.homeless) > 0 {
		a.rehouse()
	}
	if in.Op == mir.Move(a.bank) && in.Mods == 0 && args[0].Kind == mir.Fixed && (args[0].Phys == isa.Literal || args[0].Phys.IsInline()) {
		a.values[defs[0].Value].isConstant, a.values[defs[0].Value].slot = true, int32(args[0].Value)
	}
}

// shortestPlace returns the register in which its result gives an instruction a shorter encoding, or nowhere.
func (a *Allocator) shortestPlace(in *mir.Inst, result uint32) isa.Operand {
	args := a.f.Args(in)
	inPlace := func(o mir.Operand) isa.Operand {
		if o.Kind != a.bank || !o.Has(mir.Dies) {
			return nowhere
		}
		return o.Phys
	}
	switch {
	case a.bank == mir.SGPR && in.Format().IsShort() && in.Op != isa.VReadfirstlaneB32:
		if a.needsVCC && a.live.LeavesBlock[result] {
			return nowhere
		}
		return isa.VCC
	case in.Op == isa.SAddI32 || in.Op == isa.SMulI32:
		return inPlace(args[0])
	case in.Op == isa.VMadF32 || in.Op == isa.VFmaF32 && isa.VFmacF32.On(a.f.Chip):
		return inPlace(args[2])
	}
	return nowhere
}

func (a *Allocator) lockSources(args []mir.Operand) {
	for _, arg := range args {
		if a.concerns(arg) {
			a.locked.Add(arg.Phys)
		}
	}
}
