// A test is a function with one target region. It starts with zeros in out, must leave out[0] so, and must
// leave the number after its name in out[1], however many teams and threads run it.
#include <omp.h>

#define TEST(name, sum) void name(long *out)
#define CHECK(condition) ((condition) ? 0 : (out[0] = __LINE__))
#define SCRATCH 4096

static inline void add(long *out, long x) {
#pragma omp atomic
  out[1] += x;
}
