; The entry points for loops. This file is read once for each type of counter, with $T the type, $KIND the end of
; the names, and $BELOW the comparison. Bounds are inclusive, and the step is always 1.

; Gives one of several parties its first piece of a loop, and the distance to its next.
define internal void @omp.divide_$KIND(i32 %party, i32 %parties, i1 %is_chunked, $T %chunk, ptr %is_last, ptr %lower, ptr %upper, ptr %stride) alwaysinline {
entry:
  %id = call $T @omp.widen_$T(i32 %party)
  %n = call $T @omp.widen_$T(i32 %parties)
  %first = load $T, ptr %lower
  %last = load $T, ptr %upper
  %span = sub $T %last, %first
  %count = add $T %span, 1
  br i1 %is_chunked, label %chunked, label %even
even: ; one piece each, the first few one iteration longer
  %each = udiv $T %count, %n
  %extra = urem $T %count, %n
  %before = mul $T %id, %each
  %extra_before = call $T @llvm.umin.$T($T %id, $T %extra)
  %even_offset = add $T %before, %extra_before
  %is_longer = icmp ult $T %id, %extra
  %bonus = zext i1 %is_longer to $T
  %even_length = add $T %each, %bonus
  %busy = call $T @llvm.umin.$T($T %count, $T %n)
  %even_last = sub $T %busy, 1
  br label %done
chunked:
  %is_single = icmp sle $T %chunk, 1
  br i1 %is_single, label %single, label %several
single:
  %single_last = urem $T %span, %n
  br label %done
several: ; a chunk may be so long that products overflow
  %length = call $T @llvm.umin.$T($T %chunk, $T %count)
  %start = call $T @omp.product_up_to_$T($T %id, $T %length, $T %count)
  %round = call $T @omp.product_up_to_$T($T %n, $T %length, $T %count)
  %left = sub $T %count, %start
  %own_length = call $T @llvm.umin.$T($T %length, $T %left)
  %last_chunk = udiv $T %span, %chunk
  %several_last = urem $T %last_chunk, %n
  br label %done
done:
  %offset = phi $T [ %even_offset, %even ], [ %id, %single ], [ %start, %several ]
  %size = phi $T [ %even_length, %even ], [ 1, %single ], [ %own_length, %several ]
  %step = phi $T [ %count, %even ], [ %n, %single ], [ %round, %several ]
  %last_party = phi $T [ %even_last, %even ], [ %single_last, %single ], [ %several_last, %several ]
  %from = add $T %first, %offset
  %end = add $T %from, %size
  %to = sub $T %end, 1
  %ends_loop = icmp eq $T %id, %last_party
  %flag = zext i1 %ends_loop to i32
  store $T %from, ptr %lower
  store $T %to, ptr %upper
  store $T %step, ptr %stride
  store i32 %flag, ptr %is_last
  ret void
}

; Schedule 34 is static with no chunk.
define void @in.__kmpc_for_static_init_$KIND(i32 %state, ptr %source, i32 %id, i32 %schedule, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, $T %step, $T %chunk) alwaysinline {
  %thread = call i32 @in.omp_get_thread_num(i32 %state)
  %threads = call i32 @in.omp_get_num_threads(i32 %state)
  %kind = call i32 @omp.schedule_kind(i32 %schedule)
  %is_chunked = icmp ne i32 %kind, 34
  call void @omp.divide_$KIND(i32 %thread, i32 %threads, i1 %is_chunked, $T %chunk, ptr %is_last, ptr %lower, ptr %upper, ptr %stride)
  ret void
}

; Schedule 92 is the same for teams.
define void @__kmpc_distribute_static_init_$KIND(ptr %source, i32 %id, i32 %schedule, ptr %is_last, ptr %lower, ptr %upper, ptr %stride, $T %step, $T %chunk) alwaysinline {
  %team = call i32 @omp.block()
  %teams = call i32 @omp.blocks()
  %kind = call i32 @omp.schedule_kind(i32 %schedule)
  %is_chunked = icmp ne i32 %kind, 92
  call void @omp.divide_$KIND(i32 %team, i32 %teams, i1 %is_chunked, $T %chunk, ptr %is_last, ptr %lower, ptr %upper, ptr %stride)
  ret void
}

; In place of the source location, the compiler passes these two a %omp.loop of the caller's.
define void @in.__kmpc_dispatch_init_$KIND(i32 %state, ptr %loop, i32 %id, i32 %schedule, $T %lower, $T %upper, $T %step, $T %chunk) alwaysinline convergent {
  %span = sub $T %upper, %lower
  %some = add $T %span, 1
  %is_empty = icmp $BELOW $T %upper, %lower
  %count = select i1 %is_empty, $T 0, $T %some
  %first64 = call i64 @omp.to_i64_$T($T %lower)
  %count64 = call i64 @omp.to_i64_$T($T %count)
  %chunk64 = call i64 @omp.to_i64_$T($T %chunk)
  call void @omp.begin_loop(i32 %state, ptr %loop, i32 %schedule, i64 %first64, i64 %count64, i64 %chunk64)
  ret void
}

define i32 @in.__kmpc_dispatch_next_$KIND(i32 %state, ptr %loop, i32 %id, ptr %is_last, ptr %lower, ptr %upper, ptr %stride) alwaysinline {
entry:
  %piece = call { i64, i64, i1 } @omp.next_piece(i32 %state, ptr %loop)
  %length = extractvalue { i64, i64, i1 } %piece, 1
  %is_over = icmp eq i64 %length, 0
  br i1 %is_over, label %over, label %more
over:
  ret i32 0
more:
  %from64 = extractvalue { i64, i64, i1 } %piece, 0
  %end = add i64 %from64, %length
  %to64 = sub i64 %end, 1
  %from = call $T @omp.from_i64_$T(i64 %from64)
  %to = call $T @omp.from_i64_$T(i64 %to64)
  %ends_loop = extractvalue { i64, i64, i1 } %piece, 2
  %flag = zext i1 %ends_loop to i32
  store $T %from, ptr %lower
  store $T %to, ptr %upper
  store $T 1, ptr %stride
  store i32 %flag, ptr %is_last
  ret i32 1
}

@__kmpc_dispatch_fini_$KIND = alias void (ptr, i32), ptr @omp.end_construct
