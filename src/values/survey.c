#include "values/survey.h"

#include "infer/ops.h"

enum { LONGEST_WAY = 16 }; /* of nodes that only rearrange or cast */

static bool is_suspect(const uk_operator_numbers *row) {
  return row->scales || row->variances || row->epsilon != 0 ||
         (row->operation >= UK_OP_DIVIDE && row->operation <= UK_OP_LOGARITHM && row->operation != UK_OP_SQUARE);
}

static bool holds_constant(uk_operation operation) {
  return operation == UK_OP_CONSTANT || operation == UK_OP_FILL_WITH_ATTRIBUTE;
}

/* Returns whether the model may have a node that is to be listed. */
static bool name_operators(uk_value_survey *self) {
  bool has_work = false;
  for (const uk_operator_numbers *row = self->ops->operators; row->names; row++) {
    for (const char *names = row->names; *names;) {
      uk_name op = uk_names_find(&self->model->names, uk_take_part(&names, ' '));
      if (op == UK_NONE) continue;
      uk_name_mark(&self->rows, op, (uint32_t)(row - self->ops->operators) + 1);
      has_work |= is_suspect(row) || holds_constant(row->operation) || row->operation == UK_OP_CAST;
    }
  }
  return has_work;
}

static void list_nodes(uk_value_survey *self) {
  const uk_model *model = self->model;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_FETCH_AHEAD(model->nodes, n);
    const uk_operator_numbers *row = uk_numbers_of(self, n);
    if (holds_constant(row->operation)) UK_PUSH(self->arena, self->constants, n);
    if (is_suspect(row)) UK_PUSH(self->arena, self->suspects, n);
    if (row->operation == UK_OP_CAST)
      self->casts_to_float16 |=
          uk_fact_of(self->diagnosis->inference, model->nodes.at[n].first_output)->type.element == UK_FLOAT16;
  }
}

uk_value_survey *uk_survey_values(uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  const uk_value_ops *ops = model->format->values;
  if (diagnosis->values || !ops || !diagnosis->inference) return diagnosis->values;
  uk_arena *arena = diagnosis->arena;
  uk_value_survey *self = diagnosis->values = UK_NEW(arena, uk_value_survey, 1);
  *self = (uk_value_survey){
      .diagnosis = diagnosis,
      .arena = arena,
      .model = model,
      .ops = ops,
      .rows.arena = arena,
      .known.arena = arena,
      .vendor_domain = ops->vendor_domain ? uk_names_find(&model->names, uk_bytes_of(ops->vendor_domain)) : UK_NONE};
  if (name_operators(self)) list_nodes(self);
  if (diagnosis->settings.reads_weights) self->weights = uk_read_weights(arena, model);
  if (self->weights && self->weights->gaps) UK_PUSH(arena, diagnosis->notices, self->weights->gaps);
  return self;
}

/* ---- Nodes and their inputs ---- */

const uk_operator_numbers *uk_numbers_of(const uk_value_survey *self, uint32_t node) {
  static const uk_operator_numbers unknown = {0};
  const uk_node *at = node != UK_NONE ? &self->model->nodes.at[node] : NULL;
  uint32_t row = at && at->output_count > 0 ? uk_name_marked(&self->rows, at->op) : 0;
  return row && (!at->domain || at->domain == self->vendor_domain) ? &self->ops->operators[row - 1] : &unknown;
}

uk_ref uk_input_use(const uk_value_survey *self, uint32_t node, uint32_t index) {
  const uk_node *at = &self->model->nodes.at[node];
  if (index >= at->input_count) return UK_NONE;
  const uk_use *use = &self->model->uses.at[at->first_input + index];
  return use->kind == UK_USE_DATA && use->definition != UK_NONE ? at->first_input + index : UK_NONE;
}

uint32_t uk_maker_of(const uk_value_survey *self, uk_ref use) {
  return use == UK_NONE ? UK_NONE : uk_producer(self->model, self->model->uses.at[use].definition);
}

uk_element uk_element_at(const uk_value_survey *self, uk_ref use) {
  return uk_fact_of_use(self->diagnosis->inference, use)->type.element;
}

/* The use whose numbers a node hands on, or UK_NONE. */
static uk_ref handed_on_by(const uk_value_survey *self, uint32_t node) {
  uk_operation operation = uk_operation_of(self, node);
  if (operation != UK_OP_REARRANGE && operation != UK_OP_CAST && operation != UK_OP_FILL) return UK_NONE;
  return uk_input_use(self, node, operation == UK_OP_FILL);
}

