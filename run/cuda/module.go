package cuda

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/run"
)

// A Module is PTX that the driver has compiled. Its variables keep their values from launch to launch.
type Module struct {
	Log string // of the driver's compiler: warnings, and the registers of each kernel

	device  *Device
	handle  handle
	outline *ptx.Program
	mutex   sync.Mutex // a launch sets an attribute of its kernel
}

// Load has the driver compile PTX, and returns a [*Module]. If it refuses, the [Error] holds its log.
func (d *Device) Load(program []byte) (run.Module, error) {
	if !ptx.IsPTX(program) {
		return nil, errors.New("only PTX runs on an NVIDIA card")
	}
	const logBytes = 64 << 10
	notes, complaints, image := new([logBytes + 1]byte), new([logBytes + 1]byte), append(slices.Clip(program), 0)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(notes)
	pinner.Pin(complaints)
	options := []int32{optionInfoLog, optionInfoLogSize, optionErrorLog, optionErrorLogSize, optionVerbose}
	values := []uintptr{uintptr(unsafe.Pointer(notes)), logBytes, uintptr(unsafe.Pointer(complaints)), logBytes, 1}

	m := &Module{device: d}
	err := d.call("compile the PTX", func() status {
		return d.driver.moduleLoad(&m.handle, &image[0], uint32(len(options)), &options[0], &values[0])
	})
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Log = strings.TrimSpace(goString(&complaints[0]))
	}
	if err != nil {
		return nil, err
	}
	m.Log = strings.TrimSpace(goString(&notes[0]))
	if m.outline, err = ptx.LoadOutline("PTX", program); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Chip returns the chip that the PTX is written for.
func (m *Module) Chip() string { return m.outline.Target }

// Close unloads the module.
func (m *Module) Close() error {
	module := m.handle
	if m.handle = 0; module == 0 {
		return nil
	}
	return m.device.call("unload the module", func() status { return m.device.driver.moduleUnload(module) })
}

// Launch runs a kernel and waits for it. Of the Stats it sets Nanoseconds: the kernel's time between two
// events, without the copies. A kernel cannot be stopped: if the context ends first, it runs on, and
// keeps its buffers until the Device is closed.
func (m *Module) Launch(ctx context.Context, launch run.Launch) (stats run.Stats, err error) {
	if launch.Debugger != nil {
		return stats, errors.New("a launch on a card cannot have a debugger")
	}
	l := exec.Launch{
		Kernel: launch.Kernel, SharedBytes: launch.SharedBytes,
		Grid: exec.Dim(launch.Grid).Filled(), Block: exec.Dim(launch.Block).Filled(),
	}
	type upload struct {
		*Memory
		buffer run.Arg
	}
	var uploads []upload
	defer func() {
		for _, u := range uploads {
			if err == nil {
				err = errors.Join(u.CopyTo(u.buffer), u.Close())
			} else if !errors.Is(err, ctx.Err()) { // freeing would wait for the kernel
				_ = u.Close() // after a fault this can only repeat the error
			}
		}
	}()
	for i, arg := range launch.Args {
		data, isBuffer := arg.Data()
		if isBuffer {
			at := slices.IndexFunc(uploads, func(u upload) bool { return isSameBuffer(u.buffer, arg) })
			if at < 0 {
				memory, err := m.device.Upload(arg)
				if err != nil {
					return stats, err
				}
				at, uploads = len(uploads), append(uploads, upload{memory, arg})
			}
			data, _ = uploads[at].Arg().Data()
		} else if data == nil {
			return stats, fmt.Errorf("argument %d: a card takes no pointer to local memory; use dynamic shared memory", i)
		}
		l.Args = append(l.Args, exec.Arg{Data: data})
	}
	kernel, params, err := m.bind(&l)
	if err != nil {
		return stats, err
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	err = m.device.within(func() (err error) {
		stats.Nanoseconds, err = m.run(ctx, kernel, &l, params)
		return err
	})
	return stats, err
}

func isSameBuffer(a, b run.Arg) bool {
	x, _ := a.Data()
	y, _ := b.Data()
	return len(x) == len(y) && unsafe.SliceData(x) == unsafe.SliceData(y)
}

// bind checks the arguments, which the driver would read blindly, and returns a pointer to each.
func (m *Module) bind(l *exec.Launch) (name string, params []unsafe.Pointer, err error) {
	kernel, err := m.outline.Kernel(l)
	if err != nil {
		return "", nil, err
	}
	for i := range kernel.Params {
		kernel.Params[i].Kind = exec.Value
	}
	kernel.SharedLimit = exec.MaxSharedBytes
	if _, err := l.Bind(&kernel, nil); err != nil {
		return "", nil, err
	}
	for _, arg := range l.Args {
		params = append(params, unsafe.Pointer(unsafe.SliceData(arg.Data)))
	}
	return kernel.Name, params, nil
}

func (m *Module) run(ctx context.Context, name string, l *exec.Launch, params []unsafe.Pointer) (nanoseconds uint64, err error) {
	d := m.device.driver
	var function, start, end handle
	var milliseconds float32
	defer func() {
		for _, event := range []handle{start, end} {
			if event != 0 {
				d.eventDestroy(event)
			}
		}
	}()
	for _, step := range []func() status{
		func() status { return d.moduleFunction(&function, m.handle, name) },
		func() status { return d.functionAttribute(function, attributeDynamicShared, int32(l.SharedBytes)) },
		func() status { return d.eventCreate(&start, 0) },
		func() status { return d.eventCreate(&end, 0) },
		func() status { return d.eventRecord(start, 0) },
		func() status {
			return d.launch(function, l.Grid[0], l.Grid[1], l.Grid[2], l.Block[0], l.Block[1], l.Block[2], l.SharedBytes, 0, unsafe.SliceData(params), nil)
		},
		func() status { return d.eventRecord(end, 0) },
		func() status { return d.wait(ctx, end) },
		func() status { return d.eventElapsed(&milliseconds, start, end) },
	} {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if err := d.check(step(), "run @"+name); err != nil {
			return 0, err
		}
	}
	return uint64(float64(milliseconds) * 1e6), nil
}

// wait polls, since the driver's own waits cannot be interrupted.
func (d *driver) wait(ctx context.Context, event handle) status {
	for pause := time.Microsecond; ctx.Err() == nil; pause = min(2*pause, time.Millisecond) {
		if s := d.eventQuery(event); s != notReady {
			return s
		}
		time.Sleep(pause)
	}
	return success
}
