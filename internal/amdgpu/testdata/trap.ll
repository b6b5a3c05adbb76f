; Before gfx9 the trap handler wants the queue, which is a hidden argument.
; chips: tahiti gfx803
; has: s_load_dwordx2 .*\n(.*\n)*\ts_trap 2
; has: hidden_queue_ptr
define amdgpu_kernel void @k() "amdgpu-no-queue-ptr" {
  call void @llvm.trap()
  unreachable
}
