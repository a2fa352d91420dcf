/* The content of what is computed for each element. */
#include "infer/operations/operations.h"

void uk_unary(uk_context *ctx, uk_operation operation) {
  uk_same_shape(ctx);
  if (!has_content(uk_input(ctx, 0))) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = uk_scalar_unary(ctx, operation, input_element(ctx, 0), uk_scalar_at(uk_input(ctx, 0), i));
  uk_set_content(ctx, 0, content);
}

void uk_cast(uk_context *ctx) {
  uk_same_shape(ctx);
  uk_set_indices(ctx, uk_input(ctx, 0)->indices);
  if (!has_content(uk_input(ctx, 0))) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++)
    content.at[i] = uk_scalar_cast(ctx, uk_output_fact(ctx, 0)->type.element, uk_scalar_at(uk_input(ctx, 0), i));
  uk_set_content(ctx, 0, content);
}

/* Broadcasting puts the first elements together, and the last ones. */
static void combine_ends(uk_context *ctx, uk_operation operation) {
  if (ctx->input_count != 2 || !uk_element_is_integer(input_element(ctx, 0))) return;
  uk_indices a = uk_indices_of(uk_input(ctx, 0)), b = uk_indices_of(uk_input(ctx, 1));
  if (!a.has_ends || !b.has_ends || operation > UK_OP_MAX) return;
  uk_set_indices(
      ctx, (uk_indices){.first = uk_scalar_binary(ctx, operation, UK_INT64, whole(a.first), whole(b.first)).numerator,
                        .last = uk_scalar_binary(ctx, operation, UK_INT64, whole(a.last), whole(b.last)).numerator,
                        .has_ends = true});
}

static void combine_elements(uk_context *ctx, uk_operation operation) {
  for (uint32_t i = 0; i < ctx->input_count; i++)
    if (!has_content(uk_input(ctx, i)) && operation != UK_OP_AND && operation != UK_OP_OR) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  uk_type shape = uk_output_fact(ctx, 0)->type;
  uk_element element = input_element(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) {
    content.at[i] = uk_broadcast_at(uk_input(ctx, 0), shape, i);
    for (uint32_t input = 1; input < ctx->input_count; input++)
      content.at[i] =
          uk_scalar_binary(ctx, operation, element, content.at[i], uk_broadcast_at(uk_input(ctx, input), shape, i));
  }
  uk_set_content(ctx, 0, content);
}

void uk_combine_content(uk_context *ctx, uk_operation operation) {
  combine_elements(ctx, operation);
  if (!has_content(uk_output_fact(ctx, 0))) combine_ends(ctx, operation);
}

void uk_select_content(uk_context *ctx) {
  if (!has_content(uk_input(ctx, 1)) && !has_content(uk_input(ctx, 2))) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  uk_type shape = uk_output_fact(ctx, 0)->type;
  for (uint32_t i = 0; i < content.count; i++) {
    uk_size condition = uk_broadcast_at(uk_input(ctx, 0), shape, i).numerator;
    uk_scalar_value a = uk_broadcast_at(uk_input(ctx, 1), shape, i), b = uk_broadcast_at(uk_input(ctx, 2), shape, i);
    if (condition >= 0)
      content.at[i] = condition ? a : b;
    else if (uk_size_is_known(a.numerator) && a.numerator == b.numerator && a.denominator == b.denominator)
      content.at[i] = a;
  }
  uk_set_content(ctx, 0, content);
}

void uk_clip_content(uk_context *ctx) {
  if (!has_content(uk_input(ctx, 0))) return;
  uk_scalar_values content = uk_new_content(ctx, 0);
  for (uint32_t i = 0; i < content.count; i++) {
    content.at[i] = uk_scalar_at(uk_input(ctx, 0), i);
    for (uint32_t bound = 1; bound <= 2; bound++)
      if (uk_has_input(ctx, bound))
        content.at[i] = uk_scalar_binary(ctx, bound == 1 ? UK_OP_MAX : UK_OP_MIN, input_element(ctx, 0), content.at[i],
                                         uk_scalar_at(uk_input(ctx, bound), 0));
  }
  uk_set_content(ctx, 0, content);
}

void uk_broadcast_content(uk_context *ctx, const uk_fact *fact) {
  uk_scalar_values content = has_content(fact) ? uk_new_content(ctx, 0) : (uk_scalar_values){0};
  for (uint32_t i = 0; i < content.count; i++) content.at[i] = uk_broadcast_at(fact, uk_output_fact(ctx, 0)->type, i);
  uk_set_content(ctx, 0, content);
  uk_set_indices(ctx, uk_indices_of(fact));
}
