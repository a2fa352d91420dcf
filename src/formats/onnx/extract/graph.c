/* Writes an ONNX extract. The rules below are the allow-list of an anonymous one. */
#include "formats/onnx/extract/tensors.h"
#include "wire/numbers.h"

static uk_copier copy_attribute, copy_output, copy_graph, copy_training, copy_function, copy_floats, copy_integers,
    copy_string;
static void emit_graph(uk_emitter *self, uint32_t tag, uint32_t scope);

static const uk_field_rule opset_rules[] = {
    UK_KEEP_NAME(ONNX_OPSET_DOMAIN, NULL, DOMAIN), UK_KEEP_NUMBER(ONNX_OPSET_VERSION, NULL), {0}};
static const uk_field_rule binding_rules[] = {
    UK_KEEP_NAME(ONNX_PAIR_KEY, NULL, VALUE), UK_KEEP_NAME(ONNX_PAIR_VALUE, NULL, VALUE), {0}};
static const uk_field_rule value_rules[] = {
    UK_KEEP_NAME(ONNX_VALUE_NAME, NULL, VALUE), UK_KEEP_MESSAGE(ONNX_VALUE_TYPE, NULL, uk_onnx_type_rules), {0}};

/* An anonymous extract goes by the rules from the name on, and keeps only attributes that have a field from the graph
 * on. Graphs are written from their scopes. */
static const uk_field_rule attribute_rules[] = {
    UK_HANDLE(ONNX_ATTRIBUTE_TENSOR, NULL, UK_FORM_MESSAGE, uk_onnx_copy_tensor, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_TENSORS, NULL, UK_FORM_MESSAGE, uk_onnx_copy_tensor, NULL),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_SPARSE_TENSOR, NULL, uk_onnx_sparse_rules),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_SPARSE_TENSORS, NULL, uk_onnx_sparse_rules),
    UK_HANDLE(ONNX_ATTRIBUTE_FLOATS, NULL, UK_FORM_ANY, copy_floats, NULL),
    UK_KEEP_NAME(ONNX_ATTRIBUTE_NAME, NULL, ATTRIBUTE),
    UK_KEEP_NUMBER(ONNX_ATTRIBUTE_TYPE, NULL),
    UK_DROP(ONNX_ATTRIBUTE_GRAPH, NULL),
    UK_DROP(ONNX_ATTRIBUTE_GRAPHS, NULL),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_TYPE_PROTO, NULL, uk_onnx_type_rules),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_TYPE_PROTOS, NULL, uk_onnx_type_rules),
    UK_KEEP_NAME(ONNX_ATTRIBUTE_REFERENCE, NULL, ATTRIBUTE),
    {0},
};
/* For a finding past the structure it keeps every attribute, with the integers and public words of settings. */
static const uk_field_rule detailed_attribute_rules[] = {
    UK_KEEP_NAME(ONNX_ATTRIBUTE_NAME, NULL, ATTRIBUTE),
    UK_KEEP_NUMBER(ONNX_ATTRIBUTE_TYPE, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_INT, NULL, UK_FORM_NUMBER, copy_integers, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_INTS, NULL, UK_FORM_NUMBERS, copy_integers, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_FLOAT, NULL, UK_FORM_ANY, uk_blank_floats, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_FLOATS, NULL, UK_FORM_ANY, uk_blank_floats, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_STRING, NULL, UK_FORM_STRING, copy_string, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_STRINGS, NULL, UK_FORM_STRING, copy_string, NULL),
    UK_HANDLE(ONNX_ATTRIBUTE_TENSOR, NULL, UK_FORM_MESSAGE, uk_onnx_copy_tensor, NULL),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_SPARSE_TENSOR, NULL, uk_onnx_sparse_rules),
    UK_KEEP_MESSAGE(ONNX_ATTRIBUTE_TYPE_PROTO, NULL, uk_onnx_type_rules),
    UK_KEEP_NAME(ONNX_ATTRIBUTE_REFERENCE, NULL, ATTRIBUTE),
    {0},
};
enum { FIRST_ANONYMOUS_RULE = 5, FIRST_STRUCTURAL_RULE = 7 };

