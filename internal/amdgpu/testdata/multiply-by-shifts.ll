; A constant near a power of two needs no slow multiplication.
; chips: gfx900 gfx942 gfx1100
; lacks: v_mul_lo
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %p
  %a = mul i32 %x, 132
  %ax = xor i32 %a, %x
  %b = mul i32 %ax, 31
  %bx = xor i32 %b, %x
  %c = mul i32 %bx, -7
  %cx = xor i32 %c, %x
  %d = mul i32 %cx, -2147483647
  store i32 %d, ptr addrspace(1) %p
  ret void
}
