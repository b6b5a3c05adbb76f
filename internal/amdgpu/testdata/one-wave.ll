; A work-group of one wave needs no barrier.
; chips: gfx900
; has: max_flat_workgroup_size: +64
; lacks: s_barrier
; chips: gfx1100
; has: s_barrier
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,64" {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 1, ptr addrspace(1) %p
  ret void
}
