; A local function with a byval parameter is called both by name and through a pointer.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %v1.depth = urem i32 %n, 3
  %v1 = call { i32, i32, i32, i1 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i32 2147483647, i1 signext -1, i32 945436852, i32 52700281, i1 -1, ptr addrspace(1) %own.global, i32 57, i1 signext -1, i32 597739496, i1 signext -1, i32 52700281, i1 zeroext 0)
  br label %b1

b1:
  ret void
}

define { i32, i32, i32, i1 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, i1 signext %a1, i32 %a2, i32 %a3, i1 %a4, ptr addrspace(1) %a5, i32 %a6, i1 signext %a7, i32 %a8, i1 signext %a9, i32 %a10, i1 zeroext %a11) noinline {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %v1.depth = urem i32 16777215, 3
  %v1 = call { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i32 %tid, ptr addrspace(5) byval([64 x i8]) align 16 %own.private, i32 %a0)
  %v2.depth = urem i32 1048576, 3
  %v2.callee = select i1 -1, ptr @f0, ptr @f1
  %v2 = call { i32, i32 } %v2.callee(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v2.depth, i32 %a8, ptr addrspace(5) byval([64 x i8]) align 16 %own.private, i32 110975)
  br label %b1

b1:
  %result0 = insertvalue { i32, i32, i32, i1 } poison, i32 1, 0
  %result1 = insertvalue { i32, i32, i32, i1 } %result0, i32 %a10, 1
  %result2 = insertvalue { i32, i32, i32, i1 } %result1, i32 245563193, 2
  %result3 = insertvalue { i32, i32, i32, i1 } %result2, i1 -1, 3
  ret { i32, i32, i32, i1 } %result3
}

define { i32, i32 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, ptr addrspace(5) byval([64 x i8]) align 16 %a1, i32 %a2) noinline {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i32 } poison, i32 1, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 -7, 1
  ret { i32, i32 } %result1
}

define internal { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, ptr addrspace(5) byval([64 x i8]) align 16 %a1, i32 %a2) noinline {
b0:
  br label %b1

b1:
  %v1 = load i32, ptr addrspace(5) %a1
  %v2.a = mul i32 1, 31
  %v2 = add i32 %v2.a, %v1
  %result0 = insertvalue { i32, i32 } poison, i32 %v2, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 %a0, 1
  ret { i32, i32 } %result1
}
