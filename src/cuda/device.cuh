/* What the parts of the CUDA backend share. They use nothing of the C++ runtime library. */
#ifndef UK_CUDA_DEVICE_CUH
#define UK_CUDA_DEVICE_CUH

#include <cuda_runtime.h>
#include <stddef.h>
#include <stdint.h>

/* Returns from the calling function if a CUDA call fails. */
#define UK_CUDA_TRY(call)                                                                                              \
  do {                                                                                                                 \
    cudaError_t uk_cuda_result = (call);                                                                               \
    if (uk_cuda_result != cudaSuccess) return uk_cuda_result;                                                          \
  } while (0)

namespace uk {

/* Which range holds `position`: the last of `count` ascending `starts` that is not past it. starts[0] is 0. */
__host__ __device__ inline uint32_t range_of(const uint32_t *starts, uint32_t count, uint32_t position) {
  uint32_t low = 0;
  while (count > 1) {
    uint32_t half = count / 2;
    if (starts[low + half] <= position) low += half;
    count -= half;
  }
  return low;
}

} // namespace uk

#endif
