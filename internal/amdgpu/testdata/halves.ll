; Halves are joined by one permutation, and a high one is stored from where it is.
; chips: gfx900 gfx942 gfx1100
; has: v_perm_b32
; has: global_store_(short_d16_hi|d16_hi_b16)
; lacks: v_lshrrev_b32
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %id
  %x = load <4 x i16>, ptr addrspace(1) %p
  %joined = shufflevector <4 x i16> %x, <4 x i16> poison, <2 x i32> <i32 2, i32 0>
  store <2 x i16> %joined, ptr addrspace(1) %p
  %high = extractelement <4 x i16> %x, i32 1
  %q = getelementptr i8, ptr addrspace(1) %p, i32 8
  store i16 %high, ptr addrspace(1) %q
  ret void
}
