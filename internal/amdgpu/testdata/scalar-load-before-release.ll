; A scalar load must be done before the barrier lets another wave overwrite its memory. gfx12 counts it apart from LDS.
; chips: gfx1201
; has: s_load_b32 .*\n(.*\n)*\ts_wait_kmcnt 0x0\n(.*\n)*\ts_barrier_signal
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %part = getelementptr [128 x i32], ptr addrspace(1) %data, i32 %group
  %x = load i32, ptr addrspace(1) %part
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %p = getelementptr i32, ptr addrspace(1) %part, i32 %id
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %p
  ret void
}
