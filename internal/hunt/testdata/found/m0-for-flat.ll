; On gfx7 and gfx8 m0 bounds a flat access to shared memory too.
target triple = "amdgcn-amd-amdhsa"

@slices = internal addrspace(3) global [6144 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %own.shared = getelementptr inbounds [64 x i8], ptr addrspace(3) @slices, i32 %tid
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %own.shared, i8 7, i32 64, i1 false)
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %flat.shared = addrspacecast ptr addrspace(3) %own.shared to ptr
  br label %b1

b1:
  %v1.depth = urem i32 -790373110, 3
  %v1 = call { i32, <4 x half> } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, <2 x i32> <i32 536870912, i32 65536>, i1 zeroext -1, i1 0, <4 x half> <half 0xH3C00, half 0xH4000, half 0xH0000, half 0xH63B0>, i63 65535, ptr %flat.shared, i1 0, <4 x half> <half 0xHC400, half 0xH4000, half 0xH3C00, half 0xH3118>, i64 %m, ptr addrspace(5) %own.private, i63 548777227901908733, i1 signext -1)
  br label %b2

b2:
  ret void
}

define { i32, <4 x half> } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, <2 x i32> %a0, i1 zeroext %a1, i1 %a2, <4 x half> %a3, i63 %a4, ptr %a5, i1 %a6, <4 x half> %a7, i64 %a8, ptr addrspace(5) %a9, i63 %a10, i1 signext %a11) noinline {
b0:
  br label %b1

b1:
  %p8 = phi i64 [ 0, %b0 ], [ %v3, %b3 ]
  %p12 = phi i64 [ 147, %b0 ], [ %v2, %b3 ]
  %v1 = icmp slt i64 %p8, 2
  br i1 %v1, label %b2, label %b4

b2:
  %v2 = add i64 %p8, 0
  br label %b3

b3:
  %v3 = add nsw i64 %p8, 1
  br label %b1

b4:
  %v4 = load i32, ptr %a5
  %v5.a = mul i32 1, 31
  %v5 = add i32 %v5.a, %v4
  %v6.a = lshr i64 %p12, 0
  %v6 = trunc i64 %v6.a to i32
  %v7.a = mul i32 %v5, 31
  %v7 = add i32 %v7.a, %v6
  %result0 = insertvalue { i32, <4 x half> } poison, i32 %v7, 0
  %result1 = insertvalue { i32, <4 x half> } %result0, <4 x half> <half 0xH0000, half 0xHC000, half 0xH3C00, half 0xH4000>, 1
  ret { i32, <4 x half> } %result1
}
