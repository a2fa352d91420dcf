/* Enough of CUDA for ONNX Runtime's provider to place a model's nodes on a machine with no GPU. It computes nothing. */
#include <stdlib.h>
#include <string.h>

#define ALLOCATOR(name)                                                                                                \
  int name(void **block, size_t size) { return posix_memalign(block, 256, size + 1); }
#define DEALLOCATOR(name)                                                                                              \
  int name(void *block) { return free(block), 0; }

ALLOCATOR(cudaMalloc)
ALLOCATOR(cudaMallocHost)
ALLOCATOR(cudaHostAlloc)
DEALLOCATOR(cudaFree)
DEALLOCATOR(cudaFreeHost)

int cudaMemGetInfo(size_t *available, size_t *total) { return *available = *total = (size_t)1 << 34, 0; }
int cudaGetDeviceCount(int *count) { return *count = 1, 0; }
int cudaGetDevice(int *device) { return *device = 0, 0; }
int cudnnCreate(void **handle) { return *handle = handle, 0; }
long cudnnGetVersion(void) { return 91002; }
const char *cudaGetErrorString(void) { return ""; }
const char *cudaGetErrorName(void) { return ""; }
const char *cudnnGetErrorString(void) { return ""; }

int cudaGetDeviceProperties_v2(int *properties) {
  enum { BYTES = 1032, WARP_SIZE = 77, MAX_THREADS_PER_BLOCK = 80, MAJOR = 90, MULTIPROCESSORS = 97 };
  memset(properties, 0, BYTES);
  properties[WARP_SIZE] = 32;
  properties[MAX_THREADS_PER_BLOCK] = 1024;
  properties[MAJOR] = 8;
  properties[MULTIPROCESSORS] = 108;
  return 0;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the name is that of the CUDA runtime. */
void *__cudaRegisterFatBinary(void) {
  static void *handle[4];
  return (void *)handle;
}
