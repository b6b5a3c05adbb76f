// y = a*x + y, as CUDA or as HIP. Without a toolkit's headers, it defines the little that it needs.
#ifndef __global__
#define __global__ __attribute__((global))
#endif

#ifdef __HIP__
#define THREAD (__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x())
#else
#include <__clang_cuda_builtin_vars.h>
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#endif

extern "C" __global__ void saxpy(float a, const float *x, float *y, unsigned n) {
  unsigned i = THREAD;
  if (i < n) y[i] = a * x[i] + y[i];
}
