; A register that a private callee clobbers also holds its caller's saved scalar registers.
target triple = "amdgcn-amd-amdhsa"

@slices = internal addrspace(3) global [6144 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) "amdgpu-flat-work-group-size"="1,256" {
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
  %v1.depth = urem i32 598674591, 3
  %v1.callee = select i1 -1, ptr @f1, ptr @f2
  %v1 = call fastcc { i32, i32 } %v1.callee(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i32 2048, i32 127, i1 zeroext -1, i1 zeroext -1, ptr addrspace(3) %own.shared, i32 1757646, i32 %tid, i1 signext -1, ptr addrspace(5) %own.private, i1 zeroext 0, i32 1757646, i32 2048, ptr addrspace(1) %own.global, i1 zeroext 0, i32 2048, ptr addrspace(3) %own.shared, i1 0, i1 -1, ptr addrspace(3) %own.shared, i1 0, ptr addrspace(1) %own.global, i32 %n, i1 signext -1, i32 1757646, i32 %n, i32 2048, i1 0, i32 2048, i1 0, i32 1757646, i32 2097152, i1 0, i1 signext -1, i1 zeroext -1, i32 1, i32 2048)
  %v2.i = and i32 1033885120, 0
  %v2.j = add i32 %v2.i, 52
  %v2.p = getelementptr i64, ptr addrspace(1) %counters, i32 %v2.j
  %v2.old = atomicrmw umax ptr addrspace(1) %v2.p, i64 -3 seq_cst
  br label %b1

b1:
  ret void
}

define internal fastcc { i32, i32 } @f2(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, i32 %a1, i1 zeroext %a2, i1 zeroext %a3, ptr addrspace(3) %a4, i32 %a5, i32 %a6, i1 signext %a7, ptr addrspace(5) %a8, i1 zeroext %a9, i32 %a10, i32 %a11, ptr addrspace(1) %a12, i1 zeroext %a13, i32 %a14, ptr addrspace(3) %a15, i1 %a16, i1 %a17, ptr addrspace(3) %a18, i1 %a19, ptr addrspace(1) %a20, i32 %a21, i1 signext %a22, i32 %a23, i32 %a24, i32 %a25, i1 %a26, i32 %a27, i1 %a28, i32 %a29, i32 %a30, i1 %a31, i1 signext %a32, i1 zeroext %a33, i32 %a34, i32 %a35) {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i32 } poison, i32 1, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 63851834, 1
  ret { i32, i32 } %result1
}

define fastcc { i32, i32 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i32 %a0, i32 %a1, i1 zeroext %a2, i1 zeroext %a3, ptr addrspace(3) %a4, i32 %a5, i32 %a6, i1 signext %a7, ptr addrspace(5) %a8, i1 zeroext %a9, i32 %a10, i32 %a11, ptr addrspace(1) %a12, i1 zeroext %a13, i32 %a14, ptr addrspace(3) %a15, i1 %a16, i1 %a17, ptr addrspace(3) %a18, i1 %a19, ptr addrspace(1) %a20, i32 %a21, i1 signext %a22, i32 %a23, i32 %a24, i32 %a25, i1 %a26, i32 %a27, i1 %a28, i32 %a29, i32 %a30, i1 %a31, i1 signext %a32, i1 zeroext %a33, i32 %a34, i32 %a35) noinline {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %own.private = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 16 %own.private, i8 1, i32 64, i1 false)
  %v1.i = and i32 %a35, 2047
  %v1.j = sub i32 %v1.i, 5000
  %v1.q = getelementptr [1 x i8], ptr addrspace(1) %in, i32 %v1.j
  %v1.p = getelementptr i8, ptr addrspace(1) %v1.q, i32 6659
  %v1 = load i8, ptr addrspace(1) %v1.p, align 1
  %v2.p = getelementptr i32, ptr addrspace(5) %a8, i32 3
  %v2 = atomicrmw min ptr addrspace(5) %v2.p, i32 119581382 acq_rel
  br label %b1

