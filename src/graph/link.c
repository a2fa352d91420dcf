/* Groups a graph's edges by producer, and counts them by consumer. */
#include "graph/threads.h"
#include "graph/workspace.h"

#include <stdlib.h>
#include <string.h>

/* A large shuffled graph would miss the cache three times an edge. So its edges are first dealt into buckets of
 * neighbouring nodes, in sequential writes, and each bucket is then linked within the cache. */
enum { BUCKET_BITS = 16, BUCKET_NODES = 1 << BUCKET_BITS };

typedef struct linker {
  const uk_workspace *work;
  const uint32_t *ends[2]; /* producers and consumers, as in each pair below */
  size_t edge_count, bucket_count;
  /* A row of buckets for each thread's slice of the edges: first the counts, then where the slice writes next. So the
   * last row ends up with where each bucket ends. */
  uint32_t *cursors[2];
  uint16_t *dealt[2]; /* the ends of the edges, by bucket, as places within it */
  uint32_t *spare;    /* room for all targets, of which each thread touches one bucket's worth */
} linker;

static void clear_nodes(const uk_workspace *work, size_t first, size_t count) {
  memset(work->offsets + first, 0, count * sizeof *work->offsets);
  for (size_t node = first; node < first + count; node++) work->states[node] = (uint64_t)node << UK_HIGH_HALF;
}

static void link_directly(const uk_workspace *work, const uint32_t *from, const uint32_t *to, size_t edge_count) {
  uint32_t *offsets = work->offsets;
  clear_nodes(work, 0, work->node_count);
  for (size_t i = 0; i < edge_count; i++) {
    offsets[from[i]]++;
    work->states[to[i]]++;
  }
  for (size_t node = 1; node < work->node_count; node++) offsets[node] += offsets[node - 1];
  for (size_t i = edge_count; i-- > 0;) work->targets[--offsets[from[i]]] = to[i];
}

static size_t share(const linker *self, size_t count, size_t thread) {
  return (size_t)((uint64_t)count * thread / self->work->threads);
}

/* With a gap, so that no two threads write to one cache line. */
static size_t row_length(const linker *self) { return self->bucket_count + 32; }

static uint32_t *row(const linker *self, int side, size_t thread) {
  return self->cursors[side] + (thread * row_length(self));
}

static void count_slice(void *context, size_t thread, size_t next) {
  const linker *self = context;
  uint32_t *producers = row(self, 0, thread), *consumers = row(self, 1, thread);
  const uint32_t *from = self->ends[0], *to = self->ends[1];
  for (size_t i = share(self, self->edge_count, thread), end = share(self, self->edge_count, next); i < end; i++) {
    producers[from[i] >> BUCKET_BITS]++;
    consumers[to[i] >> BUCKET_BITS]++;
  }
}

static void place_slices(const linker *self, int side) {
  uint32_t place = 0;
  for (size_t bucket = 0; bucket < self->bucket_count; bucket++) {
    for (size_t thread = 0; thread < self->work->threads; thread++) {
      uint32_t *cursor = &row(self, side, thread)[bucket];
      place += *cursor;
      *cursor = place - *cursor;
    }
  }
}

static void deal_slice(void *context, size_t thread, size_t next) {
  enum { AHEAD = 32 }; /* there are more streams of writes than the processor follows by itself */
  const linker *self = context;
  uint32_t *producers = row(self, 0, thread), *consumers = row(self, 1, thread), *targets = self->work->targets;
  const uint32_t *from = self->ends[0], *to = self->ends[1];
  uint16_t *dealt_from = self->dealt[0], *dealt_to = self->dealt[1];
  size_t begin = share(self, self->edge_count, thread), end = share(self, self->edge_count, next);
  for (size_t i = begin; i < end; i++) {
    size_t place = producers[from[i] >> BUCKET_BITS]++;
    __builtin_prefetch(&targets[place + AHEAD], 1);
    __builtin_prefetch(&dealt_from[place + AHEAD], 1);
    dealt_from[place] = (uint16_t)from[i];
    targets[place] = to[i];
  }
  for (size_t i = begin; i < end; i++) {
    size_t place = consumers[to[i] >> BUCKET_BITS]++;
    __builtin_prefetch(&dealt_to[place + AHEAD], 1);
    dealt_to[place] = (uint16_t)to[i];
  }
}

static uint32_t bucket_start(const linker *self, int side, size_t bucket) {
  return bucket == 0 ? 0 : row(self, side, self->work->threads - 1)[bucket - 1];
}

static void link_bucket(const linker *self, size_t bucket, uint32_t *spare) {
  const uk_workspace *work = self->work;
  size_t first = bucket << BUCKET_BITS;
  size_t count = work->node_count - first < BUCKET_NODES ? work->node_count - first : BUCKET_NODES;
  clear_nodes(work, first, count);
  uint64_t *states = work->states + first;
  for (size_t i = bucket_start(self, 1, bucket), end = bucket_start(self, 1, bucket + 1); i < end; i++)
    states[self->dealt[1][i]]++;

  uint32_t start = bucket_start(self, 0, bucket), length = bucket_start(self, 0, bucket + 1) - start;
  uint32_t *offsets = work->offsets + first;
  const uint16_t *producers = self->dealt[0] + start;
  for (size_t i = 0; i < length; i++) offsets[producers[i]]++;
  offsets[0] += start;
  for (size_t node = 1; node < count; node++) offsets[node] += offsets[node - 1];
  memcpy(spare, work->targets + start, length * sizeof *spare);
  for (size_t i = length; i-- > 0;) work->targets[--offsets[producers[i]]] = spare[i];
}

static void link_buckets(void *context, size_t thread, size_t next) {
  const linker *self = context;
  size_t first = share(self, self->bucket_count, thread);
  for (size_t bucket = first; bucket < share(self, self->bucket_count, next); bucket++)
    link_bucket(self, bucket, self->spare + bucket_start(self, 0, first));
}

/* Returns false, with nothing done, if there is no memory for the buckets. */
static bool link_by_buckets(const uk_workspace *work, const uint32_t *from, const uint32_t *to, size_t edge_count) {
  linker self = {work, {from, to}, edge_count, .bucket_count = ((work->node_count - 1) >> BUCKET_BITS) + 1};
  size_t cursor_count = work->threads * row_length(&self);
  uint32_t *cursors = calloc(2 * cursor_count, sizeof *cursors);
  uint16_t *dealt = uk_block_new(((2 * (uint64_t)edge_count) + BUCKET_NODES) * sizeof *dealt);
  self.spare = uk_block_new((uint64_t)edge_count * sizeof *self.spare);
  bool has_memory = cursors && dealt && self.spare;
  if (has_memory) {
    for (int side = 0; side < 2; side++) {
      self.cursors[side] = cursors + ((size_t)side * cursor_count);
      self.dealt[side] = dealt + ((size_t)side * edge_count);
    }
    uk_parallel_for(work->threads, work->threads, 1, count_slice, &self);
    for (int side = 0; side < 2; side++) place_slices(&self, side);
    uk_parallel_for(work->threads, work->threads, 1, deal_slice, &self);
    uk_parallel_for(work->threads, work->threads, 1, link_buckets, &self);
  }
  free(cursors);
  free(dealt);
  free(self.spare);
  return has_memory;
}

void uk_link_nodes(const uk_workspace *work, const uint32_t *from, const uint32_t *to, size_t edge_count) {
  if (!work->large || !link_by_buckets(work, from, to, edge_count)) link_directly(work, from, to, edge_count);
  work->offsets[work->node_count] = (uint32_t)edge_count;
}
