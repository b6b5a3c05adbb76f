package randkernel

import (
	"bytes"
	"context"
	"slices"
)

// Shrink makes the program as small as it can while its text still fails. The test must reject a program
// that no longer ends, or that lets an undefined value be seen: a loop can lose its counter, and a value its guard.
func (p *Program) Shrink(ctx context.Context, fails func(text []byte) bool) {
	best := p.Text()
	stillFails := func() bool {
		if ctx.Err() != nil {
			return false
		}
		text := p.Text()
		if !bytes.Equal(text, best) && !fails(text) {
			return false
		}
		best = text
		return true
	}
	if p.inMemory {
		if p.inMemory = false; !stillFails() {
			p.inMemory = true
		}
	}
	for before := len(best) + 1; len(best) < before; {
		before = len(best)
		for _, f := range slices.Backward(p.functions) {
			f.fixBranches(stillFails)
			f.deleteStatements(stillFails)
			f.skipBlocks(stillFails)
			f.replaceOperands(stillFails)
		}
	}
}

func (f *function) fixBranches(stillFails func() bool) {
	for _, b := range f.blocks {
		old := *b
		for i := 0; i < len(old.succs) && len(b.succs) > 1; i++ {
			if b.jump(old.succs[len(old.succs)-1-i]); !stillFails() {
				*b = old
			}
		}
	}
}

// deleteStatements tries runs of statements, each time half as long.
func (f *function) deleteStatements(stillFails func() bool) {
	var all []*statement
	for _, b := range f.blocks {
		all = append(all, b.statements...)
	}
	for length := len(all); length > 0; length /= 2 {
		for at := len(all); at > 0; at -= length {
			from := max(0, at-length)
			if f.tryWithout(all[from:at], stillFails) {
				all = slices.Delete(all, from, at)
			}
		}
	}
}

func (f *function) tryWithout(doomed []*statement, stillFails func() bool) bool {
	old := make([][]*statement, len(f.blocks))
	for i, b := range f.blocks {
		old[i] = b.statements
		b.statements = slices.DeleteFunc(slices.Clone(b.statements), func(s *statement) bool { return slices.Contains(doomed, s) })
	}
	if stillFails() {
		return true
	}
	for i, b := range f.blocks {
		b.statements = old[i]
	}
	return false
}

// skipBlocks sends edges past blocks that only jump.
func (f *function) skipBlocks(stillFails func() bool) {
	for _, b := range slices.Backward(f.blocks) {
		for i, succ := range b.succs {
			if len(succ.statements) == 0 && len(succ.succs) == 1 {
				if b.succs[i] = succ.succs[0]; !stillFails() {
					b.succs[i] = succ
				}
			}
		}
	}
}

// replaceOperands gives operands the values that their variables start with.
func (f *function) replaceOperands(stillFails func() bool) {
	for _, b := range f.blocks {
		for _, s := range b.all() {
			for i, v := range s.operands {
				if s.operands[i] = (&variable{typ: v.typ, initial: v.initial}); !stillFails() {
					s.operands[i] = v
				}
			}
		}
	}
}
