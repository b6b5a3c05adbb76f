; Recursion, a call through a table, byval, and a packed struct whose fields are misaligned.
; want .visible .func (.param .align 1 .b8 %result0[13]) packed(.param .align 1 .b8 %param0[13], .param .b32 %param1)
; want .callprototype
%packed = type <{i8, i32, double}>
@table = addrspace(1) global [2 x ptr] [ptr @fibonacci, ptr @twice]

define internal i32 @fibonacci(i32 %n) noinline {
  %small = icmp ult i32 %n, 2
  br i1 %small, label %stop, label %more
stop:
  ret i32 %n
more:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fibonacci(i32 %n1)
  %b = call i32 @fibonacci(i32 %n2)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal i32 @twice(i32 %n) noinline {
  %r = shl i32 %n, 1
  ret i32 %r
}

define %packed @packed(%packed %s, i8 signext %x) noinline {
  %r = insertvalue %packed %s, i8 %x, 0
  ret %packed %r
}

define i16 @change(ptr byval([3 x i16]) %p) noinline {
  %q = getelementptr i16, ptr %p, i32 2
  %old = load i16, ptr %q
  store i16 0, ptr %q
  ret i16 %old
}

define ptx_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca [3 x i16]
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %o = getelementptr [128 x [32 x i8]], ptr addrspace(1) %out, i32 %group, i32 %id
  %which = and i32 %id, 1
  %entry = getelementptr ptr, ptr addrspace(1) @table, i32 %which
  %f = load ptr, ptr addrspace(1) %entry
  %n = and i32 %id, 7
  %x = call i32 %f(i32 %n)
  %byte = trunc i32 %x to i8
  %s = load %packed, ptr addrspace(1) %o
  %t = call %packed @packed(%packed %s, i8 signext %byte)
  call void @llvm.memcpy.p0.p1.i32(ptr %own, ptr addrspace(1) %o, i32 6, i1 false)
  %old = call i16 @change(ptr byval([3 x i16]) %own)
  %again = call i16 @change(ptr byval([3 x i16]) %own)
  %sum = add i16 %old, %again
  %o16 = getelementptr i8, ptr addrspace(1) %o, i32 16
  store %packed %t, ptr addrspace(1) %o16
  store i16 %sum, ptr addrspace(1) %o
  ret void
}
