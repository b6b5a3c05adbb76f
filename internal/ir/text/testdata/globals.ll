source_filename = "gr\C3\BC\C3\9Fe.cu"
target triple = "nvptx64-nvidia-cuda"

%node = type <{ ptr, i8 }>
%handle = type opaque

$group = comdat any

@0 = private unnamed_addr addrspace(4) constant [4 x i8] c"a\22\\\00", align 1
@table = dso_local addrspace(1) externally_initialized global [3 x i16] [i16 1, i16 -2, i16 3], section "data", align 2, !note !0
@list = internal global %node <{ ptr getelementptr inbounds (i8, ptr @list, i64 8), i8 1 }>
@"odd name" = weak_odr protected global { i64, [1 x double], bfloat } { i64 ptrtoint (ptr @kernel to i64), [1 x double] [double -0.000000e+00], bfloat 0xR3F80 }, comdat($group)
@wide = global fp128 0xL00000000000000013FFF000000000000
@shared = external addrspace(3) global [0 x float]
@outside = external global %handle

@other = alias void (), ptr @kernel

define ptx_kernel void @kernel() local_unnamed_addr align 16 !note !1 {
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %2 = load i8, ptr addrspacecast (ptr addrspace(4) @0 to ptr), align 1
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!named = !{!0}

!0 = !{!"text", null, ptr @list, !1}
!1 = !{}
