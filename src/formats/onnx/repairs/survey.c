#include "formats/onnx/repairs/repairs.h"

uk_onnx_survey uk_onnx_survey_new(const uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  uk_arena *arena = uk_arena_new(model->arena->job);
  uk_onnx_survey self = {.arena = arena,
                         .scratch = uk_arena_new(model->arena->job),
                         .model = model,
                         .inference = diagnosis->inference,
                         .state = uk_format_state(diagnosis->inference),
                         .contested.arena = arena};
  for (uint32_t i = 0; i < model->duplicates.count; i++)
    uk_name_mark(&self.contested, uk_definition_name(model, model->duplicates.at[i].later), 1);
  for (uint32_t i = 0; i < model->shadows.count; i++)
    uk_name_mark(&self.contested, uk_definition_name(model, model->shadows.at[i].later), 1);
  for (uint32_t i = 0; i < uk_onnx_details_of(model)->bindings.count; i++)
    uk_name_mark(&self.contested, uk_onnx_details_of(model)->bindings.at[i].key, 1);
  return self;
}

void uk_onnx_survey_free(uk_onnx_survey *self) {
  uk_arena_free(self->scratch);
  uk_arena_free(self->arena);
}

bool uk_onnx_is_fixed(uk_onnx_survey *self, uk_ref definition, uk_tensor *tensor) {
  uk_model *model = self->model;
  if (definition == UK_NONE || uk_name_marked(&self->contested, uk_definition_name(model, definition))) return false;
  const uk_value *value = uk_ref_value(model, definition);
  if (value && value->paired &&
      (uk_onnx_ir_version(model) >= 4 || model->scopes.at[value->scope].kind != UK_SCOPE_MAIN))
    return false;
  return uk_constant_of(self->scratch, model, definition, tensor) && tensor->type.kind == UK_TENSOR;
}

bool uk_onnx_literal_of(uk_onnx_survey *self, uk_ref definition, uk_onnx_literal *literal) {
  uk_tensor tensor;
  if (!uk_onnx_is_fixed(self, definition, &tensor)) return false;
  *literal = (uk_onnx_literal){tensor.type, uk_content_of(self->scratch, self->model, &tensor)};
  return literal->content.integers || literal->content.floats;
}

const uk_onnx_signature *uk_onnx_signature_at(uk_onnx_survey *self, uint32_t node) {
  const uk_onnx_schema *schema = uk_onnx_schema_of(self->model, node);
  return schema ? uk_onnx_cached_signature(self->state, schema) : NULL;
}

static uk_element known_element(const uk_onnx_survey *self, uk_ref use) {
  uk_ref definition = self->model->uses.at[use].definition;
  return definition & UK_VALUE_BIT ? uk_proven(self->inference, definition)->type.element : self->elements[definition];
}

static uk_element element_by_signature(uk_onnx_survey *self, uint32_t n, uint32_t output) {
  const uk_node *node = &self->model->nodes.at[n];
  const uk_onnx_signature *signature = uk_onnx_signature_at(self, n);
  const uk_onnx_parameter *made = signature ? uk_onnx_parameter_at(&signature->outputs, output) : NULL;
  for (uint32_t i = 0; made && !made->is_mixed && i < UK_MIN(node->input_count, signature->inputs.count); i++)
    if (signature->inputs.at[i].constraint == made->constraint) return known_element(self, node->first_input + i);
  return UK_NO_ELEMENT;
}

uk_element uk_onnx_element_of(uk_onnx_survey *self, uk_ref use) {
  const uk_model *model = self->model;
  const uk_fact *fact = uk_proven_use(self->inference, use);
  if (fact->type.element || !fact->is_poisoned) return fact->type.element;
  if (self->elements) return known_element(self, use);
  self->elements = UK_NEW(self->arena, uint8_t, model->outputs.count);
  for (uint32_t o = 0; o < model->outputs.count; o++) {
    const uk_fact *made = uk_proven(self->inference, o);
    uint32_t node = model->outputs.at[o].node;
    self->elements[o] = made->type.element || !made->is_poisoned
                            ? made->type.element
                            : (uint8_t)element_by_signature(self, node, o - model->nodes.at[node].first_output);
  }
  return known_element(self, use);
}
