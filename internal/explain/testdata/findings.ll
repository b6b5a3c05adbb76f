
; A comment "KERNEL on CHIPS finds KIND: TEXT" expects a finding, and "KERNEL on CHIPS says TEXT" a part of the text.
; A kernel may have no other kinds of finding. Where a line ends in "; KIND", the finding must be at it.

; saxpy on all finds clean: but the bounds check
; saxpy on all says global load 4 B x stride 4 coalesced
; saxpy on all says it depends on the thread's x id
; saxpy on sm_80 says up to ptxas
define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a, i32 %n) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %group, 8
  %i = add i32 %first, %id
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %body, label %end ; clean
body:
  %px = getelementptr float, ptr addrspace(1) %x, i32 %i
  %py = getelementptr float, ptr addrspace(1) %y, i32 %i
  %v = load float, ptr addrspace(1) %px
  %w = fmul float %v, %a
  store float %w, ptr addrspace(1) %py
  br label %end
end:
  ret void
}

; grid_stride on all finds clean: Nothing to blame
; grid_stride on all says at most one trip apart
define amdgpu_kernel void @grid_stride(ptr addrspace(1) %out, i32 %n, i32 %threads) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 0, ptr addrspace(1) %p
  %next = add i32 %i, %threads
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; chase on all finds divergent_loop: what each lane loads
; chase on all says depends on data
define amdgpu_kernel void @chase(ptr addrspace(1) %links) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr addrspace(1) %links, i32 %i
  %next = load volatile i32, ptr addrspace(1) %p
  %more = icmp sge i32 %next, 0
  br i1 %more, label %loop, label %end ; divergent_loop
end:
  ret void
}

; triangle on all finds divergent_loop: the thread's x id
define amdgpu_kernel void @triangle(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %end
end:
  ret void
}

; sides on all finds divergent_branch: runs both sides
define amdgpu_kernel void @sides(ptr addrspace(1) %out, <16 x i32> %k) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %one = insertelement <16 x i32> poison, i32 %id, i32 0
  %ids = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  %isOdd = trunc i32 %id to i1
  br i1 %isOdd, label %odd, label %even ; divergent_branch
odd:
  %a = xor <16 x i32> %k, %ids
  %product = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %a)
  store volatile i32 %product, ptr addrspace(1) %p
  ret void
even:
  %b = lshr <16 x i32> %k, %ids
  %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %b)
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

; fields on all finds stride: `records` with a stride of 28 bytes
define amdgpu_kernel void @fields(ptr addrspace(1) %records) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [7 x i32], ptr addrspace(1) %records, i32 %id, i32 3
  store i32 1, ptr addrspace(1) %p
  %far = getelementptr i32, ptr addrspace(1) %p, i32 2
  store i32 2, ptr addrspace(1) %far
  ret void
}

; column on all finds stride: depends on an argument
define amdgpu_kernel void @column(ptr addrspace(1) %matrix, i32 %width) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %id, %width
  %start = getelementptr i32, ptr addrspace(1) %matrix, i32 %row
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %q, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %p ; stride
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %width
  br i1 %more, label %loop, label %end
end:
  ret void
}

; leader on all finds clean: Nothing to blame
; leader on all says one lane
define amdgpu_kernel void @leader(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %id, 63
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %body, label %end
body:
  %p = getelementptr [100 x i32], ptr addrspace(1) %out, i32 %id
  store i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

@tile = internal addrspace(3) global [64 x [32 x i32]] poison

; banks on all finds bank_conflicts: to a stride of 132 bytes
; banks on sm_80 says shared memory 8192 bytes
; banks on gfx900 says LDS 8192 bytes
define amdgpu_kernel void @banks() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %id
  store volatile i32 1, ptr addrspace(3) %p ; bank_conflicts
  ret void
}

@large = internal addrspace(3) global [10000 x i32] poison

; hog on gfx900 finds occupancy: With 32768 bytes of LDS (7232 fewer) there would be 2
; hog on sm_80 finds clean: No branch diverges
define amdgpu_kernel void @hog() {
  store volatile i32 1, ptr addrspace(3) @large
  ret void
}

; indexed on all finds private_array: 400 bytes stays in
define amdgpu_kernel void @indexed(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [100 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %q = getelementptr i32, ptr addrspace(5) %array, i32 %j
  store i32 1, ptr addrspace(5) %p ; private_array
  %x = load i32, ptr addrspace(5) %q
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; either on all finds flat: not known to be in one space
define amdgpu_kernel void @either(ptr addrspace(1) %out, i32 %n) {
entry:
  %near = addrspacecast ptr addrspace(3) @tile to ptr
  %far = addrspacecast ptr addrspace(1) %out to ptr
  %isSmall = icmp ult i32 %n, 100
  %p = select i1 %isSmall, ptr %near, ptr %far
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p ; flat
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; aliased on all finds unmerged: mark the pointers restrict
; aliased on all says may be to the same memory
define amdgpu_kernel void @aliased(ptr addrspace(1) align 8 %to, ptr addrspace(1) align 8 %from) {
  %a = load i32, ptr addrspace(1) %from, align 8
  store i32 %a, ptr addrspace(1) %to, align 8
  %from1 = getelementptr i32, ptr addrspace(1) %from, i32 1
  %to1 = getelementptr i32, ptr addrspace(1) %to, i32 1
  %b = load i32, ptr addrspace(1) %from1
  store i32 %b, ptr addrspace(1) %to1
  ret void
}

; unaligned on gfx900 finds clean: Nothing to blame
; unaligned on sm_80 finds clean: Nothing to blame
; unaligned on sm_80 says stays unmerged: it and its neighbour are not known to be aligned
define amdgpu_kernel void @unaligned(ptr addrspace(1) %to) {
  %to1 = getelementptr i32, ptr addrspace(1) %to, i32 1
  store i32 1, ptr addrspace(1) %to, align 4
  store i32 2, ptr addrspace(1) %to1, align 4
  ret void
}

; counted on gfx900 finds uncombined: because it is volatile
; counted on sm_80 finds clean: Nothing to blame
define amdgpu_kernel void @counted(ptr addrspace(1) %counter) {
  %old = atomicrmw volatile add ptr addrspace(1) %counter, i32 1 monotonic ; uncombined
  ret void
}

; combined on all finds clean: No branch diverges
define amdgpu_kernel void @combined(ptr addrspace(1) %counter) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  ret void
}

; nand on all finds retry_loop: compare-and-swap
define amdgpu_kernel void @nand(ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %words, i32 %id
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %id monotonic ; retry_loop
  ret void
}

; crowded on gfx900 finds spills: allows work-groups of 1024 threads
; crowded on gfx900 finds stride: 512 bytes
; crowded on gfx900 says %wide = load volatile
; crowded on sm_80 finds stride: 512 bytes
define amdgpu_kernel void @crowded(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <128 x i32>, ptr addrspace(1) %data, i32 %id
  %wide = load volatile <128 x i32>, ptr addrspace(1) %p
  store volatile <128 x i32> %wide, ptr addrspace(1) %p
  ret void
}
