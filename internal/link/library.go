package link

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/bitcode"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// A Library is a module to link from. Of bitcode it reads each function when that is first needed, and
// keeps it. Any number of goroutines may link it.
type Library struct {
	name string
	src  []byte

	mu sync.Mutex
	contents
}

type contents struct {
	module *ir.Module
	file   *bitcode.File         // of bitcode
	byName map[string]*ir.Global // of text
}

// Open reads a library in text or bitcode. It refers to src, which must not change afterwards.
func Open(name string, src []byte) (*Library, error) {
	l := &Library{name: name, src: src}
	if err := l.read(target.NoVendor); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Library) read(vendor target.Vendor) error {
	if bitcode.Is(l.src) {
		file, err := bitcode.Open(l.name, l.src, intake.Options{Vendor: vendor})
		if err == nil {
			l.contents = contents{module: file.Module, file: file}
		}
		return err
	}
	m, err := text.Read(l.name, l.src, intake.Options{Vendor: vendor})
	if err != nil {
		return err
	}
	l.contents = contents{module: m, byName: make(map[string]*ir.Global, len(m.Globals))}
	for _, g := range m.Globals {
		l.byName[g.Name] = g
	}
	return nil
}

// prepare reads a library again if it failed before, or if its triple does not name the vendor.
func (l *Library) prepare(vendor target.Vendor) error {
	if l.module == nil || l.module.Vendor != vendor {
		return l.read(vendor)
	}
	return nil
}

// check passes on an error in the library's bitcode, and forgets the half-read state that it leaves.
func (l *Library) check(err error) {
	if err != nil {
		l.contents = contents{}
		panic(err)
	}
}

// definition returns the library's exported definition of a name, or nil.
func (l *Library) definition(name string) *ir.Global {
	g := l.byName[name]
	if l.file != nil {
		var err error
		g, err = l.file.Lookup(name)
		l.check(err)
	}
	if g == nil || g.Linkage.IsLocal() || !isDefined(l.loaded(g)) {
		return nil
	}
	return g
}

// Defines reports whether a library exports a definition of a name. If that is malformed, it panics with the error.
// It is no method, since users of package simtc would see that.
func Defines(l *Library, name string) bool {
	defer lock([]*Library{l})()
	return l.definition(name) != nil
}

// loaded returns one of the library's globals with its body or its initializer.
func (l *Library) loaded(g *ir.Global) *ir.Global {
	if l.file != nil {
		l.check(l.file.Load(g))
	}
	return g
}

func isDefined(g *ir.Global) bool { return g.Init != nil || g.Func != nil && len(g.Func.Blocks) > 0 }

// lock takes the libraries in an order that is the same for every caller, and returns how to release them.
func lock(libraries []*Library) (unlock func()) {
	libraries = slices.Compact(slices.SortedFunc(slices.Values(libraries), func(a, b *Library) int {
		return cmp.Compare(reflect.ValueOf(a).Pointer(), reflect.ValueOf(b).Pointer())
	}))
	for _, l := range libraries {
		l.mu.Lock()
	}
	return func() {
		for _, l := range libraries {
			l.mu.Unlock()
		}
	}
}
