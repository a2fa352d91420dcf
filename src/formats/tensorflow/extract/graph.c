/* Writes a TensorFlow extract. The rules below are the allow-list of an anonymous one. */
#include "formats/tensorflow/extract/attributes.h"
#include "formats/tensorflow/operators/operator.h"
#include "wire/text_format.h"

static uk_copier copy_input, copy_if_faulty;

static const uk_field_rule node_rules[] = {
    UK_KEEP_NAME(TF_NODE_NAME, "name", NODE),
    UK_KEEP_NAME(TF_NODE_OP, "op", OPERATOR),
    UK_HANDLE(TF_NODE_INPUT, "input", UK_FORM_STRING, copy_input, NULL),
    UK_HANDLE(TF_NODE_ATTR, "attr", UK_FORM_MESSAGE, uk_tf_copy_attribute, NULL),
    {0},
};

#define ARGUMENT_TYPE_RULES                                                                                            \
  UK_KEEP_NUMBER(TF_ARGUMENT_TYPE, "type"), UK_KEEP_NAME(TF_ARGUMENT_TYPE_ATTR, "type_attr", ATTRIBUTE),               \
      UK_KEEP_NAME(TF_ARGUMENT_NUMBER_ATTR, "number_attr", ATTRIBUTE),                                                 \
      UK_KEEP_NAME(TF_ARGUMENT_TYPE_LIST_ATTR, "type_list_attr", ATTRIBUTE)
static const uk_field_rule input_rules[] = {UK_KEEP_NAME(TF_ARGUMENT_NAME, "name", NODE), ARGUMENT_TYPE_RULES, {0}};
static const uk_field_rule output_rules[] = {UK_KEEP_NAME(TF_ARGUMENT_NAME, "name", OUTPUT), ARGUMENT_TYPE_RULES, {0}};
static const uk_field_rule parameter_rules[] = {
    UK_KEEP_NAME(TF_ATTR_DEF_NAME, "name", ATTRIBUTE), UK_KEEP_NAME(TF_ATTR_DEF_TYPE, "type", ATTRIBUTE), {0}};
static const uk_field_rule signature_rules[] = {
    UK_KEEP_NAME(TF_OP_NAME, "name", OPERATOR),
    UK_KEEP_MESSAGE(TF_OP_INPUT, "input_arg", input_rules),
    UK_KEEP_MESSAGE(TF_OP_OUTPUT, "output_arg", output_rules),
    UK_KEEP_MESSAGE(TF_OP_ATTR, "attr", parameter_rules),
    UK_KEEP_NAME(TF_OP_CONTROL_OUTPUT, "control_output", OUTPUT),
    {0},
};

/* Nodes and returns are written from the plan. */
static const uk_field_rule function_rules[] = {
    UK_KEEP_MESSAGE(TF_FUNCTION_SIGNATURE, "signature", signature_rules),
    UK_DROP(TF_FUNCTION_NODE, "node_def"),
    UK_DROP(TF_FUNCTION_RET, "ret"),
    UK_HANDLE(TF_FUNCTION_ATTR, "attr", UK_FORM_MESSAGE, uk_tf_copy_attribute, NULL),
    UK_DROP(TF_FUNCTION_CONTROL_RET, "control_ret"),
    {0},
};

static const uk_field_rule version_rules[] = {
    UK_KEEP_NUMBER(TF_VERSIONS_PRODUCER, "producer"), UK_KEEP_NUMBER(TF_VERSIONS_MIN_CONSUMER, "min_consumer"), {0}};
static const uk_field_rule graph_rules[] = {
    UK_DROP(TF_GRAPH_NODE, "node"),
    UK_DROP(TF_GRAPH_LIBRARY, "library"),
    UK_KEEP_NUMBER(TF_GRAPH_VERSION, "version"),
    UK_KEEP_MESSAGE(TF_GRAPH_VERSIONS, "versions", version_rules),
    UK_DROP(TF_GRAPH_DEBUG_INFO, "debug_info"),
    {0},
};

/* Of a meta graph's signatures, only the way down to a name at fault is written. */
static const uk_field_rule tensor_info_rules[5];
static const uk_field_rule sparse_rules[] = {
    UK_HANDLE(TF_SPARSE_VALUES_NAME, "values_tensor_name", UK_FORM_STRING, copy_if_faulty, NULL),
    UK_HANDLE(TF_SPARSE_INDICES_NAME, "indices_tensor_name", UK_FORM_STRING, copy_if_faulty, NULL),
    UK_HANDLE(TF_SPARSE_LAST_NAME, "dense_shape_tensor_name", UK_FORM_STRING, copy_if_faulty, NULL),
    {0},
};
static const uk_field_rule composite_rules[] = {
    UK_HANDLE(TF_COMPOSITE_COMPONENT, "components", UK_FORM_MESSAGE, copy_if_faulty, tensor_info_rules), {0}};
