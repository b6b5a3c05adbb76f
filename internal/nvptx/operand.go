package nvptx

import (
	"strconv"

	"github.com/simtc/simtc/internal/ir"
)

// A register is its class, which is the letter in its name, and a number.
type register struct {
	class  byte
	number int32
}

// isTuple reports whether a vector has a register for each element. A pair of 16-bit ones shares one.
func isTuple(t ir.Type) bool { return t.IsVector() && t.Bits() >= 32 }

func classOf(t ir.Type) byte {
	if isTuple(t) {
		t = t.Elem()
	}
	switch bits := t.TotalBits(); {
	case bits == 1:
		return 'p'
	case bits <= 16:
		return 'h'
	case bits <= 32:
		return 'r'
	}
	return 'd'
}

// typeName returns the PTX type of a register. Kind is b for its bits, or s or u for a number, where that
// says how to read an integer.
func typeName(t ir.Type, kind byte) string {
	size := 0
	switch t.TotalBits() {
	case 1:
		return "pred"
	case 16:
		size = 1
	case 32:
		size = 2
	case 64:
		size = 3
	}
	switch {
	case kind == 'b':
		return [...]string{"b8", "b16", "b32", "b64"}[size]
	case t.IsFloat() && t.IsVector():
		return "f16x2"
	case t.IsFloat():
		return [...]string{"", "f16", "f32", "f64"}[size]
	case kind == 's':
		return [...]string{"s8", "s16", "s32", "s64"}[size]
	}
	return [...]string{"u8", "u16", "u32", "u64"}[size]
}

// moveType is the type by which to move or select a value, whose constants are spelled as floats if it is one.
func moveType(t ir.Type) string {
	switch t {
	case ir.F32, ir.F64:
		return typeName(t, 'f')
	case ir.I8:
		return "b16"
	}
	return typeName(t, 'b')
}

func (e *Emitter) write(s string)  { e.text = append(e.text, s...) }
func (e *Emitter) integer(n int64) { e.text = strconv.AppendInt(e.text, n, 10) }

// name is what is written most, and strconv takes several times as long for a short number.
func (e *Emitter) name(r register) {
	digit := func(n int32) byte { return '0' + byte(uint32(n)%10) }
	switch n := r.number; {
	case 10 <= n && n < 100:
		e.text = append(e.text, '%', r.class, digit(n/10), digit(n))
	case 100 <= n && n < 1000:
		e.text = append(e.text, '%', r.class, digit(n/100), digit(n/10), digit(n))
	default:
		e.text = strconv.AppendUint(append(e.text, '%', r.class), uint64(n), 10)
	}
}

func (e *Emitter) temporary(t ir.Type) register { return register{classOf(t), e.newRegisters(1)} }

// result returns the register that v defines.
func (e *Emitter) result(v *ir.Value) register {
	return register{classOf(v.Type), e.values[v.ID].register}
}

// part returns the register of element i of a tuple or a struct.
func (e *Emitter) part(v *ir.Value, i int) register {
	return register{classOf(e.module.Types.ElemAt(v.Type, i)), e.values[v.ID].register + int32(i)}
}

// source looks through the instructions that leave the bits of a register as they are.
func source(v *ir.Value) *ir.Value {
	for {
		switch v.Op {
		case ir.OpBitcast:
			if isTuple(v.Type) || isTuple(v.Args[0].Type) {
				return v
			}
		case ir.OpPtrToInt, ir.OpIntToPtr:
		default:
			return v
		}
		v = v.Args[0]
	}
}

// use returns the register that holds a value, and notes that it must be filled.
func (e *Emitter) use(v *ir.Value) register {
	t := v.Type
	v = source(v)
	if v.Op == ir.OpExtractElement || v.Op == ir.OpExtractValue {
		return e.useElement(v.Args[0], int(v.Args[1].Aux))
	}
	state := e.state(v)
	if !state.isUsed && v.IsConstant() {
		state.register, e.constants = e.newRegisters(1), append(e.constants, v)
	} else if !state.isUsed && state.writesBefore > 0 {
		state.register = e.newRegisters(1)
	}
	state.isUsed, state.showsBits = true, state.showsBits || !e.nansAlike || t != v.Type
	return e.result(v)
}

// state also serves the constants that looking into a constant vector has made.
func (e *Emitter) state(v *ir.Value) *valueState {
	for int(v.ID) >= len(e.values) {
		e.values = append(e.values, valueState{})
	}
	return &e.values[v.ID]
}

