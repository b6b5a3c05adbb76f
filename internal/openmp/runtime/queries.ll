; Questions about the thread, its team and the device (OpenMP 5.2, chapter 18).

define i32 @in.omp_get_thread_num(i32 %state) alwaysinline {
  %is_shared = call i1 @omp.is_shared(i32 %state)
  %thread = call i32 @omp.thread()
  %number = select i1 %is_shared, i32 %thread, i32 0
  ret i32 %number
}

define i32 @in.omp_get_num_threads(i32 %state) alwaysinline {
  %is_shared = call i1 @omp.is_shared(i32 %state)
  %outer = call i32 @omp.outer_size(i32 %state)
  %size = select i1 %is_shared, i32 %outer, i32 1
  ret i32 %size
}

define i32 @in.omp_get_max_threads(i32 %state) alwaysinline {
  %is_outside = call i1 @omp.is_outside(i32 %state)
  %granted = call i32 @omp.grant(i32 %state, i32 0)
  %most = select i1 %is_outside, i32 %granted, i32 1
  ret i32 %most
}

; A region inside another has one thread, whatever is asked for.
define void @in.omp_set_num_threads(i32 %state, i32 %count) alwaysinline {
entry:
  %is_outside = call i1 @omp.is_outside(i32 %state)
  br i1 %is_outside, label %set, label %done
set:
  store i32 %count, ptr addrspace(3) @omp.wanted_threads
  br label %done
done:
  ret void
}

define i32 @in.omp_get_level(i32 %state) alwaysinline {
  %level = call i32 @omp.level(i32 %state)
  ret i32 %level
}

define i32 @in.omp_get_active_level(i32 %state) alwaysinline {
  %size = call i32 @in.omp_get_team_size(i32 %state, i32 1)
  %is_active = icmp sgt i32 %size, 1
  %level = zext i1 %is_active to i32
  ret i32 %level
}

define i32 @in.omp_get_team_size(i32 %state, i32 %level) alwaysinline {
  %outer = call i32 @omp.outer_size(i32 %state)
  %size = call i32 @omp.at_level(i32 %state, i32 %level, i32 %outer, i32 1)
  ret i32 %size
}

define i32 @in.omp_get_ancestor_thread_num(i32 %state, i32 %level) alwaysinline {
  %thread = call i32 @omp.thread()
  %number = call i32 @omp.at_level(i32 %state, i32 %level, i32 %thread, i32 0)
  ret i32 %number
}

; One answer for the level that a team runs, another for the others, and -1 if the thread is not that deep.
define internal i32 @omp.at_level(i32 %state, i32 %level, i32 %in_team, i32 %alone) alwaysinline {
  %is_active = call i1 @omp.is_active(i32 %state)
  %is_outermost = icmp eq i32 %level, 1
  %has_team = and i1 %is_active, %is_outermost
  %answer = select i1 %has_team, i32 %in_team, i32 %alone
  %deepest = call i32 @omp.level(i32 %state)
  %exists = icmp ule i32 %level, %deepest
  %result = select i1 %exists, i32 %answer, i32 -1
  ret i32 %result
}

define i8 @in.__kmpc_is_spmd_exec_mode(i32 %state) alwaysinline {
  %is_generic = call i1 @omp.is_generic(i32 %state)
  %is = select i1 %is_generic, i8 0, i8 1
  ret i8 %is
}

; Clang only hands this number back to the runtime.
define i32 @__kmpc_global_thread_num(ptr %source) alwaysinline {
  %thread = call i32 @omp.thread()
  ret i32 %thread
}

define i32 @__kmpc_get_warp_size() alwaysinline {
  %size = load i32, ptr addrspace(1) @omp.warp_size
  ret i32 %size
}

@in.omp_in_parallel = alias i32 (i32), ptr @in.omp_get_active_level
@omp_get_team_num = alias i32 (), ptr @omp.block
@omp_get_num_teams = alias i32 (), ptr @omp.blocks
@omp_get_num_procs = alias i32 (), ptr @omp.block_size
@__kmpc_get_hardware_thread_id_in_block = alias i32 (), ptr @omp.thread
@__kmpc_get_hardware_num_threads_in_block = alias i32 (), ptr @omp.block_size

; What is the same in every kernel.

define internal i32 @omp.zero() alwaysinline {
  ret i32 0
}

define i32 @omp_get_max_active_levels() alwaysinline {
  ret i32 1
}

@omp_get_supported_active_levels = alias i32 (), ptr @omp_get_max_active_levels
@omp_is_initial_device = alias i32 (), ptr @omp.zero
@omp_get_dynamic = alias i32 (), ptr @omp.zero
@omp_get_nested = alias i32 (), ptr @omp.zero
@omp_get_cancellation = alias i32 (), ptr @omp.zero
@omp_get_proc_bind = alias i32 (), ptr @omp.zero
@omp_get_num_places = alias i32 (), ptr @omp.zero
@omp_get_partition_num_places = alias i32 (), ptr @omp.zero
@omp_get_max_task_priority = alias i32 (), ptr @omp.zero
@omp_in_final = alias i32 (), ptr @omp.zero

define i32 @omp_get_place_num() alwaysinline {
  ret i32 -1
}

; schedule(runtime) is schedule(dynamic, 1).
define void @omp_get_schedule(ptr %kind, ptr %chunk) alwaysinline {
  store i32 2, ptr %kind
  store i32 1, ptr %chunk
  ret void
}

; The host fills this in when it loads the image. It starts with the kind of debugging, the number of devices
; and the number of this one.
@__omp_rtl_device_environment = external addrspace(1) global [0 x i32]

define i32 @omp_get_num_devices() alwaysinline {
  %count = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @__omp_rtl_device_environment, i32 1)
  ret i32 %count
}

define i32 @omp_get_device_num() alwaysinline {
  %number = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @__omp_rtl_device_environment, i32 2)
  ret i32 %number
}

@omp_get_initial_device = alias i32 (), ptr @omp_get_num_devices
