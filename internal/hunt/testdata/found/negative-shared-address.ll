; A constant that is far below zero is added to an address in shared memory.
target triple = "amdgcn-amd-amdhsa"

@board = internal addrspace(3) global [96 x i32] poison, align 4
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m, <4 x i32> %a0) "amdgpu-flat-work-group-size"="1,96" {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %v1 = add i32 2147483647, -81771091
  %v2.p = getelementptr i32, ptr addrspace(3) @board, i32 %tid
  store i32 -2009119713, ptr addrspace(3) %v2.p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v2.i = urem i32 %v1, 96
  %v2.t = add i32 %v2.i, %first
  %v2.q = getelementptr i32, ptr addrspace(3) @board, i32 %v2.i
  %v2.old = atomicrmw min ptr addrspace(3) %v2.q, i32 -2009119713 monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v2 = load i32, ptr addrspace(3) %v2.q
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %b1

b1:
  ret void
}
