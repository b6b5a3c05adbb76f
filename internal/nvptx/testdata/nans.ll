; ptxas drops max(x, x), so canonicalize must be a product.
; want mul.rn.f32
; want mul.rn.f64
; unwanted max
; neg and abs may change a NaN, so they are only for operands of arithmetic.
; want xor.b32
; want and.b64
; want neg.f64
; want abs.f32
; unwanted neg.f32
; unwanted abs.f64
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
  %o2 = getelementptr i64, ptr addrspace(1) %o, i32 2
  %o3 = getelementptr i64, ptr addrspace(1) %o, i32 3
  %x = load float, ptr addrspace(1) %o2
  %y = load double, ptr addrspace(1) %o3
  %size = call float @llvm.fabs(float %x)
  %large = fcmp ogt float %size, 1.0
  %minus = fneg double %y
  %either = select i1 %large, double %minus, double %y
  %negative = fcmp olt double %either, 0.0
  %flipped = fneg float %x
  %stored = select i1 %negative, float %flipped, float %x
  %plain = call double @llvm.fabs(double %y)
  store float %stored, ptr addrspace(1) %o2
  store double %plain, ptr addrspace(1) %o3
  ret void
}
