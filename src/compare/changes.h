/* What differs between two models. Each scope and node gets its match in the other model. A scope, node, input or
 * declaration that is unmatched was removed if it is the earlier model's, and added if it is the later one's. */
#ifndef UK_COMPARE_CHANGES_H
#define UK_COMPARE_CHANGES_H

#include "compare/matcher.h"
#include "compare/records.h"
#include "model/attribute.h"

typedef struct uk_side {
  uk_model *model;
  uk_when when;
  uint32_t *shared_names; /* before: each name's number in the later model, or one that none has there */
  uint32_t *scope_matches, *node_matches; /* UK_NONE for an unmatched one */
  bool *unmatched_uses, *unmatched_values;
} uk_side;

/* How a node differs from its match, as bits. */
enum {
  UK_OTHER_OPERATOR = 1,
  UK_OTHER_NAME = 2,
  UK_OTHER_INPUT_ORDER = 4,
  UK_OTHER_OUTPUTS = 8,
  UK_OTHER_ATTRIBUTES = 16
};

typedef enum uk_depth { UK_ONLY_STRUCTURE, UK_WITH_CONTENTS, UK_WITH_WEIGHTS } uk_depth;

typedef struct uk_changes {
  uk_arena *arena; /* holds all of this */
  uk_side sides[2];
  uint8_t *node_changes;   /* by node of the later model */
  bool *is_reordered;      /* by scope of the later model: its nodes or their control inputs */
  uint32_t *value_matches; /* these two by value of the later model */
  bool *changed_values;
  uint32_t *changed_versions;        /* by scope of the later model: how many */
  uk_depth depth;                    /* that was asked for */
  struct uk_weight_changes *weights; /* NULL unless they were compared */
  bool has_contents;                 /* attributes, types and versions were compared too */
  uk_tally total;
} uk_changes;

/* Takes time and memory linear in the two models. It reads their files only past the structure, and then only if they
 * are of one format or its kin. */
uk_changes *uk_compare_models(uk_job *job, uk_model *before, uk_model *after, uk_depth depth);
/* Its first step, which fills in the shared names and the matches; and its last. */
void uk_match_models(uk_changes *self, uk_matcher *matcher);
uk_work uk_compare_contents;

/* The attributes of a matched node of the later model, and those of its match, by name. Either side may be NULL. */
typedef struct uk_attribute_pair {
  uk_bytes name;
  const uk_attribute *sides[2];
} uk_attribute_pair;
typedef UK_LIST(uk_attribute_pair) uk_attribute_pairs;
uk_attribute_pairs uk_pair_attributes(uk_arena *arena, const uk_changes *self, uint32_t node);

/* How a matched node, value or scope of the later model differs in its contents. The text is as shown. */
uk_differences uk_attribute_differences(uk_arena *arena, const uk_changes *self, uint32_t node);
uk_differences uk_value_differences(uk_arena *arena, const uk_changes *self, uint32_t value);
uk_differences uk_version_differences(uk_arena *arena, const uk_changes *self, uint32_t scope);
/* The type that a value declares, with the data of a shape or a list of axes; or "". */
const char *uk_show_declaration(uk_arena *arena, uk_model *model, uint32_t value);

/* Adds a scope's unmatched things to `tally`, and if it is the later model's, what changed in it. */
void uk_tally_scope(const uk_changes *self, uk_when when, uint32_t scope, uk_tally *tally);
bool uk_tally_is_empty(const uk_tally *self);

/* Numbers that are equal in the two models just for equal names, and for matches. */
static inline uint32_t uk_shared_name(const uk_side *side, uk_name name) {
  return side->when == UK_AFTER ? name : side->shared_names[name];
}

static inline uint32_t uk_shared_node(const uk_side *side, uint32_t node) {
  if (side->when == UK_AFTER) return node;
  return side->node_matches[node] != UK_NONE ? side->node_matches[node] : node | UK_VALUE_BIT;
}

static inline bool uk_use_is_unmatched(const uk_side *side, uk_ref use) {
  return use & UK_VALUE_BIT ? side->unmatched_values[use & ~UK_VALUE_BIT] : side->unmatched_uses[use];
}

#endif
