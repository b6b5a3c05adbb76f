; The target layer for NVIDIA. Each function has a twin in amd.ll. A set of lanes is an i64 on both.

define internal i32 @omp.thread() alwaysinline {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %id
}

; Not zero for a thread beyond the first row of its block.
define internal i32 @omp.row() alwaysinline {
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %either = or i32 %y, %z
  ret i32 %either
}

define internal i32 @omp.block_size() alwaysinline {
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %size
}

define internal i32 @omp.block() alwaysinline {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %id
}

define internal i32 @omp.blocks() alwaysinline {
  %count = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  ret i32 %count
}

; The block's barrier, when all threads come to the same call.
define internal void @omp.sync_together() alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; The same, when they come from different places.
define internal void @omp.sync() alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define internal i64 @omp.active_lanes() alwaysinline convergent {
  %mask = call i32 @llvm.nvvm.activemask()
  %lanes = zext i32 %mask to i64
  ret i64 %lanes
}

define internal void @omp.sync_lanes(i64 %lanes) alwaysinline convergent {
  %mask = trunc i64 %lanes to i32
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  ret void
}

define internal i64 @omp.ballot(i64 %lanes, i1 %vote) alwaysinline convergent {
  %mask = trunc i64 %lanes to i32
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %vote)
  %wide = zext i32 %votes to i64
  ret i64 %wide
}

; The value of the lowest of the lanes.
define internal i32 @omp.broadcast(i64 %lanes, i32 %value) alwaysinline convergent {
  %mask = trunc i64 %lanes to i32
  %first = call i32 @llvm.cttz.i32(i32 %mask, i1 true)
  %theirs = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %mask, i32 %value, i32 %first, i32 31)
  ret i32 %theirs
}

; The value of the lane that is a power of two higher, for lanes that are a multiple of twice that.
define internal i32 @omp.shuffle_down(i64 %lanes, i32 %value, i32 %distance) alwaysinline convergent {
  %mask = trunc i64 %lanes to i32
  %theirs = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 %mask, i32 %value, i32 %distance, i32 31)
  ret i32 %theirs
}

; Tells the compiler that all lanes have the same value.
define internal i32 @omp.uniform(i32 %value) alwaysinline {
  ret i32 %value
}

; Lets others run, in a loop that waits for them.
define internal void @omp.pause() alwaysinline {
  call void @llvm.nvvm.nanosleep(i32 32)
  ret void
}

@omp.exhausted.message = private addrspace(1) constant [47 x i8] c"the pool for globalized variables is exhausted\00"
@omp.exhausted.source = private addrspace(1) constant [7 x i8] c"OpenMP\00"

; The driver prints the message of a failed assertion (PTX Writer's Guide to Interoperability, "System Calls").
define internal void @omp.exhausted() alwaysinline {
  %message = addrspacecast ptr addrspace(1) @omp.exhausted.message to ptr
  %source = addrspacecast ptr addrspace(1) @omp.exhausted.source to ptr
  call void @__assertfail(ptr %message, ptr %source, i32 0, ptr %source, i64 1)
  call void @llvm.trap()
  ret void
}

; These two have no twin: AMD's lanes cannot wait for each other, and its clock has no fixed rate.

define void @omp_set_lock(ptr %lock) alwaysinline convergent {
  call void @omp.lock(ptr %lock)
  ret void
}

define double @omp_get_wtime() alwaysinline {
  %ticks = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  %nanoseconds = uitofp i64 %ticks to double
  %seconds = fmul double %nanoseconds, 1.0e-9
  ret double %seconds
}

declare void @__assertfail(ptr, ptr, i32, ptr, i64)
