// Package cuda launches PTX on a real NVIDIA card. It needs only the driver: no cgo and no CUDA toolkit.
//
// A [Device] is a [run.Device], so code that launches kernels works with a card and with an emulator.
// Slices are then copied to the card and back at each launch; [Memory] stays there. Unlike an emulator, a card
// checks no bounds and has no step limit, and after a kernel's fault the driver refuses all further work.
//
// Importing this package links the C library dynamically. Programs that only compile do not need it.
package cuda

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/run"
)

var installedDriver = sync.OnceValues(func() (*driver, error) { return openDriver("libcuda.so.1") })

// A Device is a card. It is safe for concurrent use.
type Device struct {
	name, chip string
	driver     *driver
	id         int32
	mutex      sync.RWMutex // Close excludes all else
	context    handle
}

var _ run.Device = (*Device)(nil)

// Name returns the card's name, such as "NVIDIA H100 80GB HBM3".
func (d *Device) Name() string { return d.name }

// Chip returns the latest chip known to simtc whose PTX the card runs, or its own if it is older than all.
func (d *Device) Chip() string { return d.chip }

// OpenOr returns the first card or, if there is no driver or no card, another device: OpenOr(run.Emulator("sm_80")).
func OpenOr(other run.Device) (run.Device, error) {
	switch card, err := Open(0); {
	case errors.Is(err, ErrUnavailable):
		return other, nil
	case err != nil:
		return nil, err
	default:
		return card, nil
	}
}

// Open returns the nth card, counted from 0. Without a driver or that card, its error is [ErrUnavailable].
func Open(n int) (*Device, error) {
	driver, err := installedDriver()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return open(driver, n)
}

func open(driver *driver, n int) (*Device, error) {
	d := &Device{driver: driver}
	err := driver.check(driver.init(0), "start")
	if err == nil {
		err = driver.check(driver.deviceGet(&d.id, int32(n)), fmt.Sprint("find card ", n))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	var name [256]byte
	var major, minor int32
	described := max(driver.deviceName(&name[0], int32(len(name)-1), d.id),
		driver.deviceAttribute(&major, attributeMajor, d.id), driver.deviceAttribute(&minor, attributeMinor, d.id))
	if err := driver.check(described, "describe the card"); err != nil {
		return nil, err
	}
	d.name, d.chip = goString(&name[0]), fmt.Sprint("sm_", 10*major+minor)
	for _, chip := range target.Chips {
		if chip.Vendor == target.NVIDIA && chip.SM <= int(10*major+minor) {
			d.chip = chip.Name
		}
	}
	if err := driver.check(driver.contextRetain(&d.context, d.id), "open the card"); err != nil {
		return nil, err
	}
	return d, nil
}

// Close gives the card up. Its modules and memory must not be used afterwards.
func (d *Device) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.context == 0 {
		return nil
	}
	d.context = 0
	return d.driver.check(d.driver.contextRelease(d.id), "close the card")
}

// within runs fn in the card's context, which the driver binds to a thread.
func (d *Device) within(fn func() error) error {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if d.context == 0 {
		return errors.New("the card is closed")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.driver.check(d.driver.contextPush(d.context), "use the card"); err != nil {
		return err
	}
	defer d.driver.contextPop(new(handle))
	return fn()
}

// call is within for a single call of the driver.
func (d *Device) call(doing string, fn func() status) error {
	return d.within(func() error { return d.driver.check(fn(), doing) })
}

// Memory is a buffer on a card.
type Memory struct {
	device  *Device
	address uint64
	size    int
}

// Upload copies a [run.Buffer] to new memory on the card.
func (d *Device) Upload(buffer run.Arg) (*Memory, error) {
	data, _ := buffer.Data()
	m := &Memory{device: d, size: len(data)}
	err := d.call(fmt.Sprintf("allocate %d bytes", m.size), func() status { return d.driver.alloc(&m.address, uint64(max(m.size, 1))) })
	if err != nil {
		return nil, err
	}
	if err := m.CopyFrom(buffer); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Arg passes a pointer to the memory. Nothing is copied.
func (m *Memory) Arg() run.Arg { return run.Bytes(binary.LittleEndian.AppendUint64(nil, m.address)) }

// CopyFrom fills the start of the memory from a [run.Buffer].
func (m *Memory) CopyFrom(buffer run.Arg) error {
	return m.copy(buffer, "copy to the card", func(host *byte, n uint64) status { return m.device.driver.copyIn(m.address, host, n) })
}

// CopyTo fills a [run.Buffer] from the start of the memory.
func (m *Memory) CopyTo(buffer run.Arg) error {
	return m.copy(buffer, "copy from the card", func(host *byte, n uint64) status { return m.device.driver.copyOut(host, m.address, n) })
}

func (m *Memory) copy(buffer run.Arg, doing string, transfer func(host *byte, n uint64) status) error {
	switch data, isBuffer := buffer.Data(); {
	case !isBuffer:
		return fmt.Errorf("cannot %s: the argument is not a buffer", doing)
	case len(data) > m.size:
		return fmt.Errorf("cannot %s: the buffer has %d bytes, and the memory %d", doing, len(data), m.size)
	case len(data) > 0:
		return m.device.call(doing, func() status { return transfer(unsafe.SliceData(data), uint64(len(data))) })
	}
	return nil
}

// Close frees the memory.
func (m *Memory) Close() error {
	address := m.address
	if m.address, m.size = 0, 0; address == 0 {
		return nil
	}
	return m.device.call("free memory", func() status { return m.device.driver.free(address) })
}