static const uk_field_rule tensor_info_rules[5] = {
    UK_HANDLE(TF_TENSOR_INFO_NAME, "name", UK_FORM_STRING, copy_if_faulty, NULL),
    UK_KEEP_NUMBER(TF_TENSOR_INFO_TYPE, "dtype"),
    UK_HANDLE(TF_TENSOR_INFO_SPARSE, "coo_sparse", UK_FORM_MESSAGE, copy_if_faulty, sparse_rules),
    UK_HANDLE(TF_TENSOR_INFO_COMPOSITE, "composite_tensor", UK_FORM_MESSAGE, copy_if_faulty, composite_rules),
    {0},
};
static const uk_field_rule tensor_entry_rules[] = {
    UK_KEEP_NAME(TF_MAP_KEY, "key", SIGNATURE),
    UK_HANDLE(TF_MAP_VALUE, "value", UK_FORM_MESSAGE, copy_if_faulty, tensor_info_rules),
    {0}};
static const uk_field_rule signature_def_rules[] = {
    UK_HANDLE(TF_SIGNATURE_INPUT, "inputs", UK_FORM_MESSAGE, copy_if_faulty, tensor_entry_rules),
    UK_HANDLE(TF_SIGNATURE_OUTPUT, "outputs", UK_FORM_MESSAGE, copy_if_faulty, tensor_entry_rules),
    {0}};
static const uk_field_rule signature_entry_rules[] = {
    UK_KEEP_NAME(TF_MAP_KEY, "key", SIGNATURE),
    UK_HANDLE(TF_MAP_VALUE, "value", UK_FORM_MESSAGE, copy_if_faulty, signature_def_rules),
    {0}};
static const uk_field_rule meta_graph_rules[] = {
    UK_HANDLE(TF_META_SIGNATURE, "signature_def", UK_FORM_MESSAGE, copy_if_faulty, signature_entry_rules), {0}};

/* ---- Inputs ---- */

static uk_bytes placeholder_name(const uk_plan *plan, uk_port port) {
  bool is_taken = port.index > 0 || uk_plan_defines(plan, port.definition);
  return is_taken ? uk_fresh_name(plan, port) : uk_port_name(plan, port);
}

/* Replaces the names in an input, and keeps its punctuation and ports, well formed or not. */
static uk_bytes alias_input(uk_emitter *self, uk_bytes input) {
  enum { LONGEST_PORT = 6 };
  uk_text text = {.arena = self->plan->arena};
  size_t start = 0;
  while (start < input.length && input.at[start] == '^') start++;
  uk_append(&text, (uk_bytes){input.at, start});
  for (uk_alias_kind kind = UK_ALIAS_NODE; start <= input.length; kind = UK_ALIAS_OUTPUT) {
    uk_bytes part = uk_bytes_from(input, start);
    part.length = uk_bytes_find(part, ":");
    start += part.length + 1;
    uint64_t port = 0;
    if (kind == UK_ALIAS_OUTPUT) uk_put(&text, ":");
    if (kind == UK_ALIAS_OUTPUT && uk_bytes_decimal(part, &port))
      uk_append(&text, (uk_bytes){part.at, UK_MIN(part.length, LONGEST_PORT)});
    else
      uk_append(&text, uk_alias(self->aliases, kind, part, false));
  }
  return uk_text_bytes(&text);
}

/* Writes a node's input or a function's return, and points it at the placeholder if it was cut. */
static void emit_use(uk_emitter *self, uint32_t tag, const char *name, uk_ref use, uk_name text, bool is_control) {
  const uk_plan *plan = self->plan;
  uk_port port = uk_port_of(self->model, use);
  uk_bytes input = uk_name_bytes(self->model, text);
  if (!is_control && uk_ports_find(&plan->cuts, port)) {
    bool in_main = uk_definition_scope(self->model, port.definition) == plan->main;
    if (!in_main)
      input = uk_bytes_of(uk_format(plan->arena, "%s:output:0", uk_port_name(plan, port).at));
    else if (port.index > 0 || uk_plan_defines(plan, port.definition))
      input = placeholder_name(plan, port);
  }
  uk_emit_string(self, tag, name, self->aliases ? alias_input(self, input) : input);
}

static bool is_dropped_control(const uk_plan *plan, uint32_t use) {
  const uk_use *input = &plan->model->uses.at[use];
  return input->kind == UK_USE_CONTROL && input->definition != UK_NONE && !uk_plan_defines(plan, input->definition) &&
         !uk_plan_cuts_controls(plan);
}

