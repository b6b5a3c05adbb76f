; From norms.cl, by clang-22 -target amdgcn-amd-amdhsa -nogpulib -O1 -gline-tables-only -cl-kernel-arg-info.
source_filename = "norms.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@norms.partial = internal unnamed_addr addrspace(3) global [64 x [32 x float]] undef, align 4

define protected amdgpu_kernel void @norms(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef readonly align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !dbg !12 !kernel_arg_addr_space !15 !kernel_arg_access_qual !16 !kernel_arg_type !17 !kernel_arg_base_type !17 !kernel_arg_type_qual !18 !kernel_arg_name !19 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !20
  %6 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @norms.partial, i32 %5
  br label %18, !dbg !23

7:
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !24
  %9 = shl i32 %8, 6, !dbg !25
  %10 = add i32 %9, %5, !dbg !26
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %11
  %13 = load i32, ptr addrspace(1) %12, align 4, !tbaa !8
  %14 = icmp sgt i32 %13, 0, !dbg !27
  br i1 %14, label %15, label %23, !dbg !28

15:
  %16 = mul nsw i32 %3, %10
  %17 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @norms.partial, i32 %5
  br label %25, !dbg !28

18:
  %19 = phi i32 [ 0, %4 ], [ %21, %18 ]
  %20 = getelementptr inbounds nuw float, ptr addrspace(3) %6, i32 %19, !dbg !29
  store float 0.000000e+00, ptr addrspace(3) %20, align 4, !dbg !30, !tbaa !31
  %21 = add nuw nsw i32 %19, 1, !dbg !33
  %22 = icmp eq i32 %21, 4, !dbg !34
  br i1 %22, label %7, label %18, !dbg !23, !llvm.loop !35

23:
  %24 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @norms.partial, i32 %5
  br label %37, !dbg !38

25:
  %26 = phi i32 [ 0, %15 ], [ %35, %25 ]
  %27 = add nsw i32 %26, %16, !dbg !39
  %28 = sext i32 %27 to i64, !dbg !40
  %29 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %28, !dbg !40
  %30 = load float, ptr addrspace(1) %29, align 4, !dbg !40, !tbaa !31
  %31 = and i32 %26, 3, !dbg !41
  %32 = getelementptr inbounds nuw float, ptr addrspace(3) %17, i32 %31, !dbg !42
  %33 = load float, ptr addrspace(3) %32, align 4, !dbg !43, !tbaa !31
  %34 = tail call float @llvm.fmuladd.f32(float %30, float %30, float %33), !dbg !43
  store float %34, ptr addrspace(3) %32, align 4, !dbg !43, !tbaa !31
  %35 = add nuw nsw i32 %26, 1, !dbg !44
  %36 = icmp eq i32 %35, %13, !dbg !27
  br i1 %36, label %23, label %25, !dbg !28, !llvm.loop !45

37:
  %38 = phi i32 [ 0, %23 ], [ %43, %37 ]
  %39 = phi float [ 0.000000e+00, %23 ], [ %42, %37 ]
  %40 = getelementptr inbounds nuw float, ptr addrspace(3) %24, i32 %38, !dbg !47
  %41 = load float, ptr addrspace(3) %40, align 4, !dbg !47, !tbaa !31
  %42 = fadd float %39, %41, !dbg !48
  %43 = add nuw nsw i32 %38, 1, !dbg !49
  %44 = icmp eq i32 %43, 4, !dbg !50
  br i1 %44, label %45, label %37, !dbg !38, !llvm.loop !51

45:
  %46 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %11, !dbg !53
  store float %42, ptr addrspace(1) %46, align 4, !dbg !54, !tbaa !31
  ret void, !dbg !55
}

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}
!opencl.ocl.version = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "norms.cl", directory: ".", checksumkind: CSK_MD5, checksum: "dee822fe348cde1a1c5c3a6d375d8de0")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !{i32 1, !"wchar_size", i32 4}
!6 = !{i32 8, !"PIC Level", i32 2}
!7 = !{i32 1, i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "norms", scope: !1, file: !1, line: 2, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{i32 1, i32 1, i32 1, i32 0}
!16 = !{!"none", !"none", !"none", !"none"}
!17 = !{!"float*", !"float*", !"int*", !"int"}
!18 = !{!"", !"const", !"const", !""}
!19 = !{!"sums", !"rows", !"lengths", !"width"}
!20 = !DILocation(line: 5, column: 14, scope: !21, inlinedAt: !22)
!21 = distinct !DISubprogram(name: "norms", scope: !1, file: !1, line: 2, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!22 = distinct !DILocation(line: 3, column: 61, scope: !12)
!23 = !DILocation(line: 7, column: 3, scope: !21, inlinedAt: !22)
!24 = !DILocation(line: 6, column: 13, scope: !21, inlinedAt: !22)
!25 = !DILocation(line: 6, column: 47, scope: !21, inlinedAt: !22)
!26 = !DILocation(line: 6, column: 52, scope: !21, inlinedAt: !22)
!27 = !DILocation(line: 9, column: 21, scope: !21, inlinedAt: !22)
!28 = !DILocation(line: 9, column: 3, scope: !21, inlinedAt: !22)
!29 = !DILocation(line: 8, column: 5, scope: !21, inlinedAt: !22)
!30 = !DILocation(line: 8, column: 22, scope: !21, inlinedAt: !22)
!31 = !{!32, !32, i64 0}
!32 = !{!"float", !10, i64 0}
!33 = !DILocation(line: 7, column: 27, scope: !21, inlinedAt: !22)
!34 = !DILocation(line: 7, column: 21, scope: !21, inlinedAt: !22)
!35 = distinct !{!35, !23, !36, !37}
!36 = !DILocation(line: 8, column: 24, scope: !21, inlinedAt: !22)
!37 = !{!"llvm.loop.unroll.disable"}
!38 = !DILocation(line: 14, column: 3, scope: !21, inlinedAt: !22)
!39 = !DILocation(line: 10, column: 32, scope: !21, inlinedAt: !22)
!40 = !DILocation(line: 10, column: 15, scope: !21, inlinedAt: !22)
!41 = !DILocation(line: 11, column: 21, scope: !21, inlinedAt: !22)
!42 = !DILocation(line: 11, column: 5, scope: !21, inlinedAt: !22)
!43 = !DILocation(line: 11, column: 26, scope: !21, inlinedAt: !22)
!44 = !DILocation(line: 9, column: 38, scope: !21, inlinedAt: !22)
!45 = distinct !{!45, !28, !46, !37}
!46 = !DILocation(line: 12, column: 3, scope: !21, inlinedAt: !22)
!47 = !DILocation(line: 15, column: 12, scope: !21, inlinedAt: !22)
!48 = !DILocation(line: 15, column: 9, scope: !21, inlinedAt: !22)
!49 = !DILocation(line: 14, column: 27, scope: !21, inlinedAt: !22)
!50 = !DILocation(line: 14, column: 21, scope: !21, inlinedAt: !22)
!51 = distinct !{!51, !38, !52, !37}
!52 = !DILocation(line: 15, column: 27, scope: !21, inlinedAt: !22)
!53 = !DILocation(line: 16, column: 3, scope: !21, inlinedAt: !22)
!54 = !DILocation(line: 16, column: 13, scope: !21, inlinedAt: !22)
!55 = !DILocation(line: 17, column: 1, scope: !12)
