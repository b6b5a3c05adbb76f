; gfx1201 gfx1201:wave64
; A split barrier, with work between its halves.
@shared = internal addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %all) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [16 x i32], ptr addrspace(1) %all, i32 %id
  %in = load <2 x i32>, ptr addrspace(1) %p
  %x = extractelement <2 x i32> %in, i32 0
  %y = extractelement <2 x i32> %in, i32 1
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %x, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  %a = call i32 @llvm.amdgcn.permlane64(i32 %y)
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  %isWide = icmp eq i32 %size, 64
  %b = select i1 %isWide, i32 %a, i32 0
  %mirror = xor i32 %id, 127
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  fence syncscope("workgroup") acquire
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
  %c = load i32, ptr addrspace(3) %theirs
  %p0 = getelementptr i32, ptr addrspace(1) %p, i32 0
  store volatile i32 %b, ptr addrspace(1) %p0
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  store volatile i32 %c, ptr addrspace(1) %p1
  ret void
}
