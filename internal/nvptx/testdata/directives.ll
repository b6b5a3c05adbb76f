; not run
; want .version 7.0
; want .file 1 "/src/k.cu"
; want .loc 1 7 3
; want .extern .shared .align 16 .u8 dynamic[];
; want .extern .func (.param .b32 %result0) vprintf(.param .b64 %param0, .param .b64 %param1);
; want .alias other, f;
; want .reqntid 8, 4, 1
; want fence.sc.sys;
; want atom.acquire.sys.global.add.u32
; want ld.acquire.cta.shared.b32
; want st.release.gpu.global.b32
; want fence.acq_rel.cta;
; want div.full.ftz.f32
; want sin.approx.ftz.f32
; want add.ftz.f32
; want mul.rn.ftz.f32
; unwanted unused
@dynamic = external addrspace(3) global [0 x i8], align 16
@other = alias void (), ptr @f
declare i32 @vprintf(ptr, ptr)
declare void @unused()

define void @f() {
  ret void
}

define ptx_kernel void @k(ptr addrspace(1) %p, ptr %format, float %x, float %y) "denormal-fp-math-f32"="preserve-sign" !dbg !3 {
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst, !dbg !4
  %b = load atomic i32, ptr addrspace(3) @dynamic syncscope("block") acquire, align 4
  store atomic i32 %b, ptr addrspace(1) %p syncscope("device") release, align 4
  fence syncscope("block") release
  %c = call i32 @vprintf(ptr %format, ptr null), !dbg !4
  %q = fdiv float %x, %y, !fpmath !{float 2.5}
  %s = call afn float @llvm.sin(float %q)
  %t = fadd contract float %s, %x
  %u = fmul float %t, %y
  store float %u, ptr addrspace(1) %p
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!nvvm.annotations = !{!5}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.cu", directory: "/src")
!3 = distinct !DISubprogram(name: "k", scope: !2, file: !2, line: 6, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, column: 3, scope: !3)
!5 = !{ptr @k, !"reqntidx", i32 8, !"reqntidy", i32 4}
