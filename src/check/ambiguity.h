/* Which nodes depend on a name that has no one meaning. */
#ifndef UK_CHECK_AMBIGUITY_H
#define UK_CHECK_AMBIGUITY_H

#include "model/model.h"

/* By node: whether it makes, or however far back reads, one of the `contested` definitions, its own output, or a value
 * that hides an outer one in a graph that is out of order. NULL if no node does. */
const bool *uk_find_ambiguous_nodes(uk_arena *arena, const uk_model *model, uk_ids contested);

#endif
