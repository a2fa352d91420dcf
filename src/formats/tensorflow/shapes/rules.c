/* Finding an operator's rule, and what the families share. */
#include "formats/tensorflow/shapes/rules.h"

const uk_tf_rule *const uk_tf_families[] = {uk_tf_elementwise_rules,
                                            uk_tf_generator_rules,
                                            uk_tf_reshaping_rules,
                                            uk_tf_slicing_rules,
                                            uk_tf_convolution_rules,
                                            uk_tf_matrix_rules,
                                            uk_tf_network_rules,
                                            uk_tf_reduction_rules,
                                            uk_tf_indexing_rules,
                                            uk_tf_variable_rules,
                                            uk_tf_control_flow_rules,
                                            uk_tf_dataflow_rules,
                                            uk_tf_list_rules,
                                            uk_tf_image_rules,
                                            uk_tf_signal_rules,
                                            uk_tf_text_rules,
                                            NULL};

const uk_tf_rule *uk_tf_find_rule(uk_bytes op) {
  for (const uk_tf_rule *const *family = uk_tf_families; *family; family++)
    for (const uk_tf_rule *rule = *family; rule->operators; rule++)
      if (uk_bytes_among(op, rule->operators)) return rule;
  return NULL;
}

void uk_tf_apply_rule(uk_context *ctx, const uk_tf_known *known) {
  const uk_tf_rule *rule = known->rule;
  if (!rule || has_failed(ctx) || ctx->has_open_reference || uk_tf_may_expand(ctx)) return;
  state_of(ctx)->rule = rule;
  if (rule->pattern) uk_apply_pattern(ctx, rule->pattern, known->roles);
  if (rule->function) rule->function(ctx);
}

uk_type uk_tf_stated_shape(uk_context *ctx, const char *name, uint32_t position) {
  const uk_attribute *stated = uk_attribute_named(ctx, name);
  bool is_there = stated && stated->kind == UK_ATTRIBUTE_SHAPE && stated->types && position < stated->count;
  return is_there ? shape_of(stated->types[position]) : UNRANKED;
}

void uk_tf_forward(uk_context *ctx, uint32_t output, const uk_fact *fact) {
  uk_fact *result = uk_output_fact(ctx, output);
  uk_element element = result->type.element;
  if (!uk_type_is_tensor(fact->type) || (element && fact->type.element && element != fact->type.element)) return;
  *result = *fact;
  if (element) result->type.element = (uint8_t)element;
}

void uk_tf_trust_shape(uk_context *ctx, uint32_t output, uk_type declared) {
  uk_fact *fact = uk_output_fact(ctx, output);
  if (fact->type.has_rank || fact->is_poisoned || !declared.has_rank || !uk_assume(ctx->inference, UK_TRUE_SHAPES))
    return;
  uk_set_shape(ctx, output, declared);
  fact->is_declared = fact->is_assumed = true;
}

uk_size uk_tf_decided_integer(const uk_fact *fact) {
  return fact->integers && has_rank(fact->type, 0) && !fact->divisor && !fact->is_assumed ? fact->integers[0] : ANY;
}

const uk_fact *uk_tf_keep_shape(uk_context *ctx, uk_type shape) {
  shape.element = UK_NO_ELEMENT;
  return uk_keep_fact(ctx->inference, &(uk_fact){.type = shape});
}

void uk_tf_hold_shape(uk_context *ctx, uint32_t output, uk_type shape) {
  const uk_fact **part = UK_NEW(ctx->scratch, const uk_fact *, 1);
  *part = uk_tf_keep_shape(ctx, shape);
  uk_output_fact(ctx, output)->parts = part;
  uk_output_fact(ctx, output)->part_count = 1;
}

const uk_fact *uk_tf_join(uk_context *ctx, const uk_fact *a, const uk_fact *b) {
  if (a == b || b->is_absent) return a;
  if (a->is_absent) return b;
  uk_fact joined = uk_join_facts(ctx->scratch, a, b);
  joined.part_count = a->part_count == b->part_count ? a->part_count : 0;
  const uk_fact **parts = UK_NEW(ctx->scratch, const uk_fact *, joined.part_count);
  for (uint32_t i = 0; i < joined.part_count; i++) parts[i] = uk_tf_join(ctx, a->parts[i], b->parts[i]);
  joined.parts = parts;
  return uk_keep_fact(ctx->inference, &joined);
}

const uk_fact *uk_tf_widen(uk_context *ctx, const uk_fact *before, const uk_fact *after) {
  /* A pass that fails has no next one, and the fault is reported for the shapes that it met. */
  uk_fact both = *(after->is_poisoned ? before : uk_tf_join(ctx, before, after));
  if (both.type.element != before->type.element) both.type = uk_without_shape(ctx->scratch, before->type);
  both.is_stored = both.is_declared = false;
  both.is_computed = true;
  return uk_keep_fact(ctx->inference, &both);
}
