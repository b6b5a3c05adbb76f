package randkernel

import (
	"fmt"
	"slices"
)

// printable returns the function, or a copy that keeps in allocas the variables that pass from block to block.
func (p *Program) printable(f *function) *function {
	if !p.inMemory {
		return f
	}
	stack, space := stackOf(p.vendor)
	copied := &function{name: f.name, header: f.header, prologue: slices.Clone(f.prologue)}
	homes := map[*variable]string{}
	for i, v := range f.carried() {
		homes[v] = fmt.Sprintf("%v %%home%d.", stack, i)
		copied.prologue = append(copied.prologue, fmt.Sprintf("%%home%d. = alloca %v%s; store %[2]v %[4]s, %[5]s", i, v.typ, space, v.initial, homes[v]))
	}
	copies := map[*block]*block{}
	for _, b := range f.blocks {
		copies[b] = &block{}
	}
	for _, b := range f.blocks {
		to := copies[b]
		for _, s := range b.all() {
			to.addThroughMemory(*s, homes)
		}
		to.end, to.statements = *to.statements[len(to.statements)-1], to.statements[:len(to.statements)-1]
		for _, succ := range b.succs {
			to.succs = append(to.succs, copies[succ])
		}
		copied.blocks = append(copied.blocks, to)
	}
	return copied
}

// carried returns the variables that are assigned, and that some block reads before it has assigned them.
func (f *function) carried() (carried []*variable) {
	assigned := map[*variable]bool{}
	for _, b := range f.blocks {
		local := map[*variable]bool{}
		for _, s := range b.all() {
			for _, v := range s.operands {
				if !local[v] && !slices.Contains(carried, v) {
					carried = append(carried, v)
				}
			}
			local[s.result], assigned[s.result] = true, true
		}
	}
	return slices.DeleteFunc(carried, func(v *variable) bool { return !assigned[v] })
}

func (b *block) addThroughMemory(s statement, homes map[*variable]string) {
	s.operands = slices.Clone(s.operands)
	for i, v := range s.operands {
		if home := homes[v]; home != "" {
			s.operands[i] = &variable{}
			b.statements = append(b.statements, &statement{text: fmt.Sprintf("$r = load %v, %s", v.typ, home), result: s.operands[i]})
		}
	}
	b.statements = append(b.statements, &s)
	if home := homes[s.result]; home != "" {
		b.statements = append(b.statements, &statement{text: fmt.Sprintf("store %v $0, %s", s.result.typ, home), operands: []*variable{s.result}})
	}
}
