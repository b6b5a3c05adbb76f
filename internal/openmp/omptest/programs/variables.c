// Globalized variables in each of their homes.
#include "check.h"

// Thread i reads a local of its neighbour, so no alloca may stand in.
static void trade(long *out, int depth) {
  int me = omp_get_thread_num(), next = (me + 1) % omp_get_num_threads();
  int mine = 100 * depth + me;
  ((int **)out)[8 + me] = &mine;
#pragma omp barrier
  int *theirs = ((int **)out)[8 + next];
#pragma omp barrier
  if (depth > 0)
    trade(out, depth - 1);
  CHECK(*theirs == 100 * depth + next);
#pragma omp barrier
#pragma omp master
  out[1]++;
}

// Deep enough for the records to go from shared memory to the pool.
TEST(traded_in_spmd, 40) {
#pragma omp target parallel map(out[:SCRATCH])
  trade(out, 39);
}

TEST(traded_in_generic, 4) {
#pragma omp target map(out[:SCRATCH])
  {
    trade(out, 0);
#pragma omp parallel
    trade(out, 2);
  }
}

static long fixed(long *out, int seed) {
  _Alignas(64) int aligned = seed;
  char odd[3] = {1, 2, 3};
  long wide = seed;
  ((void *volatile *)out)[8 + omp_get_thread_num()] = &aligned;
  CHECK(((volatile long *)out)[8 + omp_get_thread_num()] % 64 == 0);
#pragma omp parallel num_threads(2)
#pragma omp master
  wide += aligned + odd[seed % 3];
  return wide;
}

TEST(fixed_records, 10100) {
#pragma omp target map(out[:SCRATCH])
  {
    add(out, fixed(out, 0));
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
      add(out, fixed(out, i));
  }
}

// Each lane takes its own path through a tree of calls, with a record too large for one word of the pool's map.
static int branch(int n) {
  int big[80];
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 80; i += 79)
    big[i] = n + i;
  int below = n < 2 ? n : n % 2 ? branch(n / 2) + 1 : branch(n / 2 - 1) + branch(1) - 1 + n;
  return below + big[79] - big[0] - 79;
}

TEST(divergent_recursion, 1090) {
#pragma omp target map(out[:SCRATCH])
  {
    add(out, branch(5));
#pragma omp parallel for
    for (int i = 0; i < 48; i++)
      add(out, branch(i));
  }
}

TEST(too_large_for_a_slot, 4999) {
#pragma omp target map(out[:SCRATCH])
  {
    int huge[5000];
#pragma omp parallel for
    for (int i = 0; i < 5000; i += 4999)
      huge[i] = i;
    out[1] = huge[0] + huge[4999];
  }
}

#ifndef __NVPTX__ // clang has no arrays of variable length there
static int variable_length(int n) {
  int a[n], sum = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

TEST(sizes_at_run_time, 15610) {
#pragma omp target map(out[:SCRATCH])
  {
    add(out, variable_length(100));
#pragma omp parallel for
    for (int i = 1; i <= 40; i++)
      add(out, variable_length(i));
  }
}
#endif
