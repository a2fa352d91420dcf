/* When the automatic backend takes the GPU. */
#include "graph/backend.h"

bool uk_device_pays(unknot_order order, const unknot_sort_task *tasks, size_t count, bool started) {
  uint64_t size = 0;
  for (size_t i = 0; i < count; i++) size += (uint64_t)tasks[i].graph.node_count + tasks[i].graph.edge_count;
  return order != UNKNOT_ORDER_KAHN && size >= (started ? 2000000 : 40000000);
}
