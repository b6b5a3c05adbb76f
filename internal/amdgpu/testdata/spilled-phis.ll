; A value that goes round a loop in memory keeps one slot, so these fit in 60 bytes.
; chips: gfx900
; has: buffer_store_dword
; lacks: offset:([6-9][0-9]|1[0-9][0-9])
; chips: gfx900 gfx942 gfx1100
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %data) "amdgpu-waves-per-eu"="10" "amdgpu-flat-work-group-size"="1,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %seed = load i32, ptr addrspace(1) %p
  %one = insertelement <32 x i32> poison, i32 %seed, i32 0
  %all = shufflevector <32 x i32> %one, <32 x i32> poison, <32 x i32> zeroinitializer
  %start = add <32 x i32> %all, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <32 x i32> [ %start, %entry ], [ %y, %loop ]
  %y = mul <32 x i32> %x, %x
  %next = add i32 %i, 16
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %exit
exit:
  %sum = call i32 @llvm.vector.reduce.xor.v32i32(<32 x i32> %y)
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
