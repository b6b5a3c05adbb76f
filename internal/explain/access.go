package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// The spaces.
const (
	global   = "global"
	shared   = "shared"
	private  = "private"
	constant = "constant"
	flat     = "flat"
)

func spaceName(space ir.Space) string {
	switch space {
	case ir.Flat:
		return flat
	case ir.Shared, ir.Region:
		return shared
	case ir.Private:
		return private
	case ir.Constant, ir.Constant32:
		return constant
	}
	return global
}

// listAccesses leaves out the loads of arguments, and lists the copies of an access once.
func (s *subject) listAccesses() {
	s.Accesses = []Access{}
	mnemonics, index := s.memoryMnemonics(), map[Access]int{}
	var footprint exec.Footprint
	objects := map[ir.Pos]*ir.Value{}
	for v := range instructions(s.f.Blocks) {
		if v.Op.IsAccess() {
			objects[v.Pos] = s.facts.Object(v.Args[0])
		}
	}
	for v := range instructions(s.facts.Cycles().Order) {
		if !v.Op.IsAccess() {
			continue
		}
		pointer := v.Args[0]
		object := s.facts.Object(pointer)
		if object.Op == ir.OpKernargSegmentPtr || isLaunchShape(object) || pointer.Type.Space() == ir.KernelParams {
			continue
		}
		key := keyOf(v)
		a := Access{
			Location: s.locate(v), Op: v.Op.String(), Space: spaceName(pointer.Type.Space()), Object: s.nameOf(object), Bytes: int(key.bytes),
			Instruction: mnemonics[v.ID], LoopDepth: s.facts.Cycles().Depth(v.Block), declined: s.declined[key],
		}
		a.isOwnObstacle = a.declined.why == analysis.MayAlias && objects[a.declined.obstacle] == object
		s.predict(&a, v, &footprint)
		s.excuse(&a, v, object)
		like := a
		like.Location, like.declined.obstacle = a.Location.sourceLine(), 0
		if _, ok := index[like]; !ok {
			index[like], s.Accesses = len(s.Accesses), append(s.Accesses, a)
		}
		s.Accesses[index[like]].Copies++
	}
}

// memoryMnemonics returns, by value, the first instruction made for it that moves data.
func (s *subject) memoryMnemonics() []string {
	mnemonics := make([]string, len(s.values))
	prefixes := []string{"global_", "flat_", "buffer_", "scratch_", "ds_", "s_load", "ld.", "st.", "atom.", "red."}
	for _, l := range s.lines {
		mnemonic, _, _ := strings.Cut(strings.TrimSpace(l.text), " ")
		if v := s.valueOf(l.origin); v != nil && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(mnemonic, p) }) {
			mnemonics[v.ID] = cmp.Or(mnemonics[v.ID], mnemonic)
		}
	}
	return mnemonics
}

func (s *subject) nameOf(object *ir.Value) string {
	switch object.Op {
	case ir.OpGlobal:
		return s.f.GlobalOf(object).Name
	case ir.OpAlloca:
		return "the variable of " + s.locate(object).String()
	case ir.OpParam:
		// The lowering of a signature can split parameters.
		names := s.input.functions[s.Name].params
		if len(names) != len(s.f.Params) {
			return "a parameter"
		}
		return cmp.Or(names[object.Aux], fmt.Sprint("argument ", object.Aux))
	}
	return ""
}

// predict keeps the cheapest of the trials, so that an access is blamed only for what it costs in all of them.
func (s *subject) predict(a *Access, v *ir.Value, footprint *exec.Footprint) {
	active := s.wave.active[v.Block.ID]
	a.Lanes, a.Pattern, a.Verdict = active.Count(), FixedStride, Unknown
	for i := range s.wave.trials {
		addresses := s.wave.trials[i].get(v.Args[0], v.Block)
		if addresses == nil && (a.Lanes == 1 || !s.facts.Uniformity().DivergentAt(v.Args[0], v.Block)) {
			addresses = row{0}
		} else if addresses == nil {
			a.Pattern, a.Stride, a.Cost, a.Ideal = Unknown, 0, 0, 0
			return
		}
		switch stride, ok := strideOf(addresses, active, v.Args[0].Type); {
		case !ok:
			a.Pattern = Irregular
		case i == 0:
			a.Stride = stride
		case stride != a.Stride && a.Pattern == FixedStride:
			a.Pattern = VariableStride
		}
		if cost, ideal := measure(a, addresses, active, footprint); i == 0 || cost*a.Ideal < a.Cost*ideal {
			a.Cost, a.Ideal = cost, ideal
		}
	}
	if a.Pattern != FixedStride {
		a.Stride = 0
	} else if a.Stride == 0 {
		a.Pattern = SameAddress
	}
	s.judge(a)
}

