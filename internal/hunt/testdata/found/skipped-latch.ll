; An outer loop gets a constant for its uniform phi from a block of an inner loop that the last iteration skips.
target triple = "amdgcn-amd-amdhsa"

@slices = internal addrspace(3) global [6144 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m, i16 %a0) "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="10" {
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
  %flat.shared = addrspacecast ptr addrspace(3) %own.shared to ptr
  %flat.private = addrspacecast ptr addrspace(5) %own.private to ptr
  %v1.a = mul i32 1, 31
  %v1 = add i32 %v1.a, 1135712652
  %v2 = icmp eq i32 %tid, %tid
  %v3 = or i1 %v2, 0
  %v4 = insertelement <2 x i8> <i8 -4, i8 23>, i8 -22, i32 0
  %v5 = sext <2 x i8> %v4 to <2 x i33>
  %v6.i = urem i32 %tid, 2
  %v6 = insertelement <2 x i1> splat (i1 0), i1 %v3, i32 %v6.i
  %v7 = sext <2 x i1> %v6 to <2 x i33>
  %v8 = and <2 x i33> %v5, %v7
  br label %b1

b1:
  %v9 = icmp ult i16 0, 1
  %v10 = xor i1 %v9, true
  br label %b2

b2:
  %v11 = call i1 @llvm.amdgcn.is.private(ptr %flat.private)
  br i1 %v11, label %b7, label %b3

b3:
  %v12.a = mul i32 %tid, 3
  %v12.b = xor i32 %v12.a, %tid
  %v12.c = and i32 %v12.b, 4
  %v12 = icmp ne i32 %v12.c, 0
  br label %b4

b4:
  %v13 = and i64 %m, 3
  br label %b5

b5:
  %p74 = phi i64 [ %v36, %b9 ], [ 0, %b4 ]
  %p75 = phi i32 [ %p76, %b9 ], [ %n, %b4 ]
  %p78 = phi half [ %p79, %b9 ], [ 0xH3B91, %b4 ]
  %p81 = phi i32 [ %p82, %b9 ], [ %tid, %b4 ]
  %p84 = phi ptr addrspace(1) [ %p85, %b9 ], [ %own.global, %b4 ]
  %p87 = phi <2 x i33> [ %p88, %b9 ], [ %v8, %b4 ]
  %p90 = phi i32 [ %p91, %b9 ], [ %v1, %b4 ]
  %p92 = phi i1 [ %p93, %b9 ], [ %v3, %b4 ]
  %p95 = phi i32 [ %p96, %b9 ], [ %tid, %b4 ]
  %p98 = phi i32 [ %p99, %b9 ], [ %group, %b4 ]
  %p103 = phi double [ %p104, %b9 ], [ 0xBFC45F306DC9C883, %b4 ]
  %p111 = phi i64 [ %p109, %b9 ], [ %v13, %b4 ]
  %p114 = phi <2 x double> [ %p112, %b9 ], [ <double 0x0000000000000000, double 0xC000000000000000>, %b4 ]
  %p118 = phi <2 x i32> [ %p116, %b9 ], [ splat (i32 19), %b4 ]
  %p122 = phi ptr [ %p120, %b9 ], [ %flat.shared, %b4 ]
  %p125 = phi ptr addrspace(3) [ %p123, %b9 ], [ %own.shared, %b4 ]
  %p128 = phi ptr addrspace(5) [ %p126, %b9 ], [ %own.private, %b4 ]
  %p131 = phi ptr addrspace(5) [ %p129, %b9 ], [ %own.private, %b4 ]
  %p134 = phi i8 [ %p132, %b9 ], [ -22, %b4 ]
  %p137 = phi <2 x i33> [ %p135, %b9 ], [ <i33 -2069165408, i33 16383>, %b4 ]
  %p140 = phi i16 [ %p138, %b9 ], [ -16, %b4 ]
  %p143 = phi i32 [ %p141, %b9 ], [ 15, %b4 ]
  %p146 = phi i1 [ %p144, %b9 ], [ -1, %b4 ]
  %v14 = add i64 %p74, -5995232152642829623
  %v15 = trunc i64 %p74 to i32
  %v16.a = mul  i32 %v15, 1
  %v16.b = and i32 %p75, 127
  %v16.c = add  i32 %v16.a, %v16.b
  %v16.d = zext i32 %v16.c to i64
  %v16.p = getelementptr inbounds [4 x i8], ptr addrspace(1) %in, i64 %v16.d
  %v16 = load i32, ptr addrspace(1) %v16.p, align 4
  %v17.odd = fcmp uno half %p78, zeroinitializer
  %v17.number = select i1 %v17.odd, half zeroinitializer, half %p78
  %v17.p = getelementptr inbounds [2 x i8], ptr addrspace(1) %p84, i32 1
  store half %v17.number, ptr addrspace(1) %v17.p, align 2
  %v18 = extractelement <2 x i33> %p87, i32 0
  %v19.a = lshr i33 %v18, 0
  %v19 = trunc i33 %v19.a to i32
  %v20.a = mul i32 %p90, 31
  %v20 = add i32 %v20.a, %v19
  %v21.a = lshr i33 %v18, 32
  %v21 = trunc i33 %v21.a to i32
  %v22.a = mul i32 %v20, 31
  %v22 = add i32 %v22.a, %v21
  %v23 = extractelement <2 x i33> %p87, i32 1
  %v24.a = lshr i33 %v23, 0
  %v24 = trunc i33 %v24.a to i32
  %v25.a = mul i32 %v22, 31
  %v25 = add i32 %v25.a, %v24
  %v26.a = lshr i33 %v23, 32
  %v26 = trunc i33 %v26.a to i32
  %v27.a = mul i32 %v25, 31
  %v27 = add i32 %v27.a, %v26
  %v28 = sitofp i1 %p92 to double
  %v29 = call double @llvm.ceil.f64(double %v28)
  %v30 = trunc i64 %p74 to i32
  %v31 = add i32 %p95, %v30
  %v32.a = mul i32 %p98, 3
  %v32.b = xor i32 %v32.a, %v31
  %v32.c = and i32 %v32.b, 5
  %v32 = icmp ne i32 %v32.c, 0
  br i1 %v32, label %b9, label %b6

