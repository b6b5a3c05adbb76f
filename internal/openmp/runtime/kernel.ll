; The start and the end of a kernel.
;
; In an SPMD kernel all threads run all the code. In a generic one the first lane of the last warp is the main
; thread, the rest of that warp ends at once, and the other warps are workers. They run a loop that the compiler
; makes for each kernel:
;
;   while ((region = omp.await_region()) != 0) {
;     state = omp.enlist();
;     if (state >= 0) switch (region) { ... call it with omp.shared_arguments() ... }
;     omp.end_region();
;   }

@omp.has_pool = external addrspace(1) constant i1
@omp.sets_threads = external addrspace(1) constant i1
@omp.reduces_teams = external addrspace(1) constant i1
@omp.arguments = external addrspace(3) global [0 x ptr]

; What the main thread tells the workers.
@omp.next_region = internal addrspace(3) global i32 undef
@omp.next_size = internal addrspace(3) global i32 undef

@omp.launch = internal addrspace(3) global ptr undef
@omp.wanted_threads = internal addrspace(3) global i32 undef ; nthreads-var, or 0

; Sets those of the block's variables that the module uses. Shared memory starts out as garbage.
define internal void @omp.prepare_block(ptr %launch) alwaysinline {
entry:
  %has_pool = load i1, ptr addrspace(1) @omp.has_pool
  br i1 %has_pool, label %pool, label %second
pool:
  store i64 0, ptr addrspace(3) @omp.arena_map
  br label %second
second:
  %sets_threads = load i1, ptr addrspace(1) @omp.sets_threads
  br i1 %sets_threads, label %threads, label %third
threads:
  store i32 0, ptr addrspace(3) @omp.wanted_threads
  br label %third
third:
  %reduces_teams = load i1, ptr addrspace(1) @omp.reduces_teams
  br i1 %reduces_teams, label %keep, label %done
keep:
  store ptr %launch, ptr addrspace(3) @omp.launch
  br label %done
done:
  ret void
}

define void @omp.begin_spmd(ptr %launch) alwaysinline convergent {
entry:
  %has_pool = load i1, ptr addrspace(1) @omp.has_pool
  %sets_threads = load i1, ptr addrspace(1) @omp.sets_threads
  %reduces_teams = load i1, ptr addrspace(1) @omp.reduces_teams
  %either = or i1 %has_pool, %sets_threads
  %has_variables = or i1 %either, %reduces_teams
  br i1 %has_variables, label %choose, label %done
choose:
  %is_first = call i1 @omp.is_first_thread()
  br i1 %is_first, label %prepare, label %wait
prepare:
  call void @omp.prepare_block(ptr %launch)
  br label %wait
wait:
  call void @omp.sync_together()
  br label %done
done:
  ret void
}

; For a kernel that does not call __kmpc_target_init. The runtime numbers threads along x alone.
define void @omp.begin_bare() alwaysinline convergent {
entry:
  %row = call i32 @omp.row()
  %is_flat = icmp eq i32 %row, 0
  br i1 %is_flat, label %begin, label %refuse
refuse:
  call void @llvm.trap()
  br label %begin
begin:
  call void @omp.begin_spmd(ptr null)
  ret void
}

define internal i32 @omp.main_thread() alwaysinline {
  %block = call i32 @omp.block_size()
  %last = sub i32 %block, 1
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %whole_warps = sub i32 0, %warp_size
  %main = and i32 %last, %whole_warps
  ret i32 %main
}

define i1 @omp.is_worker() alwaysinline convergent {
  %own = call i32 @omp.thread()
  %any_of_warp = call i32 @omp.uniform(i32 %own)
  %main = call i32 @omp.main_thread()
  %is = icmp ult i32 %any_of_warp, %main
  ret i1 %is
}

; Returns what __kmpc_target_init does: -1 for the main thread. The others get a number that no worker has, so
; they skip any loop of its own that the kernel has for workers.
define i32 @omp.begin_generic(ptr %launch) alwaysinline {
entry:
  %thread = call i32 @omp.thread()
  %main = call i32 @omp.main_thread()
  %is_main = icmp eq i32 %thread, %main
  br i1 %is_main, label %begin, label %done
begin:
  call void @omp.prepare_block(ptr %launch)
  br label %done
done:
  %role = select i1 %is_main, i32 -1, i32 1024
  ret i32 %role
}

define void @in.__kmpc_target_deinit(i32 %state) alwaysinline convergent {
entry:
  %is_generic = call i1 @omp.is_generic(i32 %state)
  br i1 %is_generic, label %dismiss, label %done
dismiss:
  store i32 0, ptr addrspace(3) @omp.next_region
  call void @omp.sync()
  br label %done
done:
  ret void
}

define i32 @omp.await_region() alwaysinline convergent {
  call void @omp.sync()
  %region = load i32, ptr addrspace(3) @omp.next_region
  ret i32 %region
}

define i32 @omp.enlist() alwaysinline {
  %size = load i32, ptr addrspace(3) @omp.next_size
  %state = call i32 @omp.begin_part(i1 true, i32 %size)
  ret i32 %state
}

define ptr @omp.shared_arguments() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @omp.arguments to ptr)
}

define void @__kmpc_get_shared_variables(ptr %result) alwaysinline {
  %arguments = call ptr @omp.shared_arguments()
  store ptr %arguments, ptr %result
  ret void
}
