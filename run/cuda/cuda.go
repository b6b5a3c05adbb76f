// Package cuda launches PTX on a real NVIDIA card. It needs only the driver: no cgo and no CUDA toolkit.
//
// A [Device] is a [run.Device], so code that launches kernels works with a card and with an emulator.
// Slices are then copied to the card and back at each launch; [Memory] stays there. Unlike an emulator, a card
// checks no bounds and has no step limit, and after a kernel's fault the driver refuses all further work.
//
// Importing this package links the C library dynamically. Programs that only compile do not need it.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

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