b1:
  %v3.depth = urem i32 3, 3
  %v3 = call fastcc { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v3.depth, i1 zeroext %a33, i1 %a9, i32 %a21, i32 1527921323, i32 %a24, i1 signext %a32, ptr addrspace(1) %a20, i32 %a29, i32 -16384, i1 zeroext 0, i32 25, i32 -1719116115, i32 -1073741824, ptr addrspace(5) %own.private, i32 2643, ptr addrspace(1) %a20, ptr addrspace(5) %own.private, ptr addrspace(1) %a12, ptr addrspace(1) %own.global, i32 %a25, ptr addrspace(1) %a12, i32 25, i32 -2147483648, i32 2643, i1 %a33, i32 %a25, i1 %a28, i32 2643, i1 signext %a32, i32 3, i32 25, i1 zeroext %a32, i32 1339493611, i1 signext 0, i32 %a0, i1 %a22)
  %v4.depth = urem i32 2643, 3
  %v4 = call fastcc { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v4.depth, i1 zeroext 0, i1 0, i32 2, i32 %a11, i32 0, i1 signext -1, ptr addrspace(1) %a20, i32 0, i32 2, i1 zeroext %a32, i32 %a23, i32 2643, i32 1, ptr addrspace(5) %own.private, i32 2, ptr addrspace(1) %a20, ptr addrspace(5) %own.private, ptr addrspace(1) %a20, ptr addrspace(1) %a12, i32 0, ptr addrspace(1) %a20, i32 255, i32 2, i32 -32768, i1 %a7, i32 -1367868047, i1 0, i32 0, i1 signext %a33, i32 %group, i32 0, i1 zeroext %a32, i32 %a5, i1 signext -1, i32 0, i1 %a33)
  %v5.i = and i32 0, 7
  %v5.q = getelementptr inbounds [4 x i8], ptr addrspace(5) %a8, i32 %v5.i
  %v5.p = getelementptr i8, ptr addrspace(5) %v5.q, i32 28
  store i32 -2147483648, ptr addrspace(5) %v5.p, align 4
  br label %b2

b2:
  %v6 = load i32, ptr addrspace(3) %a18
  %v7.a = mul i32 1, 31
  %v7 = add i32 %v7.a, %v6
  %v8 = zext i1 %a31 to i32
  %v9.a = mul i32 %v7, 31
  %v9 = add i32 %v9.a, %v8
  %v10.a = mul i32 %v9, 31
  %v10 = add i32 %v10.a, %a14
  %v11 = zext i1 %a3 to i32
  %v12.a = mul i32 %v10, 31
  %v12 = add i32 %v12.a, %v11
  %v13 = zext i1 %a17 to i32
  %v14.a = mul i32 %v12, 31
  %v14 = add i32 %v14.a, %v13
  %v15.a = mul i32 %v14, 31
  %v15 = add i32 %v15.a, %a1
  %v16.a = mul i32 %v15, 31
  %v16 = add i32 %v16.a, %a10
  %v17 = sext i8 %v1 to i32
  %v18.a = mul i32 %v16, 31
  %v18 = add i32 %v18.a, %v17
  %v19 = sext i1 %a16 to i32
  %v20.a = mul i32 %v18, 31
  %v20 = add i32 %v20.a, %v19
  %v21.a = mul i32 %v20, 31
  %v21 = add i32 %v21.a, %a6
  %v22 = load i32, ptr addrspace(3) %a15
  %v23.a = mul i32 %v21, 31
  %v23 = add i32 %v23.a, %v22
  %v24 = sext i1 %a26 to i32
  %v25.a = mul i32 %v23, 31
  %v25 = add i32 %v25.a, %v24
  %v26 = load i32, ptr addrspace(3) %a4
  %v27.a = mul i32 %v25, 31
  %v27 = add i32 %v27.a, %v26
  %result0 = insertvalue { i32, i32 } poison, i32 %v27, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 %a25, 1
  ret { i32, i32 } %result1
}

define internal fastcc { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i1 zeroext %a0, i1 %a1, i32 %a2, i32 %a3, i32 %a4, i1 signext %a5, ptr addrspace(1) %a6, i32 %a7, i32 %a8, i1 zeroext %a9, i32 %a10, i32 %a11, i32 %a12, ptr addrspace(5) %a13, i32 %a14, ptr addrspace(1) %a15, ptr addrspace(5) %a16, ptr addrspace(1) %a17, ptr addrspace(1) %a18, i32 %a19, ptr addrspace(1) %a20, i32 %a21, i32 %a22, i32 %a23, i1 %a24, i32 %a25, i1 %a26, i32 %a27, i1 signext %a28, i32 %a29, i32 %a30, i1 zeroext %a31, i32 %a32, i1 signext %a33, i32 %a34, i1 %a35) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %constant = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %v1.p = getelementptr inbounds [1 x i8], ptr addrspace(1) %in, i32 318
  %v1 = load i8, ptr addrspace(1) %v1.p, align 1
  %v2.i = and i32 %a34, 2047
  %v2.q = getelementptr [1 x i8], ptr addrspace(4) %constant, i32 %v2.i
  %v2.p = getelementptr i8, ptr addrspace(4) %v2.q, i32 993
  %v2 = load i8, ptr addrspace(4) %v2.p, align 1
  %v3.i = and i32 %a32, 7
  %v3.j = sub i32 %v3.i, -100
  %v3.q = getelementptr [4 x i8], ptr addrspace(1) %a18, i32 %v3.j
  %v3.p = getelementptr i8, ptr addrspace(1) %v3.q, i32 -384
  %v3 = load i32, ptr addrspace(1) %v3.p, align 4
  br label %b1

