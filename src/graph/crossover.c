/* When the automatic backend takes the GPU. All costs are in nanoseconds.
 *
 * The CPU's are rounded from `backends --cpu` in bench/. The GPU's are estimates that nobody has measured; the same
 * program prints what is needed to replace them. */
#include "graph/backend.h"

enum {
  GPU_START_UP = 600 * 1000 * 1000,
  GPU_CALL = 300 * 1000,
  GPU_LEVEL = 5000,
  GPU_ITEM = 1, /* an item is a node or an edge; this includes its transfer */

  CPU_ITEM_IN_CACHE = 7,
  CPU_ITEM_LARGE = 20,
  CPU_ITEM_HUGE = 40,
  LARGE_NODE_COUNT = 1 << 16,
  HUGE_NODE_COUNT = 1 << 22,

  /* Nobody knows a graph's depth before sorting it, so the GPU gets this fraction of the time it stands to save, and
   * then gives the work back. */
  RISK_DIVISOR = 10,
  SAMPLED_EDGES = 32
};

static bool looks_shuffled(const unknot_edges *graph) {
  size_t step = (graph->edge_count / SAMPLED_EDGES) + 1;
  for (uint64_t i = 0; i < graph->edge_count; i += step)
    if (graph->from[i] > graph->to[i]) return true;
  return false;
}

static uint64_t cpu_item_cost(const unknot_edges *graph, unknot_order order) {
  bool stable = order == UNKNOT_ORDER_STABLE;
  /* A graph in order takes `stable` one pass, and one nearly in order stays in the cache whatever its size. */
  if (!looks_shuffled(graph)) return stable ? 1 : CPU_ITEM_IN_CACHE;
  uint64_t cost = CPU_ITEM_IN_CACHE;
  if (graph->node_count > LARGE_NODE_COUNT) cost = CPU_ITEM_LARGE;
  if (graph->node_count > HUGE_NODE_COUNT) cost = CPU_ITEM_HUGE;
  return stable ? 2 * cost : cost;
}

uint32_t uk_device_level_budget(const uk_sort_job *job, bool started) {
  if (job->order == UNKNOT_ORDER_KAHN) return 0;
  uint64_t cpu = 0;
  uint64_t gpu = GPU_CALL + (started ? 0 : GPU_START_UP);
  for (size_t i = 0; i < job->count; i++) {
    const unknot_edges *graph = &job->tasks[i].graph;
    uint64_t items = (uint64_t)graph->node_count + graph->edge_count;
    cpu += items * cpu_item_cost(graph, job->order);
    gpu += items * GPU_ITEM;
  }
  /* Asking for a clear lead keeps an error in the estimates from making `auto` the slower choice. */
  if (cpu < gpu + (gpu / 2)) return 0;
  uint64_t levels = (cpu - gpu) / RISK_DIVISOR / GPU_LEVEL;
  return levels < UINT32_MAX ? (uint32_t)levels : UINT32_MAX;
}
