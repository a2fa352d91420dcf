/* Compares the data of the tensors that two models share, and of the attributes that are too long to be held. */
#ifndef UK_COMPARE_WEIGHTS_H
#define UK_COMPARE_WEIGHTS_H

#include "compare/changes.h"
#include "values/storage.h"

/* What was found of one initializer, or one attribute of a node. */
typedef struct uk_weight_change {
  uk_ref holder;     /* in the later model: a node, or with UK_VALUE_BIT a value */
  uk_name attribute; /* of the node */
  uk_data_difference data;
  bool differs; /* if not, only the type does */
} uk_weight_change;

typedef struct uk_weight_changes {
  uk_store *stores[2];
  UK_LIST(uk_weight_change) changed; /* sorted */
  uk_weight_counts counts;
  const char *first_unread; /* "w": why, as shown; or NULL */
  const char *others;       /* weights that either model has besides: "the variables in the checkpoint"; or NULL */
} uk_weight_changes;

/* Whether an attribute has data that only this comparison reads. */
bool uk_holds_weights(const uk_attribute *attribute);
/* Sets `weights`, and marks the values and nodes whose data differs. `nodes` are those that hold any. */
void uk_compare_weights(uk_changes *self, uk_ids nodes);
/* NULL if its data is the same and of one type, or was not compared. */
const uk_weight_change *uk_weight_change_of(const uk_changes *self, uk_ref holder, uk_name attribute);
/* A tensor's type, and its numbers if they are few: "float32[2] = [0.5,1]". `node` holds it, or is UK_NONE. */
const char *uk_show_weight(uk_arena *arena, const uk_changes *self, uk_when when, const uk_tensor *tensor,
                           uint32_t node);

#endif
