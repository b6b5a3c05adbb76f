; An array with a uniform index stays in registers, and the hardware picks one of them.
; chips: gfx900
; has: s_set_gpr_idx_on .*DST
; has: s_set_gpr_idx_on .*SRC0
; lacks: v_cndmask|buffer_
; chips: tahiti gfx1100
; has: v_movreld
; has: v_movrels
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
entry:
  %array = alloca [16 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %id
  %all = load <16 x i32>, ptr addrspace(1) %row, align 4
  store <16 x i32> %all, ptr addrspace(5) %array, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %id, %entry ], [ %y, %loop ]
  %to = and i32 %i, 15
  %p = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %to
  store i32 %x, ptr addrspace(5) %p
  %next = add i32 %i, 7
  %half = lshr i32 %next, 1
  %from = and i32 %half, 15
  %q = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %from
  %y = load i32, ptr addrspace(5) %q
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  %result = load <16 x i32>, ptr addrspace(5) %array, align 4
  store <16 x i32> %result, ptr addrspace(1) %row, align 4
  ret void
}
