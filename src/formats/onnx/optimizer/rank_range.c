/* ONNX Runtime takes the Size of a fixed shape for the product of its dimensions, and not for their number. A Range up
 * to it then gets a wrong length, which clashes with the true one once the Range is folded. Only the builds for the web
 * fail on that. */
#include "formats/onnx/optimizer/optimizer.h"

static uint32_t producer_of(const uk_model *model, uint32_t node, uint32_t input, const char *op) {
  uk_ref value = uk_onnx_operand(model, node, input);
  uint32_t producer = value == UK_NONE ? UK_NONE : uk_producer(model, value);
  return uk_onnx_node_is(model, producer, op) ? producer : UK_NONE;
}

static bool is_stored_number(const uk_fact *fact) {
  return fact->is_stored && fact->integers && fact->count == 1 && uk_size_is_number(*fact->integers);
}

static bool matches(uk_onnx_matcher *self, uint32_t range) {
  const uk_model *model = self->model;
  uint32_t shape = producer_of(model, producer_of(model, range, 1, "Size"), 0, "Shape");
  if (shape == UK_NONE || model->nodes.at[shape].has_attributes || model->nodes.at[range].scope != 0) return false;
  uint32_t copy = producer_of(model, range, 0, "Identity");
  const uk_fact *start = uk_onnx_operand_fact(self, copy == UK_NONE ? range : copy, 0);
  const uk_fact *step = uk_onnx_operand_fact(self, range, 2);
  const uk_value *source = uk_ref_value(model, uk_onnx_operand(model, shape, 0));
  if (!source || !is_stored_number(start) || !is_stored_number(step)) return false;
  uk_type declared = uk_declared_type(self->survey.arena, self->model, (uint32_t)(source - model->values.at));
  uint64_t product = declared.has_rank ? uk_element_count(declared) : UINT64_MAX;
  return product != UINT64_MAX && product > declared.rank && *step->integers == 1 && *start->integers < declared.rank;
}

static bool can_repair(uk_onnx_survey *survey, uint32_t range) {
  (void)survey, (void)range;
  return false;
}

const uk_onnx_optimizer_fault uk_onnx_rank_range_fault = {
    .op = "Range",
    .matches = matches,
    .since = 24,
    .is_browser_only = true,
    .what = "counts up to the rank of a value of fixed shape, which ONNX Runtime's optimizer gets wrong in a browser",
    .message = "Both inferred and declared dimension have values but they differ",
    .pass = "ConstantFolding",
    .level = "disabled",
    .can_repair = can_repair,
};
