/* Writes an ONNX extract. The rules below are the allow-list of an anonymous one. */
#include "formats/onnx/onnx.h"
#include "extract/onnx_tensors.h"
#include "extract/operators.h"

static uk_copier copy_attribute, copy_output, copy_graph, copy_training, copy_function, copy_floats;
static void emit_graph(uk_emitter *self, uint32_t number, uint32_t scope);

static const uk_field_rule opset_rules[] = {UK_KEEP_NAME(1, NULL, DOMAIN), UK_KEEP_NUMBER(2, NULL), {0}};
static const uk_field_rule binding_rules[] = {UK_KEEP_NAME(1, NULL, VALUE), UK_KEEP_NAME(2, NULL, VALUE), {0}};
static const uk_field_rule value_rules[] = {
    UK_KEEP_NAME(1, NULL, VALUE), UK_KEEP_MESSAGE(2, NULL, uk_onnx_type_rules), {0}};

/* An anonymous extract goes by the rules from `name` on, and keeps only attributes that have a field from `g` on. */
static const uk_field_rule attribute_rules[] = {
    UK_HANDLE(5, NULL, UK_MESSAGE, uk_onnx_copy_tensor, NULL),  /* t */
    UK_HANDLE(10, NULL, UK_MESSAGE, uk_onnx_copy_tensor, NULL), /* tensors */
    UK_KEEP_MESSAGE(22, NULL, uk_onnx_sparse_rules),            /* sparse_tensor */
    UK_KEEP_MESSAGE(23, NULL, uk_onnx_sparse_rules),            /* sparse_tensors */
    UK_HANDLE(7, NULL, UK_ANY, copy_floats, NULL),              /* floats */
    UK_KEEP_NAME(1, NULL, ATTRIBUTE),                           /* name */
    UK_KEEP_NUMBER(20, NULL),                                   /* type */
    UK_DROP(6, NULL),                                           /* g, which is written from its scope */
    UK_DROP(11, NULL),                                          /* graphs, likewise */
    UK_KEEP_MESSAGE(14, NULL, uk_onnx_type_rules),              /* tp */
    UK_KEEP_MESSAGE(15, NULL, uk_onnx_type_rules),              /* type_protos */
    UK_KEEP_NAME(21, NULL, ATTRIBUTE),                          /* ref_attr_name */
    {0},
};
enum { FIRST_ANONYMOUS_RULE = 5, FIRST_STRUCTURAL_RULE = 7 };

static const uk_field_rule node_rules[] = {
    UK_KEEP_NAME(1, NULL, VALUE),                         /* input */
    UK_HANDLE(2, NULL, UK_TEXT_FORM, copy_output, NULL),  /* output */
    UK_KEEP_NAME(3, NULL, NODE),                          /* name */
    UK_KEEP_NAME(4, NULL, OPERATOR),                      /* op_type */
    UK_HANDLE(5, NULL, UK_MESSAGE, copy_attribute, NULL), /* attribute */
    UK_KEEP_NAME(7, NULL, DOMAIN),                        /* domain */
    UK_KEEP_NAME(8, NULL, OVERLOAD),                      /* overload */
    {0},
};

/* Nodes and values are written from the plan. Field 14 annotates tensors that may be gone. */
static const uk_field_rule graph_rules[] = {
    UK_DROP(1, NULL),
    UK_KEEP_NAME(2, NULL, GRAPH),
    UK_DROP(5, NULL),
    UK_DROP(11, NULL),
    UK_DROP(12, NULL),
    UK_DROP(13, NULL),
    UK_DROP(14, NULL),
    UK_DROP(15, NULL),
    {0},
};

static const uk_field_rule function_rules[] = {
    UK_DROP(7, NULL),                                      /* node, written from the plan, as are */
    UK_DROP(4, NULL),                                      /* input, */
    UK_DROP(5, NULL),                                      /* output */
    UK_DROP(12, NULL),                                     /* and value_info */
    UK_KEEP_NAME(1, NULL, OPERATOR),                       /* name */
    UK_KEEP_NAME(6, NULL, ATTRIBUTE),                      /* attribute */
    UK_KEEP_MESSAGE(9, NULL, opset_rules),                 /* opset_import */
    UK_KEEP_NAME(10, NULL, DOMAIN),                        /* domain */
    UK_HANDLE(11, NULL, UK_MESSAGE, copy_attribute, NULL), /* attribute_proto */
    UK_KEEP_NAME(13, NULL, OVERLOAD),                      /* overload */
    {0},
};

