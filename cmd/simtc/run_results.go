package main

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"github.com/simtc/simtc/run"
)

// A save is a --save flag.
type save struct {
	index int
	path  string
}

func parseSaves(texts []string, args []argument) ([]save, error) {
	saves := make([]save, len(texts))
	for i, text := range texts {
		number, path, _ := strings.Cut(text, "=")
		index, err := strconv.Atoi(number)
		if err != nil || path == "" || index < 0 || index >= len(args) {
			return nil, usageErrorf("--save %s: it must be N=PATH, where N is less than the number of arguments, %d", text, len(args))
		}
		if _, isBuffer := args[index].Data(); !isBuffer {
			return nil, usageErrorf("--save %s: argument %d is not a buffer", text, index)
		}
		saves[i] = save{index, path}
	}
	return saves, nil
}

func (s save) write(a argument) error {
	data, _ := a.Data()
	if isNumPyPath(s.path) {
		data = encodeNumPy(a)
	}
	return writeOutput(s.path, data)
}

func (a argument) checksum() uint32 {
	data, _ := a.Data()
	return crc32.ChecksumIEEE(data)
}

// summary returns the type of a buffer and its elements, or the first and last few of many.
func (a argument) summary() string {
	const head, tail = 12, 4
	data, _ := a.Data()
	e := a.element
	if e == nil {
		e = findElement(func(e element) bool { return e.name == "u8" })
	}
	count := len(data) / e.size
	words := []string{fmt.Sprintf("%s[%d] =", e.name, count)}
	for i := 0; i < count; i++ {
		if i == head && count > head+tail {
			words, i = append(words, "..."), count-tail
		}
		words = append(words, e.text(data[i*e.size:]))
	}
	return strings.Join(words, " ")
}

func summarize(stats run.Stats, chip string) string {
	if stats.Nanoseconds != 0 {
		return fmt.Sprintf("ran on the card: %v\n", time.Duration(stats.Nanoseconds))
	}
	if chip == "" {
		return fmt.Sprintf("interpreted: %d wave instructions\n", stats.Instructions)
	}
	return fmt.Sprintf("emulated on %s: %d wave instructions, %d modelled cycles\n", chip, stats.Instructions, stats.Cycles)
}
