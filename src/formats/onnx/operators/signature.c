/* Reads the texts of a schema. Their items stand between spaces:
 *   inputs, outputs   name:T or name:int64, then ? if optional, + for one or more, * for any number, ~ for mixed types
 *   constraints       T=types
 *   attributes        name:kind, then ! if required, or =default
 */
#include "formats/onnx/operators/signature.h"

#include <stdlib.h>

static bool take_mark(uk_bytes *word, char mark) {
  bool is_marked = word->at[word->length - 1] == mark;
  word->length -= is_marked;
  return is_marked;
}

static uint8_t add_constraint(uk_arena *arena, uk_onnx_signature *self, uk_bytes name, uk_bytes types) {
  UK_PUSH(arena, self->constraints, (uk_onnx_constraint){name, uk_onnx_read_type_set(types)});
  return (uint8_t)(self->constraints.count - 1);
}

uint32_t uk_onnx_constraint_named(const uk_onnx_signature *self, uk_bytes name) {
  for (uint32_t i = 0; i < self->constraints.count; i++)
    if (uk_bytes_equal(self->constraints.at[i].name, name)) return i;
  return UK_NONE;
}

static uk_onnx_parameters read_parameters(uk_arena *arena, uk_onnx_signature *self, const char *text) {
  uk_onnx_parameters list = {0};
  for (uk_bytes rest = uk_bytes_of(text); rest.length > 0;) {
    uk_bytes type = uk_onnx_take_until(&rest, ' ');
    uk_onnx_parameter it = {.name = uk_onnx_take_until(&type, ':')};
    it.is_mixed = take_mark(&type, '~');
    it.is_optional = take_mark(&type, '?');
    bool may_be_none = take_mark(&type, '*');
    it.is_variadic = may_be_none || take_mark(&type, '+');
    uint32_t constraint = uk_onnx_constraint_named(self, type);
    it.constraint = constraint == UK_NONE ? add_constraint(arena, self, type, type) : (uint8_t)constraint;
    if (!it.is_optional) list.least = list.count + !may_be_none;
    UK_PUSH(arena, list, it);
    list.most = it.is_variadic ? UINT32_MAX : list.count;
  }
  return list;
}

static uk_onnx_attribute read_attribute(uk_bytes word) {
  static const char *const kinds[] = {
      [UK_ATTRIBUTE_FLOAT] = "float",   [UK_ATTRIBUTE_INT] = "int",     [UK_ATTRIBUTE_STRING] = "string",
      [UK_ATTRIBUTE_TENSOR] = "tensor", [UK_ATTRIBUTE_GRAPH] = "graph", [UK_ATTRIBUTE_SPARSE_TENSOR] = "sparse_tensor",
      [UK_ATTRIBUTE_TYPE] = "type"};
  uk_onnx_attribute it = {.name = uk_onnx_take_until(&word, ':'), .kind = UK_ATTRIBUTE_FLOAT};
  it.has_default = memchr(word.at, '=', word.length) != NULL;
  uk_bytes kind = uk_onnx_take_until(&word, '=');
  it.default_text = word;
  it.is_required = take_mark(&kind, '!');
  it.is_list = take_mark(&kind, 's');
  while (it.kind < UK_ATTRIBUTE_TYPE && !uk_bytes_are(kind, kinds[it.kind])) it.kind++;
  return it;
}

const uk_onnx_signature *uk_onnx_signature_of(uk_arena *arena, const uk_onnx_schema *schema) {
  uk_onnx_signature *self = UK_NEW(arena, uk_onnx_signature, 1);
  self->schema = schema;
  for (uk_bytes rest = uk_bytes_of(schema->constraints); rest.length > 0;) {
    uk_bytes types = uk_onnx_take_until(&rest, ' '), name = uk_onnx_take_until(&types, '=');
    add_constraint(arena, self, name, types);
  }
  self->inputs = read_parameters(arena, self, schema->inputs);
  self->outputs = read_parameters(arena, self, schema->outputs);
  for (uk_bytes rest = uk_bytes_of(schema->attributes); rest.length > 0;)
    UK_PUSH(arena, self->attributes, read_attribute(uk_onnx_take_until(&rest, ' ')));
  return self;
}

