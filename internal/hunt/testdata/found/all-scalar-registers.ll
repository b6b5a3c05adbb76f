; Every scalar register is in use, and flat_scratch too.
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
  %flat.shared = addrspacecast ptr addrspace(3) %own.shared to ptr
  %flat.private = addrspacecast ptr addrspace(5) %own.private to ptr
  br label %b1

b1:
  br i1 -1, label %b3, label %b2

b2:
  %p4 = phi i1 [ %p3, %b3 ], [ 0, %b1 ]
  %p6 = phi i32 [ %p5, %b3 ], [ 2048192189, %b1 ]
  %p10 = phi i63 [ %p9, %b3 ], [ 137351784906434269, %b1 ]
  %p12 = phi <3 x i64> [ %p11, %b3 ], [ <i64 -2199023255552, i64 26, i64 -1>, %b1 ]
  %p14 = phi i32 [ %p13, %b3 ], [ -720048774, %b1 ]
  %p16 = phi i32 [ %p15, %b3 ], [ 4, %b1 ]
  %p18 = phi i1 [ %p17, %b3 ], [ 0, %b1 ]
  %p20 = phi ptr addrspace(1) [ %p19, %b3 ], [ %own.global, %b1 ]
  %p22 = phi <3 x i64> [ %p21, %b3 ], [ <i64 16777215, i64 60, i64 255>, %b1 ]
  %p24 = phi i1 [ %p23, %b3 ], [ -1, %b1 ]
  %p26 = phi <3 x i64> [ %p25, %b3 ], [ <i64 576460752303423487, i64 -2048, i64 60>, %b1 ]
  %p28 = phi <3 x i64> [ %p27, %b3 ], [ splat (i64 7), %b1 ]
  %p30 = phi i63 [ %p29, %b3 ], [ 137351784906434269, %b1 ]
  %p32 = phi <3 x i64> [ %p31, %b3 ], [ <i64 -1024, i64 274877906944, i64 -4143964488146322268>, %b1 ]
  %p34 = phi ptr addrspace(5) [ %p33, %b3 ], [ %own.private, %b1 ]
  %p36 = phi i1 [ %p35, %b3 ], [ -1, %b1 ]
  %p38 = phi <3 x i64> [ %p37, %b3 ], [ <i64 4151491291525278652, i64 1, i64 -19>, %b1 ]
  %p40 = phi ptr [ %p39, %b3 ], [ %flat.shared, %b1 ]
  %p42 = phi i1 [ %p41, %b3 ], [ 0, %b1 ]
  %p44 = phi i32 [ %p43, %b3 ], [ 0, %b1 ]
  %p46 = phi <3 x i64> [ %p45, %b3 ], [ <i64 67108864, i64 -17, i64 -8>, %b1 ]
  %p48 = phi <3 x i64> [ %p47, %b3 ], [ splat (i64 65535), %b1 ]
  %p50 = phi i1 [ %p49, %b3 ], [ 0, %b1 ]
  %p52 = phi i1 [ %p51, %b3 ], [ 0, %b1 ]
  %p54 = phi i63 [ %p53, %b3 ], [ 137351784906434269, %b1 ]
  %p56 = phi i63 [ %p55, %b3 ], [ 137351784906434269, %b1 ]
  %p58 = phi <3 x i64> [ %p57, %b3 ], [ <i64 -8444580805638442110, i64 -16, i64 7378833827170560774>, %b1 ]
  %p60 = phi i63 [ %p59, %b3 ], [ 137351784906434269, %b1 ]
  %p62 = phi i63 [ %p61, %b3 ], [ 137351784906434269, %b1 ]
  %p64 = phi i1 [ %p63, %b3 ], [ 0, %b1 ]
  %p66 = phi ptr [ %p65, %b3 ], [ %flat.private, %b1 ]
  %p68 = phi <3 x i64> [ %p67, %b3 ], [ splat (i64 -8954257292414899942), %b1 ]
  %p70 = phi i1 [ %p69, %b3 ], [ 0, %b1 ]
  %p72 = phi i1 [ %p71, %b3 ], [ 0, %b1 ]
  %p74 = phi i63 [ %p73, %b3 ], [ 137351784906434269, %b1 ]
  %p76 = phi ptr [ %p75, %b3 ], [ %flat.private, %b1 ]
  %p78 = phi ptr addrspace(3) [ %p77, %b3 ], [ %own.shared, %b1 ]
  %p80 = phi ptr addrspace(3) [ %p79, %b3 ], [ %own.shared, %b1 ]
  br label %b3

