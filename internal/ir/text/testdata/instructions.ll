target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, [2 x float] }

define i32 @arithmetic(i32 %a, i32 %b, <2 x half> %h) {
  %1 = add nuw nsw i32 %a, -7
  %2 = udiv exact i32 %1, %b
  %3 = or disjoint i32 %2, 1
  %4 = icmp samesign ult i32 %3, %a
  %5 = select i1 %4, i32 %3, i32 undef
  %6 = freeze i32 %5
  %7 = zext nneg i32 %6 to i128
  %8 = xor i128 %7, -36893488147419103233
  %9 = trunc nuw i128 %8 to i32
  %10 = fmul fast <2 x half> %h, splat (half 0xH3C00)
  %11 = fneg nnan nsz <2 x half> %10
  %12 = fcmp contract uge <2 x half> %11, zeroinitializer
  %13 = fpext <2 x half> %11 to <2 x float>
  %14 = fadd <2 x float> %13, <float 1.500000e+00, float 0x36A0000000000000>
  %15 = shufflevector <2 x float> %14, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %16 = extractelement <3 x float> %15, i32 %9
  %17 = insertelement <3 x float> %15, float 0x7FF4000000000000, i64 2
  %18 = insertvalue %pair poison, float %16, 1, 0
  %19 = extractvalue %pair %18, 0
  ret i32 %19
}

define amdgpu_kernel void @memory(ptr addrspace(1) noalias align 16 captures(none) %p, ptr addrspace(4) byref(%pair) %"by reference", i32 range(i32 -1, 9) %n) #0 {
entry:
  %stack = alloca %pair, i32 %n, align 8, addrspace(5)
  %field = getelementptr inbounds nuw %pair, ptr addrspace(1) %p, i64 1, i32 1, i32 %n
  %lanes = getelementptr nusw i8, ptr addrspace(1) %p, <2 x i64> <i64 0, i64 4>
  %x = load volatile float, ptr addrspace(1) %field, align 2, !nontemporal !0
  %y = load atomic i32, ptr addrspace(1) %p syncscope("agent-one-as") acquire, align 4
  store atomic i32 %y, ptr addrspace(1) %p syncscope("singlethread") release, align 4
  %old = atomicrmw volatile fadd ptr addrspace(1) %p, float %x syncscope("one-as") monotonic, align 4
  %swap = cmpxchg weak ptr addrspace(1) %p, i64 0, i64 1 acq_rel monotonic, align 8
  fence syncscope("workgroup") seq_cst
  %flat = addrspacecast ptr addrspace(5) %stack to ptr
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %flat, ptr addrspace(1) align 4 %p, i64 12, i1 true)
  call void @llvm.assume(i1 true) [ "align"(ptr %flat, i64 8) ]
  %lane = call i32 asm sideeffect "v_mov_b32 $0, $1\0A", "=v,s"(i32 %n) #1
  %count = tail call noundef i32 (ptr, ...) @print(ptr %flat, double 0x3FB999999999999B)
  %root = call afn float @llvm.sqrt.f32(float %x), !fpmath !1
  ret void
}

define i32 @flow(i32 %n) {
entry:
  switch i32 %n, label %done [
    i32 0, label %head
    i32 -1, label %head
  ]

head:                                             ; preds = %head, %entry, %entry
  %i = phi i32 [ %next, %head ], [ 0, %entry ], [ 0, %entry ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done, !llvm.loop !2

dead:                                             ; preds = %dead
  %self = add i32 %self, 1
  br label %dead

done:                                             ; preds = %head, %entry
  %result = phi i32 [ 1, %entry ], [ %next, %head ]
  ret i32 %result
}

declare i32 @print(ptr, ...)

declare void @llvm.memcpy.p0.p1.i64(ptr noalias writeonly captures(none), ptr addrspace(1) noalias readonly captures(none), i64, i1 immarg)

declare void @llvm.assume(i1 noundef)

declare float @llvm.sqrt.f32(float)

attributes #0 = { nounwind memory(read, argmem: readwrite) "amdgpu-flat-work-group-size"="1,64" "no-builtins" }
attributes #1 = { convergent }

!0 = !{i32 1}
!1 = !{float 2.500000e+00}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
