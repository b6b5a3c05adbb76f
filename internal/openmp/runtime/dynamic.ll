; Loops whose pieces go to whichever thread asks next.
;
; A thread draws a ticket from a counter in shared memory, and works out the ticket's piece by itself, so no atomic
; is ever retried. A guided loop goes in rounds of one piece for each thread, and a round takes up to half of
; what is left. An ordered loop is one piece: lanes that run in step could not wait for each other's turn.

; The first iteration and the number of them, from the current round on; the first ticket of that round; the
; length of a piece, or the least; by how many bits what is left is shifted to give a longer one.
%omp.loop = type { i64, i64, i64, i64, i64 }

@omp.tickets = internal addrspace(3) global i32 undef

; Without the bits for monotonic and nonmonotonic.
define internal i32 @omp.schedule_kind(i32 %schedule) alwaysinline {
  %kind = and i32 %schedule, u0x1fffffff
  ret i32 %kind
}

; Schedule 36 is guided, 38 is auto, and those from 65 on are ordered.
define internal void @omp.begin_loop(i32 %state, ptr %loop, i32 %schedule, i64 %first, i64 %count, i64 %chunk) alwaysinline convergent {
entry:
  %kind = call i32 @omp.schedule_kind(i32 %schedule)
  %is_ordered = icmp uge i32 %kind, 65
  %is_guided = icmp eq i32 %kind, 36
  %is_auto = icmp eq i32 %kind, 38
  %shrinks = or i1 %is_guided, %is_auto
  %threads = call i32 @in.omp_get_num_threads(i32 %state)
  %others = sub i32 %threads, 1
  %zeros = call i32 @llvm.ctlz.i32(i32 %others, i1 false)
  %bits = sub i32 33, %zeros
  %narrow_shift = select i1 %shrinks, i32 %bits, i32 63
  %shift = zext i32 %narrow_shift to i64
  %coarse = lshr i64 %count, 31 ; tickets have 32 bits
  %shortest = add i64 %coarse, 1
  %asked = call i64 @llvm.umax.i64(i64 %chunk, i64 %shortest)
  %possible = call i64 @llvm.umin.i64(i64 %asked, i64 %count)
  %length = select i1 %is_ordered, i64 %count, i64 %possible
  %with_first = insertvalue %omp.loop zeroinitializer, i64 %first, 0
  %with_count = insertvalue %omp.loop %with_first, i64 %count, 1
  %with_length = insertvalue %omp.loop %with_count, i64 %length, 3
  %whole = insertvalue %omp.loop %with_length, i64 %shift, 4
  store %omp.loop %whole, ptr %loop
  %is_shared = call i1 @omp.is_shared(i32 %state)
  br i1 %is_shared, label %meet, label %done
meet: ; after a loop with nowait, some may still be drawing
  call void @in.__kmpc_barrier(i32 %state, ptr null, i32 0)
  %is_first = call i1 @omp.is_first_thread()
  br i1 %is_first, label %reset, label %start
reset:
  store i32 0, ptr addrspace(3) @omp.tickets
  br label %start
start:
  call void @in.__kmpc_barrier(i32 %state, ptr null, i32 0)
  br label %done
done:
  ret void
}

; Returns the first iteration of a piece, its length, which is 0 if none is left, and whether it ends the loop.
define internal { i64, i64, i1 } @omp.next_piece(i32 %state, ptr %loop) alwaysinline {
entry:
  %old = load %omp.loop, ptr %loop
  %old_first = extractvalue %omp.loop %old, 0
  %old_count = extractvalue %omp.loop %old, 1
  %old_base = extractvalue %omp.loop %old, 2
  %least = extractvalue %omp.loop %old, 3
  %shift = extractvalue %omp.loop %old, 4
  %is_shared = call i1 @omp.is_shared(i32 %state)
  br i1 %is_shared, label %draw, label %alone
alone:
  %emptied = insertvalue %omp.loop %old, i64 0, 1
  store %omp.loop %emptied, ptr %loop
  br label %done
draw:
  %drawn = atomicrmw add ptr addrspace(3) @omp.tickets, i32 1 syncscope("workgroup") monotonic
  %ticket = zext i32 %drawn to i64
  %narrow_threads = call i32 @omp.outer_size(i32 %state)
  %threads = zext i32 %narrow_threads to i64
  br label %round
round:
  %first = phi i64 [ %old_first, %draw ], [ %next_first, %skip ]
  %count = phi i64 [ %old_count, %draw ], [ %next_count, %skip ]
  %base = phi i64 [ %old_base, %draw ], [ %next_base, %skip ]
  %share = lshr i64 %count, %shift
  %place = sub i64 %ticket, %base
  %is_shrinking = icmp ugt i64 %share, %least
  %is_later = icmp uge i64 %place, %threads
  %skips = and i1 %is_shrinking, %is_later
  br i1 %skips, label %skip, label %cut
skip:
  %handed_out = mul i64 %share, %threads
  %next_first = add i64 %first, %handed_out
  %next_count = sub i64 %count, %handed_out
  %next_base = add i64 %base, %threads
  br label %round
cut:
  %with_first = insertvalue %omp.loop %old, i64 %first, 0
  %with_count = insertvalue %omp.loop %with_first, i64 %count, 1
  %new = insertvalue %omp.loop %with_count, i64 %base, 2
  store %omp.loop %new, ptr %loop
  %full = select i1 %is_shrinking, i64 %share, i64 %least
  %offset = call i64 @omp.product_up_to_i64(i64 %place, i64 %full, i64 %count)
  %start = add i64 %first, %offset
  %left = sub i64 %count, %offset
  %taken = call i64 @llvm.umin.i64(i64 %full, i64 %left)
  %takes_rest = icmp eq i64 %taken, %left
  br label %done
done:
  %from = phi i64 [ %old_first, %alone ], [ %start, %cut ]
  %length = phi i64 [ %old_count, %alone ], [ %taken, %cut ]
  %is_last = phi i1 [ true, %alone ], [ %takes_rest, %cut ]
  %with_from = insertvalue { i64, i64, i1 } poison, i64 %from, 0
  %with_length = insertvalue { i64, i64, i1 } %with_from, i64 %length, 1
  %piece = insertvalue { i64, i64, i1 } %with_length, i1 %is_last, 2
  ret { i64, i64, i1 } %piece
}

@__kmpc_for_static_fini = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_distribute_static_fini = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_dispatch_deinit = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_ordered = alias void (ptr, i32), ptr @omp.end_construct
@__kmpc_end_ordered = alias void (ptr, i32), ptr @omp.end_construct
