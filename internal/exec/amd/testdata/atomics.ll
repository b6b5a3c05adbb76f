; gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201
; Packed floats, and atomics on floats with every ordering.
define amdgpu_kernel void @k(ptr addrspace(1) %all) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [16 x i32], ptr addrspace(1) %all, i32 %id
  %in = load <2 x i32>, ptr addrspace(1) %p
  %x = extractelement <2 x i32> %in, i32 0
  %y = extractelement <2 x i32> %in, i32 1
  %small = ashr <2 x i32> %in, splat (i32 26)
  %singles = sitofp <2 x i32> %small to <2 x float>
  %halves = fptrunc <2 x float> %singles to <2 x half>
  %brains = fptrunc <2 x float> %singles to <2 x bfloat>
  %single = extractelement <2 x float> %singles, i32 0
  %double = fpext float %single to double
  %squares = fmul <2 x float> %singles, %singles
  %swapped = shufflevector <2 x float> %squares, <2 x float> %singles, <2 x i32> <i32 1, i32 2>
  %sums = fsub <2 x float> %swapped, <float 1.0, float 3.0>
  %q = getelementptr double, ptr addrspace(1) %p, i32 7
  store double %double, ptr addrspace(1) %q
  %a = atomicrmw fadd ptr addrspace(1) %q, double 1.5 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %b = atomicrmw fmin ptr addrspace(1) %q, double 2.0 acq_rel, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %c = atomicrmw fadd ptr addrspace(1) %q, float %single syncscope("workgroup") acq_rel, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %d = atomicrmw fmax ptr addrspace(1) %q, float 4.0 syncscope("agent") release, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %e = atomicrmw fadd ptr addrspace(1) %q, <2 x half> %halves syncscope("agent") acquire, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %f = atomicrmw fadd ptr addrspace(1) %q, <2 x bfloat> %brains syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %g = atomicrmw usub_sat ptr addrspace(1) %q, i32 %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}
  %h = load atomic i32, ptr addrspace(1) %q acquire, align 4
  store atomic i32 %y, ptr addrspace(1) %q release, align 4
  %p0 = getelementptr i32, ptr addrspace(1) %p, i32 0
  store volatile double %a, ptr addrspace(1) %p0
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 2
  store volatile double %b, ptr addrspace(1) %p1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i32 4
  store volatile float %c, ptr addrspace(1) %p2
  %p3 = getelementptr i32, ptr addrspace(1) %p, i32 5
  store volatile float %d, ptr addrspace(1) %p3
  %p4 = getelementptr i32, ptr addrspace(1) %p, i32 6
  store volatile <2 x half> %e, ptr addrspace(1) %p4
  %p5 = getelementptr i32, ptr addrspace(1) %p, i32 7
  store volatile <2 x bfloat> %f, ptr addrspace(1) %p5
  %p6 = getelementptr i32, ptr addrspace(1) %p, i32 8
  store volatile i32 %g, ptr addrspace(1) %p6
  %p7 = getelementptr i32, ptr addrspace(1) %p, i32 9
  store volatile i32 %h, ptr addrspace(1) %p7
  %p8 = getelementptr i32, ptr addrspace(1) %p, i32 10
  store volatile <2 x float> %sums, ptr addrspace(1) %p8
  ret void
}
