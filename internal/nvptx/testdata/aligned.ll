; The alignment of a parameter decides which registers pass it, so it must be what other compilers declare.
; want sum(.param .align 16 .b8 %param0[32], .param .b64 %param1)
; want (.param .b64 %result0) sum
define i48 @sum(ptr byval([8 x i32]) align 16 %s, i48 %x) noinline {
  %last = getelementptr i8, ptr %s, i32 24
  %y = load i48, ptr %last
  %r = add i48 %x, %y
  ret i48 %r
}

define ptx_kernel void @k(ptr %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %o = getelementptr [128 x [8 x i32]], ptr %out, i32 %group, i32 %id
  %x = load i48, ptr %o
  %r = call i48 @sum(ptr byval([8 x i32]) align 16 %o, i48 %x)
  store i48 %r, ptr %o
  ret void
}
