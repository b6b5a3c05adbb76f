package nvptx

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// files numbers the source files that debug locations name, from 1.
type files struct {
	paths   []string
	numbers map[*ir.Meta]int // by DIFile; nil without debug information
}

func field(node *ir.Meta, key string) *ir.Meta {
	if node != nil {
		if i := slices.Index(node.Keys, key); i >= 0 {
			return node.Operands[i]
		}
	}
	return nil
}

func textOf(node *ir.Meta, key string) string {
	if f := field(node, key); f != nil {
		return f.Text
	}
	return ""
}

func fileOf(location *ir.Meta) *ir.Meta { return field(field(location, "scope"), "file") }

func findFiles(m *ir.Module) (fs files) {
	if !slices.ContainsFunc(m.NamedMeta, func(n ir.NamedMeta) bool { return n.Name == "llvm.dbg.cu" }) {
		return fs
	}
	fs.numbers = map[*ir.Meta]int{}
	for _, f := range m.Definitions() {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				file := fileOf(v.Meta("dbg"))
				if file == nil || fs.numbers[file] != 0 {
					continue
				}
				name := textOf(file, "filename")
				if !path.IsAbs(name) {
					name = path.Join(textOf(file, "directory"), name)
				}
				fs.paths = append(fs.paths, name)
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
	number := func(key string) int {
		n, _ := strconv.Atoi(cmp.Or(textOf(location, key), "0"))
		return n
	}
	if file := fs.numbers[fileOf(location)]; file != 0 {
		return fmt.Appendf(text, "\t.loc %d %d %d\n", file, number("line"), number("column"))
	}
	return text
}
