; Arguments on the stack, a frame that grows by another amount in each lane, an over-aligned alloca and recursion.
; chips: all
; runs
define i32 @many(i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9, i32 %a10, i32 %a11, i32 %a12, i32 %a13, i32 %a14, i32 %a15, i32 %a16, i32 %a17, i32 %a18, i32 %a19, i32 %a20, i32 %a21, i32 %a22, i32 %a23, i32 %a24, i32 %a25, i32 %a26, i32 %a27, i32 %a28, i32 %a29, i32 %a30, i32 %a31, i32 %a32, i32 %a33) noinline {
  %aligned = alloca i32, align 64, addrspace(5)
  store volatile i32 %a33, ptr addrspace(5) %aligned, align 64
  %address = ptrtoint ptr addrspace(5) %aligned to i32
  %misalignment = and i32 %address, 63
  %x = load volatile i32, ptr addrspace(5) %aligned
  %y = mul i32 %x, %a32
  %z = add i32 %y, %misalignment
  ret i32 %z
}

define i32 @descend(i32 %id, i32 %depth) noinline {
entry:
  %count = add i32 %depth, 2
  %array = alloca i32, i32 %count, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 %depth
  store volatile i32 %id, ptr addrspace(5) %last
  %bottom = icmp eq i32 %depth, 0
  br i1 %bottom, label %leaf, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %below = call i32 @descend(i32 %id, i32 %less)
  br label %done
leaf:
  %end = call i32 @many(i32 0, i32 %id, i32 2, i32 %id, i32 4, i32 %id, i32 6, i32 %id, i32 8, i32 %id, i32 10, i32 %id, i32 12, i32 %id, i32 14, i32 %id, i32 16, i32 %id, i32 18, i32 %id, i32 20, i32 %id, i32 22, i32 %id, i32 24, i32 %id, i32 26, i32 %id, i32 28, i32 %id, i32 30, i32 %id, i32 32, i32 %id)
  br label %done
done:
  %result = phi i32 [ %below, %deeper ], [ %end, %leaf ]
  %kept = load volatile i32, ptr addrspace(5) %last
  %sum = add i32 %result, %kept
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %depth = and i32 %id, 3
  %x = call i32 @descend(i32 %id, i32 %depth)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %p
  ret void
}
