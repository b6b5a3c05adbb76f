; On gfx12 a volatile store goes to the system's scope, and must first wait for the accesses before it.
; chips: gfx1201
; has: global_load_b32 .*\n\ts_wait_loadcnt 0x0\n\tglobal_store_b32 .* scope:SCOPE_SYS
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %p
  store volatile i32 %id, ptr addrspace(1) %q
  %far = getelementptr i32, ptr addrspace(1) %q, i32 256
  store i32 %x, ptr addrspace(1) %far
  ret void
}
