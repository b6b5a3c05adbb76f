package exectest

import "strings"

// For returns IR that was written for AMD, spelled for the vendor of a chip. It knows ids, barriers and allocas.
func For(chip, source string) []byte {
	if !strings.HasPrefix(chip, "sm_") {
		return []byte("target triple = \"amdgcn-amd-amdhsa\"" + source)
	}
	return []byte("target triple = \"nvptx64-nvidia-cuda\"" + strings.NewReplacer(
		"amdgpu_kernel", "ptx_kernel", "amdgcn.workitem.id", "nvvm.read.ptx.sreg.tid", "amdgcn.workgroup.id", "nvvm.read.ptx.sreg.ctaid",
		"amdgcn.s.barrier()", "nvvm.barrier0()", "amdgcn.wave.barrier()", "nvvm.bar.warp.sync(i32 -1)", ", addrspace(5)", "", " addrspace(5)", "",
		`syncscope("workgroup")`, `syncscope("block")`,
	).Replace(source))
}
