/* How the parts of a view answer a question, and what a view remembers between questions. */
#ifndef UK_VIEW_QUESTION_H
#define UK_VIEW_QUESTION_H

#include "check/check.h"
#include "view/view.h"

/* What is NULL here is made when first needed. */
struct uk_view {
  uk_arena *arena;
  uk_model *model;
  unknot_target target;
  uk_diagnosis *diagnosis;
  uk_csr readers;  /* uses grouped by definition, both as places */
  uint32_t *order; /* of `ordered_scope`, as indices */
  uint32_t ordered_scope;
  bool is_cyclic;
};

typedef struct uk_question {
  uint32_t subject, reveal, first, count;
  const char *search;
  const char *const *added;
  size_t label_count;

  /* Set by uk_view_ask. */
  uk_view *view;
  uk_model *model;
  uk_arena *arena; /* the answer's */
  cJSON *json;
} uk_question;

unknot_status uk_view_ask(uk_view *self, void (*answer)(const uk_question *), uk_question question,
                          unknot_report **report, unknot_error *error);
/* The question's subject, which must be below `count`. */
uint32_t uk_subject_below(const uk_question *question, uint32_t count, const char *what);

/* A use or a definition as a dense number: its own index, or for a value, `before` more. */
static inline uint32_t uk_place(uk_ref ref, uint32_t before) {
  return ref & UK_VALUE_BIT ? before + (ref & ~UK_VALUE_BIT) : ref;
}

/* How many uses a definition has, and one of them. */
uint32_t uk_view_reader_count(uk_view *self, uk_ref definition);
uk_ref uk_view_reader(const uk_view *self, uk_ref definition, uint32_t which);

/* "input", "initializer", "output" and so on. */
const char *uk_value_kind_name(const uk_value *value);
/* "then_branch of choose (If)", or for a scope that is no subgraph, its usual name. */
const char *uk_show_scope_briefly(uk_arena *arena, const uk_model *model, uint32_t scope);

#endif
