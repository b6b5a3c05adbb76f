; Reductions. Clang passes a list of the thread's variables, and functions that move and combine such lists. The
; compiler gives each of those the state as a last parameter. Both entry points return 1 in the one thread that
; ends up with the result.

; The launch environment, as libomptarget passes it: two counters that start at 0, and a buffer.
%omp.environment = type { i32, i32, ptr }

; For launches that pass none.
@omp.spare_counters = internal addrspace(1) global [2 x i32] zeroinitializer
@omp.spare_buffer = external addrspace(1) global [0 x i8]

; How many lanes of this warp are among the threads that are here.
define internal i32 @omp.lanes_here(i32 %state) alwaysinline {
  %size = call i32 @omp.outer_size(i32 %state)
  %thread = call i32 @omp.thread()
  %lane = call i32 @omp.lane()
  %before = sub i32 %thread, %lane
  %rest = sub i32 %size, %before
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %count = call i32 @llvm.umin.i32(i32 %rest, i32 %warp_size)
  ret i32 %count
}

define i32 @in.__kmpc_shuffle_int32(i32 %state, i32 %value, i16 %distance, i16 %width) alwaysinline convergent {
  %count = call i32 @omp.lanes_here(i32 %state)
  %lanes = call i64 @omp.low_bits(i32 %count)
  %wide = zext i16 %distance to i32
  %theirs = call i32 @omp.shuffle_down(i64 %lanes, i32 %value, i32 %wide)
  ret i32 %theirs
}

define i64 @in.__kmpc_shuffle_int64(i32 %state, i64 %value, i16 %distance, i16 %width) alwaysinline convergent {
  %halves = bitcast i64 %value to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %their_low = call i32 @in.__kmpc_shuffle_int32(i32 %state, i32 %low, i16 %distance, i16 %width)
  %their_high = call i32 @in.__kmpc_shuffle_int32(i32 %state, i32 %high, i16 %distance, i16 %width)
  %half = insertelement <2 x i32> poison, i32 %their_low, i32 0
  %both = insertelement <2 x i32> %half, i32 %their_high, i32 1
  %theirs = bitcast <2 x i32> %both to i64
  ret i64 %theirs
}

; Combines the lists of the first lanes into that of lane 0, as a tree. In its mode 2, %shuffle fetches a list
; from a distance, and combines it if its second argument is even.
define internal void @omp.reduce_warp(i32 %state, ptr %list, ptr %shuffle, i32 %lanes) alwaysinline convergent {
entry:
  %count = call i32 @omp.uniform(i32 %lanes)
  %lane = call i32 @omp.lane()
  br label %test
test:
  %distance = phi i32 [ 1, %entry ], [ %double, %step ]
  %goes_on = icmp ult i32 %distance, %count
  br i1 %goes_on, label %step, label %done
step:
  %double = shl i32 %distance, 1
  %low_bits = sub i32 %double, 1
  %has_given = call i1 @omp.has(i32 %lane, i32 %low_bits)
  %partner = add i32 %lane, %distance
  %is_single = icmp uge i32 %partner, %count
  %rests = or i1 %has_given, %is_single
  %parity = zext i1 %rests to i16
  %short = trunc i32 %distance to i16
  call void %shuffle(ptr %list, i16 signext %parity, i16 signext %short, i16 signext 2, i32 %state)
  br label %test
done:
  ret void
}

; %gather moves the list of each warp's first lane to a lane of the first warp.
define i32 @in.__kmpc_nvptx_parallel_reduce_nowait_v2(i32 %state, ptr %source, i64 %bytes, ptr %list, ptr %shuffle, ptr %gather) alwaysinline convergent {
entry:
  %is_shared = call i1 @omp.is_shared(i32 %state)
  br i1 %is_shared, label %warps, label %alone
alone:
  ret i32 1
warps:
  %lanes = call i32 @omp.lanes_here(i32 %state)
  call void @omp.reduce_warp(i32 %state, ptr %list, ptr %shuffle, i32 %lanes)
  %size = call i32 @omp.outer_size(i32 %state)
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %has_several = icmp ugt i32 %size, %warp_size
  br i1 %has_several, label %across, label %done
across:
  %last = sub i32 %size, 1
  %last_warp = udiv i32 %last, %warp_size
  %count = add i32 %last_warp, 1
  call void %gather(ptr %list, i32 %count, i32 %state)
  %thread = call i32 @omp.thread()
  %in_first_warp = icmp ult i32 %thread, %warp_size
  %gathered = select i1 %in_first_warp, i32 %count, i32 0
  call void @omp.reduce_warp(i32 %state, ptr %list, ptr %shuffle, i32 %gathered)
  br label %done
done:
  %is_first = call i1 @omp.is_first_thread()
  %has_result = zext i1 %is_first to i32
  ret i32 %has_result
}

define ptr @__kmpc_reduction_get_fixed_buffer() alwaysinline {
entry:
  %launch = load ptr, ptr addrspace(3) @omp.launch
  %address = ptrtoint ptr %launch to i64
  %above = add i64 %address, 1
  %is_missing = icmp ule i64 %above, 1 ; null, or all ones
  br i1 %is_missing, label %spare, label %look
look:
  %field = getelementptr %omp.environment, ptr %launch, i32 0, i32 2
  %buffer = load ptr, ptr %field
  %is_null = icmp eq ptr %buffer, null
  br i1 %is_null, label %spare, label %given
given:
  ret ptr %buffer
spare:
  ret ptr addrspacecast (ptr addrspace(1) @omp.spare_buffer to ptr)
}

