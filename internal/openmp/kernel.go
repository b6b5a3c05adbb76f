package openmp

import (
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/target"
)

// A kernel is a function that the host launches, with what its _kernel_environment says.
type kernel struct {
	*function
	start *function // where it calls __kmpc_target_init: itself or, with debug information, a callee; nil if it is bare

	isGeneric      bool
	threads        uint32 // the most that a block may have, or unbounded if it is bare
	reductionBytes uint64
}

// The fields of the configuration, with which a kernel's environment starts.
const (
	fieldMode = iota + 2
	_
	fieldMaxThreads
	_
	_
	fieldReductionSize
	fieldReductionSlots
	numFields

	modeSPMD = 2 // a bit of the mode
)

// leastBound is a size of block that every kernel can be launched with, whatever its thread limit. So few threads
// do not limit the registers of each.
const leastBound = 128

func (p *program) newKernel(f *function) *kernel {
	k := &kernel{function: f, threads: unbounded}
	for _, e := range append([]edge{{function: f}}, f.callees...) {
		if i := slices.IndexFunc(e.entryCalls, func(v *ir.Value) bool { return entryOf(e.Func, v) == targetInit }); i >= 0 {
			k.start = e.function
			p.configure(k, e.entryCalls[i])
			break
		}
	}
	return k
}

func (p *program) configure(k *kernel, init *ir.Value) {
	fields, ok := p.configuration(k.start, init)
	if !ok {
		return
	}
	k.isGeneric, k.reductionBytes = fields[fieldMode]&modeSPMD == 0, fields[fieldReductionSize]*fields[fieldReductionSlots]
	bound := uint32(max(int32(fields[fieldMaxThreads]), leastBound))
	if k.isGeneric {
		bound += p.warp
	}
	k.threads = min(max(k.MaxGroupSize(), bound), ir.MaxThreads)
}

// configuration reads the environment that a call of __kmpc_target_init passes, if it has clang 22's form.
func (p *program) configuration(f *function, init *ir.Value) (fields [numFields]uint64, ok bool) {
	if len(init.Args) != 3 || init.Type != ir.I32 {
		return fields, false
	}
	field := func(c *ir.Value, i int) *ir.Value {
		if c == nil || c.Type.Kind() != ir.KindStruct || i >= p.Types.NumElems(c.Type) {
			return nil
		}
		return p.Constants.Element(c, i)
	}
	g := f.GlobalOf(intake.WithoutCasts(init.Args[1]))
	if g == nil {
		return fields, false
	}
	for i := range fields {
		c := field(field(g.Init, 0), i)
		if c == nil || c.Op != ir.OpConst {
			return fields, false
		}
		fields[i] = c.Aux
	}
	return fields, true
}

// raiseBound lets the kernel be launched with as many threads as it was planned for.
func (k *kernel) raiseBound() {
	if k.threads == unbounded || k.threads == k.MaxGroupSize() {
		return
	}
	bound := ir.Attr{Key: "nvvm.maxntid", Value: strconv.Itoa(int(k.threads)), Quoted: true}
	if k.Module.Vendor == target.AMD {
		bound.Key, bound.Value = "amdgpu-flat-work-group-size", "1,"+bound.Value
	}
	k.Attrs = append(slices.DeleteFunc(slices.Clone(k.Attrs), func(a ir.Attr) bool { return a.Key == bound.Key }), bound)
}
