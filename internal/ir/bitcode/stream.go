package bitcode

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/ir"
)

// A stream decodes the container, in which blocks hold records of numbers (LLVM Bitcode File Format, "Bitstream Format").
type stream struct {
	source *ir.Source
	data   []byte
	bit    uint64

	block   scope
	outer   []scope
	shared  [numBlocks][]abbreviation // from the BLOCKINFO block
	numbers []uint64                  // the memory of the record in hand
}

// A scope is an open block.
type scope struct {
	width         uint64 // of the number that starts each entry
	abbreviations []abbreviation
	end           uint64
}

// An abbreviation says how the numbers of a record are encoded.
type abbreviation []field

type field struct {
	encoding encoding
	value    uint64 // a literal, or a width
}

type encoding uint8

const (
	literal encoding = iota
	fixed
	variable
	array
	char6
	blob
)

// A record is a code and its operands. The reader consumes them from the front.
type record struct {
	code uint64
	ops  []uint64
	blob []byte
}

// The kinds of entry in a block. Higher numbers are records with an abbreviation.
const (
	endBlock = iota
	subBlock
	defineAbbreviation
	plainRecord
)

func (s *stream) malformed(what string) {
	panic(s.source.Errorf(0, "the bitcode is malformed near byte %d: %s", s.bit/8, what))
}

func (s *stream) check(condition bool, what string) {
	if !condition {
		s.malformed(what)
	}
}

// peek returns the next 56 bits or more.
func (s *stream) peek() uint64 {
	if at := s.bit / 8; at+8 <= uint64(len(s.data)) {
		return binary.LittleEndian.Uint64(s.data[at:]) >> (s.bit % 8)
	}
	return s.peekAtEnd()
}

func (s *stream) peekAtEnd() uint64 {
	s.need(1)
	var word [8]byte
	copy(word[:], s.data[s.bit/8:])
	return binary.LittleEndian.Uint64(word[:]) >> (s.bit % 8)
}

// need checks that so many bits are left.
func (s *stream) need(bits uint64) {
	if size := 8 * uint64(len(s.data)); s.bit > size || bits > size-s.bit {
		panic(s.source.Errorf(0, "the bitcode ends too early: it may be truncated"))
	}
}

func (s *stream) fixed(width uint64) uint64 {
	n := s.peek() & (1<<(width&63) - 1)
	s.bit += width
	return n
}

func (s *stream) variable(width uint64) (n uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for shift := uint64(0); ; shift += width - 1 {
		chunk := s.peek()
		s.bit += width
		if n |= chunk & (more - 1) << shift; chunk&more == 0 {
			return n
		}
	}
}

func (s *stream) align() { s.bit = ir.AlignUp(s.bit, 32) }

// next reads a record, or else returns the id of a block that the caller must enter or skip, or else leaves the block.
func (s *stream) next(r *record) (kind int, id uint64) {
	for {
		switch entry := s.fixed(s.block.width); entry {
		case endBlock:
			s.align()
			s.check(len(s.outer) > 0 && s.bit == s.block.end, "a block ends in the wrong place")
			s.block, s.outer = s.outer[len(s.outer)-1], s.outer[:len(s.outer)-1]
			return endBlock, 0
		case subBlock:
			return subBlock, s.variable(8)
		case defineAbbreviation:
			s.block.abbreviations = append(s.block.abbreviations, s.abbreviation())
		case plainRecord:
			r.code, r.blob, s.numbers = s.variable(6), nil, s.numbers[:0]
			for range s.count() {
				s.numbers = append(s.numbers, s.variable(6))
			}
			r.ops = s.numbers
			return plainRecord, 0
		default:
			s.check(entry-plainRecord <= uint64(len(s.block.abbreviations)), "an abbreviation is not defined")
			s.abbreviated(s.block.abbreviations[entry-plainRecord-1], r)
			return plainRecord, 0
		}
	}
}

// count reads the length of a list, each element of which takes a bit at least.
func (s *stream) count() uint64 {
	n := s.variable(6)
	s.need(n)
	return n
}

// header reads what follows the id of a block.
func (s *stream) header() (width, end uint64) {
	width = s.variable(4)
	s.align()
	length := 32 * s.fixed(32)
	s.need(length)
	s.check(width-1 < 32, "a block has a wrong header")
	return width, s.bit + length
}

func (s *stream) skip() { _, s.bit = s.header() }

func (s *stream) enter(id uint64) {
	width, end := s.header()
	s.outer = append(s.outer, s.block)
	shared := s.shared[id]
	s.block = scope{width, shared[:len(shared):len(shared)], end}
}

// records reads a block that holds no others of interest.
func (s *stream) records(id uint64, each func(*record)) {
	var r record
	for s.enter(id); ; {
		switch kind, _ := s.next(&r); kind {
		case endBlock:
			return
		case subBlock:
			s.skip()
		default:
			each(&r)
		}
	}
}

// blockInfo reads the abbreviations that all blocks of a kind share.
func (s *stream) blockInfo() {
	const setBlock = 1
	current := uint64(numBlocks)
	s.enter(blockInfoBlock)
	for r := (record{}); ; {
		start := s.bit
		if s.fixed(s.block.width) == defineAbbreviation {
			if a := s.abbreviation(); current < numBlocks {
				s.shared[current] = append(s.shared[current], a)
			}
			continue
		}
		s.bit = start
		kind, _ := s.next(&r)
		if kind == endBlock {
			return
		}
		if s.check(kind == plainRecord, "a block is misplaced"); r.code == setBlock && len(r.ops) > 0 {
			current = r.ops[0]
		}
	}
}

func (s *stream) abbreviation() abbreviation {
	n := s.variable(5)
	s.check(n-1 < 256, "an abbreviation has a wrong length")
	a := make(abbreviation, n)
	for i := range a {
		if s.fixed(1) == 1 {
			a[i] = field{literal, s.variable(8)}
			continue
		}
		f := field{encoding: encoding(s.fixed(3))}
		s.check(f.encoding >= fixed && f.encoding <= blob, "an encoding is unknown")
		if f.encoding <= variable {
			if f.value = s.variable(5); f.value == 0 {
				f.encoding = literal
			}
			s.check(f.value <= 32 && f != field{variable, 1}, "a field has a wrong width")
		}
		s.check(f.encoding != array || i > 0 && i == len(a)-2, "an array is misplaced")
		s.check(f.encoding != blob || i > 0 && i == len(a)-1 && a[i-1].encoding != array, "a blob is misplaced")
		a[i] = f
	}
	s.check(n < 2 || a[n-2].encoding != array || a[n-1].encoding != literal, "the elements of an array take no room")
	return a
}

func (s *stream) abbreviated(a abbreviation, r *record) {
	numbers := s.numbers[:0]
	r.blob = nil
fields:
	for i, f := range a {
		switch f.encoding {
		case array:
			for range s.count() {
				numbers = append(numbers, s.scalar(a[i+1]))
			}
			break fields
		case blob:
			size := s.count()
			s.align()
			s.need(8 * size)
			r.blob = s.data[s.bit/8:][:size]
			s.bit += 8 * size
			s.align()
		default:
			numbers = append(numbers, s.scalar(f))
		}
	}
	s.numbers, r.code, r.ops = numbers, numbers[0], numbers[1:]
}

func (s *stream) scalar(f field) uint64 {
	switch f.encoding {
	case fixed:
		return s.fixed(f.value)
	case variable:
		return s.variable(f.value)
	case char6:
		return uint64("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[s.fixed(6)])
	}
	return f.value
}
