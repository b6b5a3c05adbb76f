// Package input reads a module in either of LLVM's forms.
package input

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/bitcode"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/ir/text"
)

// Options say how to read a module.
type Options = intake.Options

// Read parses and verifies text or bitcode, which it tells apart by content. The module refers to src, which
// must not change afterwards.
func Read(name string, src []byte, o Options) (*ir.Module, error) {
	if bitcode.Is(src) {
		return bitcode.Read(name, src, o)
	}
	return text.Read(name, src, o)
}
