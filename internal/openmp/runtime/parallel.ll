; Parallel regions. The compiler turns a call of __kmpc_parallel_60 into
;
;   inner = omp.fork(state, ...);
;   if (inner >= 0) region(..., inner);
;   omp.join(state, inner);
;
; AMD has no barrier for a part of a block. So while a part runs a region, the other threads go through each of
; its barriers too, in omp.end_region, until thread 0 says that the region is over. Such a barrier is two of the
; block's, and they look in between, when thread 0 cannot be writing.

@omp.region_is_over = internal addrspace(3) global i32 undef

; The most threads that a region can get. The host adds a warp to a generic kernel's thread limit.
define i32 @in.omp_get_thread_limit(i32 %state) alwaysinline {
  %block = call i32 @omp.block_size()
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %workers = sub i32 %block, %warp_size
  %some = call i32 @llvm.smax.i32(i32 %workers, i32 1)
  %is_generic = call i1 @omp.is_generic(i32 %state)
  %limit = select i1 %is_generic, i32 %some, i32 %block
  ret i32 %limit
}

; The size of the team for a request, which is not positive if there is none.
define internal i32 @omp.grant(i32 %state, i32 %request) alwaysinline {
entry:
  %sets_threads = load i1, ptr addrspace(1) @omp.sets_threads
  br i1 %sets_threads, label %look, label %choose
look:
  %set = load i32, ptr addrspace(3) @omp.wanted_threads
  br label %choose
choose:
  %default = phi i32 [ 0, %entry ], [ %set, %look ]
  %has_request = icmp sgt i32 %request, 0
  %wanted = select i1 %has_request, i32 %request, i32 %default
  %limit = call i32 @in.omp_get_thread_limit(i32 %state)
  %has_wish = icmp sgt i32 %wanted, 0
  %fewer = call i32 @llvm.umin.i32(i32 %wanted, i32 %limit)
  %size = select i1 %has_wish, i32 %fewer, i32 %limit
  ret i32 %size
}

; Returns the thread's state in the region, or -1 if it is not to run it.
define i32 @omp.fork(i32 %state, i32 %condition, i32 %request, i32 %region, ptr %arguments, i64 %count) alwaysinline convergent {
entry:
  %is_outside = call i1 @omp.is_outside(i32 %state)
  br i1 %is_outside, label %outermost, label %alone
outermost:
  %granted = call i32 @omp.grant(i32 %state, i32 %request)
  %is_parallel = icmp ne i32 %condition, 0
  %size = select i1 %is_parallel, i32 %granted, i32 1
  %is_generic = call i1 @omp.is_generic(i32 %state)
  br i1 %is_generic, label %generic, label %spmd
generic:
  %needs_workers = icmp ugt i32 %size, 1
  br i1 %needs_workers, label %wake, label %alone
wake:
  %bytes = shl i64 %count, 3
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) align 8 @omp.arguments, ptr align 8 %arguments, i64 %bytes, i1 false)
  store i32 %region, ptr addrspace(3) @omp.next_region
  store i32 %size, ptr addrspace(3) @omp.next_size
  call void @omp.sync()
  ret i32 -1
spmd:
  %block = call i32 @omp.block_size()
  %takes_all = icmp eq i32 %size, %block
  br i1 %takes_all, label %whole, label %part
whole:
  %of_block = call i32 @omp.state_of_block()
  ret i32 %of_block
part:
  call void @omp.sync_together() ; all have seen the end of the last region
  %of_part = call i32 @omp.begin_part(i1 false, i32 %size)
  ret i32 %of_part
alone:
  %nested = call i32 @omp.state_alone(i32 %state)
  ret i32 %nested
}

define internal i32 @omp.begin_part(i1 %is_generic, i32 %size) alwaysinline {
entry:
  %is_first = call i1 @omp.is_first_thread()
  br i1 %is_first, label %open, label %choose
open:
  store i32 0, ptr addrspace(3) @omp.region_is_over
  br label %choose
choose:
  %thread = call i32 @omp.thread()
  %is_member = icmp ult i32 %thread, %size
  %state = call i32 @omp.state_of_part(i1 %is_generic, i32 %size)
  %own = select i1 %is_member, i32 %state, i32 -1
  ret i32 %own
}

define void @omp.join(i32 %state, i32 %inner) alwaysinline convergent {
entry:
  %is_outside = call i1 @omp.is_outside(i32 %state)
  %is_shared = call i1 @omp.is_shared(i32 %inner) ; -1 has all bits
  %has_company = and i1 %is_outside, %is_shared
  br i1 %has_company, label %wait, label %done
wait:
  %of_block = call i32 @omp.state_of_block()
  %is_whole = icmp eq i32 %inner, %of_block
  br i1 %is_whole, label %whole, label %part
whole:
  call void @omp.sync_together()
  br label %done
part:
  call void @omp.end_region()
  br label %done
done:
  ret void
}

define void @omp.end_region() alwaysinline convergent {
entry:
  %is_first = call i1 @omp.is_first_thread()
  br i1 %is_first, label %close, label %wait
close:
  store i32 1, ptr addrspace(3) @omp.region_is_over
  br label %wait
wait:
  br label %look
look:
  call void @omp.sync()
  %flag = load i32, ptr addrspace(3) @omp.region_is_over
  %is_over = icmp ne i32 %flag, 0
  br i1 %is_over, label %done, label %again
again:
  call void @omp.sync()
  br label %look
done:
  ret void
}

define void @in.__kmpc_barrier(i32 %state, ptr %source, i32 %id) alwaysinline convergent {
entry:
  %is_whole = call i1 @omp.is_whole(i32 %state)
  br i1 %is_whole, label %whole, label %other
whole:
  call void @omp.sync_together()
  br label %done
other:
  %is_shared = call i1 @omp.is_shared(i32 %state)
  br i1 %is_shared, label %part, label %done
part:
  call void @omp.sync()
  call void @omp.sync()
  br label %done
done:
  ret void
}

; LLVM's optimizer puts this around the code that it leaves to one thread, when it makes a generic kernel SPMD.
define void @__kmpc_barrier_simple_spmd(ptr %source, i32 %id) alwaysinline convergent {
  call void @omp.sync_together()
  ret void
}
