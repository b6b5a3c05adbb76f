; Both arms get their masks from one saved mask, and short arms are not jumped over.
; chips: gfx900
; has: s_and_saveexec_b64 (s\[\d+:\d+\]), vcc
; has: s_andn2_b64 exec, s\[\d+:\d+\], vcc
; has: s_mov_b64 exec, s\[
; lacks: s_cbranch
; chips: gfx1100
; has: s_and_saveexec_b32
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %a, i32 %id
  %q = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %low = icmp ult i32 %id, 20
  br i1 %low, label %then, label %else
then:
  store i32 1, ptr addrspace(1) %p
  br label %join
else:
  store volatile i32 2, ptr addrspace(1) %q
  br label %join
join:
  %r = getelementptr i32, ptr addrspace(1) %p, i32 128
  store i32 %id, ptr addrspace(1) %r
  ret void
}
