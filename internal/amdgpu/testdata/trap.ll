; Before gfx9 the trap handler wants the queue, which is a hidden argument.
; chips: tahiti gfx803
; has: s_load_dwordx2 .*\n(.*\n)*\ts_trap 2
; has: hidden_queue_ptr
; The first chips of gfx11 may ignore the trap, so the wave then reports it and halts.
; chips: gfx1100 gfx1102:wave64
; has: s_trap 2\n\ts_sendmsg_rtn_b32 s\d+, 128
; has: s_waitcnt lgkmcnt\(0\)
; has: s_mov_b32 m0
; has: s_sendmsg 1\n\ts_sethalt 5
; chips: gfx1030 gfx1151 gfx1201
; lacks: s_sethalt
define amdgpu_kernel void @k() "amdgpu-no-queue-ptr" {
  call void @llvm.trap()
  unreachable
}
