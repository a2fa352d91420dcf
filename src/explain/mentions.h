/* What another tool's message says of a model's nodes and values. */
#ifndef UK_EXPLAIN_MENTIONS_H
#define UK_EXPLAIN_MENTIONS_H

#include "model/model.h"

typedef struct uk_mentions {
  const uk_model *model;
  uk_name_marks named; /* the model's names that stand anywhere in the message. Some are there by chance */
  /* Where a message says which node it is about, as in "node name: add", that settles it. */
  bool states_node;
  uk_name_marks stated;        /* those of the names that it states which the model has */
  UK_LIST(uk_bytes) operators; /* that it states, whether the model has them or not */
  bool has_quotes;
} uk_mentions;

uk_mentions uk_find_mentions(uk_arena *arena, const uk_model *model, uk_bytes text);

/* Whether the message states no operator, or the node's, or one that a runtime makes of it, as FusedConv. */
bool uk_fits_operator(const uk_mentions *self, uint32_t node);
/* Whether the message says that it is about this node. */
bool uk_states_node(const uk_mentions *self, uint32_t node);
/* Whether the name of the node, or of one of its outputs, stands in the message. */
bool uk_names_node(const uk_mentions *self, uint32_t node);
/* By node: whether it is one for which `is_start` holds, or such a one waits for it. NULL if there is none. */
bool *uk_find_upstream(uk_arena *arena, const uk_mentions *self, bool (*is_start)(const uk_mentions *, uint32_t));

#endif
