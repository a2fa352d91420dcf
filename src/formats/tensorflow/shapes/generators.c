/* Operators that make a tensor from attributes, sizes or chance. */
#include "formats/tensorflow/shapes/rules.h"

/* Before this GraphDef version, a Placeholder with no dimensions took any shape. */
enum { FIRST_VERSION_WITH_SCALARS = 22 };

static void constant(uk_context *ctx) {
  const uk_attribute *value = uk_attribute_named(ctx, "value");
  if (!value || value->kind != UK_ATTRIBUTE_TENSOR || !value->tensors) return;
  uk_tensor tensor = *value->tensors;
  if (uk_tf_details_of(ctx->model)->has_external_weights)
    (void)uk_constant_of(ctx->scratch, ctx->model, ctx->node->first_output, &tensor);
  uk_set_shape(ctx, 0, tensor.type);
  uk_fact fact = uk_fact_of_tensor(ctx, &tensor);
  /* The converter narrows a weight, and leaves the graph's types as they were. */
  uk_element stated = uk_output_fact(ctx, 0)->type.element;
  if (state_of(ctx)->is_lenient && stated != UK_FLOAT16 && uk_tf_narrowed_element(stated) == fact.type.element)
    fact.type.element = (uint8_t)stated;
  uk_tf_forward(ctx, 0, &fact);
}

static void stated_shape(uk_context *ctx) { uk_set_shape(ctx, 0, uk_tf_stated_shape(ctx, "shape", 0)); }

static void placeholder(uk_context *ctx) {
  bool has_scalars = uk_tf_graph_of(ctx->model, ctx->node->scope)->producer >= FIRST_VERSION_WITH_SCALARS;
  if (has_scalars || uk_tf_stated_shape(ctx, "shape", 0).rank > 0) stated_shape(ctx);
}

static void placeholder_with_default(uk_context *ctx) {
  stated_shape(ctx);
  uk_need_shape(ctx, 0, "a default", uk_output_fact(ctx, 0)->type);
}

static void shapes(uk_context *ctx) {
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_sizes(ctx, i, input_shape(ctx, i));
}

static void size(uk_context *ctx) { uk_set_integer(ctx, 0, volume(ctx, input_shape(ctx, 0))); }

static void rank(uk_context *ctx) {
  uk_set_integer(ctx, 0, input_shape(ctx, 0).has_rank ? input_shape(ctx, 0).rank : ANY);
}

static void broadcast_sizes(uk_context *ctx) {
  uk_type a = list_shape(uk_vector_input(ctx, 0, "a shape")), b = list_shape(uk_vector_input(ctx, 1, "a shape"));
  uk_set_sizes(ctx, 0, uk_broadcast(ctx, a, b));
}

static void fill(uk_context *ctx) {
  if (has_content(uk_input(ctx, 1))) uk_fill_content(ctx, uk_scalar_at(uk_input(ctx, 1), 0));
}

static void fill_like(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_fill_content(ctx, uk_scalar_cast(ctx, input_element(ctx, 0), whole(variant_of(ctx))));
}

static void one_hot(uk_context *ctx) {
  uk_type indices = input_shape(ctx, 0);
  uk_size depth = uk_need_at_least(ctx, "depth", integer_input(ctx, 1, "a depth"), 0);
  uint32_t axis = uk_axis(ctx, indices, size_attribute(ctx, "axis", -1), 1);
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, indices, axis, 0, DIMS(or_fresh(ctx, depth, ANY))));
}

const uk_tf_rule uk_tf_generator_rules[] = {
    {"Const HostConst", .function = constant},
    {"Placeholder", .function = placeholder},
    {"PlaceholderWithDefault", .function = placeholder_with_default},
    {"ImmutableConst PlaceholderV2 _ParallelConcatStart", .function = stated_shape},
    {"ParallelConcat", .pattern = "[1,R]...", stated_shape},
    {"Shape ShapeN", .function = shapes},
    {"Size", .function = size},
    {"Rank", .function = rank},
    {"BroadcastArgs", .function = broadcast_sizes},
    {"BroadcastGradientArgs", .pattern = "[_] [_] -> [?] [?]"},
    {"ConcatOffset", .pattern = "() [n]... -> [n]..."},
    {"Fill", .pattern = "{S} () -> S", fill},
    {"ZerosLike", .function = fill_like, 0},
    {"OnesLike", .function = fill_like, 1},
    {"Range", .pattern = "() () ()", uk_range},
    {"LinSpace", .pattern = "() () (n) -> [n]"},
    {"OneHot", .pattern = "_ _ () ()", one_hot},
    {"Empty ParameterizedTruncatedNormal RandomStandardNormal RandomUniform StatelessParameterizedTruncatedNormal "
     "StatelessRandomBinomial StatelessRandomGammaV2 StatelessRandomGammaV3 StatelessRandomNormal "
     "StatelessRandomNormalV2 "
     "StatelessRandomPoisson StatelessRandomUniform StatelessRandomUniformFullInt StatelessRandomUniformFullIntV2 "
     "StatelessRandomUniformInt StatelessRandomUniformIntV2 StatelessRandomUniformV2 StatelessTruncatedNormal "
     "StatelessTruncatedNormalV2 TruncatedNormal",
     .pattern = "{S} -> S"},
    {"RandomUniformInt", .pattern = "{S} () () -> S"},
    {"RandomGamma RandomPoisson RandomPoissonV2", .pattern = "{S} A -> [S,A]"},
    {"StatefulRandomBinomial StatefulStandardNormalV2 StatefulTruncatedNormal StatefulUniform StatefulUniformFullInt "
     "StatefulUniformInt",
     .pattern = "_ _ {S} -> S"},
    {"Multinomial StatelessMultinomial", .pattern = "[b,_] (n) -> [b,n]"},
    {"RandomShuffle StatelessShuffle", .function = uk_same_shape},
    {"StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg", .pattern = "[2] -> [1] [2] []"},
    {"RngReadAndSkip", .pattern = "-> [3]"},
    {"StatelessRandomGetAlg Timestamp", .pattern = "-> []"},
    {0},
};
