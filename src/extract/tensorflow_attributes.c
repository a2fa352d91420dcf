#include "extract/tensorflow_attributes.h"

#include "extract/operators.h"
#include "formats/tensorflow/tensorflow.h"

static uk_copier copy_tensor, copy_shape;
static const uk_field_rule call_rules[3];

static const uk_field_rule dimension_rules[] = {UK_KEEP_NUMBER(1, "size"), {0}};
static const uk_field_rule shape_rules[] = {
    UK_KEEP_MESSAGE(2, "dim", dimension_rules), UK_KEEP_NUMBER(3, "unknown_rank"), {0}};
static const uk_field_rule tensor_rules[] = {
    UK_KEEP_NUMBER(1, "dtype"), UK_KEEP_MESSAGE(2, "tensor_shape", shape_rules), {0}};

enum { VALUE_LIST = 1, VALUE_STRING = 2, VALUE_TYPE = 6, VALUE_SHAPE = 7, VALUE_TENSOR = 8 };

static const uk_field_rule list_rules[] = {
    UK_KEEP_NUMBERS(VALUE_TYPE, "type"),
    UK_HANDLE(VALUE_SHAPE, "shape", UK_MESSAGE, copy_shape, NULL),
    UK_HANDLE(VALUE_TENSOR, "tensor", UK_MESSAGE, copy_tensor, tensor_rules),
    UK_KEEP_MESSAGE(9, "func", call_rules),
    {0},
};
static const uk_field_rule value_rules[] = {
    UK_KEEP_MESSAGE(VALUE_LIST, "list", list_rules),
    UK_KEEP_NUMBER(VALUE_TYPE, "type"),
    UK_HANDLE(VALUE_SHAPE, "shape", UK_MESSAGE, copy_shape, NULL),
    UK_HANDLE(VALUE_TENSOR, "tensor", UK_MESSAGE, copy_tensor, tensor_rules),
    UK_KEEP_NAME(9, "placeholder", ATTRIBUTE),
    UK_KEEP_MESSAGE(10, "func", call_rules),
    {0},
};
static const uk_field_rule attribute_rules[] = {
    UK_KEEP_NAME(1, "key", ATTRIBUTE), UK_KEEP_MESSAGE(2, "value", value_rules), {0}};
static const uk_field_rule call_rules[3] = {
    UK_KEEP_NAME(1, "name", OPERATOR), UK_HANDLE(2, "attr", UK_MESSAGE, uk_tf_copy_attribute, NULL), {0}};

typedef struct open_attribute {
  uk_opening entry, value;
} open_attribute;

static open_attribute begin_attribute(uk_emitter *self, const char *key) {
  open_attribute opened = {.entry = uk_emit_open(self, 5, "attr")};
  uk_emit_string(self, 1, "key", uk_bytes_of(key));
  opened.value = uk_emit_open(self, 2, "value");
  return opened;
}

static void end_attribute(uk_emitter *self, open_attribute opened) {
  uk_emit_close(self, opened.value);
  uk_emit_close(self, opened.entry);
}

void uk_tf_emit_flag(uk_emitter *self, const char *key) { end_attribute(self, begin_attribute(self, key)); }

/* A tensor without data is valid, and holds zeros. */
static void copy_tensor(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  bool loses_data = self->plan->no_weights || uk_is_heavy(field);
  if (!self->aliases) (loses_data ? uk_strip_message : uk_copy_whole)(self, rule, field);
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
  if (rule && rule->number == VALUE_LIST) return is_structural(source, &first, list_rules);
  return rule && rule->number != VALUE_SHAPE && rule->number != VALUE_TENSOR;
}

/* A colocation stays with its node. One that dangles stays only to be shown, and is all that anonymity keeps. */
static bool keeps_colocation(const uk_emitter *self, const uk_reference *colocation) {
  const uk_plan *plan = self->plan;
  if (colocation->definition == UK_NONE) return plan->finding && plan->finding->code == UK_CODE_DANGLING_COLOCATION;
  return !self->aliases && uk_plan_defines(plan, colocation->definition);
}

#define EACH_COLOCATION(c, model, n)                                                                                   \
  for (uint32_t c = uk_first_reference((model)->colocations.at, (model)->colocations.count, n);                        \
       (c) < (model)->colocations.count && (model)->colocations.at[c].node == (n); (c)++)

bool uk_tf_loses_colocations(const uk_emitter *self, uint32_t node) {
  EACH_COLOCATION(c, self->model, node) {
    if (!keeps_colocation(self, &self->model->colocations.at[c])) return true;
  }
  return false;
}

static void emit_colocations(uk_emitter *self, uint32_t node) {
  const uk_model *model = self->model;
  bool keeps_any = false;
  EACH_COLOCATION(c, model, node) keeps_any |= keeps_colocation(self, &model->colocations.at[c]);
  if (!keeps_any) return;
  open_attribute opened = begin_attribute(self, "_class");
  uk_opening list = uk_emit_open(self, VALUE_LIST, "list");
  EACH_COLOCATION(c, model, node) {
    if (!keeps_colocation(self, &model->colocations.at[c])) continue;
    uk_text text = {.arena = self->plan->arena};
    uk_put(&text, UK_TF_COLOCATION_PREFIX);
    uk_append(&text, uk_emitted_name(self, UK_ALIAS_NODE, uk_name_bytes(model, model->colocations.at[c].name)));
    uk_emit_string(self, VALUE_STRING, "s", uk_text_bytes(&text));
  }
  uk_emit_close(self, list);
  end_attribute(self, opened);
}

