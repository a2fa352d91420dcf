/* The little of CUDA that src/cuda uses, on the CPU, so that its logic is tested without a GPU.
 *
 * A kernel runs on a small grid of real threads with real barriers, so ThreadSanitizer sees its races. A stream does
 * its work only when it is waited for, and new memory holds junk. A warp has one lane, and CUB is not involved. */
#ifndef UK_TESTS_EMULATOR_CUDA_RUNTIME_H
#define UK_TESTS_EMULATOR_CUDA_RUNTIME_H

#include <cstddef>
#include <functional>

/* NOLINTBEGIN(bugprone-reserved-identifier): CUDA chooses these names. */
#define __host__
#define __device__
#define __global__
#define __launch_bounds__(threads)
void __syncthreads();
/* NOLINTEND(bugprone-reserved-identifier) */

constexpr int CUDART_VERSION = 13000;

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorNotSupported,
  cudaErrorUnknown
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaDeviceAttr { cudaDevAttrCooperativeLaunch, cudaDevAttrMultiProcessorCount };
enum { cudaStreamNonBlocking = 1 };
using cudaStream_t = struct EmulatedStream *;

struct dim3 {
  unsigned x;
  constexpr explicit dim3(unsigned size = 1) : x(size) {}
};
inline thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 1;

cudaError_t cudaGetLastError();
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
cudaError_t cudaMalloc(void **block, size_t size);
cudaError_t cudaMallocHost(void **block, size_t size);
cudaError_t cudaFree(void *block);
cudaError_t cudaFreeHost(void *block);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void *block, int value, size_t size, cudaStream_t stream);

cudaError_t emulate_launch(const std::function<void()> &kernel, dim3 grid, bool cooperative, cudaStream_t stream);
void emulate_grid_barrier();

template <typename Argument>
cudaError_t cudaLaunchKernel(void (*kernel)(Argument), dim3 grid, dim3, void **arguments, size_t, cudaStream_t stream,
                             bool cooperative = false) {
  Argument argument = *static_cast<Argument *>(arguments[0]);
  return emulate_launch([=] { kernel(argument); }, grid, cooperative, stream);
}

template <typename Argument>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Argument), dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream, true);
}

/* As on a GPU, these order no other access. */
template <typename Type> Type atomicAdd(Type *place, Type value) {
  return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}

inline unsigned atomicSub(unsigned *place, unsigned value) { return atomicAdd(place, -value); }

template <typename Order> void replace_atomically(unsigned *place, unsigned value, Order better) {
  unsigned seen = atomicAdd(place, 0U);
  while (better(value, seen) &&
         !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

inline void atomicMin(unsigned *place, unsigned value) { replace_atomically(place, value, std::less<>()); }
inline void atomicMax(unsigned *place, unsigned value) { replace_atomically(place, value, std::greater<>()); }

#endif
