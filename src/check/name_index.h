/* Finds the defined names that are like a given one, without looking at all the others. */
#ifndef UK_CHECK_NAME_INDEX_H
#define UK_CHECK_NAME_INDEX_H

#include "check/visibility.h"

typedef struct uk_name_index uk_name_index;

uk_name_index *uk_name_index_new(const uk_visibility *names);
/* The defined names within one or two `edits` of `name`, whatever their case, and those that add a suffix or a name
 * scope to it or lack one. The list may have repeats, and lasts until the next call. */
uk_ids uk_names_like(uk_name_index *self, uk_name name, uint32_t edits);

#endif
