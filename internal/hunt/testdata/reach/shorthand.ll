; Intrinsics that are short for other instructions, hints, aliases, and assembly that is only a comment.
target triple = "amdgcn-amd-amdhsa"

@table = protected addrspace(1) global [2 x i32] [i32 11, i32 22]
@second = protected alias i32, getelementptr (i32, ptr addrspace(1) @table, i32 1)

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 96
  %thread = add i32 %first, %tid
  %own = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %thread
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %x = load i32, ptr addrspace(1) %source
  %odd = trunc i32 %tid to i1
  br i1 %odd, label %some, label %all

some:
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 1)
  %less = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %x, i32 1)
  %least = call i32 @llvm.amdgcn.wave.reduce.min.i32(i32 %x, i32 1)
  %r0 = insertelement <3 x i32> poison, i32 %sum, i32 0
  %r1 = insertelement <3 x i32> %r0, i32 %less, i32 1
  %r2 = insertelement <3 x i32> %r1, i32 %least, i32 2
  store <3 x i32> %r2, ptr addrspace(1) %own
  br label %all

all:
  call void @llvm.amdgcn.s.setprio(i16 1)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.s.nop(i16 2)
  %product = call i64 @llvm.amdgcn.mul.i24.i64(i32 %x, i32 -8000000)
  %own.16 = getelementptr i8, ptr addrspace(1) %own, i32 16
  store i64 %product, ptr addrspace(1) %own.16
  %real = sitofp i32 %x to float
  %zero = fmul float %real, 0.0
  %clamped = call float @llvm.amdgcn.rsq.clamp.f32(float %zero)
  %own.24 = getelementptr i8, ptr addrspace(1) %own, i32 24
  store float %clamped, ptr addrspace(1) %own.24
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %reals = uitofp <4 x i32> %steps to <4 x float>
  %mixed = insertelement <4 x float> %reals, float %real, i32 1
  %greatest = call float @llvm.vector.reduce.fmaximum.v4f32(<4 x float> %mixed)
  %strict = call float @strict(float %greatest, float %real)
  %own.28 = getelementptr i8, ptr addrspace(1) %own, i32 28
  store float %strict, ptr addrspace(1) %own.28
  %held = call { i32, i64, i32 } asm sideeffect "; $0 $1 $2", "=v,=s,=v,v,1,0,~{memory}"(i32 %tid, i64 %m, i32 %x)
  %held.x = extractvalue { i32, i64, i32 } %held, 0
  %own.32 = getelementptr i8, ptr addrspace(1) %own, i32 32
  store i32 %held.x, ptr addrspace(1) %own.32
  %named = load volatile i32, ptr addrspace(1) @second
  %own.36 = getelementptr i8, ptr addrspace(1) %own, i32 36
  store i32 %named, ptr addrspace(1) %own.36
  %never = icmp eq i32 %x, 123456789
  br i1 %never, label %forever, label %done

forever:
  store volatile i32 %x, ptr addrspace(1) %counters
  br label %forever

done:
  ret void
}

define internal float @strict(float %x, float %y) noinline strictfp {
  %less = call i1 @llvm.is.fpclass.f32(float %y, i32 8) strictfp
  %fused = call float @llvm.experimental.constrained.fma.f32(float %x, float %y, float 3.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  %difference = call float @llvm.experimental.constrained.fsub.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %result = select i1 %less, float %difference, float %fused
  ret float %result
}
