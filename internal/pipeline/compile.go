package pipeline

import "fmt"

// A Format is a kind of output.
type Format uint8

// The formats. For NVIDIA they are all PTX.
const (
	Loadable Format = iota
	Relocatable
	Assembly
)

// Compile takes the module all the way to the chip's code. It uses the module up.
func (j *Job) Compile(format Format) ([]byte, error) {
	j.compiling = true
	if err := j.run(j.plan(optimization, lowering)); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("no back end for %s", j.Chip.Name)
}
