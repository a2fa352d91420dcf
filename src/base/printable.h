/* Which characters may reach a terminal as they are. */
#ifndef UK_BASE_PRINTABLE_H
#define UK_BASE_PRINTABLE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct uk_character {
  size_t length;   /* in bytes */
  char escape[12]; /* how to spell it, or empty if it can stand as it is */
} uk_character;

/* The first character of `length` > 0 bytes. NUL and invalid UTF-8 always get an escape. With `controls`, so do
 * control characters and the invisible ones that reorder or break a line. */
uk_character uk_next_character(const char *bytes, size_t length, bool controls);

/* Makes any text safe to print. Writes at most `size` bytes with the NUL, and returns `buffer`. */
char *uk_printable(char *buffer, size_t size, const char *text);

#endif
