; Floats are added by the memory where the chip can, and by a loop elsewhere.
; chips: gfx942 gfx1201
; has: global_atomic_add_f32
; lacks: cmpswap
; chips: gfx900 gfx90a gfx1100
; has: cmpswap
define amdgpu_kernel void @k(ptr addrspace(1) %sums, float %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr float, ptr addrspace(1) %sums, i32 %id
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic
  ret void
}