func strideOf(addresses row, active exec.Mask, pointer ir.Type) (stride int64, ok bool) {
	first := active.First()
	for lane := range (active &^ (1 << first)).Lanes {
		distance := ir.SignExtend(addresses.at(lane)-addresses.at(first), min(pointer.Bits(), 64))
		if !ok {
			stride, ok = distance/int64(lane-first), true
		}
		if distance != stride*int64(lane-first) {
			return 0, false
		}
	}
	return stride, true
}

// measure counts as the emulators do.
func measure(a *Access, addresses row, active exec.Mask, footprint *exec.Footprint) (cost, ideal int) {
	const sharedWindow, globalWindow = 1 << 20, 1 << 47 // a guessed address can be anything
	var distinct []uint64
	for lane := range active.Lanes {
		address := addresses.at(lane)
		if distinct = append(distinct, address); a.Space == shared {
			footprint.AddShared(address%sharedWindow, uint64(a.Bytes))
		} else {
			footprint.AddGlobal(address%globalWindow, uint64(a.Bytes))
		}
	}
	if a.Space == shared {
		passes, conflicts := footprint.Passes()
		return passes, passes - conflicts
	}
	slices.Sort(distinct)
	cost = footprint.Sectors()
	return cost, min(cost, (len(slices.Compact(distinct))*a.Bytes+exec.SectorBytes-1)/exec.SectorBytes)
}

func (s *subject) judge(a *Access) {
	switch {
	case a.Space == private, a.Space == constant && s.chip.Vendor == target.NVIDIA:
		// The lanes' private memory is interleaved, and NVIDIA's constants have a cache of their own.
		if a.Cost, a.Ideal = 0, 0; a.Pattern == SameAddress {
			a.Verdict = Coalesced
		}
	case a.Space == shared && a.Cost > max(a.Ideal, s.chip.WaveSize/exec.Banks): // the halves of a wave of 64 never meet
		a.Verdict = Conflicts
	case a.Space == shared:
		a.Verdict = ConflictFree
	case 2*a.Cost > 3*a.Ideal && a.Cost > a.Ideal+1: // a run that is not aligned costs one more
		a.Verdict = Scattered
	default:
		a.Verdict = Coalesced
	}
}

var hindrances = [...]string{
	analysis.MayAlias:       "the access at %s comes between it and its neighbour, and may be to the same memory",
	analysis.Overlaps:       "the access at %s comes between it and its neighbour, and is to the same bytes",
	analysis.TooFarApart:    "too many other accesses come between it and its neighbour",
	analysis.Misaligned:     "it and its neighbour are not known to be aligned enough for one access",
	analysis.ManyAddresses:  "each lane can have an address of its own",
	analysis.OneLane:        "only one lane runs it",
	analysis.MayBePrivate:   "its address is flat, and so may be private",
	analysis.Counted:        "it is volatile",
	analysis.NoScan:         "its operation or its type cannot be summed over lanes",
	analysis.LanesOutOfStep: "it is in a loop with several entries",
	analysis.Rounding:       "adding the lanes' floats first would change the rounding",
}

// excuse says why the compiler has not made an access better.
func (s *subject) excuse(a *Access, v, object *ir.Value) {
	switch why := a.declined.why; {
	case why >= analysis.ManyAddresses:
		a.Uncombined = hindrances[why]
	case why == analysis.MayAlias || why == analysis.Overlaps:
		a.Unmerged = fmt.Sprintf(hindrances[why], cmp.Or(s.input.sites[a.declined.obstacle].Location, s.Location))
	case !strings.Contains(a.Instruction, "ds_read2") && !strings.Contains(a.Instruction, "ds_write2"): // the back end has paired it
		a.Unmerged = hindrances[why]
	}
	if a.Space == flat {
		a.Flat = s.whyFlat(v, object)
	}
}

func (s *subject) whyFlat(access, object *ir.Value) string {
	at := s.locate(object)
	switch object.Op {
	case ir.OpParam:
		if !s.Kernel {
			return "the pointer is a parameter of a function that is not inlined"
		}
	case ir.OpLoad, ir.OpExtractElement, ir.OpExtractValue, ir.OpAtomicRMW:
		return fmt.Sprintf("the pointer is loaded from memory at %s", at)
	case ir.OpCall:
		return fmt.Sprintf("the pointer is returned by the call at %s", at)
	case ir.OpIntToPtr, ir.OpBitcast:
		return fmt.Sprintf("the pointer is made from an integer at %s", at)
	case ir.OpPhi, ir.OpSelect:
		return fmt.Sprintf("the pointer is chosen at %s among several that are not known to be in one space", at)
	}
	if s.f.Attrs.Has("optnone") || s.level == pipeline.None {
		return "the function is not optimized"
	}
	if !access.IsPlainAccess() {
		return "it is volatile or atomic, and must keep its form"
	}
	return "the pointer's space could not be followed to here"
}
