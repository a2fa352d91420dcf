/* ONNX Runtime fuses a DequantizeLinear and the product that reads it into a MatMulNBits. It picks the nodes by
 * constants of any enclosing graph, and then looks for those in the nodes' own graph alone. The merged decoders of
 * Optimum share a tied weight between their branches in this way. */
#include "formats/onnx/optimizer/optimizer.h"

enum { WEIGHT, SCALE, ZERO_POINT };

static bool is_outer(const uk_model *model, uint32_t node, uint32_t input) {
  uk_ref definition = uk_onnx_operand(model, node, input);
  return definition != UK_NONE && uk_definition_scope(model, definition) != model->nodes.at[node].scope;
}

/* An If with a constant condition gives way to its branch. */
static bool stays_a_subgraph(uk_onnx_matcher *self, uint32_t scope) {
  uint32_t owner = self->model->scopes.at[scope].owner;
  return uk_onnx_node_is(self->model, owner, "Loop Scan") ||
         (uk_onnx_node_is(self->model, owner, "If") && !uk_onnx_operand_fact(self, owner, 0)->integers &&
          !uk_onnx_is_folded(self, uk_onnx_operand(self->model, owner, 0)));
}

/* One scale, one for each column, or one for each block of a column. */
static bool has_fusable_scale(uk_onnx_matcher *self, uint32_t node, bool is_transposed) {
  uk_type scale = uk_onnx_operand_fact(self, node, SCALE)->type;
  int64_t axis = uk_onnx_node_integer(self, node, "axis", 1), block = uk_onnx_node_integer(self, node, "block_size", 0);
  if (!scale.has_rank || !uk_onnx_is_folded(self, uk_onnx_operand(self->model, node, SCALE))) return false;
  if (scale.rank == 0 || is_transposed) return scale.rank == 0;
  return scale.rank == 1 ? axis == 1 && scale.dims[0] > 1 : axis == 0 && block >= 16 && (block & (block - 1)) == 0;
}

static bool scales_by_constant(const uk_onnx_matcher *self, uint32_t node) {
  if (!uk_onnx_node_is(self->model, node, "Div Mul")) return false;
  const uk_fact *a = uk_onnx_operand_fact(self, node, 0), *b = uk_onnx_operand_fact(self, node, 1);
  return (a->floats && a->count == 1) || (b->floats && b->count == 1);
}

/* Other fusions may take the product first: with quantized activations, or with a constant factor. */
static bool has_other_fusion(uk_onnx_matcher *self, uint32_t product, uk_ref activation) {
  uint32_t before = uk_producer(self->model, activation),
           after = uk_onnx_only_reader(self, product, "Div Mul QuantizeLinear");
  return uk_onnx_node_is(self->model, before, "DequantizeLinear") ||
         uk_onnx_node_is(self->model, after, "QuantizeLinear") || scales_by_constant(self, before) ||
         scales_by_constant(self, after);
}

static bool is_plain_product(uk_onnx_matcher *self, uint32_t product, uint32_t weight) {
  uk_model *model = self->model;
  uk_ref activation = uk_onnx_operand(model, product, 0);
  if (activation == UK_NONE || uk_onnx_operand(model, product, 1) != model->nodes.at[weight].first_output) return false;
  uk_attributes attributes = uk_node_attributes(self->survey.scratch, model, product);
  for (uint32_t i = 0; i < attributes.count; i++) {
    const uk_attribute *it = &attributes.at[i];
    if (!it->integers ||
        (it->kind == UK_ATTRIBUTE_FLOAT ? it->floats[0] != 1 : it->kind != UK_ATTRIBUTE_INT || it->integers[0] != 0))
      return false;
  }
  uk_ref bias = uk_onnx_operand(model, product, 2);
  return (bias == UK_NONE ||
          (uk_onnx_operand_fact(self, product, 2)->type.rank == 1 && uk_onnx_is_folded(self, bias))) &&
         !has_other_fusion(self, product, activation);
}

/* A Transpose between the two is folded into a new weight, in their own graph. */
static bool is_fused(uk_onnx_matcher *self, uint32_t node, bool *has_outer_weight) {
  const uk_model *model = self->model;
  uk_type weight = uk_onnx_operand_fact(self, node, WEIGHT)->type;
  bool is_narrow = weight.element == UK_UINT8 || weight.element == UK_INT8 || weight.element == UK_UINT4 ||
                   weight.element == UK_INT4;
  if (!is_narrow || weight.rank != 2 || !stays_a_subgraph(self, model->nodes.at[node].scope)) return false;
  uint32_t transpose = uk_onnx_only_reader(self, node, "Transpose"), last = transpose == UK_NONE ? node : transpose;
  *has_outer_weight = transpose == UK_NONE && is_outer(model, node, WEIGHT);
  uk_ref zero_point = uk_onnx_operand(model, node, ZERO_POINT);
  return is_plain_product(self, uk_onnx_only_reader(self, last, "Gemm MatMul"), last) &&
         uk_onnx_is_folded(self, uk_onnx_operand(model, node, WEIGHT)) &&
         (zero_point == UK_NONE || uk_onnx_is_folded(self, zero_point)) &&
         has_fusable_scale(self, node, transpose != UK_NONE);
}

