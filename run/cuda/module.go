package cuda

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/run"
)

// A Module is PTX that the driver has compiled. Its variables keep their values from launch to launch.
type Module struct {
	Log string // of the driver's compiler: warnings, and the registers of each kernel

	device  *Device
	outline *ptx.Program
	mutex   sync.Mutex // a launch sets an attribute of its kernel, and needs the handle to last
	handle  handle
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

// Close unloads the module, after any launch that is under way.
func (m *Module) Close() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	module := m.handle
	if m.handle = 0; module == 0 {
		return nil
	}
	return m.device.call("unload the module", func() status { return m.device.driver.moduleUnload(module) })
}
