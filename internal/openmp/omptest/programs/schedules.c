// Every schedule must run each iteration once, and tell the thread that ran the last.
#include "check.h"

#define PRAGMA(text) _Pragma(#text)
#define LOOP(type, count, ...)                  \
  PRAGMA(omp for lastprivate(last) __VA_ARGS__) \
  for (type i = 0; i < (count); i++)            \
    last = i, visit(out, i);                    \
  PRAGMA(omp single)                            \
  verify(out, count, last);

static void visit(long *out, long i) {
#pragma omp atomic
  out[8 + i]++;
}

static void verify(long *out, int count, long last) {
  CHECK(last == count - 1 && out[8 + count] == 0);
  for (int i = 0; i < count; i++) {
    CHECK(out[8 + i] == 1);
    out[8 + i] = 0;
  }
  out[1]++;
}

TEST(static_schedules, 7) {
#pragma omp target map(out[:SCRATCH])
  {
    long last = 0, n = out[2] + 201;
#pragma omp parallel
    {
      LOOP(int, n, schedule(static))
      LOOP(int, 3, schedule(static))
      LOOP(unsigned, 201, schedule(static, 7))
      LOOP(long, n, schedule(static, 1))
      LOOP(unsigned long, n, schedule(monotonic : static, 500))
      LOOP(int, 201, schedule(static, 0x7fffffff))
      LOOP(int, 201, schedule(simd : static, 3))
    }
  }
}

TEST(dynamic_schedules, 6) {
#pragma omp target map(out[:SCRATCH])
  {
    long last = 0, n = out[2] + 601;
#pragma omp parallel
    {
      LOOP(int, 201, schedule(dynamic))
      LOOP(unsigned, 201, schedule(dynamic, 7))
      LOOP(long, n, schedule(guided))
      LOOP(unsigned long, n, schedule(guided, 2))
      LOOP(int, 3, schedule(runtime))
      LOOP(int, 201, schedule(auto))
    }
  }
}

static void inner_loop(long *out, int weight) {
#pragma omp parallel for schedule(dynamic)
  for (int j = 0; j < 3; j++)
    add(out, weight);
}

TEST(nowait_and_nested, 19800) {
#pragma omp target parallel map(out[:SCRATCH])
  {
#pragma omp for schedule(dynamic, 2) nowait
    for (int i = 0; i < 100; i++)
      inner_loop(out, i);
#pragma omp for schedule(dynamic) nowait
    for (int i = 99; i >= 0; i--)
      add(out, i);
  }
}

TEST(in_order, 50) {
#pragma omp target parallel for ordered schedule(dynamic) map(out[:SCRATCH])
  for (int i = 0; i < 50; i++) {
#pragma omp ordered
    CHECK(out[1]++ == i);
  }
}

TEST(teams_chunked, 44850) {
#pragma omp target teams distribute parallel for dist_schedule(static, 70) schedule(static, 3) map(out[:SCRATCH])
  for (int i = 0; i < 300; i++)
    add(out, i);
}

TEST(teams_dynamic, 44850) {
#pragma omp target teams distribute parallel for dist_schedule(static) schedule(dynamic, 3) map(out[:SCRATCH])
  for (long i = 0; i < 300; i++)
    add(out, i);
}

TEST(teams_idle, 3) {
#pragma omp target teams distribute parallel for collapse(2) map(out[:SCRATCH])
  for (unsigned i = 0; i < 1; i++)
    for (unsigned j = 0; j < 2; j++)
      add(out, j + 1);
}
