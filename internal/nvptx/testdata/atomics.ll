; PTX does not make a vector's access atomic as a whole.
; want ld.acquire.sys.global.b64
; want st.release.sys.global.b64
; unwanted .v2
define ptx_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %group = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %o = getelementptr [128 x i64], ptr addrspace(1) %out, i32 %group, i32 %id
  %pair = load atomic <2 x i32>, ptr addrspace(1) %o acquire, align 8
  %sum = add <2 x i32> %pair, <i32 1, i32 2>
  %four = bitcast <2 x i32> %sum to <4 x i16>
  store atomic <4 x i16> %four, ptr addrspace(1) %o release, align 8
  ret void
}