static void copy_input(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (void)field;
  uint32_t use = self->place.next++;
  const uk_use *input = &self->model->uses.at[use];
  if (!is_dropped_control(self->plan, use))
    emit_use(self, rule->tag, rule->name, use, input->text, input->kind == UK_USE_CONTROL);
}

static void copy_if_faulty(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  const uk_value *fault = &self->model->values.at[self->place.next];
  if (fault->span.start < field->span.start || fault->span.end > field->span.end) return;
  if (rule->inner)
    uk_strip_message(self, rule, field);
  else
    emit_use(self, rule->tag, rule->name, self->place.next | UK_VALUE_BIT, fault->text, false);
}

/* ---- Scopes ---- */

static void emit_new_node(uk_emitter *self, const uk_field_rule *rule, uk_bytes name, const uk_port *port) {
  uk_opening opening = uk_emit_open(self, rule->tag, rule->name);
  uk_emit_name(self, TF_NODE_NAME, "name", UK_ALIAS_NODE, name);
  uk_emit_string(self, TF_NODE_OP, "op", uk_bytes_of(port ? "Placeholder" : "NoOp"));
  if (port) uk_tf_emit_placeholder_type(self, *port);
  uk_emit_close(self, opening);
}

static void emit_node(uk_emitter *self, const uk_field_rule *rule, uint32_t n) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  bool changes = self->drops_large_fields || self->source->text || uk_tf_loses_colocations(self, n);
  UK_EACH_USE(u, node) {
    changes |= is_dropped_control(self->plan, u) || uk_ports_find(&self->plan->cuts, uk_port_of(model, u));
  }
  if (!changes) {
    uk_emit_span(self, node->span);
    return;
  }
  self->place = (uk_place){.node = n, .next = node->first_input};
  uk_field field = uk_field_at(self->source, node->span);
  uk_filter_message(self, rule, &field);
  self->place.node = UK_NONE;
}

/* A placeholder takes the place of the node that it stands for. Returns whether any node was written. */
static bool emit_nodes(uk_emitter *self, uint32_t s, uint16_t tag, const char *name) {
  uk_plan *plan = self->plan;
  const uk_scope *scope = &self->model->scopes.at[s];
  const uk_field_rule rule = {.tag = tag, .name = name, .inner = node_rules};
  const uint32_t *order = uk_plan_order(plan, s);
  bool has_nodes = false;
  for (uint32_t i = 0; i < scope->node_count; i++) {
    uint32_t n = scope->first_node + order[i];
    uk_port first = {.definition = self->model->nodes.at[n].first_output};
    for (uint32_t c = uk_ports_seek(&plan->cuts, first);
         c < plan->cuts.count && plan->cuts.at[c].definition == first.definition; c++) {
      const uk_port *cut = &plan->cuts.at[c];
      emit_new_node(self, &rule, placeholder_name(plan, *cut), cut);
      if (s == plan->main && !uk_ports_find(&plan->starts, *cut)) UK_PUSH(plan->arena, plan->inputs, *cut);
      has_nodes = true;
    }
    if (!plan->nodes[n]) continue;
    emit_node(self, &rule, n);
    if (s == plan->main && self->model->nodes.at[n].role == UK_ROLE_PLACEHOLDER)
      UK_PUSH(plan->arena, plan->inputs, first);
    has_nodes = true;
  }
  return has_nodes;
}

static void emit_function(uk_emitter *self, uint32_t s) {
  const uk_model *model = self->model;
  uk_opening opening = uk_emit_open(self, TF_LIBRARY_FUNCTION, "function");
  uk_filter_fields(self, uk_open_at(self->source, model->scopes.at[s].span, NULL), function_rules);
  /* TensorFlow accepts identical copies, and what set these apart may have been left out. */
  const uk_finding *finding = self->plan->finding;
  uk_name name = model->scopes.at[s].name;
  if (finding && finding->code == UK_CODE_DUPLICATE_DEFINITION && finding->value == name &&
      uk_find_function(model, s, name, 0, 0) != s)
    uk_tf_emit_flag(self, "_differs_from_the_first");
  emit_nodes(self, s, TF_FUNCTION_NODE, "node_def");
  UK_EACH_VALUE(v, &model->scopes.at[s]) {
    const uk_value *value = &model->values.at[v];
    if (!uk_value_uses(value) || !value->span.end) continue;
    bool is_control = value->kind == UK_VALUE_CONTROL_OUTPUT;
    uk_opening entry =
        uk_emit_open(self, is_control ? TF_FUNCTION_CONTROL_RET : TF_FUNCTION_RET, is_control ? "control_ret" : "ret");
    uk_emit_name(self, TF_MAP_KEY, "key", UK_ALIAS_OUTPUT, uk_name_bytes(model, value->label));
    emit_use(self, TF_MAP_VALUE, "value", v | UK_VALUE_BIT, value->text, is_control);
    uk_emit_close(self, entry);
  }
  uk_emit_close(self, opening);
}

