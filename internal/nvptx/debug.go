package nvptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// files numbers the source files that debug locations name, from 1.
type files struct {
	paths   []string
	numbers map[*ir.Meta]int // by DIFile; nil without debug information
}

func findFiles(m *ir.Module) (fs files) {
	if !slices.ContainsFunc(m.NamedMeta, func(n ir.NamedMeta) bool { return n.Name == "llvm.dbg.cu" }) {
		return fs
	}
	fs.numbers = map[*ir.Meta]int{}
	for _, f := range m.Definitions() {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				file := v.Meta("dbg").File()
				if file == nil || fs.numbers[file] != 0 {
					continue
				}
				fs.paths = append(fs.paths, file.Path())
				fs.numbers[file] = len(fs.paths)
			}
		}
	}
	return fs
}

func (fs *files) appendTo(text []byte) []byte {
	for i, name := range fs.paths {
		printable := strings.Map(func(c rune) rune {
			if c < ' ' || c > '~' || c == '"' || c == '\\' { // ptxas reads only ASCII
				return '_'
			}
			return c
		}, name)
		text = fmt.Appendf(text, ".file %d \"%s\"\n", i+1, printable)
	}
	return text
}

func (fs *files) appendLocation(text []byte, location *ir.Meta) []byte {
	if file := fs.numbers[location.File()]; file != 0 {
		return fmt.Appendf(text, "\t.loc %d %d %d\n", file, location.NumberOf("line"), location.NumberOf("column"))
	}
	return text
}
