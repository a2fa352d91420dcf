#include "base/arena.h"

#include "base/pages.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer a poisoned gap follows each allocation, so that sharing a chunk hides no overrun. */
#ifdef UK_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define GAP 16
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define GAP 0
#endif

enum {
  ALIGNMENT = 8,
  FIRST_CHUNK = 4080, /* under a power of two, so that a large chunk and its header fit in a huge page */
  LAST_CHUNK = 512 * FIRST_CHUNK,
  LARGE = 32 * 1024 /* from here on an allocation is a block of its own, which can grow in place */
};

typedef struct uk_block {
  alignas(16) struct uk_block *next;
  struct uk_block **link;
  size_t size; /* with this header */
} uk_block;

static _Noreturn void out_of_memory(uk_job *job) {
  uk_fail(job, UNKNOT_OUT_OF_MEMORY, "%s", unknot_status_text(UNKNOT_OUT_OF_MEMORY));
}

uk_arena *uk_arena_new(uk_job *job) {
  uk_arena *self = malloc(sizeof *self);
  if (!self) out_of_memory(job);
  *self = (uk_arena){.job = job, .next = job->arenas, .link = &job->arenas, .chunk_size = FIRST_CHUNK};
  if (self->next) self->next->link = &self->next;
  job->arenas = self;
  return self;
}

void uk_arena_keep(uk_arena *self) {
  if (!self->link) return;
  *self->link = self->next;
  if (self->next) self->next->link = self->link;
  self->link = NULL;
}

void uk_arena_free(uk_arena *self) {
  uk_arena_keep(self);
  for (uk_block *block = self->blocks, *next = NULL; block; block = next) {
    next = block->next;
    uk_pages_free(block, block->size);
  }
  free(self);
}

static void *link_block(uk_block *block) {
  *block->link = block;
  if (block->next) block->next->link = &block->next;
  return block + 1;
}

static void *new_block(uk_arena *self, size_t size) {
  uk_block *block = uk_pages_new(sizeof *block + size);
  if (!block) out_of_memory(self->job);
  *block = (uk_block){self->blocks, &self->blocks, sizeof *block + size};
  return link_block(block);
}

static size_t total_size(uk_arena *self, size_t count, size_t size) {
  size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX - sizeof(uk_block)) out_of_memory(self->job);
  return total;
}

void *uk_alloc(uk_arena *self, size_t count, size_t size) {
  size_t total = total_size(self, count, size);
  if (total >= LARGE) return new_block(self, total);
  size_t padded = (total + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!self->free_start || (size_t)(self->free_end - self->free_start) < padded) {
    size_t chunk = UK_MAX(self->chunk_size, padded);
    self->chunk = self->free_start = new_block(self, chunk);
    self->free_end = self->free_start + chunk;
    self->chunk_size = UK_MIN(2 * chunk, LAST_CHUNK);
    ASAN_POISON_MEMORY_REGION(self->free_start, chunk);
  }
  char *memory = self->free_start;
  self->free_start += padded;
  ASAN_UNPOISON_MEMORY_REGION(memory, total);
  return memory;
}

void uk_release(void *memory, size_t size) {
  if (size < LARGE) return;
  uk_block *block = (uk_block *)memory - 1;
  *block->link = block->next;
  if (block->next) block->next->link = block->link;
  uk_pages_free(block, block->size);
}

void uk_arena_clear(uk_arena *self) {
  uk_block *kept = NULL;
  for (uk_block *block = self->blocks, *next = NULL; block; block = next) {
    next = block->next;
    if ((char *)(block + 1) == self->chunk)
      kept = block;
    else
      uk_pages_free(block, block->size);
  }
  self->blocks = kept;
  if (!kept) return;
  *kept = (uk_block){NULL, &self->blocks, kept->size};
  size_t used = (size_t)(self->free_start - self->chunk);
  if (used == 0) return;
  ASAN_UNPOISON_MEMORY_REGION(self->chunk, used);
  memset(self->chunk, 0, used);
  ASAN_POISON_MEMORY_REGION(self->chunk, used);
  self->free_start = self->chunk;
}

void *uk_grow(uk_arena *self, void *items, uint32_t *capacity, size_t needed, size_t size) {
  if (needed >= UK_NONE) out_of_memory(self->job);
  uint32_t grown = (uint32_t)UK_MIN(UK_MAX((uint64_t)*capacity * 3 / 2 + 2, needed), UK_NONE - 1);
  size_t old_size = *capacity * size;
  void *moved = NULL;
  if (old_size >= LARGE) {
    uk_block *block = (uk_block *)items - 1;
    size_t new_size = sizeof *block + total_size(self, grown, size);
    block = uk_pages_grow(block, block->size, new_size);
    if (!block) out_of_memory(self->job);
    block->size = new_size;
    moved = link_block(block);
  } else {
    moved = uk_alloc(self, grown, size);
    if (old_size) memcpy(moved, items, old_size);
  }
  *capacity = grown;
  return moved;
}

uint32_t *uk_new_ids(uk_arena *self, size_t count) {
  return memset(UK_NEW(self, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

void uk_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  const char *bytes = items;
  size_t sorted = 1;
  while (sorted < count && compare(bytes + (sorted - 1) * size, bytes + sorted * size) <= 0) sorted++;
  if (sorted < count) qsort(items, count, size, compare);
}

static int compare_pairs(const void *left, const void *right) {
  const uk_pair *a = left, *b = right;
  return a->key != b->key ? UK_COMPARE(a->key, b->key) : UK_COMPARE(a->item, b->item);
}

void uk_pairs_sort(uk_pairs *pairs) { UK_SORT(*pairs, compare_pairs); }

uint32_t uk_pairs_run_end(const uk_pairs *pairs, uint32_t start) {
  uint32_t end = start + 1;
  while (end < pairs->count && pairs->at[end].key == pairs->at[start].key) end++;
  return end;
}
