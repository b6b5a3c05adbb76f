; A byval object is read in place, unless it is written. Small and odd types are loaded from the parameters.
; want ld.param.b32
; want [%param1+8]
; want .local .align 4 .b8 %frame[16];
; want ld.global.nc.v4.b32
; want .maxntid 96
; want .minnctapersm 2
%s = type {i32, [3 x i32]}
define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval(%s) %read, ptr byval(%s) %written, i8 %a, <3 x i16> %b, half %c,
    ptr addrspace(1) noalias readonly %in) "nvvm.maxntid"="96" "nvvm.minctasm"="2" {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = urem i32 %id, 3
  %p = getelementptr %s, ptr %read, i32 0, i32 1, i32 %i
  %x = load i32, ptr %p
  %p8 = getelementptr i8, ptr %read, i32 8
  %y = load i32, ptr %p8
  %q = getelementptr %s, ptr %written, i32 0, i32 1, i32 %i
  %xy = add i32 %x, %y
  store i32 %xy, ptr %q
  %whole = load %s, ptr %written
  %v = load <4 x i32>, ptr addrspace(1) %in
  %o = getelementptr [64 x i8], ptr addrspace(1) %out, i32 %id
  %1 = insertvalue {%s, i8, half, <3 x i16>, <4 x i32>} poison, %s %whole, 0
  %2 = insertvalue {%s, i8, half, <3 x i16>, <4 x i32>} %1, i8 %a, 1
  %3 = insertvalue {%s, i8, half, <3 x i16>, <4 x i32>} %2, half %c, 2
  %4 = insertvalue {%s, i8, half, <3 x i16>, <4 x i32>} %3, <3 x i16> %b, 3
  %5 = insertvalue {%s, i8, half, <3 x i16>, <4 x i32>} %4, <4 x i32> %v, 4
  store {%s, i8, half, <3 x i16>, <4 x i32>} %5, ptr addrspace(1) %o
  ret void
}
