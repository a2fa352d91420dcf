/* Groups the nodes that every runtime must answer alike, so that a question costs as much as a model has kinds of node.
 */
#include "formats/onnx/operators/support.h"
#include "infer/infer.h"
#include "infer/table.h"

/* Of a tensor, a graph or a very long list, where it lies: those are never taken to be equal. */
static uint64_t hash_attribute(const uk_attribute *it) {
  uint64_t hash = uk_mix(uk_mix(uk_mix(0, it->name), it->reference), (uint64_t)it->kind << 32 | it->count);
  if (it->integers && (it->kind == UK_ATTRIBUTE_INT || it->kind == UK_ATTRIBUTE_FLOAT))
    return uk_mix_bytes(hash, (uk_bytes){(const char *)it->integers, it->count * sizeof *it->integers});
  if (!it->strings || it->kind != UK_ATTRIBUTE_STRING) return uk_mix(hash, it->span.start);
  for (uint32_t i = 0; i < it->count; i++) hash = uk_mix_bytes(hash, it->strings[i]);
  return hash;
}

static uint64_t hash_attributes(uk_arena *scratch, uk_model *model, uint32_t node) {
  uint64_t hash = 0;
  uk_attributes attributes = uk_node_attributes(scratch, model, node);
  for (uint32_t i = 0; i < attributes.count; i++) hash += hash_attribute(&attributes.at[i]);
  if (attributes.count > 0) uk_arena_clear(scratch);
  return hash;
}

static const uk_fact *input_fact(const uk_diagnosis *diagnosis, uint32_t use) {
  return diagnosis->model->uses.at[use].name ? uk_fact_of_use(diagnosis->inference, use) : &uk_absent_fact;
}

/* Equal facts are one pointer. */
static uint64_t hash_facts(const uk_diagnosis *diagnosis, const uk_node *node) {
  uint64_t hash = uk_mix(0, (uint64_t)node->input_count << 32 | node->output_count);
  UK_EACH_USE(u, node) hash = uk_mix(hash, (uintptr_t)input_fact(diagnosis, u));
  UK_EACH_OUTPUT(o, node) {
    hash = uk_mix(hash, diagnosis->model->outputs.at[o].name ? (uintptr_t)uk_fact_of(diagnosis->inference, o) : 0);
  }
  return hash;
}

static uk_context context_of(uk_onnx_state *state, uint32_t index, const uk_onnx_operator *op) {
  uk_diagnosis *diagnosis = state->diagnosis;
  const uk_node *node = &diagnosis->model->nodes.at[index];
  const uk_fact **inputs = UK_NEW(diagnosis->arena, const uk_fact *, node->input_count);
  uk_fact *outputs = UK_NEW(diagnosis->arena, uk_fact, node->output_count);
  for (uint32_t i = 0; i < node->input_count; i++) inputs[i] = input_fact(diagnosis, node->first_input + i);
  for (uint32_t i = 0; i < node->output_count; i++)
    outputs[i] = *uk_fact_of(diagnosis->inference, node->first_output + i);
  uk_context context = {.inference = diagnosis->inference,
                        .diagnosis = diagnosis,
                        .model = diagnosis->model,
                        .sizes = uk_sizes_of(diagnosis->inference),
                        .scratch = diagnosis->arena,
                        .state = state,
                        .index = index,
                        .node = node,
                        .opset = op->opset,
                        .version = op->signature ? op->signature->schema->since : 0,
                        .attributes = uk_node_attributes(diagnosis->arena, diagnosis->model, index),
                        .inputs = inputs,
                        .input_count = node->input_count,
                        .outputs = outputs,
                        .output_count = node->output_count,
                        .reach = state->reaches[node->scope]};
  for (uint32_t i = 0; i < context.attributes.count; i++)
    context.has_open_reference |= context.attributes.at[i].reference != 0;
  return context;
}

typedef struct grouping {
  uk_onnx_state *state;
  uk_onnx_forms *forms;
  uk_arena *scratch, *keys;
  uk_table table;
  UK_LIST(uint64_t) hashes; /* by form */
} grouping;

static uint32_t find_form(grouping *self, uint32_t index) {
  uk_diagnosis *diagnosis = self->state->diagnosis;
  uk_model *model = diagnosis->model;
  const uk_node *node = &model->nodes.at[index];
  uk_onnx_operator *op = uk_onnx_operator_of(self->state, index);
  bool is_call = model->functions.count > 0 && !op->of_tool[UK_ONNX_CHECKER] && uk_callee(model, index) != UK_NONE;
  uk_onnx_node_form form = {.op = is_call ? NULL : op,
                            .attributes = hash_attributes(self->scratch, model, index),
                            .is_loaded = self->state->reaches[node->scope] <= UK_MAY_RUN &&
                                         !model->scopes.at[node->scope].is_training};
  uint64_t hash = uk_mix(uk_mix(hash_facts(diagnosis, node), form.attributes), (uintptr_t)form.op + form.is_loaded);
  hash = uk_mix(hash, (uint64_t)node->domain << 32 | node->op);
  UK_EACH_MATCH(id, &self->table, hash) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a match is a place in the list */
    if (self->hashes.at[id] == hash) return id;
  }
  form.context = context_of(self->state, index, op);
  uk_table_add(self->keys, &self->table, hash, self->hashes.count);
  UK_PUSH(self->keys, self->hashes, hash);
  UK_PUSH(diagnosis->arena, self->forms->list, form);
  return self->hashes.count - 1;
}

const uk_onnx_forms *uk_onnx_forms_of(uk_onnx_state *state) {
  if (state->forms) return state->forms;
  uk_arena *arena = state->diagnosis->arena;
  uint32_t count = state->diagnosis->model->nodes.count;
  grouping self = {state, UK_NEW(arena, uk_onnx_forms, 1), uk_arena_new(arena->job), .keys = uk_arena_new(arena->job)};
  self.forms->of_node = UK_NEW(arena, uint32_t, count);
  for (uint32_t n = 0; n < count; n++) self.forms->of_node[n] = find_form(&self, n);
  uk_arena_free(self.scratch);
  uk_arena_free(self.keys);
  return state->forms = self.forms;
}
