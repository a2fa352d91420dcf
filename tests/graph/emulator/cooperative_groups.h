#ifndef UK_TESTS_EMULATOR_COOPERATIVE_GROUPS_H
#define UK_TESTS_EMULATOR_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

namespace cooperative_groups {

struct grid_group {
  void sync() const { emulate_grid_barrier(); }
};

struct coalesced_group {
  unsigned size() const { return 1; }
  unsigned thread_rank() const { return 0; }
  template <typename Type> Type shfl(Type value, unsigned) const { return value; }
};

inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() { return {}; }

} // namespace cooperative_groups

#endif
