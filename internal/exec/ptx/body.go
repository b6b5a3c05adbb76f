package ptx

import (
	"strings"

	"github.com/simtc/simtc/internal/exec/reconverge"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// body is what the parser knows of the function that it is in.
type body struct {
	f        *function
	frameEnd uint64
	inputs   map[input]int32 // without their register
	branches []branch
	written  []written // the operands of one instruction
}

// A label stands for an instruction, or for a list of labels.
type label struct {
	pc   int32
	list []string
}

// A branch is the use of a label, which may be defined later.
type branch struct {
	pc    int
	name  string
	scope *scope
}

func (p *parser) beginFunction() *function {
	p.body = body{f: &function{registers: firstRegister}, inputs: map[input]int32{}}
	p.openScope()
	return p.f
}

func (p *parser) newRegister() int32 {
	p.f.registers++
	return int32(p.f.registers - 1)
}

func (p *parser) statements(closer string) {
	for p.token != closer {
		switch p.token {
		case "{":
			p.openScope()
			p.next()
			frameEnd := p.frameEnd
			p.statements("}")
			p.scope, p.frameEnd = p.scope.outer, frameEnd
		case ".reg", ".local", ".param", ".shared", ".global", ".const":
			p.variables(false)
		default:
			if !p.accept(";") && !p.skipAnnotation() {
				p.statement()
			}
		}
	}
	p.next()
}

func (p *parser) statement() {
	in := instruction{guard: operand{zeroRegister, 1, 1}}
	if p.accept("@") {
		in.guard = p.read(&in, p.term(), slot{typ: pred})
	}
	if in.pos = p.pos(); !p.atName() {
		p.unexpected("an instruction")
	}
	word := p.next()
	if p.accept(":") {
		p.label(word, in.pos)
		return
	}
	in.operation = p.operation(word, in.pos)
	switch name, _, _ := strings.Cut(word, "."); name {
	case "call":
		p.callOperands(&in)
	case "brx":
		in.sources = []operand{p.read(&in, p.term(), slot{typ: u32})}
		p.expect(",")
		fallthrough
	case "bra":
		p.branches = append(p.branches, branch{len(p.f.code), p.name(), p.scope})
		p.expect(";")
	default:
		p.operands(&in)
	}
	p.f.code = append(p.f.code, in)
}

func (p *parser) label(name string, pos ir.Pos) {
	if p.scope.labels[name] != nil {
		p.failAt(pos, "the label %s is defined twice", name)
	}
	l := &label{pc: int32(len(p.f.code))}
	if put(&p.scope.labels, name, l); p.accept(".branchtargets") {
		p.list(";", func() { l.list = append(l.list, p.name()) })
	}
}

func (p *parser) callOperands(in *instruction) {
	locations := func() (list []location) {
		p.list(")", func() {
			if t := p.term(); t.symbol != nil {
				list = append(list, p.locationOf(t.symbol))
			} else {
				list = append(list, location{operand: p.read(in, t, slot{typ: u64})})
			}
		})
		return list
	}
	if p.accept("(") {
		in.returns = locations()
		p.expect(",")
	}
	for _, l := range in.returns {
		if !l.inMemory && l.register < firstRegister {
			p.failAt(in.pos, "a call must return into registers or parameters")
		}
	}
	in.sources = []operand{p.read(in, p.term(), slot{typ: u64})}
	if p.accept(",") && p.accept("(") {
		in.args = locations()
	}
	p.skipThrough(";") // the prototype
}

func (p *parser) findLabel(b branch, name string) *label {
	for sc := b.scope; sc != nil; sc = sc.outer {
		if l := sc.labels[name]; l != nil {
			return l
		}
	}
	p.failAt(p.f.code[b.pc].pos, "the label %s is not defined", name)
	return nil
}

func (p *parser) finishFunction() {
	p.f.code = append(p.f.code, instruction{operation: p.operation("ret", 0), guard: operand{zeroRegister, 1, 1}, pos: p.pos()})
	code := p.f.code
	for _, b := range p.branches {
		names := p.findLabel(b, b.name).list
		if names == nil {
			names = []string{b.name}
		}
		for _, name := range names {
			pc := p.findLabel(b, name).pc
			code[b.pc].targets = append(code[b.pc].targets, place{pc: pc})
			code[max(pc-1, 0)].endsBlock = true
		}
	}
	rank(code)
}

// rank gives every place its rank, from a graph that has the shape of the code.
func rank(code []instruction) {
	m := ir.NewModule(target.NVIDIA)
	graph := m.Define(&ir.Global{}, m.Types.Func([]ir.Type{ir.Void}, false))
	entry, blocks := graph.NewBlock(), make([]*ir.Block, len(code)) // by instruction
	for pc := range code {
		in := &code[pc]
		if in.endsBlock = in.endsBlock || in.flow == jumps; pc == 0 || code[pc-1].endsBlock {
			blocks[pc] = graph.NewBlock()
		} else {
			blocks[pc] = blocks[pc-1]
		}
	}
	successors := func(pc int) (places []*place) {
		in := &code[pc]
		if in.flow != jumps || in.guard.register != zeroRegister || in.guard.add == 0 {
			places = append(places, &in.next)
		}
		for i := range in.targets {
			places = append(places, &in.targets[i])
		}
		return places
	}
	entry.AddSucc(blocks[0])
	for pc := range code {
		if code[pc].next.pc = int32(pc + 1); code[pc].endsBlock {
			for _, to := range successors(pc) {
				blocks[pc].AddSucc(blocks[to.pc])
			}
		}
	}
	plan, ranks := reconverge.NewPlan(graph), make([]int32, graph.NumBlocks())
	for i, stop := range plan.Stops {
		if stop.Block != nil {
			ranks[stop.Block.ID] = int32(i)
		}
	}
	for pc, b := range blocks {
		if code[pc].next.rank = ranks[b.ID]; code[pc].endsBlock && plan.Targets[b.ID] != nil {
			for i, to := range successors(pc) {
				to.rank = int32(plan.Targets[b.ID][i])
			}
		}
	}
}
