package exec

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// An ArgKind says how an argument is passed.
type ArgKind uint8

// The kinds of argument.
const (
	Value  ArgKind = iota // its bytes are copied
	Buffer                // a pointer to global memory
	Local                 // a pointer to shared memory
)

func (k ArgKind) String() string { return [...]string{"a value", "a buffer", "local memory"}[k] }

// An Arg is an argument of a launch.
type Arg struct {
	Kind ArgKind
	Data []byte // a Value, little-endian; or a Buffer, which the kernel reads and writes in place
	Size uint32 // of Local memory
}

// A Param is a parameter of a kernel.
type Param struct {
	Name         string // may be empty
	Kind         ArgKind
	Offset, Size uint32 // in the argument segment
	PointeeAlign uint32 // of Local memory; zero if it is not known
}

// A Kernel is what a launch must know of an entry point.
type Kernel struct {
	Name         string
	Params       []Param
	Block        Dim    // the size that it requires, or zero
	MaxBlockSize uint32 // or zero
	SharedBytes  uint32 // its own shared memory, padded so that dynamic memory can follow
	SharedLimit  uint32 // the most that the chip has for a work-group
	PrivateBytes uint32 // for each thread
}

// AddParam appends a parameter at the next offset that has the alignment.
func (k *Kernel) AddParam(p Param, align uint32) {
	p.Offset = uint32(AlignUp(k.paramBytes(), uint64(align)))
	k.Params = append(k.Params, p)
}

func (k *Kernel) paramBytes() (end uint64) {
	for _, p := range k.Params {
		end = max(end, uint64(p.Offset)+uint64(p.Size))
	}
	return end
}

// A Binding is the arguments of a launch as the kernel sees them.
type Binding struct {
	Params      []byte // each at its Offset
	SharedBytes uint32 // for a work-group: the kernel's own, then the dynamic memory, then the Local arguments
}

// maxParamBytes bounds what a damaged program can make a launch allocate.
const maxParamBytes = 1 << 20

// Bind checks the launch against the kernel, maps its buffers into memory and lays its arguments out.
func (l *Launch) Bind(k *Kernel, m *Memory) (Binding, error) {
	b, err := l.bind(k, m)
	if err != nil {
		return Binding{}, fmt.Errorf("cannot launch @%s: %w", k.Name, err)
	}
	return b, nil
}

func (l *Launch) bind(k *Kernel, m *Memory) (Binding, error) {
	switch err := l.checkShape(k); {
	case err != nil:
		return Binding{}, err
	case len(l.Args) != len(k.Params):
		return Binding{}, fmt.Errorf("it takes %d arguments, not %d", len(k.Params), len(l.Args))
	case k.paramBytes() > maxParamBytes:
		return Binding{}, fmt.Errorf("its arguments take %d bytes; the limit is %d", k.paramBytes(), maxParamBytes)
	case k.PrivateBytes > MaxPrivateBytes:
		return Binding{}, fmt.Errorf("it needs %d bytes of private memory for each thread; the limit is %d", k.PrivateBytes, MaxPrivateBytes)
	}
	params := make([]byte, k.paramBytes())
	shared := uint64(k.SharedBytes) + uint64(l.SharedBytes)
	for i, p := range k.Params {
		arg, name := l.Args[i], fmt.Sprintf("argument %d", i)
		if p.Name != "" {
			name += " (" + p.Name + ")"
		}
		if err := p.accepts(arg); err != nil {
			return Binding{}, fmt.Errorf("%s %w", name, err)
		}
		data := arg.Data
		switch arg.Kind {
		case Buffer:
			address, err := m.Map(name, arg.Data, ReadWrite)
			if err != nil {
				return Binding{}, err
			}
			data = binary.LittleEndian.AppendUint64(nil, address)
		case Local:
			const widestAccess = 16
			shared = AlignUp(shared, uint64(max(p.PointeeAlign, widestAccess)))
			data = binary.LittleEndian.AppendUint64(nil, shared)
			shared += uint64(arg.Size)
		}
		copy(params[p.Offset:][:p.Size], data)
	}
	if shared > uint64(k.SharedLimit) {
		return Binding{}, fmt.Errorf("it needs %d bytes of shared memory; the limit is %d", shared, k.SharedLimit)
	}
	return Binding{params, uint32(shared)}, nil
}

// accepts checks an argument. A null pointer may be given as a value.
func (p Param) accepts(arg Arg) error {
	isNull := arg.Kind == Value && slices.Equal(arg.Data, make([]byte, p.Size))
	switch {
	case p.Kind == Buffer && isNull:
		return nil
	case arg.Kind != p.Kind:
		return fmt.Errorf("must be %v, not %v", p.Kind, arg.Kind)
	case arg.Kind == Value && len(arg.Data) != int(p.Size):
		return fmt.Errorf("must have %d bytes, not %d", p.Size, len(arg.Data))
	}
	return nil
}

// AlignUp rounds n up to a multiple of align, where 0 counts as 1.
func AlignUp(n, align uint64) uint64 {
	align = max(align, 1)
	return (n + align - 1) / align * align
}
