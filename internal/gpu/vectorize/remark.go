package vectorize

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// remark tells the observer why neighbours in a group have both stayed alone, if the chip could move them at once.
func (z *Vectorizer) remark(group []*access) {
	for i, low := range group[:len(group)-1] {
		high := group[i+1]
		bytes, space := uint64(low.size+high.size), uint32(low.Args[0].Type.Space())
		if low.merged || high.merged || low.end() != high.Offset || !z.chip.CanAccess(space, bytes, bytes) {
			continue
		}
		why, obstacle := z.hindrance(low, high)
		z.set.Observer.Declined(low.Value, why, obstacle)
		z.set.Observer.Declined(high.Value, why, obstacle)
	}
}

func (z *Vectorizer) hindrance(moves, stays *access) (analysis.Hindrance, *ir.Value) {
	if !moves.meets(stays.at) {
		moves, stays = stays, moves
	}
	for crossed, obstacle := range z.obstacles[z.firstObstacle(moves):] {
		switch {
		case obstacle == stays || stays.meets(obstacle.at):
			return analysis.Misaligned, nil
		case crossed == window:
			return analysis.TooFarApart, nil
		case z.conflict(moves, obstacle) && moves.Class == obstacle.Class:
			return analysis.Overlaps, obstacle.Value
		case z.conflict(moves, obstacle):
			return analysis.MayAlias, obstacle.Value
		}
	}
	return analysis.Misaligned, nil
}
