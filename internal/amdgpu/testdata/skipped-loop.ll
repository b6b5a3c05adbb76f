; A constant that a loop starts from, and that is also the result if it is skipped, is moved once.
; chips: gfx900 gfx942
; has: v_xad_u32 .*, -1,
; lacks: (?s)v_mov_b32_e32 v\d+, 7\n.*v_mov_b32_e32 v\d+, 7\n
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %p
  %trips = and i32 %n, 15
  %any = icmp ne i32 %trips, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %inverse = xor i32 %sum, -1
  %more = add i32 %inverse, %x
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 7, %entry ], [ %more, %loop ]
  store i32 %result, ptr addrspace(1) %p
  ret void
}
