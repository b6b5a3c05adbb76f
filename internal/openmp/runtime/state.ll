; What a thread knows of its place in the program is one word, its state. The compiler hands it from call to
; call, so it is a constant in most kernels. An entry point @in.NAME stands for NAME, and takes the state first.
;
;   bit 0        generic: one main thread runs the kernel, and the others wait for its regions
;   bit 1        whole: every thread of the block is here
;   bit 2        shared: the innermost region is the outermost one, and a team runs it
;   bit 3        active: a team runs the outermost region
;   bits 4..15   the size of that team; 0 if it is the whole block
;   bits 16..30  the number of regions that the thread is in
;
; Only the outermost region gets more than one thread. The threads of a team are the first of the block.

; The compiler defines these for each module.
@omp.warp_size = external addrspace(1) constant i32
@omp.states = external addrspace(3) global [0 x i32]

define internal i1 @omp.has(i32 %state, i32 %bits) alwaysinline {
  %set = and i32 %state, %bits
  %any = icmp ne i32 %set, 0
  ret i1 %any
}

define internal i1 @omp.is_generic(i32 %state) alwaysinline {
  %is = call i1 @omp.has(i32 %state, i32 1)
  ret i1 %is
}

define internal i1 @omp.is_whole(i32 %state) alwaysinline {
  %is = call i1 @omp.has(i32 %state, i32 2)
  ret i1 %is
}

define internal i1 @omp.is_shared(i32 %state) alwaysinline {
  %is = call i1 @omp.has(i32 %state, i32 4)
  ret i1 %is
}

define internal i1 @omp.is_active(i32 %state) alwaysinline {
  %is = call i1 @omp.has(i32 %state, i32 8)
  ret i1 %is
}

define internal i32 @omp.level(i32 %state) alwaysinline {
  %level = lshr i32 %state, 16
  ret i32 %level
}

define internal i1 @omp.is_outside(i32 %state) alwaysinline {
  %level = call i32 @omp.level(i32 %state)
  %is = icmp eq i32 %level, 0
  ret i1 %is
}

; The number of threads that run the outermost region, or the code outside regions in an SPMD kernel.
define internal i32 @omp.outer_size(i32 %state) alwaysinline {
  %shifted = lshr i32 %state, 4
  %field = and i32 %shifted, 4095
  %is_block = icmp eq i32 %field, 0
  %block = call i32 @omp.block_size()
  %size = select i1 %is_block, i32 %block, i32 %field
  ret i32 %size
}

; The state in an outermost region that the whole block runs.
define internal i32 @omp.state_of_block() alwaysinline {
  ret i32 u0x1000e
}

; The state in an outermost region that a part of the block runs.
define internal i32 @omp.state_of_part(i1 %is_generic, i32 %size) alwaysinline {
  %mode = zext i1 %is_generic to i32
  %short = and i32 %size, 4095
  %field = shl i32 %short, 4
  %flags = or i32 %mode, u0x1000c
  %state = or i32 %flags, %field
  ret i32 %state
}

; The state in a region that the thread runs alone.
define internal i32 @omp.state_alone(i32 %outer) alwaysinline {
  %alone = and i32 %outer, -7
  %state = add i32 %alone, u0x10000
  ret i32 %state
}

; A function that is called through a pointer gets the state through memory.
define void @omp.leave_state(i32 %state) alwaysinline {
  %thread = call i32 @omp.thread()
  %own = getelementptr i32, ptr addrspace(3) @omp.states, i32 %thread
  store i32 %state, ptr addrspace(3) %own
  ret void
}

define i32 @omp.find_state() alwaysinline {
  %thread = call i32 @omp.thread()
  %own = getelementptr i32, ptr addrspace(3) @omp.states, i32 %thread
  %state = load i32, ptr addrspace(3) %own
  ret i32 %state
}

define internal i32 @omp.lane() alwaysinline {
  %thread = call i32 @omp.thread()
  %warp_size = load i32, ptr addrspace(1) @omp.warp_size
  %last = sub i32 %warp_size, 1
  %lane = and i32 %thread, %last
  ret i32 %lane
}

define internal i1 @omp.is_first_thread() alwaysinline {
  %thread = call i32 @omp.thread()
  %is = icmp eq i32 %thread, 0
  ret i1 %is
}

; A word whose lowest 1 to 64 bits are set.
define internal i64 @omp.low_bits(i32 %count) alwaysinline {
  %rest = sub i32 64, %count
  %wide = zext i32 %rest to i64
  %bits = lshr i64 -1, %wide
  ret i64 %bits
}
