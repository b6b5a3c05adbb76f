; ptxas drops max(x, x), so canonicalize must be a product.
; want mul.rn.f32
; want mul.rn.f64
; unwanted max
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %o = getelementptr [4 x i64], ptr addrspace(1) %out, i32 %id
  %f = uitofp i32 %id to float
  %d = uitofp i32 %id to double
  %cf = call float @llvm.canonicalize(float %f)
  %cd = call double @llvm.canonicalize(double %d)
  %o1 = getelementptr i64, ptr addrspace(1) %o, i32 1
  store float %cf, ptr addrspace(1) %o
  store double %cd, ptr addrspace(1) %o1
  ret void
}
