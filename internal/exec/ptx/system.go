package ptx

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/exec"
)

// SystemCall runs a function that the driver provides (PTX Writer's Guide to Interoperability, "System Calls").
func (w *Warp) SystemCall(name string, lane int, args []uint64) uint64 {
	switch {
	case name == "vprintf" && len(args) == 2:
		p := printer{Warp: w, lane: lane, next: args[1]}
		if text := p.format(w.text(lane, args[0])); w.Launch.Output != nil {
			_, err := io.WriteString(w.Launch.Output, text)
			exec.Check(lane, err)
		}
		return p.taken
	case name == "__assertfail" && len(args) == 5:
		exec.Fail(lane, "%s:%d: %s: the assertion %s failed", w.text(lane, args[1]), uint32(args[2]), w.text(lane, args[3]), w.text(lane, args[0]))
	}
	exec.Fail(lane, "call of %s, which is not defined; link the library that has it", name)
	return 0
}

func (w *Warp) peek(lane int, address, size uint64) uint64 {
	data, err := w.view.Bytes(exec.Generic, lane, address, size, size, exec.Read)
	exec.Check(lane, err)
	return exec.GetUint(data)
}

// text reads a C string.
func (w *Warp) text(lane int, address uint64) string {
	if address == 0 {
		return "(null)"
	}
	var s []byte
	for ; w.peek(lane, address, 1) != 0; address++ {
		s = append(s, byte(w.peek(lane, address, 1)))
	}
	return string(s)
}

// A printer is C's printf, with its arguments in memory, each aligned to its size.
type printer struct {
	*Warp
	lane        int
	next, taken uint64
}

func (p *printer) argument(size uint64) uint64 {
	p.next, p.taken = exec.AlignUp(p.next, size)+size, p.taken+1
	return p.peek(p.lane, p.next-size, size)
}

func (p *printer) format(format string) string {
	var out strings.Builder
	for {
		literal, rest, _ := strings.Cut(format, "%")
		out.WriteString(literal)
		afterOptions := strings.TrimLeft(rest, "+-# 0123456789.*")
		afterLength := strings.TrimLeft(afterOptions, "hlzjt")
		if afterLength == "" {
			return out.String()
		}
		options := rest[:len(rest)-len(afterOptions)]
		for strings.Contains(options, "*") {
			options = strings.Replace(options, "*", strconv.Itoa(int(int32(p.argument(4)))), 1)
		}
		out.WriteString(p.convert("%"+options, afterOptions[:len(afterOptions)-len(afterLength)], afterLength[0]))
		format = afterLength[1:]
	}
}

// convert does one conversion with Go's verbs, which take C's flags.
func (p *printer) convert(options, length string, verb byte) string {
	integer := func(k kind) uint64 {
		t := typ{k, 32 >> min(strings.Count(length, "h"), 2), 1}
		if strings.Trim(length, "h") != "" {
			t.bits = 64
		}
		return t.extend(p.argument(max(t.bytes(), 4)) & t.mask())
	}
	width, _, hasPrecision := strings.Cut(options, ".")
	switch verb {
	case 'd', 'i':
		return fmt.Sprintf(options+"d", int64(integer(signed)))
	case 'u', 'o', 'x', 'X':
		return fmt.Sprintf(options+string(choose(verb == 'u', 'd', verb)), integer(unsigned))
	case 'c':
		return fmt.Sprintf(width+"s", []byte{byte(p.argument(4))})
	case 's':
		return fmt.Sprintf(options+"s", p.text(p.lane, p.argument(8)))
	case 'p':
		return fmt.Sprintf(width+"s", fmt.Sprintf("%#x", p.argument(8)))
	case 'f', 'F', 'e', 'E', 'g', 'G':
		x := math.Float64frombits(p.argument(8))
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Sprintf(width+"s", strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+")))
		}
		return fmt.Sprintf(options+choose(hasPrecision, "", ".6")+string(verb), x)
	case 'a':
		return fmt.Sprintf(options+"x", math.Float64frombits(p.argument(8)))
	}
	return string(verb)
}
