package run

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/recipe"
	"github.com/simtc/simtc/kernel"
)

// A Device is where kernels run: an [Emulator], or a card from the package cuda. It is safe for concurrent use.
type Device interface {
	// Chip returns what to compile for, as simtc.Options.Chip.
	Chip() string

	// Load takes the Code of a simtc.Program, or the like from another compiler.
	Load(code []byte) (Module, error)

	// Close gives the device up. Its modules must not be used afterwards.
	Close() error
}

// An Emulator is the [Device] that stands in for the chip of that name: Emulator("gfx900").
type Emulator string

// Chip returns the name.
func (e Emulator) Chip() string { return string(e) }

// Close does nothing.
func (Emulator) Close() error { return nil }

// Load is [Emulate], but refuses code for another chip. PTX is not tied to one.
func (e Emulator) Load(code []byte) (Module, error) {
	module, err := Emulate("the program", code)
	if err != nil {
		return nil, err
	}
	chip, _, _ := strings.Cut(string(e), ":")
	if bothPTX := strings.HasPrefix(chip, "sm_") && strings.HasPrefix(module.Chip(), "sm_"); chip != module.Chip() && !bothPTX {
		return nil, fmt.Errorf("the program is compiled for %s, not %s", module.Chip(), chip)
	}
	return module, nil
}

// Build compiles a kernel for a device, and loads it there. Its launches also check the Go type of each argument.
func Build(ctx context.Context, device Device, b *kernel.Builder) (Module, error) {
	program, err := simtc.CompileKernel(ctx, b, simtc.Options{Chip: device.Chip()})
	if err != nil {
		return nil, err
	}
	module, err := device.Load(program.Code)
	if err != nil {
		return nil, err
	}
	return &typedModule{module, (*recipe.Kernel)(b).Params()}, nil
}

// A typedModule knows more of its parameters than their sizes, which is all that compiled code tells.
type typedModule struct {
	Module
	params []recipe.Param
}

func (m *typedModule) Launch(ctx context.Context, launch Launch) (Stats, error) {
	for i, arg := range launch.Args[:min(len(launch.Args), len(m.params))] {
		param := m.params[i]
		if _, isBuffer := arg.Data(); arg.number != reflect.Invalid && (arg.number != param.Number || isBuffer != param.IsBuffer) {
			return Stats{}, fmt.Errorf("argument %d (%s) must be %s, not %s", i, param.Name, goType(param.Number, param.IsBuffer), goType(arg.number, isBuffer))
		}
	}
	return m.Module.Launch(ctx, launch)
}

func goType(number reflect.Kind, isBuffer bool) string {
	if isBuffer {
		return "[]" + number.String()
	}
	return number.String()
}
