; A half that is spread over a pair is picked by the instruction, not copied.
; chips: gfx900 gfx942 gfx1100
; has: v_pk_fma_f16 .* op_sel:\[0,1,0\]|v_pk_fma_f16 .* op_sel:\[1,0,0\]
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <2 x half>, ptr addrspace(1) %data, i32 %id
  %raw = load <2 x i16>, ptr addrspace(1) %p
  %x = bitcast <2 x i16> %raw to <2 x half>
  %high = shufflevector <2 x half> %x, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %y = call <2 x half> @llvm.fma.v2f16(<2 x half> %x, <2 x half> %high, <2 x half> %x)
  %isNumber = fcmp ord <2 x half> %y, %y
  %z = select <2 x i1> %isNumber, <2 x half> %y, <2 x half> zeroinitializer
  store <2 x half> %z, ptr addrspace(1) %p
  ret void
}
