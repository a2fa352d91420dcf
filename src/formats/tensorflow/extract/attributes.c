#include "formats/tensorflow/extract/attributes.h"

#include "formats/tensorflow/operators/operator.h"
static uk_copier copy_tensor, copy_shape;
static const uk_field_rule call_rules[3];

static const uk_field_rule dimension_rules[] = {UK_KEEP_NUMBER(TF_DIM_SIZE, "size"), {0}};
static const uk_field_rule shape_rules[] = {
    UK_KEEP_MESSAGE(TF_SHAPE_DIM, "dim", dimension_rules), UK_KEEP_NUMBER(TF_SHAPE_UNKNOWN_RANK, "unknown_rank"), {0}};
static const uk_field_rule tensor_rules[] = {
    UK_KEEP_NUMBER(TF_TENSOR_TYPE, "dtype"), UK_KEEP_MESSAGE(TF_TENSOR_SHAPE, "tensor_shape", shape_rules), {0}};

static const uk_field_rule list_rules[] = {
    UK_KEEP_NUMBERS(TF_ATTR_TYPE, "type"),
    UK_HANDLE(TF_ATTR_SHAPE, "shape", UK_FORM_MESSAGE, copy_shape, NULL),
    UK_HANDLE(TF_ATTR_TENSOR, "tensor", UK_FORM_MESSAGE, copy_tensor, tensor_rules),
    UK_KEEP_MESSAGE(TF_LIST_FUNCTION, "func", call_rules),
    {0},
};
static const uk_field_rule value_rules[] = {
    UK_KEEP_MESSAGE(TF_ATTR_LIST, "list", list_rules),
    UK_KEEP_NUMBER(TF_ATTR_TYPE, "type"),
    UK_HANDLE(TF_ATTR_SHAPE, "shape", UK_FORM_MESSAGE, copy_shape, NULL),
    UK_HANDLE(TF_ATTR_TENSOR, "tensor", UK_FORM_MESSAGE, copy_tensor, tensor_rules),
    UK_KEEP_NAME(TF_ATTR_PLACEHOLDER, "placeholder", ATTRIBUTE),
    UK_KEEP_MESSAGE(TF_ATTR_FUNCTION, "func", call_rules),
    {0},
};
static const uk_field_rule attribute_rules[] = {
    UK_KEEP_NAME(TF_MAP_KEY, "key", ATTRIBUTE), UK_KEEP_MESSAGE(TF_MAP_VALUE, "value", value_rules), {0}};
static const uk_field_rule call_rules[3] = {
    UK_KEEP_NAME(TF_CALL_NAME, "name", OPERATOR),
    UK_HANDLE(TF_CALL_ATTR, "attr", UK_FORM_MESSAGE, uk_tf_copy_attribute, NULL),
    {0}};

/* For a finding past the structure, an anonymous extract keeps every attribute, with its integers and public words. */
#define DETAILED_RULES                                                                                                 \
  UK_KEEP_NAME(TF_ATTR_STRING, "s", STRING), UK_KEEP_NUMBERS(TF_ATTR_INT, "i"),                                        \
      UK_HANDLE(TF_ATTR_FLOAT, "f", UK_FORM_ANY, uk_blank_floats, NULL), UK_KEEP_NUMBERS(TF_ATTR_BOOL, "b"),           \
      UK_KEEP_NUMBERS(TF_ATTR_TYPE, "type"), UK_KEEP_MESSAGE(TF_ATTR_SHAPE, "shape", shape_rules),                     \
      UK_HANDLE(TF_ATTR_TENSOR, "tensor", UK_FORM_MESSAGE, copy_tensor, tensor_rules)
static const uk_field_rule detailed_list_rules[] = {
    DETAILED_RULES, UK_KEEP_MESSAGE(TF_LIST_FUNCTION, "func", call_rules), {0}};
static const uk_field_rule detailed_value_rules[] = {DETAILED_RULES,
                                                     UK_KEEP_MESSAGE(TF_ATTR_LIST, "list", detailed_list_rules),
                                                     UK_KEEP_NAME(TF_ATTR_PLACEHOLDER, "placeholder", ATTRIBUTE),
                                                     UK_KEEP_MESSAGE(TF_ATTR_FUNCTION, "func", call_rules),
                                                     {0}};
static const uk_field_rule detailed_attribute_rules[] = {
    UK_KEEP_NAME(TF_MAP_KEY, "key", ATTRIBUTE), UK_KEEP_MESSAGE(TF_MAP_VALUE, "value", detailed_value_rules), {0}};

typedef struct open_attribute {
  uk_opening entry, value;
} open_attribute;

