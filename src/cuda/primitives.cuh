/* Scans and sorts on the device. As in CUB, a call whose `scratch` is NULL only sets `scratch_size`. */
#ifndef UK_CUDA_PRIMITIVES_CUH
#define UK_CUDA_PRIMITIVES_CUH

#include "cuda/device.cuh"

namespace uk {

/* Each array has a spare of the same size, and a sort may exchange the two. */
struct Pairs {
  uint32_t *keys, *spare_keys;
  uint32_t *values, *spare_values;
};

/* Replaces each value by the sum of it and all before it. */
cudaError_t running_sum(void *scratch, size_t &scratch_size, uint32_t *values, int count, cudaStream_t stream);

/* Sorts by keys that are all below `count`, keeping ties in order. */
cudaError_t sort_pairs(void *scratch, size_t &scratch_size, Pairs &pairs, int count, cudaStream_t stream);

} // namespace uk

#endif