static bool has_key(uk_source *source, const uk_field *entry, const char *key) {
  uk_field field;
  return uk_find_ruled(source, entry, attribute_rules, 1, &field) && uk_bytes_are(uk_field_bytes(source, &field), key);
}

void uk_tf_copy_attribute(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  const uk_model *model = self->model;
  const uk_node *node = rule->number == 5 && self->place.node != UK_NONE ? &model->nodes.at[self->place.node] : NULL;
  uk_field value;
  if (node && has_key(self->source, field, "_class")) {
    if (!self->place.has_colocations) emit_colocations(self, self->place.node);
    self->place.has_colocations = true;
  } else if (node && node->variant && self->aliases && has_key(self->source, field, "frame_name")) {
    open_attribute opened = begin_attribute(self, "frame_name");
    uk_emit_name(self, VALUE_STRING, "s", UK_ALIAS_FRAME, uk_name_bytes(model, node->variant));
    end_attribute(self, opened);
  } else if (!self->aliases || (uk_find_ruled(self->source, field, attribute_rules, 2, &value) &&
                                is_structural(self->source, &value, value_rules))) {
    uk_copy_message(self, &(uk_field_rule){.number = rule->number, .name = rule->name, .inner = attribute_rules},
                    field);
  }
}

/* ---- Placeholders ---- */

/* Finds the type or the shape that a node's attribute gives to its output: the value, or that element of its list. */
static bool find_declared(uk_emitter *self, uk_port port, const char *key, uint32_t number, uk_field *found) {
  uk_source *source = self->source;
  const uk_node *node = &self->model->nodes.at[uk_producer(self->model, port.definition)];
  static const uk_field_rule node_rules[] = {UK_KEEP_MESSAGE(5, "attr", NULL), {0}};
  const uk_field_rule *rule = NULL;
  uk_field field, value = {0}, list;
  for (uk_cursor cursor = uk_open_at(source, node->span, NULL); uk_next_ruled(&cursor, node_rules, &field, &rule);)
    if (rule && has_key(source, &field, key)) uk_find_ruled(source, &field, attribute_rules, 2, &value);
  if (!value.tag) return false;
  if (!uk_find_ruled(source, &value, value_rules, VALUE_LIST, &list))
    return uk_find_ruled(source, &value, value_rules, number, found);
  uint32_t index = 0;
  for (uk_cursor cursor = uk_open(source, &list, NULL); uk_next_ruled(&cursor, list_rules, found, &rule);) {
    if (!rule || rule->number != number) continue;
    if (number != VALUE_TYPE || uk_field_wire(found) == UK_WIRE_VARINT) {
      if (index++ == port.index) return true;
      continue;
    }
    for (uk_cursor packed = uk_open(source, found, NULL); packed.at < packed.end;) {
      *found = (uk_field){.tag = UK_VARINT(VALUE_TYPE), .value.start = packed.at};
      found->varint = uk_read_varint(&packed);
      found->value.end = packed.at;
      if (index++ == port.index) return true;
    }
  }
  return false;
}

static void emit_shape(uk_emitter *self, const uk_cut_type *type) {
  uk_opening shape = uk_emit_open(self, VALUE_SHAPE, "shape");
  for (uint32_t i = 0; i < type->shape.count; i++) {
    uk_opening dimension = uk_emit_open(self, 2, "dim");
    uk_emit_number(self, 1, "size", (uint64_t)type->shape.at[i].size);
    uk_emit_close(self, dimension);
  }
  if (!type->has_shape) uk_emit_number(self, 3, "unknown_rank", 1);
  uk_emit_close(self, shape);
}

void uk_tf_emit_placeholder_type(uk_emitter *self, uk_port port) {
  uk_plan *plan = self->plan;
  const uk_node *node = &self->model->nodes.at[uk_producer(self->model, port.definition)];
  const uk_port *given = uk_ports_find(&plan->types, port);
  /* In a function one placeholder stands for all outputs of a node, so its type must be that of any. */
  if (node->scope != plan->main) port.index = UK_NONE;
  const char *source = uk_tf_output_type(uk_name_bytes(self->model, node->op), port.index);
  const uk_cut_element *element = given ? &given->type->element : uk_cut_element_named(uk_bytes_of(source));
  uk_field field;
  if (!element && !(*source && find_declared(self, port, source, VALUE_TYPE, &field))) {
    UK_PUSH(plan->arena, self->untyped, port);
    return;
  }
  open_attribute opened = begin_attribute(self, "dtype");
  if (element)
    uk_emit_number(self, VALUE_TYPE, "type", element->tensorflow);
  else
    uk_copy_number(self, &list_rules[0], &field);
  end_attribute(self, opened);
  if (self->aliases) return;

  opened = begin_attribute(self, "shape");
  if (!given && (find_declared(self, port, "_output_shapes", VALUE_SHAPE, &field) ||
                 (node->role == UK_ROLE_PLACEHOLDER && find_declared(self, port, "shape", VALUE_SHAPE, &field))))
    uk_copy_whole(self, &list_rules[1], &field);
  else
    emit_shape(self, given ? given->type : &(uk_cut_type){0});
  end_attribute(self, opened);
}