static const uk_field_rule training_rules[] = {
    UK_DROP(1, NULL),                        /* initialization, written from its scope */
    UK_DROP(2, NULL),                        /* algorithm, likewise */
    UK_KEEP_MESSAGE(3, NULL, binding_rules), /* initialization_binding */
    UK_KEEP_MESSAGE(4, NULL, binding_rules), /* update_binding */
    {0},
};

static const uk_field_rule model_rules[] = {
    UK_KEEP_NUMBER(1, NULL),                                        /* ir_version */
    UK_HANDLE(7, NULL, UK_MESSAGE, copy_graph, NULL),               /* graph */
    UK_KEEP_MESSAGE(8, NULL, opset_rules),                          /* opset_import */
    UK_HANDLE(20, NULL, UK_MESSAGE, copy_training, training_rules), /* training_info */
    UK_HANDLE(25, NULL, UK_MESSAGE, copy_function, function_rules), /* functions */
    {0},
};

/* ---- Nodes ---- */

static void copy_floats(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (!self->place.drops_floats) uk_copy_whole(self, rule, field);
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
  if (first == end && !self->is_lean) {
    uk_copy_whole(self, rule, field);
  } else if (self->aliases && !is_structural(self, field)) {
    /* A function's own attribute stays declared, without its default. */
    uk_bytes name = uk_find_bytes(uk_open(self->source, field, NULL), ONNX_ATTRIBUTE_NAME);
    if (node == UK_NONE) uk_emit_name(self, ONNX_FUNCTION_ATTRIBUTE >> 3, NULL, UK_ALIAS_ATTRIBUTE, name);
  } else {
    self->place.drops_floats = self->plan->no_weights || (self->is_lean && uk_is_heavy(field));
    uk_opening opening = uk_emit_open(self, rule->number, NULL);
    uk_sift(self, uk_open(self->source, field, NULL), attribute_rules + (self->aliases ? FIRST_ANONYMOUS_RULE : 0));
    for (scope = first; scope < end; scope++)
      emit_graph(self, (model->scopes.at[scope].part_tag ? ONNX_ATTRIBUTE_GRAPH : ONNX_ATTRIBUTE_GRAPHS) >> 3, scope);
    uk_emit_close(self, opening);
  }
}

/* A node that is needed for one output may have another that has become an input. That one gets a new name. */
static void copy_output(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (void)field;
  uk_port port = {.definition = self->place.next++};
  bool is_input = uk_ports_find(&self->plan->starts, port);
  uk_bytes name = is_input ? uk_fresh_name(self->plan, port) : uk_port_name(self->plan, port);
  uk_emit_name(self, rule->number, NULL, UK_ALIAS_VALUE, name);
}

static void emit_node(uk_emitter *self, uint32_t number, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  bool changes = self->is_lean || node->owns_graphs;
  UK_EACH_OUTPUT(o, node) changes |= uk_ports_find(&self->plan->starts, (uk_port){.definition = o}) != NULL;
  if (!changes) {
    uk_emit_span(self, node->span);
    return;
  }
  uk_place outer = self->place;
  self->place = (uk_place){.node = n, .next = node->first_output, .next_scope = self->plan->first_owned[n]};
  self->place.is_private = !uk_onnx_is_standard_domain(uk_name_bytes(self->model, node->domain));
  uk_field field = uk_field_at(self->source, node->span);
  uk_sift_message(self, &(uk_field_rule){.number = (uint8_t)number, .inner = node_rules}, &field);
  self->place = outer;
}

/* ---- Values ---- */

/* Notes for each name the first typed declaration: among the inputs, else the outputs, else the value_info. */
static void index_declarations(uk_emitter *self, uint32_t s) {
  const uk_value *values = self->model->values.at;
  UK_EACH_VALUE(v, &self->model->scopes.at[s]) {
    uint8_t kind = values[v].kind;
    uint32_t *known = &self->declarations[values[v].name];
    if (kind != UK_VALUE_INPUT && kind != UK_VALUE_OUTPUT && kind != UK_VALUE_INFO) continue;
    if (*known != UK_NONE && values[*known].scope == s && values[*known].kind <= kind) continue;
    if (uk_onnx_declares_type(self->model, &values[v])) *known = v;
  }
}

