package cuda

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/simtc/simtc/run"
)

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