b6:
  br label %b7

b7:
  %p77 = phi i32 [ %n, %b2 ], [ %p75, %b6 ]
  %p80 = phi half [ 0xH3B91, %b2 ], [ %p78, %b6 ]
  %p83 = phi i32 [ %tid, %b2 ], [ %p81, %b6 ]
  %p86 = phi ptr addrspace(1) [ %own.global, %b2 ], [ %p84, %b6 ]
  %p89 = phi <2 x i33> [ %v8, %b2 ], [ %p87, %b6 ]
  %p94 = phi i1 [ %v3, %b2 ], [ %p92, %b6 ]
  %p97 = phi i32 [ %tid, %b2 ], [ %p95, %b6 ]
  %p100 = phi i32 [ %group, %b2 ], [ %p98, %b6 ]
  %p101 = phi double [ 0x0000000000000000, %b2 ], [ %v29, %b6 ]
  %p102 = phi double [ 0xBFC45F306DC9C883, %b2 ], [ %p103, %b6 ]
  %p105 = phi i32 [ 1023, %b2 ], [ %v16, %b6 ]
  %p106 = phi i32 [ %v1, %b2 ], [ %v27, %b6 ]
  %p108 = phi i64 [ 0, %b2 ], [ %p74, %b6 ]
  %p110 = phi i64 [ 2, %b2 ], [ %p111, %b6 ]
  %p113 = phi <2 x double> [ <double 0x0000000000000000, double 0xC000000000000000>, %b2 ], [ %p114, %b6 ]
  %p117 = phi <2 x i32> [ splat (i32 19), %b2 ], [ %p118, %b6 ]
  %p121 = phi ptr [ %flat.shared, %b2 ], [ %p122, %b6 ]
  %p124 = phi ptr addrspace(3) [ %own.shared, %b2 ], [ %p125, %b6 ]
  %p127 = phi ptr addrspace(5) [ %own.private, %b2 ], [ %p128, %b6 ]
  %p130 = phi ptr addrspace(5) [ %own.private, %b2 ], [ %p131, %b6 ]
  %p133 = phi i8 [ -22, %b2 ], [ %p134, %b6 ]
  %p136 = phi <2 x i33> [ <i33 -2069165408, i33 16383>, %b2 ], [ %p137, %b6 ]
  %p139 = phi i16 [ -16, %b2 ], [ %p140, %b6 ]
  %p142 = phi i32 [ 15, %b2 ], [ %p143, %b6 ]
  %p145 = phi i1 [ -1, %b2 ], [ %p146, %b6 ]
  %v33.a = call double @llvm.minnum.f64(double %p101, double %p102)
  %v33.b = call double @llvm.minnum.f64(double %v33.a, double %p101)
  %v33 = fadd double %v33.b, zeroinitializer
  br label %b8