static void copy_value(uk_emitter *self, uint32_t number, const uk_value *value) {
  uk_field field = uk_field_at(self->source, value->span);
  uk_field_rule rule = {.number = (uint8_t)number, .kind = UK_ALIAS_VALUE, .inner = value_rules};
  if (value->kind == UK_VALUE_SPARSE_INITIALIZER) rule.inner = uk_onnx_sparse_rules;
  if (value->kind == UK_VALUE_INITIALIZER)
    uk_onnx_copy_tensor(self, &rule, &field);
  else
    (value->span.start == value->name_field.start ? uk_copy_name : uk_copy_message)(self, &rule, &field);
}

/* Declares a cut value as an input or an output, and lists it in `untyped` if nothing says what it is. */
static void emit_port(uk_emitter *self, uint32_t number, uk_port port, uk_ports *untyped) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  const uk_port *given = uk_ports_find(&plan->types, port);
  uint32_t scope = uk_definition_scope(model, port.definition);
  uint32_t declared = self->declarations[uk_definition_name(model, port.definition)];
  if (model->scopes.at[scope].kind == UK_SCOPE_FUNCTION) {
    uk_emit_name(self, number, NULL, UK_ALIAS_VALUE, uk_port_name(plan, port));
    return;
  }
  if (declared != UK_NONE && model->values.at[declared].scope == scope) {
    if (model->values.at[declared].kind == UK_VALUE_INFO) plan->values[declared] = UK_LEFT_OUT;
    if (!given) {
      copy_value(self, number, &model->values.at[declared]);
      return;
    }
  }
  uk_cut_type type = given ? *given->type : uk_onnx_cut_constant(self, port.definition).type;
  uk_opening opening = uk_emit_open(self, number, NULL);
  uk_emit_name(self, ONNX_VALUE_NAME >> 3, NULL, UK_ALIAS_VALUE, uk_port_name(plan, port));
  if (type.element.onnx || plan->finding)
    uk_onnx_emit_type(self, &type);
  else
    UK_PUSH(plan->arena, *untyped, port);
  uk_emit_close(self, opening);
}

static void emit_values(uk_emitter *self, uint32_t number, uint32_t s, uk_value_kind kind) {
  UK_EACH_VALUE(v, &self->model->scopes.at[s]) {
    const uk_value *value = &self->model->values.at[v];
    if (value->kind == kind && self->plan->values[v]) copy_value(self, number, value);
  }
}

/* Adds the cuts among `count` definitions as inputs. */
static void emit_cuts(uk_emitter *self, uint32_t number, uk_ref first, uint32_t count, uk_ports *inputs) {
  const uk_plan *plan = self->plan;
  uint32_t i = uk_ports_seek(&plan->cuts, (uk_port){.definition = first});
  for (; i < plan->cuts.count && plan->cuts.at[i].definition - first < count; i++) {
    if (uk_ports_find(&plan->starts, plan->cuts.at[i])) continue;
    if (inputs)
      UK_PUSH(plan->arena, *inputs, plan->cuts.at[i]);
    else
      emit_port(self, number, plan->cuts.at[i], &self->untyped);
  }
}

/* Inputs come in this order: those of --from, the scope's own, and then the other cuts. */
static void emit_inputs(uk_emitter *self, uint32_t number, uint32_t s) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  uk_ports *inputs = s == 0 ? &plan->inputs : NULL;
  if (s != 0 || plan->finding) emit_values(self, number, s, UK_VALUE_INPUT);
  if (inputs) {
    UK_EACH_VALUE(v, scope) {
      if (model->values.at[v].kind == UK_VALUE_INPUT && plan->values[v])
        UK_PUSH(plan->arena, *inputs, (uk_port){.definition = v | UK_VALUE_BIT});
    }
  }
  uint32_t written = inputs && plan->finding ? inputs->count : 0;
  emit_cuts(self, number, scope->first_value | UK_VALUE_BIT, scope->value_count, inputs);
  if (scope->node_count > 0) {
    const uk_node *first = &model->nodes.at[scope->first_node], *last = first + scope->node_count - 1;
    emit_cuts(self, number, first->first_output, last->first_output + last->output_count - first->first_output, inputs);
  }
  for (; inputs && written < inputs->count; written++) emit_port(self, number, inputs->at[written], &self->untyped);
}

