; A load leaves out the dwords at its ends that nothing uses, and arithmetic clamps its own result.
; chips: gfx900 gfx942 gfx1100
; has: global_load_(dwordx2|b64) .* offset:4
; has: v_mul_f32.* -v\d+.* clamp
; lacks: v_med3|v_min|v_max
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x float>, ptr addrspace(1) %data, i32 %id
  %pixel = load <4 x float>, ptr addrspace(1) %p
  %x = extractelement <4 x float> %pixel, i32 1
  %y = extractelement <4 x float> %pixel, i32 2
  %negated = fneg float %y
  %product = fmul float %x, %negated
  %clamped = call float @llvm.amdgcn.fmed3.f32(float %product, float 0.0, float 1.0)
  store float %clamped, ptr addrspace(1) %p
  ret void
}