static open_attribute begin_attribute(uk_emitter *self, const char *key) {
  open_attribute opened = {.entry = uk_emit_open(self, TF_NODE_ATTR, "attr")};
  uk_emit_string(self, TF_MAP_KEY, "key", uk_bytes_of(key));
  opened.value = uk_emit_open(self, TF_MAP_VALUE, "value");
  return opened;
}

static void end_attribute(uk_emitter *self, open_attribute opened) {
  uk_emit_close(self, opened.value);
  uk_emit_close(self, opened.entry);
}

void uk_tf_emit_flag(uk_emitter *self, const char *key) { end_attribute(self, begin_attribute(self, key)); }

/* The values of the current node, if it is a constant that a finding past the structure may rest on. */
static uk_content shape_content(uk_emitter *self, uk_tensor *tensor) {
  uint32_t node = self->place.node;
  uk_arena_clear(self->scratch);
  if (!self->plan->is_detailed || node == UK_NONE ||
      !uk_constant_of(self->scratch, self->model, self->model->nodes.at[node].first_output, tensor))
    return (uk_content){0};
  bool is_shape = (tensor->type.element == UK_INT32 || tensor->type.element == UK_INT64) &&
                  uk_element_count(tensor->type) <= UK_LONGEST_SHAPE;
  return is_shape && !uk_plan_withholds(self->plan, self->model->nodes.at[node].span)
             ? uk_content_of(self->scratch, self->model, tensor)
             : (uk_content){0};
}

/* A tensor without data is valid, and holds zeros. */
static void copy_tensor(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (self->aliases && !self->plan->is_detailed) return;
  if (!self->plan->no_weights && !uk_is_large(field)) {
    uk_copy_whole(self, rule, field);
    return;
  }
  uk_tensor tensor = {0};
  uk_content content = shape_content(self, &tensor);
  bool was_listing = self->lists_only, is_wide = tensor.type.element == UK_INT64;
  self->lists_only = true;
  uk_opening opening = uk_emit_open(self, rule->tag, rule->name);
  uk_filter_fields(self, uk_open(self->source, field, NULL), rule->inner);
  for (uint32_t i = 0; i < content.count; i++)
    uk_emit_number(self, is_wide ? TF_TENSOR_INT64S : TF_TENSOR_INTS, is_wide ? "int64_val" : "int_val",
                   (uint64_t)content.integers[i]);
  uk_emit_close(self, opening);
  self->lists_only = was_listing;
}

static void copy_shape(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (!self->aliases) uk_copy_whole(self, rule, field);
}

/* Whether a value is a type, a function, a reference to the function's attribute, or a list of those. */
static bool is_structural(uk_source *source, const uk_field *value, const uk_field_rule *rules) {
  const uk_field_rule *rule = NULL;
  uk_cursor cursor = uk_open(source, value, NULL);
  uk_field first;
  if (!uk_next_ruled(&cursor, rules, &first, &rule)) return rules == list_rules;
  if (rule && rule->tag == TF_ATTR_LIST) return is_structural(source, &first, list_rules);
  return rule && rule->tag != TF_ATTR_SHAPE && rule->tag != TF_ATTR_TENSOR;
}

/* A colocation stays with its node. One that dangles stays only to be shown, and is all that anonymity keeps. */
static bool keeps_colocation(const uk_emitter *self, const uk_reference *colocation) {
  const uk_plan *plan = self->plan;
  if (colocation->definition == UK_NONE) return plan->finding && plan->finding->code == UK_CODE_DANGLING_COLOCATION;
  return !self->aliases && uk_plan_defines(plan, colocation->definition);
}

#define EACH_COLOCATION(c, model, n)                                                                                   \
  for (uint32_t c = uk_first_reference((model)->node_references.at, (model)->node_references.count, n);                \
       (c) < (model)->node_references.count && (model)->node_references.at[c].node == (n); (c)++)

bool uk_tf_loses_colocations(const uk_emitter *self, uint32_t node) {
  EACH_COLOCATION(c, self->model, node) {
    if (!keeps_colocation(self, &self->model->node_references.at[c])) return true;
  }
  return false;
}

static void emit_colocations(uk_emitter *self, uint32_t node) {
  const uk_model *model = self->model;
  bool keeps_any = false;
  EACH_COLOCATION(c, model, node) keeps_any |= keeps_colocation(self, &model->node_references.at[c]);
  if (!keeps_any) return;
  open_attribute opened = begin_attribute(self, "_class");
  uk_opening list = uk_emit_open(self, TF_ATTR_LIST, "list");
  EACH_COLOCATION(c, model, node) {
    if (!keeps_colocation(self, &model->node_references.at[c])) continue;
    uk_text text = {.arena = self->plan->arena};
    uk_put(&text, UK_TF_COLOCATION_PREFIX);
    uk_append(&text, uk_emitted_name(self, UK_ALIAS_NODE, uk_name_bytes(model, model->node_references.at[c].name)));
    uk_emit_string(self, TF_ATTR_STRING, "s", uk_text_bytes(&text));
  }
  uk_emit_close(self, list);
  end_attribute(self, opened);
}