b8:
  %v34.a = call i32 @llvm.smax.i32(i32 %p83, i32 %p105)
  %v34 = call i32 @llvm.umax.i32(i32 %v34.a, i32 %p100)
  %v35.a = mul i32 %p106, 31
  %v35 = add i32 %v35.a, %v34
  br label %b9

b9:
  %p76 = phi i32 [ %p77, %b8 ], [ %p75, %b5 ]
  %p79 = phi half [ %p80, %b8 ], [ %p78, %b5 ]
  %p82 = phi i32 [ %p83, %b8 ], [ %p81, %b5 ]
  %p85 = phi ptr addrspace(1) [ %p86, %b8 ], [ %p84, %b5 ]
  %p88 = phi <2 x i33> [ %p89, %b8 ], [ %p87, %b5 ]
  %p91 = phi i32 [ %v35, %b8 ], [ %v27, %b5 ]
  %p93 = phi i1 [ %p94, %b8 ], [ %p92, %b5 ]
  %p96 = phi i32 [ %p97, %b8 ], [ %p95, %b5 ]
  %p99 = phi i32 [ %p100, %b8 ], [ %p98, %b5 ]
  %p104 = phi double [ %p102, %b8 ], [ %p103, %b5 ]
  %p107 = phi i64 [ %p108, %b8 ], [ %p74, %b5 ]
  %p109 = phi i64 [ %p110, %b8 ], [ %p111, %b5 ]
  %p112 = phi <2 x double> [ %p113, %b8 ], [ %p114, %b5 ]
  %p115 = phi double [ %v33, %b8 ], [ %v29, %b5 ]
  %p116 = phi <2 x i32> [ %p117, %b8 ], [ %p118, %b5 ]
  %p119 = phi i32 [ %p105, %b8 ], [ %v16, %b5 ]
  %p120 = phi ptr [ %p121, %b8 ], [ %p122, %b5 ]
  %p123 = phi ptr addrspace(3) [ %p124, %b8 ], [ %p125, %b5 ]
  %p126 = phi ptr addrspace(5) [ %p127, %b8 ], [ %p128, %b5 ]
  %p129 = phi ptr addrspace(5) [ %p130, %b8 ], [ %p131, %b5 ]
  %p132 = phi i8 [ %p133, %b8 ], [ %p134, %b5 ]
  %p135 = phi <2 x i33> [ %p136, %b8 ], [ %p137, %b5 ]
  %p138 = phi i16 [ %p139, %b8 ], [ %p140, %b5 ]
  %p141 = phi i32 [ %p142, %b8 ], [ %p143, %b5 ]
  %p144 = phi i1 [ %p145, %b8 ], [ %p146, %b5 ]
  %v36 = add nuw nsw i64 %p107, 1
  %v37 = icmp slt i64 %v36, %p109
  br i1 %v37, label %b5, label %b10, !llvm.loop !2

b10:
  br label %b11

b11:
  br label %b12

