/* Copies between the callers' arrays and a batch's. */
#ifndef UK_CUDA_TRANSFER_CUH
#define UK_CUDA_TRANSFER_CUH

#include "cuda/device.cuh"
#include "unknot.h"

namespace uk {

/* The callers' memory is not pinned, so it passes through buffers that are. One core cannot fill them as fast as the
 * bus empties them, so a large copy runs in several lanes, each a thread with a buffer and a stream of its own. */
struct Staging {
  static constexpr unsigned MAX_LANES = 8;
  int device;
  unsigned lane_count;
  uint32_t *pinned;
  cudaStream_t streams[MAX_LANES];
};

/* `self` starts zeroed, and must be closed even if this fails. */
cudaError_t open_staging(Staging &self, int device);
cudaError_t close_staging(Staging &self);

enum class Field { FROM, TO, NODES };

/* One array of a batch: tasks[i] has its entries from starts[i] up to starts[i + 1]. */
struct Transfer {
  const unknot_sort_task *tasks;
  uint32_t task_count;
  const uint32_t *starts;
  Field field; /* FROM and TO go to the device, and NODES comes back */
  uint32_t *on_device;
};

/* Returns when the copy is complete. No kernel may be using the array. */
cudaError_t transfer(const Staging &self, const Transfer &job);

} // namespace uk

#endif
