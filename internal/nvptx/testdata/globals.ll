; Initializers with addresses, names that PTX cannot spell, and shared memory, which is addressed by words.
; want = {generic(data$2etable)+4}
; want 0xff00(generic(data$2etable))
; want st.shared.b32 [%r
; want .version 7.1
@pointer = addrspace(1) global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @data.table to ptr), i64 4)
@misaligned = addrspace(1) global <{i8, ptr}> <{i8 1, ptr addrspacecast (ptr addrspace(1) @data.table to ptr)}>
@data.table = internal addrspace(1) global [4 x i32] [i32 3, i32 5, i32 0, i32 0]
@constant = internal addrspace(4) constant [2 x float] [float 1.5, float -2.0]
@generic = global i32 9
@0 = internal addrspace(3) global [96 x i32] poison

define ptx_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = load ptr, ptr addrspace(1) @pointer
  %a = load i32, ptr %p
  %q = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @misaligned, i64 1), align 1
  %b = load i32, ptr %q
  %odd = and i32 %id, 1
  %r = getelementptr i32, ptr addrspace(4) @constant, i32 %odd
  %c = load i32, ptr addrspace(4) %r
  %d = load i32, ptr @generic
  %ab = mul i32 %a, %b
  %cd = add i32 %c, %d
  %x = xor i32 %ab, %cd
  %mine = getelementptr i32, ptr addrspace(3) @0, i32 %id
  store i32 %x, ptr addrspace(3) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %other = sub nsw i32 95, %id
  %theirs = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @0 to ptr), i32 %other
  %y = load i32, ptr %theirs
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %y, ptr addrspace(1) %o
  ret void
}
