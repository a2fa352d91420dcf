#include "formats/onnx/repairs/draft.h"

uk_onnx_draft uk_onnx_draft_of(uk_onnx_survey *survey, uint32_t node) {
  uk_arena *scratch = survey->scratch;
  uk_model *model = survey->model;
  uk_arena_clear(scratch);
  uk_onnx_draft self = {.survey = survey, .node = node, .changes.arena = scratch};
  UK_EACH_USE(u, &model->nodes.at[node]) {
    UK_PUSH(scratch, self.inputs, (uk_onnx_input){.use = model->uses.at[u].name ? u : UK_NONE});
  }
  uk_attributes attributes = uk_node_attributes(scratch, model, node);
  for (uint32_t i = 0; i < attributes.count; i++)
    UK_PUSH(scratch, self.attributes, (uk_onnx_setting){uk_name_bytes(model, attributes.at[i].name), attributes.at[i]});
  return self;
}

const uk_attribute *uk_draft_attribute(const uk_onnx_draft *self, uk_bytes name) {
  for (uint32_t i = self->attributes.count; i-- > 0;)
    if (uk_bytes_equal(self->attributes.at[i].name, name)) return &self->attributes.at[i].value;
  return NULL;
}

void uk_draft_drop(uk_onnx_draft *self, uk_bytes name) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < self->attributes.count; i++)
    if (!uk_bytes_equal(self->attributes.at[i].name, name)) self->attributes.at[kept++] = self->attributes.at[i];
  self->attributes.count = kept;
}

void uk_draft_set(uk_onnx_draft *self, uk_bytes name, uk_attribute value) {
  uk_draft_drop(self, name);
  UK_PUSH(self->survey->scratch, self->attributes, (uk_onnx_setting){name, value});
}

bool uk_draft_has_input(const uk_onnx_draft *self, uint32_t index) {
  return index < self->inputs.count && (self->inputs.at[index].use != UK_NONE || self->inputs.at[index].literal);
}

void uk_draft_set_input(uk_onnx_draft *self, uint32_t index, uk_onnx_input input) {
  while (self->inputs.count <= index) UK_PUSH(self->survey->scratch, self->inputs, (uk_onnx_input){.use = UK_NONE});
  self->inputs.at[index] = input;
  while (self->inputs.count > 0 && !uk_draft_has_input(self, self->inputs.count - 1)) self->inputs.count--;
}

uk_type uk_draft_input_type(const uk_onnx_draft *self, uint32_t index) {
  if (!uk_draft_has_input(self, index)) return (uk_type){0};
  const uk_onnx_input *input = &self->inputs.at[index];
  if (input->literal) return input->literal->type;
  return uk_proven_use(self->survey->inference, input->use)->type;
}

bool uk_draft_literal(const uk_onnx_draft *self, uint32_t index, uk_onnx_literal *literal) {
  if (!uk_draft_has_input(self, index)) return false;
  const uk_onnx_input *input = &self->inputs.at[index];
  if (input->literal) *literal = *input->literal;
  return input->literal ||
         uk_onnx_literal_of(self->survey, self->survey->model->uses.at[input->use].definition, literal);
}

void uk_draft_note(uk_onnx_draft *self, const char *verb, uk_bytes name, const char *rest) {
  uk_print(&self->changes, "%s%s %s%s", self->changes.count ? "; " : "", verb, uk_show(self->survey->scratch, name),
           rest);
}
