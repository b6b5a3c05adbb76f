; not run
; want .version 8.1
define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval([2000 x i32]) %table) {
  %x = load i32, ptr %table
  store i32 %x, ptr addrspace(1) %out
  ret void
}
