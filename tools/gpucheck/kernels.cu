// The kernels that gpucheck times. Each writes its first argument; kernels.go has their launches.
// Blocks have 256 threads: in a row, or 16 by 16.
#include <__clang_cuda_builtin_vars.h>

#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE static inline __attribute__((device))
#define SHARED __attribute__((shared, aligned(16)))
#define IN const *__restrict__
#define OUT *__restrict__

typedef unsigned u32;
typedef unsigned long long u64;
typedef float float4 __attribute__((ext_vector_type(4)));
typedef u32 uint4 __attribute__((ext_vector_type(4)));

DEVICE int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
DEVICE int stride() { return gridDim.x * blockDim.x; }
DEVICE void add(u32 *p, u32 x) { __atomic_fetch_add(p, x, __ATOMIC_RELAXED); }

KERNEL saxpy(float OUT y, float IN x, float a, int n) {
  if (int i = id(); i < n) y[i] += a * x[i];
}

KERNEL stencil(float OUT out, float IN in, int n) {
  int x = id(), y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (x + dx >= 0 && x + dx < n && y + dy >= 0 && y + dy < n) sum += in[(y + dy) * n + x + dx] * (dx || dy ? 0.1f : 0.2f);
  out[y * n + x] = sum;
}

KERNEL transpose(float OUT out, float IN in, int n) {
  SHARED float tile[32][33];
  int t = threadIdx.y * 16 + threadIdx.x, x = t % 32;
  for (int y = t / 32; y < 32; y += 8) tile[y][x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
  __syncthreads();
  for (int y = t / 32; y < 32; y += 8) out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + x] = tile[x][y];
}

KERNEL sgemm(float OUT c, float IN a, float IN b, int n) {
  SHARED float left[16][64], right[16][64];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 64, column = blockIdx.x * 64;
  float sum[4][4] = {};
  for (int k0 = 0; k0 < n; k0 += 16) {
    for (int i = 0; i < 4; i++) {
      left[tx][ty + 16 * i] = a[(row + ty + 16 * i) * n + k0 + tx];
      right[ty][tx + 16 * i] = b[(k0 + ty) * n + column + tx + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sum[i][j] += left[k][4 * ty + i] * right[k][4 * tx + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(row + 4 * ty + i) * n + column + 4 * tx + j] = sum[i][j];
}

// A product of halves on the tensor cores, in inline PTX. Each warp makes 16 rows of 32 columns.
KERNEL hgemm(float OUT c, short IN a, short IN b, int n) {
  SHARED short left[64][40], right[32][72];
  auto address = [](short *p) { return (u32)(u64)(__attribute__((address_space(3))) short *)p; };
  int t = threadIdx.y * 16 + threadIdx.x, lane = t % 32, down = t / 64 * 16, across = t / 32 % 2 * 32;
  int row = blockIdx.y * 64, column = blockIdx.x * 64;
  float sum[4][4] = {};
  for (int k0 = 0; k0 < n; k0 += 32) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.cg.shared.global [%2], [%3], 16; cp.async.wait_all;"
                 :: "r"(address(&left[t / 4][t % 4 * 8])), "l"(&a[(row + t / 4) * n + k0 + t % 4 * 8]),
                    "r"(address(&right[t / 8][t % 8 * 8])), "l"(&b[(k0 + t / 8) * n + column + t % 8 * 8]) : "memory");
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      u32 x[4], y[2];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(address(&left[down + lane % 16][k + lane / 16 * 8])));
      for (int j = 0; j < 4; j++) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                     : "=r"(y[0]), "=r"(y[1]) : "r"(address(&right[k + lane % 16][across + 8 * j])));
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(sum[j][0]), "+f"(sum[j][1]), "+f"(sum[j][2]), "+f"(sum[j][3])
                     : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
      }
    }
    __syncthreads();
  }
  for (int j = 0; j < 4; j++)
    for (int i = 0; i < 4; i++) c[(row + down + lane / 4 + i / 2 * 8) * n + column + across + 8 * j + lane % 4 * 2 + i % 2] = sum[j][i];
}

KERNEL reduce(u32 OUT total, u32 IN in, int n) {
  u32 sum = 0;
  for (int i = id(); i < n; i += stride()) sum += in[i];
  for (int step = 16; step > 0; step /= 2) sum += __nvvm_shfl_sync_down_i32(~0u, sum, step, 31);
  if (threadIdx.x % 32 == 0) add(total, sum);
}

KERNEL scan(u32 OUT out, u32 IN in) {
  SHARED u32 totals[8];
  u32 x = in[id()], lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int step = 1; step < 32; step *= 2)
    if (u32 below = __nvvm_shfl_sync_up_i32(~0u, x, step, 0); lane >= step) x += below;
  if (lane == 31) totals[warp] = x;
  __syncthreads();
  for (int w = 0; w < warp; w++) x += totals[w];
  out[id()] = x;
}

