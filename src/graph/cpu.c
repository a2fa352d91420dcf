/* The CPU backend: its memory, and the orders that follow from a peel. */
#include "graph/backend.h"
#include "graph/scratch.h"
#include "graph/threads.h"
#include "graph/workspace.h"

#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { NODES_IN_CACHE = 1 << 16 };

typedef struct cpu_backend {
  uk_backend base;
  unsigned threads; /* 0 for as many as there are cores */
  uint64_t *block;
  uint64_t capacity; /* in bytes */
} cpu_backend;

void *uk_block_new(uint64_t size) {
  if (size >= PTRDIFF_MAX) return NULL;
#ifdef __linux__
  /* Scattered accesses to 4 KiB pages would miss the TLB as well as the cache. */
  enum { HUGE_PAGE = 2 * 1024 * 1024 };
  if (size >= HUGE_PAGE) {
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE, (size_t)size) != 0) return NULL;
    (void)madvise(block, (size_t)size, MADV_HUGEPAGE);
    return block;
  }
#endif
  return malloc((size_t)size + 1);
}

typedef enum edge_survey { EDGES_FORWARD, EDGES_MIXED, EDGES_OUT_OF_RANGE } edge_survey;

/* Has no branch in its loop, so that compilers vectorize it. */
static edge_survey survey_edges(const unknot_edges *graph) {
  unsigned backward = 0;
  unsigned outside = 0;
  for (size_t i = 0; i < graph->edge_count; i++) {
    backward |= (unsigned)(graph->from[i] >= graph->to[i]);
    outside |= (unsigned)(graph->from[i] >= graph->node_count) | (unsigned)(graph->to[i] >= graph->node_count);
  }
  if (outside) return EDGES_OUT_OF_RANGE;
  return backward ? EDGES_MIXED : EDGES_FORWARD;
}

static bool reserve(cpu_backend *self, const unknot_sort_task *task, uk_workspace *work) {
  uint32_t count = task->graph.node_count;
  uint64_t needed = ((5 * (uint64_t)count) + 1 + task->graph.edge_count) * sizeof(uint32_t);
  if (needed > self->capacity) {
    free(self->block);
    self->block = uk_block_new(needed);
    self->capacity = self->block ? needed : 0;
  }
  if (!self->block) return false;
  /* The result's array is free until the order is written. */
  *work = (uk_workspace){count, count > NODES_IN_CACHE, .threads = 1, .states = self->block, .level_ends = task->nodes};
  if (work->large) work->threads = self->threads ? self->threads : uk_usable_threads();
  uint32_t *rest = (uint32_t *)(self->block + count);
  work->targets = uk_ids_take(&rest, task->graph.edge_count);
  work->offsets = uk_ids_take(&rest, (size_t)count + 1);
  work->queue = uk_ids_take(&rest, count);
  work->earliest = uk_ids_take(&rest, count);
  return true;
}

/* A counting sort by one half of the states, which keeps ties in order. `nodes` is NULL for all nodes by index.
 * It takes `offsets` for scratch. */
static void sort_by_half(const uk_workspace *work, const uint32_t *nodes, unsigned half, uint32_t key_count,
                         uint32_t *sorted) {
  enum { NEAR = 24, FAR = 48 };
  const uint64_t *states = work->states;
  uint32_t *starts = work->offsets;
  size_t count = work->node_count, prefetched = work->large && nodes ? count - FAR : 0;
  memset(starts, 0, ((size_t)key_count + 1) * sizeof *starts);
  for (size_t node = 0; node < count; node++) {
    if (node < prefetched) __builtin_prefetch(&starts[(uint32_t)(states[node + FAR] >> half)]);
    starts[(uint32_t)(states[node] >> half) + 1]++;
  }
  for (size_t key = 0; key < key_count; key++) starts[key + 1] += starts[key];
  for (size_t i = 0; i < count; i++) {
    if (i < prefetched) {
      __builtin_prefetch(&states[nodes[i + FAR]]);
      __builtin_prefetch(&starts[(uint32_t)(states[nodes[i + NEAR]] >> half)]);
    }
    uint32_t node = nodes ? nodes[i] : (uint32_t)i;
    sorted[starts[(uint32_t)(states[node] >> half)]++] = node;
  }
}

