package interp

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// amd does the amdgcn intrinsics that are not arithmetic.
func (fr *frame) amd(v *ir.Value, lanes exec.Mask) bool {
	if x, ok := fr.launchValue(v.Op); ok {
		fr.row(v).fill(x, lanes)
		return true
	}
	switch v.Op {
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		for lane := range lanes.Lanes {
			fr.row(v)[lane] = uint64(fr.wave.thread(lane)[v.Op-ir.OpWorkitemIDX])
		}
	case ir.OpIsShared, ir.OpIsPrivate:
		space := exec.Shared + exec.Space(v.Op-ir.OpIsShared)
		for lane := range lanes.Lanes {
			fr.row(v)[lane] = arith.Bit(exec.SpaceOf(fr.row(v.Args[0])[lane]) == space)
		}
	case ir.OpMbcntLo, ir.OpMbcntHi:
		first := 32 * int(v.Op-ir.OpMbcntLo)
		for lane := range lanes.Lanes {
			below := exec.Mask(fr.row(v.Args[0])[lane]<<first) & exec.FirstLanes(lane)
			fr.row(v)[lane] = (uint64(below.Count()) + fr.row(v.Args[1])[lane]) & ir.I32.Mask()
		}
	case ir.OpDSAppend, ir.OpDSConsume:
		word, lane, change := cell{bits: 32}, lanes.First(), lanes.Count()
		if v.Op == ir.OpDSConsume {
			change = -change
		}
		counter := fr.bytes(v.Args[0].Type, lane, fr.row(v.Args[0])[lane], 4, 4, exec.ReadWrite)
		fr.row(v).fill(word.get(counter), lanes)
		word.put(counter, word.get(counter)+uint64(change))
	case ir.OpSBarrier, ir.OpBarrierSignal, ir.OpBarrierSignalIsFirst, ir.OpBarrierWait:
		fr.useBarrier(v, lanes)
	case ir.OpBufferLoad, ir.OpBufferAccess:
		fr.accessBuffer(v, lanes)
	case ir.OpAMDMath:
		fr.calculate(v, lanes)
	case ir.OpAMDControl:
		fr.controlSequencer(v, lanes)
	case ir.OpMatrixProduct:
		fr.multiplyMatrices(v, lanes)
	case ir.OpFromFP8, ir.OpFromBF8, ir.OpFromFP8Pair, ir.OpFromBF8Pair, ir.OpToFP8Pair, ir.OpToBF8Pair, ir.OpToFP8Stochastic, ir.OpToBF8Stochastic:
		fr.convertFloat8(v, lanes)
	case ir.OpSSleep:
		fr.wave.pause(timeIsUp)
	case ir.OpEndProgram:
		fr.wave.live = 0
	case ir.OpWaveBarrier, ir.OpSWaitcnt:
	default:
		return fr.acrossLanes(v, lanes)
	}
	return true
}

func (fr *frame) useBarrier(v *ir.Value, lanes exec.Mask) {
	w, isFirst := fr.wave, false
	if v.Op != ir.OpSBarrier && v.Args[0].Aux != v.Args[0].Type.Mask() {
		exec.Fail(exec.WholeWave, "only the work-group's barrier, -1, is supported")
	}
	if v.Op != ir.OpBarrierWait {
		w.ticket, isFirst = fr.barrier.Signal(w.view.Probe, lanes)
	}
	switch v.Op {
	case ir.OpBarrierSignalIsFirst:
		fr.row(v).fill(arith.Bit(isFirst), lanes)
	case ir.OpSBarrier, ir.OpBarrierWait:
		w.pause(atBarrier)
	}
}

func (fr *frame) launchValue(op ir.Op) (x uint64, ok bool) {
	switch op {
	case ir.OpWorkgroupIDX, ir.OpWorkgroupIDY, ir.OpWorkgroupIDZ:
		return uint64(fr.wave.group[op-ir.OpWorkgroupIDX]), true
	case ir.OpImplicitArgPtr:
		return fr.dispatch.Hidden, true
	case ir.OpKernargSegmentPtr:
		return fr.dispatch.Kernarg, true
	case ir.OpDispatchPtr:
		return fr.dispatch.Packet, true
	case ir.OpQueuePtr:
		return fr.dispatch.Queue, true
	case ir.OpGroupStaticSize:
		return uint64(fr.staticBytes), true
	case ir.OpWavefrontSize:
		return uint64(fr.waveSize), true
	}
	return 0, op == ir.OpDispatchID
}

