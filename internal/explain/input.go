package explain

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	reader "github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/pipeline"
)

// An input is the module as it was before any pass.
type input struct {
	options   Options
	ir        *file
	sources   map[string]*file // by name
	sites     map[ir.Pos]site
	functions map[string]heading
}

// A site is an instruction of the input.
type site struct {
	Location
	op         ir.Op
	isBorrowed bool // it has no source line, and has been given that of the instruction before
}

type heading struct {
	Location
	params []string // their names, which may be empty
}

type file struct {
	File
	starts []int // of the lines
}

func newFile(name, contents string) *file {
	f, start := &file{File: File{name, contents}}, 0
	for line := range strings.Lines(contents) {
		f.starts, start = append(f.starts, start), start+len(line)
	}
	return f
}

func (f *file) lineAt(pos ir.Pos) int {
	n, _ := slices.BinarySearch(f.starts, int(pos))
	return n
}

func (f *file) line(n int) string {
	if f == nil || n < 1 || n > len(f.starts) {
		return ""
	}
	line, _, _ := strings.Cut(f.Text[f.starts[n-1]:], "\n")
	return line
}

func newInput(m *ir.Module, source []byte, o Options) *input {
	in := &input{options: o, sources: map[string]*file{}, sites: map[ir.Pos]site{}, functions: map[string]heading{}}
	contents := m.Source.Text
	if contents == "" {
		contents = spell(m)
	}
	in.ir = newFile(m.Source.Name, contents)
	for _, f := range m.Definitions() {
		in.noteFunction(f)
	}
	// Only a reader that keeps spelling keeps names, and the code must come from one that does not.
	if spelled, err := pipeline.Read("", source, reader.Options{Vendor: m.Vendor, Triple: m.Triple, KeepSpelling: true}); err == nil {
		for _, f := range spelled.Definitions() {
			for i, name := range in.functions[f.Name].params {
				in.functions[f.Name].params[i] = cmp.Or(name, f.NameOf(f.Params[i]))
			}
		}
	}
	return in
}

// spell returns a listing of a module that came as bitcode, and gives its instructions their positions in that.
func spell(m *ir.Module) string {
	var out strings.Builder
	for _, f := range m.Definitions() {
		listing, params := text.NewListing(f), make([]string, len(f.Params))
		for i, p := range f.Params {
			params[i] = listing.Value(p)
		}
		out.WriteByte('\n')
		f.Pos = ir.Pos(out.Len() + 1)
		fmt.Fprintf(&out, "define @%q(%s) {\n", f.Name, strings.Join(params, ", "))
		for _, b := range f.Blocks {
			fmt.Fprintf(&out, "%s:\n", strings.TrimPrefix(listing.Block(b), "%"))
			for _, v := range b.Values {
				v.Pos = ir.Pos(out.Len() + 1)
				fmt.Fprintln(&out, listing.Value(v))
			}
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func (in *input) noteFunction(f *ir.Func) {
	subprogram := f.Attachments.Get("dbg")
	if in.options.IgnoreDebug || subprogram.File() == nil {
		subprogram = nil
	}
	last := in.inIR(f.Pos)
	if subprogram != nil {
		last.File, last.Line = in.open(subprogram.File()), subprogram.NumberOf("line")
	}
	in.functions[f.Name] = heading{last, paramNames(f)}
	isBuiltIn := subprogram != nil && isFromHeader(f, subprogram)
	for v := range instructions(f.Blocks) {
		here := site{Location: in.inIR(v.Pos), op: v.Op}
		if subprogram != nil {
			at := v.SourceLine()
			if here.isBorrowed = at == nil; at != nil {
				last.File, last.Line = in.open(at.File()), at.NumberOf("line")
			}
			here.File, here.Line = last.File, last.Line
		}
		if isBuiltIn {
			v.Pos = 0 // so that the inliner gives it that of the call
		} else if v.Pos != 0 {
			in.sites[v.Pos] = here
		}
	}
}

// isFromHeader recognizes a built-in such as get_global_id, whose own lines would mean nothing to the reader.
func isFromHeader(f *ir.Func, subprogram *ir.Meta) bool {
	unit := subprogram.Field("unit").File()
	return unit != nil && f.Attrs.Has("alwaysinline") && path.Base(unit.Path()) != path.Base(subprogram.File().Path())
}

func (in *input) inIR(pos ir.Pos) Location {
	line := in.ir.lineAt(pos)
	return Location{File: in.ir.Name, Line: line, IRLine: line}
}

func paramNames(f *ir.Func) []string {
	names := make([]string, len(f.Params))
	if variables := f.Attachments.Get("dbg").Field("retainedNodes"); variables != nil {
		for _, variable := range variables.Operands {
			if n := variable.NumberOf("arg"); 0 < n && n <= len(names) {
				names[n-1] = variable.TextOf("name")
			}
		}
	}
	if list := f.Attachments.Get("kernel_arg_name"); list != nil {
		for i, name := range list.Operands[:min(len(list.Operands), len(names))] {
			if name != nil {
				names[i] = name.Text
			}
		}
	}
	return names
}

// open returns the name of a DIFile, and reads it the first time.
func (in *input) open(node *ir.Meta) string {
	name := path.Clean(node.TextOf("filename"))
	if in.sources[name] == nil {
		contents := node.TextOf("source")
		if read := in.options.ReadSource; contents == "" && read != nil {
			if data, err := read(node.Path()); err == nil {
				contents = string(data)
			}
		}
		in.sources[name] = newFile(name, contents)
	}
	return name
}

// quote returns the line at a location or, if its file could not be read, the instruction of the IR.
func (in *input) quote(l Location) string {
	const longest = 100
	line := in.sources[l.File].line(l.Line)
	if line == "" {
		line, _, _ = strings.Cut(in.ir.line(l.IRLine), ", !")
	}
	runes := []rune(strings.Join(strings.Fields(line), " "))
	return string(runes[:min(len(runes), longest)]) + when(len(runes) > longest, "...")
}

// quoted returns the source files that could be read.
func (in *input) quoted() (files []File) {
	for _, name := range slices.Sorted(maps.Keys(in.sources)) {
		if f := in.sources[name]; f.Text != "" {
			files = append(files, f.File)
		}
	}
	return files
}
