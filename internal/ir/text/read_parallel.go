package text

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/simtc/simtc/internal/ir"
)

// A large module is read in two steps. The first passes over the bodies of functions, and so learns all that they
// can name. Then several helpers read the bodies, and add nothing to the module but types.
//
// That works for what compilers write. On anything else, errors included, the attempt is given up and the module is
// read again in order. So the result and the messages do not depend on the number of goroutines.

const (
	bytesPerHelper = 256 << 10 // the least that repays a thread
	mostNewTypes   = 1000
)

// A skippedBody is one that is left for the helpers.
type skippedBody struct {
	f          *ir.Func
	params     []localName
	start, end int // of its first token, and of the one after it
}

// readInParallel returns nil if it gives up.
func readInParallel(name string, src []byte, o Options, helpers int) (m *ir.Module) {
	defer func() { _ = recover() }()
	p := newParser(name, src, o)
	p.skipsBodies = true
	p.definitions()
	if !p.readSkipped(helpers) {
		return nil
	}
	p.finish()
	return p.m
}

// needOrder gives up on something that only a reader that goes in order can do.
func (p *parser) needOrder() {
	if p.isHelper {
		p.fail("this cannot be read out of order")
	}
}

func (p *parser) skipBody(f *ir.Func, params []localName) {
	start := p.pos
	p.advance(min(p.likelyBodyEnd()+1, len(p.src)))
	p.skipped = append(p.skipped, skippedBody{f, params, start, p.pos})
}

// likelyBodyEnd returns the place of the next closing brace at the start of a line, or else the end.
func (p *parser) likelyBodyEnd() int {
	for end := p.pos; end < len(p.src); {
		next := strings.IndexByte(p.src[end+1:], '}')
		if next < 0 {
			break
		}
		if end += 1 + next; p.src[end-1] == '\n' {
			return end
		}
	}
	return len(p.src)
}

func (p *parser) readSkipped(count int) (ok bool) {
	slices.SortFunc(p.skipped, func(a, b skippedBody) int { return (b.end - b.start) - (a.end - a.start) })
	helpers := make([]*parser, max(min(count, len(p.skipped)), 1))
	var next atomic.Int64
	var failed atomic.Bool
	work := func(i int) {
		defer func() { failed.CompareAndSwap(false, recover() != nil) }()
		helpers[i] = p.newHelper()
		for turn := next.Add(1) - 1; turn < int64(len(p.skipped)) && !failed.Load(); turn = next.Add(1) - 1 {
			helpers[i].readBody(p.skipped[turn])
		}
	}
	p.types.Shared(mostNewTypes, func() {
		var others sync.WaitGroup
		for i := 1; i < len(helpers); i++ {
			others.Go(func() { work(i) })
		}
		work(0)
		others.Wait()
	})
	for _, helper := range helpers {
		p.groupUses = append(p.groupUses, helper.groupUses...)
	}
	return !failed.Load()
}

// newHelper copies the tables of names, since even a search may change them.
func (p *parser) newHelper() *parser {
	helper := &parser{
		m: p.m, types: p.types, src: p.src, isHelper: true, hasAliases: p.hasAliases,
		symbols: p.symbols.clone(), namedTypes: p.namedTypes.clone(), nodes: slices.Clip(p.nodes),
	}
	helper.Options = p.Options
	return helper
}

func (p *parser) readBody(b skippedBody) {
	p.advance(b.start)
	p.bodyEnd = 0
	if p.body(b.f, b.params); p.pos != b.end || len(p.earlyCalls) > 0 {
		p.needOrder()
	}
}
