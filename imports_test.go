package simtc_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/simtc/simtc/"

// layers lists the folders under internal, the lowest first. A package imports from its own layer and those below.
var layers = []string{
	"slab spelling dominance softfloat testenv target",
	"ir nvvm amdgcn amdgpu/isa matrix arith recipe",
	"analysis initializer",
	"cfg opt gpu link openmp",
	"amdgpu nvptx",
	"pipeline exec",
	"explain hunt",
}

func layerOf(path string) int {
	holds := func(folder string) bool { return strings.HasPrefix(path+"/", "internal/"+folder+"/") }
	return slices.IndexFunc(layers, func(layer string) bool { return slices.ContainsFunc(strings.Fields(layer), holds) })
}

func TestImportsPointOneWay(t *testing.T) {
	err := filepath.WalkDir("internal", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder with no Go files imports nothing
		dir = filepath.ToSlash(dir)
		if len(pkg.GoFiles) > 0 && layerOf(dir) < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		for _, path := range pkg.Imports {
			path, ours := strings.CutPrefix(path, module)
			switch {
			case !ours || strings.HasSuffix(dir, "test"):
			case layerOf(path) > layerOf(dir):
				t.Errorf("%s imports %s, which is above it", dir, path)
			case strings.HasPrefix(dir, "internal/exec") && layerOf(path) >= layerOf("internal/cfg") && !strings.HasPrefix(path, "internal/exec"):
				t.Errorf("%s imports %s: the executors must not share what they judge", dir, path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
