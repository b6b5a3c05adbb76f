package bitcode

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/slab"
)

// function is the state of the body in hand.
type function struct {
	moduleValues int
	blocks       []*ir.Block
	nextBlock    int
	isInBlock    bool
	forward      []*ir.Value // placeholders, by id beyond the module's values
	mostValues   uint64      // more than the body has bits for
	instructions []*ir.Value // by their number in the file; nil if one was dropped
	location     *ir.Notes

	args           []*ir.Value
	from           []*ir.Block
	call           intake.Call
	bundles        []ir.Bundle
	bundleOperands []*ir.Value
	interfaces     slab.Slab[ir.Interface]
}

func (f *File) body(fn *ir.Func, start uint64) {
	const bitsPerValue = 56 // what compilers' output comes to, or a little less
	f.bit = start
	f.enter(functionBlock)
	bits := f.block.end - f.bit
	count := int(bits / bitsPerValue)
	fn.Reserve(count, 3*count)
	f.build.Start(fn)
	f.blocks, f.values = f.blocks[:0], slices.Grow(f.values, count)
	f.forward, f.instructions = slices.Grow(f.forward[:0], count), slices.Grow(f.instructions[:0], count)
	f.nextBlock, f.isInBlock, f.location, f.mostValues = 0, false, nil, uint64(len(fn.Params))+bits/2
	for _, p := range fn.Params {
		f.define(p)
	}
	for r := (record{}); ; {
		kind, id := f.next(&r)
		if kind == endBlock {
			break
		} else if kind == subBlock {
			f.bodyBlock(id)
		} else {
			f.bodyRecord(&r)
		}
	}
	f.check(f.nextBlock > 0 && f.nextBlock == len(f.blocks) && !f.isInBlock, "a function lacks blocks")
	f.check(!f.build.Waiting(), "a value is used but not defined")
	f.values, f.nodes = f.values[:f.moduleValues], f.nodes[:f.moduleNodes]
	f.build.Finish()
}

func (f *File) bodyBlock(id uint64) {
	switch {
	case id == constantsBlock:
		f.noteConstants()
	case id == metadataBlock:
		f.records(id, f.noteMetadata)
	case id == attachmentsBlock:
		f.records(id, f.attach)
	case id == namesBlock && f.build.KeepSpelling:
		f.records(id, f.localName)
	default:
		f.skip()
	}
}

func (f *File) localName(r *record) {
	const ofBlock = 2
	if id := f.operand(r); r.code == ofBlock {
		(*element(f, f.blocks, id, "block")).Name = stringOf(r.ops)
	} else if s := element(f, f.values, id, "value"); id >= uint64(f.moduleValues) && s.constant == nil {
		f.build.SetName(s.value, stringOf(r.ops))
	}
}

func (f *File) bodyRecord(r *record) {
	switch r.code {
	case blockCountRecord:
		count := f.operand(r)
		f.check(len(f.blocks) == 0 && count <= f.mostValues/4, "the number of blocks is wrong")
		f.blocks = slices.Grow(f.blocks, int(count))
		for range count {
			f.blocks = append(f.blocks, f.build.NewBlock())
		}
		return
	case locationRecord, sameLocationRecord:
		f.locate(r)
		return
	case bundleRecord:
		f.bundle(r)
		return
	}
	if r.code >= firstDebugRecord && r.code <= lastDebugRecord {
		return
	}
	if !f.isInBlock {
		f.build.Enter(*element(f, f.blocks, uint64(f.nextBlock), "block"))
		f.nextBlock, f.isInBlock = f.nextBlock+1, true
	}
	block := f.build.Block
	before, first := len(block.Values), (*ir.Value)(nil)
	v := f.instruction(r)
	if len(block.Values) > before {
		first = block.Values[before]
		f.isInBlock = !first.Op.Any(ir.Terminates)
	}
	if f.instructions = append(f.instructions, first); v != nil && v.Type != ir.Void {
		f.define(v)
	}
}

// define gives a value the next id.
func (f *File) define(v *ir.Value) {
	if i := len(f.values) - f.moduleValues; i < len(f.forward) && f.forward[i] != nil {
		f.build.Define(f.forward[i], v)
	}
	f.values = append(f.values, slot{value: v, owner: f.build.Func})
}

// id consumes a reference, which counts back from the next id.
func (f *File) id(r *record) uint64 { return uint64(uint32(len(f.values)) - uint32(f.operand(r))) }

// valueAt returns the value with an id. If that is yet to be defined, it must have type t.
func (f *File) valueAt(id uint64, t ir.Type) *ir.Value {
	if id < uint64(len(f.values)) {
		if s := &f.values[id]; s.owner == f.build.Func {
			return s.value
		}
		return f.constant(id)
	}
	i := id - uint64(f.moduleValues)
	f.check(i < f.mostValues && t != ir.Void, "there is no such value")
	if f.forward = slab.Extended(f.forward, int(i)+1); f.forward[i] == nil {
		f.forward[i] = f.build.Placeholder(t)
	}
	return f.forward[i]
}

func (f *File) value(r *record, t ir.Type) *ir.Value { return f.valueAt(f.id(r), t) }

// typedValue consumes a reference, which a type follows if it points forward.
func (f *File) typedValue(r *record) *ir.Value { return f.typedValueAt(f.id(r), r) }

func (f *File) typedValueAt(id uint64, r *record) *ir.Value {
	if id < uint64(len(f.values)) {
		return f.valueAt(id, ir.Void)
	}
	return f.valueAt(id, f.typ(f.operand(r)))
}

// typedValues consumes the rest of a record, into scratch memory.
func (f *File) typedValues(r *record) []*ir.Value {
	for f.args = f.args[:0]; len(r.ops) > 0; {
		f.args = append(f.args, f.typedValue(r))
	}
	return f.args
}

func (f *File) blockOperand(r *record) *ir.Block { return *element(f, f.blocks, f.operand(r), "block") }
