/* Operators that fold axes, or run along one. */
#include "formats/tensorflow/shapes/rules.h"

static void reduce(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_reduced(ctx, input_shape(ctx, 0), uk_input_list(ctx, 1, "axes"), flag(ctx, "keep_dims")));
}

static void fold(uk_context *ctx) {
  reduce(ctx);
  uk_reduce_content(ctx, variant_of(ctx));
}

static void arg_extreme(uk_context *ctx) {
  uk_size axis = integer_input(ctx, 1, "an axis");
  uk_set_shape(ctx, 0, uk_reduced(ctx, input_shape(ctx, 0), (uk_int_list){"the axis", true, true, 1, &axis}, false));
}

static void run_along(uk_context *ctx) {
  (void)uk_axis(ctx, input_shape(ctx, 0), integer_input(ctx, 1, "an axis"), 0);
  uk_same_shape(ctx);
}

static void accumulate(uk_context *ctx) {
  run_along(ctx);
  if (!flag(ctx, "exclusive") && !flag(ctx, "reverse")) uk_accumulate_content(ctx, variant_of(ctx));
}

static void top_k(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "an input", 1, UK_MAX_RANK);
  uk_size k = uk_need_at_least(ctx, "k", uk_single_input(ctx, 1, "a count", size_attribute(ctx, "k", ANY)), 0);
  if (!has_failed(ctx) && !uk_expect_at_most(ctx, k, dim(x, -1)))
    SHAPE_FAULT(ctx, "cannot take the top %s along the last axis of %s", uk_size_text(ctx, k), uk_shape_text(ctx, x));
  uk_type y = uk_with_dim(ctx, x, -1, or_fresh(ctx, k, dim(x, -1)));
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, y);
}

static void nth_element(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size place = integer_input(ctx, 1, "a place");
  if (x.rank > 0 && place >= 0) uk_need_index(ctx, x, x.rank - 1, place);
}

const uk_tf_rule uk_tf_reduction_rules[] = {
    {"EuclideanNorm Mean ReduceJoin", .function = reduce},
    {"All", .function = fold, UK_OP_AND},
    {"Any", .function = fold, UK_OP_OR},
    {"Max", .function = fold, UK_OP_MAX},
    {"Min", .function = fold, UK_OP_MIN},
    {"Prod", .function = fold, UK_OP_MUL},
    {"Sum", .function = fold, UK_OP_ADD},
    {"ArgMax ArgMin", .function = arg_extreme},
    {"Cumprod", .function = accumulate, UK_OP_MUL},
    {"Cumsum", .function = accumulate, UK_OP_ADD},
    {"CumulativeLogsumexp", .function = run_along},
    {"TopK TopKV2", .function = top_k},
    {"NthElement", .pattern = "[N,_] -> N", nth_element},
    {"InTopK InTopKV2", .pattern = "[b,_] [b] -> [b]"},
    {"L2Loss ToBool", .pattern = "-> []"},
    {0},
};
