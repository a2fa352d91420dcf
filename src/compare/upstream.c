/* What a stage did to cause an error of operators, types or shapes. The change may lie far upstream, so the search
 * goes back from the error for as long as the values differ from those of the stage before. */
#include "compare/faults.h"
#include "compare/listing.h"
#include "infer/infer.h"

enum { VISITED = 100000 };

typedef struct search {
  const uk_transition *transition;
  const uk_changes *changes;
  const uk_side *after;
  uk_arena *arena;
  bool minds_shapes;
  uk_ids queue; /* nodes, and values with UK_VALUE_BIT */
  uk_names seen;
  uk_texts causes;
} search;

static void enqueue(search *self, uint32_t item) {
  if (uk_intern(&self->seen, (uk_bytes){(const char *)&item, sizeof item}) > self->queue.count)
    UK_PUSH(self->arena, self->queue, item);
}

static void enqueue_definition(search *self, uk_ref definition) {
  if (definition == UK_NONE) return;
  enqueue(self, definition & UK_VALUE_BIT ? definition : uk_producer(self->after->model, definition));
}

static void add_cause(search *self, const char *cause) {
  if (cause && self->causes.count < UK_LISTED_CAUSES) UK_PUSH(self->arena, self->causes, cause);
}

static const char *show_difference(uk_arena *arena, const char *subject, const uk_difference *difference) {
  if (!*difference->before) return uk_format(arena, "set %s to %s", subject, difference->after);
  if (!*difference->after) return uk_format(arena, "removed %s, which was %s", subject, difference->before);
  if (difference->data.elements > 0 && strcmp(difference->before, difference->after) == 0)
    return uk_format(arena, "changed %s: %s", subject, uk_show_data_difference(arena, &difference->data));
  return uk_format(arena, "changed %s from %s to %s", subject, difference->before, difference->after);
}

static void visit_value(search *self, uint32_t v) {
  uk_model *model = self->after->model;
  const uk_value *value = &model->values.at[v];
  const char *subject =
      uk_format(self->arena, "%s %s", uk_declaration_name(value), uk_show_name(self->arena, model, value->text));
  if (self->changes->changed_values[v]) {
    const uk_difference *change = uk_value_differences(self->arena, self->changes, v).at;
    if (!*change->before || !*change->after) subject = uk_format(self->arena, "the type of %s", subject);
    add_cause(self, show_difference(self->arena, subject, change));
  } else if (self->changes->value_matches[v] == UK_NONE) {
    const char *type = uk_show_declaration(self->arena, model, v);
    add_cause(self, uk_format(self->arena, "added %s%s%s", subject, *type ? ", " : "", type));
  }
}

static bool has_other_fact(const search *self, uint32_t earlier_use, uint32_t use) {
  const uk_inference *before = self->transition->diagnoses[UK_BEFORE]->inference;
  const uk_inference *after = self->transition->diagnoses[UK_AFTER]->inference;
  const uk_fact *was = uk_fact_of_use(before, earlier_use), *is = uk_fact_of_use(after, use);
  if (was->type.kind != is->type.kind || was->type.element != is->type.element) return true;
  return (self->minds_shapes || !uk_type_is_tensor(is->type)) &&
         strcmp(uk_show_fact(self->arena, before, was), uk_show_fact(self->arena, after, is)) != 0;
}

static void visit_input(search *self, uint32_t n, uint32_t position, bool is_at_error) {
  const uk_model *model = self->after->model, *earlier = self->changes->sides[UK_BEFORE].model;
  const uk_node *match = &earlier->nodes.at[self->after->node_matches[n]];
  uint32_t use = model->nodes.at[n].first_input + position, earlier_use = match->first_input + position;
  bool is_new = position >= match->input_count;
  if (model->uses.at[use].kind == UK_USE_CONTROL || !(is_new || has_other_fact(self, earlier_use, use))) return;
  enqueue_definition(self, model->uses.at[use].definition);
  /* The error's own new edges are listed as edges. */
  if (is_at_error || is_new || !self->after->unmatched_uses[use]) return;
  add_cause(self, uk_format(self->arena, "made %s read %s in place of %s", uk_show_node_and_op(self->arena, model, n),
                            uk_show_name(self->arena, model, model->uses.at[use].text),
                            uk_show_name(self->arena, earlier, earlier->uses.at[earlier_use].text)));
}

