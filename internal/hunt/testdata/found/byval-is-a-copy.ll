; A function that others can call writes to its byval argument.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m, i32 %a0, i32 %a1) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %v1.depth = urem i32 %tid, 3
  %v1 = call i32 @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i1 zeroext -1, i1 0, i1 zeroext 0, ptr addrspace(5) byval([64 x i8]) align 16 %own.private, i32 %tid, i1 zeroext -1, i1 zeroext 0, i32 -13, i1 zeroext 0, i32 63, i1 signext 0, i32 63)
  %v2.p = getelementptr [16 x i8], ptr addrspace(1) %own.global, i32 0
  call void @llvm.memmove.p1.p5.i32(ptr addrspace(1) align 16 %v2.p, ptr addrspace(5) align 16 %own.private, i32 32, i1 false)
  br label %b1

b1:
  ret void
}

define i32 @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i1 zeroext %a0, i1 %a1, i1 zeroext %a2, ptr addrspace(5) byval([64 x i8]) align 16 %a3, i32 %a4, i1 zeroext %a5, i1 zeroext %a6, i32 %a7, i1 zeroext %a8, i32 %a9, i1 signext %a10, i32 %a11) {
b0:
  %v1.p = getelementptr inbounds [4 x i8], ptr addrspace(5) %a3, i32 2
  store i32 32767, ptr addrspace(5) %v1.p, align 4
  br label %b1

b1:
  ret i32 1
}
