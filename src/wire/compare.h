/* Whether two messages say the same. */
#ifndef UK_WIRE_COMPARE_H
#define UK_WIRE_COMPARE_H

#include "wire/cursor.h"

/* Compares the messages in two fields, leaving out their own field `ignored` (0 for none). The order of different
 * fields does not count, nor that of map entries and attributes, nor whether numbers are packed. Errs only towards
 * calling them different, as it does on meeting damage: it looks deeper than the readers, and must not refuse a file
 * that they accept. */
bool uk_same_message(uk_source *source, uk_span a, uk_span b, uk_schema *schema, uint32_t ignored);

#endif
