; Taking granules and giving them back, for one thread or for the lanes that are together.

; For the first granule of each record: its number of granules times 128, plus the lanes that still use it.
@omp.arena_ledger = internal addrspace(3) global [64 x i32] undef
@omp.pool_ledger = external addrspace(1) global [0 x i32]

define internal i32 @omp.take(i32 %count) alwaysinline {
entry:
  %may_fit = icmp ule i32 %count, 64
  br i1 %may_fit, label %arena, label %pool
arena:
  %near = call i32 @omp.claim_bits(ptr addrspacecast (ptr addrspace(3) @omp.arena_map to ptr), i32 %count)
  %is_full = icmp slt i32 %near, 0
  br i1 %is_full, label %pool, label %done
done:
  fence syncscope("workgroup") acquire
  ret i32 %near
pool:
  %far = call i32 @omp.take_from_pool(i32 %count)
  ret i32 %far
}

; The pool is seen as a row of places, each of as many words as the request needs. A thread starts at one that its
; number picks, so that few meet. Small requests start in the lower half, and large ones, which need words that
; are all clear, in the upper.
define internal i32 @omp.take_from_pool(i32 %count) {
entry:
  %words = call i32 @omp.words_for(i32 %count)
  %is_small = icmp eq i32 %words, 1
  %all_words = load i32, ptr addrspace(1) @omp.pool_words
  %places = udiv i32 %all_words, %words
  %block = call i32 @omp.block()
  %thread = call i32 @omp.thread()
  %before = shl i32 %block, 10
  %number = or i32 %before, %thread
  %hash = mul i32 %number, u0x9e3779b9
  %wide_hash = zext i32 %hash to i64
  %wide_places = zext i32 %places to i64
  %scaled = mul i64 %wide_hash, %wide_places
  %in_half = lshr i64 %scaled, 33
  %start = trunc i64 %in_half to i32
  br label %test
test:
  %tried = phi i32 [ 0, %entry ], [ %more, %judge ]
  %has_place = icmp ult i32 %tried, %places
  br i1 %has_place, label %try, label %exhausted
try:
  %ahead = add i32 %start, %tried
  %wrapped = sub i32 %ahead, %places
  %place = call i32 @llvm.umin.i32(i32 %ahead, i32 %wrapped)
  br i1 %is_small, label %small, label %large
small:
  %word = getelementptr i64, ptr addrspace(1) @omp.pool_map, i32 %place
  %flat = addrspacecast ptr addrspace(1) %word to ptr
  %small_bit = call i32 @omp.claim_bits(ptr %flat, i32 %count)
  br label %judge
large:
  %passed = add i32 %place, 1
  %from_end = mul i32 %passed, %words
  %large_index = sub i32 %all_words, %from_end
  %first = getelementptr i64, ptr addrspace(1) @omp.pool_map, i32 %large_index
  %large_bit = call i32 @omp.claim_words(ptr addrspace(1) %first, i32 %words)
  br label %judge
judge:
  %index = phi i32 [ %place, %small ], [ %large_index, %large ]
  %bit = phi i32 [ %small_bit, %small ], [ %large_bit, %large ]
  %more = add i32 %tried, 1
  %failed = icmp slt i32 %bit, 0
  br i1 %failed, label %test, label %done
done:
  fence syncscope("agent") acquire
  %with_arena = add i32 %index, 1
  %base = shl i32 %with_arena, 6
  %granule = or i32 %base, %bit
  ret i32 %granule
exhausted:
  call void @omp.exhausted()
  ret i32 0
}

define internal void @omp.give_back(i32 %granule, i32 %count) alwaysinline {
entry:
  %is_small = icmp ule i32 %count, 64
  %with_arena = lshr i32 %granule, 6
  %index = sub i32 %with_arena, 1
  %word = getelementptr i64, ptr addrspace(1) @omp.pool_map, i32 %index
  br i1 %is_small, label %small, label %large
small:
  %run = call i64 @omp.run_of_bits(i32 %granule, i32 %count)
  %others = xor i64 %run, -1
  %in_arena = icmp eq i32 %with_arena, 0
  br i1 %in_arena, label %arena, label %pool
arena:
  atomicrmw and ptr addrspace(3) @omp.arena_map, i64 %others syncscope("workgroup") release
  ret void
pool:
  atomicrmw and ptr addrspace(1) %word, i64 %others syncscope("agent") release
  ret void
large:
  fence syncscope("agent") release
  %words = call i32 @omp.words_for(i32 %count)
  call void @omp.clear_words(ptr addrspace(1) %word, i32 %words)
  ret void
}

