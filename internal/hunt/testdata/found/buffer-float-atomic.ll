; Some chips have an instruction for it, and the others need a loop. LLVM refuses it on those.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
  %sums = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %counters, i16 0, i64 1024, i32 822243328)
  %old = call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd.f32(float 0.5, ptr addrspace(8) %sums, i32 1020, i32 0, i32 0)
  ret void
}
