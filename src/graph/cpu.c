/* The CPU backend. Every order starts by peeling off sources, first in, first out (Kahn, 1962). */
#include "graph/backend.h"
#include "graph/scratch.h"

#include <string.h>

/* A large shuffled graph misses the cache at every step, so loops ask this many steps early for what they will touch.
 * The distance is in nodes for a walk over the queue, and in edges for a walk over the edge list. */
enum { NODES_AHEAD = 8, EDGES_AHEAD = 32, NODES_IN_CACHE = 1 << 16 };

typedef struct cpu_backend {
  uk_backend base;
  uint32_t *block;
  uint64_t capacity;
} cpu_backend;

/* The arrays for one graph. All but `offsets` and `targets` have an entry for each node. */
typedef struct workspace {
  uint32_t node_count;
  bool large;        /* too large for the cache */
  uint32_t *offsets; /* node v leads to targets[offsets[v]] up to targets[offsets[v + 1]] */
  uint32_t *targets;
  uint32_t *waiting; /* edges into a node from nodes that are not yet peeled */
  uint32_t *queue;   /* the peeled nodes */
  uint32_t *level;
  uint32_t *latest; /* the greatest index among a node and its ancestors; for the stable order only */
} workspace;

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

static bool reserve(cpu_backend *self, const unknot_edges *graph, workspace *work) {
  uint32_t count = graph->node_count;
  uint64_t needed = (5 * (uint64_t)count) + 1 + graph->edge_count;
  if (needed > self->capacity) {
    free(self->block);
    self->block = uk_ids_new(needed);
    self->capacity = self->block ? needed : 0;
  }
  uint32_t *rest = self->block;
  if (!rest) return false;
  work->node_count = count;
  work->large = count > NODES_IN_CACHE;
  work->offsets = uk_ids_take(&rest, (size_t)count + 1);
  work->targets = uk_ids_take(&rest, graph->edge_count);
  work->waiting = uk_ids_take(&rest, count);
  work->queue = uk_ids_take(&rest, count);
  work->level = uk_ids_take(&rest, count);
  work->latest = uk_ids_take(&rest, count);
  return true;
}

/* Fills `offsets`, `targets` and `waiting`. */
static void link_nodes(const workspace *work, const uint32_t *from, const uint32_t *to, size_t edge_count) {
  uint32_t *offsets = work->offsets;
  memset(offsets, 0, ((size_t)work->node_count + 1) * sizeof *offsets);
  memset(work->waiting, 0, work->node_count * sizeof *work->waiting);
  for (size_t i = 0; i < edge_count; i++) {
    if (work->large && i + EDGES_AHEAD < edge_count) {
      __builtin_prefetch(&offsets[from[i + EDGES_AHEAD]]);
      __builtin_prefetch(&work->waiting[to[i + EDGES_AHEAD]]);
    }
    offsets[from[i]]++;
    work->waiting[to[i]]++;
  }
  for (size_t node = 0; node < work->node_count; node++) offsets[node + 1] += offsets[node];
  for (size_t i = edge_count; i-- > 0;) {
    if (work->large && i >= EDGES_AHEAD) {
      __builtin_prefetch(&offsets[from[i - EDGES_AHEAD]]);
      __builtin_prefetch(&work->targets[offsets[from[i - (EDGES_AHEAD / 2)]] - 1]);
    }
    work->targets[--offsets[from[i]]] = to[i];
  }
}

/* Asks for the three dependent loads of a visit, each for a nearer node: its offset, its targets, their `values`.
 * Unless it is inlined first, GCC takes a function that only prefetches to have no effect, and drops its calls. */
__attribute__((always_inline)) static inline void prefetch_visits(const workspace *work, const uint32_t *next,
                                                                  ptrdiff_t step, const uint32_t *values) {
  __builtin_prefetch(&work->offsets[next[3 * step]]);
  __builtin_prefetch(&work->targets[work->offsets[next[2 * step]]]);
  uint32_t end = work->offsets[next[step] + 1];
  for (uint32_t i = work->offsets[next[step]]; i < end; i++) __builtin_prefetch(&values[work->targets[i]]);
}

