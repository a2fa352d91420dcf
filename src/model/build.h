/* What the readers share: adding to a model, within the size limits. */
#ifndef UK_MODEL_BUILD_H
#define UK_MODEL_BUILD_H

#include "model/format.h"

/* Adds a scope, to be filled later. Takes `kind`, `span`, `part_tag`, `position`, `attribute`, `parent`, `owner` and
 * `main` from `scope`, and derives its other links. */
uint32_t uk_add_scope(uk_model *model, uk_scope scope);
/* Nodes and values that are added between these two calls belong to the scope. */
void uk_begin_scope(uk_model *model, uint32_t scope);
void uk_end_scope(uk_model *model, uint32_t scope);
void uk_add_value(uk_model *model, uk_value value);

/* Counts the whole file against the limits, without storing any of it. */
void uk_enforce_limits(uk_model *model);

/* Accounts for memory that the model is about to take, in units of 16 bytes. Most models never get heavy enough to be
 * worth the extra pass that counts them, which moves the source's window. */
static inline void uk_add_weight(uk_model *model, uint32_t weight) {
  enum { HEAVY = 8 * 1000 * 1000 };
  if (model->weight < HEAVY && (model->weight += weight) >= HEAVY) uk_enforce_limits(model);
}

/* The next node, with no inputs or outputs yet. Those that are added before uk_add_node are its own. It is filled in
 * place, since copying a struct just after setting its fields makes the processor wait for every earlier store. */
static inline uk_node *uk_begin_node(uk_model *model, uint32_t scope, uk_span span) {
  UK_RESERVE(model->arena, model->nodes, 1U);
  uk_node *node = &model->nodes.at[model->nodes.count];
  UK_FETCH_AHEAD(model->nodes, model->nodes.count);
  *node =
      (uk_node){.span = span, .scope = scope, .first_input = model->uses.count, .first_output = model->outputs.count};
  return node;
}

/* These two leave the weight to the caller, and so never move the source's window. */
static inline void uk_push_use(uk_model *model, uk_name name, uk_name text, uk_use_kind kind) {
  UK_PUSH(model->arena, model->uses, (uk_use){name, text, UK_NONE, kind});
  UK_FETCH_AHEAD(model->uses, model->uses.count);
}

static inline void uk_push_output(uk_model *model, uk_name name) {
  UK_PUSH(model->arena, model->outputs, (uk_output){name, model->nodes.count});
  UK_FETCH_AHEAD(model->outputs, model->outputs.count);
}

static inline void uk_add_use(uk_model *model, uk_name name, uk_name text, uk_use_kind kind) {
  uk_add_weight(model, 1);
  uk_push_use(model, name, text, kind);
}

static inline void uk_add_output(uk_model *model, uk_name name) {
  uk_add_weight(model, 1);
  uk_push_output(model, name);
}

static inline void uk_add_node(uk_model *model, uk_node *node) {
  node->input_count = model->uses.count - node->first_input;
  node->output_count = model->outputs.count - node->first_output;
  uk_add_weight(model, 4);
  model->nodes.count++;
}

static inline struct uk_prefetched_name *uk_prefetched_at(uk_model *model, uint64_t offset) {
  return &model->prefetched[offset / 16 % UK_COUNT(model->prefetched)];
}

/* `bytes` are those of the file at `offset`. */
static inline uk_name uk_intern_at(uk_model *model, uint64_t offset, uk_bytes bytes) {
  const struct uk_prefetched_name *seen = uk_prefetched_at(model, offset);
  return seen->offset == offset ? uk_intern_hashed(&model->names, bytes, seen->hash) : uk_intern(&model->names, bytes);
}

static inline uk_name uk_intern_field(uk_model *model, const uk_field *field) {
  return uk_intern_at(model, field->value.start, uk_field_bytes(&model->source, field));
}

/* Starts to fetch the name table's slots for the nodes just ahead of `cursor`: in a large model, waiting for those is
 * most of the work. `prefetched_to` remembers how far that has got, and starts at 0. */
void uk_prefetch_more_names(uk_model *model, const uk_cursor *cursor, uint64_t *prefetched_to);

enum { UK_PREFETCH_DISTANCE = 2048, UK_CACHED_NAMES = 32768 };

/* The same, for a few nodes at a time, and only once the table has outgrown the cache. */
static inline void uk_prefetch_names(uk_model *model, const uk_cursor *cursor, uint64_t *prefetched_to) {
  if (*prefetched_to < cursor->at + UK_PREFETCH_DISTANCE * 3 / 4 && model->names.texts.count >= UK_CACHED_NAMES)
    uk_prefetch_more_names(model, cursor, prefetched_to);
}

/* The messages that make up a scope: usually just one, of a graph or a function. */
typedef struct uk_parts {
  uk_cursor holder;
  uint32_t tag;
  bool done;
} uk_parts;

uk_parts uk_parts_of(uk_model *model, uint32_t scope);
bool uk_next_part(uk_parts *self, uk_cursor *part);

#endif
