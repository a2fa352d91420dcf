/* Makes the readers of one name read another. */
#ifndef UK_REPAIR_REBIND_H
#define UK_REPAIR_REBIND_H

#include "repair/changes.h"

/* Makes all the renames at once. Fails with UNKNOT_INVALID_ARGUMENT if a new name is not there to be read. */
void uk_apply_renames(uk_round *round, const unknot_rename *renames, size_t count);

#endif
