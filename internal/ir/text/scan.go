package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// wordBytes has a 1 for the bytes of keywords, numbers and unquoted names: letters, digits, $ - . _ and all beyond ASCII.
const wordBytes = "" +
	"00000000000000000000000000000000" + "00001000000001101111111111000000" +
	"01111111111111111111111111100001" + "01111111111111111111111111100000" +
	"11111111111111111111111111111111" + "11111111111111111111111111111111" +
	"11111111111111111111111111111111" + "11111111111111111111111111111111"

func isWordByte(c byte) bool { return wordBytes[c] == '1' }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isLower(c byte) bool    { return c-'a' < 26 }

// advance moves to the first token at or after i.
func (p *parser) advance(i int) {
	for s := p.src; uint(i) < uint(len(s)); i++ {
		if c := s[i]; c > ';' || c > ' ' && c != ';' && c != '/' {
			p.pos, p.c = i, c
			return
		} else if c != ' ' && c != '\n' {
			break
		}
	}
	p.advancePastComments(i)
}

func (p *parser) advancePastComments(i int) {
	for s := p.src; i < len(s); i++ {
		switch c := s[i]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
		case c == ';':
			p.pos = i
			i = p.lineEnd()
		case c == '/' && p.byteAt(i+1) == '*':
			length := strings.Index(s[i+2:], "*/")
			if length < 0 {
				p.failAt(i, "the comment has no end")
			}
			i += length + 3
		default:
			p.pos, p.c = i, c
			return
		}
	}
	p.pos, p.c = len(p.src), 0
}

func (p *parser) lineEnd() int {
	if n := strings.IndexAny(p.src[p.pos:], "\r\n"); n >= 0 {
		return p.pos + n
	}
	return len(p.src)
}

func (p *parser) byteAt(i int) byte {
	if uint(i) < uint(len(p.src)) {
		return p.src[i]
	}
	return 0
}

func (p *parser) wordEnd(i int) int {
	for s := p.src; uint(i) < uint(len(s)) && isWordByte(s[i]); {
		i++
	}
	return i
}

// word returns the next token if it is a word, and does not move.
func (p *parser) word() string { return p.src[p.pos:p.wordEnd(p.pos)] }

// skip moves past the word that is next.
func (p *parser) skip(word string) { p.advance(p.pos + len(word)) }

func (p *parser) takeWord() string {
	w := p.word()
	p.skip(w)
	return w
}

func (p *parser) accept(c byte) bool {
	if p.c != c {
		return false
	}
	p.advance(p.pos + 1)
	return true
}

func (p *parser) expect(c byte) {
	if p.c != c {
		p.expected(strconv.QuoteRune(rune(c)))
	}
	p.advance(p.pos + 1)
}

func (p *parser) acceptWord(w string) bool { return p.c == w[0] && p.acceptRest(w) }

func (p *parser) acceptRest(w string) bool {
	if !strings.HasPrefix(p.src[p.pos:], w) || isWordByte(p.byteAt(p.pos+len(w))) {
		return false
	}
	p.skip(w)
	return true
}

func (p *parser) expectWord(w string) {
	if !p.acceptWord(w) {
		p.expected("'" + w + "'")
	}
}

// acceptOneOf returns the place in the list of the word that it moved past, or -1.
func (p *parser) acceptOneOf(words []string) int {
	w := p.word()
	for i, known := range words {
		if w == known && w != "" {
			p.skip(w)
			return i
		}
	}
	return -1
}

func (p *parser) oneOf(words []string, what string) int {
	i := p.acceptOneOf(words)
	if i < 0 {
		p.expected(what)
	}
	return i
}

// more reports whether a list that ends with closer has another element, and moves past the punctuation.
func (p *parser) more(isFirst bool, closer byte) bool {
	if p.accept(closer) {
		return false
	}
	if !isFirst && !p.accept(',') {
		p.expected(fmt.Sprintf("',' or %q", closer))
	}
	return true
}

// digitsAt returns the decimal number at i, or the largest if it overflows, and its end.
func (p *parser) digitsAt(i int) (n uint64, end int) {
	s, start := p.src, i
	for ; uint(i) < uint(len(s)) && isDigit(s[i]); i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	if i-start > 19 {
		n = math.MaxUint64
	}
	return n, i
}

func (p *parser) number(what string, limit uint64) uint64 {
	n, end := p.digitsAt(p.pos)
	if end == p.pos {
		p.expected(what)
	}
	if n > limit {
		p.fail("%s must be at most %d", what, limit)
	}
	p.advance(end)
	return n
}

func (p *parser) quoted() string {
	if p.c != '"' {
		p.expected("a string")
	}
	return p.quotedAt(p.pos)
}

func (p *parser) quotedAt(i int) string {
	length := strings.IndexByte(p.src[i+1:], '"')
	if length < 0 {
		p.failAt(i, "the string has no end: the file may be truncated")
	}
	p.advance(i + length + 2)
	return unescape(p.src[i+1:][:length])
}

func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	plain := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

// name reads a sigil such as @ and the name after it.
func (p *parser) name() string {
	start := p.pos + 1
	if p.byteAt(start) == '"' {
		return p.quotedAt(start)
	}
	end := p.wordEnd(start)
	if end == start {
		p.fail("a name must follow %q", p.c)
	}
	p.advance(end)
	return p.src[start:end]
}

// parenthesized returns the text between the next parenthesis and its match.
func (p *parser) parenthesized() string {
	start, open := p.pos, 0
	for i := start; i < len(p.src) && p.c == '('; i++ {
		switch p.src[i] {
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				p.advance(i + 1)
				return p.src[start+1 : i]
			}
		}
	}
	p.expected("text in parentheses")
	return ""
}

// nest counts a level of recursion, which the caller ends with p.depth--.
func (p *parser) nest() {
	if p.depth++; p.depth > ir.MaxNesting {
		p.fail("the input is nested more than %d levels deep", ir.MaxNesting)
	}
}

// offset returns p.pos. Unlike the field, a call is evaluated before the calls that follow it in a statement.
func (p *parser) offset() int { return p.pos }

func (p *parser) here() ir.Pos { return ir.Pos(p.pos + 1) }

func (p *parser) fail(format string, args ...any) { p.failAt(p.pos, format, args...) }

func (p *parser) failAt(pos int, format string, args ...any) {
	panic(p.Errorf(ir.Pos(pos+1), format, p.types.Spelled(args)...))
}

func (p *parser) expected(what string) {
	if p.wordEnd(p.pos) == len(p.src) {
		p.fail("the file ends where %s is expected: it may be truncated", what)
	}
	p.fail("expected %s, found %q", what, p.src[p.pos:min(p.wordEnd(p.pos+1), p.pos+40)])
}
