#include "formats/onnx/optimizer/optimizer.h"
#include "formats/onnx/rules/rules.h"

bool uk_onnx_node_is(const uk_model *model, uint32_t node, const char *ops) {
  return node != UK_NONE && !model->nodes.at[node].domain && model->nodes.at[node].output_count > 0 &&
         uk_bytes_among(uk_name_bytes(model, model->nodes.at[node].op), ops);
}

uk_ref uk_onnx_operand(const uk_model *model, uint32_t node, uint32_t input) {
  if (node == UK_NONE || input >= model->nodes.at[node].input_count) return UK_NONE;
  return model->uses.at[model->nodes.at[node].first_input + input].definition;
}

static void add_reader(uk_onnx_matcher *self, uk_ref definition, uint32_t node) {
  if (definition == UK_NONE) return;
  struct uk_onnx_readers *readers = &self->readers[uk_definition_index(self->model, definition)];
  readers->count++;
  readers->last = node;
}

static struct uk_onnx_readers readers_of(uk_onnx_matcher *self, uk_ref definition) {
  const uk_model *model = self->model;
  if (!self->readers) {
    self->readers =
        UK_NEW(self->survey.arena, struct uk_onnx_readers, (size_t)model->outputs.count + model->values.count);
    for (uint32_t n = 0; n < model->nodes.count; n++)
      UK_EACH_USE(u, &model->nodes.at[n]) add_reader(self, model->uses.at[u].definition, n);
    for (uint32_t v = 0; v < model->values.count; v++)
      if (uk_value_uses(&model->values.at[v])) add_reader(self, model->values.at[v].definition, UK_NONE);
  }
  return self->readers[uk_definition_index(model, definition)];
}

uint32_t uk_onnx_count_readers(uk_onnx_matcher *self, uk_ref definition) {
  return definition == UK_NONE ? 0 : readers_of(self, definition).count;
}

uint32_t uk_onnx_only_reader(uk_onnx_matcher *self, uint32_t node, const char *ops) {
  const uk_model *model = self->model;
  if (node == UK_NONE || model->nodes.at[node].output_count == 0) return UK_NONE;
  struct uk_onnx_readers readers = readers_of(self, model->nodes.at[node].first_output);
  bool is_it = readers.count == 1 && uk_onnx_node_is(model, readers.last, ops) &&
               model->nodes.at[readers.last].scope == model->nodes.at[node].scope;
  return is_it ? readers.last : UK_NONE;
}

/* Recurses `depth` times at most. The runtime leaves a DequantizeLinear standing, for its fusions to find. */
static bool is_folded_within(uk_onnx_matcher *self, uk_ref definition, uint32_t depth) {
  enum { MAX_INPUTS = 3 };
  uk_tensor tensor;
  if (uk_onnx_is_fixed(&self->survey, definition, &tensor)) return true;
  uint32_t node = definition == UK_NONE ? UK_NONE : uk_producer(self->model, definition);
  if (node == UK_NONE || depth == 0 || uk_onnx_node_is(self->model, node, "DequantizeLinear") ||
      !uk_onnx_is_deterministic(self->model, node))
    return false;
  uint32_t count = self->model->nodes.at[node].input_count;
  bool is_folded = count > 0 && count <= MAX_INPUTS;
  for (uint32_t i = 0; is_folded && i < count; i++)
    is_folded = is_folded_within(self, uk_onnx_operand(self->model, node, i), depth - 1);
  return is_folded;
}

bool uk_onnx_is_folded(uk_onnx_matcher *self, uk_ref definition) { return is_folded_within(self, definition, 3); }

int64_t uk_onnx_node_integer(uk_onnx_matcher *self, uint32_t node, const char *attribute, int64_t fallback) {
  const uk_attribute *found =
      uk_find_attribute(self->model, uk_node_attributes(self->survey.scratch, self->model, node), attribute);
  return found && found->kind == UK_ATTRIBUTE_INT && found->integers && found->count == 1 ? found->integers[0]
                                                                                          : fallback;
}
