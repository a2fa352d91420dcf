/* The only file that includes CUB, which takes most of the time to compile. */
#include "cuda/primitives.cuh"

/* CUB includes <iostream> but uses only <ostream>. The first brings an initializer from the C++ runtime library, which
 * every run of the program would then have to load. */
#include <ostream>
#if defined(__GLIBCXX__) && CUDART_VERSION / 1000 == 13
#define _GLIBCXX_IOSTREAM 1
#endif

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <pthread.h>

namespace uk {
namespace {

/* CUB caches facts about the device in local statics, and this file is compiled without the C++ runtime's guards for
 * those. The calls only queue work, so the lock is held briefly. */
pthread_mutex_t cub_mutex = PTHREAD_MUTEX_INITIALIZER;

struct CubLock {
  CubLock() { pthread_mutex_lock(&cub_mutex); }
  ~CubLock() { pthread_mutex_unlock(&cub_mutex); }
};

} // namespace

cudaError_t running_sum(void *scratch, size_t &scratch_size, uint32_t *values, int count, cudaStream_t stream) {
  CubLock lock;
  return cub::DeviceScan::InclusiveSum(scratch, scratch_size, values, values, count, stream);
}

cudaError_t sort_pairs(void *scratch, size_t &scratch_size, Pairs &pairs, int count, cudaStream_t stream) {
  int key_bits = 1;
  while ((INT64_C(1) << key_bits) < count) key_bits++;
  cub::DoubleBuffer<uint32_t> keys(pairs.keys, pairs.spare_keys);
  cub::DoubleBuffer<uint32_t> values(pairs.values, pairs.spare_values);
  CubLock lock;
  UK_CUDA_TRY(cub::DeviceRadixSort::SortPairs(scratch, scratch_size, keys, values, count, 0, key_bits, stream));
  pairs = {keys.Current(), keys.Alternate(), values.Current(), values.Alternate()};
  return cudaSuccess;
}

} // namespace uk
