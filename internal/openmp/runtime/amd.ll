; The target layer for AMD, in waves of 32 or 64. nvidia.ll says what each function does.

define internal i32 @omp.thread() alwaysinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}

define internal i32 @omp.row() alwaysinline {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %either = or i32 %y, %z
  ret i32 %either
}

; hidden_group_size_x (AMDGPUUsage, "Code Object V5 Metadata").
define internal i32 @omp.block_size() alwaysinline {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %hidden, i64 12
  %short = load i16, ptr addrspace(4) %field, align 4
  %size = zext i16 %short to i32
  ret i32 %size
}

define internal i32 @omp.block() alwaysinline {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  ret i32 %id
}

; hidden_block_count_x.
define internal i32 @omp.blocks() alwaysinline {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden, align 4
  ret i32 %count
}

define internal void @omp.sync_together() alwaysinline convergent {
  call void @omp.sync()
  ret void
}

define internal void @omp.sync() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define internal i64 @omp.active_lanes() alwaysinline convergent {
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret i64 %lanes
}

define internal void @omp.sync_lanes(i64 %lanes) alwaysinline convergent {
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

define internal i64 @omp.ballot(i64 %lanes, i1 %vote) alwaysinline convergent {
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  ret i64 %votes
}

define internal i32 @omp.broadcast(i64 %lanes, i32 %value) alwaysinline convergent {
  %theirs = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %value)
  ret i32 %theirs
}

; From gfx10 on, ds_bpermute stays within 32 lanes. Only lane 0 needs a value from further away.
define internal i32 @omp.shuffle_down(i64 %lanes, i32 %value, i32 %distance) alwaysinline convergent {
entry:
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %has_halves = icmp eq i32 %warp_size, 64
  %is_far = icmp eq i32 %distance, 32
  %crosses = and i1 %has_halves, %is_far
  br i1 %crosses, label %far, label %near
far:
  %upper = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 32)
  ret i32 %upper
near:
  %lane = call i32 @omp.lane()
  %source = add i32 %lane, %distance
  %address = shl i32 %source, 2
  %theirs = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)
  ret i32 %theirs
}

define internal i32 @omp.uniform(i32 %value) alwaysinline convergent {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %value)
  ret i32 %first
}

define internal void @omp.pause() alwaysinline {
  call void @llvm.amdgcn.s.sleep(i32 1)
  ret void
}

; A trap carries no text, so the message is the name of the function that traps.
define internal void @omp.exhausted() alwaysinline {
  call void @omp.the_pool_for_globalized_variables_is_exhausted()
  ret void
}

define internal void @omp.the_pool_for_globalized_variables_is_exhausted() noinline cold {
  call void @llvm.trap()
  ret void
}
