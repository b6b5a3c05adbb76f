; A function that leaves the mode of denormals to its kernel still needs them between the steps of a division.
; The operands and the quotient are normal here.
; chips: all
; runs
define internal float @quotient(float %x, float %y) noinline "denormal-fp-math"="dynamic,dynamic" {
  %q = fdiv float %x, %y
  ret float %q
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %a = mul i32 %id, 43691
  %b = mul i32 %id, 87011
  %small = or i32 %a, u0x0c800000
  %nearOne = or i32 %b, u0x3f000000
  %x = bitcast i32 %small to float
  %y = bitcast i32 %nearOne to float
  %q = call float @quotient(float %x, float %y)
  %p = getelementptr [2 x float], ptr addrspace(1) %out, i32 %id
  store float %q, ptr addrspace(1) %p
  %flushed = fmul float %q, 0x3E10000000000000
  %next = getelementptr float, ptr addrspace(1) %p, i32 1
  store float %flushed, ptr addrspace(1) %next
  ret void
}