static bool loses_constant(uk_onnx_matcher *self, uint32_t node) {
  bool has_outer_weight = false;
  return is_fused(self, node, &has_outer_weight) && (has_outer_weight || is_outer(self->model, node, SCALE));
}

/* The fusion began with these. */
static bool has_blocks_of_four_bits(const uk_onnx_matcher *self, uint32_t node) {
  return uk_element_bits(uk_onnx_operand_fact(self, node, WEIGHT)->type.element) == 4 &&
         uk_onnx_operand_fact(self, node, SCALE)->type.rank == 2;
}

static bool loses_blocks(uk_onnx_matcher *self, uint32_t node) {
  return has_blocks_of_four_bits(self, node) && loses_constant(self, node);
}

static bool loses_scale(uk_onnx_matcher *self, uint32_t node) {
  return !has_blocks_of_four_bits(self, node) && loses_constant(self, node);
}

/* A zero point that is not found counts as 0. */
static bool loses_zero_point(uk_onnx_matcher *self, uint32_t node) {
  const uk_fact *zero_point = uk_onnx_operand_fact(self, node, ZERO_POINT);
  bool is_zero = true, has_outer_weight = false;
  for (uint32_t i = 0; zero_point->integers && i < zero_point->count; i++) is_zero &= zero_point->integers[i] == 0;
  return !is_zero && is_outer(self->model, node, ZERO_POINT) && !is_outer(self->model, node, SCALE) &&
         is_fused(self, node, &has_outer_weight) && !has_outer_weight;
}

/* Only small constants are copied, which a weight is not. */
static bool can_repair(uk_onnx_survey *survey, uint32_t node) {
  const uk_model *model = survey->model;
  bool can = !is_outer(model, node, WEIGHT) && uk_onnx_can_add_constant(model, node);
  uk_onnx_literal literal;
  for (uint32_t i = SCALE; can && i <= ZERO_POINT; i++)
    can = !is_outer(model, node, i) || uk_onnx_literal_of(survey, uk_onnx_operand(model, node, i), &literal);
  return can;
}

static void copy_inwards(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t r = 0; r < count; r++) {
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[r].subject);
    uk_onnx_literal copies[ZERO_POINT + 1];
    for (uint32_t i = SCALE; i <= ZERO_POINT; i++)
      if (is_outer(model, draft.node, i) && uk_draft_literal(&draft, i, &copies[i]))
        draft.inputs.at[i].literal = &copies[i];
    uk_onnx_write_draft(&editor, &draft);
    if (uk_count_change(round))
      uk_log_change(round, "copy-constant", repairs[r].code, model->nodes.at[draft.node].scope,
                    uk_format(round->arena, "copied the scale and zero point of %s into its own graph",
                              uk_show_node_and_op(round->arena, model, draft.node)));
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_copy_scale = {.apply = copy_inwards};

/* These two differ in the release that they came with. */
#define OUTER_CONSTANT_FAULT(matcher, release)                                                                         \
  {                                                                                                                    \
    .op = "DequantizeLinear", .matches = (matcher), .since = (release), .is_cpu_only = true,                           \
    .what = "has its scale or weight in an enclosing graph, where ONNX Runtime's optimizer does not find it",          \
    .message = "TransposeDQWeightsForMatMulNBits Missing required ...", .pass = "QDQSelectorActionTransformer",        \
    .level = "basic", .repair = &uk_repair_copy_scale, .can_repair = can_repair,                                       \
    .effect = "copies the scale into the subgraph, which then needs no option"                                         \
  }

const uk_onnx_optimizer_fault uk_onnx_outer_scale_fault = OUTER_CONSTANT_FAULT(loses_scale, 25);
const uk_onnx_optimizer_fault uk_onnx_outer_blocks_fault = OUTER_CONSTANT_FAULT(loses_blocks, 19);

const uk_onnx_optimizer_fault uk_onnx_outer_zero_point_fault = {
    .op = "DequantizeLinear",
    .matches = loses_zero_point,
    .since = 25,
    .is_cpu_only = true,
    .what = "has its zero point in an enclosing graph, and ONNX Runtime's optimizer takes it for 0",
    .pass = "QDQSelectorActionTransformer",
    .level = "basic",
    .repair = &uk_repair_copy_scale,
    .can_repair = can_repair,
    .effect = "copies the zero point into the subgraph, which then needs no option",
};
