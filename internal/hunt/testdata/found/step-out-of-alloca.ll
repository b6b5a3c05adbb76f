; Clang's reductions over part of an array step below an alloca, and back into it with inbounds. Chips that check
; the variable part of a private address by itself must not be given the lower one.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
  %sum = alloca i32, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %sum
  %never = icmp eq i32 %n, -12345
  %distance = select i1 %never, i32 0, i32 -64
  %below = getelementptr i8, ptr addrspace(5) %sum, i32 %distance
  %again = getelementptr inbounds i8, ptr addrspace(5) %below, i32 64
  %value = load volatile i32, ptr addrspace(5) %again
  store i32 %value, ptr addrspace(1) %out
  ret void
}
