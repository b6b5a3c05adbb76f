; The sum of a matrix product stays in its registers round the loop.
; chips: gfx90a gfx942 gfx950
; has: \.LBB\w+:\n(\t[gs].*\n|\tv_(add|lshl|mad).*\n)*\tv_mfma\w+ (v\[\d+:\d+\]).*\n(\ts.*\n)*\ts_cbranch
; lacks: v_accvgpr
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x half>, ptr addrspace(1) %in, i32 %id
  %a = load <4 x half>, ptr addrspace(1) %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <16 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %more = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %a, <16 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %q = getelementptr <16 x float>, ptr addrspace(1) %out, i32 %id
  store <16 x float> %more, ptr addrspace(1) %q
  ret void
}