static const uk_field_rule node_rules[] = {
    UK_KEEP_NAME(ONNX_NODE_INPUT, NULL, VALUE),
    UK_HANDLE(ONNX_NODE_OUTPUT, NULL, UK_FORM_STRING, copy_output, NULL),
    UK_KEEP_NAME(ONNX_NODE_NAME, NULL, NODE),
    UK_KEEP_NAME(ONNX_NODE_OP, NULL, OPERATOR),
    UK_HANDLE(ONNX_NODE_ATTRIBUTE, NULL, UK_FORM_MESSAGE, copy_attribute, NULL),
    UK_KEEP_NAME(ONNX_NODE_DOMAIN, NULL, DOMAIN),
    UK_KEEP_NAME(ONNX_NODE_OVERLOAD, NULL, OVERLOAD),
    {0},
};

/* Nodes and values are written from the plan. Annotations name tensors that may be gone. */
static const uk_field_rule graph_rules[] = {
    UK_DROP(ONNX_GRAPH_NODE, NULL),
    UK_KEEP_NAME(ONNX_GRAPH_NAME, NULL, GRAPH),
    UK_DROP(ONNX_GRAPH_INITIALIZER, NULL),
    UK_DROP(ONNX_GRAPH_INPUT, NULL),
    UK_DROP(ONNX_GRAPH_OUTPUT, NULL),
    UK_DROP(ONNX_GRAPH_VALUE_INFO, NULL),
    UK_DROP(ONNX_GRAPH_ANNOTATION, NULL),
    UK_DROP(ONNX_GRAPH_SPARSE_INITIALIZER, NULL),
    {0},
};

/* Nodes and values are written from the plan. */
static const uk_field_rule function_rules[] = {
    UK_DROP(ONNX_FUNCTION_NODE, NULL),
    UK_DROP(ONNX_FUNCTION_INPUT, NULL),
    UK_DROP(ONNX_FUNCTION_OUTPUT, NULL),
    UK_DROP(ONNX_FUNCTION_VALUE_INFO, NULL),
    UK_KEEP_NAME(ONNX_FUNCTION_NAME, NULL, OPERATOR),
    UK_KEEP_NAME(ONNX_FUNCTION_ATTRIBUTE, NULL, ATTRIBUTE),
    UK_KEEP_MESSAGE(ONNX_FUNCTION_OPSET, NULL, opset_rules),
    UK_KEEP_NAME(ONNX_FUNCTION_DOMAIN, NULL, DOMAIN),
    UK_HANDLE(ONNX_FUNCTION_DEFAULT, NULL, UK_FORM_MESSAGE, copy_attribute, NULL),
    UK_KEEP_NAME(ONNX_FUNCTION_OVERLOAD, NULL, OVERLOAD),
    {0},
};

/* Its graphs are written from their scopes. */
static const uk_field_rule training_rules[] = {
    UK_DROP(ONNX_TRAINING_INITIALIZATION, NULL),
    UK_DROP(ONNX_TRAINING_ALGORITHM, NULL),
    UK_KEEP_MESSAGE(ONNX_TRAINING_INITIALIZATION_BINDING, NULL, binding_rules),
    UK_KEEP_MESSAGE(ONNX_TRAINING_UPDATE_BINDING, NULL, binding_rules),
    {0},
};

static const uk_field_rule model_rules[] = {
    UK_KEEP_NUMBER(ONNX_MODEL_IR_VERSION, NULL),
    UK_HANDLE(ONNX_MODEL_GRAPH, NULL, UK_FORM_MESSAGE, copy_graph, NULL),
    UK_KEEP_MESSAGE(ONNX_MODEL_OPSET, NULL, opset_rules),
    UK_HANDLE(ONNX_MODEL_TRAINING, NULL, UK_FORM_MESSAGE, copy_training, training_rules),
    UK_HANDLE(ONNX_MODEL_FUNCTION, NULL, UK_FORM_MESSAGE, copy_function, function_rules),
    {0},
};

/* ---- Nodes ---- */

static void copy_floats(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (!self->place.drops_floats) uk_copy_whole(self, rule, field);
}

/* Data keeps only its count, as 0, 1, 2 and so on. */
static void copy_integers(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (self->place.drops_integers && rule->tag == ONNX_ATTRIBUTE_INTS) return;
  if (!self->place.has_data) {
    uk_copy_number(self, rule, field);
    return;
  }
  uint64_t count = uk_read_numbers(self->scratch, self->source, field, rule->tag, &(uk_numbers){0}, 0);
  for (; count > 0; count--) uk_emit_number(self, rule->tag, NULL, self->place.blanked++);
}

