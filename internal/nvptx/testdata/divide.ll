; A word is divided without the function that ptxas calls for 64 bits.
; want div.u32
; unwanted div.u64
; unwanted rem.u64
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %o = getelementptr i64, ptr addrspace(1) %out, i32 %id
  %wide = zext i32 %id to i64
  %x = xor i64 %wide, 4000000000
  %n = and i64 %wide, 63
  %y = shl i64 1, %n
  %q = udiv i64 %x, %y
  %r = urem i64 %x, %y
  %both = xor i64 %q, %r
  store i64 %both, ptr addrspace(1) %o
  ret void
}
