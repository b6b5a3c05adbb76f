; The lanes of a wave call different functions.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %v1.depth = urem i32 47, 3
  %v1 = call { i32, i1 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth)
  %v2 = extractvalue { i32, i1 } %v1, 0
  %v3.a = lshr i32 %v2, 1
  %v3.b = lshr i32 580893904, 1
  %v3 = sub nsw i32 %v3.a, %v3.b
  %v4.a = and i32 %v3, 1
  %v4 = icmp ne i32 %v4.a, 0
  %v5.depth = urem i32 -240197233, 3
  %v5.callee = select i1 %v4, ptr @f1, ptr @f2
  %v5 = call { i32, i1 } %v5.callee(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v5.depth)
  %v6 = extractvalue { i32, i1 } %v5, 0
  %v7 = icmp ugt i32 %v6, 47
  %v8 = select i1 -1, i1 %v7, i1 0
  br label %b1

b1:
  %v9 = sext i1 %v8 to i32
  %v10.a = mul i32 1, 31
  %v10 = add i32 %v10.a, %v9
  %v11.p = getelementptr i8, ptr addrspace(1) %own.global, i32 64
  store i32 %v10, ptr addrspace(1) %v11.p
  ret void
}

define { i32, i1 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth) noinline {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br label %b1

b1:
  %v1.a = mul i32 1, 31
  %v1 = add i32 %v1.a, %tid
  %result0 = insertvalue { i32, i1 } poison, i32 %v1, 0
  %result1 = insertvalue { i32, i1 } %result0, i1 0, 1
  ret { i32, i1 } %result1
}

define { i32, i1 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth) noinline {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i1 } poison, i32 1, 0
  %result1 = insertvalue { i32, i1 } %result0, i1 -1, 1
  ret { i32, i1 } %result1
}