// acrossLanes does the intrinsics that read other lanes ("Vega" Instruction Set Architecture, 12.13 and 13.3.9).
func (fr *frame) acrossLanes(v *ir.Value, lanes exec.Mask) bool {
	to := fr.cells(v)
	uniform := func(arg int) uint64 { return fr.row(v.Args[arg])[fr.wave.active.First()] }
	gather := func(arg int, lanes, readable exec.Mask, source func(lane int) int) {
		from := fr.cells(v.Args[arg])
		for lane := range lanes.Lanes {
			other := source(lane) & (fr.waveSize - 1)
			for i := range to {
				to[i][lane] = from[i][other] * arith.Bit(readable.Has(other))
			}
		}
	}
	switch v.Op {
	case ir.OpBallot:
		to[0].fill(uint64(fr.row(v.Args[0]).where(1, lanes))&v.Type.Mask(), lanes)
	case ir.OpReadFirstLane:
		gather(0, lanes, allLanes, func(int) int { return lanes.First() })
	case ir.OpReadLane:
		gather(0, lanes, allLanes, func(int) int { return int(uniform(1)) })
	case ir.OpWriteLane:
		copyLanes(to, fr.cells(v.Args[2]), lanes)
		copyLane(to, int(uniform(1))&(fr.waveSize-1), fr.cells(v.Args[0]), lanes.First())
	case ir.OpDSBpermute:
		gather(1, lanes, lanes, func(lane int) int { return exec.PermuteLane(fr.chip, uint32(fr.row(v.Args[0])[lane]), lane) })
	case ir.OpDSSwizzle:
		gather(0, lanes, lanes, func(lane int) int { return exec.SwizzleSource(uint16(uniform(1)), lane) })
	case ir.OpDSPermute:
		var received row
		for lane := range lanes.Lanes {
			received[exec.PermuteLane(fr.chip, uint32(fr.row(v.Args[0])[lane]), lane)] = fr.row(v.Args[1])[lane]
		}
		copyLanes(to, []row{received}, lanes)
	case ir.OpUpdateDPP:
		copyLanes(to, fr.cells(v.Args[0]), lanes)
		for lane := range lanes.Lanes {
			source, exists := exec.DPPSource(uint16(uniform(2)), lane)
			enabled := uniform(3)>>(lane/16)&(uniform(4)>>(lane/4%4))&1 != 0
			if readable := lanes & exec.Mask(arith.Bit(exists)<<source); enabled && (readable != 0 || uniform(5) != 0) {
				gather(1, 1<<lane, readable, func(int) int { return source })
			}
		}
	case ir.OpMoveDPP8:
		gather(0, lanes, lanes, func(lane int) int { return exec.DPP8Source(uint32(uniform(1)), lane) })
	case ir.OpPermLane16, ir.OpPermLaneX16:
		copyLanes(to, fr.cells(v.Args[0]), lanes)
		readable := lanes | exec.Mask(-uniform(4))
		for lane := range lanes.Lanes {
			if source := exec.PermLaneSource(uniform(2)|uniform(3)<<32, v.Op == ir.OpPermLaneX16, lane); readable.Has(source) || uniform(5) != 0 {
				gather(1, 1<<lane, readable, func(int) int { return source })
			}
		}
	case ir.OpPermLane64:
		gather(0, lanes, allLanes, func(lane int) int { return lane ^ 32 })
	case ir.OpSetInactive:
		copyLanes(to, fr.cells(v.Args[0]), lanes)
		gather(1, ^lanes, allLanes, func(int) int { return lanes.First() })
	case ir.OpWaveScan:
		op, t := ir.RMW(v.Aux), v.Args[0].Type
		sum := op.Identity(t)
		for lane := range lanes.Lanes {
			to[0][lane], sum = sum, arith.Update(op, t, sum, fr.row(v.Args[0])[lane])
		}
		to[1].fill(sum, lanes)
	case ir.OpStrictWWM:
		copyLanes(to, fr.cells(v.Args[0]), lanes)
	default:
		return false
	}
	return true
}
