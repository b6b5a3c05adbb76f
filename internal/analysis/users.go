package analysis

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// Users is a flat index of the instructions that use each value.
type Users struct {
	start []int32 // by value, and one more
	users []*ir.Value
}

// Users returns the index of users.
func (s *Set) Users() *Users {
	u := &s.users
	if !s.stale(haveUsers) {
		return u
	}
	// Counts go two places up, so that filling in moves each start into its own.
	u.start = slab.Zeroed(u.start, s.Func.NumValues()+2)
	for _, b := range s.Func.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				u.start[arg.ID+2]++
			}
		}
	}
	for i := 1; i < len(u.start); i++ {
		u.start[i] += u.start[i-1]
	}
	u.users = slab.Zeroed(u.users, int(u.start[len(u.start)-1]))
	for _, b := range s.Func.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				u.users[u.start[arg.ID+1]] = v
				u.start[arg.ID+1]++
			}
		}
	}
	return u
}

// Of returns the instructions that use v, once for each use, in the order of the function.
func (u *Users) Of(v *ir.Value) []*ir.Value {
	if int(v.ID)+1 >= len(u.start) {
		return nil
	}
	return u.users[u.start[v.ID]:u.start[v.ID+1]]
}
