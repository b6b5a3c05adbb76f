; The form that ptxas unrolls: one register for the counter, tested after its increment, and no negated branch.
; want add.s32 %r8, %r8, 1;
; want setp.ne.u32 %p10, %r8, %r7;
; unwanted @!
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = zext i32 %id to i64
  %offset = shl i64 %index, 2
  %p = getelementptr i8, ptr addrspace(1) %out, i64 %offset
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %done = icmp eq i32 %n, %i
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add nsw i32 %i, 1
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
