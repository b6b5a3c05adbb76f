; A divisor becomes a constant after legalization.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %n, i64 %m) {
b0:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul nuw nsw i32 %group, 96
  %thread = add nuw nsw i32 %first, %tid
  %own.global = getelementptr inbounds [128 x i8], ptr addrspace(1) %out, i32 %thread
  %flat.global = addrspacecast ptr addrspace(1) %own.global to ptr
  br label %b1

b1:
  %v1.depth = urem i32 -739914515, 3
  %v1.callee = select i1 0, ptr @f0, ptr @f1
  %v1 = call { i32, i32 } %v1.callee(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %v1.depth, i16 signext 255, i1 zeroext -1, ptr %flat.global, ptr addrspace(1) %own.global, i8 signext -128)
  br label %b2

b2:
  ret void
}

define internal { i32, i32 } @f1(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i16 signext %a0, i1 zeroext %a1, ptr %a2, ptr addrspace(1) %a3, i8 signext %a4) noinline {
b0:
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %v1.i = and i32 %group, 255
  %v1.j = add nsw i32 %v1.i, 234
  %v1.k = zext i32 %v1.j to i64
  %v1.p = getelementptr [8 x i8], ptr addrspace(1) %in, i64 %v1.k
  %v1 = load <2 x i32>, ptr addrspace(1) %v1.p, align 8
  %v2.a = add <2 x i32> <i32 2147483647, i32 -1048576>, splat (i32 1)
  %v2.z = icmp ule <2 x i32> %v2.a, splat (i32 1)
  %v2.d = select <2 x i1> %v2.z, <2 x i32> splat (i32 1), <2 x i32> <i32 2147483647, i32 -1048576>
  %v2 = sdiv <2 x i32> %v1, %v2.d
  br label %b1

b1:
  %v3 = extractelement <2 x i32> %v2, i32 0
  %v4.a = mul i32 1, 31
  %v4 = add i32 %v4.a, %v3
  %result0 = insertvalue { i32, i32 } poison, i32 %v4, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 65535, 1
  ret { i32, i32 } %result1
}

define { i32, i32 } @f0(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters, i32 %depth, i16 signext %a0, i1 zeroext %a1, ptr %a2, ptr addrspace(1) %a3, i8 signext %a4) noinline {
b0:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %b1

b1:
  %result0 = insertvalue { i32, i32 } poison, i32 1, 0
  %result1 = insertvalue { i32, i32 } %result0, i32 %tid, 1
  ret { i32, i32 } %result1
}
