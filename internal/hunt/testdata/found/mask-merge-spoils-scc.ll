; A divergent i1 phi is fed just before a uniform branch.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %v1.depth = urem i32 %group, 3
  %v1 = call { i32, i1, i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, float 0x0000000000000000)
  %v2 = extractvalue { i32, i1, i32, i32 } %v1, 1
  br label %b1

b1:
  %v3.a = and i32 3, 32
  %v3 = icmp ne i32 %v3.a, 0
  br i1 %v3, label %b5, label %b2

b2:
  %v4 = xor i1 %v2, -1
  %v5.a = lshr i32 %n, 28
  %v5.b = lshr i32 2, 9
  %v5.d = or i32 %v5.b, 1
  %v5 = udiv i32 %v5.a, %v5.d
  br label %b3

b3:
  %v6 = icmp uge i32 %v5, 128
  br i1 %v6, label %b5, label %b4

b4:
  %v7.a = mul i32 1, 31
  %v7 = add i32 %v7.a, 0
  br label %b5

b5:
  %p11 = phi i1 [ 0, %b1 ], [ %v4, %b3 ], [ %v4, %b4 ]
  %p12 = phi i32 [ 1, %b1 ], [ 1, %b3 ], [ %v7, %b4 ]
  %v8 = zext i1 %p11 to i32
  %v9.a = mul i32 %p12, 31
  %v9 = add i32 %v9.a, %v8
  %v10.p = getelementptr i8, ptr addrspace(1) %own.global, i32 64
  store i32 %v9, ptr addrspace(1) %v10.p
  ret void
}

define internal { i32, i1, i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, float %a0) convergent {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i1, i32, i32 } poison, i32 1, 0
  %result1 = insertvalue { i32, i1, i32, i32 } %result0, i1 0, 1
  %result2 = insertvalue { i32, i1, i32, i32 } %result1, i32 -1, 2
  %result3 = insertvalue { i32, i1, i32, i32 } %result2, i32 -781815941, 3
  ret { i32, i1, i32, i32 } %result3
}
