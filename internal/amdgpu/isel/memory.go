package isel

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A transfer holds the loads and stores of one format, by size: a byte, two bytes, then one to four dwords.
type transfer struct {
	loads, stores [6]isa.Op
	signedLoads   [2]isa.Op
}

const oneDword = 2

var transfers = [...]transfer{
	isa.DS: {
		[6]isa.Op{isa.DsReadU8, isa.DsReadU16, isa.DsReadB32, isa.DsReadB64, isa.DsReadB96, isa.DsReadB128},
		[6]isa.Op{isa.DsWriteB8, isa.DsWriteB16, isa.DsWriteB32, isa.DsWriteB64, isa.DsWriteB96, isa.DsWriteB128},
		[2]isa.Op{isa.DsReadI8, isa.DsReadI16},
	},
	isa.FLAT: {
		[6]isa.Op{isa.FlatLoadUbyte, isa.FlatLoadUshort, isa.FlatLoadDword, isa.FlatLoadDwordx2, isa.FlatLoadDwordx3, isa.FlatLoadDwordx4},
		[6]isa.Op{isa.FlatStoreByte, isa.FlatStoreShort, isa.FlatStoreDword, isa.FlatStoreDwordx2, isa.FlatStoreDwordx3, isa.FlatStoreDwordx4},
		[2]isa.Op{isa.FlatLoadSbyte, isa.FlatLoadSshort},
	},
	isa.GLOBAL: {
		[6]isa.Op{isa.GlobalLoadUbyte, isa.GlobalLoadUshort, isa.GlobalLoadDword, isa.GlobalLoadDwordx2, isa.GlobalLoadDwordx3, isa.GlobalLoadDwordx4},
		[6]isa.Op{isa.GlobalStoreByte, isa.GlobalStoreShort, isa.GlobalStoreDword, isa.GlobalStoreDwordx2, isa.GlobalStoreDwordx3, isa.GlobalStoreDwordx4},
		[2]isa.Op{isa.GlobalLoadSbyte, isa.GlobalLoadSshort},
	},
	isa.SCRATCH: {
		[6]isa.Op{isa.ScratchLoadUbyte, isa.ScratchLoadUshort, isa.ScratchLoadDword, isa.ScratchLoadDwordx2, isa.ScratchLoadDwordx3, isa.ScratchLoadDwordx4},
		[6]isa.Op{isa.ScratchStoreByte, isa.ScratchStoreShort, isa.ScratchStoreDword, isa.ScratchStoreDwordx2, isa.ScratchStoreDwordx3, isa.ScratchStoreDwordx4},
		[2]isa.Op{isa.ScratchLoadSbyte, isa.ScratchLoadSshort},
	},
	isa.MUBUF: {
		[6]isa.Op{isa.BufferLoadUbyte, isa.BufferLoadUshort, isa.BufferLoadDword, isa.BufferLoadDwordx2, isa.BufferLoadDwordx3, isa.BufferLoadDwordx4},
		[6]isa.Op{isa.BufferStoreByte, isa.BufferStoreShort, isa.BufferStoreDword, isa.BufferStoreDwordx2, isa.BufferStoreDwordx3, isa.BufferStoreDwordx4},
		[2]isa.Op{isa.BufferLoadSbyte, isa.BufferLoadSshort},
	},
}

var scalarLoads = [...]isa.Op{isa.SLoadDword, isa.SLoadDwordx2, isa.SLoadDwordx4, isa.SLoadDwordx8, isa.SLoadDwordx16}

// suitsScalarLoad reports whether a load may go through the scalar cache, which no store keeps up to date.
func (s *Selector) suitsScalarLoad(v *ir.Value) bool {
	if v.Type.TotalBits() < 32 || v.Align() < 4 || v.Ordering() != ir.NotAtomic {
		return false
	}
	switch v.Args[0].Type.Space() {
	case ir.Constant, ir.Constant32:
		return true
	case ir.GlobalSpace:
		return !v.Has(ir.Volatile) && !s.uniformity.DivergentAt(v.Args[0], v.Block) && s.facts.Unwritten(v)
	}
	return false
}

