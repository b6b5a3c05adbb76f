package codeobject

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/asm"
)

// Text returns the program in assembly, from which llvm-mc makes the same sections as Relocatable.
// The functions must still have their Blocks.
func Text(p *asm.Program) ([]byte, error) {
	o, err := layOut(p)
	if err != nil {
		return nil, err
	}
	const textPerCodeByte = 6
	w := writer{object: o, out: make([]byte, 0, textPerCodeByte*o.sections[text].size)}
	w.line(`.amdgcn_target "%s"`, targetID(o.Chip))
	w.line(".amdhsa_code_object_version 6")
	for i := range o.symbols {
		w.symbol(i)
	}
	if end := paddingOf(o.Chip); o.sections[text].size > 0 && end.bytes > 0 {
		w.line(".text\n\t.p2alignl %d, %#x", bits.TrailingZeros64(end.align), o.word(end.op))
		w.line(".fill %d, 4, %#x", end.bytes/4, o.word(end.op))
	}
	w.line(".amdgpu_metadata\n---")
	w.out = append(appendYAML(w.out, o.metadata(), ""), "...\n"...)
	w.line(".end_amdgpu_metadata")
	return w.out, nil
}

type writer struct {
	*object
	out []byte
}

func (w *writer) line(format string, args ...any) {
	w.out = append(fmt.Appendf(append(w.out, '\t'), format, args...), '\n')
}

func (w *writer) symbol(i int) {
	s := &w.symbols[i]
	name := asm.Quote(s.Name)
	if s.section == undefined {
		if s.isUsed {
			w.linkage(name, &s.Symbol)
		}
		return
	}

	w.out = append(w.out, '\n')
	if s.Kind == asm.Alias {
		w.linkage(name, &s.Symbol)
		w.line(".set %s, %s%+d\n\t.size %[1]s, %[4]d", name, asm.Quote(w.symbols[s.Target.Symbol].Name), s.Target.Addend, s.Size)
		return
	}
	w.line(".section %s", w.sections[s.section].name)
	w.line(".p2align %d", bits.TrailingZeros64(s.Align))
	if s.kernel != nil {
		w.descriptor(s)
		return
	}
	w.linkage(name, &w.Symbols[i])
	if s.section == text {
		w.line(".type %s,@function\n%[1]s:", name)
		w.out = asm.AppendFunc(w.out, w.Program, i)
		w.out = fmt.Appendf(w.out, ".Lfunc_end%d:\n", i)
		w.line(".size %s, .Lfunc_end%d-%[1]s", name, i)
		return
	}
	w.line(".type %s,@object\n%[1]s:", name)
	w.variable(&s.Symbol)
	w.line(".size %s, %d", name, s.Size)
}

func (w *writer) linkage(name string, s *asm.Symbol) {
	for _, directive := range [...]string{
		[...]string{asm.Hidden: ".hidden", asm.Protected: ".protected"}[s.Visibility],
		[...]string{asm.Global: ".globl", asm.Weak: ".weak"}[s.Binding],
	} {
		if directive != "" {
			w.line("%s %s", directive, name)
		}
	}
}

func (w *writer) descriptor(s *symbol) {
	k, name := s.kernel, asm.Quote(s.kernel.name)
	// .amdhsa_kernel takes the escapes in a name as they stand, and so means other symbols.
	if strings.ContainsAny(k.name, `"\`) {
		w.line(".set %s, %s", asm.Quote(name[1:len(name)-1]), name)
		w.linkage(asm.Quote(s.Name), &s.Symbol)
		w.line(".type %s,@object\n%[1]s:", asm.Quote(s.Name))
	}
	w.line(".amdhsa_kernel %s", name)
	for field := range k.settings {
		if field.directive != "" {
			w.line("\t.amdhsa_%s %d", field.directive, field.value)
		}
	}
	w.line(".end_amdhsa_kernel")
}

func (w *writer) variable(s *asm.Symbol) {
	var done uint64
	byOffset := func(a, b asm.Pointer) int { return cmp.Compare(a.Offset, b.Offset) }
	for _, pointer := range slices.SortedFunc(slices.Values(s.Pointers), byOffset) {
		w.bytes(s.Data, done, pointer.Offset)
		w.line(".quad %s%+d", asm.Quote(w.symbols[pointer.Symbol].Name), pointer.Addend)
		done = pointer.Offset + 8
	}
	w.bytes(s.Data, done, s.Size)
}

// bytes writes a part of some data, which goes on with zeros after its end.
func (w *writer) bytes(data []byte, from, to uint64) {
	end := uint64(len(data))
	part := bytes.TrimRight(data[min(from, end):min(to, end)], "\x00")
	for word := range slices.Chunk(part, 4) {
		if len(word) == 4 {
			w.line(".long %#x", binary.LittleEndian.Uint32(word))
			continue
		}
		for _, b := range word {
			w.line(".byte %#x", b)
		}
	}
	if zeros := to - from - uint64(len(part)); zeros > 0 {
		w.line(".zero %d", zeros)
	}
}
