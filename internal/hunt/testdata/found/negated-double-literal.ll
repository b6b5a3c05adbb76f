; A constant double is a negated source of an instruction that has room for a literal.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
b0:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %home0. = alloca i16, addrspace(5)
  store i16 0, ptr addrspace(5) %home0.
  %home1. = alloca i16, addrspace(5)
  store i16 2, ptr addrspace(5) %home1.
  %home2. = alloca i16, addrspace(5)
  store i16 32767, ptr addrspace(5) %home2.
  %home3. = alloca <5 x double>, addrspace(5)
  store <5 x double> splat (double 0x0000000000000000), ptr addrspace(5) %home3.
  %home4. = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %home4.
  %v1.p = getelementptr [2 x i8], ptr addrspace(1) %own.global, i32 5
  %v1 = load i16, ptr addrspace(1) %v1.p, align 2
  %v2 = and i16 %v1, 3
  store i16 %v2, ptr addrspace(5) %home1.
  br label %b1

b1:
  %v4 = load i16, ptr addrspace(5) %home0.
  %v5 = add i16 %v4, 30
  store i16 %v5, ptr addrspace(5) %home2.
  br label %b2

b2:
  %v7 = load i16, ptr addrspace(5) %home0.
  %v8 = add nsw i16 %v7, 1
  store i16 %v8, ptr addrspace(5) %home0.
  %v10 = load i16, ptr addrspace(5) %home0.
  %v11 = load i16, ptr addrspace(5) %home1.
  %v12 = icmp ult i16 %v10, %v11
  br i1 %v12, label %b1, label %b3

b3:
  %v13 = insertelement <5 x i32> <i32 1956157675, i32 255, i32 255, i32 -293664742, i32 -2147483648>, i32 -1813154997, i32 1
  %v14 = sitofp <5 x i32> %v13 to <5 x double>
  %v15 = call <5 x double> @llvm.minimum.v5f64(<5 x double> %v14, <5 x double> splat (double 0xC000000000000000))
  store <5 x double> %v15, ptr addrspace(5) %home3.
  br label %b4

b4:
  %v17 = load i16, ptr addrspace(5) %home2.
  %v18 = insertelement <5 x i16> <i16 -2927, i16 16383, i16 23358, i16 16383, i16 -1>, i16 %v17, i32 4
  %v19 = sitofp <5 x i16> %v18 to <5 x double>
  %v20 = load <5 x double>, ptr addrspace(5) %home3.
  %v21 = fsub <5 x double> %v19, %v20
  %v22 = extractelement <5 x double> %v21, i32 4
  %v23.odd = fcmp uno double %v22, zeroinitializer
  %v23.number = select i1 %v23.odd, double zeroinitializer, double %v22
  %v23 = bitcast double %v23.number to i64
  %v24.a = lshr i64 %v23, 0
  %v24 = trunc i64 %v24.a to i32
  %v25.a = mul i32 1, 31
  %v25 = add i32 %v25.a, %v24
  store i32 %v25, ptr addrspace(5) %home4.
  br label %b5

b5:
  %v27 = load i32, ptr addrspace(5) %home4.
  %v28.p = getelementptr i8, ptr addrspace(1) %own.global, i32 64
  store i32 %v27, ptr addrspace(1) %v28.p
  ret void
}
