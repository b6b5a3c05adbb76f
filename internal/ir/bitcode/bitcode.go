// Package bitcode reads LLVM's binary IR, as releases 3.8 to 22 write it.
//
// Opening a file only takes stock: it decodes the types, and notes the records of globals, constants,
// attributes and metadata, and where each body starts. Those become IR when something asks for them, so
// that one function of a large library costs little more than its own body.
//
// The numbers of blocks, records and attributes are those of "LLVM Bitcode File Format" and of the
// enumerations in LLVMBitCodes.h, to which it refers.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

const (
	magic         = "BC\xc0\xde"
	wrapperMagic  = "\xde\xc0\x17\x0b"
	newestRelease = 22
)

// The blocks.
const (
	blockInfoBlock      = 0
	moduleBlock         = 8
	attributeListBlock  = 9
	attributeGroupBlock = 10
	constantsBlock      = 11
	functionBlock       = 12
	identificationBlock = 13
	namesBlock          = 14
	metadataBlock       = 15
	attachmentsBlock    = 16
	typesBlock          = 17
	bundleTagsBlock     = 21
	metadataKindsBlock  = 22
	stringTableBlock    = 23
	scopeNamesBlock     = 26
	numBlocks           = 27
)

// Is reports whether a file starts as bitcode does.
func Is(src []byte) bool {
	return bytes.HasPrefix(src, []byte(magic)) || bytes.HasPrefix(src, []byte(wrapperMagic))
}

// A File is bitcode that is being read. Its Module has the globals that have been asked for so far.
type File struct {
	Module *ir.Module

	stream
	build    intake.Body
	producer string
	kept     slab.Slab[uint64]

	strings     string // the string table, which holds names since LLVM 5
	hasStrings  bool
	allocaSpace ir.Space
	sections    []string
	comdats     []record
	bundleTags  []string
	scopes      []string

	types     []typeEntry
	symbols   []symbol
	byName    map[string]*symbol
	byGlobal  []*symbol // by the global's index
	values    []slot    // those of the module, then those of the function in hand
	constants slab.Slab[constant]
	depth     int // of the constant in hand

	attributes
	metadata
	function
}

// Read parses and verifies a whole module. The module refers to src, which must not change afterwards.
func Read(name string, src []byte, o intake.Options) (m *ir.Module, err error) {
	f, err := Open(name, src, o)
	if err != nil {
		return nil, err
	}
	defer f.explain(&err)
	defer ir.Catch(&err)
	for i := range f.symbols {
		if s := &f.symbols[i]; !f.intrinsic(s).IsKnown() || o.KeepSpelling && !strings.HasPrefix(s.name, "llvm.dbg.") {
			f.global(s)
		}
	}
	for _, s := range f.byGlobal {
		f.load(s)
	}
	f.namedMetadata()
	f.build.FinishModule(f.Module)
	return f.Module, nil
}

// Open takes stock of a file.
func Open(name string, src []byte, o intake.Options) (_ *File, err error) {
	f := &File{Module: ir.NewModule(target.NoVendor)}
	f.Module.Source = &ir.Source{Name: name}
	f.source, f.data, f.build.Options, f.build.Func = f.Module.Source, src, o, f.Module.Constants
	defer f.explain(&err)
	defer ir.Catch(&err)
	if len(src) > intake.MaxFileSize {
		f.fail("the file is larger than %d MiB", intake.MaxFileSize>>20)
	}
	if bytes.HasPrefix(src, []byte(wrapperMagic)) {
		f.need(8 * 16)
		offset, size := uint64(binary.LittleEndian.Uint32(src[8:])), uint64(binary.LittleEndian.Uint32(src[12:]))
		f.need(8 * (offset + size))
		f.data = src[offset:][:size]
	}
	f.check(bytes.HasPrefix(f.data, []byte(magic)), "its first bytes are wrong")
	f.topLevel()
	return f, nil
}

// Lookup returns the global of that name, or nil. Load gives it its body or its initializer.
func (f *File) Lookup(name string) (g *ir.Global, err error) {
	defer f.explain(&err)
	defer ir.Catch(&err)
	if f.byName == nil {
		f.byName = make(map[string]*symbol, len(f.symbols))
		for i := range f.symbols {
			f.byName[f.symbols[i].name] = &f.symbols[i]
		}
	}
	if s := f.byName[name]; s != nil {
		return f.global(s), nil
	}
	return nil, nil
}

// Load reads the body or the initializer of one of Module's globals, unless it has none or has been
// read. It verifies a body. After an error the File is of no more use.
func (f *File) Load(g *ir.Global) (err error) {
	defer f.explain(&err)
	defer ir.Catch(&err)
	f.load(f.byGlobal[g.Index])
	return nil
}

func (f *File) topLevel() {
	const smallestBlock = 12 * 8
	f.bit, f.block.width = 32, 2
	hasModule := false
	for f.bit+smallestBlock <= 8*uint64(len(f.data)) && f.fixed(2) == subBlock {
		switch id := f.variable(8); id {
		case identificationBlock:
			f.records(id, f.identification)
		case moduleBlock:
			f.check(!hasModule, "it holds several modules")
			hasModule = true
			f.module()
		case stringTableBlock:
			f.records(id, func(r *record) { f.strings = aliased(r.blob) })
		default:
			f.skip()
		}
	}
	f.check(hasModule, "it holds no module, and may be truncated")
	f.nameSymbols()
}

func (f *File) identification(r *record) {
	const producer, epoch = 1, 2
	if r.code == producer {
		f.producer = stringOf(r.ops)
	} else if r.code == epoch && r.optional() != 0 {
		f.fail("the bitcode has a format that is not supported")
	}
}

func (f *File) fail(format string, args ...any) {
	panic(f.build.Errorf(0, format, f.Module.Types.Spelled(args)...))
}

// release returns the major version of the LLVM that wrote the file, or 0.
func (f *File) release() int {
	major, _, _ := strings.Cut(strings.TrimPrefix(f.producer, "LLVM"), ".")
	n, _ := strconv.Atoi(major)
	return n
}

// explain adds to an error that the file comes from a release that is newer than this reader.
func (f *File) explain(err *error) {
	if e, ok := errors.AsType[*ir.Error](*err); ok && f.release() > newestRelease {
		e.Message += fmt.Sprintf(" (the file was written by %q, and the newest release known is %d)", f.producer, newestRelease)
	}
}
