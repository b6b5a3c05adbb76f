package cuda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/run"
)

// Launch runs a kernel and waits for it. Of the Stats it sets Nanoseconds: the kernel's time between two
// events, without the copies. A kernel cannot be stopped: if the context ends first, it runs on, and
// keeps its buffers until the Device is closed.
func (m *Module) Launch(ctx context.Context, launch run.Launch) (stats run.Stats, err error) {
	if launch.Debugger != nil {
		return stats, errors.New("a launch on a card cannot have a debugger")
	}
	j := &job{Launch: exec.Launch{
		Kernel: launch.Kernel, SharedBytes: launch.SharedBytes,
		Grid: exec.Dim(launch.Grid).Filled(), Block: exec.Dim(launch.Block).Filled(),
	}}
	buffers := mirrorsOf(launch.Args)
	defer func() {
		if !j.isRunning { // freeing would wait for the kernel
			buffers.free()
		}
	}()
	if err := buffers.upload(m.device); err != nil {
		return stats, err
	}
	if err := m.bind(j, launch.Args, buffers); err != nil {
		return stats, err
	}
	if err := m.run(ctx, j); err != nil {
		return stats, err
	}
	return run.Stats{Nanoseconds: uint64(float64(j.milliseconds) * 1e6)}, buffers.download()
}

// A job is a launch as the driver takes it.
type job struct {
	exec.Launch
	params       []unsafe.Pointer // to the bytes of each argument
	isRunning    bool
	milliseconds float32
}

// bind checks the arguments, which the driver would read blindly.
func (m *Module) bind(j *job, args []run.Arg, buffers mirrors) error {
	for i, arg := range args {
		data, isBuffer := arg.Data()
		if isBuffer {
			data = buffers.pointerTo(data)
		} else if data == nil {
			return fmt.Errorf("argument %d: a card takes no pointer to local memory; use dynamic shared memory", i)
		}
		j.Args, j.params = append(j.Args, exec.Arg{Data: data}), append(j.params, unsafe.Pointer(unsafe.SliceData(data)))
	}
	kernel, err := m.outline.Kernel(&j.Launch)
	if err != nil {
		return err
	}
	for i := range kernel.Params {
		kernel.Params[i].Kind = exec.Value
	}
	j.Kernel, kernel.SharedLimit = kernel.Name, exec.MaxSharedBytes
	_, err = j.Bind(&kernel, nil)
	return err
}

func (m *Module) run(ctx context.Context, j *job) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.handle == 0 {
		return errors.New("the module is closed")
	}
	return m.device.within(func() error { return m.device.driver.run(ctx, m.handle, j) })
}

func (d *driver) run(ctx context.Context, module handle, j *job) error {
	var function, start, end handle
	defer func() {
		for _, event := range []handle{start, end} {
			if event != 0 {
				d.eventDestroy(event)
			}
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	doing := "run @" + j.Kernel
	for _, step := range []func() status{
		func() status { return d.moduleFunction(&function, module, j.Kernel) },
		func() status { return d.functionAttribute(function, attributeDynamicShared, int32(j.SharedBytes)) },
		func() status { return d.eventCreate(&start, 0) },
		func() status { return d.eventCreate(&end, 0) },
		func() status { return d.eventRecord(start, 0) },
		func() status {
			return d.launch(function, j.Grid[0], j.Grid[1], j.Grid[2], j.Block[0], j.Block[1], j.Block[2], j.SharedBytes, 0, unsafe.SliceData(j.params), nil)
		},
		func() status { return d.eventRecord(end, 0) },
	} {
		if err := d.check(step(), doing); err != nil {
			return err
		}
	}
	outcome := d.wait(ctx, end)
	if j.isRunning = outcome == notReady; j.isRunning {
		return ctx.Err()
	}
	if outcome == success { // a query does not flush what the kernel has printed (CUDA C++ Programming Guide, "Formatted Output")
		outcome = cmp.Or(d.eventSynchronize(end), d.eventElapsed(&j.milliseconds, start, end))
	}
	return d.check(outcome, doing)
}

// wait polls until the event has happened or the context is done, since the driver's own waits cannot be interrupted.
func (d *driver) wait(ctx context.Context, event handle) status {
	for pause := time.Microsecond; ; pause = min(2*pause, time.Millisecond) {
		if s := d.eventQuery(event); s != notReady || ctx.Err() != nil {
			return s
		}
		time.Sleep(pause)
	}
}
