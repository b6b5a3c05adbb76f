target triple = "amdgcn-amd-amdhsa"

%pair = type { i8, [2 x i32] }

@pair = addrspace(1) global %pair { i8 1, [2 x i32] [i32 2, i32 3] }
@last = addrspace(1) global ptr addrspace(1) getelementptr (%pair, ptr addrspace(1) @pair, i32 0, i32 1, i32 1)
@alias = alias i32, ptr addrspace(1) @last
@shared = addrspace(3) global i32 poison

; wide on 1 gives 1, 0, -2, 0x7fffffff, 0x5f800000, 0, 1, 0
define amdgpu_kernel void @wide(ptr addrspace(1) %out) {
  %x = zext i64 -1 to i127
  %product = call { i127, i1 } @llvm.umul.with.overflow.i127(i127 %x, i127 %x)
  %square = extractvalue { i127, i1 } %product, 0
  %overflow = extractvalue { i127, i1 } %product, 1
  store i127 %square, ptr addrspace(1) %out
  %float = uitofp i127 %x to float
  %p = getelementptr i32, ptr addrspace(1) %out, i32 4
  store float %float, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i1 %overflow, ptr addrspace(1) %q
  ret void
}

; Elements of vectors are packed without gaps.
; packed on 1 gives 0b101_011_001_111, 11
define amdgpu_kernel void @packed(ptr addrspace(1) %out) {
  %v = shufflevector <2 x i3> <i3 1, i3 3>, <2 x i3> <i3 5, i3 7>, <4 x i32> <i32 3, i32 0, i32 1, i32 2>
  store <4 x i3> %v, ptr addrspace(1) %out
  %signed = sext <4 x i3> %v to <4 x i32>
  %large = icmp sgt <4 x i32> %signed, zeroinitializer
  %chosen = select <4 x i1> %large, <4 x i32> %signed, <4 x i32> <i32 3, i32 0, i32 0, i32 4>
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %chosen)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

define %pair @change(ptr addrspace(5) byval(%pair) %p) {
  %old = load %pair, ptr addrspace(5) %p
  store %pair zeroinitializer, ptr addrspace(5) %p
  %new = insertvalue %pair %old, i32 9, 1, 0
  ret %pair %new
}

; aggregates on 1 gives 1, 9, 3, 2, 3
define amdgpu_kernel void @aggregates(ptr addrspace(1) %out) {
  %copy = alloca %pair, addrspace(5)
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %copy, ptr addrspace(1) @pair, i32 12, i1 false)
  %changed = call %pair @change(ptr addrspace(5) byval(%pair) %copy)
  store %pair %changed, ptr addrspace(1) %out
  %flat = addrspacecast ptr addrspace(5) %copy to ptr
  %kept = load %pair, ptr %flat
  %two = extractvalue %pair %kept, 1, 0
  %p = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %two, ptr addrspace(1) %p
  %address = load ptr addrspace(1), ptr addrspace(1) @alias
  %three = load i32, ptr addrspace(1) %address
  %q = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %three, ptr addrspace(1) %q
  ret void
}

; spaces on 1 gives -1, 5, 1, 1
define amdgpu_kernel void @spaces(ptr addrspace(1) %out) {
  store ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)), ptr addrspace(1) %out
  store i32 4, ptr addrspace(3) @shared
  %flat = addrspacecast ptr addrspace(3) @shared to ptr
  %pair = cmpxchg ptr %flat, i32 4, i32 5 monotonic monotonic
  %five = atomicrmw uinc_wrap ptr %flat, i32 5 monotonic
  %p = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %five, ptr addrspace(1) %p
  %isShared = call i1 @llvm.amdgcn.is.shared(ptr %flat)
  %q = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i1 %isShared, ptr addrspace(1) %q
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups = load i32, ptr addrspace(4) %hidden
  %r = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %groups, ptr addrspace(1) %r
  ret void
}

@fields = alias [2 x i32], getelementptr (%pair, ptr addrspace(1) @pair, i32 0, i32 1)
@field = alias i32, getelementptr (i32, ptr addrspace(1) @fields, i32 1)

; aliases on 1 gives 5
define amdgpu_kernel void @aliases(ptr addrspace(1) %out) {
  %y = load i32, ptr addrspace(1) @field
  %x = load i32, ptr addrspace(1) @fields
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
