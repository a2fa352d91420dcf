/* Finds what the outputs need once every known result of shape arithmetic is a constant, and writes only that. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/sizes/sizes.h"

typedef struct folding {
  uk_round *round;
  uk_model *model;
  bool *is_known;             /* by node: constants can take its place */
  bool *is_read;              /* by uk_definition_index */
  bool *is_needed, *is_alive; /* by node, and by scope */
  uk_ids pending;             /* nodes that are needed, and whose own needs are not yet marked */
} folding;

static const uk_fact *fact_of(const folding *self, uk_ref definition) {
  return uk_proven(self->round->diagnosis->inference, definition);
}

/* Other integers are quantized data, whose nodes a back end looks for. */
static bool is_size_type(uk_element element) {
  return element == UK_INT64 || element == UK_INT32 || element == UK_BOOL;
}

/* Every runtime rounds these alike. */
static bool is_exact(const uk_model *model, const uk_node *node) {
  return uk_bytes_among(uk_name_bytes(model, node->op), "Add Cast Ceil Concat Div Floor Gather Identity Mul Reshape "
                                                        "Slice Sqrt Squeeze Sub Unsqueeze");
}

static bool has_numbers(const uk_fact *fact, bool may_be_float) {
  if (fact->type.kind != UK_TENSOR || !fact->type.has_rank || uk_element_count(fact->type) != fact->count) return false;
  if (fact->floats) return may_be_float && (fact->type.element == UK_FLOAT32 || fact->type.element == UK_FLOAT64);
  for (uint32_t i = 0; fact->integers && i < fact->count; i++)
    if (!uk_size_is_number(fact->integers[i])) return false;
  return fact->integers && is_size_type(fact->type.element);
}

static bool can_replace(const folding *self, uint32_t n) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  if (node->role == UK_ROLE_CONSTANT || node->output_count == 0 || !uk_onnx_can_add_constant(model, n)) return false;
  bool reads_sizes = false;
  UK_EACH_USE(u, node) {
    uint32_t producer = uk_producer(model, model->uses.at[u].definition);
    reads_sizes |= producer != UK_NONE && self->is_known[producer];
  }
  UK_EACH_OUTPUT(o, node) {
    if (model->outputs.at[o].name && !has_numbers(fact_of(self, o), reads_sizes && is_exact(model, node))) return false;
  }
  return true;
}

static void need_node(folding *self, uint32_t node) {
  if (!self->is_needed[node]) UK_PUSH(self->round->arena, self->pending, node);
  self->is_needed[node] = true;
}

static void need(folding *self, uk_ref definition) {
  if (definition == UK_NONE) return;
  self->is_read[uk_definition_index(self->model, definition)] = true;
  if (uk_producer(self->model, definition) != UK_NONE) need_node(self, uk_producer(self->model, definition));
}

/* A default stays with its input, and an annotation keeps what it names. */
static void need_scope(folding *self, uint32_t s) {
  if (self->is_alive[s]) return;
  self->is_alive[s] = true;
  const uk_scope *scope = &self->model->scopes.at[s];
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &self->model->values.at[v];
    if (uk_value_uses(value) || value->kind == UK_VALUE_MENTION) need(self, value->definition);
    if (value->paired || value->kind == UK_VALUE_INPUT) need(self, v | UK_VALUE_BIT);
  }
  UK_EACH_NODE(n, scope) if (scope->takes_graphs) need_node(self, n);
}

static void need_inputs(folding *self, uint32_t n, const uint32_t *first_subgraph, const uint32_t *next_subgraph) {
  const uk_model *model = self->model;
  UK_EACH_USE(u, &model->nodes.at[n]) need(self, model->uses.at[u].definition);
  for (uint32_t s = first_subgraph[n]; s != UK_NONE; s = next_subgraph[s]) need_scope(self, s);
  uint32_t callee = uk_callee(model, n);
  if (callee != UK_NONE) need_scope(self, callee);
}

static void mark_needs(folding *self) {
  const uk_model *model = self->model;
  uint32_t *first_subgraph = uk_new_ids(self->round->arena, model->nodes.count);
  uint32_t *next_subgraph = uk_new_ids(self->round->arena, model->scopes.count);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    const uk_scope *scope = &model->scopes.at[s];
    if (scope->owner != UK_NONE) {
      next_subgraph[s] = first_subgraph[scope->owner];
      first_subgraph[scope->owner] = s;
    } else if (scope->kind != UK_SCOPE_FUNCTION || model->default_calls.count > 0) {
      need_scope(self, s);
    }
    if (scope->is_training) UK_EACH_VALUE(v, &model->scopes.at[0]) need(self, v | UK_VALUE_BIT);
    if (scope->is_training) UK_EACH_VALUE(v, scope) need(self, v | UK_VALUE_BIT);
  }
  while (self->pending.count > 0) {
    uint32_t n = self->pending.at[--self->pending.count];
    if (!self->is_known[n]) need_inputs(self, n, first_subgraph, next_subgraph);
  }
}

