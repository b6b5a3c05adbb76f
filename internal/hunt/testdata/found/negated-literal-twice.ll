; A constant double is two sources of an instruction, and the second is negated.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %counters, i32 %n, i64 %m) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  br label %b1

b1:
  %v1.x0 = srem i32 %group, 20
  %v1.x = sitofp i32 %v1.x0 to double
  %v1.y0 = srem i32 -512, 20
  %v1.y = sitofp i32 %v1.y0 to double
  %v1.z0 = srem i32 41, 20
  %v1.z = sitofp i32 %v1.z0 to double
  %v1.s = fmul contract double %v1.x, %v1.y
  %v1.u = fmul contract double %v1.z, %v1.y
  %v1.v = fsub contract double %v1.s, %v1.u
  %v1.t = fadd contract double %v1.v, %v1.x
  %v1 = fptosi double %v1.t to i32
  br label %b2

b2:
  %v2.a = mul i32 1, 31
  %v2 = add i32 %v2.a, %v1
  br label %b3

b3:
  %v3.p = getelementptr i8, ptr addrspace(1) %own.global, i32 64
  store i32 %v2, ptr addrspace(1) %v3.p
  ret void
}