static void order_by_level(const uk_workspace *work, uint32_t *nodes) {
  sort_by_half(work, NULL, UK_LOW_HALF, work->level_count, nodes);
}

/* Sorts by (earliest descendant, latest ancestor, level, index), the last key first. */
static void order_stably(const uk_workspace *work, uint32_t *nodes) {
  uk_find_earliest_descendants(work);
  order_by_level(work, nodes);
  for (uint32_t node = 0; node < work->node_count; node++)
    work->states[node] = (work->states[node] & ~(uint64_t)UINT32_MAX) | work->earliest[node];
  sort_by_half(work, nodes, UK_HIGH_HALF, work->node_count, work->queue);
  sort_by_half(work, work->queue, UK_LOW_HALF, work->node_count, nodes);
}

/* After a peel that a cycle stopped, lists the nodes that peeling from the other end does not reach either. */
static uint32_t list_tangled(uk_workspace *work, uint32_t peeled, const unknot_edges *graph, uint32_t *nodes) {
  uint32_t *is_peeled = work->earliest;
  memset(is_peeled, 0, work->node_count * sizeof *is_peeled);
  for (uint32_t i = 0; i < peeled; i++) is_peeled[work->queue[i]] = true;
  uk_link_nodes(work, graph->to, graph->from, graph->edge_count);
  peeled = uk_peel(work, false);
  for (uint32_t i = 0; i < peeled; i++) is_peeled[work->queue[i]] = true;
  uint32_t count = 0;
  for (uint32_t node = 0; node < work->node_count; node++)
    if (!is_peeled[node]) nodes[count++] = node;
  return count;
}

static void sort_graph(uk_workspace *work, unknot_order order, unknot_sort_task *task) {
  uk_link_nodes(work, task->graph.from, task->graph.to, task->graph.edge_count);
  uint32_t peeled = uk_peel(work, order == UNKNOT_ORDER_KAHN);
  task->cyclic = peeled < work->node_count;
  if (task->cyclic)
    task->count = list_tangled(work, peeled, &task->graph, task->nodes);
  else if (order == UNKNOT_ORDER_STABLE)
    order_stably(work, task->nodes);
  else if (order == UNKNOT_ORDER_LEVELS)
    order_by_level(work, task->nodes);
  else
    memcpy(task->nodes, work->queue, work->node_count * sizeof *task->nodes);
}

static unknot_status cpu_sort(uk_backend *base, const uk_sort_job *job, unknot_error *error) {
  for (size_t i = 0; i < job->count; i++) {
    unknot_sort_task *task = &job->tasks[i];
    edge_survey survey = survey_edges(&task->graph);
    if (survey == EDGES_OUT_OF_RANGE) return uk_backend_bad_edge(job->tasks, i, error);
    task->count = task->graph.node_count;
    task->cyclic = false;
    if (task->graph.edge_count == 0 || (survey == EDGES_FORWARD && job->order == UNKNOT_ORDER_STABLE)) {
      for (uint32_t node = 0; node < task->graph.node_count; node++) task->nodes[node] = node;
      continue;
    }
    uk_workspace work;
    if (!reserve((cpu_backend *)base, task, &work))
      return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory while sorting a graph");
    sort_graph(&work, job->order, task);
  }
  return UNKNOT_OK;
}

static void cpu_close(uk_backend *base) {
  cpu_backend *self = (cpu_backend *)base;
  free(self->block);
  free(self);
}

unknot_status uk_cpu_open(unsigned threads, uk_backend **backend, unknot_error *error) {
  cpu_backend *self = calloc(1, sizeof *self);
  *backend = (uk_backend *)self;
  if (!self) return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory");
  self->base = (uk_backend){cpu_sort, cpu_close};
  self->threads = threads;
  return UNKNOT_OK;
}