/* Fills `queue`, and the `level` of its nodes. Returns its length, which a cycle keeps below the node count. */
static uint32_t peel(const workspace *work, bool consumers_by_index) {
  uint32_t *queue = work->queue;
  uint32_t length = 0;
  for (uint32_t node = 0; node < work->node_count; node++)
    if (work->waiting[node] == 0) queue[length++] = node;
  uint32_t level = 0;
  uint32_t level_end = length;
  for (uint32_t head = 0; head < length; head++) {
    if (head == level_end) {
      level++;
      level_end = length;
    }
    if (work->large && length - head > 3 * NODES_AHEAD) prefetch_visits(work, queue + head, NODES_AHEAD, work->waiting);
    uint32_t node = queue[head];
    uint32_t released = length;
    uint32_t end = work->offsets[node + 1];
    work->level[node] = level;
    for (uint32_t i = work->offsets[node]; i < end; i++) {
      /* The store is in range, as this edge's target is not yet queued, and it spares a branch that is hard to guess.
       */
      uint32_t target = work->targets[i];
      queue[length] = target;
      length += --work->waiting[target] == 0;
    }
    if (consumers_by_index) uk_ids_sort(queue + released, length - released);
  }
  return length;
}

/* A counting sort, which keeps ties in order. `nodes` is NULL for all nodes by index; `starts` is scratch. */
static void sort_by_key(const uint32_t *nodes, uint32_t count, const uint32_t *keys, uint32_t key_count,
                        uint32_t *starts, uint32_t *sorted) {
  memset(starts, 0, ((size_t)key_count + 1) * sizeof *starts);
  for (uint32_t node = 0; node < count; node++) starts[keys[node] + 1]++;
  for (uint32_t key = 0; key < key_count; key++) starts[key + 1] += starts[key];
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = nodes ? nodes[i] : i;
    sorted[starts[keys[node]]++] = node;
  }
}

static void order_by_level(const workspace *work, uint32_t *nodes) {
  uint32_t level_count = work->level[work->queue[work->node_count - 1]] + 1;
  sort_by_key(NULL, work->node_count, work->level, level_count, work->offsets, nodes);
}

static void find_latest_ancestors(const workspace *work, uint32_t *latest) {
  for (uint32_t node = 0; node < work->node_count; node++) latest[node] = node;
  for (uint32_t head = 0; head < work->node_count; head++) {
    if (work->large && work->node_count - head > 3 * NODES_AHEAD)
      prefetch_visits(work, work->queue + head, NODES_AHEAD, latest);
    uint32_t node = work->queue[head];
    uint32_t value = latest[node];
    uint32_t end = work->offsets[node + 1];
    for (uint32_t i = work->offsets[node]; i < end; i++) {
      uint32_t *target = &latest[work->targets[i]];
      *target = value > *target ? value : *target;
    }
  }
}

static void find_earliest_descendants(const workspace *work, uint32_t *earliest) {
  for (uint32_t head = work->node_count; head-- > 0;) {
    if (work->large && head >= 3 * NODES_AHEAD) prefetch_visits(work, work->queue + head, -NODES_AHEAD, earliest);
    uint32_t node = work->queue[head];
    uint32_t value = node;
    for (uint32_t i = work->offsets[node]; i < work->offsets[node + 1]; i++)
      value = earliest[work->targets[i]] < value ? earliest[work->targets[i]] : value;
    earliest[node] = value;
  }
}

/* Sorts by (earliest descendant, latest ancestor, level, index), the last key first. */
static void order_stably(const workspace *work, uint32_t *nodes) {
  uint32_t count = work->node_count;
  uint32_t *earliest = work->waiting;
  find_latest_ancestors(work, work->latest);
  find_earliest_descendants(work, earliest);
  order_by_level(work, nodes);
  sort_by_key(nodes, count, work->latest, count, work->offsets, work->queue);
  sort_by_key(work->queue, count, earliest, count, work->offsets, nodes);
}

/* After a peel that a cycle stopped, lists the nodes that peeling from the other end does not reach either. */
static uint32_t list_tangled(const workspace *work, const unknot_edges *graph, uint32_t *nodes) {
  workspace reversed = *work;
  reversed.waiting = work->latest;
  link_nodes(&reversed, graph->to, graph->from, graph->edge_count);
  peel(&reversed, false);
  uint32_t count = 0;
  for (uint32_t node = 0; node < work->node_count; node++)
    if (work->waiting[node] > 0 && reversed.waiting[node] > 0) nodes[count++] = node;
  return count;
}

static void sort_graph(const workspace *work, unknot_order order, unknot_sort_task *task) {
  link_nodes(work, task->graph.from, task->graph.to, task->graph.edge_count);
  task->cyclic = peel(work, order == UNKNOT_ORDER_KAHN) < work->node_count;
  if (task->cyclic)
    task->count = list_tangled(work, &task->graph, task->nodes);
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
    workspace work;
    if (!reserve((cpu_backend *)base, &task->graph, &work))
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

unknot_status uk_cpu_open(uk_backend **backend, unknot_error *error) {
  cpu_backend *self = calloc(1, sizeof *self);
  *backend = (uk_backend *)self;
  if (!self) return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory");
  self->base = (uk_backend){cpu_sort, cpu_close};
  return UNKNOT_OK;
}
