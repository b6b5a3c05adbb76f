// The squared norms of ragged rows, written so that explain has much to say.
__kernel void norms(__global float *sums, __global const float *rows,
                    __global const int *lengths, int width) {
  __local float partial[64][32];
  int lane = __builtin_amdgcn_workitem_id_x();
  int row = __builtin_amdgcn_workgroup_id_x() * 64 + lane;
  for (int k = 0; k < 4; k++)
    partial[lane][k] = 0;
  for (int i = 0; i < lengths[row]; i++) {
    float x = rows[row * width + i];
    partial[lane][i % 4] += x * x;
  }
  float sum = 0;
  for (int k = 0; k < 4; k++)
    sum += partial[lane][k];
  sums[row] = sum;
}
