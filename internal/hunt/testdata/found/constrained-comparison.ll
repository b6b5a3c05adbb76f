; The predicate is a string.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) strictfp {
  %x = call float @llvm.experimental.constrained.sitofp.f32.i32(i32 %n, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float 6.0, metadata !"olt", metadata !"fpexcept.ignore") strictfp
  %more = call i1 @llvm.experimental.constrained.fcmps.f32(float %x, float 6.0, metadata !"uge", metadata !"fpexcept.strict") strictfp
  %right = icmp ugt i1 %less, %more
  br i1 %right, label %done, label %wrong

wrong:
  call void @llvm.trap() strictfp
  unreachable

done:
  ret void
}