/* Data gets no alias, or the report's mapping would spell it out. */
static void copy_string(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uk_arena *arena = self->plan->arena;
  if (self->place.has_data) {
    uk_emit_string(self, rule->tag, NULL, uk_bytes_of(uk_format(arena, "%u", self->place.blanked++)));
    return;
  }
  uk_bytes text = uk_field_bytes(self->source, field);
  uk_bytes equation = self->place.has_equation ? uk_onnx_plain_equation(arena, text) : (uk_bytes){0};
  uk_emit_string(self, rule->tag, NULL, equation.length > 0 ? equation : uk_emitted_name(self, UK_ALIAS_STRING, text));
}

/* Notes what an attribute of an anonymous extract holds. */
static void classify_attribute(uk_emitter *self, const uk_field *attribute) {
  uk_place *place = &self->place;
  uk_cursor cursor = uk_open(self->source, attribute, NULL);
  uk_field field;
  bool is_single =
      uk_find_last(cursor, ONNX_ATTRIBUTE_INT, &field) || uk_find_last(cursor, ONNX_ATTRIBUTE_STRING, &field);
  uk_bytes name = uk_find_bytes(cursor, ONNX_ATTRIBUTE_NAME);
  bool is_constant = place->node != UK_NONE && self->model->nodes.at[place->node].role == UK_ROLE_CONSTANT;
  place->has_data = is_constant && uk_bytes_start(name, "value_int")
                        ? uk_plan_withholds(self->plan, attribute->span)
                        : uk_onnx_is_data_attribute(self->model, place->node, name, !is_single);
  place->has_equation = !place->has_data && uk_bytes_are(name, "equation");
  place->drops_integers = place->has_data ? uk_is_large(attribute) : !uk_is_short(attribute);
  place->blanked = 0;
}

static bool is_structural(uk_emitter *self, const uk_field *attribute) {
  const uk_field_rule *rule = NULL;
  uk_cursor cursor = uk_open(self->source, attribute, NULL);
  for (uk_field field; uk_next_ruled(&cursor, attribute_rules + FIRST_STRUCTURAL_RULE, &field, &rule);)
    if (rule && (field.value.end > field.value.start || field.tag != ONNX_ATTRIBUTE_REFERENCE)) return true;
  return false;
}

static void copy_attribute(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  const uk_model *model = self->model;
  uint32_t node = self->place.node, scope = self->place.next_scope;
  while (node != UK_NONE && scope < model->scopes.count && model->scopes.at[scope].owner == node &&
         model->scopes.at[scope].span.end <= field->span.end)
    scope++;
  uint32_t first = self->place.next_scope, end = self->place.next_scope = scope;
  if (first == end && !self->drops_large_fields) {
    uk_copy_whole(self, rule, field);
  } else if (self->aliases && !self->plan->is_detailed && !is_structural(self, field)) {
    /* A function's own attribute stays declared, without its default. */
    uk_bytes name = uk_find_bytes(uk_open(self->source, field, NULL), ONNX_ATTRIBUTE_NAME);
    if (node == UK_NONE) uk_emit_name(self, ONNX_FUNCTION_ATTRIBUTE, NULL, UK_ALIAS_ATTRIBUTE, name);
  } else {
    if (self->aliases) classify_attribute(self, field);
    self->place.drops_floats = self->plan->no_weights || (self->drops_large_fields && uk_is_large(field));
    uk_opening opening = uk_emit_open(self, rule->tag, NULL);
    uk_filter_fields(self, uk_open(self->source, field, NULL),
                     !self->aliases            ? attribute_rules
                     : self->plan->is_detailed ? detailed_attribute_rules
                                               : attribute_rules + FIRST_ANONYMOUS_RULE);
    self->place.has_data = false;
    for (scope = first; scope < end; scope++)
      emit_graph(self, (model->scopes.at[scope].part_tag ? ONNX_ATTRIBUTE_GRAPH : ONNX_ATTRIBUTE_GRAPHS), scope);
    uk_emit_close(self, opening);
  }
}

/* A node that is needed for one output may have another that has become an input. That one gets a new name. */
static void copy_output(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (void)field;
  uk_port port = {.definition = self->place.next++};
  bool is_input = uk_ports_find(&self->plan->starts, port);
  uk_bytes name = is_input ? uk_fresh_name(self->plan, port) : uk_port_name(self->plan, port);
  uk_emit_name(self, rule->tag, NULL, UK_ALIAS_VALUE, name);
}

