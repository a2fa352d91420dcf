/* On a CPU, ONNX Runtime computes float16 nodes in float32, between Casts that it inserts. It then folds the Cast of
 * each weight that has one reader, and if there was any, optimizes again. Equal small constants have been merged by
 * then, so the exponent that the norms of a model share keeps its Cast, and SimplifiedLayerNormFusion loses track of
 * that edge. */
#include "formats/onnx/optimizer/optimizer.h"

/* Of the main graph. No subgraph has been seen to fail. */
struct uk_onnx_half_graph {
  uint32_t twos[2]; /* by rank: the reads of a constant 2 in float16 that are left after the first fusions */
  bool has_lone_weight;
};

static bool is_half(const uk_fact *fact) { return fact->type.element == UK_FLOAT16; }

static bool is_half_constant(const uk_fact *fact, double number) {
  return is_half(fact) && fact->is_stored && fact->floats && fact->count == 1 && fact->floats[0] == number &&
         fact->type.rank <= 1;
}

/* The next node of a chain. The runtime has removed the Casts from float16 to float16 that converters leave. */
static uint32_t next(uk_onnx_matcher *self, uint32_t node, const char *op) {
  enum { MAX_CASTS = 4 };
  for (uint32_t i = 0; i < MAX_CASTS; i++) {
    uint32_t cast = uk_onnx_only_reader(self, node, "Cast");
    if (cast == UK_NONE || !is_half(uk_fact_of(self->survey.inference, self->model->nodes.at[cast].first_output)))
      break;
    node = cast;
  }
  return uk_onnx_only_reader(self, node, op);
}

static bool has_vector_operand(const uk_onnx_matcher *self, uint32_t node) {
  uk_type a = uk_onnx_operand_fact(self, node, 0)->type, b = uk_onnx_operand_fact(self, node, 1)->type;
  return (a.has_rank && a.rank == 1) || (b.has_rank && b.rank == 1);
}

static bool averages_last_axis(uk_onnx_matcher *self, uint32_t mean) {
  const uk_fact *listed = uk_onnx_operand_fact(self, mean, 1);
  uk_size axis = listed->integers && listed->count == 1 ? listed->integers[0]
                                                        : uk_onnx_node_integer(self, mean, "axes", UK_SIZE_UNKNOWN);
  uk_type input = uk_onnx_operand_fact(self, mean, 0)->type;
  return axis == -1 || (input.has_rank && axis == (int64_t)input.rank - 1);
}

/* The Mul by the weight that ends weight * x / sqrt(mean(x^2) + epsilon), or UK_NONE. */
static uint32_t end_of_norm(uk_onnx_matcher *self, uint32_t pow) {
  uint32_t mean = next(self, pow, "ReduceMean"),
           divide = next(self, next(self, next(self, mean, "Add"), "Sqrt"), "Div");
  /* x * (1 / root) has become x / root. */
  if (is_half_constant(uk_onnx_operand_fact(self, divide, 0), 1)) divide = next(self, divide, "Mul");
  uint32_t scale = next(self, divide, "Mul");
  return scale != UK_NONE && has_vector_operand(self, scale) && averages_last_axis(self, mean) ? scale : UK_NONE;
}

/* From opset 17, a norm that takes the mean away and adds a bias is a LayerNormalization before any Cast is inserted.
 */
static bool is_fused_early(uk_onnx_matcher *self, uint32_t pow) {
  const uk_model *model = self->model;
  uk_ref base = uk_onnx_operand(model, pow, 0);
  if (base == UK_NONE || uk_opset_version(model, model->nodes.at[pow].scope, 0) < 17) return false;
  uint32_t source = uk_producer(model, base), shift = next(self, end_of_norm(self, pow), "Add");
  return uk_onnx_node_is(model, source, "Sub Cast") && shift != UK_NONE && has_vector_operand(self, shift);
}

static void survey_node(uk_onnx_matcher *self, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  struct uk_onnx_half_graph *graph = self->half_graph;
  if (!uk_bytes_among(uk_name_bytes(self->model, node->op), "Add Conv Div Gemm MatMul MatMulNBits Mul Pow Sub")) return;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const uk_fact *input = uk_onnx_operand_fact(self, n, i);
    if (is_half_constant(input, 2))
      graph->twos[input->type.rank] += !uk_onnx_node_is(self->model, n, "Pow") || !is_fused_early(self, n);
    else if (is_half(input) && input->is_stored && input->type.rank > 0 && input->count != 1)
      graph->has_lone_weight |= uk_onnx_count_readers(self, uk_onnx_operand(self->model, n, i)) == 1;
  }
}

static bool matches(uk_onnx_matcher *self, uint32_t pow) {
  const uk_model *model = self->model;
  const uk_fact *exponent = uk_onnx_operand_fact(self, pow, 1);
  if (model->nodes.at[pow].scope != 0 || !is_half_constant(exponent, 2) || !is_half(uk_onnx_operand_fact(self, pow, 0)))
    return false;
  if (end_of_norm(self, pow) == UK_NONE || is_fused_early(self, pow)) return false;
  if (!self->half_graph) {
    self->half_graph = UK_NEW(self->survey.arena, struct uk_onnx_half_graph, 1);
    UK_EACH_NODE(n, &model->scopes.at[0]) survey_node(self, n);
  }
  return self->half_graph->has_lone_weight && self->half_graph->twos[exponent->type.rank] > 1;
}

static bool can_repair(uk_onnx_survey *survey, uint32_t pow) {
  uk_onnx_literal exponent;
  if (!uk_onnx_literal_of(survey, uk_onnx_operand(survey->model, pow, 1), &exponent)) return false;
  uk_type base = uk_proven(survey->inference, uk_onnx_operand(survey->model, pow, 0))->type;
  bool is_square = exponent.content.count == 1 && exponent.content.floats && exponent.content.floats[0] == 2;
  return is_square && (exponent.type.rank == 0 || (base.has_rank && base.rank >= exponent.type.rank));
}

static void multiply(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  uk_text op = {.arena = round->arena};
  uk_put_bytes_field(&op, ONNX_NODE_OP, uk_bytes_of("Mul"));
  for (uint32_t i = 0; i < count; i++) {
    const uk_node *node = &model->nodes.at[repairs[i].subject];
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[i].subject);
    draft.inputs.at[1] = draft.inputs.at[0];
    uk_onnx_write_draft(&editor, &draft);
    uk_onnx_replace_fields(round, uk_open_at(&model->source, node->span, NULL), ONNX_NODE_OP, uk_text_bytes(&op));
    if (uk_count_change(round))
      uk_log_change(round, "square-by-product", repairs[i].code, node->scope,
                    uk_format(round->arena, "made %s multiply its input by itself",
                              uk_show_node_and_op(round->arena, model, draft.node)));
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_square_by_product = {.apply = multiply};

const uk_onnx_optimizer_fault uk_onnx_layer_norm_fault = {
    .op = "Pow",
    .matches = matches,
    .since = 23,
    .until = 29,
    .is_cpu_only = true,
    .what = "starts a layer norm in float16, which ONNX Runtime's optimizer fails to fuse on a CPU",
    .message = "Attempting to get index by a name which does not exist:InsertedPrecisionFreeCast_...",
    .pass = "SimplifiedLayerNormFusion",
    .level = "extended",
    .repair = &uk_repair_square_by_product,
    .can_repair = can_repair,
    .effect = "writes the square as a product, which then needs no option",
};
