package text

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// callInstruction reads a call after its first word. It returns nil for one that is dropped.
func (p *parser) callInstruction(word string) *ir.Value {
	c := &p.call
	if c.Tail = ""; word != "call" {
		c.Tail = word
		p.expectWord("call")
	}
	c.Flags, c.CallConv, c.Interface.Result = p.flags(ir.OpCall), p.callConv(), p.valueAttrs()
	pointer := p.types.Pointer(p.optionalSpace(ir.Flat))
	typ := p.typ()
	if c.Result = typ; typ.Kind() == ir.KindFunc {
		c.Result = p.types.Composite(typ).Elems[0]
	}
	base := len(p.stack)
	callee, intrinsic, name := p.callee(pointer)
	p.stack = append(p.stack, callee)
	p.arguments()
	c.Args, c.Params = p.stack[base+1:], p.paramAttrs

	var face *ir.Interface
	if callee != nil || p.KeepSpelling {
		face = p.interfaces.New()
		p.funcAttrs(&face.Attrs)
	} else {
		p.funcAttrs(nil)
	}
	var v *ir.Value
	if callee == nil {
		v = p.CallIntrinsic(intrinsic, c)
	} else {
		v = p.Emit(ir.OpCall, c.Result, uint64(p.callType(typ)), p.stack[base:]...)
		v.Flags = c.Flags
	}
	p.stack = p.stack[:base]
	if v != nil && v.IsConstant() {
		face = nil
	}
	if v != nil && face != nil {
		face.CallConv, face.Tail, face.Result, face.Params = c.CallConv, c.Tail, c.Interface.Result, p.attrsLists.Clone(c.Params)
		v.Notes = p.NewNotes(ir.Notes{Call: face})
	}
	if name != "" && v != nil && face != nil {
		p.earlyCalls = append(p.earlyCalls, earlyCall{name, v})
	}
	if p.c == '[' {
		p.bundles(v)
	}
	return v
}

// callee returns the value that is called, or else a known intrinsic. The name is that of an intrinsic not yet declared.
func (p *parser) callee(pointer ir.Type) (callee *ir.Value, intrinsic intake.Intrinsic, name string) {
	if p.acceptWord("asm") {
		asm := &ir.InlineAsm{SideEffects: p.acceptWord("sideeffect"), AlignStack: p.acceptWord("alignstack")}
		p.acceptWord("inteldialect")
		p.acceptWord("unwind")
		asm.Text = p.quoted()
		p.expect(',')
		asm.Constraints = p.quoted()
		return p.Asm(pointer, asm), intrinsic, ""
	}
	if p.c != '@' {
		return p.value(pointer), intrinsic, ""
	}
	start, s := p.offset(), p.symbol()
	if !s.defined && strings.HasPrefix(s.name, "llvm.") {
		name = s.name
	}
	if s.intrinsic.IsKnown() {
		return nil, s.intrinsic, name
	}
	return p.Address(p.reference(s, pointer, start)), intrinsic, name
}

// arguments pushes them on the stack, and puts their attributes in p.paramAttrs.
func (p *parser) arguments() {
	p.paramAttrs = p.paramAttrs[:0]
	for p.expect('('); p.more(len(p.paramAttrs) == 0, ')'); {
		t := p.parameterType()
		var arg *ir.Value
		if t == ir.Metadata {
			p.paramAttrs, arg = append(p.paramAttrs, nil), p.metadataArgument()
		} else {
			p.paramAttrs = append(p.paramAttrs, p.valueAttrs())
			arg = p.value(t)
		}
		p.stack = append(p.stack, arg)
	}
}

// callType returns the type of the call in hand, of which only the result may have been spelled.
func (p *parser) callType(spelled ir.Type) ir.Type {
	if spelled.Kind() != ir.KindFunc {
		base := len(p.typeStack)
		p.typeStack = append(p.typeStack, spelled)
		for _, arg := range p.call.Args {
			p.typeStack = append(p.typeStack, arg.Type)
		}
		spelled = p.types.Func(pop(&p.typeStack, base), false)
	}
	return spelled
}

// bundles reads the operand bundles of a call.
func (p *parser) bundles(call *ir.Value) {
	var bundles []ir.Bundle
	var operands []*ir.Value
	for p.expect('['); p.more(bundles == nil, ']'); {
		bundle := ir.Bundle{Tag: p.quoted()}
		for p.expect('('); p.more(bundle.Operands == 0, ')'); bundle.Operands++ {
			if t := p.typ(); t == ir.Metadata {
				operands = append(operands, p.metadataArgument())
			} else {
				operands = append(operands, p.value(t))
			}
		}
		bundles = append(bundles, bundle)
	}
	p.AddBundles(call, bundles, operands)
}
