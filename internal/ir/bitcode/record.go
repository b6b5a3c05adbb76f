package bitcode

import "unsafe"

// optional consumes an operand that older releases do not write. A missing one is 0.
func (r *record) optional() uint64 {
	if len(r.ops) == 0 {
		return 0
	}
	n := r.ops[0]
	r.ops = r.ops[1:]
	return n
}

func (f *File) operand(r *record) uint64 {
	if len(r.ops) == 0 {
		f.malformed("a record is too short")
	}
	return r.optional()
}

// operands consumes a count and that many operands.
func (f *File) operands(r *record) []uint64 {
	n := f.operand(r)
	f.check(n <= uint64(len(r.ops)), "a record is too short")
	list := r.ops[:n]
	r.ops = r.ops[n:]
	return list
}

// keep returns a copy of a record that outlives the next.
func (f *File) keep(r *record) record { return record{code: r.code, ops: f.kept.Clone(r.ops)} }

// element returns one of a table, by a number from the input.
func element[T any](f *File, table []T, i uint64, what string) *T {
	if i >= uint64(len(table)) {
		f.malformed("there is no such " + what)
	}
	return &table[i]
}

func bytesOf(ops []uint64) []byte {
	bytes := make([]byte, len(ops))
	for i, c := range ops {
		bytes[i] = byte(c)
	}
	return bytes
}

func stringOf(ops []uint64) string { return string(bytesOf(ops)) }

// aliased returns a part of the file as a string, without a copy.
func aliased(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// signed undoes the encoding that puts the sign in the lowest bit.
func signed(n uint64) uint64 {
	switch {
	case n&1 == 0:
		return n >> 1
	case n == 1:
		return 1 << 63
	}
	return -(n >> 1)
}

// alignment decodes a logarithm plus one. Zero stands for none.
func (f *File) alignment(n uint64) uint64 {
	f.check(n <= 33, "an alignment is too large")
	return 1 << n >> 1
}
