; An acquiring load and a releasing store of the agent's scope, on each family of caches.
; chips: tahiti
; has: buffer_load_dword .* glc\n\ts_waitcnt vmcnt\(0\).*\n\tbuffer_wbinvl1\n
; chips: gfx900 gfx90a
; has: global_load_dword .* glc\n\ts_waitcnt vmcnt\(0\).*\n\tbuffer_wbinvl1_vol
; chips: gfx942
; has: global_load_dword .* sc1\n\ts_waitcnt vmcnt\(0\).*\n\tbuffer_inv sc1
; has: buffer_wbl2 sc1\n\ts_waitcnt vmcnt\(0\).*\n\tglobal_store_dword .* sc1
; chips: gfx1030
; has: global_load_dword .* glc dlc\n\ts_waitcnt vmcnt\(0\).*\n\tbuffer_gl1_inv\n\tbuffer_gl0_inv
; chips: gfx1201
; has: global_load_b32 .* scope:SCOPE_DEV\n\ts_wait_loadcnt.*\n\tglobal_inv scope:SCOPE_DEV
; has: global_store_b32 .* scope:SCOPE_DEV
define amdgpu_kernel void @k(ptr addrspace(1) %flag, ptr addrspace(1) %reply) {
  %x = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  store atomic i32 %x, ptr addrspace(1) %reply syncscope("agent") release, align 4
  ret void
}
