package regalloc

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// file is the state of the physical registers.
type file struct {
	first, end isa.Operand
	all        mir.RegSet // those that the function may use
	opened     mir.RegSet // those among them that it uses without need
	free       mir.RegSet
	owner      [isa.NumOperands]uint32
	frugal     isa.Operand // the end of as many as the pressure demands
	roomy      int         // how many a loop may open rather than move values
	temporary  isa.Operand // for moves from slot to slot
}

// borrowed owns a register that holds a copy for the current instruction.
const borrowed = ^uint32(0)

func (a *Allocator) openFile(file File) {
	a.all, a.first, a.end = file.Registers, isa.S0, isa.FlatScratchLo
	if a.bank == mir.VGPR {
		a.first, a.end = isa.V0, isa.NumOperands
	}
	a.end = a.first + isa.Operand(a.all.Extent(a.first, int(a.end-a.first)))
	pressure := int(a.live.MaxPressure)
	if a.temporary = nowhere; pressure > a.all.Count(a.first, a.end) {
		a.end--
		a.temporary = a.end
		a.all.Remove(a.end)
	}
	a.frugal = min(a.first+isa.Operand(min(max(pressure+2, file.Plenty), 256)), a.end)
	a.opened, a.roomy = a.all, file.Roomy(pressure)
	if len(a.f.Calls) == 0 {
		var beyond mir.RegSet
		if enough := a.first + isa.Operand(file.Enough(pressure)); enough < a.end {
			beyond.AddRange(enough, int(a.end-enough))
		}
		a.opened = a.all.Minus(beyond)
	}
}

func (a *Allocator) emptyFile() {
	for r := range a.taken().All() {
		a.values[a.owner[r]].reg = nowhere
	}
	a.free = a.opened
}

// taken returns the registers that hold values.
func (a *Allocator) taken() mir.RegSet { return a.opened.Minus(a.free) }

// openMore makes one more register available, if there is any.
func (a *Allocator) openMore() bool {
	closed := a.all.Minus(a.opened)
	r := closed.Next(a.first)
	if r == isa.NumOperands {
		return false
	}
	a.opened.Add(r)
	a.free.Add(r)
	return true
}

// openFor opens registers until a tuple fits, and returns its place, or nowhere. Only in a loop is that worth a wave.
func (a *Allocator) openFor(n int) isa.Operand {
	for a.f.Blocks[a.block].Loop != mir.NoLoop && a.opened.Count(a.first, a.end) < a.roomy && a.openMore() {
		if r := a.firstFit(&a.free, n, a.end); r != nowhere {
			return r
		}
	}
	return nowhere
}

func (a *Allocator) occupy(r isa.Operand, v uint32) {
	a.free.Remove(r)
	a.result.Used.Add(r)
	if a.owner[r] = v; v != borrowed {
		a.values[v].reg = r
	}
}

func (a *Allocator) vacate(r isa.Operand) {
	if v := a.owner[r]; v != borrowed {
		a.values[v].reg = nowhere
	}
	if a.opened.Has(r) {
		a.free.Add(r)
	}
}

// alignment returns what the first register of a tuple must be a multiple of.
func (a *Allocator) alignment(n int) isa.Operand {
	switch {
	case n == 1 || a.bank == mir.VGPR && !a.f.Chip.Has(target.AlignedTuples):
		return 1
	case n == 2 || a.bank == mir.VGPR:
		return 2
	}
	return 4
}

// fits reports whether a tuple can start at r, given the registers that it may take.
func (a *Allocator) fits(set *mir.RegSet, r isa.Operand, n int) bool {
	if r < a.first || r >= isa.NumOperands-isa.Operand(n-1) || r&(a.alignment(n)-1) != 0 {
		return false
	}
	for i := range isa.Operand(n) {
		if !set.Has(r + i) {
			return false
		}
	}
	return true
}

// firstFit returns the lowest place for a tuple that ends by limit, or nowhere.
func (a *Allocator) firstFit(set *mir.RegSet, n int, limit isa.Operand) isa.Operand {
	for r := set.Next(a.first); r+isa.Operand(n) <= limit; r = set.Next(r + 1) {
		if a.fits(set, r, n) {
			return r
		}
	}
	return nowhere
}
