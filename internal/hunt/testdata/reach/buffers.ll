; Raw and structured accesses of many types, in and out of range, through uniform and divergent resources.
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
  %input = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 2000, i32 822243328)
  %output = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 20000, i32 822243328)
  %from = shl i32 %thread, 4
  %to = shl i32 %thread, 7
  %wide = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %input, i32 %from, i32 64, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %wide, ptr addrspace(8) %output, i32 %to, i32 0, i32 2)
  %from.1 = add i32 %from, 1
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %input, i32 %from.1, i32 0, i32 1)
  %signed = sext i8 %byte to i16
  %to.16 = add i32 %to, 16
  call void @llvm.amdgcn.raw.ptr.buffer.store.i16(i16 %signed, ptr addrspace(8) %output, i32 %to.16, i32 0, i32 0)
  %far = call <2 x half> @llvm.amdgcn.raw.ptr.buffer.load.v2f16(ptr addrspace(8) %output, i32 20004, i32 0, i32 0)
  %to.20 = add i32 %to, 20
  call void @llvm.amdgcn.raw.ptr.buffer.store.v2f16(<2 x half> %far, ptr addrspace(8) %output, i32 %to.20, i32 0, i32 0)

  ; A plain store must be seen through the buffer, and the other way round.
  %own.24 = getelementptr i8, ptr addrspace(1) %own, i32 24
  store i32 %x, ptr addrspace(1) %own.24
  %to.24 = add i32 %to, 24
  %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 7, ptr addrspace(8) %output, i32 %to.24, i32 0, i32 0)
  %sum = load i32, ptr addrspace(1) %own.24
  %swapped = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 %old, i32 %sum, ptr addrspace(8) %output, i32 %to.24, i32 0, i32 0)
  %own.28 = getelementptr i8, ptr addrspace(1) %own, i32 28
  store i32 %swapped, ptr addrspace(1) %own.28

  %records = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 128, i64 150, i32 285372416)
  %odd = and i32 %tid, 1
  %field = shl i32 %odd, 3
  %field.32 = add i32 %field, 32
  %pair = call <2 x i32> @llvm.amdgcn.struct.ptr.buffer.load.v2i32(ptr addrspace(8) %records, i32 %thread, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.struct.ptr.buffer.store.v2i32(<2 x i32> %pair, ptr addrspace(8) %records, i32 %thread, i32 %field.32, i32 0, i32 0)
  %most = call i64 @llvm.amdgcn.struct.ptr.buffer.atomic.umax.i64(i64 %m, ptr addrspace(8) %records, i32 %thread, i32 48, i32 0, i32 0)
  %own.56 = getelementptr i8, ptr addrspace(1) %own, i32 56
  store i64 %most, ptr addrspace(1) %own.56

  %which = urem i32 %tid, 3
  %base = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %which
  %varied = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 1024, i32 822243328)
  %each = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %varied, i32 %from, i32 %field, i32 0)
  %own.64 = getelementptr i8, ptr addrspace(1) %own, i32 64
  store i32 %each, ptr addrspace(1) %own.64

  %bits = ptrtoint ptr addrspace(8) %input to i128
  %words = bitcast i128 %bits to <4 x i32>
  %n4 = shl i32 %n, 2
  %constant = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %words, i32 %n4, i32 0)
  %to.72 = add i32 %to, 72
  call void @llvm.amdgcn.raw.ptr.buffer.store.v2i32(<2 x i32> %constant, ptr addrspace(8) %output, i32 %to.72, i32 0, i32 0)
  %gathered = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %words, i32 %from, i32 0)
  %own.80 = getelementptr i8, ptr addrspace(1) %own, i32 80
  store i32 %gathered, ptr addrspace(1) %own.80
  ret void
}