b3:
  %p3 = phi i1 [ 0, %b1 ], [ %p4, %b2 ]
  %p5 = phi i32 [ 2048192189, %b1 ], [ %p6, %b2 ]
  %p9 = phi i63 [ 137351784906434269, %b1 ], [ %p10, %b2 ]
  %p11 = phi <3 x i64> [ <i64 -2199023255552, i64 26, i64 -1>, %b1 ], [ %p12, %b2 ]
  %p13 = phi i32 [ -720048774, %b1 ], [ %p14, %b2 ]
  %p15 = phi i32 [ 4, %b1 ], [ %p16, %b2 ]
  %p17 = phi i1 [ 0, %b1 ], [ %p18, %b2 ]
  %p19 = phi ptr addrspace(1) [ %own.global, %b1 ], [ %p20, %b2 ]
  %p21 = phi <3 x i64> [ <i64 16777215, i64 60, i64 255>, %b1 ], [ %p22, %b2 ]
  %p23 = phi i1 [ -1, %b1 ], [ %p24, %b2 ]
  %p25 = phi <3 x i64> [ <i64 576460752303423487, i64 -2048, i64 60>, %b1 ], [ %p26, %b2 ]
  %p27 = phi <3 x i64> [ splat (i64 7), %b1 ], [ %p28, %b2 ]
  %p29 = phi i63 [ 137351784906434269, %b1 ], [ %p30, %b2 ]
  %p31 = phi <3 x i64> [ <i64 -1024, i64 274877906944, i64 -4143964488146322268>, %b1 ], [ %p32, %b2 ]
  %p33 = phi ptr addrspace(5) [ %own.private, %b1 ], [ %p34, %b2 ]
  %p35 = phi i1 [ -1, %b1 ], [ %p36, %b2 ]
  %p37 = phi <3 x i64> [ <i64 4151491291525278652, i64 1, i64 -19>, %b1 ], [ %p38, %b2 ]
  %p39 = phi ptr [ %flat.shared, %b1 ], [ %p40, %b2 ]
  %p41 = phi i1 [ 0, %b1 ], [ %p42, %b2 ]
  %p43 = phi i32 [ 0, %b1 ], [ %p44, %b2 ]
  %p45 = phi <3 x i64> [ <i64 67108864, i64 -17, i64 -8>, %b1 ], [ %p46, %b2 ]
  %p47 = phi <3 x i64> [ splat (i64 65535), %b1 ], [ %p48, %b2 ]
  %p49 = phi i1 [ 0, %b1 ], [ %p50, %b2 ]
  %p51 = phi i1 [ 0, %b1 ], [ %p52, %b2 ]
  %p53 = phi i63 [ 137351784906434269, %b1 ], [ %p54, %b2 ]
  %p55 = phi i63 [ 137351784906434269, %b1 ], [ %p56, %b2 ]
  %p57 = phi <3 x i64> [ <i64 -8444580805638442110, i64 -16, i64 7378833827170560774>, %b1 ], [ %p58, %b2 ]
  %p59 = phi i63 [ 137351784906434269, %b1 ], [ %p60, %b2 ]
  %p61 = phi i63 [ 137351784906434269, %b1 ], [ %p62, %b2 ]
  %p63 = phi i1 [ 0, %b1 ], [ %p64, %b2 ]
  %p65 = phi ptr [ %flat.private, %b1 ], [ %p66, %b2 ]
  %p67 = phi <3 x i64> [ splat (i64 -8954257292414899942), %b1 ], [ %p68, %b2 ]
  %p69 = phi i1 [ 0, %b1 ], [ %p70, %b2 ]
  %p71 = phi i1 [ 0, %b1 ], [ %p72, %b2 ]
  %p73 = phi i63 [ 137351784906434269, %b1 ], [ %p74, %b2 ]
  %p75 = phi ptr [ %flat.private, %b1 ], [ %p76, %b2 ]
  %p77 = phi ptr addrspace(3) [ %own.shared, %b1 ], [ %p78, %b2 ]
  %p79 = phi ptr addrspace(3) [ %own.shared, %b1 ], [ %p80, %b2 ]
  %v1 = xor i1 %p3, true
  br i1 %v1, label %b4, label %b2

b4:
  %v2.depth = urem i32 %p5, 3
  %v2 = call fastcc { i32, i1 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v2.depth, i63 %p9, <3 x i64> %p11, i32 %p13, i32 %p15, i1 signext %p17, ptr addrspace(1) %p19, <3 x i64> %p21, i1 %p23, <3 x i64> %p25, <3 x i64> %p27, i63 %p29, <3 x i64> %p31, ptr addrspace(5) %p33, i1 %p35, <3 x i64> %p37, ptr %p39, i1 signext %p41, i32 %p43, <3 x i64> %p45, <3 x i64> %p47, i1 signext %p49, i1 %p51, i63 %p53, i63 %p55, <3 x i64> %p57, i63 %p59, i63 %p61, i1 %p63, ptr %p65, <3 x i64> %p67, i1 signext %p69, i1 zeroext %p71, i63 %p73, ptr %p75, ptr addrspace(3) %p77, ptr addrspace(3) %p79)
  br label %b5

b5:
  ret void
}

define internal fastcc { i32, i1 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i63 %a0, <3 x i64> %a1, i32 %a2, i32 %a3, i1 signext %a4, ptr addrspace(1) %a5, <3 x i64> %a6, i1 %a7, <3 x i64> %a8, <3 x i64> %a9, i63 %a10, <3 x i64> %a11, ptr addrspace(5) %a12, i1 %a13, <3 x i64> %a14, ptr %a15, i1 signext %a16, i32 %a17, <3 x i64> %a18, <3 x i64> %a19, i1 signext %a20, i1 %a21, i63 %a22, i63 %a23, <3 x i64> %a24, i63 %a25, i63 %a26, i1 %a27, ptr %a28, <3 x i64> %a29, i1 signext %a30, i1 zeroext %a31, i63 %a32, ptr %a33, ptr addrspace(3) %a34, ptr addrspace(3) %a35) noinline {
b0:
  br label %b1

b1:
  %result0 = insertvalue { i32, i1 } poison, i32 1, 0
  %result1 = insertvalue { i32, i1 } %result0, i1 0, 1
  ret { i32, i1 } %result1
}
