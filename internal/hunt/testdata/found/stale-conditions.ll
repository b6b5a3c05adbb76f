; The simplifier starts on a function while it still has conditions on the values of another.
target triple = "amdgcn-amd-amdhsa"

@slices = internal addrspace(3) global [6144 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %own.shared = getelementptr inbounds [64 x i8], ptr addrspace(3) @slices, i32 %tid
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %own.shared, i8 7, i32 64, i1 false)
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %flat.global = addrspacecast ptr addrspace(1) %own.global to ptr
  %v1.depth = urem i32 2, 3
  %v1 = call fastcc { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i1 zeroext -1)
  %v2 = extractvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %v1, 12
  %v3.a = mul i32 %v2, 3
  %v3.b = xor i32 %v3.a, 8
  %v3.c = and i32 %v3.b, 2
  %v3 = icmp eq i32 %v3.c, 0
  %v4.depth = urem i32 1073741824, 3
  %v4.callee = select i1 %v3, ptr @f1, ptr @f2
  %v4 = call fastcc { i32, i1, i32, i1 } %v4.callee(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v4.depth, i32 2, ptr addrspace(1) %own.global, ptr addrspace(1) %own.global, i32 4095, i1 signext -1, ptr addrspace(3) %own.shared, i32 2, ptr addrspace(5) %own.private, ptr addrspace(1) %own.global, i1 zeroext -1, i1 zeroext -1, i1 signext 0, i1 -1, i1 zeroext 0, i32 4095, i1 signext -1, i32 1, ptr addrspace(3) %own.shared, i32 -1819440914, i1 -1, ptr addrspace(5) %own.private, ptr addrspace(3) %own.shared, i1 zeroext -1, i32 -1907904025, i32 2, i32 65535, i32 2, ptr addrspace(5) %own.private, ptr %flat.global, i1 zeroext -1, ptr addrspace(1) %own.global, i32 2, i1 -1, i32 2147483647, i1 -1, ptr addrspace(3) %own.shared)
  br label %b1

b1:
  ret void
}

define internal fastcc { i32, i1, i32, i1 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, ptr addrspace(1) %a1, ptr addrspace(1) %a2, i32 %a3, i1 signext %a4, ptr addrspace(3) %a5, i32 %a6, ptr addrspace(5) %a7, ptr addrspace(1) %a8, i1 zeroext %a9, i1 zeroext %a10, i1 signext %a11, i1 %a12, i1 zeroext %a13, i32 %a14, i1 signext %a15, i32 %a16, ptr addrspace(3) %a17, i32 %a18, i1 %a19, ptr addrspace(5) %a20, ptr addrspace(3) %a21, i1 zeroext %a22, i32 %a23, i32 %a24, i32 %a25, i32 %a26, ptr addrspace(5) %a27, ptr %a28, i1 zeroext %a29, ptr addrspace(1) %a30, i32 %a31, i1 %a32, i32 %a33, i1 %a34, ptr addrspace(3) %a35) noinline {
b0:
  br label %b1

b1:
  %v1.depth = urem i32 %a33, 3
  %v1 = call fastcc { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i1 zeroext %a29)
  br label %b2

b2:
  %result0 = insertvalue { i32, i1, i32, i1 } poison, i32 1, 0
  %result1 = insertvalue { i32, i1, i32, i1 } %result0, i1 %a4, 1
  %result2 = insertvalue { i32, i1, i32, i1 } %result1, i32 %a33, 2
  %result3 = insertvalue { i32, i1, i32, i1 } %result2, i1 0, 3
  ret { i32, i1, i32, i1 } %result3
}

define fastcc { i32, i1, i32, i1 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, ptr addrspace(1) %a1, ptr addrspace(1) %a2, i32 %a3, i1 signext %a4, ptr addrspace(3) %a5, i32 %a6, ptr addrspace(5) %a7, ptr addrspace(1) %a8, i1 zeroext %a9, i1 zeroext %a10, i1 signext %a11, i1 %a12, i1 zeroext %a13, i32 %a14, i1 signext %a15, i32 %a16, ptr addrspace(3) %a17, i32 %a18, i1 %a19, ptr addrspace(5) %a20, ptr addrspace(3) %a21, i1 zeroext %a22, i32 %a23, i32 %a24, i32 %a25, i32 %a26, ptr addrspace(5) %a27, ptr %a28, i1 zeroext %a29, ptr addrspace(1) %a30, i32 %a31, i1 %a32, i32 %a33, i1 %a34, ptr addrspace(3) %a35) noinline {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i1, i32, i1 } poison, i32 1, 0
  %result1 = insertvalue { i32, i1, i32, i1 } %result0, i1 -1, 1
  %result2 = insertvalue { i32, i1, i32, i1 } %result1, i32 %a14, 2
  %result3 = insertvalue { i32, i1, i32, i1 } %result2, i1 0, 3
  ret { i32, i1, i32, i1 } %result3
}

define internal fastcc { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i1 zeroext %a0) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  br label %b1

