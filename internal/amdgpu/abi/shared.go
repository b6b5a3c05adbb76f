package abi

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// A placed is an LDS or GDS variable with its offset in one kernel.
type placed struct {
	global *ir.Global
	offset uint32
}

func isOnChip(g *ir.Global) bool {
	return g.Kind == ir.Variable && (g.Type.Space() == ir.Shared || g.Type.Space() == ir.Region)
}

// SharedOffset returns the address that an LDS variable has in a function.
func (p *Plan) SharedOffset(f *Func, g *ir.Global) uint32 {
	i, ok := slices.BinarySearchFunc(f.shared, g.Index, func(v placed, index int) int { return v.global.Index - index })
	if ok && f.IR.IsKernel() {
		return f.shared[i].offset
	}
	return p.offsets[g.Index]
}

// placeShared lays out LDS. A variable that a called function uses has one address in all the kernels that
// reach it, so the function needs no table; the others are packed for each kernel. Arrays whose size the
// launch gives come last, all at one address.
func (p *Plan) placeShared() {
	p.offsets = make([]uint32, len(p.Funcs))
	var kernels []*Func
	reachers := make([][]*Func, len(p.Funcs))
	var common []placed
	for _, kernel := range p.Funcs {
		if kernel == nil || !kernel.IR.IsKernel() {
			continue
		}
		kernels = append(kernels, kernel)
		for _, f := range p.reached(kernel)[1:] {
			for _, v := range f.shared {
				if reachers[v.global.Index] == nil {
					common = append(common, v)
				}
				reachers[v.global.Index] = append(reachers[v.global.Index], kernel)
			}
		}
	}
	for _, kernel := range kernels {
		for _, v := range kernel.shared {
			if i := v.global.Index; reachers[i] != nil {
				reachers[i] = append(reachers[i], kernel)
			}
		}
	}

	var dynamic []placed
	var dynamicUsers []*Func
	for _, v := range p.byAlignment(common) {
		if p.isDynamic(v.global) {
			dynamic, dynamicUsers = append(dynamic, v), append(dynamicUsers, reachers[v.global.Index]...)
		} else {
			p.offsets[v.global.Index] = p.allot(v.global, reachers[v.global.Index]...)
		}
	}
	for _, kernel := range kernels {
		for i, v := range p.byAlignment(kernel.shared) {
			if kernel.shared[i].offset = p.offsets[v.global.Index]; reachers[v.global.Index] == nil {
				kernel.shared[i].offset = p.allot(v.global, kernel)
			}
		}
	}
	p.placeDynamic(dynamic, dynamicUsers)
	for _, kernel := range kernels {
		p.finishShared(kernel)
	}
}

// placeDynamic gives the dynamic arrays of called functions their address in the kernels that reach any. The kernels'
// own will be there too, so it is aligned for those as well.
func (p *Plan) placeDynamic(arrays []placed, kernels []*Func) {
	if len(arrays) == 0 {
		return
	}
	strictest := arrays[0].global
	for _, kernel := range kernels {
		for _, v := range kernel.shared {
			if p.isDynamic(v.global) && p.Module.AlignOf(v.global) > p.Module.AlignOf(strictest) {
				strictest = v.global
			}
		}
	}
	p.allot(strictest, kernels...)
	for _, v := range arrays {
		p.offsets[v.global.Index] = p.allot(v.global, kernels...)
	}
}

func (p *Plan) finishShared(kernel *Func) {
	for i, v := range kernel.shared {
		if p.isDynamic(v.global) {
			kernel.shared[i].offset = kernel.SharedBytes
		}
	}
	if int(kernel.SharedBytes) > p.Chip.SharedBytes {
		panic(kernel.IR.Errorf(0, "needs more than the %d bytes of LDS that %s has", p.Chip.SharedBytes, p.Chip.Name))
	}
	slices.SortFunc(kernel.shared, func(a, b placed) int { return a.global.Index - b.global.Index })
	kernel.MaxWaves = wavesAllowed(kernel.IR, p.Chip, kernel.SharedBytes)
}

// allot gives a variable the first offset that is free in all of the kernels.
func (p *Plan) allot(g *ir.Global, kernels ...*Func) uint32 {
	switch {
	case g.Type.Space() == ir.Region:
		panic(kernels[0].IR.Errorf(g.Pos, "@%s is a variable in GDS, which HSA does not allocate", g.Name))
	case g.Init != nil && !g.Init.IsUndef():
		panic(kernels[0].IR.Errorf(g.Pos, "@%s has an initializer, which LDS cannot have", g.Name))
	}
	var offset uint64
	for _, kernel := range kernels {
		offset = max(offset, ir.AlignUp(uint64(kernel.SharedBytes), p.Module.AlignOf(g)))
	}
	for _, kernel := range kernels {
		kernel.SharedBytes = uint32(min(offset+p.Module.Types.SizeOf(g.ValueType), 1<<31))
		kernel.DynamicShared = kernel.DynamicShared || p.isDynamic(g)
	}
	return uint32(offset)
}

func (p *Plan) isDynamic(g *ir.Global) bool { return p.Module.Types.SizeOf(g.ValueType) == 0 }

// byAlignment sorts variables so that they need little padding, with the dynamic ones last.
func (p *Plan) byAlignment(variables []placed) []placed {
	rank := func(v placed) int64 {
		if p.isDynamic(v.global) {
			return 1<<40 - int64(p.Module.AlignOf(v.global))
		}
		return -int64(p.Module.AlignOf(v.global))
	}
	slices.SortStableFunc(variables, func(a, b placed) int { return cmp.Compare(rank(a), rank(b)) })
	return variables
}
