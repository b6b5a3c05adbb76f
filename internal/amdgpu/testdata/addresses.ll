; A uniform base stays scalar, constants go in the offset field, and LDS reads with a gap between them pair up.
; chips: gfx900 gfx942
; has: global_load_dword v\d+, v\d+, s\[\d+:\d+\] offset:2048
; has: ds_read2_b32 .* offset0:1 offset1:33
; lacks: v_addc
; chips: all
; runs
@tile = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %id
  %far = getelementptr inbounds i32, ptr addrspace(1) %p, i32 512
  %x = load i32, ptr addrspace(1) %far
  %slot = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %id
  store i32 %x, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %near = and i32 %id, 31
  %base = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %near
  %s1 = getelementptr inbounds i32, ptr addrspace(3) %base, i32 1
  %s33 = getelementptr inbounds i32, ptr addrspace(3) %base, i32 33
  %a = load i32, ptr addrspace(3) %s1
  %b = load i32, ptr addrspace(3) %s33
  %sum = sub i32 %a, %b
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
