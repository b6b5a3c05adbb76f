package ir

import (
	"github.com/simtc/simtc/internal/dominance"
	"github.com/simtc/simtc/internal/slab"
)

// Verify checks all that passes rely on in a module.
func Verify(m *Module) (err error) {
	defer Catch(&err)
	var c Verifier
	c.Globals(m)
	for _, f := range m.Definitions() {
		c.Func(f)
	}
	return nil
}

// VerifyFunc checks the blocks, edges, types and dominance of a function. It need not have been swept.
func VerifyFunc(f *Func) (err error) {
	defer Catch(&err)
	new(Verifier).Func(f)
	return nil
}

// A Verifier checks one function after another in the same memory. Its methods panic with an *Error.
type Verifier struct {
	f     *Func
	types *Types
	at    *Value // the instruction in hand

	placed []*Value // by id: the instructions passed so far, and the constants found valid
	late   []use    // uses of instructions that come later in the list of blocks
	listed []*Block // by id
	tree   dominance.Tree
}

type use struct{ user, arg *Value }

func (c *Verifier) fail(format string, args ...any) {
	c.f.Refuse(c.at, format, c.types.Spelled(args)...)
}

func (c *Verifier) begin(f *Func) {
	c.f, c.types, c.at, c.late = f, &f.Module.Types, &Value{}, c.late[:0]
	c.placed = slab.Zeroed(c.placed, f.NumValues())
}

// Func checks a function that has a body, and reports whether the entry leads to all of its blocks.
func (c *Verifier) Func(f *Func) (allReachable bool) {
	c.begin(f)
	c.parameters()
	c.edges()
	for _, b := range f.Blocks {
		c.block(b)
	}
	for _, u := range c.late {
		if c.at = u.user; c.placed[u.arg.ID] != u.arg {
			c.fail("%s uses %s, which is not in the function", u.user.Op, u.arg.Op)
		}
	}
	return c.tree.Reached() == len(f.Blocks)
}

func (c *Verifier) parameters() {
	signature := c.types.Composite(c.f.ValueType).Elems
	if len(c.f.Params) != len(signature)-1 {
		c.fail("the parameters differ from the function's type")
	}
	for i, p := range c.f.Params {
		if p.Op != OpParam || p.Aux != uint64(i) || p.Type != signature[1+i] {
			c.fail("parameter %d differs from the function's type", i)
		}
		if p.Type == Metadata || p.Type == Label {
			c.fail("a function with a body cannot take %s", p.Type)
		}
		c.computable(p.Type)
		c.placed[p.ID] = p
	}
	c.computable(signature[0])
}

// edges checks that both ends of each edge agree, and finds the dominators.
func (c *Verifier) edges() {
	c.listed = slab.Zeroed(c.listed, c.f.NumBlocks())
	for _, b := range c.f.Blocks {
		if b.Func != c.f || c.listed[b.ID] != nil {
			c.fail("a block is listed twice, or belongs to another function")
		}
		if len(b.Values) == 0 {
			c.fail("a block is empty")
		}
		c.listed[b.ID] = b
	}
	c.tree.Reset(c.f.NumBlocks())
	for _, b := range c.f.Blocks {
		c.at = b.Terminator()
		for i, e := range b.Preds {
			if !c.isListed(e.Block) || e.Index >= len(e.Block.Succs) || e.Block.Succs[e.Index] != (Edge{b, i}) {
				c.fail("a block is no successor of its predecessor")
			}
		}
		for i, e := range b.Succs {
			if !c.isListed(e.Block) || e.Index >= len(e.Block.Preds) || e.Block.Preds[e.Index] != (Edge{b, i}) {
				c.fail("a block is no predecessor of its successor")
			}
			if e.Block == c.f.Entry() {
				c.fail("nothing may branch to the entry block")
			}
			c.tree.AddEdge(b.ID, e.Block.ID)
		}
	}
	c.tree.Build(c.f.Entry().ID)
}

func (c *Verifier) isListed(b *Block) bool { return int(b.ID) < len(c.listed) && c.listed[b.ID] == b }

func (c *Verifier) block(b *Block) {
	pastPhis := false
	for i, v := range b.Values {
		if c.at = v; v.Op.Any(Terminates) != (i == len(b.Values)-1) {
			c.fail("a block must have one terminator, at its end")
		}
		if v.Op == OpForward || v.Op == OpRemoved {
			continue
		}
		if v.Block != b || v.Op < OpBr || int(v.ID) >= len(c.placed) || c.placed[v.ID] != nil {
			c.fail("%s is listed in a block that it does not belong to", v.Op)
		}
		if v.Op != OpPhi {
			pastPhis = true
		} else if pastPhis {
			c.fail("a phi must come before the other instructions of its block")
		} else if len(v.Args) != len(b.Preds) {
			c.fail("the phi has %d values for %d predecessors", len(v.Args), len(b.Preds))
		}
		c.operands(v)
		c.typesOf(v)
		c.placed[v.ID] = v
	}
}

// operands checks that each is a valid constant, or is defined wherever v runs.
func (c *Verifier) operands(v *Value) {
	for i, arg := range v.Args {
		if arg.Op == OpForward {
			arg = arg.follow()
			v.Args[i] = arg
		}
		if int(arg.ID) >= len(c.placed) {
			c.fail("%s uses a value of another function", v.Op)
		}
		isPlaced := c.placed[arg.ID] == arg
		if arg.Block == nil {
			if !isPlaced {
				c.constant(arg)
			}
			continue
		}
		where := v.Block
		if v.Op == OpPhi {
			where = where.Preds[i].Block
		} else if isPlaced && arg.Block == where {
			continue
		}
		if !isPlaced {
			c.late = append(c.late, use{v, arg})
		}
		if !c.isListed(arg.Block) {
			c.fail("%s uses %s, whose block is not in the function", v.Op, arg.Op)
		}
		comesLater := arg.Block == where && v.Op != OpPhi
		if c.tree.Reaches(where.ID) && (comesLater || !c.tree.Dominates(arg.Block.ID, where.ID)) {
			c.fail("an operand of %s is not defined on every path that leads here (its definition does not dominate the use)", v.Op)
		}
	}
}

// computable checks that values can have a type.
func (c *Verifier) computable(t Type) {
	if t.IsAggregate() {
		if c.sized(t); c.types.Composite(t).parts > MaxParts {
			c.fail("a value of type %s has more than %d parts", t, MaxParts)
		}
		c.fitsValue(t)
	} else if t.IsVector() {
		c.fitsValue(t)
	} else if t.Kind() == KindFunc || t == Label {
		c.fail("no value can have type %s", t)
	}
}

func (c *Verifier) fitsValue(t Type) {
	if c.types.StoreSize(t) > MaxValueSize {
		c.fail("a value of type %s has more than %d bytes", t, MaxValueSize)
	}
}

func (c *Verifier) sized(t Type) {
	if flaw := c.types.flawOf(t); flaw != flawless {
		c.fail("type %s %s", t, flaw)
	}
}
