package exec

import "fmt"

// A Fault is something that a kernel did and must not do.
type Fault struct {
	Place
	Group  Dim
	Thread Dim // within the work-group; for a fault of a whole wave, its first active thread
	Err    error
}

func (f *Fault) Error() string {
	return fmt.Sprintf("in @%s: %v\n\tat %s: %s\n\tin work-group %v, thread %v",
		f.Function, f.Err, f.Location, f.Instruction, f.Group, f.Thread)
}

func (f *Fault) Unwrap() error { return f.Err }
