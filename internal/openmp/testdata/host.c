#include <omp.h>

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) thread_limit(64)
  for (int i = 0; i < 100000; i++)
    sum += omp_get_device_num();
#pragma omp target teams thread_limit(64) map(tofrom : sum)
  {
    sum++;
#pragma omp parallel
    sum = 1;
  }
  return 0;
}
