package interp

import (
	"context"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Touch is one thread's access to memory.
type Touch struct {
	Instruction   *ir.Value
	Space         exec.Space   // never Generic
	Region        *exec.Region // of global memory
	Address, Size uint64
	Access        exec.Access
	Group         exec.Dim
	Thread        int // within the group
}

// Watch is RunAs with a function that sees each access before it is made. Those of inline PTX it does not see.
func Watch(ctx context.Context, module *ir.Module, launch exec.Launch, chip *target.Chip, watcher func(Touch)) (exec.Stats, error) {
	return (&machine{module: module, launch: &launch, chip: chip, watcher: watcher}).run(ctx)
}

func (w *wave) report(space exec.Space, lane int, address, size uint64, access exec.Access) {
	if space == exec.Generic {
		space = exec.SpaceOf(address)
		address -= space.Aperture()
	}
	touch := Touch{w.current, space, nil, address, size, access, w.group, w.firstThread + lane}
	if space == exec.Global {
		touch.Region = w.memory.Near(address)
	}
	w.watcher(touch)
}
