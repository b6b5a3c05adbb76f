package link

import (
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/ir"
)

// An importer translates the globals, types and notes of one library into the module's.
type importer struct {
	*linker
	library *Library
	locals  map[*ir.Global]*ir.Global
	types   map[ir.Type]ir.Type
	notes   map[*ir.Notes]*ir.Notes
	metas   map[*ir.Meta]*ir.Meta
	depth   int
}

func newImporter(l *linker, library *Library) *importer {
	return &importer{
		linker: l, library: library, locals: map[*ir.Global]*ir.Global{}, types: map[ir.Type]ir.Type{},
		notes: map[*ir.Notes]*ir.Notes{}, metas: map[*ir.Meta]*ir.Meta{},
	}
}

func (im *importer) fail(pos ir.Pos, format string, args ...any) {
	panic(im.m.Source.Errorf(pos, format, im.m.Types.Spelled(args)...))
}

// global returns the module's global for one that the library refers to.
func (im *importer) global(theirs *ir.Global) *ir.Global {
	g, isLocal := im.exported[theirs.Name], theirs.Linkage.IsLocal() || theirs.Name == ""
	switch own := im.named[theirs.Name]; {
	case isLocal && im.locals[theirs] == nil:
		im.locals[theirs] = im.declare(theirs)
		im.define(im.locals[theirs], im.library.loaded(theirs))
		fallthrough
	case isLocal:
		return im.locals[theirs]
	case g == nil:
		if g = own; own == nil || own.Linkage.IsLocal() {
			g = im.declare(theirs)
		}
		im.resolve(g, theirs.Name, im.library)
	}
	if g.Type != im.typ(theirs.Type) {
		im.fail(g.Pos, "@%s is %s, but %s in %s", g.Name, g.Type, im.typ(theirs.Type), im.library.name)
	}
	if isDynamicShared(g) && isDynamicShared(theirs) {
		g.Align = max(im.m.AlignOf(g), im.library.module.AlignOf(theirs))
	}
	return g
}

// declare says all that the library does of a global, since it may stay undefined.
func (im *importer) declare(theirs *ir.Global) *ir.Global {
	g := im.add(&ir.Global{
		Name: theirs.Name, Type: im.typ(theirs.Type), ValueType: im.typ(theirs.ValueType), Visibility: theirs.Visibility, Align: theirs.Align,
	})
	if theirs.Linkage == ir.ExternWeak {
		g.Linkage = ir.ExternWeak
	}
	if g.ValueType.Kind() == ir.KindFunc {
		im.m.Define(g, g.ValueType)
	}
	if theirs.Kind == ir.Function {
		g.Func.Interface = *im.face(&theirs.Func.Interface)
	}
	return g
}

// define makes a declaration of the module a copy of the library's definition. Its body follows later.
func (im *importer) define(g, theirs *ir.Global) {
	if g.Kind == ir.Variable && theirs.Kind == ir.Alias {
		g.Kind = ir.Alias // a copy would be a second variable
	} else {
		theirs = im.withoutAliases(theirs)
	}
	t, valueType := im.typ(theirs.Type), im.typ(theirs.ValueType)
	if g.Kind != theirs.Kind || g.Type != t || g.Kind == ir.Function && g.ValueType != valueType {
		im.fail(g.Pos, "@%s is declared as %s at %s, but %s defines %s at %s", g.Name, g.ValueType, g.Type, im.library.name, valueType, t)
	}
	g.Linkage, g.Visibility, g.Qualifiers = ir.Internal, ir.DefaultVisibility, ir.Qualifiers{DSOLocal: true, UnnamedAddr: theirs.UnnamedAddr}
	g.ValueType, g.Align, g.IsConstant, g.ExternallyInitialized = valueType, theirs.Align, theirs.IsConstant, theirs.ExternallyInitialized
	copyInit := func() { g.Init = im.newCopier(im.library.module.Constants, im.m.Constants).value(theirs.Init) }
	switch {
	case g.Kind == ir.Function:
		g.Func.Interface = *im.face(&theirs.Func.Interface)
		im.pending = append(im.pending, func() { im.newCopier(theirs.Func, g.Func).body() })
	case theirs.Init.Op == ir.OpConst:
		copyInit() // at once, so that loads of it fold
	default:
		im.pending = append(im.pending, copyInit)
	}
}

