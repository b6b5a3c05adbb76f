; The runtime fills in only the hidden arguments that the metadata lists, and prints only with the formats that it lists.
; chips: gfx900 gfx1201
; has: hidden_printf_buffer
; has: hidden_dynamic_lds_size
; has: hidden_queue_ptr
; has: amdhsa.printf:\n +- !str "1:1:4:%d"
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %shared) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %hidden, ptr addrspace(1) %out
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"1:1:4:%d"}
