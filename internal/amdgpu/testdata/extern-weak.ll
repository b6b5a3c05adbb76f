; A weak declaration that nothing defines is null, in code and in data.
; chips: tahiti gfx1100
; runs
@absent = extern_weak addrspace(1) global i32
@table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @absent, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @absent, i64 12)]
declare extern_weak void @hook()

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %there = icmp ne ptr @hook, null
  br i1 %there, label %call, label %done
call:
  call void @hook()
  br label %done
done:
  %i = and i32 %id, 1
  %entry = getelementptr i64, ptr addrspace(1) @table, i32 %i
  %offset = load i64, ptr addrspace(1) %entry
  %address = getelementptr i8, ptr addrspace(1) @absent, i64 %offset
  %p = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store ptr addrspace(1) %address, ptr addrspace(1) %p
  ret void
}