static void emit_graph(uk_emitter *self) {
  const uk_plan *plan = self->plan;
  /* A file is told by its nodes, so the main graph has one even if the finding lies elsewhere. */
  if (!emit_nodes(self, plan->main, TF_GRAPH_NODE, "node"))
    emit_new_node(self, &(uk_field_rule){.tag = TF_GRAPH_NODE, .name = "node"}, uk_bytes_of("unknot_empty_graph"),
                  NULL);
  uk_opening library = {0};
  bool has_library = false;
  for (uint32_t s = 0; s < self->model->scopes.count; s++) {
    if (!plan->scopes[s] || s == plan->main) continue;
    if (!has_library) library = uk_emit_open(self, TF_GRAPH_LIBRARY, "library");
    has_library = true;
    emit_function(self, s);
  }
  if (has_library) uk_emit_close(self, library);
  uk_parts parts = uk_parts_of(self->model, plan->main);
  for (uk_cursor part; uk_next_part(&parts, &part);) uk_filter_fields(self, part, graph_rules);
}

static void emit(uk_emitter *self) {
  const uk_plan *plan = self->plan;
  const uk_scope *main = &self->model->scopes.at[plan->main];
  uk_code code = plan->finding ? plan->finding->code : UK_CODE_COUNT;
  uint32_t signature = UK_NONE;
  UK_EACH_VALUE(v, main) {
    if (plan->values[v] == UK_CHOSEN && signature == UK_NONE) signature = v;
  }
  self->place.node = UK_NONE;
  if (code == UK_CODE_BYTE_ORDER_MARK) uk_put(&self->bytes, UK_BYTE_ORDER_MARK);
  /* The loader of TF2 SavedModels, which have an object graph, is stricter about functions than the importer. */
  bool is_saved_model = self->model->container->has_meta_graphs;
  bool needs_tf2 =
      is_saved_model && main->has_objects && (code == UK_CODE_RECURSIVE_FUNCTION || code == UK_CODE_UNDEFINED_FUNCTION);
  if (signature == UK_NONE && !needs_tf2) {
    emit_graph(self);
    return;
  }
  if (is_saved_model) uk_emit_number(self, TF_SAVED_MODEL_VERSION, "saved_model_schema_version", 1);
  uk_opening meta_graph =
      is_saved_model ? uk_emit_open(self, TF_SAVED_MODEL_META_GRAPH, "meta_graphs") : (uk_opening){0};
  uk_opening graph = uk_emit_open(self, TF_META_GRAPH, "graph_def");
  emit_graph(self);
  uk_emit_close(self, graph);
  self->lists_only = true;
  self->place.next = signature;
  if (signature != UK_NONE) uk_filter_fields(self, uk_parts_of(self->model, plan->main).holder, meta_graph_rules);
  if (needs_tf2) uk_emit_close(self, uk_emit_open(self, TF_META_OBJECT_GRAPH, "object_graph_def"));
  if (is_saved_model) uk_emit_close(self, meta_graph);
}

static uk_pieces write_plan(uk_plan *plan, uk_arena *arena) { return uk_emit_plan(plan, arena, emit); }

static bool is_public(const uk_plan *plan, uk_alias_kind kind, uk_bytes name) {
  (void)plan;
  if (kind == UK_ALIAS_OPERATOR) return uk_tf_is_operator(name);
  if (kind == UK_ALIAS_ENUM) return uk_tf_is_type_name(name);
  return (kind == UK_ALIAS_ATTRIBUTE || kind == UK_ALIAS_OUTPUT || kind == UK_ALIAS_STRING) &&
         uk_tf_is_public_word(name);
}

/* Findings depend on what makes a name invalid or special. */
static const char *alias_prefix(uk_alias_kind kind, uk_bytes name) {
  if (kind == UK_ALIAS_NODE) return uk_tf_is_valid_name(name, false) ? "" : uk_tf_is_valid_name(name, true) ? "_" : "!";
  if (kind == UK_ALIAS_OPERATOR && uk_bytes_start(name, "__inference_")) return "__inference_";
  return kind == UK_ALIAS_ATTRIBUTE && name.at[0] == '_' ? "_" : "";
}

static bool has_element(uk_element element) { return uk_tf_data_type(element) != 0; }

const uk_extract_ops uk_tf_extract = {
    .write = write_plan,
    .is_public = is_public,
    .alias_prefix = alias_prefix,
    .has_element = has_element,
    .input_name = placeholder_name,
    .variable_operators = "VarHandleOp VariableV2 Variable",
    .needs_constant_values = true,
};
