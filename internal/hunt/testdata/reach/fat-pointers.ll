; Fat pointers in a loop, a select and a call, with aggregates, atomics that need a loop, and block operations.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %thread = add i32 %first, %tid
  %own = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %thread
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %x = load i32, ptr addrspace(1) %source
  %input = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 4096, i32 822243328)
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 24576, i32 822243328)
  %output = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %mine = getelementptr [128 x i8], ptr addrspace(7) %output, i32 %thread
  %start = getelementptr i32, ptr addrspace(7) %input, i32 %tid
  %end = getelementptr [100 x i32], ptr addrspace(7) %start, i32 %n
  br label %loop

loop:
  %p = phi ptr addrspace(7) [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = load i32, ptr addrspace(7) %p
  %beside = getelementptr i8, ptr addrspace(7) %p, i32 4
  %factor = load i32, ptr addrspace(7) %beside
  %product = mul i32 %term, %factor
  %more = add i32 %sum, %product
  %next = getelementptr i32, ptr addrspace(7) %p, i32 100
  %again = icmp ne ptr addrspace(7) %next, %end
  br i1 %again, label %loop, label %after

after:
  store i32 %more, ptr addrspace(7) %mine
  %back = getelementptr i8, ptr addrspace(7) %next, i32 -8
  %record = load { i16, i8, i32 }, ptr addrspace(7) %back
  %mine.8 = getelementptr i8, ptr addrspace(7) %mine, i32 8
  store { i16, i8, i32 } %record, ptr addrspace(7) %mine.8
  %odd = trunc i32 %x to i1
  %either = select i1 %odd, ptr addrspace(7) %mine, ptr addrspace(7) %start
  %chosen = call i32 @read(ptr addrspace(7) %either)
  %mine.16 = getelementptr i8, ptr addrspace(7) %mine, i32 16
  store i32 %chosen, ptr addrspace(7) %mine.16
  %mine.20 = getelementptr i8, ptr addrspace(7) %mine, i32 20
  %old = atomicrmw xor ptr addrspace(7) %mine.20, i32 %x syncscope("agent") seq_cst
  %mine.24 = getelementptr i8, ptr addrspace(7) %mine, i32 24
  %real = sitofp i32 %old to float
  store float 1.5, ptr addrspace(7) %mine.24
  %before = atomicrmw fadd ptr addrspace(7) %mine.24, float %real syncscope("agent") monotonic
  %mine.32 = getelementptr i8, ptr addrspace(7) %mine, i32 32
  call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) align 4 %mine.32, ptr addrspace(7) align 4 %start, i32 24, i1 false)
  %mine.56 = getelementptr i8, ptr addrspace(7) %mine, i32 56
  call void @llvm.memset.p7.i32(ptr addrspace(7) %mine.56, i8 9, i32 %n, i1 false)
  %mine.64 = getelementptr i8, ptr addrspace(7) %mine, i32 64
  %offset = ptrtoint ptr addrspace(7) %back to i32
  store i32 %offset, ptr addrspace(7) %mine.64
  ret void
}

define internal i32 @read(ptr addrspace(7) %p) noinline {
  %x = load i32, ptr addrspace(7) %p
  ret i32 %x
}
