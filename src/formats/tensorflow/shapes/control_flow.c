/* Operators that run functions: calls, branches and loops. */
#include "formats/tensorflow/shapes/rules.h"

enum { TRIALS = 4 };

/* A function, and what it is given. */
typedef struct call {
  uint32_t function; /* UK_NONE if it cannot be followed */
  uk_facts inputs;
} call;

/* The inputs from `first` on are the arguments. A call whose types differ from its function's has been reported, and a
 * function with attributes of its own may have other types at each call. */
static call call_of(uk_context *ctx, uint32_t function, uint32_t first) {
  const uk_tf_operator *definition =
      function == UK_NONE ? NULL : uk_tf_known_function(state_of(ctx), function)->definition;
  if (!definition || uk_tf_is_generic(definition) || definition->inputs.count + first != ctx->input_count)
    return (call){.function = UK_NONE};
  uk_facts inputs = {UK_NEW(ctx->scratch, const uk_fact *, definition->inputs.count), definition->inputs.count};
  for (uint32_t i = 0; i < inputs.count; i++) {
    uk_element element = definition->inputs.at[i].element;
    inputs.at[i] = uk_input(ctx, first + i);
    if (inputs.at[i]->type.element != element)
      inputs.at[i] = uk_keep_fact(ctx->inference, &(uk_fact){.type = {.kind = UK_TENSOR, .element = (uint8_t)element}});
  }
  return (call){function, inputs};
}

static call call_in(uk_context *ctx, const char *attribute, uint32_t position, uint32_t first) {
  const uk_attribute *functions = uk_attribute_named(ctx, attribute);
  if (!functions || functions->kind != UK_ATTRIBUTE_FUNCTION || !functions->strings || position >= functions->count)
    return (call){.function = UK_NONE};
  uk_name name = uk_names_find(&ctx->model->names, functions->strings[position]);
  return call_of(ctx, uk_find_function(ctx->model, ctx->node->scope, name, 0, 0), first);
}

static uk_facts follow(uk_context *ctx, call self, uk_reach reach) {
  return self.function == UK_NONE ? (uk_facts){0} : uk_infer_function(ctx, self.function, self.inputs, reach);
}

static void set_outputs(uk_context *ctx, uk_facts results) {
  for (uint32_t i = 0; i < ctx->output_count; i++) {
    if (results.count == ctx->output_count) uk_tf_forward(ctx, i, results.at[i]);
    uk_tf_trust_shape(ctx, i, uk_tf_stated_shape(ctx, "output_shapes", i));
  }
}

void uk_tf_follow_call(uk_context *ctx, uint32_t function) {
  if (!uk_tf_may_expand(ctx)) set_outputs(ctx, follow(ctx, call_of(ctx, function, 0), UK_ALWAYS_RUNS));
}

static void partitioned_call(uk_context *ctx) {
  set_outputs(ctx, follow(ctx, call_in(ctx, "f", 0, 0), UK_ALWAYS_RUNS));
}

/* Follows one branch, and joins its results to those of the others that may be taken. */
static void take_branch(uk_context *ctx, call branch, uk_reach reach, uk_facts joined) {
  uk_facts results = follow(ctx, branch, reach);
  for (uint32_t i = 0; i < joined.count && reach != UK_NEVER_RUNS; i++) {
    const uk_fact *result = results.count == joined.count ? results.at[i] : &uk_unknown_fact;
    joined.at[i] = joined.at[i] ? uk_tf_join(ctx, joined.at[i], result) : result;
  }
}

static uk_reach reach_of(uk_size chosen, uint32_t branch) {
  return chosen == ANY ? UK_MAY_RUN : chosen == branch ? UK_ALWAYS_RUNS : UK_NEVER_RUNS;
}

static uk_facts no_results(uk_context *ctx) {
  return (uk_facts){UK_NEW(ctx->scratch, const uk_fact *, ctx->output_count), ctx->output_count};
}

