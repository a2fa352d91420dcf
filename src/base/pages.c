#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

#if defined(__linux__) && !defined(UK_ADDRESS_SANITIZER)
#include <sys/mman.h>

/* Faulting in a large model's arrays 4 KiB at a time takes as long as reading it, so they get huge pages. malloc
 * would forfeit those at both ends of a block, and all of them in the blocks that it keeps on its heap. */
enum { HUGE_PAGE = 2 * 1024 * 1024, LEAST_MAPPED = HUGE_PAGE / 2 };

static size_t in_huge_pages(size_t size) { return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE; }

void *uk_pages_new(size_t size) {
  if (size < LEAST_MAPPED) return calloc(1, size);
  void *memory = mmap(NULL, in_huge_pages(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  (void)madvise(memory, in_huge_pages(size), MADV_HUGEPAGE);
  return memory;
}

void *uk_pages_grow(void *memory, size_t size, size_t new_size) {
  if (new_size < LEAST_MAPPED) return realloc(memory, new_size);
  if (size >= LEAST_MAPPED) {
    void *moved = mremap(memory, in_huge_pages(size), in_huge_pages(new_size), MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
  }
  void *mapped = uk_pages_new(new_size);
  if (!mapped) return NULL;
  memcpy(mapped, memory, size);
  free(memory);
  return mapped;
}

void uk_pages_free(void *memory, size_t size) {
  if (size < LEAST_MAPPED)
    free(memory);
  else
    (void)munmap(memory, in_huge_pages(size));
}

#else

void *uk_pages_new(size_t size) { return calloc(1, size); }

void *uk_pages_grow(void *memory, size_t size, size_t new_size) {
  (void)size;
  return realloc(memory, new_size);
}

void uk_pages_free(void *memory, size_t size) {
  (void)size;
  free(memory);
}

#endif
