; Rows are summed with all lanes on, in a divergent loop whose other side keeps values in the same registers.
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
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %kept = phi i32 [ %x, %entry ], [ %result, %join ]
  %a = mul i32 %kept, 3
  %b = xor i32 %kept, %tid
  %c = add i32 %kept, %i
  %bit = lshr i32 %tid, %i
  %odd = trunc i32 %bit to i1
  br i1 %odd, label %sum, label %other

sum:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %kept, i32 1000)
  %near = call i32 @llvm.amdgcn.update.dpp.i32(i32 77777, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %two = add i32 %filled, %near
  %scaled = mul i32 %two, %n
  %far = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %scaled, i32 274, i32 15, i32 15, i1 false)
  %four = add i32 %scaled, %far
  %row = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %four)
  %lane = call i32 @llvm.amdgcn.readlane.i32(i32 %four, i32 14)
  %total = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %lane)
  %both = xor i32 %row, %total
  %long = zext i32 %both to i64
  %filled.long = call i64 @llvm.amdgcn.set.inactive.i64(i64 %long, i64 -1)
  %moved = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 %filled.long, i32 27, i32 15, i32 15, i1 false)
  %carried = add i64 %moved, %filled.long
  %wide = call i64 @llvm.amdgcn.strict.wwm.i64(i64 %carried)
  %high = lshr i64 %wide, 7
  %short = trunc i64 %high to i32
  br label %join

other:
  %ab = mul i32 %a, %b
  %abc = sub i32 %ab, %c
  br label %join

join:
  %result = phi i32 [ %short, %sum ], [ %abc, %other ]
  %slot = getelementptr i32, ptr addrspace(1) %own, i32 %i
  store i32 %result, ptr addrspace(1) %slot
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done

done:
  ret void
}
