target triple = "amdgcn-amd-amdhsa"

; beyond on 70 faults at offset 4096 of argument 0, which has 4096 bytes at faults.ll:7: store i8 0, ptr addrspace(1) %p in work-group (0,0,0), thread (64,0,0)
define amdgpu_kernel void @beyond(ptr addrspace(1) %0) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [64 x i8], ptr addrspace(1) %0, i32 %i
  store i8 0, ptr addrspace(1) %p
  ret void
}

; misaligned on 1 faults not aligned to 8 bytes
define amdgpu_kernel void @misaligned(ptr addrspace(1) %out) {
  %p = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 0, ptr addrspace(1) %p, align 8
  ret void
}

@table = addrspace(1) constant i32 0

; constant on 1 faults @table, which is read-only
define amdgpu_kernel void @constant(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) @table
  ret void
}

; divide on 2 faults division by zero
define amdgpu_kernel void @divide(ptr addrspace(1) %out) {
  %zero = load i32, ptr addrspace(1) %out
  %x = srem i32 1, %zero
  ret void
}

; One wave faults while the other is at a barrier.
; late on 128 faults unreachable is reached
define amdgpu_kernel void @late(ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp ult i32 %i, 64
  br i1 %first, label %wait, label %wrong
wait:
  call void @llvm.amdgcn.s.barrier()
  ret void
wrong:
  unreachable
}

; endless on 1 faults the step limit is reached
define amdgpu_kernel void @endless(ptr addrspace(1) %out) {
  br label %loop
loop:
  br label %loop
}

define void @again() {
  call void @again()
  ret void
}

; recursion on 1 faults in @again: the stack overflows
define amdgpu_kernel void @recursion(ptr addrspace(1) %out) {
  call void @again()
  ret void
}

declare void @missing()

; undefined on 1 faults call of @missing, which is not defined
define amdgpu_kernel void @undefined(ptr addrspace(1) %out) {
  call void @missing()
  ret void
}
