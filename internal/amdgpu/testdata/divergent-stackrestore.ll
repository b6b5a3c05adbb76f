; The lanes that leave the scope of an array first must not free it for those that still use it. Yet the last to
; leave must, or the loop runs out of stack.
; chips: all
; runs
define internal void @scribble() noinline {
  %junk = alloca [4 x i32], addrspace(5)
  store volatile [4 x i32] zeroinitializer, ptr addrspace(5) %junk
  ret void
}

define internal i32 @scopes(i32 %id, i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca [256 x i32], i32 %n, addrspace(5)
  %own = add i32 %id, %i
  store volatile i32 %own, ptr addrspace(5) %array
  %isOdd = trunc i32 %own to i1
  br i1 %isOdd, label %odd, label %even
odd:
  call void @scribble()
  %x = load volatile i32, ptr addrspace(5) %array
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %latch
even:
  call void @scribble()
  %y = load volatile i32, ptr addrspace(5) %array
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  call void @scribble()
  br label %latch
latch:
  %z = phi i32 [ %x, %odd ], [ %y, %even ]
  %more = add i32 %sum, %z
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 40
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}

; Each lane restores a pointer of its own, from the iteration in which it left.
define internal i32 @levels(i32 %id, i32 %n) noinline {
entry:
  %first = alloca i32, i32 %n, addrspace(5)
  %last = and i32 %id, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %kept = phi ptr addrspace(5) [ %first, %entry ], [ %cell, %loop ]
  store volatile i32 %id, ptr addrspace(5) %kept
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %cell = alloca i32, i32 %n, addrspace(5)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %last
  br i1 %again, label %loop, label %done
done:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  call void @scribble()
  %x = load volatile i32, ptr addrspace(5) %kept
  ret i32 %x
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %positive) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %n = call i32 @llvm.umin.i32(i32 %positive, i32 1)
  %x = call i32 @scopes(i32 %id, i32 %n)
  %y = call i32 @levels(i32 %id, i32 %n)
  %p = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %x, ptr addrspace(1) %p
  store i32 %y, ptr addrspace(1) %q
  ret void
}
