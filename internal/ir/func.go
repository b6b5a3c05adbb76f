package ir

import "github.com/simtc/simtc/internal/slab"

// A Func is a function. Without blocks it is only declared.
type Func struct {
	*Global
	Interface
	Module *Module
	Params []*Value
	Blocks []*Block // the entry first

	// CFGVersion changes whenever a block or an edge does, which tells analyses that they are stale.
	CFGVersion int

	numValues, numBlocks ID
	constants            constantTable
	names                []string // by value, if any has one

	values slab.Slab[Value]
	args   slab.Slab[*Value]
	blocks slab.Slab[Block]
	edges  slab.Slab[Edge]
}

// Define makes g a function of the given function type, with its parameters and no body.
func (m *Module) Define(g *Global, typ Type) *Func {
	f := &Func{Global: g, Module: m}
	g.Kind, g.ValueType, g.Func = Function, typ, f
	params := m.Types.Composite(typ).Elems[1:]
	f.Reserve(len(params), len(params)) // no more, since many functions are only declared
	f.Params = f.args.Slice(len(params))
	for i, t := range params {
		f.Params[i] = f.NewValue(OpParam, t, uint64(i))
	}
	return f
}

// Entry returns the block in which the function starts. Nothing branches to it.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// ResultType returns the type that the function returns.
func (f *Func) ResultType() Type { return f.Module.Types.Composite(f.ValueType).Elems[0] }

// IsKernel reports whether the function is launched, not called.
func (f *Func) IsKernel() bool {
	return f.CallConv == AMDGPUKernel || f.CallConv == PTXKernel || f.CallConv == SPIRKernel
}

// NumValues returns a bound on the ids of values: the length of a side table.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the ids of blocks.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// Reserve makes room for values and arguments, for a reader that can estimate how many are coming.
func (f *Func) Reserve(values, args int) {
	f.values.Reserve(values)
	f.args.Reserve(args)
}

// NewValue returns a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, aux uint64, args ...*Value) *Value {
	v := f.values.New()
	v.Op, v.Type, v.Aux, v.ID = op, t, aux, f.numValues
	f.numValues++
	v.Args = f.args.Slice(len(args))
	for i, arg := range args {
		v.Args[i] = arg
		arg.Uses++
	}
	return v
}

// NewAlloca returns an alloca of one object, for the caller to put in the entry block.
func (f *Func) NewAlloca(t Type, align uint64) *Value {
	types := &f.Module.Types
	v := f.NewValue(OpAlloca, types.Pointer(types.Layout.AllocaSpace), Access{Align: align}.Aux(), f.Const(I32, 1), f.Poison(t))
	v.Block = f.Entry()
	return v
}

// Adopt appends a block of another function, with its instructions. Their constants are still the other's.
func (f *Func) Adopt(b *Block) {
	b.ID, b.Func = f.numBlocks, f
	f.numBlocks++
	f.CFGVersion++
	f.Blocks = append(f.Blocks, b)
	for _, v := range b.Values {
		v.ID = f.numValues
		f.numValues++
	}
}

// NewList returns room for n values from the function's slab, for arguments or for a block.
func (f *Func) NewList(n int) []*Value { return f.args.Slice(n) }

// NameOf returns the name that a value had in the source, or "".
func (f *Func) NameOf(v *Value) string {
	if int(v.ID) < len(f.names) {
		return f.names[v.ID]
	}
	return ""
}

// SetName names a value. The writer makes names unique.
func (f *Func) SetName(v *Value, name string) {
	if name != "" || f.NameOf(v) != "" {
		f.names = slab.Extended(f.names, int(v.ID)+1)
		f.names[v.ID] = name
	}
}

// GlobalOf returns the global whose address v is, or nil.
func (f *Func) GlobalOf(v *Value) *Global {
	if v.Op != OpGlobal {
		return nil
	}
	return f.Module.Globals[v.Aux]
}

// Callee returns the function that an OpCall calls directly, or nil.
func (f *Func) Callee(call *Value) *Func {
	if g := f.GlobalOf(call.Args[0]); g != nil {
		return g.Func
	}
	return nil
}