static bool is_returned(const folding *self, const uk_name_marks *outputs, uint32_t output) {
  return uk_name_marked(outputs, self->model->outputs.at[output].name);
}

/* A graph's output stays the output of a node, where the opset has a Constant for it. */
static void replace_node(folding *self, uint32_t n, const uk_name_marks *outputs) {
  enum { WITH_INTEGER_CONSTANTS = 9 };
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  uk_text fields = {.arena = self->round->arena};
  UK_EACH_OUTPUT(o, node) {
    if (!self->is_read[o]) continue;
    const uk_fact *fact = fact_of(self, o);
    uk_onnx_literal literal = {fact->type, {fact->count, fact->floats ? NULL : fact->integers, fact->floats}};
    bool as_node = is_returned(self, outputs, o) && uk_opset_version(model, node->scope, 0) >= WITH_INTEGER_CONSTANTS;
    uk_onnx_put_constant(&fields, model, n, uk_name_bytes(model, model->outputs.at[o].name), &literal, as_node);
  }
  uk_edit_replace(&self->round->edits, node->span, uk_text_bytes(&fields));
}

typedef struct tally {
  uint32_t folded, nodes, initializers;
} tally;

static void write_values(folding *self, const uk_scope *scope, tally *done, uk_name_marks *outputs) {
  const uk_model *model = self->model;
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    uk_ref definition = uk_value_defines(value) ? v | UK_VALUE_BIT : value->definition;
    if (value->kind == UK_VALUE_OUTPUT) uk_name_mark(outputs, value->name, 1);
    if (definition == UK_NONE || self->is_read[uk_definition_index(model, definition)]) continue;
    uint32_t producer = uk_producer(model, definition);
    if (producer != UK_NONE && self->is_needed[producer] && !self->is_known[producer]) continue;
    uk_edit_drop(&self->round->edits, value->span);
    done->initializers += uk_value_defines(value);
  }
}

static void log_tally(uk_round *round, uint32_t scope, tally done) {
  uk_arena *arena = round->arena;
  if (done.folded && uk_count_change(round))
    uk_log_change(
        round, "fold-sizes", UK_ASKED_FOR, scope,
        uk_format(arena, "replaced %s of shape arithmetic with constants", uk_counted(arena, done.folded, "node")));
  if (done.nodes + done.initializers && uk_count_change(round))
    uk_log_change(round, "drop-unread", UK_ASKED_FOR, scope,
                  uk_format(arena, "dropped %s%s%s that no output needs",
                            done.nodes ? uk_counted(arena, done.nodes, "node") : "",
                            done.nodes && done.initializers ? " and " : "",
                            done.initializers ? uk_counted(arena, done.initializers, "initializer") : ""));
}

static void write_scope(folding *self, uint32_t s, uk_name_marks *outputs) {
  const uk_scope *scope = &self->model->scopes.at[s];
  tally done = {0};
  write_values(self, scope, &done, outputs);
  UK_EACH_NODE(n, scope) {
    if (!self->is_needed[n])
      uk_edit_drop(&self->round->edits, self->model->nodes.at[n].span);
    else if (self->is_known[n])
      replace_node(self, n, outputs);
    done.folded += self->is_known[n];
    done.nodes += !self->is_known[n] && !self->is_needed[n];
  }
  log_tally(self->round, s, done);
}

void uk_onnx_fold(uk_round *round) {
  uk_model *model = round->model;
  folding self = {.round = round,
                  .model = model,
                  .is_known = UK_NEW(round->arena, bool, model->nodes.count),
                  .is_read = UK_NEW(round->arena, bool, (size_t)model->outputs.count + model->values.count),
                  .is_needed = UK_NEW(round->arena, bool, model->nodes.count),
                  .is_alive = UK_NEW(round->arena, bool, model->scopes.count)};
  for (uint32_t n = 0; n < model->nodes.count; n++) self.is_known[n] = can_replace(&self, n);
  mark_needs(&self);
  uk_name_marks outputs = {.arena = round->arena};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (self.is_alive[s]) write_scope(&self, s, &outputs);
    if (self.is_alive[s] || model->scopes.at[s].kind != UK_SCOPE_FUNCTION) continue;
    uk_edit_drop(&round->edits, model->scopes.at[s].span);
    if (uk_count_change(round))
      uk_log_change(round, "drop-unread", UK_ASKED_FOR, s, "dropped the function, which nothing calls");
  }
}
