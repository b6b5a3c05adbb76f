package slab

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Pool hands out structs of scratch memory. One that has been used before is equal to a new one, except that
// its tables are empty and not nil: they keep their capacity, with garbage in it. A table is a slice with no
// pointers in it. All else is zeroed, so nothing is kept alive, and nothing that was cached for one input can be
// mistaken for the next one's. Slices of bytes are dropped too, since they may be the input or the output.
//
// The zero Pool is ready, and safe for concurrent use.
type Pool[T any] struct {
	idle   sync.Pool
	used   atomic.Bool
	survey sync.Once
	tables []uintptr // their offsets in T
}

// Get returns a T for the caller alone.
func (p *Pool[T]) Get() *T {
	if t, ok := p.idle.Get().(*T); ok {
		return t
	}
	return new(T)
}

// Put takes back all that one piece of work has used. The first call keeps nothing: most processes do only one.
func (p *Pool[T]) Put(all ...*T) {
	if !p.used.Swap(true) {
		return
	}
	p.survey.Do(func() { p.tables = appendTables(nil, reflect.TypeFor[T](), 0) })
	// Slice headers are alike whatever their elements are.
	table := func(t *T, i int) *[]byte { return (*[]byte)(unsafe.Add(unsafe.Pointer(t), p.tables[i])) }
	kept := make([][]byte, len(p.tables))
	for _, t := range all {
		for i := range kept {
			kept[i] = (*table(t, i))[:0]
		}
		clear(unsafe.Slice(t, 1))
		for i := range kept {
			*table(t, i) = kept[i]
		}
		p.idle.Put(t)
	}
}

func appendTables(offsets []uintptr, t reflect.Type, offset uintptr) []uintptr {
	switch t.Kind() {
	case reflect.Slice:
		if t.Elem() != reflect.TypeFor[byte]() && !hasPointers(t.Elem()) {
			return append(offsets, offset)
		}
	case reflect.Struct:
		for field := range t.Fields() {
			offsets = appendTables(offsets, field.Type, offset+field.Offset)
		}
	case reflect.Array:
		if hasPointers(t) {
			for i := range uintptr(t.Len()) {
				offsets = appendTables(offsets, t.Elem(), offset+i*t.Elem().Size())
			}
		}
	}
	return offsets
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if hasPointers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
