; gfx942 gfx950 gfx1201
; The conversions from and to 8-bit floats.
define amdgpu_kernel void @k(ptr addrspace(1) %all) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [16 x i32], ptr addrspace(1) %all, i32 %id
  %in = load <2 x i32>, ptr addrspace(1) %p
  %x = extractelement <2 x i32> %in, i32 0
  %y = extractelement <2 x i32> %in, i32 1
  %bits = and i32 %x, -2130706433
  %ranged = xor i32 %bits, 1040187392
  %exponent = ashr i32 %y, 27
  %near1 = bitcast i32 %ranged to float
  %u = call float @llvm.ldexp(float %near1, i32 %exponent)
  %v = fneg float %near1
  %a = call float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 1)
  %b = call float @llvm.amdgcn.cvt.f32.bf8(i32 %x, i32 2)
  %c = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %u, float %v, i32 %y, i1 true)
  %d = call i32 @llvm.amdgcn.cvt.pk.bf8.f32(float %v, float %u, i32 %y, i1 false)
  %e = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float %u, i32 %x, i32 %y, i32 1)
  %f = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float %u, i32 %x, i32 %e, i32 2)
  %g = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %x, i1 true)
  %h = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %x, i1 false)
  %p0 = getelementptr i32, ptr addrspace(1) %p, i32 0
  store volatile float %a, ptr addrspace(1) %p0
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  store volatile float %b, ptr addrspace(1) %p1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i32 2
  store volatile i32 %c, ptr addrspace(1) %p2
  %p3 = getelementptr i32, ptr addrspace(1) %p, i32 3
  store volatile i32 %d, ptr addrspace(1) %p3
  %p4 = getelementptr i32, ptr addrspace(1) %p, i32 4
  store volatile i32 %e, ptr addrspace(1) %p4
  %p5 = getelementptr i32, ptr addrspace(1) %p, i32 5
  store volatile i32 %f, ptr addrspace(1) %p5
  %p6 = getelementptr i32, ptr addrspace(1) %p, i32 6
  store volatile <2 x float> %g, ptr addrspace(1) %p6
  %p7 = getelementptr i32, ptr addrspace(1) %p, i32 8
  store volatile <2 x float> %h, ptr addrspace(1) %p7
  ret void
}
