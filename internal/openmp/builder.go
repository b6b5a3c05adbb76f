package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// A builder rewrites the functions of a module, one at a time.
type builder struct {
	ir.Builder
	prologue []*ir.Value // for the start of the function
	named    map[string]*ir.Global
}

func (b *builder) enter(f *ir.Func) {
	b.Func, b.prologue = f, b.prologue[:0]
	if b.named == nil {
		b.named = make(map[string]*ir.Global, len(f.Module.Globals))
		for _, g := range f.Module.Globals {
			if g.Kind != ir.Deleted {
				b.named[g.Name] = g
			}
		}
	}
}

func (b *builder) leave() { b.Entry().Insert(0, b.prologue...) }

// rewrite builds the function anew: visit keeps each instruction or emits others.
func (b *builder) rewrite(visit func(*ir.Value)) {
	old := b.Blocks
	order := make([]*ir.Block, 0, len(old))
	for _, block := range old {
		before := len(b.Blocks)
		for _, v := range b.Begin(block) {
			b.Pos = v.Pos
			visit(v)
		}
		order = append(append(order, block), b.Blocks[before:]...)
	}
	b.Blocks = order
}

// unless makes what body emits depend on a condition being false. A phi can follow, with the argument for true first.
func (b *builder) unless(condition *ir.Value, body func()) {
	inside, rest := b.NewBlock(), b.Split()
	b.Branch(condition, rest, inside)
	b.Block = inside
	body()
	b.Jump(rest)
	b.Block = rest
}

func (b *builder) types() *ir.Types { return &b.Module.Types }

func (b *builder) pointer() ir.Type { return b.types().Pointer(ir.Flat) }

// bytes returns a type of that size.
func (b *builder) bytes(size uint64) ir.Type {
	if size <= 8 && size&(size-1) == 0 {
		return ir.Int(8 * int(size))
	}
	return b.types().Array(ir.I8, size)
}

// newLocal returns the generic address of a new alloca.
func (b *builder) newLocal(t ir.Type, align uint64) *ir.Value {
	address := b.NewAlloca(t, align)
	if b.prologue = append(b.prologue, address); address.Type != b.pointer() {
		address = b.NewValue(ir.OpAddrSpaceCast, b.pointer(), 0, address)
		b.prologue = append(b.prologue, address)
	}
	return address
}

// newShared returns the generic address of a new variable in shared memory.
func (b *builder) newShared(name string, size, align uint64) *ir.Value {
	t := b.types().Array(ir.I8, size)
	g := b.add(&ir.Global{
		Name: name, Type: b.types().Pointer(ir.Shared), ValueType: t, Linkage: ir.Internal, Align: align, Init: b.Module.Constants.Undef(t),
	})
	return b.NewValue(ir.OpAddrSpaceCast, b.pointer(), 0, b.Address(g))
}

// add gives the module a global, under another name if that one is taken.
func (b *builder) add(g *ir.Global) *ir.Global { return b.Module.AddUnique(g, b.named) }

func (b *builder) newFunc(name string, t ir.Type) *ir.Func {
	return b.Module.Define(b.add(&ir.Global{Name: name, Type: b.pointer(), Pos: b.Pos}), t)
}

func (b *builder) typeOfCall(result ir.Type, args []*ir.Value) ir.Type {
	signature := []ir.Type{result}
	for _, arg := range args {
		signature = append(signature, arg.Type)
	}
	return b.types().Func(signature, false)
}

// call emits a call of the runtime, and declares the function if need be.
func (b *builder) call(name string, result ir.Type, args ...*ir.Value) *ir.Value {
	t, g := b.typeOfCall(result, args), b.named[name]
	if g == nil {
		f := b.newFunc(name, t)
		f.Attrs, g = ir.Attrs{{Key: "convergent"}, {Key: "nounwind"}}, f.Global
	}
	if g.ValueType != t {
		panic(b.Errorf(b.Pos, "@%s is called as %s, but is %s", name, b.types().String(t), b.types().String(g.ValueType)))
	}
	return b.callFunc(g.Func, args...)
}

func (b *builder) callFunc(f *ir.Func, args ...*ir.Value) *ir.Value {
	call := b.Emit(ir.OpCall, f.ResultType(), uint64(f.ValueType), slices.Concat([]*ir.Value{b.Address(f.Global)}, args)...)
	if f.CallConv != ir.CConv {
		call.Notes = &ir.Notes{Call: &ir.Interface{CallConv: f.CallConv}}
	}
	return call
}
