; A vector that is indexed by a scalar has more elements than there are registers.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="8" {
b0:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %own.leader = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %first
  br label %b1

b1:
  %v1.i = and i32 %n, 7
  %v1.j = add i32 %v1.i, 5
  %v1.k = zext i32 %v1.j to i64
  %v1.p = getelementptr inbounds [4 x i8], ptr addrspace(1) %own.leader, i64 %v1.k
  %v1 = load i32, ptr addrspace(1) %v1.p, align 4
  br label %b2

b2:
  %v2.i = and i32 %v1, 15
  %v2.j = sub i32 %v2.i, 100
  %v2.q = getelementptr [2 x i8], ptr addrspace(5) %own.private, i32 %v2.j
  %v2.p = getelementptr i8, ptr addrspace(5) %v2.q, i32 222
  %v2 = load i32, ptr addrspace(5) %v2.p, align 2
  br label %b3

b3:
  %v3.i = and i32 -1, 7
  %v3.q = getelementptr inbounds [4 x i8], ptr addrspace(1) %own.leader, i32 %v3.i
  %v3.p = getelementptr i8, ptr addrspace(1) %v3.q, i32 16
  store i32 %v2, ptr addrspace(1) %v3.p, align 4
  br label %b4

b4:
  %v4.p = getelementptr i64, ptr addrspace(1) %counters, i32 67
  %v4.old = atomicrmw and ptr addrspace(1) %v4.p, i64 -562949953421312 syncscope("agent") seq_cst
  %v4.new = and i64 %v4.old, -562949953421312
  %v4.a = mul i64 %v4.old, %v4.old
  %v4.b = mul i64 %v4.new, %v4.new
  %v4.c = sub i64 %v4.b, %v4.a
  %v4.q = getelementptr i64, ptr addrspace(1) %counters, i32 81
  %v4.d = atomicrmw add ptr addrspace(1) %v4.q, i64 %v4.c syncscope("agent") monotonic
  br label %b5

b5:
  ret void
}
