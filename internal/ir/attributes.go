package ir

import (
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

// MaxThreads is the size of the largest work-group on any chip.
const MaxThreads = 1024

// FlushesDenormals reports whether the function's arithmetic on a floating-point type treats denormals as zero.
func (f *Func) FlushesDenormals(t Type) bool {
	mode := f.Attrs.Value("denormal-fp-math")
	if own := f.Attrs.Value("denormal-fp-math-f32"); own != "" && t.Elem() == F32 {
		mode = own
	}
	return strings.HasPrefix(mode, "preserve-sign") || strings.HasPrefix(mode, "positive-zero")
}

// ImpliedChip returns the chip, with its wave size, that the attributes of the function name. If they name none,
// it has only a wave size.
func (f *Func) ImpliedChip() *target.Chip {
	chip := target.Lookup(f.Attrs.Value("target-cpu"))
	if chip == nil {
		chip = &target.Chip{WaveSize: 64}
	}
	switch features := f.Attrs.Value("target-features"); {
	case f.Module.Vendor == target.NVIDIA || strings.Contains(features, "+wavefrontsize32"):
		chip.WaveSize = 32
	case strings.Contains(features, "+wavefrontsize64"):
		chip.WaveSize = 64
	}
	return chip
}

// RequiredGroupSize returns the size that a kernel's work-groups must have, or zeros if it is free.
func (f *Func) RequiredGroupSize() (size [3]uint32) {
	required := f.Attachments.Get("reqd_work_group_size")
	if required == nil {
		return f.Attrs.dimensions("nvvm.reqntid")
	}
	for i := range size {
		n, _ := required.Bits(i)
		size[i] = uint32(n)
	}
	return size
}

// MaxGroupSize returns the most threads that a work-group can have when it runs the function.
func (f *Func) MaxGroupSize() uint32 {
	if size := f.RequiredGroupSize(); size[0]*size[1]*size[2] != 0 {
		return size[0] * size[1] * size[2]
	}
	if _, most := f.Attrs.Pair("amdgpu-flat-work-group-size"); most != 0 {
		return min(most, MaxThreads)
	}
	if size := f.Attrs.dimensions("nvvm.maxntid"); size[0]*size[1]*size[2] != 0 {
		return min(size[0]*size[1]*size[2], MaxThreads)
	}
	return MaxThreads
}

// dimensions returns the sizes in an attribute such as "key"="8,8", or zeros if it is missing.
func (as Attrs) dimensions(key string) (size [3]uint32) {
	rest := as.Value(key)
	if rest == "" {
		return size
	}
	for i := range size {
		var number string
		number, rest, _ = strings.Cut(rest, ",")
		n, _ := strconv.ParseUint(strings.TrimSpace(number), 10, 32)
		size[i] = uint32(min(max(n, 1), MaxThreads+1))
	}
	return size
}

// MaxThreadID returns the largest id that a thread can have along a dimension of its work-group.
func (f *Func) MaxThreadID(dimension int) uint32 {
	if n := f.RequiredGroupSize()[dimension]; n != 0 {
		return n - 1
	}
	return f.MaxGroupSize() - 1
}

// Pair returns the numbers of an attribute such as "key"="1,256". A missing one is 0.
func (as Attrs) Pair(key string) (first, second uint32) {
	a, b, _ := strings.Cut(as.Value(key), ",")
	number := func(s string) uint32 {
		if s == "" {
			return 0
		}
		n, _ := strconv.ParseUint(strings.TrimSpace(s), 10, 32)
		return uint32(n)
	}
	return number(a), number(b)
}

// A KernelArg is the place of a kernel's parameter in the segment of arguments.
type KernelArg struct {
	Offset, Size, Align uint64
	InPlace             bool // byref or byval: the segment holds the object, and the parameter is its address
}

// KernelArgs lays out a kernel's parameters, and returns where they end.
func (f *Func) KernelArgs() (args []KernelArg, end uint64) {
	types := &f.Module.Types
	args = make([]KernelArg, len(f.Params))
	for i, p := range f.Params {
		t, attrs := p.Type, f.Param(i)
		arg := KernelArg{}
		for _, a := range attrs {
			if a.Key == "byref" || a.Key == "byval" {
				t, arg.InPlace = a.Type, true
			}
		}
		arg.Size, arg.Align = types.SizeOf(t), types.AlignOf(t)
		if align := attrs.Get("align"); arg.InPlace && align != nil {
			arg.Align = align.Int
		}
		arg.Offset = AlignUp(end, arg.Align)
		args[i], end = arg, arg.Offset+arg.Size
	}
	return args, end
}

// OnStackAttr marks the parameters that the words of a byval argument have become for AMD. Each is passed on
// the stack, at a multiple of the attribute's number.
const OnStackAttr = "simtc-stack"
