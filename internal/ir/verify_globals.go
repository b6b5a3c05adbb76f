package ir

// Globals checks a module apart from the bodies of its functions, and some more of its constants.
func (c *Verifier) Globals(m *Module, constants ...*Value) {
	c.begin(m.Constants)
	for _, t := range c.types.All() {
		if flaw := c.types.flawOf(t); flaw > tooLarge && c.types.Composite(t).Name != "" {
			c.fail("type %s %s", t, flaw)
		}
	}
	for _, v := range constants {
		c.element(v)
	}
	for i, g := range m.Globals {
		c.at.Pos = g.Pos
		if g.Index != i {
			c.fail("@%s has the wrong index", g.Name)
		}
		switch g.Kind {
		case Variable:
			c.variable(g)
		case Function:
			c.header(g.Func)
		case Alias:
			c.alias(g)
		}
	}
}

func (c *Verifier) variable(g *Global) {
	if flaw := c.types.flawOf(g.ValueType); flaw != flawless && (g.Init != nil || flaw != unsized || !g.ValueType.IsAggregate()) {
		c.fail("the type of @%s %s", g.Name, flaw)
	}
	if g.Init != nil {
		if c.element(g.Init); g.Init.Type != g.ValueType {
			c.fail("the initializer of @%s has another type than the variable", g.Name)
		}
	}
}

func (c *Verifier) header(f *Func) {
	signature := c.types.Composite(f.ValueType)
	if f.CallConv == AMDGPUKernel && (signature.Elems[0] != Void || signature.Variadic) {
		c.fail("kernel @%s must return void and have a fixed number of parameters", f.Name)
	}
	c.attributes(f.Result, signature.Elems[0])
	for i, t := range signature.Elems[1:] {
		c.attributes(f.Param(i), t)
	}
}

func (c *Verifier) attributes(attrs Attrs, t Type) {
	for i := range attrs {
		if a := &attrs[i]; !a.Quoted && (a.Key == "byval" || a.Key == "byref") {
			if c.sized(a.Type); !t.isScalarPointer() {
				c.fail("%s needs a pointer, not %s", a.Key, t)
			}
			c.fitsValue(a.Type)
		} else if a.Type != Void && a.Key == "range" && (a.Type != t.Elem() || a.Int == a.End && a.Int != 0) {
			c.fail("the range of a value of type %s is wrong", t)
		}
	}
}

func (c *Verifier) alias(g *Global) {
	c.element(g.Init)
	target := g.Init
	for range MaxNesting {
		if len(target.Args) > 0 {
			target = target.Args[0]
		} else if next := c.f.GlobalOf(target); next != nil && next.Kind == Alias {
			target = next.Init
		} else if target.Op == OpGlobal && g.Init.Type == g.Type {
			return
		}
	}
	c.fail("alias @%s does not lead to a variable or a function", g.Name)
}

// constant checks an operand that is in no block, and is not known to be a parameter.
func (c *Verifier) constant(v *Value) {
	t, valid := v.Type, true
	for _, arg := range v.Args {
		if v.Op != OpMeta {
			c.element(arg)
		}
	}
	switch v.Op {
	case OpConst:
		valid = !t.IsVector() && t.Bits() > 0 && t.Bits() <= 64 && v.Aux&^t.Mask() == 0
	case OpWideConst:
		valid = !t.IsVector() && t.Bits() > 64 && len(v.Args) == (t.Bits()+63)/64
	case OpZero, OpUndef, OpPoison:
		if t != Token {
			c.sized(t)
		}
	case OpAggregate:
		valid = c.isBuilt(v)
	case OpData:
		valid = t.Kind() == KindArray && uint64(len(v.Notes.Data)) == c.types.SizeOf(t)
	case OpGlobal:
		globals := c.f.Module.Globals
		valid = v.Aux < uint64(len(globals)) && globals[v.Aux].Type == t && globals[v.Aux].Kind != Deleted
	case OpMeta:
		valid = t == Metadata
	case OpAsm:
		valid = c.at.Op == OpCall && c.at.Args[0] == v
	default:
		if valid = v.Op >= OpAdd && v.Op <= OpGEP && v.Op != OpPhi && v.Op != OpAlloca; valid {
			c.typesOf(v)
		}
	}
	if !valid {
		c.fail("%s of type %s is no valid operand", v.Op, t)
	}
	if v.Op != OpAsm {
		c.placed[v.ID] = v
	}
}

// element checks a part of a constant.
func (c *Verifier) element(v *Value) {
	if !v.IsConstant() || int(v.ID) >= len(c.placed) {
		c.fail("a constant contains %s, which is none of its function's constants", v.Op)
	}
	if c.placed[v.ID] != v {
		c.constant(v)
	}
}
