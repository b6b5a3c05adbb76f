package cuda

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/simtc/simtc/run"
)

// A mirror is a run of the host's memory, and its copy on the card for one launch. Buffers that overlap lie in one
// mirror, so that they overlap there too, and none is copied back over what the kernel wrote through another.
type mirror struct {
	host []byte
	card *Memory
}

type mirrors []mirror

func startOf(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }
func endOf(data []byte) uintptr   { return startOf(data) + uintptr(len(data)) }

func mirrorsOf(args []run.Arg) (list mirrors) {
	var buffers [][]byte
	for _, arg := range args {
		if data, isBuffer := arg.Data(); isBuffer {
			buffers = append(buffers, data)
		}
	}
	slices.SortFunc(buffers, func(a, b []byte) int { return cmp.Compare(startOf(a), startOf(b)) })
	for _, data := range buffers {
		if len(list) == 0 || startOf(data) >= endOf(list[len(list)-1].host) {
			list = append(list, mirror{host: data})
		} else if host := &list[len(list)-1].host; endOf(data) > endOf(*host) {
			*host = unsafe.Slice(unsafe.SliceData(*host), endOf(data)-startOf(*host))
		}
	}
	return list
}

// pointerTo returns the bytes of a buffer's address on the card.
func (list mirrors) pointerTo(buffer []byte) []byte {
	m := list[slices.IndexFunc(list, func(m mirror) bool { return endOf(buffer) <= endOf(m.host) })]
	return binary.LittleEndian.AppendUint64(nil, m.card.address+uint64(startOf(buffer)-startOf(m.host)))
}

func (list mirrors) upload(d *Device) (err error) {
	for i := 0; i < len(list) && err == nil; i++ {
		list[i].card, err = d.Upload(run.Buffer(list[i].host))
	}
	return err
}

func (list mirrors) download() (err error) {
	for i := 0; i < len(list) && err == nil; i++ {
		err = list[i].card.CopyTo(run.Buffer(list[i].host))
	}
	return err
}

func (list mirrors) free() {
	for _, m := range list {
		if m.card != nil {
			_ = m.card.Close() // it can only repeat the error of a kernel that has faulted
		}
	}
}
