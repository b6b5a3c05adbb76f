package exec

import "fmt"

// A Halt unwinds an executor from the depths of an instruction, by a panic. It is a fault unless Err is nil.
type Halt struct {
	Lane int
	Err  error
}

// WholeWave is the Lane of a Halt for which no single lane is to blame.
const WholeWave = -1

// LaneAmong returns the lane to name in a Fault.
func (h Halt) LaneAmong(active Mask) int {
	if h.Lane == WholeWave {
		return active.First()
	}
	return h.Lane
}

// Fail halts with a message.
func Fail(lane int, format string, args ...any) { panic(Halt{lane, fmt.Errorf(format, args...)}) }

// Check halts if there is an error.
func Check(lane int, err error) {
	if err != nil {
		panic(Halt{lane, err})
	}
}

// Catch runs fn, and returns the Halt that ended it, if one did.
func Catch(fn func()) (h Halt) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Halt:
			h = r
		default:
			panic(r)
		}
	}()
	fn()
	return Halt{}
}
