/* Where a name is defined, for names that no use is bound to yet. */
#ifndef UK_CHECK_VISIBILITY_H
#define UK_CHECK_VISIBILITY_H

#include "model/model.h"

typedef struct uk_visibility {
  uk_arena *arena;
  const uk_model *model;
  uint32_t name_count;
  uk_ref *somewhere; /* by name: a definition in any scope, or UK_NONE */
  uk_pairs others;   /* sorted: the names that further scopes define too, and those scopes */
} uk_visibility;

/* Takes one pass over the model. */
uk_visibility uk_visibility_new(uk_arena *arena, const uk_model *model);
/* The innermost scope that defines a name and that `reader`, a scope, can see; or UK_NONE. `name` may be UK_NONE. */
uint32_t uk_defining_scope(const uk_visibility *self, uk_name name, uint32_t reader);

#endif
