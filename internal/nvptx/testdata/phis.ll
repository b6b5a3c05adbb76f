; Phis that swap, that are read after their loop, and that an inner loop, two latches and an irreducible cycle fill.
; want .pragma "nounroll";
; want setp.ne.u32
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %swap
swap:
  %a = phi i32 [%id, %entry], [%b, %swap]
  %b = phi i32 [%n, %entry], [%a, %swap]
  %i = phi i32 [0, %entry], [%i1, %swap]
  %p = phi ptr addrspace(1) [%out, %entry], [%p1, %swap]
  %p1 = getelementptr i8, ptr addrspace(1) %p, i64 1024
  %folded = getelementptr i8, ptr addrspace(1) %p, i64 4
  %i1 = add i32 %i, 1
  %done = icmp eq i32 %i1, %n
  br i1 %done, label %outer, label %swap, !llvm.loop !0
outer:
  %x = phi i32 [%a, %swap], [%y1, %inner], [%x2, %latch]
  %k = phi i32 [%i, %swap], [%k1, %inner], [%k1, %latch]
  %k1 = add i32 %k, 3
  %over = icmp ugt i32 %k, 40
  br i1 %over, label %fork, label %inner
inner:
  %y = phi i32 [%id, %outer], [%y1, %again]
  %y0 = add i32 %y, %x
  %y1 = mul i32 %y0, 5
  %low = and i32 %y1, 6
  %leave = icmp eq i32 %low, 2
  br i1 %leave, label %outer, label %again
again:
  %j = and i32 %y, 3
  %more = icmp eq i32 %j, 1
  %still = icmp ult i32 %y1, 100000
  %both = and i1 %more, %still
  br i1 %both, label %inner, label %latch
latch:
  %x2 = xor i32 %x, %y
  br label %outer
fork:
  %odd = trunc i32 %id to i1
  br i1 %odd, label %left, label %right
left:
  %l = phi i32 [%k, %fork], [%r1, %right]
  %l1 = add i32 %l, 7
  %ldone = icmp ugt i32 %l1, 90
  br i1 %ldone, label %exit, label %right
right:
  %r = phi i32 [%b, %fork], [%l1, %left]
  %r1 = add i32 %r, 2
  %rdone = icmp ugt i32 %r1, 95
  br i1 %rdone, label %exit, label %left
exit:
  %last = phi i32 [%l, %left], [%r, %right]
  %sum = add i32 %last, %x
  %q = getelementptr i64, ptr addrspace(1) %folded, i32 %id
  store i32 %sum, ptr addrspace(1) %q
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
