/* Reads the pairs of a .npy matrix. */
#include "formats/edges/edge_list.h"

#include "base/json.h"
#include "base/limits.h"
#include "formats/npy.h"
#include "graph/threads.h"

#include <inttypes.h>

enum { PAIRS_A_RANGE = 1 << 15, PAIRS_BETWEEN_POLLS = 1 << 22 };

typedef struct reader {
  uk_edge_list *list;
  uk_npy array;
  uint32_t count;
  bool is_planar;   /* all producers come before all consumers */
  bool is_borrowed; /* the list's arrays are the source's bytes */
  /* The pairs that are being read, from the one numbered `first`. */
  const char *ends[2];
  size_t first;
  /* What the threads have found. */
  uint32_t greatest;
  bool has_lone_node;
} reader;

/* A negative number becomes one of 2^63 or more. */
static inline uint64_t load(const char *item, uk_npy array) {
  if (array.item_size == sizeof(uint64_t)) {
    uint64_t wide = 0;
    memcpy(&wide, item, sizeof wide);
    return array.is_swapped ? __builtin_bswap64(wide) : wide;
  }
  uint32_t narrow = 0;
  memcpy(&narrow, item, sizeof narrow);
  if (array.is_swapped) narrow = __builtin_bswap32(narrow);
  return array.is_signed ? (uint64_t)(int64_t)(int32_t)narrow : narrow;
}

static size_t stride(const reader *self) { return (size_t)self->array.item_size * (self->is_planar ? 1 : 2); }

static uint64_t offset_of(const reader *self, size_t pair, unsigned side) {
  uint64_t to_side = (uint64_t)self->array.item_size * (self->is_planar ? self->count : 1);
  return self->array.start + ((uint64_t)pair * stride(self)) + (side * to_side);
}