static void emit_node(uk_emitter *self, uint32_t tag, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  bool changes = self->drops_large_fields || node->owns_graphs;
  UK_EACH_OUTPUT(o, node) changes |= uk_ports_find(&self->plan->starts, (uk_port){.definition = o}) != NULL;
  if (!changes) {
    uk_emit_span(self, node->span);
    return;
  }
  uk_place outer = self->place;
  self->place = (uk_place){.node = n, .next = node->first_output, .next_scope = self->plan->first_owned[n]};
  self->place.is_private = !uk_onnx_is_public(self->plan, UK_ALIAS_DOMAIN, uk_name_bytes(self->model, node->domain));
  uk_field field = uk_field_at(self->source, node->span);
  uk_filter_message(self, &(uk_field_rule){.tag = (uint16_t)tag, .inner = node_rules}, &field);
  self->place = outer;
}

/* ---- Values ---- */

static bool declares_type(const uk_emitter *self, uint32_t value) {
  uk_arena_clear(self->scratch);
  uk_type type = uk_declared_type(self->scratch, self->model, value);
  return type.kind && (!uk_type_is_tensor(type) || type.element || type.has_strange_element);
}

/* Notes for each name the first typed declaration: among the inputs, else the outputs, else the value_info. */
static void index_declarations(uk_emitter *self, uint32_t s) {
  const uk_value *values = self->model->values.at;
  UK_EACH_VALUE(v, &self->model->scopes.at[s]) {
    uint8_t kind = values[v].kind;
    uint32_t *known = &self->declarations[values[v].name];
    if (kind != UK_VALUE_INPUT && kind != UK_VALUE_OUTPUT && kind != UK_VALUE_INFO) continue;
    if (*known != UK_NONE && values[*known].scope == s && values[*known].kind <= kind) continue;
    if (declares_type(self, v)) *known = v;
  }
}

static void copy_value(uk_emitter *self, uint32_t tag, const uk_value *value) {
  uk_field field = uk_field_at(self->source, value->span);
  uk_field_rule rule = {.tag = (uint16_t)tag, .kind = UK_ALIAS_VALUE, .inner = value_rules};
  if (value->kind == UK_VALUE_SPARSE_INITIALIZER) rule.inner = uk_onnx_sparse_rules;
  if (value->kind == UK_VALUE_INITIALIZER)
    uk_onnx_copy_tensor(self, &rule, &field);
  else
    (value->span.start == value->name_field.start ? uk_copy_name : uk_copy_message)(self, &rule, &field);
}

/* Declares a cut value as an input or an output, and lists it in `untyped` if nothing says what it is. */
static void emit_port(uk_emitter *self, uint32_t tag, uk_port port, uk_ports *untyped) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  const uk_port *given = uk_ports_find(&plan->types, port);
  uint32_t scope = uk_definition_scope(model, port.definition);
  uint32_t declared = self->declarations[uk_definition_name(model, port.definition)];
  if (model->scopes.at[scope].kind == UK_SCOPE_FUNCTION) {
    uk_emit_name(self, tag, NULL, UK_ALIAS_VALUE, uk_port_name(plan, port));
    return;
  }
  uk_tensor constant;
  uk_type inferred = uk_constant_of(plan->arena, self->model, port.definition, &constant)
                         ? constant.type
                         : uk_fact_of(plan->inference, port.definition)->type;
  if (inferred.kind == UK_SPARSE_TENSOR && port.definition & UK_VALUE_BIT) inferred.kind = UK_TENSOR;
  /* A tensor without a shape is what the checker would complain of first, in place of a fault of the structure. */
  if (plan->finding && !plan->is_detailed && inferred.kind == UK_TENSOR && !inferred.has_rank) inferred = (uk_type){0};
  if (declared != UK_NONE && model->values.at[declared].scope == scope) {
    if (model->values.at[declared].kind == UK_VALUE_INFO) plan->values[declared] = UK_LEFT_OUT;
    /* What the finding rests on is what was inferred, or given with the inputs. */
    bool is_superseded = plan->is_detailed && untyped == &self->plan->untyped && uk_type_is_complete(inferred);
    if (!given && !is_superseded) {
      copy_value(self, tag, &model->values.at[declared]);
      return;
    }
  }
  uk_type type = given ? *given->type : inferred;
  uk_opening opening = uk_emit_open(self, tag, NULL);
  uk_emit_name(self, ONNX_VALUE_NAME, NULL, UK_ALIAS_VALUE, uk_port_name(plan, port));
  if (uk_type_is_complete(type) || plan->finding)
    uk_onnx_emit_type(self, ONNX_VALUE_TYPE, type);
  else
    UK_PUSH(plan->arena, *untyped, port);
  uk_emit_close(self, opening);
}

