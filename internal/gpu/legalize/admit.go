package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// Admit refuses a module that is valid, but made for another ABI than ours. Later passes would take it for ours.
func Admit(m *ir.Module) {
	const oldestLayout = 500 // of the hidden arguments (AMDGPUUsage, "Code Object V5 Metadata")
	version := m.Flag("amdhsa_code_object_version", m.Flag("amdgpu_code_object_version", oldestLayout))
	for _, f := range m.Definitions() {
		if f.CallConv.IsForShaders() {
			panic(f.Errorf(f.Pos, "graphics shaders are not supported"))
		}
		for i, p := range f.Params {
			if f.IsKernel() || !isByVal(f.Param(i)) {
				continue
			}
			if space := p.Type.Space(); space != ir.Flat && space != ir.Private {
				panic(f.Errorf(f.Pos, "a byval parameter is on the stack, and cannot be in address space %d", space))
			}
		}
		if m.Vendor == target.AMD && version < oldestLayout {
			refuseHiddenArguments(f, version)
		}
	}
}

func refuseHiddenArguments(f *ir.Func, version uint64) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.OpImplicitArgPtr {
				f.Refuse(v, "the hidden arguments of code object version %d are not supported: compile with -mcode-object-version=6", version/100)
			}
		}
	}
}
