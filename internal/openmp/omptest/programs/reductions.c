// Reductions in teams of every size, and across teams.
#include "check.h"

TEST(in_parts, 7) {
#pragma omp target map(out[:SCRATCH])
  for (int n = 1; n < 128; n = 2 * n + 1) {
    int count = 0, size = 0;
    unsigned char bits = 0;
    double top = -1;
#pragma omp parallel num_threads(n) reduction(+ : count) reduction(| : bits) reduction(max : top)
    {
      count += 1 + omp_get_thread_num();
      bits |= 1 << omp_get_thread_num() % 8;
      top = omp_get_thread_num();
#pragma omp master
      size = omp_get_num_threads();
    }
    CHECK(count == size * (size + 1) / 2 && top == size - 1 && bits == (size < 8 ? (1 << size) - 1 : 255));
    out[1]++;
  }
}

static int triangle(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i <= n; i++)
    sum += i;
  return sum;
}

TEST(nested, 1330) {
#pragma omp target parallel for reduction(+ : out[1]) map(out[:SCRATCH])
  for (int i = 0; i < 20; i++)
    out[1] += triangle(i);
}

TEST(across_generic_teams, 1330) {
#pragma omp target teams distribute reduction(+ : out[1]) map(out[:SCRATCH])
  for (int i = 0; i < 20; i++)
    out[1] += triangle(i);
}

TEST(array_section, 4950) {
#pragma omp target parallel for reduction(+ : out[1 : 3]) map(out[:SCRATCH])
  for (unsigned long i = 0; i < 300; i++)
    out[1 + i / 100] += i;
}

TEST(across_spmd_teams, 499500) {
#pragma omp target teams distribute parallel for reduction(+ : out[1]) map(out[:SCRATCH])
  for (int i = 0; i < 1000; i++)
    out[1] += i;
}
