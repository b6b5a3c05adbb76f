package exec

import (
	"encoding/binary"
	"strings"
	"testing"
)

func TestBindRefuses(t *testing.T) {
	k := &Kernel{Name: "k", MaxBlockSize: 256, SharedBytes: 4, SharedLimit: 100}
	k.AddParam(Param{Name: "n", Size: 4}, 4)
	k.AddParam(Param{Kind: Buffer, Size: 8}, 8)
	k.AddParam(Param{Kind: Local, Size: 4}, 4)
	for want, change := range map[string]func(*Launch){
		"takes 3 arguments, not 2":                 func(l *Launch) { l.Args = l.Args[:2] },
		"argument 0 (n) must have 4 bytes, not 8":  func(l *Launch) { l.Args[0].Data = make([]byte, 8) },
		"argument 1 must be a buffer, not a value": func(l *Launch) { l.Args[1] = Arg{Data: []byte{7: 1}} },
		"needs 101 bytes of shared memory":         func(l *Launch) { l.Args[2].Size = 85 },
		"more than the 256 threads":                func(l *Launch) { l.Block[1] = 5 },
		"is empty":                                 func(l *Launch) { l.Grid[2] = 0 },
		"does not fit in 32 bits":                  func(l *Launch) { l.Grid[0] = 1 << 26 },
	} {
		l := Launch{Grid: Dim{1, 1, 1}, Block: Dim{64, 1, 1}, Args: []Arg{{Data: make([]byte, 4)}, {Kind: Buffer}, {Kind: Local, Size: 84}}}
		if _, err := l.Bind(k, new(Memory)); err != nil {
			t.Fatal(err)
		}
		change(&l)
		if _, err := l.Bind(k, new(Memory)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The offsets are those that LLVM's metadata gives, and those of the HSA specification.
func TestDispatchLayout(t *testing.T) {
	var m Memory
	k := &Kernel{Params: []Param{{Size: 1}}, SharedBytes: 8, SharedLimit: 100}
	l := Launch{Grid: Dim{2, 3, 1}, Block: Dim{4, 5, 1}, SharedBytes: 6, Args: []Arg{{Data: []byte{9}}}}
	d, err := l.Dispatch(k, &m, 5)
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[uint64]uint32{
		d.Kernarg: 9, d.Kernarg + 8: 2, d.Hidden + 4: 3, d.Hidden + 12: 5<<16 | 4, d.Hidden + 64: 2, d.Hidden + 120: 6,
		d.Hidden + 192: 2 << 16, d.Hidden + 196: 1 << 16, d.Hidden + 200: uint32(d.Queue), d.Hidden + 252: 0,
		d.Packet + 4: 5<<16 | 4, d.Packet + 16: 15, d.Packet + 28: 14, d.Packet + 40: uint32(d.Kernarg), d.Queue + 64: 1 << 16,
	} {
		if got := binary.LittleEndian.Uint32(m.Bytes(address, 4, Read)); got != want {
			t.Errorf("%s+%d is %#x, want %#x", m.Near(address).Name, address-m.Near(address).Base, got, want)
		}
	}
}

func TestMemory(t *testing.T) {
	var m Memory
	data := make([]byte, 1000)
	base, _ := m.Map("a", data, ReadWrite)
	again, _ := m.Map("b", data, ReadWrite)
	constant, _ := m.Alloc("c", 4, 4096, Read)
	if again != base || base%256 != 0 || constant.Base%4096 != 0 || base>>32 == (base+999)>>32 {
		t.Errorf("misplaced: %#x, %#x, %#x", base, again, constant.Base)
	}
	if m.Bytes(base+996, 4, ReadWrite) == nil || m.Bytes(constant.Base, 4, Read) == nil {
		t.Error("an access in bounds is refused")
	}
	for address, want := range map[uint64]string{
		base + 997: "at offset 997 of a", base - 1: "at offset -1 of a", 0: "no buffer", constant.Base: "read-only", SharedAperture: "no buffer",
	} {
		if err := m.Refusal(address, 4, ReadWrite); m.Bytes(address, 4, ReadWrite) != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := m.Alloc("d", MaxMemory, 1, Read); err == nil {
		t.Error("the limit on memory does not hold")
	}
}