static bool has_key(uk_source *source, const uk_field *entry, const char *key) {
  uk_field field;
  return uk_find_ruled(source, entry, attribute_rules, TF_MAP_KEY, &field) &&
         uk_bytes_are(uk_field_bytes(source, &field), key);
}

void uk_tf_copy_attribute(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  const uk_model *model = self->model;
  const uk_node *node =
      rule->tag == TF_NODE_ATTR && self->place.node != UK_NONE ? &model->nodes.at[self->place.node] : NULL;
  uk_field value;
  if (node && has_key(self->source, field, "_class")) {
    if (!self->place.has_colocations) emit_colocations(self, self->place.node);
    self->place.has_colocations = true;
  } else if (node && node->variant && self->aliases && has_key(self->source, field, "frame_name")) {
    open_attribute opened = begin_attribute(self, "frame_name");
    uk_emit_name(self, TF_ATTR_STRING, "s", UK_ALIAS_FRAME, uk_name_bytes(model, node->variant));
    end_attribute(self, opened);
  } else if (self->aliases && self->plan->is_detailed) {
    if (!uk_is_large(field) || has_key(self->source, field, "value"))
      uk_copy_message(self, &(uk_field_rule){.tag = rule->tag, .name = rule->name, .inner = detailed_attribute_rules},
                      field);
  } else if (!self->aliases || (uk_find_ruled(self->source, field, attribute_rules, TF_MAP_VALUE, &value) &&
                                is_structural(self->source, &value, value_rules))) {
    uk_copy_message(self, &(uk_field_rule){.tag = rule->tag, .name = rule->name, .inner = attribute_rules}, field);
  }
}

/* ---- Placeholders ---- */

/* What a node's `_output_shapes`, or a Placeholder's `shape`, says of an output. */
static uk_type declared_shape(uk_emitter *self, uint32_t node, uint32_t port) {
  uk_attributes attributes = uk_node_attributes(self->scratch, self->model, node);
  const uk_attribute *shapes = uk_find_attribute(self->model, attributes, "_output_shapes");
  if (!shapes && self->model->nodes.at[node].role == UK_ROLE_PLACEHOLDER)
    shapes = uk_find_attribute(self->model, attributes, "shape");
  return shapes && shapes->kind == UK_ATTRIBUTE_SHAPE && shapes->types && port < shapes->count ? shapes->types[port]
                                                                                               : (uk_type){0};
}

static void emit_shape(uk_emitter *self, uk_type type) {
  uk_opening shape = uk_emit_open(self, TF_ATTR_SHAPE, "shape");
  for (uint32_t i = 0; i < type.rank; i++) {
    uk_opening dimension = uk_emit_open(self, TF_SHAPE_DIM, "dim");
    uk_emit_number(self, TF_DIM_SIZE, "size", (uint64_t)UK_MAX(type.dims[i], -1));
    uk_emit_close(self, dimension);
  }
  if (!type.has_rank) uk_emit_number(self, TF_SHAPE_UNKNOWN_RANK, "unknown_rank", 1);
  uk_emit_close(self, shape);
}

void uk_tf_emit_placeholder_type(uk_emitter *self, uk_port port) {
  uk_plan *plan = self->plan;
  uint32_t node = uk_producer(self->model, port.definition);
  const uk_port *given = uk_ports_find(&plan->types, port);
  /* In a function one placeholder stands for all outputs of a node, so its type must be that of any. */
  if (self->model->nodes.at[node].scope != plan->main) port.index = UK_NONE;
  uk_arena_clear(self->scratch);
  uk_element element =
      given ? given->type->element : uk_tf_port_type(self->scratch, self->model, node, port.index).element;
  if (!element) {
    UK_PUSH(plan->arena, plan->untyped, port);
    return;
  }
  open_attribute opened = begin_attribute(self, "dtype");
  uk_emit_enum(self, TF_ATTR_TYPE, "type",
               protobuf_c_enum_descriptor_get_value(&uk__tf__data_type__descriptor, (int)uk_tf_data_type(element)));
  end_attribute(self, opened);
  if (self->aliases && !plan->is_detailed) return;

  uk_type type = given ? *given->type : declared_shape(self, node, port.index);
  if (!given && port.index != UK_NONE && (!type.has_rank || plan->is_detailed)) {
    uk_type inferred = uk_fact_of_port(plan->inference, port.definition, port.index)->type;
    if (inferred.has_rank) type = inferred;
  }
  opened = begin_attribute(self, "shape");
  emit_shape(self, type);
  end_attribute(self, opened);
}
