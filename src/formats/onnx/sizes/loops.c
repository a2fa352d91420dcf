/* A Loop that is sure to take no turn goes. Its body may not fit the fixed sizes, and a runtime would still load it. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/sizes/sizes.h"

enum { FIRST_CARRIED = 2 }; /* of a Loop's inputs, after the count and the condition */

static bool is_at_most_zero(const uk_fact *fact) {
  return fact->integers && fact->count == 1 && uk_size_is_number(fact->integers[0]) && fact->integers[0] <= 0;
}

static bool is_idle_loop(const uk_round *round, const uk_node *node) {
  const uk_inference *inference = round->diagnosis->inference;
  return !node->domain && uk_name_is(round->model, node->op, "Loop") && node->input_count >= FIRST_CARRIED &&
         (is_at_most_zero(uk_proven_use(inference, node->first_input)) ||
          is_at_most_zero(uk_proven_use(inference, node->first_input + 1)));
}

/* Appends a stack of none of the body's results. Returns false unless their shape is all numbers. */
static bool put_empty_stack(uk_text *out, const uk_round *round, uint32_t node, uint32_t output, uk_ref result) {
  uk_type item = uk_proven(round->diagnosis->inference, result)->type;
  if (item.kind != UK_TENSOR || !item.has_rank || !uk_element_has_content(item.element) ||
      uk_element_count(item) == UINT64_MAX || !uk_onnx_can_add_constant(round->model, node))
    return false;
  uk_size *dims = UK_NEW(round->arena, uk_size, item.rank + 1);
  for (uint32_t i = 0; i < item.rank; i++) dims[i + 1] = item.dims[i];
  uk_onnx_literal stack = {.type = uk_tensor_type(item.element, dims, item.rank + 1)};
  uk_onnx_put_constant(out, round->model, node, uk_name_bytes(round->model, round->model->outputs.at[output].name),
                       &stack, true);
  return true;
}

/* Appends what gives the Loop's outputs in its place, and returns whether that can be written. */
static bool put_outputs(uk_text *out, const uk_round *round, const uk_scope *body, const bool *is_read) {
  const uk_model *model = round->model;
  const uk_node *node = &model->nodes.at[body->owner];
  uint32_t position = 0; /* among the body's outputs, of which the first is the condition */
  UK_EACH_VALUE(v, body) {
    if (model->values.at[v].kind != UK_VALUE_OUTPUT || position++ == 0 || position - 1 > node->output_count) continue;
    uint32_t index = position - 2, output = node->first_output + index, use = node->first_input + FIRST_CARRIED + index;
    if (!is_read[output]) continue;
    if (FIRST_CARRIED + index >= node->input_count) {
      if (!put_empty_stack(out, round, body->owner, output, model->values.at[v].definition)) return false;
    } else if (uk_proven_use(round->diagnosis->inference, use)->type.kind == UK_TENSOR) {
      uk_onnx_put_identity(out, model, body->owner, model->uses.at[use].name, model->outputs.at[output].name);
    } else {
      return false;
    }
  }
  return true;
}

void uk_onnx_drop_idle_loops(uk_round *round) {
  const uk_model *model = round->model;
  const bool *is_read = uk_find_read_definitions(round->arena, model);
  for (const uk_scope *body = model->scopes.at; body < model->scopes.at + model->scopes.count; body++) {
    uk_text outputs = {.arena = round->arena};
    if (body->owner == UK_NONE || !is_idle_loop(round, &model->nodes.at[body->owner]) ||
        !put_outputs(&outputs, round, body, is_read))
      continue;
    uk_edit_replace(&round->edits, model->nodes.at[body->owner].span, uk_text_bytes(&outputs));
    if (uk_count_change(round))
      uk_log_change(round, "drop-loop", UK_ASKED_FOR, body->parent,
                    uk_format(round->arena, "dropped %s, which takes no turn",
                              uk_show_node_and_op(round->arena, model, body->owner)));
  }
}
