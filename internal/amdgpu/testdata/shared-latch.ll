; The block that goes round an outer loop is inside an inner one, which lanes leave in different iterations and by
; two exits. The outer header's phis, one uniform and one a mask, must have what each lane gave when it left.
; chips: all
; runs
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %outer
outer:
  %again = phi i32 [ 3, %entry ], [ 1000, %step ]
  %odd = phi i1 [ false, %entry ], [ %isOdd, %step ]
  %count = phi i32 [ 0, %entry ], [ %next, %step ]
  %sum = phi i32 [ 0, %entry ], [ %more, %step ]
  %bonus = select i1 %odd, i32 %again, i32 7
  %scaled = mul i32 %bonus, %again
  %more = add i32 %sum, %scaled
  br label %inner
inner:
  %i = phi i32 [ %count, %outer ], [ %next, %step ]
  %next = add i32 %i, 1
  %within = icmp ult i32 %next, 6
  br i1 %within, label %step, label %exit
step:
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %seen = load volatile i32, ptr addrspace(1) %p
  %mixed = xor i32 %seen, %next
  %bit = and i32 %mixed, 4
  %isOdd = icmp ne i32 %bit, 0
  %turn = add i32 %id, %next
  %phase = and i32 %turn, 7
  %stay = icmp ne i32 %phase, 0
  br i1 %stay, label %inner, label %outer
exit:
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %more, ptr addrspace(1) %q
  ret void
}
