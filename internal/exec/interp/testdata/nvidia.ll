target triple = "nvptx64-nvidia-cuda"

define void @put(ptr %out, i32 %x) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr %out, i32 %i
  store i32 %x, ptr %p
  ret void
}

; The carry passes from one statement to the next, and an operand can be tied or immediate.
; inline on 40 gives i + 100 + min(i, 1)
define ptx_kernel void @inline(ptr %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = call i32 asm sideeffect "add.cc.u32 $0, $1, -1;", "=r,r"(i32 %i)
  %x = call i32 asm sideeffect "{ .reg .b32 t; mov.b32 t, $1; addc.u32 $0, $0, t; }", "=r,n,0,~{memory}"(i32 100, i32 %i)
  call void @put(ptr %out, i32 %x)
  ret void
}

; Threads that have exited are not waited for.
; count on 70 gives 25 * (1 - i/50)
define ptx_kernel void @count(ptr %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %stays = icmp ult i32 %i, 50
  br i1 %stays, label %wait, label %leave
leave:
  call void @llvm.nvvm.exit()
  unreachable
wait:
  %odd = trunc i32 %i to i1
  %x = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %odd)
  call void @put(ptr %out, i32 %x)
  ret void
}

; arms on 32 faults the thread missed an exchange in another branch
define ptx_kernel void @arms(ptr %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %i to i1
  br i1 %odd, label %first, label %second
first:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
second:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

; deadlock on 64 faults deadlock
define ptx_kernel void @deadlock(ptr %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = lshr i32 %i, 5
  call void @llvm.nvvm.barrier.cta.sync.all(i32 %warp)
  ret void
}

@format = addrspace(1) constant [25 x i8] c"%3d %.2f %s %llx %g 9%%.\00"
@word = addrspace(1) constant [3 x i8] c"ok\00"
declare i32 @vprintf(ptr, ptr)

; print on 1 prints  -7 1.50 ok 100000000 0.333333 9%.
define ptx_kernel void @print(ptr %out) {
  %args = alloca { i32, double, ptr, i64, double }
  store { i32, double, ptr, i64, double } { i32 -7, double 1.5, ptr addrspacecast (ptr addrspace(1) @word to ptr), i64 4294967296, double 0x3FD5555555555555 }, ptr %args
  %n = call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @format to ptr), ptr %args)
  ret void
}
