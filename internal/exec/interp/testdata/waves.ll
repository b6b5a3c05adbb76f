target triple = "amdgcn-amd-amdhsa"

@flag = internal addrspace(3) global i32 poison
@dynamic = external addrspace(3) global [0 x i32], align 4

define i32 @id() {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %i
}

define void @put(ptr addrspace(1) %out, i32 %x) {
  %i = call i32 @id()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %x, ptr addrspace(1) %p
  ret void
}

define i32 @active() convergent {
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %mask)
  %short = trunc i64 %n to i32
  ret i32 %short
}

; The join is written before the arms, and lanes still meet there.
; diamond on 64 gives 6400 + (16 + 32*min(i%4, 1))
define amdgpu_kernel void @diamond(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %low = and i32 %i, 3
  switch i32 %low, label %rest [ i32 0, label %first ]
join:
  %inside = phi i32 [ %a, %first ], [ %b, %rest ]
  %all = call i32 @active()
  %scaled = mul i32 %all, 100
  %x = add i32 %scaled, %inside
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
first:
  %a = call i32 @active()
  br label %join
rest:
  %b = call i32 @active()
  br label %join
}

; Lanes that go round by different edges meet in each iteration, and all meet after the loop.
; loop on 40 gives 4000 + 40 - i
define amdgpu_kernel void @loop(ptr addrspace(1) %out) {
entry:
  %i = call i32 @id()
  %odd = trunc i32 %i to i1
  br label %head
head:
  %n = phi i32 [ 0, %entry ], [ %next, %choose ], [ %next, %long ]
  %next = add i32 %n, 1
  %inside = call i32 @active()
  %done = icmp eq i32 %n, %i
  br i1 %done, label %exit, label %choose
choose:
  br i1 %odd, label %head, label %long
long:
  br label %head
exit:
  %all = call i32 @active()
  %scaled = mul i32 %all, 100
  %x = add i32 %scaled, %inside
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

; Phis that exchange their values, in a cycle with two entries.
; irreducible on 8 gives 1 + (i + 1)/2%2
define amdgpu_kernel void @irreducible(ptr addrspace(1) %out) {
entry:
  %i = call i32 @id()
  %odd = trunc i32 %i to i1
  br i1 %odd, label %b, label %a
a:
  %n = phi i32 [ %i, %entry ], [ %less, %b ]
  %x = phi i32 [ 1, %entry ], [ %v, %b ]
  %y = phi i32 [ 2, %entry ], [ %u, %b ]
  %done = icmp sle i32 %n, 0
  br i1 %done, label %exit, label %b
b:
  %m = phi i32 [ %i, %entry ], [ %n, %a ]
  %u = phi i32 [ 1, %entry ], [ %x, %a ]
  %v = phi i32 [ 2, %entry ], [ %y, %a ]
  %less = sub i32 %m, 2
  br label %a
exit:
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

; barrier on 100 gives 99 - i
define amdgpu_kernel void @barrier(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %mine = getelementptr i32, ptr addrspace(3) @dynamic, i32 %i
  store i32 %i, ptr addrspace(3) %mine
  store i32 -1, ptr addrspace(3) @flag
  call void @llvm.amdgcn.s.barrier()
  %other = sub i32 99, %i
  %theirs = getelementptr i32, ptr addrspace(3) @dynamic, i32 %other
  %x = load i32, ptr addrspace(3) %theirs
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

; The first wave spins until the second has run.
; spin on 65 gives 7
define amdgpu_kernel void @spin(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %flag = getelementptr i32, ptr addrspace(1) %out, i32 64
  %last = icmp eq i32 %i, 64
  br i1 %last, label %exit, label %wait
wait:
  %x = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %set = icmp ne i32 %x, 0
  br i1 %set, label %exit, label %wait
exit:
  call void @put(ptr addrspace(1) %out, i32 7)
  ret void
}

; permute on 64 gives (i^1) + (i+3)%64<<8 + (i+61)%64<<16 + 5<<24
define amdgpu_kernel void @permute(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %lane = add i32 %i, 3
  %address = shl i32 %lane, 2
  %a = call i32 @llvm.amdgcn.ds.swizzle(i32 %i, i32 1055)
  %b = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %i)
  %c = call i32 @llvm.amdgcn.ds.permute(i32 %address, i32 %i)
  %d = call i32 @llvm.amdgcn.readlane.i32(i32 %i, i32 5)
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  %bytes = trunc <4 x i32> %v3 to <4 x i8>
  %x = bitcast <4 x i8> %bytes to i32
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

; Lane 15 is not in the launch, but it adds up what the lanes below it hold.
; whole_wave on 14 gives 13 + 100
define amdgpu_kernel void @whole_wave(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %i, i32 100)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 274, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %left
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %sum, i32 15)
  %x = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %last)
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

define i32 @triangle(i32 %n) {
  %slot = alloca i32, addrspace(5)
  store i32 %n, ptr addrspace(5) %slot
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %base, label %step
base:
  ret i32 0
step:
  %less = sub i32 %n, 1
  %rest = call i32 @triangle(i32 %less)
  %own = load i32, ptr addrspace(5) %slot
  %sum = add i32 %own, %rest
  ret i32 %sum
}

define i32 @negate(i32 %n) {
  %x = sub i32 0, %n
  ret i32 %x
}

@table = addrspace(4) constant [2 x ptr] [ptr @triangle, ptr @negate]

; calls on 70 gives (1 - i%2)*i*(i+1)/2 - i%2*i
define amdgpu_kernel void @calls(ptr addrspace(1) %out) {
  %i = call i32 @id()
  %odd = and i32 %i, 1
  %entry = getelementptr ptr, ptr addrspace(4) @table, i32 %odd
  %f = load ptr, ptr addrspace(4) %entry
  %x = call i32 %f(i32 %i)
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}
