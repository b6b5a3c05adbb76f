; gfx1030 gfx1030:wave64 gfx1100 gfx1100:wave64 gfx1201 gfx1201:wave64
; Exchanges between lanes, of which some are inactive.
define amdgpu_kernel void @k(ptr addrspace(1) %all) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [16 x i32], ptr addrspace(1) %all, i32 %id
  %in = load <2 x i32>, ptr addrspace(1) %p
  %x = extractelement <2 x i32> %in, i32 0
  %y = extractelement <2 x i32> %in, i32 1
  %some = icmp ugt i32 %x, 900000000
  br i1 %some, label %part, label %done
done:
  ret void
part:
  %a = call i32 @llvm.amdgcn.permlane16(i32 %y, i32 %x, i32 305419896, i32 -1698898192, i1 false, i1 false)
  %b = call i32 @llvm.amdgcn.permlanex16(i32 %y, i32 %x, i32 1985229328, i32 -19088744, i1 false, i1 true)
  %c = call i32 @llvm.amdgcn.mov.dpp8(i32 %x, i32 6501234)
  %d = call i32 @llvm.amdgcn.update.dpp(i32 %y, i32 %x, i32 357, i32 15, i32 15, i1 false)
  %e = call i32 @llvm.amdgcn.ds.bpermute(i32 %y, i32 %x)
  %f = call i32 @llvm.amdgcn.permlanex16(i32 %y, i32 %x, i32 -1, i32 -1, i1 true, i1 false)
  %p0 = getelementptr i32, ptr addrspace(1) %p, i32 0
  store volatile i32 %a, ptr addrspace(1) %p0
  %p1 = getelementptr i32, ptr addrspace(1) %p, i32 1
  store volatile i32 %b, ptr addrspace(1) %p1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i32 2
  store volatile i32 %c, ptr addrspace(1) %p2
  %p3 = getelementptr i32, ptr addrspace(1) %p, i32 3
  store volatile i32 %d, ptr addrspace(1) %p3
  %p4 = getelementptr i32, ptr addrspace(1) %p, i32 4
  store volatile i32 %e, ptr addrspace(1) %p4
  %p5 = getelementptr i32, ptr addrspace(1) %p, i32 5
  store volatile i32 %f, ptr addrspace(1) %p5
  ret void
}
