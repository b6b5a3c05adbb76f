package ir

import (
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

// A Layout is the part of LLVM's data layout in which GPU targets differ. All are little-endian, and align
// vectors and floats to their size. The zero Layout is LLVM's default.
type Layout struct {
	AllocaSpace Space
	pointerBits [10]uint16 // by space; 0 stands for 64
	intAlign    uint64     // the most that an integer is aligned to; 0 stands for 4
}

// ParseLayout reads a data layout string (LangRef, "Data Layout").
func ParseLayout(text string) Layout {
	var l Layout
	for spec := range strings.SplitSeq(text, "-") {
		head, rest, _ := strings.Cut(spec, ":")
		first, _, _ := strings.Cut(rest, ":")
		size, _ := strconv.ParseUint(first, 10, 16)
		if head == "" {
			continue
		}
		number, _ := strconv.ParseUint(head[1:], 10, 24)
		switch {
		case head[0] == 'p' && number < uint64(len(l.pointerBits)):
			l.pointerBits[number] = uint16(size)
		case head[0] == 'A':
			l.AllocaSpace = Space(number)
		case head[0] == 'i' && number == size && size&(size-1) == 0:
			l.intAlign = max(l.intAlign, size/8)
		}
	}
	return l
}

// VendorLayout returns the data layout string of a vendor's compute target, as LLVM 22 has it.
func VendorLayout(v target.Vendor) string {
	switch v {
	case target.AMD:
		return "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-" +
			"p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-" +
			"n32:64-S32-A5-G1-ni:7:8:9"
	case target.NVIDIA:
		return "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
	}
	return ""
}

// PointerBits returns the width of pointers into a space.
func (l *Layout) PointerBits(s Space) int {
	if int(s) < len(l.pointerBits) && l.pointerBits[s] != 0 {
		return int(l.pointerBits[s])
	}
	return 64
}

func (l *Layout) maxIntAlign() uint64 { return max(l.intAlign, 4) }