b1:
  %v4 = sext i8 %v2 to i32
  %v5.a = mul i32 1, 31
  %v5 = add i32 %v5.a, %v4
  br label %b2

b2:
  %v6 = load i32, ptr addrspace(1) %a20
  %v7.a = mul i32 %v5, 31
  %v7 = add i32 %v7.a, %v6
  %v8 = load i32, ptr addrspace(5) %a16
  %v9.a = mul i32 %v7, 31
  %v9 = add i32 %v9.a, %v8
  %v10 = zext i1 %a0 to i32
  %v11.a = mul i32 %v9, 31
  %v11 = add i32 %v11.a, %v10
  %v12.a = mul i32 %v11, 31
  %v12 = add i32 %v12.a, %a10
  %v13.a = mul i32 %v12, 31
  %v13 = add i32 %v13.a, %a29
  %v14.a = mul i32 %v13, 31
  %v14 = add i32 %v14.a, %a21
  %v15 = zext i1 %a9 to i32
  %v16.a = mul i32 %v14, 31
  %v16 = add i32 %v16.a, %v15
  %v17.a = mul i32 %v16, 31
  %v17 = add i32 %v17.a, %a30
  %v18.a = mul i32 %v17, 31
  %v18 = add i32 %v18.a, %a12
  %v19 = sext i1 %a28 to i32
  %v20.a = mul i32 %v18, 31
  %v20 = add i32 %v20.a, %v19
  %v21 = sext i8 %v1 to i32
  %v22.a = mul i32 %v20, 31
  %v22 = add i32 %v22.a, %v21
  %v23.a = mul i32 %v22, 31
  %v23 = add i32 %v23.a, %v3
  %v24 = zext i1 %a26 to i32
  %v25.a = mul i32 %v23, 31
  %v25 = add i32 %v25.a, %v24
  %v26 = zext i1 %a1 to i32
  %v27.a = mul i32 %v25, 31
  %v27 = add i32 %v27.a, %v26
  %v28 = sext i1 %a33 to i32
  %v29.a = mul i32 %v27, 31
  %v29 = add i32 %v29.a, %v28
  %v30 = zext i1 %a24 to i32
  %v31.a = mul i32 %v29, 31
  %v31 = add i32 %v31.a, %v30
  %v32 = zext i1 %a35 to i32
  %v33.a = mul i32 %v31, 31
  %v33 = add i32 %v33.a, %v32
  %v34.a = mul i32 %v33, 31
  %v34 = add i32 %v34.a, %a19
  %v35.a = mul i32 %v34, 31
  %v35 = add i32 %v35.a, %a11
  %v36 = load i32, ptr addrspace(1) %a6
  %v37.a = mul i32 %v35, 31
  %v37 = add i32 %v37.a, %v36
  %v38.a = mul i32 %v37, 31
  %v38 = add i32 %v38.a, %a7
  %v39.a = mul i32 %v38, 31
  %v39 = add i32 %v39.a, %a2
  %v40.a = mul i32 %v39, 31
  %v40 = add i32 %v40.a, %a14
  %v41.a = mul i32 %v40, 31
  %v41 = add i32 %v41.a, %a22
  %v42 = load i32, ptr addrspace(1) %a17
  %v43.a = mul i32 %v41, 31
  %v43 = add i32 %v43.a, %v42
  %v44 = load i32, ptr addrspace(1) %a15
  %v45.a = mul i32 %v43, 31
  %v45 = add i32 %v45.a, %v44
  %v46.a = mul i32 %v45, 31
  %v46 = add i32 %v46.a, %a3
  %v47 = zext i1 %a5 to i32
  %v48.a = mul i32 %v46, 31
  %v48 = add i32 %v48.a, %v47
  %v49 = zext i1 %a31 to i32
  %v50.a = mul i32 %v48, 31
  %v50 = add i32 %v50.a, %v49
  %v51.a = mul i32 %v50, 31
  %v51 = add i32 %v51.a, %a8
  %v52.a = mul i32 %v51, 31
  %v52 = add i32 %v52.a, %a23
  %result0 = insertvalue { i32, i32 } poison, i32 %v52, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 %tid, 1
  ret { i32, i32 } %result1
}
