; A product of 24-bit numbers reads its factors as they were before they were extended.
; chips: all
; has: v_mul_i32_i24
; has: v_mul_u32_u24
; lacks: v_bfe_i32|v_ashr|0xffffff
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <2 x i32>, ptr addrspace(1) %data, i32 %id
  %xy = load <2 x i32>, ptr addrspace(1) %p
  %x = extractelement <2 x i32> %xy, i32 0
  %y = extractelement <2 x i32> %xy, i32 1
  %xhigh = shl i32 %x, 8
  %xsigned = ashr i32 %xhigh, 8
  %yhigh = shl i32 %y, 8
  %ysigned = ashr i32 %yhigh, 8
  %signed = mul i32 %xsigned, %ysigned
  %xlow = and i32 %x, 16777215
  %ylow = and i32 %y, 16777215
  %unsigned = mul i32 %xlow, %ylow
  %r = xor i32 %signed, %unsigned
  store i32 %r, ptr addrspace(1) %p
  ret void
}