static void visit_node(search *self, uint32_t n, bool is_at_error) {
  const uk_model *model = self->after->model;
  add_cause(self, uk_show_node_change(self->arena, self->changes, n));
  if (self->after->node_matches[n] == UK_NONE) return;
  uk_differences attributes = {0};
  if (self->changes->node_changes[n] & UK_OTHER_ATTRIBUTES)
    attributes = uk_attribute_differences(self->arena, self->changes, n);
  UK_EACH_RECORD(uk_difference, attribute, attributes) {
    const char *subject =
        uk_format(self->arena, "attribute %s of %s", attribute->name, uk_show_node_and_op(self->arena, model, n));
    add_cause(self, show_difference(self->arena, subject, attribute));
  }
  UK_EACH(position, 0, model->nodes.at[n].input_count) visit_input(self, n, position, is_at_error);
  /* What a subgraph returns is what its owner makes. */
  for (uint32_t s = model->scopes.at[model->nodes.at[n].scope].first_child;
       model->nodes.at[n].owns_graphs && s != UK_NONE; s = model->scopes.at[s].next_sibling) {
    if (model->scopes.at[s].owner != n) continue;
    UK_EACH_VALUE(v, &model->scopes.at[s]) {
      if (model->values.at[v].kind == UK_VALUE_OUTPUT) enqueue_definition(self, model->values.at[v].definition);
    }
  }
}

/* A fault in a declaration lies between it and what defines the value. */
static void enqueue_declarations(search *self, const uk_finding *finding) {
  const uk_model *model = self->after->model;
  UK_EACH_VALUE(v, &model->scopes.at[finding->scope]) {
    if (model->values.at[v].name != finding->value || model->values.at[v].kind > UK_VALUE_INFO) continue;
    enqueue(self, v | UK_VALUE_BIT);
    if (!uk_value_defines(&model->values.at[v])) enqueue_definition(self, model->values.at[v].definition);
  }
}

static void add_versions(search *self, uint32_t scope) {
  if (self->changes->changed_versions[scope] == 0) return;
  uk_differences versions = uk_version_differences(self->arena, self->changes, scope);
  UK_EACH_RECORD(uk_difference, version, versions)
  add_cause(self, show_difference(self->arena, version->name, version));
}

uk_texts uk_trace_upstream(uk_arena *arena, const uk_transition *transition, const uk_finding *finding) {
  unknot_level level = uk_rules[finding->code]->level;
  search self = {.transition = transition,
                 .changes = transition->changes,
                 .after = &transition->changes->sides[UK_AFTER],
                 .arena = arena,
                 .minds_shapes = level != UNKNOT_LEVEL_TYPES};
  uk_names_init(&self.seen, arena);
  UK_EACH(i, 0, UK_MIN(finding->nodes.count, VISITED)) enqueue(&self, finding->nodes.at[i]);
  uint32_t at_error = self.queue.count;
  if (finding->value) enqueue_declarations(&self, finding);
  for (uint32_t i = 0; (at_error == 0 || level == UNKNOT_LEVEL_VALUES) && i < finding->operands.count; i++)
    enqueue_definition(&self, finding->operands.at[i].definition);
  for (uint32_t i = 0; i < UK_MIN(self.queue.count, VISITED) && self.causes.count < UK_LISTED_CAUSES; i++) {
    if (self.queue.at[i] & UK_VALUE_BIT)
      visit_value(&self, self.queue.at[i] & ~UK_VALUE_BIT);
    else
      visit_node(&self, self.queue.at[i], i < at_error);
  }
  /* A version decides what an operator takes, and is the suspect where nothing else changed. */
  if (level == UNKNOT_LEVEL_OPERATORS || self.causes.count == 0)
    add_versions(&self, self.after->model->scopes.at[finding->scope].root);
  return self.causes;
}
