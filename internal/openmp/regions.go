package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// checkFork makes sure that the region can be called directly.
func (l *lowerer) checkFork(f *function, fork *ir.Value) {
	region := l.regionOf(f, fork)
	if region == l.unknown {
		f.Refuse(fork, "a parallel region must be a function that the module defines")
	}
	count := len(region.Params) - regionNumbers
	isOdd := func(p *ir.Value) bool { return p.Type.IsAggregate() || l.Types.SizeOf(p.Type) > argumentBytes }
	if count < 0 || !fork.Args[forkCount].Is(uint64(count)) || slices.ContainsFunc(region.Params, isOdd) ||
		region.Params[0].Type != l.Types.Pointer(ir.Flat) || region.Params[1].Type != l.Types.Pointer(ir.Flat) {
		f.Refuse(fork, "the parameters of @%s do not fit the arguments of this parallel region", region.Name)
	}
	l.runtime.arguments = max(l.runtime.arguments, uint64(count))
}

// numberOf returns the number by which a main thread tells its workers of a region. It is never 0.
func (l *lowerer) numberOf(region *function) uint64 {
	if l.numbers[region] == 0 {
		l.numbers[region] = uint64(len(l.numbers) + 1)
	}
	return l.numbers[region]
}

// lowerFork is described in runtime/parallel.ll.
func (l *lowerer) lowerFork(fork *ir.Value, region *function) {
	arguments := fork.Args[forkArguments]
	inner := l.call("omp.fork", ir.I32, l.state, fork.Args[forkCondition], fork.Args[forkThreads], l.Const(ir.I32, l.numberOf(region)), arguments, fork.Args[forkCount])
	l.unless(l.sitsOut(inner), func() { l.runRegion(region, arguments, inner) })
	l.call("omp.join", ir.Void, l.state, inner)
	fork.Remove()
}

func (l *lowerer) sitsOut(state *ir.Value) *ir.Value {
	return l.Compare(ir.SLT, state, l.Const(ir.I32, 0))
}

func (l *lowerer) runRegion(region *function, arguments, state *ir.Value) {
	if l.zero == nil {
		l.zero = l.newLocal(ir.I32, 4)
	}
	l.Store(l.zero, l.Const(ir.I32, 0), 4) // the runtime does not look at the thread numbers that it gets back
	args, params := []*ir.Value{l.zero, l.zero}, region.Params[regionNumbers:]
	if region.takesState() {
		params = params[:len(params)-1]
	}
	for i, p := range params {
		args = append(args, l.Load(p.Type, l.PtrAddConst(arguments, int64(i*argumentBytes), 0), argumentBytes))
	}
	if region.takesState() {
		args = append(args, state)
	} else if region.needsState {
		l.call("omp.leave_state", ir.Void, state)
	}
	l.callFunc(region.Func, args...)
}

func (l *lowerer) lowerInit(init *ir.Value, k *kernel) {
	launch := init.Args[2]
	switch {
	case k == nil || k.start == nil:
		l.Refuse(init, "@%s must be called at the start of a kernel", targetInit)
	case k.isGeneric:
		isOther := l.OpConst(ir.OpXor, l.call("omp.is_worker", ir.I1), 1)
		l.unless(isOther, func() { l.serve(k.regionsOfMain()) })
		init.ReplaceWith(l.call("omp.begin_generic", ir.I32, launch))
	default:
		l.call("omp.begin_spmd", ir.Void, launch)
		init.ReplaceWith(l.Const(ir.I32, ^uint64(0)))
	}
}

// regionsOfMain returns the regions that the kernel's main thread can come to.
func (k *kernel) regionsOfMain() (regions []*function) {
	plainCalls := func(f *function) []edge {
		return slices.DeleteFunc(slices.Clone(f.callees), func(e edge) bool { return e.forks })
	}
	seen := map[*function]bool{}
	for _, f := range closure([]*function{k.function}, plainCalls) {
		for _, e := range f.callees {
			if e.forks && !seen[e.function] {
				seen[e.function], regions = true, append(regions, e.function)
			}
		}
	}
	return regions
}

// serve emits the workers' loop, which is described in runtime/kernel.ll.
func (l *lowerer) serve(regions []*function) {
	await, enlist, choose, finish, done := l.NewBlock(), l.NewBlock(), l.NewBlock(), l.NewBlock(), l.NewBlock()
	l.Jump(await)

	l.Block = await
	number := l.call("omp.await_region", ir.I32)
	l.Branch(l.Compare(ir.EQ, number, l.Const(ir.I32, 0)), done, enlist)

	l.Block = enlist
	state, arguments := l.call("omp.enlist", ir.I32), l.call("omp.shared_arguments", l.pointer())
	l.Branch(l.sitsOut(state), finish, choose)

	l.Block = choose
	choice := l.Emit(ir.OpSwitch, ir.Void, 0, number)
	choose.AddSucc(finish)
	for _, region := range regions {
		l.Block = l.NewBlock()
		choice.AddArg(l.Const(ir.I32, l.numberOf(region)))
		choose.AddSucc(l.Block)
		l.runRegion(region, arguments, state)
		l.Jump(finish)
	}

	l.Block = finish
	l.call("omp.end_region", ir.Void)
	l.Jump(await)

	l.Block = done
}
