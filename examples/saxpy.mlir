// y = a*x + y in MLIR's gpu dialect, in blocks of 64.
gpu.module @kernels {
  gpu.func @saxpy(%a: f32, %x: memref<4xf32>, %y: memref<4xf32>, %n: i32) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %block = gpu.block_id x
    %size = arith.constant 64 : index
    %thread = gpu.thread_id x
    %first = arith.muli %block, %size : index
    %i = arith.addi %first, %thread : index
    %end = arith.index_cast %n : i32 to index
    %inside = arith.cmpi ult, %i, %end : index
    scf.if %inside {
      %xi = memref.load %x[%i] : memref<4xf32>
      %yi = memref.load %y[%i] : memref<4xf32>
      %ax = arith.mulf %a, %xi : f32
      %sum = arith.addf %ax, %yi : f32
      memref.store %sum, %y[%i] : memref<4xf32>
    }
    gpu.return
  }
}
