package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/run"
)

// A .npy file is a magic string, a version, the length of a header, the header, which is a Python
// dictionary, and then the elements (numpy.lib.format). A kernel gets those as they lie in the file.

const numPyMagic = "\x93NUMPY"

func isNumPyPath(path string) bool { return strings.HasSuffix(path, ".npy") }

func decodeNumPy(file []byte) (argument, error) {
	const version, length = len(numPyMagic), len(numPyMagic) + 2
	if !bytes.HasPrefix(file, []byte(numPyMagic)) || len(file) < length+4 {
		return argument{}, errors.New("it is not a .npy file")
	}
	end := uint64(length+4) + uint64(binary.LittleEndian.Uint32(file[length:]))
	if file[version] == 1 {
		end = uint64(length+2) + uint64(binary.LittleEndian.Uint16(file[length:]))
	}
	if end > uint64(len(file)) {
		return argument{}, errors.New("its .npy header is truncated")
	}
	header, data := file[:end], file[end:]
	dtype := regexp.MustCompile(`'descr': *'[<|=]([biufc](\d+))'`).FindSubmatch(header)
	shape := regexp.MustCompile(`'shape': *\(([\d, ]*)\)`).FindSubmatch(header)
	if dtype == nil || shape == nil {
		return argument{}, errors.New("it is not an array of little-endian numbers")
	}
	size := 1.0
	for _, factor := range append(strings.Fields(strings.ReplaceAll(string(shape[1]), ",", " ")), string(dtype[2])) {
		n, _ := strconv.ParseFloat(factor, 64) // digits only
		size *= n
	}
	if size != float64(len(data)) {
		return argument{}, fmt.Errorf("it has %d bytes of data, and its header promises %.0f", len(data), size)
	}
	return argument{run.Buffer(data), findElement(func(e element) bool { return e.numpy == string(dtype[1]) }), header}, nil
}

// encodeNumPy returns a buffer as an array with the shape that it came with, or else with one dimension.
func encodeNumPy(a argument) []byte {
	data, _ := a.Data()
	if a.header != nil {
		return slices.Concat(a.header, data)
	}
	dtype, count := "u1", len(data)
	if e := a.element; e != nil && e.numpy != "" && len(data)%e.size == 0 {
		dtype, count = e.numpy, len(data)/e.size
	}
	const headerBytes = 128 - len(numPyMagic) - 4 // the elements start at a multiple of 64
	file := binary.LittleEndian.AppendUint16([]byte(numPyMagic+"\x01\x00"), uint16(headerBytes))
	dictionary := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%d,), }", dtype, count)
	return append(fmt.Appendf(file, "%-*s\n", headerBytes-1, dictionary), data...)
}