KERNEL histogram(u32 OUT bins, u32 IN in, int n) {
  SHARED u32 own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = id(); i < n; i += stride())
    for (int shift = 0; shift < 24; shift += 8) add(&own[in[i] >> shift & 255], 1);
  __syncthreads();
  add(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL bitonic(u32 OUT out, u32 IN in) {
  SHARED u32 keys[256];
  u32 t = threadIdx.x;
  keys[t] = in[id()];
  for (u32 size = 2; size <= 256; size *= 2)
    for (u32 step = size / 2; step > 0; step /= 2) {
      __syncthreads();
      if (t & step) continue;
      if (u32 x = keys[t], y = keys[t ^ step]; (x > y) == !(t & size)) keys[t] = y, keys[t ^ step] = x;
    }
  __syncthreads();
  out[id()] = keys[t];
}

// The keys are in no order, but the path that a search takes is still determined.
KERNEL search(u32 OUT out, u32 IN keys, int n) {
  u32 wanted = keys[id()];
  int low = 0, high = n;
  while (low < high)
    if (int middle = low + (high - low) / 2; keys[middle] < wanted) low = middle + 1;
    else high = middle;
  out[id()] = low;
}

KERNEL spmv(float OUT y, int IN lengths, int IN columns, float IN values, float IN x) {
  float sum = 0;
  for (int k = 0; k < lengths[id()]; k++) sum += values[k * stride() + id()] * x[columns[k * stride() + id()]];
  y[id()] = sum;
}

template <class F> DEVICE float acrossBlock(float x, F combine) {
  SHARED float partial[8];
  for (int step = 16; step > 0; step /= 2) x = combine(x, __nvvm_shfl_sync_bfly_f32(~0u, x, step, 31));
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = x;
  __syncthreads();
  x = partial[0];
  for (int w = 1; w < 8; w++) x = combine(x, partial[w]);
  return x;
}

KERNEL softmax(float OUT out, float IN in, int n) {
  in += blockIdx.x * n, out += blockIdx.x * n;
  float most = -__builtin_inff(), sum = 0;
  for (int i = threadIdx.x; i < n; i += 256) most = __builtin_fmaxf(most, in[i]);
  most = acrossBlock(most, [](float x, float y) { return __builtin_fmaxf(x, y); });
  for (int i = threadIdx.x; i < n; i += 256) sum += __nvvm_ex2_approx_f(in[i] - most);
  sum = acrossBlock(sum, [](float x, float y) { return x + y; });
  for (int i = threadIdx.x; i < n; i += 256) out[i] = __nvvm_ex2_approx_f(in[i] - most) / sum;
}

KERNEL nbody(float4 OUT forces, float4 IN bodies, int n) {
  SHARED float4 tile[256];
  float4 own = bodies[id()], force = 0;
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; j++) {
      float4 d = tile[j] - own;
      float inverse = __nvvm_rsqrt_approx_ftz_f(d.x * d.x + d.y * d.y + d.z * d.z + 0.1f);
      force.xyz += d.xyz * (tile[j].w * inverse * inverse * inverse);
    }
    __syncthreads();
  }
  forces[id()] = force;
}

KERNEL collatz(u32 OUT out) {
  u32 steps = 0;
  for (u64 x = id() + 1; x != 1; steps++) x = x % 2 ? 3 * x + 1 : x / 2;
  out[id()] = steps;
}

// The block function of RFC 8439.
KERNEL chacha(uint4 OUT out, u32 IN key) {
  u32 x[16];
  for (int i = 0; i < 16; i++) x[i] = key[i] + (i == 12 ? id() : 0);
  auto mix = [&](int a, int b, int d, int n) { x[a] += x[b], x[d] = __builtin_rotateleft32(x[d] ^ x[a], n); };
  auto quarter = [&](int a, int b, int c, int d) { mix(a, b, d, 16), mix(c, d, b, 12), mix(a, b, d, 8), mix(c, d, b, 7); };
  for (int round = 0; round < 10; round++) {
    quarter(0, 4, 8, 12), quarter(1, 5, 9, 13), quarter(2, 6, 10, 14), quarter(3, 7, 11, 15);
    quarter(0, 5, 10, 15), quarter(1, 6, 11, 12), quarter(2, 7, 8, 13), quarter(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++) x[i] += key[i];
  for (int i = 0; i < 4; i++) out[i * stride() + id()] = uint4{x[4 * i], x[4 * i + 1], x[4 * i + 2], x[4 * i + 3]};
}

KERNEL simpson(float OUT out, float IN ends, int steps) {
  auto f = [](double x) { return __builtin_sqrt(1 + x * x) / (2 + x); };
  double h = ends[id()] / (double)steps, sum = 0;
  for (int i = 0; i < steps; i++) sum += f(i * h) + 4 * f((i + 0.5) * h) + f((i + 1) * h);
  out[id()] = sum * h / 6;
}