; Puts the team's list in a slot of the buffer, and returns 1 if no other team is still to come. With more teams than
; slots they go in rounds, in the order of arrival, so a team waits only for teams that are running.
define internal i32 @omp.deposit(i32 %state, ptr %buffer, i32 %slots, ptr %list, ptr %put, ptr %add) alwaysinline {
entry:
  %launch = load ptr, ptr addrspace(3) @omp.launch
  %is_spare = icmp eq ptr %buffer, addrspacecast (ptr addrspace(1) @omp.spare_buffer to ptr)
  %counters = select i1 %is_spare, ptr addrspacecast (ptr addrspace(1) @omp.spare_counters to ptr), ptr %launch
  %arrived = addrspacecast ptr %counters to ptr addrspace(1)
  %finished = getelementptr i32, ptr addrspace(1) %arrived, i32 1
  %team = call i32 @omp.block()
  %teams = call i32 @omp.blocks()
  %has_own_slot = icmp ule i32 %teams, %slots
  br i1 %has_own_slot, label %fill, label %queue
queue:
  %ticket = atomicrmw add ptr addrspace(1) %arrived, i32 1 syncscope("agent") monotonic
  %slot = urem i32 %ticket, %slots
  %earlier = sub i32 %ticket, %slot
  %is_fresh = icmp eq i32 %earlier, 0
  br i1 %is_fresh, label %fill, label %wait
wait:
  call void @omp.pause()
  %so_far = load atomic i32, ptr addrspace(1) %finished syncscope("agent") acquire, align 4
  %is_turn = icmp uge i32 %so_far, %earlier
  br i1 %is_turn, label %combine, label %wait
combine:
  call void %add(ptr %buffer, i32 %slot, ptr %list, i32 %state)
  br label %count
fill:
  %empty_slot = phi i32 [ %team, %entry ], [ %slot, %queue ]
  call void %put(ptr %buffer, i32 %empty_slot, ptr %list, i32 %state)
  br label %count
count:
  %before = atomicrmw add ptr addrspace(1) %finished, i32 1 syncscope("agent") acq_rel
  %with_this = add i32 %before, 1
  %is_last = icmp eq i32 %with_this, %teams
  br i1 %is_last, label %last, label %early
early:
  ret i32 0
last:
  store atomic i32 0, ptr addrspace(1) %arrived syncscope("agent") monotonic, align 4
  store atomic i32 0, ptr addrspace(1) %finished syncscope("agent") monotonic, align 4
  ret i32 1
}

; The team's list is with the main thread, or with thread 0 of an SPMD kernel. In the last team to finish, that
; thread and any others of its warp combine the slots.
define i32 @in.__kmpc_nvptx_teams_reduce_nowait_v2(i32 %state, ptr %source, ptr %buffer, i32 %slots, i64 %bytes, ptr %list, ptr %shuffle, ptr %gather, ptr %put, ptr %add, ptr %get, ptr %fold) alwaysinline convergent {
entry:
  %is_generic = call i1 @omp.is_generic(i32 %state)
  %thread = call i32 @omp.thread()
  %lane = call i32 @omp.lane()
  %in_first_warp = icmp eq i32 %thread, %lane
  %helps = or i1 %is_generic, %in_first_warp
  br i1 %helps, label %warp, label %none
warp:
  %here = call i32 @omp.lanes_here(i32 %state)
  %helpers = select i1 %is_generic, i32 1, i32 %here
  %lanes = call i64 @omp.low_bits(i32 %helpers)
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %deposit, label %tell
deposit:
  %came_last = call i32 @omp.deposit(i32 %state, ptr %buffer, i32 %slots, ptr %list, ptr %put, ptr %add)
  br label %tell
tell:
  %known = phi i32 [ %came_last, %deposit ], [ 0, %warp ]
  call void @omp.sync_lanes(i64 %lanes)
  %told = call i32 @omp.broadcast(i64 %lanes, i32 %known)
  %is_last = icmp ne i32 %told, 0
  br i1 %is_last, label %collect, label %none
collect:
  %teams = call i32 @omp.blocks()
  %filled = call i32 @llvm.umin.i32(i32 %teams, i32 %slots)
  %has_slot = icmp ult i32 %lane, %filled
  br i1 %has_slot, label %take, label %finish
take:
  call void %get(ptr %buffer, i32 %lane, ptr %list, i32 %state)
  br label %test
test:
  %previous = phi i32 [ %lane, %take ], [ %slot, %step ]
  %slot = add i32 %previous, %helpers
  %has_more = icmp ult i32 %slot, %filled
  br i1 %has_more, label %step, label %finish
step:
  call void %fold(ptr %buffer, i32 %slot, ptr %list, i32 %state)
  br label %test
finish:
  %lists = call i32 @llvm.umin.i32(i32 %filled, i32 %helpers)
  call void @omp.reduce_warp(i32 %state, ptr %list, ptr %shuffle, i32 %lists)
  %has_result = zext i1 %leads to i32
  ret i32 %has_result
none:
  ret i32 0
}
