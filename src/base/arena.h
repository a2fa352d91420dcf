/* Memory that is freed all at once. An allocation never returns NULL: it fails the arena's job. */
#ifndef UK_BASE_ARENA_H
#define UK_BASE_ARENA_H

#include "base/job.h"

struct uk_arena {
  uk_job *job; /* the job that is using it */
  uk_arena *next;
  uk_arena **link; /* its place in the list of the job that will free it; NULL once kept */
  struct uk_block *blocks;
  char *chunk, *free_start, *free_end;
  size_t chunk_size;
};

/* A new arena, which `job` frees when it ends. */
uk_arena *uk_arena_new(uk_job *job);
/* Lets the arena outlive its job. Set `job` before a later one allocates from it. */
void uk_arena_keep(uk_arena *self);
void uk_arena_free(uk_arena *self);
/* Frees all that was allocated, and keeps the latest chunk for use again. */
void uk_arena_clear(uk_arena *self);

/* Zeroed room for `count` items. */
void *uk_alloc(uk_arena *self, size_t count, size_t size);
#define UK_NEW(arena, type, count) ((type *)uk_alloc(arena, count, sizeof(type)))
/* Gives a large allocation back early. `size` is in bytes. */
void uk_release(void *memory, size_t size);

/* A growing array. Zero is empty; pointers into it last until the next push. */
#define UK_LIST(type)                                                                                                  \
  struct {                                                                                                             \
    type *at;                                                                                                          \
    uint32_t count, capacity;                                                                                          \
  }

/* Makes room for at least `needed` items. The new room is not zeroed. */
void *uk_grow(uk_arena *self, void *items, uint32_t *capacity, size_t needed, size_t size);

#define UK_RESERVE(arena, list, more)                                                                                  \
  ((void)((list).capacity - (list).count < (more) &&                                                                   \
          ((list).at =                                                                                                 \
               uk_grow(arena, (list).at, &(list).capacity, (size_t)(list).count + (more), sizeof *(list).at))))

#define UK_PUSH(arena, list, ...)                                                                                      \
  do {                                                                                                                 \
    UK_RESERVE(arena, list, 1U);                                                                                       \
    (list).at[(list).count] = (__VA_ARGS__);                                                                           \
    (list).count++;                                                                                                    \
  } while (0)

/* Starts to fetch memory that a pass from front to back will soon reach, or the end of it. WebAssembly has no such
 * hint, and a load in its place only slows that pass. */
#ifdef __wasm__
#define UK_FETCH_NEXT(address) ((void)0)
#else
#define UK_FETCH_NEXT(address) __builtin_prefetch(address)
#endif
#define UK_FETCH_AHEAD(list, index) UK_FETCH_NEXT(&(list).at[UK_MIN((index) + 64, (list).capacity)])

#define UK_NONE UINT32_MAX

typedef UK_LIST(uint32_t) uk_ids;

/* `count` ids, all UK_NONE. */
uint32_t *uk_new_ids(uk_arena *self, size_t count);

/* Sorts as qsort does, at no cost for items that are in order. `compare` must never call two different items equal,
 * or the result would depend on the platform. */
void uk_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define UK_SORT(list, compare) uk_sort((list).at, (list).count, sizeof *(list).at, compare)
#define UK_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Two ids, ordered by `key` and then by `item`: the usual way to group things. */
typedef struct uk_pair {
  uint32_t key, item;
} uk_pair;
typedef UK_LIST(uk_pair) uk_pairs;

void uk_pairs_sort(uk_pairs *pairs);
/* The index after the run of pairs that share the key of pairs->at[start]. */
uint32_t uk_pairs_run_end(const uk_pairs *pairs, uint32_t start);

#endif