func (s *Selector) load(v *ir.Value) {
	if s.values[v.ID].early {
		return
	}
	if s.suitsScalarLoad(v) {
		if a, ok := s.scalarAddress(v.Args[0]); ok {
			if s.facts.ReadOnly(v) {
				a.mods = mir.Unchanged
			} else {
				s.writtenLater = append(s.writtenLater, v)
			}
			s.describe(v)
			s.begin(v)
			s.loadScalars(a, s.dwords(v.Type))
			s.Source = 0
			return
		}
	}
	s.loadAt(v, s.vectorAddress(v, v.Args[0]))
}

func (s *Selector) loadAt(v *ir.Value, a address) {
	s.beforeAccess(v, &a)
	s.begin(v)
	for done, size := 0, int(s.fn.Module.Types.StoreSize(v.Type)); done < size; {
		op, n := s.piece(&transfers[a.format].loads, a, size-done, ir.AlignAt(v.Align(), int64(done)))
		s.addWords(s.Defs(s.access(op, a, (n+3)/4)))
		a.offset, done = a.offset+int64(n), done+n
	}
	s.afterAccess(v, a)
}

// loadScalars loads dwords, and adds them to the value that has been begun.
func (s *Selector) loadScalars(a address, dwords int) {
	for dwords > 0 {
		log := min(bits.Len(uint(dwords)), len(scalarLoads)) - 1
		if a.vector != off && a.offset != 0 && !s.since(target.GFX9) {
			a.scalar, a.vector = s.wideAdd(a.scalar, mir.Join(a.vector, zero)), off
		}
		s.addWords(s.Defs(s.access(scalarLoads[log], a, 1<<log)))
		a.offset, dwords = a.offset+4<<log, dwords-1<<log
	}
}

func (s *Selector) storeAt(v *ir.Value, a address) {
	data := s.getWords(v.Args[1])
	s.beforeAccess(v, &a)
	for done, size := 0, int(s.fn.Module.Types.StoreSize(v.AccessType())); done < size; {
		op, n := s.piece(&transfers[a.format].stores, a, size-done, ir.AlignAt(v.Align(), int64(done)))
		s.TupleArg(s.access(op, a, 0), data[done/4:][:(n+3)/4])
		a.offset, done = a.offset+int64(n), done+n
	}
	s.afterAccess(v, a)
}

// loadDword and storeDword make the accesses that no instruction of the IR stands behind.
func (s *Selector) loadDword(a address) pair {
	return s.Result(s.access(transfers[a.format].loads[oneDword], a, 1))
}

func (s *Selector) storeDword(a address, x pair) {
	s.Arg(s.access(transfers[a.format].stores[oneDword], a, 0), x)
}

// piece returns the instruction that moves the most of so many bytes, and how many that is. LDS accesses that
// are too little aligned for one instruction are paired again by package combine.
func (s *Selector) piece(ops *[6]isa.Op, a address, size int, align uint64) (isa.Op, int) {
	if size < 4 {
		return ops[size-1], size
	}
	dwords := min(size/4, 4)
	switch {
	case a.format == isa.DS && align < 16:
		dwords = min(dwords, max(int(align)/4, 1))
	case a.format == isa.MUBUF && a.mods&isa.Addr64 == 0 && a.buffer == nil:
		dwords = 1 // the lanes' private memory is interleaved dword by dword
	}
	for !ops[dwords+1].On(s.Chip) {
		dwords--
	}
	return ops[dwords+1], 4 * dwords
}

// extendsInLoad reports whether v is a narrow load that has extended its result so, or has now been made to.
func (s *Selector) extendsInLoad(v *ir.Value, signed bool) bool {
	if v.Op != ir.OpLoad || !signed {
		return v.Op == ir.OpLoad
	}
	const reach = 16
	open := s.Open()
	for i := len(open) - 1; v.Uses == 1 && i >= max(len(open)-reach, 0); i-- {
		if in := &open[i]; s.Accesses[in.Source] == v && in.Is(isa.Load) {
			in.Op = transfers[in.Format()].signedLoads[v.Type.Bits()/16]
			return true
		}
	}
	return false
}
