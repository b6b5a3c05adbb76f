; Memory for globalized variables, in granules of 128 bytes. Granules 0 to 63 are the block's arena, in shared
; memory, and the rest are the device's pool. A bit says whether a granule is taken. No thread ever waits for
; another, and granules may come back in any order.

@omp.arena = internal addrspace(3) global [8192 x i8] undef, align 128
@omp.arena_map = internal addrspace(3) global i64 undef

@omp.pool_words = external addrspace(1) constant i32
@omp.pool = external addrspace(1) global [0 x i8]
@omp.pool_map = external addrspace(1) global [0 x i64]

; At least one, and no more than a number that no pool has.
define internal i32 @omp.granules_for(i64 %bytes) alwaysinline {
  %some = call i64 @llvm.umax.i64(i64 %bytes, i64 1)
  %last_byte = sub i64 %some, 1
  %last = lshr i64 %last_byte, 7
  %bounded = call i64 @llvm.umin.i64(i64 %last, i64 u0x40000000)
  %narrow = trunc i64 %bounded to i32
  %count = add i32 %narrow, 1
  ret i32 %count
}

; The entry for a granule, of two tables with entries of 2^%shift bytes.
define internal ptr @omp.entry_of(i32 %granule, i64 %shift, ptr addrspace(3) %for_arena, ptr addrspace(1) %for_pool) alwaysinline {
  %in_arena = icmp ult i32 %granule, 64
  %in_pool = sub i32 %granule, 64
  %index = select i1 %in_arena, i32 %granule, i32 %in_pool
  %near = addrspacecast ptr addrspace(3) %for_arena to ptr
  %far = addrspacecast ptr addrspace(1) %for_pool to ptr
  %table = select i1 %in_arena, ptr %near, ptr %far
  %wide = zext i32 %index to i64
  %offset = shl i64 %wide, %shift
  %entry = getelementptr i8, ptr %table, i64 %offset
  ret ptr %entry
}

define internal ptr @omp.address_of(i32 %granule) alwaysinline {
  %address = call ptr @omp.entry_of(i32 %granule, i64 7, ptr addrspace(3) @omp.arena, ptr addrspace(1) @omp.pool)
  ret ptr %address
}

define internal i32 @omp.granule_at(ptr %pointer) alwaysinline {
  %address = ptrtoint ptr %pointer to i64
  %near = addrspacecast ptr addrspace(3) @omp.arena to ptr
  %arena = ptrtoint ptr %near to i64
  %pool = ptrtoint ptr addrspace(1) @omp.pool to i64
  %into_arena = sub i64 %address, %arena
  %into_pool = sub i64 %address, %pool
  %past_arena = add i64 %into_pool, 8192
  %in_arena = icmp ult i64 %into_arena, 8192
  %offset = select i1 %in_arena, i64 %into_arena, i64 %past_arena
  %wide = lshr i64 %offset, 7
  %granule = trunc i64 %wide to i32
  ret i32 %granule
}

define internal i64 @omp.run_of_bits(i32 %granule, i32 %count) alwaysinline {
  %bits = call i64 @omp.low_bits(i32 %count)
  %place = and i32 %granule, 63
  %wide = zext i32 %place to i64
  %run = shl i64 %bits, %wide
  ret i64 %run
}

; Sets up to 64 adjacent bits of a word that were clear. Returns the place of the first, or -1.
define internal i32 @omp.claim_bits(ptr %word, i32 %count) alwaysinline {
entry:
  %at_first = load atomic i64, ptr %word syncscope("agent") monotonic, align 8
  br label %try
try:
  %taken = phi i64 [ %at_first, %entry ], [ %now, %claim ]
  %clear = xor i64 %taken, -1
  br label %test
test: ; a bit of %starts is set where %length clear bits start
  %starts = phi i64 [ %clear, %try ], [ %fewer, %lengthen ]
  %length = phi i32 [ 1, %try ], [ %longer, %lengthen ]
  %is_short = icmp ult i32 %length, %count
  br i1 %is_short, label %lengthen, label %choose
lengthen:
  %missing = sub i32 %count, %length
  %step = call i32 @llvm.umin.i32(i32 %length, i32 %missing)
  %wide = zext i32 %step to i64
  %further = lshr i64 %starts, %wide
  %fewer = and i64 %starts, %further
  %longer = add i32 %length, %step
  br label %test
choose:
  %is_full = icmp eq i64 %starts, 0
  br i1 %is_full, label %full, label %claim
claim:
  %lowest = call i64 @llvm.cttz.i64(i64 %starts, i1 true)
  %place = trunc i64 %lowest to i32
  %run = call i64 @omp.run_of_bits(i32 %place, i32 %count)
  %with_run = or i64 %taken, %run
  %outcome = cmpxchg ptr %word, i64 %taken, i64 %with_run syncscope("agent") monotonic monotonic
  %now = extractvalue { i64, i1 } %outcome, 0
  %won = extractvalue { i64, i1 } %outcome, 1
  br i1 %won, label %done, label %try
done:
  ret i32 %place
full:
  ret i32 -1
}

; Takes whole words of the pool's map, all or none. Returns 0 or -1.
define internal i32 @omp.claim_words(ptr addrspace(1) %first, i32 %count) alwaysinline {
entry:
  br label %claim
claim:
  %held = phi i32 [ 0, %entry ], [ %more, %test ]
  %word = getelementptr i64, ptr addrspace(1) %first, i32 %held
  %outcome = cmpxchg ptr addrspace(1) %word, i64 0, i64 -1 syncscope("agent") monotonic monotonic
  %won = extractvalue { i64, i1 } %outcome, 1
  br i1 %won, label %test, label %undo
test:
  %more = add i32 %held, 1
  %has_all = icmp eq i32 %more, %count
  br i1 %has_all, label %done, label %claim
done:
  ret i32 0
undo:
  call void @omp.clear_words(ptr addrspace(1) %first, i32 %held)
  ret i32 -1
}

define internal void @omp.clear_words(ptr addrspace(1) %first, i32 %count) alwaysinline {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %clear ]
  %has_more = icmp ult i32 %i, %count
  br i1 %has_more, label %clear, label %done
clear:
  %word = getelementptr i64, ptr addrspace(1) %first, i32 %i
  store atomic i64 0, ptr addrspace(1) %word syncscope("agent") monotonic, align 8
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define internal i32 @omp.words_for(i32 %granules) alwaysinline {
  %rounded = add i32 %granules, 63
  %words = lshr i32 %rounded, 6
  ret i32 %words
}
