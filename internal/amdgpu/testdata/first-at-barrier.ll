; The only wave of a work-group is the first, though the instruction then does nothing. Other waves wait for its answer.
; chips: gfx1201 gfx1201:wave64
; has: s_cmp_eq_u32 0, 0\n\ts_barrier_signal_isfirst -1\n\ts_wait_kmcnt 0x0\n
define amdgpu_kernel void @k() {
  %first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %x = zext i1 %first to i32
  store volatile i32 %x, ptr addrspace(3) null
  ret void
}
