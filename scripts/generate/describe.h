/* What the core takes and gives, as JSON for the generators beside this file. */
#ifndef UK_GENERATE_DESCRIBE_H
#define UK_GENERATE_DESCRIBE_H

#include "base/mapping.h"

/* Adds "records" to `root`: an array that the calls below fill. */
void describe_start(uk_arena *arena, cJSON *root);
/* Describes the record that `map` maps, and those in it. Returns its index. `record` is a zeroed one. */
uint32_t describe_record(void *record, uk_map *map);

#endif
