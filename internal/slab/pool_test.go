package slab

import (
	"reflect"
	"testing"
)

func TestPoolKeepsOnlyTables(t *testing.T) {
	type scratch struct {
		count    int
		name     string
		text     []byte
		pointers []struct{ p [1]*int }
		banks    [2]struct{ table []struct{ a, b int32 } }
	}
	var pool Pool[scratch]
	pool.Put()
	s := &scratch{count: 1, name: "n", text: []byte{1}, pointers: make([]struct{ p [1]*int }, 1)}
	s.banks[1].table = make([]struct{ a, b int32 }, 3, 5)
	var want scratch
	want.banks[1].table = s.banks[1].table[:0]
	if pool.Put(s); !reflect.DeepEqual(*s, want) || cap(s.banks[1].table) != 5 {
		t.Errorf("got %+v", *s)
	}
}
