; Floats that are loaded side by side are computed in pairs, and a shared factor is picked from its own pair.
; chips: gfx90a gfx942
; has: v_pk_fma_f32
; has: v_pk_add_f32 .* neg_lo:\[0,1\] neg_hi:\[0,1\]
; has: v_pk_mul_f32 .*2\.0
; lacks: v_fmac?_f32|v_sub_f32
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x float>, ptr addrspace(1) %data, i32 %id
  %x = load <4 x float>, ptr addrspace(1) %p
  %low = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %high = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %last = shufflevector <4 x float> %x, <4 x float> poison, <2 x i32> <i32 3, i32 3>
  %sum = call <2 x float> @llvm.fma.v2f32(<2 x float> %low, <2 x float> %last, <2 x float> %high)
  %less = fsub <2 x float> %sum, %low
  %y = fmul <2 x float> %less, splat (float 2.0)
  %isNumber = fcmp ord <2 x float> %y, %y
  %z = select <2 x i1> %isNumber, <2 x float> %y, <2 x float> zeroinitializer
  store <2 x float> %z, ptr addrspace(1) %p
  ret void
}
