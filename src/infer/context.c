/* A node's inputs, attributes and outputs, as its rules ask for them. */
#include "infer/inference.h"

#include "model/describe.h"

uk_ref uk_input_definition(const uk_context *self, uint32_t input) {
  self->inference->exceptions++;
  if (self->input_count == self->node->input_count)
    return input < self->input_count ? self->model->uses.at[self->node->first_input + input].definition : UK_NONE;
  UK_EACH_USE(u, self->node) {
    if (self->model->uses.at[u].kind != UK_USE_CONTROL && input-- == 0) return self->model->uses.at[u].definition;
  }
  return UK_NONE;
}

const char *uk_show_input(const uk_context *self, uint32_t input) {
  UK_EACH_USE(u, self->node) {
    const uk_use *use = &self->model->uses.at[u];
    if (use->kind != UK_USE_CONTROL && input-- == 0) return uk_show_name(self->scratch, self->model, use->text);
  }
  return "";
}

static const uk_attribute *single(const uk_attribute *found, uk_attribute_kind kind) {
  return found && found->kind == kind && !found->is_list && found->integers ? found : NULL;
}

int64_t uk_int_attribute(const uk_context *self, const char *name, int64_t fallback) {
  const uk_attribute *found = uk_attribute_named(self, name);
  found = single(found, found && found->kind == UK_ATTRIBUTE_BOOL ? UK_ATTRIBUTE_BOOL : UK_ATTRIBUTE_INT);
  return found ? found->integers[0] : fallback;
}

double uk_float_attribute(const uk_context *self, const char *name, double fallback) {
  const uk_attribute *found = single(uk_attribute_named(self, name), UK_ATTRIBUTE_FLOAT);
  return found ? found->floats[0] : fallback;
}

uk_bytes uk_string_attribute(const uk_context *self, const char *name, const char *fallback) {
  const uk_attribute *found = single(uk_attribute_named(self, name), UK_ATTRIBUTE_STRING);
  return found ? found->strings[0] : uk_bytes_of(fallback);
}

uk_fact *uk_output_fact(uk_context *self, uint32_t output) {
  return output < self->output_count ? &self->outputs[output] : UK_NEW(self->scratch, uk_fact, 1);
}

void uk_set_port_count(uk_context *self, uint32_t count) {
  self->outputs = UK_NEW(self->scratch, uk_fact, count);
  self->output_count = count;
}

uk_fact uk_fact_of_tensor(const uk_context *self, const uk_tensor *tensor) {
  return uk_stored_fact(self->scratch, self->model, tensor);
}

void uk_mark_unknown_operator(uk_context *self) {
  uk_inference *inference = self->inference;
  self->is_faulty = self->has_bad_shape = false;
  self->is_unknown_operator = true;
  uint64_t hash = uk_mix(uk_mix(0, self->node->op), self->node->domain);
  UK_EACH_MATCH(n, &inference->unknown_operators, hash) {
    if (self->model->nodes.at[n].op == self->node->op && self->model->nodes.at[n].domain == self->node->domain) return;
  }
  uk_table_add(inference->arena, &inference->unknown_operators, hash, self->index);
}

const char *uk_type_text(const uk_context *self, uk_type type) {
  return uk_show_inferred_type(self->scratch, self->inference, type);
}

const char *uk_shape_text(const uk_context *self, uk_type type) {
  return type.has_rank ? strchr(uk_type_text(self, type), '[') : "[…]";
}

const char *uk_size_text(const uk_context *self, uk_size size) {
  return uk_show_size(self->scratch, self->sizes, size);
}

uint32_t uk_count_values(const uk_context *self, uint32_t scope, uk_value_kind kind) {
  const uk_scope_state *state = &self->inference->scopes[scope];
  return kind == UK_VALUE_INPUT ? state->input_count : state->output_count;
}

uint32_t uk_nth_value(const uk_model *model, uint32_t scope, uk_value_kind kind, uint32_t position) {
  UK_EACH_VALUE(v, &model->scopes.at[scope]) {
    if (model->values.at[v].kind == kind && position-- == 0) return v;
  }
  return UK_NONE;
}
