#include "formats/onnx/repairs/draft.h"

uk_onnx_draft uk_onnx_draft_of(uk_onnx_survey *survey, uint32_t node) {
  uk_arena *scratch = survey->scratch;
  uk_model *model = survey->model;
  const uk_node *it = &model->nodes.at[node];
  uk_arena_clear(scratch);
  uk_onnx_draft self = {.survey = survey, .node = node, .op = it->op, .changes.arena = scratch};
  self.output_count = it->output_count;
  self.outputs = UK_NEW(scratch, uk_onnx_result, it->output_count);
  for (uint32_t i = 0; i < it->output_count; i++)
    self.outputs[i] = (uk_onnx_result){.type = uk_proven(survey->inference, it->first_output + i)->type,
                                       .is_omitted = !model->outputs.at[it->first_output + i].name,
                                       .value = UK_ONNX_OMITTED};
  UK_EACH_USE(u, it) { UK_PUSH(scratch, self.inputs, (uk_onnx_input){.use = model->uses.at[u].name ? u : UK_NONE}); }
  uk_attributes attributes = uk_node_attributes(scratch, model, node);
  for (uint32_t i = 0; i < attributes.count; i++)
    UK_PUSH(scratch, self.attributes, (uk_onnx_setting){uk_name_bytes(model, attributes.at[i].name), attributes.at[i]});
  return self;
}

uk_onnx_draft uk_draft_copy(const uk_onnx_draft *self) {
  uk_arena *scratch = self->survey->scratch;
  uk_onnx_draft copy = *self;
  memset(&copy.inputs, 0, sizeof copy.inputs);
  memset(&copy.attributes, 0, sizeof copy.attributes);
  copy.changes = (uk_text){.arena = scratch};
  for (uint32_t i = 0; i < self->inputs.count; i++) UK_PUSH(scratch, copy.inputs, self->inputs.at[i]);
  for (uint32_t i = 0; i < self->attributes.count; i++) UK_PUSH(scratch, copy.attributes, self->attributes.at[i]);
  return copy;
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
  return uk_onnx_is_given(uk_draft_input(self, index));
}

void uk_draft_set_input(uk_onnx_draft *self, uint32_t index, uk_onnx_input input) {
  while (self->inputs.count <= index) UK_PUSH(self->survey->scratch, self->inputs, UK_ONNX_OMITTED);
  self->inputs.at[index] = input;
  while (self->inputs.count > 0 && !uk_draft_has_input(self, self->inputs.count - 1)) self->inputs.count--;
}

uk_onnx_input uk_draft_input(const uk_onnx_draft *self, uint32_t index) {
  return index < self->inputs.count ? self->inputs.at[index] : UK_ONNX_OMITTED;
}

static uk_ref definition_of(const uk_onnx_draft *self, uk_onnx_input input) {
  return input.use == UK_NONE ? UK_NONE : self->survey->model->uses.at[input.use].definition;
}

uk_type uk_draft_type_of(const uk_onnx_draft *self, uk_onnx_input input) {
  if (input.literal) return input.literal->type;
  return input.result ? input.result->type : uk_proven_use(self->survey->inference, input.use)->type;
}

uk_type uk_draft_input_type(const uk_onnx_draft *self, uint32_t index) {
  return uk_draft_type_of(self, uk_draft_input(self, index));
}

uk_content uk_draft_sizes(const uk_onnx_draft *self, uint32_t index) {
  uk_onnx_input input = uk_draft_input(self, index);
  if (input.literal) return input.literal->content;
  const uk_fact *fact = uk_proven_use(self->survey->inference, input.use);
  bool has_sizes = fact->integers && !uk_element_is_float(fact->type.element);
  return has_sizes ? (uk_content){fact->count, fact->integers, NULL} : (uk_content){0};
}

bool uk_draft_literal(const uk_onnx_draft *self, uint32_t index, uk_onnx_literal *literal) {
  uk_onnx_input input = uk_draft_input(self, index);
  if (input.literal) *literal = *input.literal;
  if (input.literal || uk_onnx_literal_of(self->survey, definition_of(self, input), literal)) return true;
  *literal = (uk_onnx_literal){uk_draft_type_of(self, input), uk_draft_sizes(self, index)};
  for (uint32_t i = 0; i < literal->content.count; i++)
    if (!uk_size_is_number(literal->content.integers[i])) return false;
  return literal->content.integers && literal->type.has_rank;
}

void uk_draft_note(uk_onnx_draft *self, const char *verb, uk_bytes name, const char *rest) {
  uk_print(&self->changes, "%s%s %s%s", self->changes.count ? "; " : "", verb, uk_show(self->survey->scratch, name),
           rest);
}