static uk_ref first_use_behind(const uk_value_survey *self, uk_ref use) {
  for (uint32_t step = 0; step < LONGEST_WAY; step++) {
    uk_ref earlier = handed_on_by(self, uk_maker_of(self, use));
    if (earlier == UK_NONE) break;
    use = earlier;
  }
  return use;
}

uint32_t uk_origin_of(const uk_value_survey *self, uk_ref use) {
  return uk_maker_of(self, first_use_behind(self, use));
}

bool uk_is_replaceable(const uk_value_survey *self, uk_ref definition) {
  const uk_model *model = self->model;
  const uk_value *value = uk_ref_value(model, definition);
  const uk_infer_ops *ops = model->format->infer;
  return value && value->paired &&
         (model->scopes.at[value->scope].kind != UK_SCOPE_MAIN ||
          (ops->defaults_can_be_fed && ops->defaults_can_be_fed(model)));
}

static bool is_stored(const uk_value_survey *self, uk_ref definition) {
  const uk_value *value = uk_ref_value(self->model, definition);
  if (value) return value->kind == UK_VALUE_INITIALIZER || value->kind == UK_VALUE_SPARSE_INITIALIZER;
  return holds_constant(uk_operation_of(self, uk_producer(self->model, definition)));
}

bool uk_is_stored_input(const uk_value_survey *self, uint32_t node, uint32_t index) {
  uk_ref use = first_use_behind(self, uk_input_use(self, node, index));
  return use != UK_NONE && is_stored(self, self->model->uses.at[use].definition);
}

/* ---- Constants ---- */

static uk_statistics statistics_of(uk_content content) {
  uk_statistics self = {0};
  for (uint32_t i = 0; i < content.count; i++)
    uk_statistics_add(&self, content.floats ? content.floats[i] : (double)content.integers[i], 1);
  return self;
}

static uk_content read_content(uk_value_survey *self, uk_arena *arena, uk_ref definition) {
  uint32_t node = uk_producer(self->model, definition);
  uk_tensor tensor;
  if (uk_operation_of(self, node) != UK_OP_FILL_WITH_ATTRIBUTE)
    return uk_constant_of(arena, self->model, definition, &tensor) ? uk_content_of(arena, self->model, &tensor)
                                                                   : (uk_content){0};
  const uk_attribute *value = uk_find_attribute(self->model, uk_node_attributes(arena, self->model, node), "value");
  bool is_tensor = value && value->kind == UK_ATTRIBUTE_TENSOR && value->tensors;
  return is_tensor ? uk_content_of(arena, self->model, value->tensors) : (uk_content){0};
}

static uk_statistics read_statistics(uk_value_survey *self, uk_ref definition) {
  uint32_t index = (uint32_t)uk_definition_index(self->model, definition);
  if (!uk_name_marked(&self->known, index)) {
    uk_arena *scratch = uk_arena_new(self->arena->job);
    UK_PUSH(self->arena, self->statistics, statistics_of(read_content(self, scratch, definition)));
    uk_name_mark(&self->known, index, self->statistics.count);
    uk_arena_free(scratch);
  }
  return self->statistics.at[uk_name_marked(&self->known, index) - 1];
}

bool uk_constant_at(uk_value_survey *self, uk_ref definition, uk_constant *constant) {
  if (!is_stored(self, definition)) return false;
  const uk_fact *fact = uk_fact_of(self->diagnosis->inference, definition);
  const uk_weight *weight = self->weights ? uk_weight_of(self->weights, definition) : NULL;
  bool is_fill = uk_operation_of(self, uk_producer(self->model, definition)) == UK_OP_FILL_WITH_ATTRIBUTE;
  *constant = (uk_constant){.definition = definition, .type = fact->type};
  if (!fact->type.element) return false; /* it has a fault of its own */
  if (weight) {
    constant->stored = weight->statistics;
    constant->type = weight->type;
  } else if (fact->floats && !is_fill) {
    constant->stored = statistics_of((uk_content){fact->count, NULL, fact->floats});
  } else if (is_fill || uk_element_count(fact->type) <= UK_MAX_CONTENT) {
    constant->stored = read_statistics(self, definition);
  }
  constant->arrives = constant->stored;
  return constant->stored.count > 0;
}

