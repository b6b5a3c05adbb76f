; An array of bytes with a variable index ends in a part of a word.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [6 x i8], align 8, addrspace(5)
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %array, ptr addrspace(1) %counters, i32 6, i1 false)
  %i = urem i32 %tid, 6
  %element = getelementptr inbounds i8, ptr addrspace(5) %array, i32 %i
  store i8 -7, ptr addrspace(5) %element
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %tid
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %own, ptr addrspace(5) %array, i32 6, i1 false)
  ret void
}
