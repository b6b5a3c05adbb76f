package sched

import (
	"math/bits"
	"slices"
)

// A timeline records in which cycles a wave issues instructions.
type timeline struct {
	words []cycles
	end   int32 // all later cycles are free
}

// cycles are 64 of them.
type cycles struct {
	busy, starts uint64
	earlier      int32 // how many instructions start before them
}

func (t *timeline) reset() { t.words, t.end = t.words[:0], 0 }

// gap returns the first cycle, from one on, with which so many free ones begin.
func (t *timeline) gap(from, length int32) int32 {
	for from < t.end {
		if length > 32 {
			return t.end
		}
		word, shift := from/64, from%64
		ahead := t.words[word].busy >> shift
		if int(word)+1 < len(t.words) {
			ahead |= t.words[word+1].busy << (64 - shift)
		}
		clash := ahead & (1<<length - 1)
		if clash == 0 {
			break
		}
		skip := bits.Len64(clash)
		from += int32(skip + bits.TrailingZeros64(^(ahead >> skip)))
	}
	return from
}

// book starts an instruction in a gap.
func (t *timeline) book(start, length int32) {
	t.end = max(t.end, start+length)
	for len(t.words) <= int(t.end/64) {
		t.words = append(t.words, cycles{})
	}
	t.words[start/64].starts |= 1 << (start % 64)
	for c := start; c < start+length; c++ {
		t.words[c/64].busy |= 1 << (c % 64)
	}
}

// close prepares for rank.
func (t *timeline) close() {
	n := 0
	for i := range t.words {
		t.words[i].earlier = int32(n)
		n += bits.OnesCount64(t.words[i].starts)
	}
}

// rank returns how many instructions start before a cycle.
func (t *timeline) rank(cycle int32) int {
	w := &t.words[cycle/64]
	return int(w.earlier) + bits.OnesCount64(w.starts&(1<<(cycle%64)-1))
}

// A pool holds, for each register that is free in the order of the program, the cycle from which it is free in
// the schedule. An instruction that takes its results' registers from it cannot exceed the budget.
type pool struct {
	since  []int32 // in rising order
	always int32   // how many more there are that have never been used; negative if the budget is overdrawn
}

func (p *pool) give(cycle int32) {
	const most = 48
	if p.always < 0 {
		p.always++
		return
	}
	if len(p.since) == most { // the oldest hold nothing back any more
		p.since, p.always = slices.Delete(p.since, 0, most/2), p.always+most/2
	}
	p.since = append(p.since, cycle)
	for i := len(p.since) - 1; i > 0 && p.since[i-1] > cycle; i-- {
		p.since[i-1], p.since[i] = cycle, p.since[i-1]
	}
}

// earliest returns the first cycle in which n registers are free, or otherwise if there are not so many.
func (p *pool) earliest(n, otherwise int32) int32 {
	switch n -= p.always; {
	case n <= 0:
		return 0
	case int(n) > len(p.since):
		return otherwise
	}
	return p.since[n-1]
}

// take removes the register that was the last to come free by a cycle.
func (p *pool) take(cycle int32) {
	for i := len(p.since) - 1; i >= 0; i-- {
		if p.since[i] <= cycle {
			for ; i+1 < len(p.since); i++ {
				p.since[i] = p.since[i+1]
			}
			p.since = p.since[:i]
			return
		}
	}
	p.always--
}
