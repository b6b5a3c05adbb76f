; Code that one thread runs, or one at a time.

define i32 @in.__kmpc_masked(i32 %state, ptr %source, i32 %id, i32 %filter) alwaysinline {
  %number = call i32 @in.omp_get_thread_num(i32 %state)
  %is_chosen = icmp eq i32 %number, %filter
  %runs = zext i1 %is_chosen to i32
  ret i32 %runs
}

define i32 @in.__kmpc_master(i32 %state, ptr %source, i32 %id) alwaysinline {
  %runs = call i32 @in.__kmpc_masked(i32 %state, ptr %source, i32 %id, i32 0)
  ret i32 %runs
}

@in.__kmpc_single = alias i32 (i32, ptr, i32), ptr @in.__kmpc_master

; These constructs leave nothing to undo.
define internal void @omp.end_construct(ptr %source, i32 %id) alwaysinline {
  ret void
}

@__kmpc_end_master = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_end_masked = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_end_single = alias void (ptr, i32), ptr @omp.end_construct

; A lock is a word that is 0 when it is free.
define i32 @omp_test_lock(ptr %lock) alwaysinline {
  %old = atomicrmw xchg ptr %lock, i32 1 syncscope("agent") acquire
  %taken = xor i32 %old, 1
  ret i32 %taken
}

define internal void @omp.lock(ptr %lock) alwaysinline convergent {
entry:
  br label %try
try:
  %taken = call i32 @omp_test_lock(ptr %lock)
  %has_it = icmp ne i32 %taken, 0
  br i1 %has_it, label %done, label %wait
wait:
  call void @omp.pause()
  br label %try
done:
  ret void
}

define void @omp_unset_lock(ptr %lock) alwaysinline {
  store atomic i32 0, ptr %lock syncscope("agent") release, align 4
  ret void
}

@omp_init_lock = alias void (ptr), ptr @omp_unset_lock
@omp_destroy_lock = alias void (ptr), ptr @omp_unset_lock

; Clang lets the lanes of a warp come here one by one, so a lane never waits for its own warp.
define void @__kmpc_critical(ptr %source, i32 %id, ptr %lock) alwaysinline convergent {
  call void @omp.lock(ptr %lock)
  ret void
}

define void @__kmpc_critical_with_hint(ptr %source, i32 %id, ptr %lock, i32 %hint) alwaysinline convergent {
  call void @omp.lock(ptr %lock)
  ret void
}

define void @__kmpc_end_critical(ptr %source, i32 %id, ptr %lock) alwaysinline convergent {
  call void @omp_unset_lock(ptr %lock)
  ret void
}

@__kmpc_warp_active_thread_mask = alias i64 (), ptr @omp.active_lanes
@__kmpc_syncwarp = alias void (i64), ptr @omp.sync_lanes

define void @__kmpc_flush(ptr %source) alwaysinline {
  fence syncscope("agent") seq_cst
  ret void
}
