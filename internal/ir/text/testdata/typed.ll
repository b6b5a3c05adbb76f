target triple = "amdgcn-amd-amdhsa"

@table = addrspace(1) global [4 x float] zeroinitializer

define float @walk(float addrspace(1)* nocapture %start, i32** %cell, i1 %again) #0 {
entry:
  %word = load i32*, i32** %cell, align 8
  store i32 0, i32* %word, align 4
  br label %loop

loop:                                             ; preds = %loop, %entry
  %p = phi float addrspace(1)* [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds float, float addrspace(1)* %p, i64 1
  %pair = bitcast float addrspace(1)* %next to <2 x float> addrspace(1)*
  store <2 x float> <float 1.000000e+00, float 1.000000e+00>, <2 x float> addrspace(1)* %pair, align 4
  br i1 %again, label %loop, label %exit

exit:                                             ; preds = %loop
  %x = load float, float addrspace(1)* getelementptr inbounds ([4 x float], [4 x float] addrspace(1)* @table, i64 0, i64 1), align 4
  ret float %x
}

attributes #0 = { nounwind argmemonly writeonly }
