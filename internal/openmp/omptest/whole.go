package omptest

import (
	"cmp"
	"errors"

	"github.com/simtc/simtc/run"
)

// wholeCases does what the main function of a program does around each kernel.
func wholeCases(name string, n int) []Case {
	n = cmp.Or(n, 256)
	switch name {
	case "escape":
		return []Case{{Name: "generic", prepare: func() ([]run.Arg, func() error) { return escape(n, 1, func(int) int32 { return 57 }) }},
			{Name: "spmd", HasTeams: true, prepare: func() ([]run.Arg, func() error) { return escape(n, n, func(i int) int32 { return int32(4*i + 2) }) }}}
	case "lanes":
		return []Case{{Name: "walk", HasTeams: true, Repeats: true, prepare: func() ([]run.Arg, func() error) { return lanes(n) }}}
	case "tile":
		return []Case{{Name: "rows", HasTeams: true, prepare: tile}}
	case "saxpy":
		return []Case{{Name: "loop", HasTeams: true, prepare: saxpy}}
	case "reduce":
		return []Case{{Name: "teams", HasTeams: true, prepare: reduceAcrossTeams}, {Name: "team", prepare: reduceInTeam}}
	case "sync":
		return []Case{{Name: "region", prepare: synchronize}}
	}
	return nil
}

func series[T float32 | float64](n int, element func(i int) int) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = T(element(i))
	}
	return list
}

func escape(n, results int, want func(int) int32) ([]run.Arg, func() error) {
	out := make([]int32, results)
	return []run.Arg{run.Buffer(out), run.Buffer(series[float64](n, func(i int) int { return 3 * i }))}, func() error { return expect(out, want) }
}

func walk(depth, seed int) (sum int) {
	for ; depth >= 0; depth, seed = depth-1, seed+1 {
		sum += 4*seed + 2*depth
	}
	return sum
}

func lanes(n int) ([]run.Arg, func() error) {
	out := make([]int32, n)
	return []run.Arg{run.Buffer([]int32{0}), run.Buffer(out)}, func() error {
		return expect(out, func(i int) int32 {
			if i%3 == 0 {
				return int32(-walk(0, walk(1, 7)+i))
			}
			return int32(walk(i%4, i))
		})
	}
}

func tile() ([]run.Arg, func() error) {
	const rows, columns = 24, 64
	out := make([]int32, rows*columns)
	return []run.Arg{run.Buffer(out)}, func() error {
		return expect(out, func(i int) int32 { return int32((columns + 2 - i%columns) * (i/columns + 1)) })
	}
}

func saxpy() ([]run.Arg, func() error) {
	const n = 10007
	x, y := series[float32](n, func(i int) int { return i % 97 }), series[float32](n, func(i int) int { return i % 13 })
	return []run.Arg{run.Buffer(y), run.Buffer(x)}, func() error { return expect(y, func(i int) float32 { return float32(i%13 + 2*(i%97)) }) }
}

const reduced = 5000

func reduceAcrossTeams() ([]run.Arg, func() error) {
	total, top := []int64{0}, []int32{0}
	return []run.Arg{run.Buffer(total), run.Buffer(top)}, func() error {
		return errors.Join(expect(total, func(int) int64 { return (reduced - 1) * reduced * (2*reduced - 1) / 6 }), expect(top, func(int) int32 { return 994 }))
	}
}

func reduceInTeam() ([]run.Arg, func() error) {
	half := []float64{0}
	return []run.Arg{run.Buffer(half)}, func() error { return expect(half, func(int) float64 { return (reduced - 1) * reduced / 4 }) }
}

func synchronize() ([]run.Arg, func() error) {
	added, locked, once, arrived, all := []int32{0}, []int32{0}, []int32{0}, []int32{0}, []int32{0}
	return []run.Arg{run.Buffer(added), run.Buffer(locked), run.Buffer(once), run.Buffer(arrived), run.Buffer(all)}, func() error {
		return expect([]int32{added[0], locked[0], once[0], all[0]}, func(i int) int32 { return []int32{499500, 2997, 5, 1}[i] })
	}
}
