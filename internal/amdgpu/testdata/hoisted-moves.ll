; At O0 the moves of %skip are made before the first branch. Made again, after the blocks between, they would
; overwrite %a with the constant.
; chips: gfx900 gfx1100
; runs
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  %rare = icmp eq i32 %n, 123456
  br i1 %rare, label %first, label %skip
first:
  %x = load volatile i32, ptr addrspace(1) %at
  %odd = trunc i32 %x to i1
  br i1 %odd, label %second, label %join
second:
  store volatile i32 1, ptr addrspace(1) %at
  br label %join
skip:
  br label %join
join:
  %b = phi i32 [ 7, %skip ], [ %x, %first ], [ %x, %second ]
  %a = phi i32 [ %id, %skip ], [ %x, %first ], [ 3, %second ]
  %result = sub i32 %a, %b
  store i32 %result, ptr addrspace(1) %at
  ret void
}
