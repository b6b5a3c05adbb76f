; What loops.ll needs for each width of counter.

define internal i32 @omp.widen_i32(i32 %x) alwaysinline {
  ret i32 %x
}

define internal i64 @omp.widen_i64(i32 %x) alwaysinline {
  %wide = zext i32 %x to i64
  ret i64 %wide
}

define internal i64 @omp.to_i64_i32(i32 %x) alwaysinline {
  %wide = zext i32 %x to i64
  ret i64 %wide
}

define internal i64 @omp.to_i64_i64(i64 %x) alwaysinline {
  ret i64 %x
}

define internal i32 @omp.from_i64_i32(i64 %x) alwaysinline {
  %narrow = trunc i64 %x to i32
  ret i32 %narrow
}

define internal i64 @omp.from_i64_i64(i64 %x) alwaysinline {
  ret i64 %x
}

define internal i32 @omp.product_up_to_i32(i32 %x, i32 %y, i32 %limit) alwaysinline {
  %both = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %product = extractvalue { i32, i1 } %both, 0
  %overflows = extractvalue { i32, i1 } %both, 1
  %least = call i32 @llvm.umin.i32(i32 %product, i32 %limit)
  %result = select i1 %overflows, i32 %limit, i32 %least
  ret i32 %result
}

define internal i64 @omp.product_up_to_i64(i64 %x, i64 %y, i64 %limit) alwaysinline {
  %both = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %x, i64 %y)
  %product = extractvalue { i64, i1 } %both, 0
  %overflows = extractvalue { i64, i1 } %both, 1
  %least = call i64 @llvm.umin.i64(i64 %product, i64 %limit)
  %result = select i1 %overflows, i64 %limit, i64 %least
  ret i64 %result
}