/* Whether a cast leaves numbers as they are, but for rounding and the range of float16. */
static bool keeps_numbers(uk_element from, uk_element to) {
  if (uk_element_is_float(to)) return uk_element_bits(to) >= 16;
  return uk_element_is_integer(from) && uk_element_is_integer(to) && uk_element_bits(to) >= uk_element_bits(from);
}

bool uk_constant_input(uk_value_survey *self, uint32_t node, uint32_t index, uk_constant *constant) {
  uk_ref use = uk_input_use(self, node, index), first = first_use_behind(self, use);
  if (use == UK_NONE) return false;
  uk_ref definition = self->model->uses.at[first].definition;
  if (uk_is_replaceable(self, definition) || !uk_constant_at(self, definition, constant)) return false;
  if (constant->type.kind != UK_TENSOR) return false; /* a sparse one has zeros that were not counted */
  for (uk_ref earlier; use != first; use = earlier) {
    node = uk_maker_of(self, use);
    earlier = handed_on_by(self, node);
    if (uk_operation_of(self, node) != UK_OP_CAST) continue;
    if (!keeps_numbers(uk_element_at(self, earlier), uk_element_at(self, use))) return false;
    constant->is_narrowed |= uk_element_at(self, use) == UK_FLOAT16;
  }
  if (constant->is_narrowed) constant->arrives = uk_statistics_in_float16(constant->stored);
  constant->first_reader = node;
  constant->first_use = first;
  return true;
}

/* ---- Readers ---- */

static void place_reader(uk_value_survey *self, uk_ref definition, uk_pair reader) {
  if (definition == UK_NONE) return;
  uint32_t *first = &self->first_reader[uk_definition_index(self->model, definition)];
  if (self->readers)
    self->readers[--*first] = reader;
  else
    ++*first;
}

/* Counts the readers of each definition, or if there is room for them, puts them there. */
static void place_readers(uk_value_survey *self) {
  const uk_model *model = self->model;
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_uses(&model->values.at[v])) place_reader(self, model->values.at[v].definition, (uk_pair){UK_NONE, v});
  for (uint32_t n = model->nodes.count; n-- > 0;) UK_EACH_USE(u, &model->nodes.at[n]) {
      if (model->uses.at[u].kind != UK_USE_CONTROL) place_reader(self, model->uses.at[u].definition, (uk_pair){n, u});
    }
}

uk_readers uk_readers_of(uk_value_survey *self, uk_ref definition) {
  if (!self->first_reader) {
    size_t count = (size_t)self->model->outputs.count + self->model->values.count;
    self->first_reader = UK_NEW(self->arena, uint32_t, count + 1);
    place_readers(self);
    for (size_t i = 0; i < count; i++) self->first_reader[i + 1] += self->first_reader[i];
    self->readers = UK_NEW(self->arena, uk_pair, (size_t)self->first_reader[count] + 1);
    place_readers(self);
  }
  const uint32_t *first = &self->first_reader[uk_definition_index(self->model, definition)];
  return (uk_readers){self->readers + first[0], first[1] - first[0]};
}

bool uk_may_search(uk_value_survey *self) {
  enum { FOR_EACH_USE = 32, SPARE = 1000000 };
  return self->effort++ < (uint64_t)self->model->uses.count * FOR_EACH_USE + SPARE;
}

static bool are_readers_guards(uk_value_survey *self, uint32_t node, uint32_t depth) {
  enum { DEEPEST = 3 };
  uk_readers readers = uk_readers_of(self, self->model->nodes.at[node].first_output);
  bool are_guards = readers.count > 0 || self->model->format->names_values; /* elsewhere any node may be fetched */
  for (uint32_t i = 0; i < readers.count && uk_may_search(self); i++) {
    uk_operation reader = uk_operation_of(self, readers.at[i].key);
    if (reader == UK_OP_IS_FINITE) return true;
    bool hands_on = reader == UK_OP_REARRANGE || reader == UK_OP_CAST || (reader == UK_OP_MULTIPLY && depth == 0);
    are_guards &= reader == UK_OP_CHOOSE || reader == UK_OP_COMPARE ||
                  (hands_on && depth < DEEPEST && are_readers_guards(self, readers.at[i].key, depth + 1));
  }
  return are_guards;
}

bool uk_is_guarded(uk_value_survey *self, uint32_t node) {
  const uk_model *model = self->model;
  return self->diagnosis->scopes[model->scopes.at[model->nodes.at[node].scope].root].is_uncalled ||
         are_readers_guards(self, node, 0);
}