uint32_t uk_onnx_parameter_named(const uk_onnx_parameters *list, uk_bytes name) {
  for (uint32_t i = 0; i < list->count; i++)
    if (uk_bytes_equal(list->at[i].name, name)) return i;
  return UK_NONE;
}

const uk_onnx_attribute *uk_onnx_attribute_named(const uk_onnx_signature *self, uk_bytes name) {
  for (uint32_t i = 0; i < self->attributes.count; i++)
    if (uk_bytes_equal(self->attributes.at[i].name, name)) return &self->attributes.at[i];
  return NULL;
}

bool uk_onnx_has_default_value(uk_arena *arena, const uk_onnx_attribute *defined, const uk_attribute *given) {
  if (!defined->has_default || given->kind != defined->kind || given->is_list != defined->is_list || !given->integers)
    return false;
  uk_bytes rest = defined->default_text;
  for (uint32_t i = 0; i < given->count; i++) {
    uk_bytes word = uk_onnx_take_until(&rest, ',');
    const char *text = uk_bytes_copy(arena, word).at;
    if (given->kind == UK_ATTRIBUTE_STRING ? !uk_bytes_equal(word, given->strings[i])
        : given->kind == UK_ATTRIBUTE_INT ? !uk_bytes_are(word, uk_format(arena, "%lld", (long long)given->integers[i]))
                                          : word.length == 0 || (float)given->floats[i] != strtof(text, NULL))
      return false;
  }
  return rest.length == 0;
}

static void put_parameters(uk_text *text, const uk_onnx_signature *self, const uk_onnx_parameters *list,
                           bool with_types) {
  for (uint32_t i = 0; i < list->count; i++) {
    const uk_onnx_parameter *it = &list->at[i];
    uk_print(text, "%s%s", i ? ", " : "", it->is_optional ? "[" : "");
    uk_append(text, it->name);
    if (it->is_variadic) uk_put(text, "...");
    if (with_types) uk_put(text, ": ");
    if (with_types) uk_append(text, self->constraints.at[it->constraint].name);
    if (it->is_optional) uk_put(text, "]");
  }
}

static void put_call(uk_text *text, const uk_onnx_signature *self, bool with_types) {
  uk_print(text, "%s(", self->schema->name);
  put_parameters(text, self, &self->inputs, with_types);
  uk_put(text, ") -> ");
  put_parameters(text, self, &self->outputs, with_types);
}

const char *uk_onnx_show_call(uk_arena *arena, const uk_onnx_signature *self) {
  uk_text text = {.arena = arena};
  put_call(&text, self, false);
  return uk_text_string(&text);
}

const char *uk_onnx_show_signature(uk_arena *arena, const uk_onnx_signature *self) {
  uk_text text = {.arena = arena};
  const uk_onnx_schema *schema = self->schema;
  put_call(&text, self, true);
  uk_print(&text, "\n%s opset %u of %s", schema->flags & UK_ONNX_DEPRECATED ? "removed in" : "since", schema->since,
           uk_onnx_domain_name(schema->domain));
  for (uint32_t i = 0; i < self->constraints.count; i++) {
    const uk_onnx_constraint *it = &self->constraints.at[i];
    if (uk_element_named(it->name)) continue;
    uk_print(&text, "\n%.*s: %s", UK_BYTES(it->name), uk_onnx_show_type_set(arena, &it->types));
  }
  for (uint32_t i = 0; i < self->attributes.count; i++) {
    const uk_onnx_attribute *it = &self->attributes.at[i];
    uk_print(&text, "\nattribute %.*s: %s%s", UK_BYTES(it->name), uk_attribute_kind_name(it->kind, it->is_list),
             it->is_required ? ", required" : "");
    if (it->has_default) uk_print(&text, ", by default %.*s", UK_BYTES(it->default_text));
  }
  return uk_text_string(&text);
}
