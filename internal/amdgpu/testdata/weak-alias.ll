; The linker may replace a weak alias, so it is not taken for what it names.
; chips: gfx900
; has: g@gotpcrel32
; has: w@gotpcrel32
@g = weak alias i32 (), ptr @f
@v = addrspace(1) global i32 3
@w = weak alias i32, ptr addrspace(1) @v
define internal i32 @f() noinline { ret i32 1 }
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %x = call i32 @g()
  %y = load i32, ptr addrspace(1) @w
  %z = add i32 %x, %y
  store i32 %z, ptr addrspace(1) %p
  ret void
}
