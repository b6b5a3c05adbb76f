// Every thread of a generic kernel's parallel region holds globalized locals
// of its own: a scalar and a struct, in divergent and recursive calls.
#include <stdio.h>
#ifndef N
#define N 256
#endif

#pragma omp declare target
struct pair { int lo; long hi; };

int walk(int depth, int seed) {
  int acc = seed;
  struct pair p = {depth, 2L * seed};
#pragma omp parallel
  {
#pragma omp master
    {
      acc += p.lo;
      p.hi += acc;
    }
  }
  if (depth > 0)
    acc += walk(depth - 1, seed + 1);
  return acc + (int)p.hi;
}
#pragma omp end declare target

static int model(int depth, int seed) {
  return 4 * seed + 2 * depth + (depth > 0 ? model(depth - 1, seed + 1) : 0);
}

int main(void) {
  int out[N], base = 0;
#pragma omp target teams num_teams(1) thread_limit(128) map(tofrom : base) map(from : out)
  {
    base = walk(1, 7);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      out[i] = i % 3 ? walk(i % 4, i) : -walk(0, base + i);
  }

  unsigned sum = 0, want = 0;
  for (int i = 0; i < N; i++) {
    sum = sum * 31 + out[i];
    want = want * 31 + (i % 3 ? model(i % 4, i) : -model(0, model(1, 7) + i));
  }
  printf("lanes %u\n", sum);
  return sum != want;
}
