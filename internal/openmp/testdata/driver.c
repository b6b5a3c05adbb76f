// A stand-in for the CUDA driver, with one sm_80 card. It runs no kernel, and prints what libomptarget passes.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUCCEEDS(name) int name() { return 0; }
#define GIVES(name, type, value) int name(type *result) { *result = (type)(value); return 0; }

SUCCEEDS(cuInit) SUCCEEDS(cuCtxSetCurrent) SUCCEEDS(cuCtxSetLimit) SUCCEEDS(cuCtxEnablePeerAccess)
SUCCEEDS(cuDeviceCanAccessPeer) SUCCEEDS(cuDeviceGetName) SUCCEEDS(cuDeviceGetUuid) SUCCEEDS(cuDeviceTotalMem_v2)
SUCCEEDS(cuDevicePrimaryCtxRelease_v2) SUCCEEDS(cuDevicePrimaryCtxSetFlags_v2) SUCCEEDS(cuDevicePrimaryCtxGetState)
SUCCEEDS(cuEventDestroy) SUCCEEDS(cuEventQuery) SUCCEEDS(cuEventRecord) SUCCEEDS(cuEventSynchronize)
SUCCEEDS(cuFuncSetAttribute) SUCCEEDS(cuGetErrorString) SUCCEEDS(cuLaunchHostFunc) SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuMemFree_v2) SUCCEEDS(cuMemFreeAsync) SUCCEEDS(cuMemFreeHost) SUCCEEDS(cuMemAllocAsync)
SUCCEEDS(cuMemAllocHost_v2) SUCCEEDS(cuMemAllocManaged) SUCCEEDS(cuMemcpyDtoDAsync_v2) SUCCEEDS(cuMemcpyPeerAsync)
SUCCEEDS(cuMemsetD8Async) SUCCEEDS(cuMemsetD16Async) SUCCEEDS(cuMemsetD32Async) SUCCEEDS(cuMemsetD2D8Async)
SUCCEEDS(cuMemsetD2D16Async) SUCCEEDS(cuMemsetD2D32Async) SUCCEEDS(cuOccupancyMaxPotentialBlockSize)
SUCCEEDS(cuStreamAddCallback) SUCCEEDS(cuStreamDestroy_v2) SUCCEEDS(cuStreamQuery) SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuStreamWaitEvent) SUCCEEDS(cuMemAddressReserve) SUCCEEDS(cuMemAddressFree) SUCCEEDS(cuMemMap)
SUCCEEDS(cuMemUnmap) SUCCEEDS(cuMemCreate) SUCCEEDS(cuMemRelease) SUCCEEDS(cuMemSetAccess) SUCCEEDS(cuMemGetInfo)
SUCCEEDS(cuMemGetAllocationGranularity)

GIVES(cuDeviceGetCount, int, 1) GIVES(cuDeviceGet, int, 0) GIVES(cuCtxGetDevice, int, 0)
GIVES(cuDriverGetVersion, int, 12040) GIVES(cuFuncGetAttribute, int, 1024) GIVES(cuCtxGetLimit, size_t, 1024)
GIVES(cuDevicePrimaryCtxRetain, void *, 8) GIVES(cuModuleLoadDataEx, void *, 8) GIVES(cuModuleGetFunction, void *, 8)
GIVES(cuStreamCreate, void *, 8) GIVES(cuEventCreate, void *, 8)

int cuFuncGetParamInfo() { return 1; }

int cuDeviceGetAttribute(int *value, int attribute) {
  enum { gridWidth = 5, warpSize = 10, major = 75, minor = 76 };
  *value = attribute == gridWidth ? 65535 : attribute == warpSize ? 32 : attribute == major ? 8 : attribute == minor ? 0 : 1024;
  return 0;
}

int cuMemAlloc_v2(void **address, size_t bytes) {
  *address = memset(malloc(bytes), 0x55, bytes);
  return 0;
}

static int copy(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  return 0;
}

int cuMemcpyHtoD_v2() __attribute__((alias("copy"))), cuMemcpyHtoDAsync_v2() __attribute__((alias("copy")));
int cuMemcpyDtoH_v2() __attribute__((alias("copy"))), cuMemcpyDtoHAsync_v2() __attribute__((alias("copy")));

static uint32_t device[48 / 4] = {-1, -1, -1};

int cuModuleGetGlobal_v2(void **address, size_t *bytes, void *module, const char *name) {
  *address = device, *bytes = sizeof device;
  return strcmp(name, "__omp_rtl_device_environment") ? 500 : 0;
}

int cuLaunchKernel(void *kernel, unsigned teams, unsigned y, unsigned z, unsigned threads, unsigned rows, unsigned planes,
                   unsigned shared, void *stream, void **parameters, void **extra) {
  struct { uint32_t counters[2]; char *buffer; } *launch = *(void **)(parameters ? parameters[0] : extra[1]);
  printf("device %u of %u, %u threads", device[2], device[1], threads);
  if ((uintptr_t)launch + 1 > 1)
    printf(", counters %u %u, buffer of %#x", launch->counters[0], launch->counters[1], launch->buffer[0]);
  printf("\n");
  return 0;
}
