// A local of a `declare target` function escapes into a parallel region.
// The function is reached from a generic kernel and from an SPMD kernel.
#include <stdio.h>
#ifndef N
#define N 256
#endif

#pragma omp declare target
int baz(int f, double *a) {
#pragma omp parallel
  {
#pragma omp master
    f += 2 + (int)*a;
  }
  return f;
}
#pragma omp end declare target

int main(void) {
  double a[N];
  int out[N], one = 0;
  for (int i = 0; i < N; i++)
    a[i] = 3 * i;

#pragma omp target map(to : a) map(from : one)
  one = baz(40, &a[5]);

#pragma omp target teams distribute parallel for num_teams(2) thread_limit(128) map(to : a) map(from : out)
  for (int i = 0; i < N; i++)
    out[i] = baz(i, &a[i]);

  unsigned sum = one, want = 57;
  for (int i = 0; i < N; i++) {
    sum = sum * 31 + out[i];
    want = want * 31 + 4 * i + 2;
  }
  printf("escape %u\n", sum);
  return sum != want;
}
