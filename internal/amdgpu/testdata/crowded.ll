; When registers run out, a field is taken from its word where it is used, and nothing spills.
; chips: gfx900
; lacks: buffer_store
; chips: gfx900 gfx1100
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) "amdgpu-waves-per-eu"="10" "amdgpu-flat-work-group-size"="1,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <12 x i32>, ptr addrspace(1) %data, i32 %id
  %words = load <12 x i32>, ptr addrspace(1) %p
  %high = lshr <12 x i32> %words, splat (i32 13)
  %sum = call i32 @llvm.vector.reduce.xor.v12i32(<12 x i32> %words)
  %one = insertelement <12 x i32> poison, i32 %sum, i32 0
  %all = shufflevector <12 x i32> %one, <12 x i32> poison, <12 x i32> zeroinitializer
  %result = mul <12 x i32> %high, %all
  store <12 x i32> %result, ptr addrspace(1) %p
  ret void
}
