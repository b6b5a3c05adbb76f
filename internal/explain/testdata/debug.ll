
define amdgpu_kernel void @column(ptr addrspace(1) %0) !dbg !3 {
  %2 = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !6
  call void @put(ptr addrspace(1) %0, i32 %2), !dbg !7
  %3 = getelementptr [9 x i32], ptr addrspace(1) %0, i32 %2, !dbg !8
  store volatile i32 0, ptr addrspace(1) %3, !dbg !8
  ret void, !dbg !7
}

define internal void @put(ptr addrspace(1) %0, i32 %1) alwaysinline !dbg !4 {
  %3 = getelementptr [16 x i32], ptr addrspace(1) %0, i32 %1, !dbg !9
  store volatile i32 0, ptr addrspace(1) %3, !dbg !9
  ret void, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!10}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !DIFile(filename: "put.h", directory: "/src")
!3 = distinct !DISubprogram(name: "column", file: !1, line: 1, type: !11, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5})
!4 = distinct !DISubprogram(name: "put", file: !2, line: 70, type: !11, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "rows", arg: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocation(line: 3, scope: !3)
!8 = !DILocation(line: 71, scope: !4, inlinedAt: !12)
!9 = !DILocation(line: 71, scope: !4)
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !DISubroutineType(types: !{})
!12 = !DILocation(line: 4, scope: !3)