static void emit_values(uk_emitter *self, uint32_t tag, uint32_t s, uk_value_kind kind) {
  UK_EACH_VALUE(v, &self->model->scopes.at[s]) {
    const uk_value *value = &self->model->values.at[v];
    if (value->kind == kind && self->plan->values[v]) copy_value(self, tag, value);
  }
}

/* Writes afresh each value_info of the main graph that a given type replaces. */
static void emit_given_types(uk_emitter *self) {
  uk_plan *plan = self->plan;
  UK_EACH_RECORD(uk_port, port, plan->types) {
    uint32_t declared = self->declarations[uk_definition_name(self->model, port->definition)];
    if (declared != UK_NONE && plan->values[declared] && self->model->values.at[declared].kind == UK_VALUE_INFO)
      emit_port(self, ONNX_GRAPH_VALUE_INFO, *port, &plan->untyped_outputs);
  }
}

/* Adds the cuts among `count` definitions as inputs. */
static void emit_cuts(uk_emitter *self, uint32_t tag, uk_ref first, uint32_t count, uk_ports *inputs) {
  const uk_plan *plan = self->plan;
  uint32_t i = uk_ports_seek(&plan->cuts, (uk_port){.definition = first});
  for (; i < plan->cuts.count && plan->cuts.at[i].definition - first < count; i++) {
    if (uk_ports_find(&plan->starts, plan->cuts.at[i])) continue;
    if (inputs)
      UK_PUSH(plan->arena, *inputs, plan->cuts.at[i]);
    else
      emit_port(self, tag, plan->cuts.at[i], &self->plan->untyped);
  }
}

/* Inputs come in this order: those of --from, the scope's own, and then the other cuts. */
static void emit_inputs(uk_emitter *self, uint32_t tag, uint32_t s) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  uk_ports *inputs = s == 0 ? &plan->inputs : NULL;
  const uk_settings *settings = &plan->diagnosis->settings;
  bool copies_inputs = s != 0 || (plan->finding && settings->input_count + settings->dim_count == 0);
  if (copies_inputs) emit_values(self, tag, s, UK_VALUE_INPUT);
  if (inputs) {
    UK_EACH_VALUE(v, scope) {
      if (model->values.at[v].kind == UK_VALUE_INPUT && plan->values[v])
        UK_PUSH(plan->arena, *inputs, (uk_port){.definition = v | UK_VALUE_BIT});
    }
  }
  uint32_t written = inputs && copies_inputs ? inputs->count : 0;
  emit_cuts(self, tag, scope->first_value | UK_VALUE_BIT, scope->value_count, inputs);
  if (scope->node_count > 0) {
    const uk_node *first = &model->nodes.at[scope->first_node], *last = first + scope->node_count - 1;
    emit_cuts(self, tag, first->first_output, last->first_output + last->output_count - first->first_output, inputs);
  }
  for (; inputs && written < inputs->count; written++) emit_port(self, tag, inputs->at[written], &self->plan->untyped);
}

/* ---- Scopes ---- */

static void emit_nodes(uk_emitter *self, uint32_t tag, uint32_t s) {
  const uk_scope *scope = &self->model->scopes.at[s];
  const uint32_t *order = uk_plan_order(self->plan, s);
  for (uint32_t i = 0; i < scope->node_count; i++)
    if (self->plan->nodes[scope->first_node + order[i]]) emit_node(self, tag, scope->first_node + order[i]);
}

static void emit_graph(uk_emitter *self, uint32_t tag, uint32_t s) {
  const uk_plan *plan = self->plan;
  uk_opening opening = uk_emit_open(self, tag, NULL);
  emit_nodes(self, ONNX_GRAPH_NODE, s);
  uk_parts parts = uk_parts_of(self->model, s);
  for (uk_cursor part; uk_next_part(&parts, &part);) uk_filter_fields(self, part, graph_rules);
  index_declarations(self, s);
  emit_values(self, ONNX_GRAPH_INITIALIZER, s, UK_VALUE_INITIALIZER);
  emit_values(self, ONNX_GRAPH_SPARSE_INITIALIZER, s, UK_VALUE_SPARSE_INITIALIZER);
  emit_inputs(self, ONNX_GRAPH_INPUT, s);
  emit_values(self, ONNX_GRAPH_OUTPUT, s, UK_VALUE_OUTPUT);
  for (uint32_t i = 0; s == 0 && i < plan->outputs.count; i++)
    emit_port(self, ONNX_GRAPH_OUTPUT, plan->outputs.at[i], &self->plan->untyped_outputs);
  if (s == 0) emit_given_types(self);
  emit_values(self, ONNX_GRAPH_VALUE_INFO, s, UK_VALUE_INFO);
  uk_emit_close(self, opening);
}

