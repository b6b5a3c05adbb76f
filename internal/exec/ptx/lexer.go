package ptx

import (
	"math"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

const byteOrderMark = "\ufeff"

// A lexer stands at a token: a word, a directive, a number, a string, one other character, or "" at the end.
// An opcode with its modifiers is one word.
type lexer struct {
	source     *ir.Source
	token      string
	start, end int
	within     string // the function, for errors
}

func (l *lexer) pos() ir.Pos { return ir.Pos(l.start + 1) }

func (l *lexer) failAt(pos ir.Pos, format string, args ...any) {
	err := l.source.Errorf(pos, format, args...)
	err.Func = l.within
	panic(err)
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.pos(), format, args...) }

func (l *lexer) unexpected(want string) {
	if l.token == "" {
		l.fail("expected %s, but the text ends", want)
	}
	l.fail("expected %s, not %.40q", want, l.token)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameStart(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c == '%'
}

// skipPast moves to the end of the next closer, or of the text.
func (l *lexer) skipPast(closer string) {
	_, rest, _ := strings.Cut(l.source.Text[l.end:], closer)
	l.end = len(l.source.Text) - len(rest)
}

func (l *lexer) skipSpace() {
	for text := l.source.Text; l.end < len(text); {
		switch {
		case text[l.end] <= ' ':
			l.end++
		case strings.HasPrefix(text[l.end:], "//"):
			l.skipPast("\n")
		case strings.HasPrefix(text[l.end:], "/*"):
			l.skipPast("*/")
		default:
			return
		}
	}
}

// next returns the token and moves to the one after it.
func (l *lexer) next() (token string) {
	l.skipSpace()
	token, text := l.token, l.source.Text
	if l.start = l.end; l.end < len(text) {
		first := text[l.start]
		if l.end++; first == '"' {
			l.skipPast(`"`)
		}
		for (first == '.' || isDigit(first) || isNameStart(first)) && l.end < len(text) && l.continues(first, text[l.end]) {
			l.end++
		}
	}
	l.token = text[l.start:l.end]
	return token
}

func (l *lexer) continues(first, c byte) bool {
	switch text := l.source.Text; c {
	case '.':
		return first != '.'
	case ':':
		return text[l.end-1] == ':' || strings.HasPrefix(text[l.end:], "::")
	case '+', '-': // of a decimal exponent
		return isDigit(first) && text[l.end-1]|0x20 == 'e' && strings.Trim(text[l.start:l.end-1], "0123456789.") == ""
	}
	return isDigit(c) || isNameStart(c)
}

func (l *lexer) accept(token string) bool {
	found := l.token == token
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		l.unexpected(strconv.Quote(token))
	}
}

// list reads items with commas between them, and then the closer.
func (l *lexer) list(closer string, item func()) {
	for more := l.token != closer; more; more = l.accept(",") {
		item()
	}
	l.expect(closer)
}

func (l *lexer) skipLine() {
	l.end = l.start
	l.skipPast("\n")
	l.next()
}

func (l *lexer) skipThrough(closer string) {
	for l.token != "" && l.token != closer {
		l.next()
	}
	l.expect(closer)
}

func (l *lexer) atName() bool {
	return l.token != "" && isNameStart(l.token[0]) && l.token != "WARP_SZ"
}

func (l *lexer) name() string {
	if !l.atName() {
		l.unexpected("a name")
	}
	return l.next()
}

// A number is an integer, or the bits of a float.
type number struct {
	bits   uint64
	format softfloat.Format // 0 for an integer
}

// as returns the number's bits in a type.
func (n number) as(t typ) uint64 {
	switch {
	case t.kind != float || t.bits < 32 || t.count > 1 || t.format() == n.format:
		return n.bits
	case n.format == 0:
		return t.format().FromInt(int64(n.bits))
	}
	return t.format().Convert(n.bits, n.format)
}

// number reads a literal, or a sum of products of integers.
func (l *lexer) number() (sum number) {
	for more := true; more; more = sum.format == 0 && (l.accept("+") || l.token == "-") {
		term := l.literal()
		for term.format == 0 && l.accept("*") {
			term.bits *= l.literal().bits
		}
		sum = number{sum.bits + term.bits, term.format}
	}
	return sum
}

// count reads an integer from 0 to most.
func (l *lexer) count(most uint64) uint64 {
	pos, n := l.pos(), l.number()
	if n.format != 0 || n.bits > most {
		l.failAt(pos, "expected an integer from 0 to %d", most)
	}
	return n.bits
}

func (l *lexer) literal() (n number) {
	negative := l.accept("-")
	var err error
	switch text := strings.ToLower(l.token); {
	case text == "warp_sz":
		n.bits = warpSize
	case len(text) == 10 && text[:2] == "0f", len(text) == 18 && text[:2] == "0d":
		n.format = typ{kind: float, bits: 4 * (len(text) - 2)}.format()
		n.bits, err = strconv.ParseUint(text[2:], 16, 64)
	case strings.ContainsAny(text, ".e") && !strings.HasPrefix(text, "0x"):
		var x float64
		x, err = strconv.ParseFloat(text, 64)
		n = number{math.Float64bits(x), softfloat.Double}
	default:
		n.bits, err = strconv.ParseUint(strings.TrimSuffix(text, "u"), 0, 64)
	}
	if err != nil {
		l.unexpected("a number")
	}
	if l.next(); negative && n.format != 0 {
		n.bits ^= n.format.SignBit()
	} else if negative {
		n.bits = -n.bits
	}
	return n
}
