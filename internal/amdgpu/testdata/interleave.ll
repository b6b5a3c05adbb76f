; On RDNA two chains of arithmetic take turns.
; chips: gfx1030 gfx1100:wave64
; has: v_alignbit_b32 .*, 29\n(\ts_.*\n)*\tv_alignbit_b32 .*, 27\n
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <2 x i32>, ptr addrspace(1) %data, i32 %id
  %x = load <2 x i32>, ptr addrspace(1) %p
  %a0 = extractelement <2 x i32> %x, i32 0
  %a1 = call i32 @llvm.fshl.i32(i32 %a0, i32 %a0, i32 3)
  %a2 = sub i32 %a1, %a0
  %b0 = extractelement <2 x i32> %x, i32 1
  %b1 = call i32 @llvm.fshl.i32(i32 %b0, i32 %b0, i32 5)
  %b2 = sub i32 %b1, %b0
  %y = xor i32 %a2, %b2
  store i32 %y, ptr addrspace(1) %p
  ret void
}