b1:
  %p1 = phi i1 [ -1, %b0 ], [ %p2, %b4 ]
  %p5 = phi i1 [ %a0, %b0 ], [ %p4, %b4 ]
  %p8 = phi i1 [ 0, %b0 ], [ %p7, %b4 ]
  %p11 = phi i32 [ 1, %b0 ], [ %p10, %b4 ]
  %p14 = phi i1 [ -1, %b0 ], [ %p13, %b4 ]
  %p17 = phi i1 [ -1, %b0 ], [ %p16, %b4 ]
  %p20 = phi i32 [ -2, %b0 ], [ %p19, %b4 ]
  %p23 = phi i32 [ 1959266176, %b0 ], [ %p22, %b4 ]
  %p26 = phi i32 [ %tid, %b0 ], [ %p25, %b4 ]
  %p29 = phi i1 [ %a0, %b0 ], [ %p28, %b4 ]
  %p32 = phi i1 [ -1, %b0 ], [ %p31, %b4 ]
  %p35 = phi i1 [ %a0, %b0 ], [ %p34, %b4 ]
  %p38 = phi i1 [ %a0, %b0 ], [ %p37, %b4 ]
  %p41 = phi i32 [ 0, %b0 ], [ %p40, %b4 ]
  %p44 = phi i32 [ 129664070, %b0 ], [ %p43, %b4 ]
  %p47 = phi i32 [ 1293917195, %b0 ], [ %p46, %b4 ]
  br i1 %p1, label %b3, label %b2

b2:
  %p3 = phi i1 [ %p2, %b3 ], [ %p1, %b1 ]
  %p6 = phi i1 [ %p4, %b3 ], [ %p5, %b1 ]
  %p9 = phi i1 [ %p7, %b3 ], [ %p8, %b1 ]
  %p12 = phi i32 [ %p10, %b3 ], [ %p11, %b1 ]
  %p15 = phi i1 [ %p13, %b3 ], [ %p14, %b1 ]
  %p18 = phi i1 [ %p16, %b3 ], [ %p17, %b1 ]
  %p21 = phi i32 [ %p19, %b3 ], [ %p20, %b1 ]
  %p24 = phi i32 [ %p22, %b3 ], [ %p23, %b1 ]
  %p27 = phi i32 [ %p25, %b3 ], [ %p26, %b1 ]
  %p30 = phi i1 [ %p28, %b3 ], [ %p29, %b1 ]
  %p33 = phi i1 [ %p31, %b3 ], [ %p32, %b1 ]
  %p36 = phi i1 [ %p34, %b3 ], [ %p35, %b1 ]
  %p39 = phi i1 [ %p37, %b3 ], [ %p38, %b1 ]
  %p42 = phi i32 [ %p40, %b3 ], [ %p41, %b1 ]
  %p45 = phi i32 [ %p43, %b3 ], [ %p44, %b1 ]
  %p48 = phi i32 [ %p46, %b3 ], [ %p47, %b1 ]
  br label %b3

b3:
  %p2 = phi i1 [ %p1, %b1 ], [ %p3, %b2 ]
  %p4 = phi i1 [ %p5, %b1 ], [ %p6, %b2 ]
  %p7 = phi i1 [ %p8, %b1 ], [ %p9, %b2 ]
  %p10 = phi i32 [ %p11, %b1 ], [ %p12, %b2 ]
  %p13 = phi i1 [ %p14, %b1 ], [ %p15, %b2 ]
  %p16 = phi i1 [ %p17, %b1 ], [ %p18, %b2 ]
  %p19 = phi i32 [ %p20, %b1 ], [ %p21, %b2 ]
  %p22 = phi i32 [ %p23, %b1 ], [ %p24, %b2 ]
  %p25 = phi i32 [ %p26, %b1 ], [ %p27, %b2 ]
  %p28 = phi i1 [ %p29, %b1 ], [ %p30, %b2 ]
  %p31 = phi i1 [ %p32, %b1 ], [ %p33, %b2 ]
  %p34 = phi i1 [ %p35, %b1 ], [ %p36, %b2 ]
  %p37 = phi i1 [ %p38, %b1 ], [ %p39, %b2 ]
  %p40 = phi i32 [ %p41, %b1 ], [ %p42, %b2 ]
  %p43 = phi i32 [ %p44, %b1 ], [ %p45, %b2 ]
  %p46 = phi i32 [ %p47, %b1 ], [ %p48, %b2 ]
  br i1 %p4, label %b4, label %b2

b4:
  br i1 %p7, label %b1, label %b5

b5:
  %result0 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } poison, i32 %p10, 0
  %result1 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result0, i1 %p13, 1
  %result2 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result1, i1 %p16, 2
  %result3 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result2, i32 %p19, 3
  %result4 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result3, i32 %p22, 4
  %result5 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result4, i32 %p25, 5
  %result6 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result5, i1 %p28, 6
  %result7 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result6, i1 %p31, 7
  %result8 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result7, i1 %p34, 8
  %result9 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result8, i1 %p37, 9
  %result10 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result9, i32 %p40, 10
  %result11 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result10, i32 %p43, 11
  %result12 = insertvalue { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result11, i32 %p46, 12
  ret { i32, i1, i1, i32, i32, i32, i1, i1, i1, i1, i32, i32, i32 } %result12
}
