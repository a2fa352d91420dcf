/* When the automatic backend takes the GPU. All costs are in nanoseconds.
 *
 * The CPU's are rounded from `backends --cpu` in bench/. The GPU's are estimates that nobody has measured; the same
 * program prints what is needed to replace them. */
#include "graph/backend.h"
#include "graph/threads.h"

enum {
  GPU_START_UP = 600 * 1000 * 1000,
  GPU_CALL = 300 * 1000,
  GPU_LEVEL = 5000,
  GPU_ITEM = 1, /* an item is a node or an edge; this includes its transfer */

  CPU_ITEM_IN_CACHE = 7,
  CPU_ITEM_LARGE = 20,
  CPU_ITEM_HUGE = 30,
  LARGE_NODE_COUNT = 1 << 16,
  HUGE_NODE_COUNT = 1 << 22,
  THREADED_NODE_COUNT = 1 << 20,
  NEARBY_NODES = 1 << 10,

  /* Nobody knows a graph's depth before sorting it, so the GPU gets this fraction of the time it stands to save, and
   * then gives the work back. */
  RISK_DIVISOR = 10,
  SAMPLED_EDGES = 32
};

/* It is the edges between distant nodes that miss the cache, whichever way they point. So a graph that is nearly in
 * order, or in reverse, costs little whatever its size. */
static uint64_t cpu_item_cost(const unknot_edges *graph, unknot_order order) {
  uint64_t sampled = 0, backward = 0, distant = 0;
  for (uint64_t i = 0; i < graph->edge_count; i += (graph->edge_count / SAMPLED_EDGES) + 1) {
    uint32_t from = graph->from[i], to = graph->to[i];
    sampled++;
    backward += from > to;
    distant += (from > to ? from - to : to - from) > NEARBY_NODES;
  }
  bool stable = order == UNKNOT_ORDER_STABLE;
  if (sampled == 0 || (stable && backward == 0)) return 1; /* one pass */
  uint64_t missing = CPU_ITEM_IN_CACHE;
  if (graph->node_count > LARGE_NODE_COUNT) missing = CPU_ITEM_LARGE;
  if (graph->node_count > HUGE_NODE_COUNT) missing = CPU_ITEM_HUGE;
  uint64_t cost = CPU_ITEM_IN_CACHE + ((missing - CPU_ITEM_IN_CACHE) * distant / sampled);
  return stable ? 2 * cost : cost;
}

uint32_t uk_device_level_budget(const uk_sort_job *job, bool started) {
  if (job->order == UNKNOT_ORDER_KAHN) return 0;
  uint64_t cpu = 0;
  uint64_t gpu = GPU_CALL + (started ? 0 : GPU_START_UP);
  for (size_t i = 0; i < job->count; i++) {
    const unknot_edges *graph = &job->tasks[i].graph;
    uint64_t items = (uint64_t)graph->node_count + graph->edge_count;
    /* A graph that is wide enough for the GPU is wide enough for threads. Each further one counts as half. */
    unsigned threads = graph->node_count > THREADED_NODE_COUNT ? uk_usable_threads() : 1;
    cpu += items * cpu_item_cost(graph, job->order) * 2 / (threads + 1);
    gpu += items * GPU_ITEM;
  }
  /* Asking for a clear lead keeps an error in the estimates from making `auto` the slower choice. */
  if (cpu < gpu + (gpu / 2)) return 0;
  uint64_t levels = (cpu - gpu) / RISK_DIVISOR / GPU_LEVEL;
  return levels < UINT32_MAX ? (uint32_t)levels : UINT32_MAX;
}
