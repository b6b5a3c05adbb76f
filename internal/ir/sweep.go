package ir

import "slices"

// Sweep ends a pass: it points every argument past replaced values, drops the instructions that no side
// effect depends on (dead cycles of phis too), and makes the use counts of the rest exact. It spares the
// values in keep.
func (f *Func) Sweep(keep ...*Value) {
	for _, p := range f.Params {
		p.Uses = 0
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			v.Uses = 0
		}
	}
	for _, v := range keep {
		v.Resolved().Uses++
	}
	// Going backwards, most values have their count before they are reached. The others, which a phi or an
	// earlier block uses, are marked by their first use.
	var late []*Value
	anyDead := false
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		values := f.Blocks[i].Values
		for k := len(values) - 1; k >= 0; k-- {
			v := values[k]
			if v.Uses == 0 && !v.HasSideEffects() {
				v.Uses, anyDead = passedOver, true
				continue
			}
			for {
				for i, arg := range v.Args {
					if arg.Op == OpForward {
						arg = arg.follow()
						v.Args[i] = arg
					}
					if arg.Uses == passedOver && arg.Block != nil {
						arg.Uses, late = 0, append(late, arg)
					}
					arg.Uses++
				}
				if len(late) == 0 {
					break
				}
				v, late = late[len(late)-1], late[:len(late)-1]
			}
		}
	}
	for i := 0; anyDead && i < len(f.Blocks); i++ {
		f.Blocks[i].dropPassedOver()
	}
	for _, v := range keep {
		v.Resolved().Uses--
	}
}

// Unused appends the instructions that a sweep would drop because nothing uses them. A pass that is to leave
// the dead code of its input alone lists them first, and keeps them when it sweeps.
func (f *Func) Unused(list []*Value) []*Value {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Uses == 0 && !v.HasSideEffects() {
				list = append(list, v)
			}
		}
	}
	return list
}

const passedOver = -1

func (b *Block) dropPassedOver() {
	values, kept := b.Values, 0
	for i, v := range values {
		if v.Uses == passedOver {
			continue
		}
		if kept < i {
			values[kept] = v
		}
		kept++
	}
	b.Values = b.Values[:kept]
}

// RemoveUnreachable deletes the blocks that the entry does not lead to.
func (f *Func) RemoveUnreachable() {
	reached := make([]bool, f.NumBlocks())
	reached[f.Entry().ID] = true
	found := append(make([]*Block, 0, len(f.Blocks)), f.Entry())
	for i := 0; i < len(found); i++ {
		for _, e := range found[i].Succs {
			if !reached[e.Block.ID] {
				reached[e.Block.ID] = true
				found = append(found, e.Block)
			}
		}
	}
	if len(found) == len(f.Blocks) {
		return
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool {
		for !reached[b.ID] && len(b.Succs) > 0 {
			b.RemoveSucc(len(b.Succs) - 1)
		}
		return !reached[b.ID]
	})
	f.CFGVersion++
}
