; chips: gfx900
; error: in @k: needs more than the 65536 bytes of LDS that gfx900 has
; chips: gfx950
; has: group_segment_fixed_size 80000
@big = internal addrspace(3) global [20000 x i32] poison

define amdgpu_kernel void @k(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @big, i32 %i
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}
