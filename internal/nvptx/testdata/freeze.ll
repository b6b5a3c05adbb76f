; A mask of a frozen value stays, whatever was promised of that value or of those that it is computed from.
define i32 @parameter(i32 range(i32 0, 16) %x) noinline {
  %f = freeze i32 %x
  %m = and i32 %f, 15
  ret i32 %m
}

define i32 @same(i32 %x) noinline {
  ret i32 %x
}

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %o = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  %x = load volatile i32, ptr addrspace(1) %i

  %small = load i32, ptr addrspace(1) %i, !range !0
  %fa = freeze i32 %small
  %a = and i32 %fa, 15

  %half = lshr i32 %x, 1
  %sum = add nsw i32 %half, %half
  %mean = lshr i32 %sum, 1
  %fb = freeze i32 %mean
  %b = and i32 %fb, 1073741823

  %c = call i32 @parameter(i32 %x)

  %result = call range(i32 0, 16) i32 @same(i32 %x)
  %fd = freeze i32 %result
  %d = and i32 %fd, 15

  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  store <4 x i32> %v3, ptr addrspace(1) %o
  ret void
}

!0 = !{i32 0, i32 16}
