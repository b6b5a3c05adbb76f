; Whole-wave mode in a called function, while the caller's other lanes hold values in the same registers.
target triple = "amdgcn-amd-amdhsa"

define i32 @neighbours(i32 %x) noinline convergent {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 5)
  %near = call i32 @llvm.amdgcn.update.dpp.i32(i32 3, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %less = icmp ult i32 %near, %filled
  %chosen = select i1 %less, i32 %near, i32 123456
  %far = call i32 @llvm.amdgcn.ds.swizzle(i32 %chosen, i32 1055)
  %sum = add i32 %far, %filled
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  ret i32 %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %thread = add i32 %first, %tid
  %own = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %thread
  %held = load volatile <32 x i32>, ptr addrspace(1) %own
  %x = extractelement <32 x i32> %held, i32 0
  %odd = trunc i32 %x to i1
  br i1 %odd, label %call, label %other

call:
  %y = call i32 @neighbours(i32 %x)
  store i32 %y, ptr addrspace(1) %own
  br label %done

other:
  %twice = add <32 x i32> %held, %held
  store <32 x i32> %twice, ptr addrspace(1) %own
  br label %done

done:
  ret void
}
