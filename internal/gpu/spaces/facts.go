package spaces

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

const (
	maxFacts     = 16 // that are tried for one use of a pointer
	maxCondition = 6  // the depth of the logic around a test
)

// facts holds the outcomes of tests of a pointer's space that are certain in a part of the function.
type facts struct {
	set      *analysis.Set
	all      []fact
	latest   []int32 // by pointer: its last fact, counted from 1
	position []int32 // by instruction, in its block
}

type fact struct {
	block    *ir.Block // it holds in what this dominates
	after    int32     // and in the block itself after this position
	possible spaceSet
	earlier  int32 // the pointer's fact before this one
}

type spaceSet uint8

// testedSpace returns the space that an instruction asks a pointer about, or Flat.
func testedSpace(v *ir.Value) ir.Space {
	switch {
	case v.Op == ir.OpIsShared:
		return ir.Shared
	case v.Op == ir.OpIsPrivate:
		return ir.Private
	case v.Type != ir.I1 || len(v.Args) != 1 || !isFlat(v.Args[0].Type) || nvvm.Of(v) == 0:
		return ir.Flat
	}
	names := [...]string{ir.GlobalSpace: "global", ir.Shared: "shared", ir.Constant: "const", ir.Private: "local"}
	return ir.Space(max(slices.Index(names[:], strings.TrimPrefix(nvvm.Of(v).String(), nvvm.Prefix+"isspacep.")), 0))
}

// withinObject strips the offsets that cannot change a pointer's space.
func withinObject(ptr *ir.Value) *ir.Value {
	const maxOffsets = 8
	for range maxOffsets {
		if ptr.Op == ir.OpGEP && ptr.Has(ir.InBounds) || ptr.Op == ir.OpBitcast {
			ptr = ptr.Args[0]
		}
	}
	return ptr
}

func (fs *facts) collect(s *analysis.Set, clients []*ir.Value) {
	fs.set, fs.all = s, fs.all[:0]
	if !slices.ContainsFunc(clients, func(v *ir.Value) bool { return testedSpace(v) != ir.Flat }) {
		return
	}
	fs.latest = slab.Zeroed(fs.latest, s.Func.NumValues())
	fs.position = slab.Zeroed(fs.position, s.Func.NumValues())
	for _, b := range s.Order() {
		if len(b.Preds) == 1 && b.Preds[0].Block.Terminator().Op == ir.OpCondBr {
			fs.learn(b.Preds[0].Block.Terminator().Args[0], b.Preds[0].Index == 0, fact{block: b, after: -1}, maxCondition)
		}
		for i, v := range b.Values {
			if fs.position[v.ID] = int32(i); v.Op == ir.OpAssume {
				fs.learn(v.Args[0], true, fact{block: b, after: int32(i)}, maxCondition)
			}
		}
	}
}

// learn records what follows from a condition having a truth value.
func (fs *facts) learn(cond *ir.Value, truth bool, where fact, depth int) {
	both := func(x, y *ir.Value) {
		fs.learn(x, truth, where, depth-1)
		fs.learn(y, truth, where, depth-1)
	}
	switch space := testedSpace(cond); {
	case depth == 0:
	case space != ir.Flat:
		if where.possible = 1 << space; !truth {
			where.possible = ^where.possible
		}
		ptr := withinObject(cond.Args[0])
		where.earlier = fs.latest[ptr.ID]
		fs.all = append(fs.all, where)
		fs.latest[ptr.ID] = int32(len(fs.all))
	case cond.Op == ir.OpXor && cond.Args[1].Is(1):
		fs.learn(cond.Args[0], !truth, where, depth-1)
	case cond.Op == ir.OpAnd && truth, cond.Op == ir.OpOr && !truth, cond.Op == ir.OpSelect && truth && cond.Args[2].Is(0):
		both(cond.Args[0], cond.Args[1])
	case cond.Op == ir.OpSelect && !truth && cond.Args[1].Is(1):
		both(cond.Args[0], cond.Args[2])
	}
}

// spaceAt returns the one space that the facts leave for argument i of user, or Flat.
func (fs *facts) spaceAt(user *ir.Value, i int) ir.Space {
	if len(fs.all) == 0 {
		return ir.Flat
	}
	possible := ^spaceSet(0)
	if fs.set.Vendor() == target.AMD {
		possible = 1<<ir.GlobalSpace | 1<<ir.Shared | 1<<ir.Private
	}
	block, next := cfg.UseBlock(user, i), fs.latest[withinObject(user.Args[i]).ID]
	for tried := 0; next != 0 && tried < maxFacts; tried++ {
		f := fs.all[next-1]
		if fs.set.Dominators().Dominates(f.block, block) && (f.block != block || user.Op == ir.OpPhi || f.after < fs.position[user.ID]) {
			possible &= f.possible
		}
		next = f.earlier
	}
	if bits.OnesCount8(uint8(possible)) != 1 {
		return ir.Flat
	}
	return ir.Space(bits.TrailingZeros8(uint8(possible)))
}
