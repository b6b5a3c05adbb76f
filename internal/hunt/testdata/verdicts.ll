target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [128 x i32] poison

define amdgpu_kernel void @same.sum(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %y = add i32 %t, 100
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @idle.nothing(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  ret void
}

define amdgpu_kernel void @wrong.integer(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %y = add i32 %x, 1 ; becomes %y = add i32 %x, 2
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @rounded.product(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %x = load float, ptr addrspace(1) %own
  %y = fmul float %x, 3.0 ; becomes %y = fmul float %x, 0x4008000020000000
  store float %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @wrong.product(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %x = load float, ptr addrspace(1) %own
  %y = fmul float %x, 3.0 ; becomes %y = fmul float %x, 3.125
  store float %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @unsettled.race(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  store i32 %t, ptr addrspace(3) %slot
  %x = load i32, ptr addrspace(3) @shared
  %y = add i32 %x, 1 ; becomes %y = add i32 %x, 2
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @wrong.barrier(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  store i32 %t, ptr addrspace(3) %slot
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(3) @shared
  %y = add i32 %x, 1 ; becomes %y = add i32 %x, 2
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @unsettled.unwritten(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %x = load i32, ptr addrspace(3) @shared
  %y = lshr i32 %x, 1 ; becomes %y = lshr i32 %x, 2
  store i32 %y, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @unsettled.ticket(ptr addrspace(1) %p) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %g = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr [128 x i32], ptr addrspace(1) %p, i32 %g, i32 %t
  %counter = getelementptr i32, ptr addrspace(1) %p, i32 1000
  %x = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  %y = add i32 %x, 1 ; becomes %y = add i32 %x, 2
  store i32 %y, ptr addrspace(1) %own
  ret void
}
