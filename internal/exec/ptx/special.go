package ptx

// A special is a special register. One without a value is a clock.
type special struct {
	name  string
	axis  int
	value func(w *Warp, lane, axis int) uint64
}

func threadID(w *Warp, lane, axis int) uint64 { return uint64(w.thread(lane)[axis]) }
func blockSize(w *Warp, _, axis int) uint64   { return uint64(w.Launch.Block[axis]) }
func blockID(w *Warp, _, axis int) uint64     { return uint64(w.id[axis]) }
func gridSize(w *Warp, _, axis int) uint64    { return uint64(w.Launch.Grid[axis]) }
func constant(_ *Warp, _, n int) uint64       { return uint64(n) }

var specials = [...]special{
	{"%tid.x", 0, threadID}, {"%tid.y", 1, threadID}, {"%tid.z", 2, threadID},
	{"%ntid.x", 0, blockSize}, {"%ntid.y", 1, blockSize}, {"%ntid.z", 2, blockSize},
	{"%ctaid.x", 0, blockID}, {"%ctaid.y", 1, blockID}, {"%ctaid.z", 2, blockID},
	{"%nctaid.x", 0, gridSize}, {"%nctaid.y", 1, gridSize}, {"%nctaid.z", 2, gridSize},
	{"%smid", 0, constant}, {"%nsmid", 1, constant}, {"%gridid", 1, constant}, {"%nwarpid", 64, constant},
	{"%warpid", 0, func(w *Warp, _, _ int) uint64 { return uint64(w.index) }},
	{"%laneid", 0, func(_ *Warp, lane, _ int) uint64 { return uint64(lane) }},
	{"%lanemask_eq", 0, func(_ *Warp, lane, _ int) uint64 { return 1 << lane }},
	{"%lanemask_lt", 0, func(_ *Warp, lane, _ int) uint64 { return 1<<lane - 1 }},
	{"%lanemask_le", 0, func(_ *Warp, lane, _ int) uint64 { return 2<<lane - 1 }},
	{"%lanemask_ge", 0, func(_ *Warp, lane, _ int) uint64 { return -(uint64(1) << lane) }},
	{"%lanemask_gt", 0, func(_ *Warp, lane, _ int) uint64 { return -(uint64(2) << lane) }},
	{"%total_smem_size", 0, func(w *Warp, _, _ int) uint64 { return uint64(len(w.view.Shared)) }},
	{"%dynamic_smem_size", 0, func(w *Warp, _, _ int) uint64 { return uint64(w.Launch.SharedBytes) }},
	{name: "%clock"}, {name: "%clock64"}, {name: "%globaltimer"}, {name: "%globaltimer_lo"},
}

func specialNamed(name string) *special {
	for i := range specials {
		if specials[i].name == name {
			return &specials[i]
		}
	}
	return nil
}