define ptr @__kmpc_alloc_shared(i64 %bytes) {
  %count = call i32 @omp.granules_for(i64 %bytes)
  %granule = call i32 @omp.take(i32 %count)
  %address = call ptr @omp.address_of(i32 %granule)
  ret ptr %address
}

define void @__kmpc_free_shared(ptr %address, i64 %bytes) {
  %count = call i32 @omp.granules_for(i64 %bytes)
  %granule = call i32 @omp.granule_at(ptr %address)
  call void @omp.give_back(i32 %granule, i32 %count)
  ret void
}

define internal ptr @omp.ledger_of(i32 %granule) alwaysinline {
  %entry = call ptr @omp.entry_of(i32 %granule, i64 2, ptr addrspace(3) @omp.arena_ledger, ptr addrspace(1) @omp.pool_ledger)
  ret ptr %entry
}

define internal i1 @omp.leads(i64 %lanes) alwaysinline {
  %lowest = call i64 @llvm.cttz.i64(i64 %lanes, i1 true)
  %leader = trunc i64 %lowest to i32
  %lane = call i32 @omp.lane()
  %leads = icmp eq i32 %lane, %leader
  ret i1 %leads
}

define internal i32 @omp.count_lanes(i64 %lanes) alwaysinline {
  %wide = call i64 @llvm.ctpop.i64(i64 %lanes)
  %count = trunc i64 %wide to i32
  ret i32 %count
}

; Gives the lanes that call it together one record. They must all ask for the same size.
define ptr @__kmpc_data_sharing_push_stack(i64 %bytes, i16 %unused) alwaysinline convergent {
entry:
  %lanes = call i64 @omp.active_lanes()
  call void @omp.sync_lanes(i64 %lanes)
  %leads = call i1 @omp.leads(i64 %lanes)
  br i1 %leads, label %take, label %tell
take:
  %count = call i32 @omp.granules_for(i64 %bytes)
  %taken = call i32 @omp.take(i32 %count)
  %users = call i32 @omp.count_lanes(i64 %lanes)
  %size = shl i32 %count, 7
  %balance = or i32 %size, %users
  %ledger = call ptr @omp.ledger_of(i32 %taken)
  store atomic i32 %balance, ptr %ledger syncscope("workgroup") monotonic, align 4
  br label %tell
tell:
  %known = phi i32 [ %taken, %take ], [ 0, %entry ]
  call void @omp.sync_lanes(i64 %lanes)
  %granule = call i32 @omp.broadcast(i64 %lanes, i32 %known)
  %record = call ptr @omp.address_of(i32 %granule)
  ret ptr %record
}

; The lanes that come here together need not be those that pushed together, so the last user frees a record.
; The first lane signs off for all that have the same record as it has.
define void @__kmpc_data_sharing_pop_stack(ptr %record) alwaysinline convergent {
entry:
  %has_none = icmp eq ptr %record, null
  br i1 %has_none, label %done, label %meet
meet:
  %granule = call i32 @omp.granule_at(ptr %record)
  %lanes = call i64 @omp.active_lanes()
  call void @omp.sync_lanes(i64 %lanes)
  %leads = call i1 @omp.leads(i64 %lanes)
  %of_leader = call i32 @omp.broadcast(i64 %lanes, i32 %granule)
  %is_other = icmp ne i32 %granule, %of_leader
  %others = call i64 @omp.ballot(i64 %lanes, i1 %is_other)
  %signs = or i1 %leads, %is_other
  br i1 %signs, label %sign, label %rejoin
sign:
  %followers = xor i64 %lanes, %others
  %many = call i32 @omp.count_lanes(i64 %followers)
  %leaving = select i1 %leads, i32 %many, i32 1
  %ledger = call ptr @omp.ledger_of(i32 %granule)
  %balance = atomicrmw sub ptr %ledger, i32 %leaving syncscope("workgroup") acq_rel
  %users = and i32 %balance, 127
  %is_last = icmp eq i32 %users, %leaving
  br i1 %is_last, label %free, label %rejoin
free:
  %count = lshr i32 %balance, 7
  call void @omp.give_back(i32 %granule, i32 %count)
  br label %rejoin
rejoin: ; a lane that fell behind would need a record of its own at the next push
  call void @omp.sync_lanes(i64 %lanes)
  br label %done
done:
  ret void
}
