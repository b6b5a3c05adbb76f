; Inline PTX with tied, immediate, 16-bit and several results; a stack that grows; pairs of halves and bfloats.
; want fma.rn.f16x2
; want fma.rn.bf16x2
; want .version 7.3
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %o = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id
  %stack = call ptr @llvm.stacksave()
  %buffer = alloca i32, i32 %n
  %a = call i32 asm "mad.lo.u32 $0, $0, $2, $3;", "=r,0,r,n"(i32 %id, i32 %n, i32 7)
  store volatile i32 %a, ptr %buffer
  %b = load volatile i32, ptr %buffer
  call void @llvm.stackrestore(ptr %stack)
  %two = call {i16, i16} asm "mov.b32 {$0, $1}, $2;", "=h,=h,r"(i32 %b)
  %low = extractvalue {i16, i16} %two, 0
  %h = uitofp i16 %low to half
  %v = insertelement <2 x half> splat (half 3.0), half %h, i32 1
  %w = call <2 x half> @llvm.fma(<2 x half> %v, <2 x half> splat (half 0.5), <2 x half> %v)
  store <2 x half> %w, ptr addrspace(1) %o
  %f = uitofp i16 %low to bfloat
  %x = insertelement <2 x bfloat> splat (bfloat 3.0), bfloat %f, i32 0
  %y = fmul <2 x bfloat> %x, %x
  %o1 = getelementptr i32, ptr addrspace(1) %o, i32 1
  store <2 x bfloat> %y, ptr addrspace(1) %o1
  ret void
}