func (im *importer) withoutAliases(g *ir.Global) *ir.Global {
	for range ir.MaxNesting {
		if g.Kind != ir.Alias && isDefined(g) {
			return g
		}
		if g.Init == nil || g.Init.Op != ir.OpGlobal {
			break
		}
		g = im.library.loaded(im.library.module.Globals[g.Init.Aux])
	}
	im.fail(0, "@%s of %s does not lead to the start of a definition", g.Name, im.library.name)
	return nil
}

func (im *importer) typ(t ir.Type) ir.Type {
	if t.IsPointer() && t.Elem() != im.m.Types.Pointer(t.Space()) {
		im.fail(0, "%s has another width in %s: the data layouts differ", t, im.library.name)
	}
	if kind := t.Kind(); kind < ir.KindStruct || kind > ir.KindOpaque {
		return t
	}
	own, ok := im.types[t]
	if !ok {
		if im.depth++; im.depth > 2*ir.MaxNesting {
			im.fail(0, "a type of %s contains itself", im.library.name)
		}
		own = im.composite(t, *im.library.module.Types.Composite(t))
		im.types[t] = own
		im.depth--
	}
	return own
}

func (im *importer) composite(t ir.Type, c ir.Composite) ir.Type {
	types, elems := &im.m.Types, make([]ir.Type, len(c.Elems))
	for i, elem := range c.Elems {
		elems[i] = im.typ(elem)
	}
	switch {
	case c.Kind == ir.KindOpaque:
		return t.WithElem(types.Opaque(c.Name, t.Bits()))
	case c.Kind == ir.KindArray:
		return types.Array(elems[0], c.Len)
	case c.Kind == ir.KindFunc:
		return types.Func(elems, c.Variadic)
	case c.Name == "":
		return types.Struct(elems, c.Packed)
	}
	all := types.All()
	for _, own := range all { // a struct of that name is the same type if it has the same fields
		if other := types.Composite(own); other.Name == c.Name && other.Kind == ir.KindStruct {
			if other.Packed == c.Packed && other.Bodiless == c.Bodiless && slices.Equal(other.Elems, elems) {
				return own
			}
			c.Name += "." + strconv.Itoa(len(all))
		}
	}
	own := types.Named(c.Name)
	fresh := types.Composite(own)
	fresh.Elems, fresh.Packed, fresh.Bodiless = elems, c.Packed, c.Bodiless
	return own
}

func (im *importer) face(theirs *ir.Interface) *ir.Interface {
	if theirs == nil {
		return nil
	}
	own := *theirs
	own.Params = slices.Clone(own.Params)
	for i, attrs := range own.Params {
		if slices.ContainsFunc(attrs, func(a ir.Attr) bool { return a.Type != im.typ(a.Type) }) {
			own.Params[i] = slices.Clone(attrs)
			for j, a := range attrs {
				own.Params[i][j].Type = im.typ(a.Type)
			}
		}
	}
	return &own
}

func (im *importer) notesFor(theirs *ir.Notes) *ir.Notes {
	if theirs == nil || im.notes[theirs] != nil {
		return im.notes[theirs]
	}
	own := &ir.Notes{Call: im.face(theirs.Call), Data: theirs.Data, Meta: im.meta(theirs.Meta), Asm: theirs.Asm}
	for _, a := range theirs.Attachments {
		if node := im.meta(a.Node); node != nil {
			own.Attachments = append(own.Attachments, ir.Attachment{Kind: a.Kind, Node: node})
		}
	}
	im.notes[theirs] = own
	return own
}

// meta returns a copy of metadata, without debug information.
func (im *importer) meta(root *ir.Meta) *ir.Meta {
	var unfilled []*ir.Meta
	shell := func(theirs *ir.Meta) *ir.Meta {
		if theirs != nil && theirs.Kind != ir.MetaSpecialized && im.metas[theirs] == nil {
			im.metas[theirs], unfilled = new(*theirs), append(unfilled, theirs)
		}
		return im.metas[theirs]
	}
	own := shell(root)
	for i := 0; i < len(unfilled); i++ {
		m := im.metas[unfilled[i]]
		if m.Value != nil {
			m.Value = im.newCopier(im.library.module.Constants, im.m.Constants).value(m.Value)
		}
		m.Operands = slices.Clone(m.Operands)
		for j, operand := range m.Operands {
			m.Operands[j] = shell(operand)
		}
	}
	return own
}
