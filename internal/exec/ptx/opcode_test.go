package ptx

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// A fuzzer rarely finds a valid opcode, so this puts them together from their parts. Whatever loads must run.
func TestStrangeOpcodesDoNotPanic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[rng.IntN(len(list))]
	}
	const modifiers = "lo hi wide cc sat relu ftz rn rm rzi approx eq ltu and add cas v2 v8 shared local param to sync warp red.popc " +
		"sync.idx sync.any sync.min l.wrap clamp async.wait_group async.ca.shared.global sync.aligned.m8n8.x1 sync.aligned.row.col.m8n8k4"
	loaded := 0
	for range 60000 {
		statement := pick(builders[rng.IntN(len(builders))].names)
		for range rng.IntN(3) {
			statement += "." + pick(modifiers)
		}
		for range [...]int{0, 1, 1, 1, 2, 4}[rng.IntN(6)] {
			statement += "." + typeNames[rng.IntN(len(typeNames))].name
		}
		operands := make([]string, rng.IntN(5))
		for i := range operands {
			operands[i] = pick("d0 d0 d0 d1 d1 d1 d1 -1 0 p p|q [data] [d1] {d0,d1} {} _ %clock")
		}
		if program, err := Load("", []byte(kernel(statement+" "+strings.Join(operands, ",")+";"))); err == nil {
			loaded++
			_, _ = program.Run(t.Context(), oneBlock(warpSize, make([]byte, 64)))
		}
	}
	if loaded < 100 {
		t.Errorf("only %d statements load", loaded)
	}
}