// isImmediate reports whether a value can be spelled as a number. Instructions on halves take none.
func isImmediate(v *ir.Value) bool {
	return (v.Op == ir.OpConst || v.IsUndef()) && v.Type != ir.I1 && !v.Type.IsVector() && (v.Type.Bits() >= 32 || v.Type.IsInt())
}

// operand writes a register or a number.
func (e *Emitter) operand(v *ir.Value) {
	if isImmediate(v) {
		e.immediate(v)
	} else {
		e.name(e.use(v))
	}
}

func (e *Emitter) immediate(c *ir.Value) {
	if c.Type != ir.F32 && c.Type != ir.F64 {
		e.integer(c.Signed())
		return
	}
	e.text = append(e.text, '0', "fd"[c.Type.Bits()/64])
	for shift := c.Type.Bits() - 4; shift >= 0; shift -= 4 {
		e.text = append(e.text, "0123456789ABCDEF"[c.Aux>>shift&15])
	}
}

// useElement is use for element i of a tuple or a struct.
func (e *Emitter) useElement(v *ir.Value, i int) register {
	switch {
	case v.Op == ir.OpBuild:
		return e.use(v.Args[i])
	case v.IsConstant():
		return e.use(e.f.Element(v, i))
	}
	e.values[v.ID].isUsed = true
	return e.part(v, i)
}

// braces writes a list of n things.
func (e *Emitter) braces(n int, item func(i int)) {
	for i, before := 0, "{"; i < n; i, before = i+1, ", " {
		e.write(before)
		item(i)
	}
	e.write("}")
}

// symbol writes the name of a global, and has it declared.
func (e *Emitter) symbol(v *ir.Value) *ir.Global {
	g := e.module.resolve(e.f.GlobalOf(v))
	if state := e.state(v); !state.isDeclared {
		state.isDeclared, e.out.refers = true, append(e.out.refers, g)
	}
	e.write(e.module.names[g.Index])
	return g
}

// materialize fills the register of a constant.
func (e *Emitter) materialize(c *ir.Value) {
	e.put("mov.$m $d, $", c)
	switch {
	case c.Op == ir.OpGlobal:
		if g := e.symbol(c); g.Kind == ir.Variable && g.Type.Space() == ir.Flat {
			e.write(";\n")
			e.put("cvta.global.u64 $d, $d$", c)
		}
	case c.Op == ir.OpAggregate && c.Type.TotalBits() <= 64:
		bits := uint64(0)
		for i, element := range c.Args {
			bits |= element.Aux << (i * c.Type.Bits())
		}
		e.integer(int64(bits))
	case c.Type.IsVector() || c.Type == ir.I1:
		e.integer(int64(c.Aux))
	default:
		e.immediate(c)
	}
	e.write(";\n")
}

// put writes an instruction from a template about v. It ends the line, unless the template ends in $.
//
//	$d           the result
//	$0 to $2     the arguments: those given, or else v's own
//	$b $s $u $m  the type of the result: as bits, as a signed or unsigned number, or for a move
//	$B $S $U     likewise, of the first argument
//	$r           .rn, unless the operation may be fused with another
//	$z           .ftz, if the function flushes denormals and the result or the first argument is a float
func (e *Emitter) put(template string, v *ir.Value, args ...*ir.Value) {
	e.write("\t")
	e.continueWith(template, v, args...)
}

func (e *Emitter) continueWith(template string, v *ir.Value, args ...*ir.Value) {
	if args == nil {
		args = v.Args
	}
	for i := 0; i < len(template); i++ {
		text := e.text
		for ; i < len(template) && template[i] != '$'; i++ {
			text = append(text, template[i])
		}
		if e.text = text; i == len(template) {
			break
		}
		if i++; i == len(template) {
			return
		}
		switch c := template[i]; c {
		case 'd':
			e.name(e.result(v))
		case 'b', 's', 'u':
			e.write(typeName(v.Type, c))
		case 'B', 'S', 'U':
			e.write(typeName(args[0].Type, c-'A'+'a'))
		case 'm':
			e.write(moveType(v.Type))
		case 'r':
			if !v.Has(ir.Contract) {
				e.write(".rn")
			}
		case 'z':
			if e.flushes && (v.Type == ir.F32 || args[0].Type == ir.F32) {
				e.write(".ftz")
			}
		default:
			e.operand(args[c-'0'])
		}
	}
	e.text = append(e.text, ';', '\n')
}
