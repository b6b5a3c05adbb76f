; Recursion, a divergent callee, variadic arguments and a stack whose size only the run can tell.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @triangle(i32 %n) noinline {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %deeper

deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @triangle(i32 %less)
  %mixed = xor i32 %rest, 1024
  %sum = add i32 %mixed, %n
  br label %done

done:
  %result = phi i32 [ 0, %entry ], [ %sum, %deeper ]
  ret i32 %result
}

define internal i32 @stacked(i32 %n) noinline {
  %count = add i32 %n, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %array, i32 %n
  store volatile i32 %n, ptr addrspace(5) %end
  %sum = call i32 (i32, ...) @variadic(i32 %n, i64 77, i32 %count)
  %kept = load volatile i32, ptr addrspace(5) %end
  %result = mul i32 %sum, %kept
  ret i32 %result
}

define internal i32 @variadic(i32 %first, ...) noinline {
  %slot = alloca ptr, addrspace(5)
  %list = addrspacecast ptr addrspace(5) %slot to ptr
  call void @llvm.va_start.p0(ptr %list)
  %extras = load ptr, ptr %list
  %second = load i64, ptr %extras, align 4
  %next = getelementptr i8, ptr %extras, i32 8
  %third = load i32, ptr %next
  call void @llvm.va_end.p0(ptr %list)
  %short = trunc i64 %second to i32
  %product = mul i32 %short, %third
  %sum = add i32 %product, %first
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %thread = add i32 %first, %tid
  %own = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %thread
  %odd = trunc i32 %tid to i1
  %callee = select i1 %odd, ptr @triangle, ptr @stacked
  %small = urem i32 %tid, 7
  %result = call i32 %callee(i32 %small)
  store i32 %result, ptr addrspace(1) %own
  ret void
}