/* ---- Scopes ---- */

static void emit_nodes(uk_emitter *self, uint32_t number, uint32_t s) {
  const uk_scope *scope = &self->model->scopes.at[s];
  const uint32_t *order = uk_plan_order(self->plan, s);
  for (uint32_t i = 0; i < scope->node_count; i++)
    if (self->plan->nodes[scope->first_node + order[i]]) emit_node(self, number, scope->first_node + order[i]);
}

static void emit_graph(uk_emitter *self, uint32_t number, uint32_t s) {
  const uk_plan *plan = self->plan;
  uk_opening opening = uk_emit_open(self, number, NULL);
  emit_nodes(self, ONNX_GRAPH_NODE >> 3, s);
  uk_parts parts = uk_parts_of(self->model, s);
  for (uk_cursor part; uk_next_part(&parts, &part);) uk_sift(self, part, graph_rules);
  index_declarations(self, s);
  emit_values(self, ONNX_GRAPH_INITIALIZER >> 3, s, UK_VALUE_INITIALIZER);
  emit_values(self, ONNX_GRAPH_SPARSE_INITIALIZER >> 3, s, UK_VALUE_SPARSE_INITIALIZER);
  emit_inputs(self, ONNX_GRAPH_INPUT >> 3, s);
  emit_values(self, ONNX_GRAPH_OUTPUT >> 3, s, UK_VALUE_OUTPUT);
  for (uint32_t i = 0; s == 0 && i < plan->outputs.count; i++)
    emit_port(self, ONNX_GRAPH_OUTPUT >> 3, plan->outputs.at[i], &self->untyped_outputs);
  emit_values(self, ONNX_GRAPH_VALUE_INFO >> 3, s, UK_VALUE_INFO);
  uk_emit_close(self, opening);
}

/* A graph that is given in several fields is one graph. */
static void copy_graph(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (void)field;
  if (self->place.next++ == 0) emit_graph(self, rule->number, 0);
}

static void copy_function(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uint32_t s = self->place.next_scope++;
  if (!self->plan->scopes[s]) return;
  self->place.is_private = !uk_onnx_is_standard_domain(uk_name_bytes(self->model, self->model->scopes.at[s].domain));
  uk_opening opening = uk_emit_open(self, rule->number, NULL);
  uk_sift(self, uk_open(self->source, field, NULL), rule->inner);
  emit_inputs(self, ONNX_FUNCTION_INPUT >> 3, s);
  emit_values(self, ONNX_FUNCTION_OUTPUT >> 3, s, UK_VALUE_OUTPUT);
  emit_nodes(self, ONNX_FUNCTION_NODE >> 3, s);
  emit_values(self, ONNX_FUNCTION_VALUE_INFO >> 3, s, UK_VALUE_INFO);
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
  uk_opening opening = uk_emit_open(self, rule->number, NULL);
  for (uint32_t s = first; s < end; s++)
    if (plan->scopes[s]) emit_graph(self, model->scopes.at[s].part_tag >> 3, s);
  if (plan->is_everything) uk_sift(self, uk_open(self->source, field, NULL), rule->inner);
  uk_emit_close(self, opening);
}

/* No runtime loads a tensor without data, so in the main graph it becomes an input, unless a finding is about it. */
static void cut_weight(uk_emitter *self, uk_ref definition, uint8_t *standing) {
  uk_plan *plan = self->plan;
  if (!*standing || (plan->finding && *standing == UK_CHOSEN)) return;
  uk_constant constant = uk_onnx_cut_constant(self, definition);
  if (!constant.loses_data || !constant.type.element.onnx) return;
  *standing = UK_LEFT_OUT;
  const uk_value *value = uk_ref_value(self->model, definition);
  if (!value || !value->paired) UK_PUSH(plan->arena, plan->cuts, (uk_port){.definition = definition});
}

void uk_emit_onnx(uk_emitter *self) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  if (self->is_lean && !plan->is_everything) {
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
  uk_sift(self, uk_open_file(self->source, NULL), model_rules);
}
