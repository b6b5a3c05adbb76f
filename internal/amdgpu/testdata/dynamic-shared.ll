; All arrays whose size the launch gives start at one address. A function gives its array one address for both
; kernels, and that must also suit the array that only one of them names.
; chips: gfx900
; has: amdhsa_kernel small\n.*group_segment_fixed_size 128
@large = internal addrspace(3) global [25 x i32] poison
@common = external addrspace(3) global [0 x i32], align 4
@aligned = external addrspace(3) global [0 x i32], align 64

define internal void @f() noinline {
  store volatile i32 1, ptr addrspace(3) @common
  ret void
}

define amdgpu_kernel void @small() {
  call void @f()
  store volatile <4 x i32> zeroinitializer, ptr addrspace(3) @aligned, align 64
  ret void
}

define amdgpu_kernel void @big() {
  call void @f()
  store volatile i32 1, ptr addrspace(3) @large
  ret void
}
