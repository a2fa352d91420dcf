/* Walks a linked graph level by level. No edge joins two nodes of one level, so threads share a level that is wide. */
#include "graph/scratch.h"
#include "graph/threads.h"
#include "graph/workspace.h"

#include <string.h>

enum {
  /* A large shuffled graph misses the cache at every step, so loops ask this many nodes early for what they touch. */
  AHEAD = 8,
  NODES_A_THREAD = 4096, /* fewer would not repay starting it */
  NODES_A_RANGE = 2048,
  RELEASED_AT_ONCE = 512
};

/* The state of a walk that is at one level. */
typedef struct walk {
  const uk_workspace *work;
  const uint32_t *nodes; /* the level's */
  uint32_t level;
  uint32_t length; /* of the queue */
} walk;

static unsigned threads_for(const uk_workspace *work, uint32_t width) {
  return width / NODES_A_THREAD < work->threads ? width / NODES_A_THREAD : work->threads;
}

/* Asks for the three dependent loads of a visit, each for a nearer node: its offset and its own value, its targets,
 * and their values, which have `size` bytes.
 * Unless it is inlined first, GCC takes a function that only prefetches to have no effect, and drops its calls. */
__attribute__((always_inline)) static inline void prefetch_visits(const uk_workspace *work, const uint32_t *next,
                                                                  const void *values, size_t size) {
  const uint32_t *near = next + AHEAD, *middle = near + AHEAD, *far = middle + AHEAD;
  __builtin_prefetch(&work->offsets[*far]);
  __builtin_prefetch((const char *)values + (*far * size));
  __builtin_prefetch(&work->targets[work->offsets[*middle]]);
  __builtin_prefetch(&work->targets[work->offsets[*middle + 1]]);
  for (uint32_t i = work->offsets[*near], end = work->offsets[*near + 1]; i < end; i++)
    __builtin_prefetch((const char *)values + (work->targets[i] * size));
}

/* Gives a node its level, and returns its state's high half, in place. */
static inline uint64_t settle(const uk_workspace *work, uint32_t node, uint32_t level) {
  uint64_t latest = work->states[node] & ~(uint64_t)UINT32_MAX;
  work->states[node] = latest | level;
  return latest;
}

/* A consumer's state once one more of its producers is peeled. */
static inline uint64_t after_producer(uint64_t state, uint64_t latest) {
  uint64_t inherited = latest | (uint32_t)state;
  return (inherited > state ? inherited : state) - 1;
}

static void peel_alone(walk *self, uint32_t width, bool first_in_first_out) {
  const uk_workspace *work = self->work;
  uint32_t *queue = work->queue;
  uint32_t length = self->length;
  for (const uint32_t *next = self->nodes; next < self->nodes + width; next++) {
    if (work->large && queue + length - next > (ptrdiff_t)3 * AHEAD)
      prefetch_visits(work, next, work->states, sizeof *work->states);
    uint64_t latest = settle(work, *next, self->level);
    uint32_t released = length;
    for (uint32_t i = work->offsets[*next], end = work->offsets[*next + 1]; i < end; i++) {
      uint32_t target = work->targets[i];
      uint64_t state = work->states[target] = after_producer(work->states[target], latest);
      /* The store is in range, as the target is not yet queued, and it spares a branch that is hard to guess. */
      queue[length] = target;
      length += (uint32_t)state == 0;
    }
    if (first_in_first_out) uk_ids_sort(queue + released, length - released);
  }
  self->length = length;
}

static void enqueue(walk *self, const uint32_t *nodes, uint32_t count) {
  uint32_t place = __atomic_fetch_add(&self->length, count, __ATOMIC_RELAXED);
  memcpy(self->work->queue + place, nodes, count * sizeof *nodes);
}

/* Joining the threads orders one level's writes before the next one's reads, so the atomics need order nothing. */
static void peel_range(void *context, size_t begin, size_t end) {
  walk *self = context;
  const uk_workspace work = *self->work;
  const uint32_t *nodes = self->nodes;
  uint32_t released[RELEASED_AT_ONCE];
  uint32_t count = 0, level = self->level;
  for (size_t at = begin; at < end; at++) {
    if (end - at > (size_t)3 * AHEAD) prefetch_visits(&work, nodes + at, work.states, sizeof *work.states);
    uint64_t latest = settle(&work, nodes[at], level);
    for (uint32_t i = work.offsets[nodes[at]], last = work.offsets[nodes[at] + 1]; i < last; i++) {
      uint64_t *state = &work.states[work.targets[i]];
      uint64_t seen = __atomic_load_n(state, __ATOMIC_RELAXED);
      while (!__atomic_compare_exchange_n(state, &seen, after_producer(seen, latest), true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED)) {
      }
      released[count] = work.targets[i];
      count += (uint32_t)seen == 1;
      if (count < RELEASED_AT_ONCE) continue;
      enqueue(self, released, count);
      count = 0;
    }
  }
  enqueue(self, released, count);
}

uint32_t uk_peel(uk_workspace *work, bool first_in_first_out) {
  walk self = {.work = work};
  for (uint32_t node = 0; node < work->node_count; node++)
    if ((uint32_t)work->states[node] == 0) work->queue[self.length++] = node;
  for (uint32_t start = 0; start < self.length; self.level++) {
    uint32_t width = self.length - start;
    unsigned threads = first_in_first_out ? 1 : threads_for(work, width);
    self.nodes = work->queue + start;
    start = work->level_ends[self.level] = self.length;
    if (threads > 1)
      uk_parallel_for(threads, width, NODES_A_RANGE, peel_range, &self);
    else
      peel_alone(&self, width, first_in_first_out);
  }
  work->level_count = self.level;
  return self.length;
}

static void find_earliest_in_range(void *context, size_t begin, size_t end) {
  const walk *self = context;
  const uk_workspace *work = self->work;
  uint32_t *earliest = work->earliest;
  for (size_t at = begin; at < end; at++) {
    if (work->large && end - at > (size_t)3 * AHEAD)
      prefetch_visits(work, self->nodes + at, earliest, sizeof *earliest);
    uint32_t node = self->nodes[at], least = node;
    for (uint32_t i = work->offsets[node], last = work->offsets[node + 1]; i < last; i++)
      least = earliest[work->targets[i]] < least ? earliest[work->targets[i]] : least;
    earliest[node] = least;
  }
}

void uk_find_earliest_descendants(const uk_workspace *work) {
  for (uint32_t level = work->level_count; level-- > 0;) {
    uint32_t start = level > 0 ? work->level_ends[level - 1] : 0, width = work->level_ends[level] - start;
    walk self = {.work = work, .nodes = work->queue + start};
    unsigned threads = threads_for(work, width);
    if (threads > 1)
      uk_parallel_for(threads, width, NODES_A_RANGE, find_earliest_in_range, &self);
    else
      find_earliest_in_range(&self, 0, width);
  }
}
