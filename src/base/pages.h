/* The memory behind an arena's blocks. Each call takes the size that the memory was last given. */
#ifndef UK_BASE_PAGES_H
#define UK_BASE_PAGES_H

#include <stddef.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define UK_ADDRESS_SANITIZER
#endif

/* Zeroed memory, or NULL. */
void *uk_pages_new(size_t size);
/* As realloc: the new room need not be zeroed, and NULL leaves the memory as it was. */
void *uk_pages_grow(void *memory, size_t size, size_t new_size);
void uk_pages_free(void *memory, size_t size);

#endif