static void read_range(void *context, size_t begin, size_t end) {
  reader *self = context;
  const uk_npy array = self->array;
  const char *producers = self->ends[0], *consumers = self->ends[1];
  uint32_t *from = self->list->from.at + self->first, *to = self->list->to.at + self->first;
  bool is_borrowed = self->is_borrowed, has_lone_node = false;
  uint64_t greatest = 0;
  for (size_t i = begin, step = stride(self); i < end; i++) {
    uint64_t producer = load(producers + (i * step), array), consumer = load(consumers + (i * step), array);
    uint64_t greater = UK_MAX(producer, consumer);
    greatest = UK_MAX(greatest, greater);
    has_lone_node |= producer == consumer;
    if (is_borrowed) continue;
    from[i] = (uint32_t)producer;
    to[i] = (uint32_t)consumer;
  }
  if (has_lone_node) __atomic_store_n(&self->has_lone_node, true, __ATOMIC_RELAXED);
  uint32_t mine = (uint32_t)UK_MIN(greatest, UINT32_MAX), seen = 0;
  while (mine > seen &&
         !__atomic_compare_exchange_n(&self->greatest, &seen, mine, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/* Fails at the first number of these pairs that can be no node. */
static void refuse_numbers(const reader *self, size_t count) {
  uk_arena *arena = self->list->model->arena;
  for (size_t i = 0; i < 2 * count; i++) {
    uint64_t node = load(self->ends[i % 2] + (i / 2 * stride(self)), self->array);
    size_t pair = self->first + (i / 2);
    if (self->array.is_signed && node > INT64_MAX)
      uk_fail(arena->job, UNKNOT_UNREADABLE, "edge %zu has the negative id %" PRId64, pair, (int64_t)node);
    if (node >= UK_MAX_NUMBERED_NODES)
      uk_refuse(arena->job, UK_PAST_LIMIT, "edge %zu has the id %" PRIu64 ", which is past the limit of %s", pair, node,
                uk_counted(arena, UK_MAX_NUMBERED_NODES, "node"));
  }
}

/* Points `ends` at `count` pairs. `buffer` has room for them, and is NULL if the source is in memory. */
static void fetch_pairs(reader *self, size_t count, char *buffer) {
  uk_source *source = &self->list->model->source;
  size_t size = count * stride(self);
  for (unsigned side = 0; side < 2; side++) {
    uint64_t offset = offset_of(self, self->first, side);
    if (!buffer) {
      self->ends[side] = (const char *)source->from.bytes + offset;
    } else if (self->is_planar || side == 0) {
      uk_source_copy(source, (uk_span){offset, offset + size}, buffer + (side * size));
      self->ends[side] = buffer + (side * size);
    } else {
      self->ends[side] = buffer + self->array.item_size;
    }
  }
  if (!buffer) uk_source_poll(source);
}

static void read_pairs(reader *self) {
  uk_model *model = self->list->model;
  bool is_in_memory = model->source.from.bytes != NULL;
  size_t step = is_in_memory ? PAIRS_BETWEEN_POLLS : PAIRS_A_RANGE;
  char *buffer = is_in_memory ? NULL : uk_alloc(model->arena, 2 * step, self->array.item_size);
  unsigned threads = uk_usable_threads();
  for (; self->first < self->count; self->first += step) {
    size_t count = UK_MIN(self->count - self->first, step);
    fetch_pairs(self, count, buffer);
    uk_parallel_for(threads, count, PAIRS_A_RANGE, read_range, self);
    if (self->greatest >= UK_MAX_NUMBERED_NODES) refuse_numbers(self, count);
  }
}

static uk_ids new_ends(const reader *self) {
  uint32_t capacity = self->count + self->list->extra_edges;
  return (uk_ids){UK_NEW(self->list->model->arena, uint32_t, capacity), self->count, capacity};
}

static uk_ids borrow_ends(const reader *self, unsigned side) {
  const char *bytes = self->list->model->source.from.bytes;
  return (uk_ids){(uint32_t *)(bytes + offset_of(self, 0, side)), self->count, self->count};
}

/* A pair of equal numbers has counted its node, and is no edge. */
static void drop_lone_nodes(const reader *self) {
  uk_edge_list *list = self->list;
  const uint32_t *from = list->from.at, *to = list->to.at;
  if (self->is_borrowed) {
    list->from = new_ends(self);
    list->to = new_ends(self);
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < self->count; i++) {
    if (from[i] == to[i]) continue;
    list->from.at[kept] = from[i];
    list->to.at[kept++] = to[i];
  }
  list->from.count = list->to.count = kept;
}

static void require_pairs(uk_arena *arena, const uk_npy *array) {
  if (!array->is_integer || (array->item_size != sizeof(uint32_t) && array->item_size != sizeof(uint64_t)))
    uk_fail(arena->job, UNKNOT_UNREADABLE, "the array's dtype is %s, and not a 32- or 64-bit integer", array->dtype);
  if (array->shape.count == 2 && (array->shape.at[0] == 2 || array->shape.at[1] == 2)) return;
  uk_text shape = {.arena = arena};
  for (uint32_t axis = 0; axis < array->shape.count; axis++) {
    if (axis > 0) uk_put(&shape, ", ");
    uk_put_decimal(&shape, array->shape.at[axis]);
  }
  uk_fail(arena->job, UNKNOT_UNREADABLE, "the array's shape is (%s%s), and not (E, 2) or (2, E)",
          uk_show(arena, uk_bytes_of(uk_text_string(&shape))), array->shape.count == 1 ? "," : "");
}

static void require_length(uk_model *model, uk_npy array, uint64_t count) {
  uk_arena *arena = model->arena;
  if (count > UK_MAX_EDGE_PAIRS)
    uk_refuse(arena->job, UK_PAST_LIMIT, "the list is past the limit of %s",
              uk_counted(arena, UK_MAX_EDGE_PAIRS, "pair"));
  uint64_t needed = array.start + (2 * count * array.item_size), length = model->source.from.length;
  if (length < needed)
    uk_refuse(arena->job, UK_CUT_SHORT, "the file is cut off: it has %s of the %s that its header promises",
              uk_number(arena, length), uk_counted(arena, needed, "byte"));
  if (length > needed)
    uk_fail(arena->job, UNKNOT_UNREADABLE, "the file goes on for %s after its array, so it may hold more than one",
            uk_counted(arena, length - needed, "byte"));
}

void uk_edge_array_read(uk_job *job, void *argument) {
  (void)job;
  uk_edge_list *list = argument;
  uk_source *source = &list->model->source;
  uk_npy array = uk_npy_read_header(source);
  require_pairs(list->model->arena, &array);
  bool rows_are_pairs = array.shape.at[1] == 2;
  uint64_t count = array.shape.at[rows_are_pairs ? 0 : 1];
  require_length(list->model, array, count);

  reader self = {list, array, (uint32_t)count, .is_planar = rows_are_pairs == array.is_fortran};
  self.is_borrowed = source->from.bytes && self.is_planar && array.item_size == sizeof(uint32_t) && !array.is_swapped &&
                     ((uintptr_t)source->from.bytes + array.start) % sizeof(uint32_t) == 0 && list->extra_edges == 0;
  list->from = self.is_borrowed ? borrow_ends(&self, 0) : new_ends(&self);
  list->to = self.is_borrowed ? borrow_ends(&self, 1) : new_ends(&self);
  read_pairs(&self);
  if (self.has_lone_node) drop_lone_nodes(&self);
  list->node_count = count > 0 ? self.greatest + 1 : 0;
}
