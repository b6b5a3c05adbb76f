; A constraint gives the size of the register, whatever the type of the value.
; not run
; want cvt.u32.u8
; want cvt.u16.u32
; want cvt.u64.u32
; want selp.u32
; want setp.ne.u32
define ptx_kernel void @k(ptr addrspace(1) %out, i8 %byte, i16 %short, i32 %word, i1 %flag, ptr addrspace(3) %shared) {
  %a = call i8 asm "add.u32 $0, $1, 1;", "=r,r"(i8 %byte)
  %b = call i16 asm "add.u32 $0, $0, $2;", "=r,0,r"(i16 %short, i1 %flag)
  %c = call {i32, i1} asm "cvt.u32.u64 $0, $2; ld.shared.u32 $1, [$3];", "=&r,=r,l,r"(i32 %word, ptr addrspace(3) %shared)
  store volatile i8 %a, ptr addrspace(1) %out
  store volatile i16 %b, ptr addrspace(1) %out
  store volatile {i32, i1} %c, ptr addrspace(1) %out
  ret void
}
