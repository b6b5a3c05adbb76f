package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
	"github.com/simtc/simtc/run"
)

// An element is a type of number on the command line.
type element struct {
	name   string
	size   int
	format softfloat.Format // zero for an integer
	numpy  string           // empty if NumPy has no such type
}

var elements = []element{
	{"i8", 1, 0, "i1"}, {"i16", 2, 0, "i2"}, {"i32", 4, 0, "i4"}, {"i64", 8, 0, "i8"},
	{"u8", 1, 0, "u1"}, {"u16", 2, 0, "u2"}, {"u32", 4, 0, "u4"}, {"u64", 8, 0, "u8"},
	{"f16", 2, softfloat.Half, "f2"}, {"f32", 4, softfloat.Single, "f4"}, {"f64", 8, softfloat.Double, "f8"},
	{"bf16", 2, softfloat.BFloat, ""},
}

func findElement(matches func(element) bool) *element {
	if i := slices.IndexFunc(elements, matches); i >= 0 {
		return &elements[i]
	}
	return nil
}

// parse appends the bytes of a number. An integer may have either sign, as in LLVM IR.
func (e *element) parse(data []byte, text string) ([]byte, error) {
	var bits uint64
	var err error
	switch {
	case e.format != 0:
		var value float64
		value, err = strconv.ParseFloat(text, max(8*e.size, 32))
		bits = e.format.From(value)
	case strings.HasPrefix(text, "-"):
		var value int64
		value, err = strconv.ParseInt(text, 0, 8*e.size)
		bits = uint64(value)
	default:
		bits, err = strconv.ParseUint(text, 0, 8*e.size)
	}
	if err != nil {
		return nil, usageErrorf("%q is not a number of type %s", text, e.name)
	}
	return binary.LittleEndian.AppendUint64(data, bits)[:len(data)+e.size], nil
}

// text returns the number at the start of data.
func (e *element) text(data []byte) string {
	var word [8]byte
	copy(word[:], data[:e.size])
	bits, unused := binary.LittleEndian.Uint64(word[:]), 64-8*e.size
	switch {
	case e.format != 0:
		return strconv.FormatFloat(e.format.Float(bits), 'g', -1, max(8*e.size, 32))
	case e.name[0] == 'i':
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	}
	return strconv.FormatUint(bits, 10)
}

// An argument is an ARG, with what is needed to print it and to save it.
type argument struct {
	run.Arg
	element *element // of a buffer; nil if it is not known
	header  []byte   // of the .npy file that it came from
}

const argumentForms = "TYPE:NUMBER, TYPE[COUNT], TYPE[COUNT]:NUMBER,..., @PATH, TYPE:@PATH, local[BYTES] or bytes:@PATH"

func parseArgument(text string) (argument, error) {
	if path, ok := strings.CutPrefix(text, "@"); ok {
		return readBuffer(path, nil)
	}
	head, value, hasValue := strings.Cut(text, ":")
	name, countText, hasCount := strings.Cut(head, "[")
	path, isFile := strings.CutPrefix(value, "@")
	count, err := strconv.ParseUint(strings.TrimSuffix(countText, "]"), 0, 64)
	switch e := findElement(func(e element) bool { return e.name == name }); {
	case hasCount && (err != nil || !strings.HasSuffix(countText, "]")):
	case name == "local" && hasCount && !hasValue:
		return argument{Arg: run.Local(uint32(min(count, math.MaxUint32)))}, nil
	case head == "bytes" && isFile:
		_, data, err := readInput(path)
		return argument{Arg: run.Bytes(data)}, err
	case e != nil && hasCount:
		return makeBuffer(e, count, value, hasValue)
	case e != nil && isFile:
		return readBuffer(path, e)
	case e != nil && hasValue:
		data, err := e.parse(nil, value)
		return argument{Arg: run.Bytes(data)}, err
	}
	return argument{}, usageErrorf("it must be %s", argumentForms)
}

// makeBuffer returns a buffer of zeros, or one in which a list of numbers repeats.
func makeBuffer(e *element, count uint64, list string, hasList bool) (_ argument, err error) {
	if count > exec.MaxMemory/uint64(e.size) {
		return argument{}, fmt.Errorf("it exceeds the limit of %d GiB on emulated memory", exec.MaxMemory>>30)
	}
	data := make([]byte, int(count)*e.size)
	if hasList {
		var pattern []byte
		for number := range strings.SplitSeq(list, ",") {
			if pattern, err = e.parse(pattern, number); err != nil {
				return argument{}, err
			}
		}
		if len(pattern) > len(data) {
			return argument{}, usageErrorf("it lists more than %d numbers", count)
		}
		for done := 0; done < len(data); {
			done += copy(data[done:], pattern)
		}
	}
	return argument{Arg: run.Buffer(data), element: e}, nil
}

// readBuffer reads a raw or a .npy file, whose elements must be of the type e unless that is nil.
func readBuffer(path string, e *element) (argument, error) {
	_, data, err := readInput(path)
	if err != nil || !isNumPyPath(path) {
		return argument{Arg: run.Buffer(data), element: e}, err
	}
	a, err := decodeNumPy(data)
	if err == nil && e != nil && e != a.element {
		err = fmt.Errorf("its elements are not of type %s", e.name)
	}
	return a, err
}
