; A scalar phi is needed only by way of a back edge, and has several assignments.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,96" {
b0:
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  br label %b1

b1:
  br i1 -1, label %b3, label %b2

b2:
  %p4 = phi <5 x i32> [ %p5, %b3 ], [ splat (i32 1587628344), %b1 ]
  %p6 = phi i32 [ %p7, %b3 ], [ 17448, %b1 ]
  %p8 = phi ptr addrspace(5) [ %p9, %b3 ], [ %own.private, %b1 ]
  %p11 = phi i32 [ %v2, %b3 ], [ 0, %b1 ]
  %p13 = phi i32 [ %p12, %b3 ], [ 2, %b1 ]
  %v1.i = and i32 %p6, 7
  %v1.j = sub i32 %v1.i, -100
  %v1.q = getelementptr [4 x i8], ptr addrspace(5) %p8, i32 %v1.j
  %v1.p = getelementptr i8, ptr addrspace(5) %v1.q, i32 -400
  store <5 x i32> %p4, ptr addrspace(5) %v1.p, align 4
  br label %b3

b3:
  %p5 = phi <5 x i32> [ splat (i32 1587628344), %b1 ], [ %p4, %b2 ]
  %p7 = phi i32 [ 17448, %b1 ], [ %p6, %b2 ]
  %p9 = phi ptr addrspace(5) [ %own.private, %b1 ], [ %p8, %b2 ]
  %p10 = phi i32 [ 0, %b1 ], [ %p11, %b2 ]
  %p12 = phi i32 [ 2, %b1 ], [ %p13, %b2 ]
  %v2 = add i32 %p10, 1
  %v3 = icmp ult i32 %v2, %p12
  br i1 %v3, label %b2, label %b4

b4:
  ret void
}
