; A flat atomic of 64 bits points to private memory.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" {
b0:
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %flat.private = addrspacecast ptr addrspace(5) %own.private to ptr
  br label %b1

b1:
  %v1.p = getelementptr i64, ptr %flat.private, i32 2
  %v1.a = load i64, ptr %v1.p
  %v1.e = select i1 0, i64 %v1.a, i64 255
  %v1.x = cmpxchg ptr %v1.p, i64 %v1.e, i64 255 acq_rel monotonic
  %v1.b = extractvalue { i64, i1 } %v1.x, 0
  %v1.c = extractvalue { i64, i1 } %v1.x, 1
  %v1 = select i1 %v1.c, i64 %v1.b, i64 9
  br label %b2

b2:
  ret void
}