b12:
  %v38 = insertelement <2 x double> %p112, double %p115, i32 1
  %v39.odd = fcmp uno <2 x double> %v38, zeroinitializer
  %v39.number = select <2 x i1> %v39.odd, <2 x double> zeroinitializer, <2 x double> %v38
  %v39 = bitcast <2 x double> %v39.number to <2 x i64>
  %v40 = trunc <2 x i64> %v39 to <2 x i32>
  %v41 = insertelement <2 x i32> %p116, i32 %p119, i32 0
  %v42.z = icmp eq <2 x i32> %v41, zeroinitializer
  %v42.d = select <2 x i1> %v42.z, <2 x i32> splat (i32 1), <2 x i32> %v41
  %v42 = udiv <2 x i32> %v40, %v42.d
  %v43 = fmul half %p79, %p79
  %v44 = call i1 @llvm.amdgcn.is.private(ptr %p120)
  %v45.i = and i32 %p119, 255
  %v45.j = sub i32 %v45.i, 100
  %v45.q = getelementptr [8 x i8], ptr addrspace(1) %in, i32 %v45.j
  %v45.p = getelementptr i8, ptr addrspace(1) %v45.q, i32 1304
  %v45 = load i64, ptr addrspace(1) %v45.p, align 8
  %v46.odd = fcmp uno half %v43, zeroinitializer
  %v46.number = select i1 %v46.odd, half zeroinitializer, half %v43
  %v46 = bitcast half %v46.number to i16
  %v47 = zext i16 %v46 to i32
  %v48.i = ptrtoint ptr addrspace(3) %p123 to i32
  %v48.j = or i32 %v48.i, 8
  %v48.p = inttoptr i32 %v48.j to ptr addrspace(3)
  %v48 = getelementptr i8, ptr addrspace(3) %v48.p, i32 -8
  %v49.p = getelementptr [4 x i8], ptr addrspace(5) %p126, i32 2
  store volatile i32 %p76, ptr addrspace(5) %v49.p, align 4
  %v50.p = getelementptr inbounds [4 x i8], ptr addrspace(5) %p129, i32 0
  %v50 = load i32, ptr addrspace(5) %v50.p, align 4
  br label %b13

b13:
  br label %b14

b14:
  br label %b15

b15:
  br label %b16

b16:
  %v51 = extractelement <2 x i32> %v42, i32 0
  %v52.a = mul i32 %p91, 31
  %v52 = add i32 %v52.a, %v51
  %v53 = extractelement <2 x i32> %v42, i32 1
  %v54.a = mul i32 %v52, 31
  %v54 = add i32 %v54.a, %v53
  %v55 = sext i8 %p132 to i32
  %v56.a = mul i32 %v54, 31
  %v56 = add i32 %v56.a, %v55
  %v57.a = mul i32 %v56, 31
  %v57 = add i32 %v57.a, %p99
  %v58 = extractelement <2 x i33> %p135, i32 0
  %v59.a = lshr i33 %v58, 0
  %v59 = trunc i33 %v59.a to i32
  %v60.a = mul i32 %v57, 31
  %v60 = add i32 %v60.a, %v59
  %v61.a = lshr i33 %v58, 32
  %v61 = trunc i33 %v61.a to i32
  %v62.a = mul i32 %v60, 31
  %v62 = add i32 %v62.a, %v61
  %v63 = extractelement <2 x i33> %p135, i32 1
  %v64.a = lshr i33 %v63, 0
  %v64 = trunc i33 %v64.a to i32
  %v65.a = mul i32 %v62, 31
  %v65 = add i32 %v65.a, %v64
  %v66.a = lshr i33 %v63, 32
  %v66 = trunc i33 %v66.a to i32
  %v67.a = mul i32 %v65, 31
  %v67 = add i32 %v67.a, %v66
  %v68 = zext i16 %p138 to i32
  %v69.a = mul i32 %v67, 31
  %v69 = add i32 %v69.a, %v68
  %v70.a = mul i32 %v69, 31
  %v70 = add i32 %v70.a, %p141
  %v71 = zext i1 %p144 to i32
  %v72.a = mul i32 %v70, 31
  %v72 = add i32 %v72.a, %v71
  %v73.p = getelementptr i8, ptr addrspace(1) %own.global, i32 64
  store i32 %v72, ptr addrspace(1) %v73.p
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 3}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.enable"}
