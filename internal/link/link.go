// Package link copies into a module what it uses from libraries, such as NVIDIA's libdevice and ROCm's ocml.
//
// A maths library has thousands of functions, each with variants for chips and modes that it picks by
// asking __nvvm_reflect or by loading a constant. The linker answers those questions while it copies a
// function, and follows only the branches that are then left:
//
//	%ftz = call i32 @__nvvm_reflect(ptr @ftz)
//	%c = icmp ne i32 %ftz, 0                       br label %exact
//	br i1 %c, label %flushing, label %exact
//
// So the work is linear in what the module really needs, and an intrinsic of another chip never reaches
// the back end, even without the optimizer. What is copied becomes internal.
package link

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// Options say what a module is linked for.
type Options struct {
	Chip    *target.Chip // nil for the interpreter
	Partial bool         // another linker comes later, so a function may stay undefined

	// Later, if set, says which functions may stay undefined in any case.
	Later func(name string) bool
}

// Link gives a module the definitions that it lacks, each from the first library that has it. Without
// libraries it only answers the module's own calls of __nvvm_reflect.
func Link(m *ir.Module, libraries []*Library, o Options) (err error) {
	defer ir.Catch(&err)
	l := &linker{m: m, Options: o}
	if l.reflectInModule(); len(libraries) == 0 {
		return nil
	}
	defer lock(libraries)()
	for _, library := range libraries {
		if err := library.prepare(m.Vendor); err != nil {
			return err
		}
		l.importers = append(l.importers, newImporter(l, library))
	}
	l.named, l.exported = make(map[string]*ir.Global, len(m.Globals)), map[string]*ir.Global{}
	for _, g := range m.Globals {
		if g.Kind != ir.Deleted {
			l.named[g.Name] = g
		}
	}
	for _, g := range usedDeclarations(m) {
		l.resolve(g, g.Name, nil)
	}
	for i := 0; i < len(l.pending); i++ {
		l.pending[i]()
	}
	new(ir.Verifier).Globals(m) // which also lays out the new types
	return nil
}

type linker struct {
	Options
	m         *ir.Module
	importers []*importer
	named     map[string]*ir.Global
	exported  map[string]*ir.Global // what each name stands for that is not local, once it has been resolved
	pending   []func()              // the copies of bodies and initializers, which find more to do
}

// usedDeclarations returns the globals that a module refers to and does not define.
func usedDeclarations(m *ir.Module) (used []*ir.Global) {
	seen := make([]bool, len(m.Globals))
	var visit func(c *ir.Value)
	visit = func(c *ir.Value) {
		if c.Op == ir.OpGlobal && !seen[c.Aux] && !isDefined(m.Globals[c.Aux]) {
			seen[c.Aux], used = true, append(used, m.Globals[c.Aux])
		}
		for _, arg := range c.Args {
			if arg.Block == nil {
				visit(arg)
			}
		}
	}
	for _, g := range m.Globals {
		if g.Init != nil && g.Kind != ir.Deleted {
			visit(g.Init)
		}
	}
	for _, f := range m.Definitions() {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				visit(v)
			}
		}
	}
	return used
}

// resolve says that g stands for a name that the module or a library uses, and defines it if need be.
func (l *linker) resolve(g *ir.Global, name string, user *Library) {
	if l.exported[name] = g; isDefined(g) || strings.HasPrefix(name, "llvm.") {
		return
	}
	for _, im := range l.importers {
		if definition := im.library.definition(name); definition != nil {
			im.define(g, definition)
			return
		}
	}
	if local := l.named[name]; local != g { // another linker or the driver will look for this very name
		local.Name, g.Name = g.Name, name
		l.named[local.Name], l.named[name] = local, g
	}
	switch {
	case l.Partial || g.Linkage == ir.ExternWeak || isDynamicShared(g) || l.isInDriver(name) || l.Later != nil && l.Later(name):
	case user != nil:
		panic(l.m.Source.Errorf(0, "@%s, which %s uses, is not defined in the module or in any library", name, user.name))
	case g.Kind == ir.Function:
		panic(l.m.Source.Errorf(g.Pos, "@%s is not defined in the module or in any library", name))
	}
}

// isDynamicShared reports whether a global stands for the shared memory that a launch adds, which nothing defines.
func isDynamicShared(g *ir.Global) bool {
	return g.Kind == ir.Variable && g.Type.Space() == ir.Shared && g.Linkage == ir.External && g.Init == nil
}

// isInDriver reports whether a function is one of the system calls of PTX (PTX Writer's Guide to Interoperability, 4).
func (l *linker) isInDriver(name string) bool {
	return l.m.Vendor == target.NVIDIA && (name == "vprintf" || name == "malloc" || name == "free" || name == "__assertfail")
}

// add gives the module a global, under another name if that one is taken.
func (l *linker) add(g *ir.Global) *ir.Global { return l.m.AddUnique(g, l.named) }
