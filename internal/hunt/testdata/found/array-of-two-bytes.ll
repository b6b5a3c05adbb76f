; An array with a variable index is smaller than a word.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m, i32 %a0, i16 %a1, i64 %a2) {
b0:
  %array = alloca [2 x i8], align 8
  call void @llvm.memset.p0.i32(ptr align 8 %array, i8 3, i32 2, i1 false)
  br label %b1

b1:
  %v1.i = urem i32 %n, 2
  %v1.p = getelementptr inbounds i8, ptr %array, i32 %v1.i
  store i8 -7, ptr %v1.p
  br label %b2

b2:
  ret void
}
