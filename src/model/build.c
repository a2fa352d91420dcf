#include "model/build.h"

#include "base/limits.h"

static void limit(uk_model *model, uint64_t count, uint64_t most, const char *what) {
  if (count > most)
    uk_refuse(model->arena->job, UK_PAST_LIMIT, "the model is past the limit of %s %s", uk_number(model->arena, most),
              what);
}

uint32_t uk_add_scope(uk_model *model, uk_scope scope) {
  uint32_t id = model->scopes.count;
  limit(model, id + 1, UK_MAX_GRAPHS, "graphs");
  scope.first_child = scope.last_child = scope.next_sibling = UK_NONE;
  scope.root = id;
  scope.is_training = scope.kind == UK_SCOPE_INITIALIZATION || scope.kind == UK_SCOPE_ALGORITHM;
  if (scope.kind == UK_SCOPE_MAIN) scope.main = id;
  if (scope.parent != UK_NONE) {
    uk_scope *parent = &model->scopes.at[scope.parent];
    scope.root = parent->root;
    scope.depth = parent->depth + (scope.owner != UK_NONE);
    scope.is_training |= parent->is_training;
    limit(model, scope.depth, UK_MAX_NESTING, "levels of nested subgraphs");
    *(parent->last_child == UK_NONE ? &parent->first_child : &model->scopes.at[parent->last_child].next_sibling) = id;
    parent->last_child = id;
  }
  UK_PUSH(model->arena, model->scopes, scope);
  return id;
}

void uk_begin_scope(uk_model *model, uint32_t scope) {
  model->scopes.at[scope].first_node = model->nodes.count;
  model->scopes.at[scope].first_value = model->values.count;
}

void uk_end_scope(uk_model *model, uint32_t scope) {
  uk_scope *ended = &model->scopes.at[scope];
  ended->node_count = model->nodes.count - ended->first_node;
  ended->value_count = model->values.count - ended->first_value;
}

void uk_add_value(uk_model *model, uk_value value) {
  uk_add_weight(model, 4);
  UK_PUSH(model->arena, model->values, value);
}

typedef struct census {
  uk_model *model;
  uint64_t nodes, fields;
} census;

static void count_fields(census *self, uk_cursor cursor, uint32_t depth) {
  for (uk_field field; uk_next(&cursor, &field);) {
    uk_schema *inner =
        uk_field_wire(&field) == UK_WIRE_LENGTH ? uk_schema_of_field(cursor.schema, uk_field_number(&field)) : NULL;
    if (inner == self->model->format->node_schema) limit(self->model, ++self->nodes, UK_MAX_NODES, "nodes");
    if (uk_field_wire(&field) == UK_WIRE_LENGTH)
      limit(self->model, ++self->fields, UK_MAX_FIELDS, "names, inputs, outputs and attributes");
    /* A subgraph level is three messages. The reader refuses what lies deeper. */
    if (inner && inner->n_fields > 0 && depth < 3 * UK_MAX_NESTING + 4)
      count_fields(self, uk_open(cursor.source, &field, inner), depth + 1);
  }
}

void uk_enforce_limits(uk_model *model) {
  census count = {.model = model};
  if (!model->container->schema) return;
  count_fields(&count, uk_open_file(&model->source, model->container->schema), 0);
}

void uk_prefetch_more_names(uk_model *model, const uk_cursor *cursor, uint64_t *prefetched_to) {
  if (!model->names.expected) model->names.expected = model->names.texts.count * (cursor->end / cursor->at);
  const uk_source *source = &model->source;
  uk_cursor ahead = *cursor;
  ahead.at = UK_MAX(*prefetched_to, cursor->at);
  /* In every format so far a graph's field 1 is a node, whose fields 1 to 3 hold its names. */
  for (uk_field node; ahead.at < cursor->at + UK_PREFETCH_DISTANCE && uk_next_quickly(&ahead, &node);) {
    if (node.tag != UK_LENGTH(1)) continue;
    uk_strings names = uk_leading_strings(source, node.value);
    uint64_t offset = node.value.start;
    for (uk_bytes name; uk_next_string(&names, UK_LENGTH(3), &name); offset += name.length) {
      offset += UK_STRING_HEADER;
      *uk_prefetched_at(model, offset) = (struct uk_prefetched_name){offset, uk_names_prefetch(&model->names, name)};
    }
  }
  *prefetched_to = ahead.at;
}

uk_parts uk_parts_of(uk_model *model, uint32_t scope) {
  const uk_scope *home = &model->scopes.at[scope];
  uk_schema *schema =
      home->kind == UK_SCOPE_FUNCTION ? model->format->function_schema : model->format->graph_holder_schema;
  uk_cursor holder = home->span.end ? uk_open_at(&model->source, home->span, schema)
                                    : uk_open_file(&model->source, model->container->schema);
  return (uk_parts){.holder = holder, .tag = home->part_tag};
}

bool uk_next_part(uk_parts *self, uk_cursor *part) {
  if (!self->tag) {
    *part = self->holder;
    bool first = !self->done;
    self->done = true;
    return first;
  }
  for (uk_field field; uk_next(&self->holder, &field);) {
    if (field.tag != self->tag) continue;
    *part = uk_enter(&self->holder, &field);
    return true;
  }
  return false;
}
