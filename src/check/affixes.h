/* Finds a prefix or a suffix that a tool added to many names, or took from them, while it missed their readers. */
#ifndef UK_CHECK_AFFIXES_H
#define UK_CHECK_AFFIXES_H

#include "check/visibility.h"

/* A name that `scope` reads and cannot see. */
typedef struct uk_missing_name {
  uk_name name;
  uint32_t scope;
  uk_name meant;  /* what a pattern makes of it, or 0 */
  uint32_t affix; /* which pattern that is */
} uk_missing_name;

typedef struct uk_affix {
  uk_bytes text;
  bool is_suffix;
  bool is_in_definitions; /* and not in the names that are read; else the other way round */
  uint32_t count;         /* of the names that it accounts for */
} uk_affix;

enum { UK_MAX_AFFIXES = 4 };

/* Fills in `meant` and `affix` where a pattern accounts for at least three names. Returns how many patterns it found.
 */
uint32_t uk_find_affixes(const uk_visibility *visibility, uk_missing_name *names, uint32_t count,
                         uk_affix found[UK_MAX_AFFIXES]);

#endif
