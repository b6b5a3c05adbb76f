// Package intake is what the readers of text and of bitcode share, so that both give the same module: the
// choice of a target, bodies with forward references, and the upgrade of old and loose IR.
//
// Its functions refuse wrong input by panicking with an *ir.Error, which the readers catch.
package intake

import (
	"cmp"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// MaxFileSize is the size of the largest input. It keeps positions and ids within 32 bits.
const MaxFileSize = 1 << 30

// Options say how to read a module.
type Options struct {
	// Vendor is whom the module must be for. One without a triple is taken to be.
	Vendor target.Vendor

	// Triple and Layout, if they are given, replace the module's own.
	Triple, Layout string

	// KeepSpelling keeps what only the writer needs: names, declarations of intrinsics and the attributes
	// of their calls, the order of phis' arguments, operand bundles, casts that do nothing, unreachable blocks
	// and the module's own data layout. Without it the module is read for compiling.
	KeepSpelling bool

	// Workers is how many goroutines may read at once, if more than one. The module does not depend on it.
	Workers int
}

// VendorOf returns the vendor whose GPUs a triple names.
func VendorOf(triple string) target.Vendor {
	switch arch, _, _ := strings.Cut(triple, "-"); arch {
	case "amdgcn":
		return target.AMD
	case "nvptx", "nvptx64":
		return target.NVIDIA
	}
	return target.NoVendor
}

// SetTarget gives a module that has no types yet its triple and its layout. The arguments are what the input says.
func (o Options) SetTarget(m *ir.Module, pos ir.Pos, triple, layout string) {
	triple, layout = cmp.Or(o.Triple, triple), cmp.Or(o.Layout, layout)
	if o.Vendor != target.NoVendor && (triple == "" || strings.HasPrefix(triple, "unknown-")) {
		triple = o.Vendor.Triple()
	}
	m.Triple, m.DataLayout, m.Vendor = triple, layout, VendorOf(triple)
	has32BitPointers := triple == "nvptx" || strings.HasPrefix(triple, "nvptx-")
	if o.Vendor != target.NoVendor {
		switch {
		case m.Vendor == target.NoVendor:
			panic(m.Source.Errorf(pos, "the module is for %s, which is not a supported GPU target: compile it for %s", triple, o.Vendor.Triple()))
		case m.Vendor != o.Vendor:
			panic(m.Source.Errorf(pos, "the module is for %s, but the chip is another vendor's and needs %s", triple, o.Vendor.Triple()))
		case has32BitPointers && !o.KeepSpelling:
			panic(m.Source.Errorf(pos, "the module is for %s, and 32-bit addresses are not supported: compile it for %s", triple, o.Vendor.Triple()))
		}
	}
	if layout == "" || o.Vendor != target.NoVendor && !o.KeepSpelling {
		if layout = ir.VendorLayout(m.Vendor); has32BitPointers {
			layout += "-p:32:32"
		}
		if !o.KeepSpelling {
			m.DataLayout = layout
		}
	}
	if !o.KeepSpelling && strings.HasPrefix(layout, "E") {
		panic(m.Source.Errorf(pos, "big-endian data layouts are not supported"))
	}
	m.Types.Layout = ir.ParseLayout(layout)
}

// ScopeNames are the names of the scopes, to which "-one-as" may be added.
var ScopeNames = [...]string{
	ir.System: "", ir.Agent: "agent", ir.Device: "device", ir.Cluster: "cluster", ir.Workgroup: "workgroup",
	ir.ThreadBlock: "block", ir.Wavefront: "wavefront", ir.SingleThread: "singlethread",
}

// SetScope gives an access the scope of that name, and reports whether there is one.
func SetScope(a *ir.Access, name string) bool {
	if name, a.OneSpace = strings.CutSuffix(name, "one-as"); a.OneSpace {
		name = strings.TrimSuffix(name, "-")
	}
	for scope, known := range ScopeNames {
		if name == known {
			a.Scope = ir.Scope(scope)
			return true
		}
	}
	return false
}