/* A graph that is given in several fields is one graph. */
static void copy_graph(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (void)field;
  if (self->place.next++ == 0) emit_graph(self, rule->tag, 0);
}

static void copy_function(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uint32_t s = self->place.next_scope++;
  if (!self->plan->scopes[s]) return;
  self->place.is_private =
      !uk_onnx_is_public(self->plan, UK_ALIAS_DOMAIN, uk_name_bytes(self->model, self->model->scopes.at[s].domain));
  uk_opening opening = uk_emit_open(self, rule->tag, NULL);
  uk_filter_fields(self, uk_open(self->source, field, NULL), rule->inner);
  emit_inputs(self, ONNX_FUNCTION_INPUT, s);
  emit_values(self, ONNX_FUNCTION_OUTPUT, s, UK_VALUE_OUTPUT);
  emit_nodes(self, ONNX_FUNCTION_NODE, s);
  emit_values(self, ONNX_FUNCTION_VALUE_INFO, s, UK_VALUE_INFO);
  uk_emit_close(self, opening);
}

/* A training step is there only for a finding in it. Its bindings hold only while all of the model does. */
static void copy_training(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  const uk_model *model = self->model;
  const uk_plan *plan = self->plan;
  uint32_t first = self->place.next_scope, end = first;
  bool is_kept = plan->is_everything;
  for (; end < model->scopes.count && model->scopes.at[end].span.start == field->span.start &&
         model->scopes.at[end].is_training;
       end++)
    is_kept |= plan->scopes[end] != UK_LEFT_OUT;
  self->place.next_scope = end;
  if (!is_kept) return;
  uk_opening opening = uk_emit_open(self, rule->tag, NULL);
  for (uint32_t s = first; s < end; s++)
    if (plan->scopes[s]) emit_graph(self, model->scopes.at[s].part_tag, s);
  if (plan->is_everything) uk_filter_fields(self, uk_open(self->source, field, NULL), rule->inner);
  uk_emit_close(self, opening);
}

/* No runtime loads a tensor without data, so in the main graph it becomes an input, unless a finding is about it. */
static void cut_weight(uk_emitter *self, uk_ref definition, uint8_t *standing) {
  uk_plan *plan = self->plan;
  uk_tensor constant;
  uk_arena_clear(self->scratch);
  if (!*standing || !uk_constant_of(self->scratch, self->model, definition, &constant)) return;
  bool is_subject = plan->finding && *standing == UK_CHOSEN;
  if (is_subject && (!plan->is_detailed || plan->finding->code == UK_CODE_TENSOR_SIZE)) return;
  if (!constant.type.element || uk_onnx_data_of(self, &constant) < UK_DATA_WITHHELD) return;
  *standing = UK_LEFT_OUT;
  const uk_value *value = uk_ref_value(self->model, definition);
  if (!value || !value->paired) UK_PUSH(plan->arena, plan->cuts, (uk_port){.definition = definition});
}

static void emit(uk_emitter *self) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  if (self->drops_large_fields && (!plan->is_everything || plan->is_detailed)) {
    UK_EACH_VALUE(v, model->scopes.at) {
      if (uk_value_defines(&model->values.at[v])) cut_weight(self, v | UK_VALUE_BIT, &plan->values[v]);
    }
    UK_EACH_NODE(n, model->scopes.at) {
      if (model->nodes.at[n].output_count == 1) cut_weight(self, model->nodes.at[n].first_output, &plan->nodes[n]);
    }
    uk_ports_sort(&plan->cuts);
  }
  self->declarations = uk_new_ids(plan->arena, model->names.texts.count);
  self->place = (uk_place){.node = UK_NONE, .next_scope = 1};
  uk_filter_fields(self, uk_open_file(self->source, NULL), model_rules);
}

static uk_pieces write_plan(uk_plan *plan, uk_arena *arena) { return uk_emit_plan(plan, arena, emit); }

static bool has_element(uk_element element) { return uk_onnx_element(element) != UK_NO_ELEMENT; }

const uk_extract_ops uk_onnx_extract = {
    .write = write_plan,
    .is_public = uk_onnx_is_public,
    .has_element = has_element,
    .untyped_output_note = "ONNX Runtime infers the type of an output, but onnx.checker wants it declared.",
};
