package memory

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// mostShared bounds the allocas that are considered, the largest first.
const mostShared = 256

type allocaSet [mostShared / 64]uint64

func (a *allocaSet) add(i int)      { a[i/64] |= 1 << (i % 64) }
func (a *allocaSet) remove(i int)   { a[i/64] &^= 1 << (i % 64) }
func (a *allocaSet) has(i int) bool { return a[i/64]>>(i%64)&1 != 0 }

// join adds another set, and reports whether that was news.
func (a *allocaSet) join(other *allocaSet) (grew bool) {
	for i, word := range other {
		grew = grew || word&^a[i] != 0
		a[i] |= word
	}
	return grew
}

func (a *allocaSet) overlaps(other *allocaSet) bool {
	for i, word := range other {
		if word&a[i] != 0 {
			return true
		}
	}
	return false
}

// sharing is the state of ShareAllocas.
type sharing struct {
	tenants []tenant
	number  []int32     // by value: an index into tenants, plus one
	markers []*ir.Value // of lifetimes, in reverse postorder
	aliveIn []allocaSet // by block
}

type tenant struct {
	alloca  *ir.Value
	size    uint64
	started bool      // it has a lifetime
	meets   allocaSet // those that can be alive when it starts; for a host, when any of its guests does
	guests  allocaSet // itself and those that moved in; none if it has moved out
}

// ShareAllocas puts allocas whose lifetimes never overlap into the same memory. Inlining leaves many such,
// and private memory limits how many waves can run. It must come after all passes that look at lifetimes.
func (p *Packer) ShareAllocas(s *analysis.Set) {
	if !p.findTenants(s) {
		return
	}
	p.aliveIn = slab.Zeroed(p.aliveIn, s.Func.NumBlocks())
	for p.flow(s.Order()) {
	}
	shared := false
	for i := range p.tenants {
		shared = p.moveIn(i) || shared
	}
	if shared {
		dropAliasNotes(s.Func)
	}
	for _, marker := range p.markers {
		marker.Remove()
	}
	s.Func.Sweep()
}

func (p *Packer) findTenants(s *analysis.Set) bool {
	f := s.Func
	p.tenants, p.markers = p.tenants[:0], p.markers[:0]
	for _, v := range f.Entry().Values {
		if v.Op != ir.OpAlloca {
			continue
		}
		if size, ok := f.AllocaSize(v); ok {
			p.tenants = append(p.tenants, tenant{alloca: v, size: size})
		}
	}
	if len(p.tenants) < 2 {
		return false
	}
	slices.SortStableFunc(p.tenants, func(a, b tenant) int { return cmp.Compare(b.size, a.size) })
	p.tenants = p.tenants[:min(len(p.tenants), mostShared)]
	p.number = slab.Zeroed(p.number, f.NumValues())
	for i, t := range p.tenants {
		p.number[t.alloca.ID] = int32(i + 1)
	}
	for _, b := range s.Order() {
		for _, v := range b.Values {
			if v.Op != ir.OpLifetimeStart && v.Op != ir.OpLifetimeEnd {
				continue
			}
			if v.Args[0].Op != ir.OpAlloca {
				return false // there is no telling what it starts
			}
			if p.number[v.Args[0].ID] != 0 {
				p.markers = append(p.markers, v)
			}
		}
	}
	return len(p.markers) > 0
}

// flow carries what may be alive along the edges once, and reports whether any brought news.
func (p *Packer) flow(order []*ir.Block) (again bool) {
	markers := p.markers
	for _, b := range order {
		alive := p.aliveIn[b.ID]
		for ; len(markers) > 0 && markers[0].Block == b; markers = markers[1:] {
			i := int(p.number[markers[0].Args[0].ID] - 1)
			if alive.remove(i); markers[0].Op == ir.OpLifetimeStart {
				p.tenants[i].started = true
				p.tenants[i].meets.join(&alive)
				alive.add(i)
			}
		}
		for _, e := range b.Succs {
			again = p.aliveIn[e.Block.ID].join(&alive) || again
		}
	}
	return again
}

// moveIn finds a tenant the first host, among the larger ones, none of whose guests it meets. It reports
// whether there is one.
func (p *Packer) moveIn(i int) bool {
	t := &p.tenants[i]
	if !t.started {
		return false
	}
	for j := range p.tenants[:i] {
		host := &p.tenants[j]
		if host.guests.has(j) && host.alloca.Type == t.alloca.Type && !host.meets.has(i) && !host.guests.overlaps(&t.meets) {
			host.guests.add(i)
			host.meets.join(&t.meets)
			host.alloca.SetAlign(max(host.alloca.Align(), t.alloca.Align()))
			t.alloca.ReplaceWith(host.alloca)
			comeFirst(host.alloca)
			return true
		}
	}
	t.guests.add(i)
	return false
}

// dropAliasNotes takes the types and the scopes from what may access an alloca. They told apart what is now one place.
func dropAliasNotes(f *ir.Func) {
	mayBePrivate := func(v *ir.Value) bool {
		return v.Type.IsPointer() && (v.Type.Space() == ir.Private || v.Type.Space() == ir.Flat)
	}
	isOnAliases := func(a ir.Attachment) bool { return a.Kind == "tbaa" || a.Kind == "alias.scope" || a.Kind == "noalias" }
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Notes != nil && slices.ContainsFunc(v.Args, mayBePrivate) && slices.ContainsFunc(v.Notes.Attachments, isOnAliases) {
				notes := *v.Notes
				notes.Attachments = slices.DeleteFunc(slices.Clone(notes.Attachments), isOnAliases)
				v.Notes = &notes
			}
		}
	}
}

// comeFirst moves an alloca to the start of its block, before the users that it has gained.
func comeFirst(alloca *ir.Value) {
	values := alloca.Block.Values
	copy(values[1:], values[:slices.Index(values, alloca)])
	values[0] = alloca
}