static void if_else(uk_context *ctx) {
  uk_size condition = uk_tf_decided_integer(uk_input(ctx, 0)),
          chosen = uk_size_is_number(condition) ? condition != 0 : ANY;
  uk_facts joined = no_results(ctx);
  take_branch(ctx, call_in(ctx, "then_branch", 0, 1), reach_of(chosen, true), joined);
  take_branch(ctx, call_in(ctx, "else_branch", 0, 1), reach_of(chosen, false), joined);
  set_outputs(ctx, joined);
}

/* An index that is out of range takes the last branch. */
static void switch_case(uk_context *ctx) {
  const uk_attribute *branches = uk_attribute_named(ctx, "branches");
  if (!branches || !branches->strings) return;
  uk_size index = uk_tf_decided_integer(uk_input(ctx, 0));
  uk_size chosen = !uk_size_is_number(index)               ? ANY
                   : index >= 0 && index < branches->count ? index
                                                           : branches->count - 1;
  uk_facts joined = no_results(ctx);
  for (uint32_t i = 0; i < branches->count && uk_tf_spend(state_of(ctx), ctx->input_count + ctx->output_count); i++) {
    take_branch(ctx, call_in(ctx, "branches", i, 1), reach_of(chosen, i), joined);
    if (i + 1 == branches->count) set_outputs(ctx, joined);
  }
}

static uk_reach first_pass(uk_context *ctx, call condition) {
  uk_facts results = {0};
  if (condition.function == UK_NONE || !uk_try_function(ctx, condition.function, condition.inputs, &results) ||
      results.count != 1)
    return UK_MAY_RUN;
  uk_size goes_on = uk_tf_decided_integer(results.at[0]);
  return !uk_size_is_number(goes_on) ? UK_MAY_RUN : goes_on ? UK_ALWAYS_RUNS : UK_NEVER_RUNS;
}

/* Tries the body until its inputs hold for every pass. Returns whether they do. */
static bool settle(uk_context *ctx, call body) {
  const uk_fact **carried = body.inputs.at;
  for (uint32_t i = 0; i < body.inputs.count; i++) carried[i] = uk_tf_widen(ctx, carried[i], carried[i]);
  bool is_stable = false;
  uk_facts results = {0};
  for (int trial = 0; trial < TRIALS && !is_stable; trial++) {
    if (!uk_try_function(ctx, body.function, body.inputs, &results) || results.count != body.inputs.count) return false;
    is_stable = true;
    for (uint32_t i = 0; i < body.inputs.count; i++) {
      const uk_fact *both = uk_tf_widen(ctx, carried[i], results.at[i]);
      is_stable &= both == carried[i];
      carried[i] = both;
    }
  }
  return is_stable;
}

static void while_loop(uk_context *ctx) {
  call condition = call_in(ctx, "cond", 0, 0), body = call_in(ctx, "body", 0, 0);
  uk_reach reach = first_pass(ctx, condition);
  if (body.function == UK_NONE || !settle(ctx, body)) {
    set_outputs(ctx, (uk_facts){0});
    return;
  }
  /* Within an outer loop's trial there is nothing to report, and a further visit would double at each level. */
  if (!ctx->is_trial) {
    for (uint32_t i = 0; i < condition.inputs.count; i++)
      if (condition.inputs.at[i]->type.element == body.inputs.at[i]->type.element)
        condition.inputs.at[i] = body.inputs.at[i];
    (void)follow(ctx, condition, UK_ALWAYS_RUNS);
    (void)follow(ctx, body, reach);
  }
  set_outputs(ctx, body.inputs);
}

static void as_declared(uk_context *ctx) { set_outputs(ctx, (uk_facts){0}); }

const uk_tf_rule uk_tf_control_flow_rules[] = {
    {"PartitionedCall StatefulPartitionedCall", .function = partitioned_call},
    {"If StatelessIf _If", .function = if_else},
    {"Case StatelessCase", .function = switch_case},
    {"StatelessWhile While _While", .function = while_loop},
    {"IteratorGetNext IteratorGetNextSync OptionalGetValue", .function = as_declared},
    {0},
};
