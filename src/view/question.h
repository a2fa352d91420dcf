/* How the parts of a view answer a question, and what a view remembers between questions. */
#ifndef UK_VIEW_QUESTION_H
#define UK_VIEW_QUESTION_H

#include "check/check.h"
#include "infer/fact.h"
#include "view/view.h"

/* What is NULL here is made when first needed. */
struct uk_view {
  uk_arena *arena;
  uk_model *model;
  uk_diagnosis *diagnosis;
  unknot_report *report;
  uint8_t *node_marks, *use_marks; /* uk_mark */
  uk_csr readers;                  /* uses grouped by definition, both as places */
  uint32_t *order;                 /* of `ordered_scope`, as indices */
  uint32_t ordered_scope;
  bool is_cyclic;
};

typedef struct uk_question {
  uint32_t subject, output, reveal, first, count;
  const char *search;
  const char *const *added;
  size_t label_count;

  /* Set by uk_view_ask. */
  uk_view *view;
  uk_model *model;
  uk_arena *arena; /* the answer's */
  cJSON *json;
  uk_recorder *recorder;
} uk_question;

unknot_status uk_view_ask(uk_view *self, void (*answer)(const uk_question *), uk_question question,
                          unknot_report **report, unknot_error *error);
/* The question's subject, which must be below `count`. */
uint32_t uk_subject_below(const uk_question *question, uint32_t count, const char *what);

uint32_t uk_subject_item(const uk_question *question);
const uk_finding *uk_subject_finding(const uk_question *question);

/* One page of a list, as `rows` and `total`. */
typedef struct uk_page {
  const uk_question *question;
  cJSON *json, *rows;
  uint32_t first, count, total;
} uk_page;

/* The page that the question asks for, as its answer. */
uk_page uk_page_asked(const uk_question *question);
/* A first page, as a field of `parent`. */
uk_page uk_page_within(const uk_question *question, cJSON *parent, const char *key, uint32_t count);
/* Counts a row, and returns it if it is on the page. */
cJSON *uk_page_next(uk_page *self);
void uk_page_end(const uk_page *self);
/* Adds `item`, `name`, `op` and `graph`. A value's `op` is its kind. */
void uk_json_add_item(const uk_question *question, cJSON *row, uint32_t item);
/* Adds `source`, if the node carries the line of Python that made it. */
void uk_json_add_source_line(const uk_question *question, cJSON *row, uint32_t node);

/* A use or a definition as a dense number: its own index, or for a value, `before` more. */
static inline uint32_t uk_place(uk_ref ref, uint32_t before) {
  return ref & UK_VALUE_BIT ? before + (ref & ~UK_VALUE_BIT) : ref;
}

/* How many uses a definition has, and one of them. */
uint32_t uk_view_reader_count(uk_view *self, uk_ref definition);
uk_ref uk_view_reader(const uk_view *self, uk_ref definition, uint32_t which);

/* The item that makes a definition, and the one that a use belongs to. */
static inline uint32_t uk_item_defining(const uk_model *model, uk_ref definition) {
  return definition & UK_VALUE_BIT ? definition : uk_producer(model, definition);
}
static inline uint32_t uk_item_reading(const uk_model *model, uk_ref use) {
  return use & UK_VALUE_BIT ? use : uk_reader(model, use);
}
/* The node that a step of a cycle leaves from. */
static inline uint32_t uk_step_node(const uk_step *step) { return step->kind == UK_EDGE_CALL ? step->use : step->from; }
/* The name that a use reads, or for a malformed one, its text. */
uk_name uk_name_read(const uk_model *model, uk_ref use);
/* The uses by which a node's subgraphs, at any depth, read what is defined outside them: one for each definition. */
uk_ids uk_outer_reads(uk_arena *arena, const uk_model *model, uint32_t node);
/* What is known of a value, or of the one that a use reads, as shown; NULL if nothing is. */
const char *uk_show_known(uk_arena *arena, const uk_view *view, const uk_fact *fact);
const char *uk_show_type_read(uk_arena *arena, const uk_view *view, uk_ref use);

/* The gravest finding that a node or a use takes part in. Notes do not count. */
typedef enum uk_mark { UK_UNMARKED, UK_MARKED_WARNING, UK_MARKED_ERROR } uk_mark;
uk_mark uk_node_mark(uk_view *self, uint32_t node);
uk_mark uk_use_mark(uk_view *self, uk_ref use);

/* "input", "initializer", "output" and so on. */
const char *uk_value_kind_name(const uk_value *value);
/* "then_branch of choose (If)", or for a scope that is no subgraph, its usual name. */
const char *uk_show_scope_briefly(uk_arena *arena, const uk_model *model, uint32_t scope);

#endif
