; A loop with one exit gathers no mask of the lanes that have left, and its uniform counter stays scalar.
; chips: gfx900
; has: s_add_i32
; has: s_and_b64 exec, exec, \w+\n\ts_cbranch_execnz
; lacks: s_or_b64
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %id, %entry ], [ %y, %loop ]
  %y = xor i32 %x, %i
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %exit
exit:
  %sum = mul i32 %y, %next
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
