; Names that ptxas reserves, that a label could hide, and that are alike once spelled.
; want .u8 plain[
; want .u8 a$2eb[4] = {5}
@A7 = addrspace(1) global i32 1
@function_name = addrspace(1) global i32 2
@inlined_at = addrspace(1) global i32 3
@a.b = addrspace(1) global i32 4
@a$2eb = addrspace(1) global i32 5
@"\01plain" = addrspace(1) global i32 6
@$B2 = addrspace(1) global i32 7

define ptx_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %one, label %all
one:
  %x = load i32, ptr addrspace(1) @$B2
  %y = load i32, ptr addrspace(1) @a.b
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  br label %all
all:
  ret void
}
