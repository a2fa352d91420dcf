/* The control flow of TensorFlow 1. A Switch sends a value down one of two ways, and what lies on the other is dead
 * until a Merge. A loop is a cycle from a Merge to a NextIteration, so its graph is tried until the shapes hold. */
#include "formats/tensorflow/shapes/rules.h"

enum { TRIALS = 6, EVERY_PORT = 3 };

/* What the Switches before a node leave of it. */
struct uk_tf_gate {
  uint32_t depth;     /* the undecided ones that it lies behind */
  uint8_t dead_ports; /* a bit for the first port, and one for the others */
  bool is_sure;       /* a Switch of a loop that makes a first pass, which adds no depth */
};

/* By NextIteration, but for the last. */
struct uk_tf_way_back {
  const uk_fact *assumed; /* by its Merge, in this visit */
  const uk_fact *widened; /* by what has come back in trials, or NULL */
  bool makes_a_pass;      /* by LoopCond */
};

void uk_tf_prepare_dataflow(uk_tf_state *state) {
  const uk_model *model = state->diagnosis->model;
  uk_arena *arena = state->diagnosis->arena;
  if (uk_tf_has_name(model, "Switch") || uk_tf_has_name(model, "RefSwitch") || uk_tf_has_name(model, "_SwitchN"))
    state->gates = UK_NEW(arena, struct uk_tf_gate, model->nodes.count);
  if (model->back_edge_count == 0) return;
  state->ways_back = UK_NEW(arena, struct uk_tf_way_back, model->nodes.count);
  state->loops = UK_NEW(arena, uk_tf_loops, model->scopes.count);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (model->nodes.at[n].role == UK_ROLE_NEXT_ITERATION) state->loops[model->nodes.at[n].scope] = UK_TF_SETTLED;
}

bool uk_tf_needs_trial(void *state, uint32_t scope, uint32_t trials_so_far) {
  uk_tf_loops *loops = ((uk_tf_state *)state)->loops;
  if (!loops || loops[scope] == UK_TF_NO_LOOPS || loops[scope] == UK_TF_GIVEN_UP) return false;
  if (trials_so_far > 0 && loops[scope] == UK_TF_SETTLED) return false;
  loops[scope] = trials_so_far < TRIALS ? UK_TF_SETTLED : UK_TF_GIVEN_UP;
  return trials_so_far < TRIALS;
}

/* The gate of the value that a use reads. A control input is dead only if its node is. */
static struct uk_tf_gate gate_of(uk_context *ctx, uk_ref use) {
  uint32_t producer = uk_producer(ctx->model, ctx->model->uses.at[use].definition);
  if (producer == UK_NONE || !state_of(ctx)->gates) return (struct uk_tf_gate){0};
  struct uk_tf_gate gate = state_of(ctx)->gates[producer];
  if (gate.dead_ports == 0 || gate.dead_ports == EVERY_PORT) return gate;
  bool is_dead = ctx->model->uses.at[use].kind != UK_USE_CONTROL &&
                 gate.dead_ports >> (uk_port_read_by(ctx->inference, use) != 0) & 1;
  return (struct uk_tf_gate){.depth = gate.depth, .dead_ports = is_dead ? EVERY_PORT : 0};
}

static struct uk_tf_gate merged_gate(uk_context *ctx) {
  uint32_t depth = 0, live = 0;
  UK_EACH_USE(u, ctx->node) {
    struct uk_tf_gate gate = gate_of(ctx, u);
    if (ctx->model->uses.at[u].kind != UK_USE_DATA || gate.dead_ports) continue;
    depth = UK_MAX(depth, gate.depth);
    live++;
  }
  return (struct uk_tf_gate){.depth = depth - (live > 1 && depth > 0), .dead_ports = live > 0 ? 0 : EVERY_PORT};
}

uk_reach uk_tf_pass_gates(uk_context *ctx) {
  if (!state_of(ctx)->gates) return UK_ALWAYS_RUNS;
  struct uk_tf_gate own = {0};
  bool is_behind_sure = false;
  UK_EACH_USE(u, ctx->node) {
    struct uk_tf_gate gate = gate_of(ctx, u);
    own.depth = UK_MAX(own.depth, gate.depth);
    own.dead_ports |= gate.dead_ports;
    is_behind_sure |= gate.is_sure;
  }
  if (ctx->node->role == UK_ROLE_MERGE) own = merged_gate(ctx);
  if (ctx->node->role == UK_ROLE_EXIT && !is_behind_sure && own.depth > 0) own.depth--;
  state_of(ctx)->gates[ctx->index] = own;
  return own.dead_ports ? UK_NEVER_RUNS : own.depth > 0 ? UK_MAY_RUN : UK_ALWAYS_RUNS;
}

/* The variant is whether it has just the two ways, for false and for true. */
static void switch_ways(uk_context *ctx) {
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_tf_forward(ctx, i, uk_input(ctx, 0));
  struct uk_tf_gate *gate = &state_of(ctx)->gates[ctx->index];
  uk_size condition = variant_of(ctx) ? uk_tf_decided_integer(uk_input(ctx, 1)) : ANY;
  uint32_t decider = uk_producer(ctx->model, uk_input_definition(ctx, 1));
  gate->is_sure = decider != UK_NONE && state_of(ctx)->ways_back && state_of(ctx)->ways_back[decider].makes_a_pass;
  if (uk_size_is_number(condition))
    gate->dead_ports |= condition ? 1 : 2;
  else if (!gate->is_sure)
    gate->depth++;
}

static const uk_fact *carried(uk_context *ctx, const uk_fact *first, uint32_t way_back) {
  uk_tf_state *state = state_of(ctx);
  if (!state->loops || state->loops[ctx->node->scope] == UK_TF_GIVEN_UP) return &uk_unknown_fact;
  struct uk_tf_way_back *back = &state->ways_back[way_back];
  back->assumed = uk_tf_widen(ctx, first, back->widened ? back->widened : first);
  return back->assumed;
}

static void merge(uk_context *ctx) {
  const uk_fact *joined = &uk_absent_fact;
  uint32_t input = 0, way_back = UK_NONE, ways_back = 0;
  UK_EACH_USE(u, ctx->node) {
    const uk_use *use = &ctx->model->uses.at[u];
    if (use->kind == UK_USE_DATA && !gate_of(ctx, u).dead_ports) joined = uk_tf_join(ctx, joined, uk_input(ctx, input));
    if (use->kind == UK_USE_LOOP_BACK) way_back = uk_producer(ctx->model, use->definition), ways_back++;
    input += use->kind != UK_USE_CONTROL;
  }
  if (ways_back <= 1 && !joined->is_absent) uk_tf_forward(ctx, 0, ways_back ? carried(ctx, joined, way_back) : joined);
}

/* The first trial has the values that the loop starts with. A function's differ from call to call. */
static void loop_condition(uk_context *ctx) {
  if (state_of(ctx)->ways_back && ctx->model->scopes.at[ctx->node->scope].kind == UK_SCOPE_MAIN &&
      uk_tf_decided_integer(uk_input(ctx, 0)) == 1)
    state_of(ctx)->ways_back[ctx->index].makes_a_pass = true;
}

static void pass_on(uk_context *ctx) { uk_tf_forward(ctx, 0, uk_input(ctx, 0)); }

static void next_iteration(uk_context *ctx) {
  uk_tf_state *state = state_of(ctx);
  pass_on(ctx);
  struct uk_tf_way_back *back = state->ways_back ? &state->ways_back[ctx->index] : NULL;
  if (!back || !back->assumed || state->loops[ctx->node->scope] == UK_TF_GIVEN_UP) return;
  const uk_fact *both = uk_tf_widen(ctx, back->assumed, uk_input(ctx, 0));
  if (both == back->assumed) return;
  back->widened = both;
  state->loops[ctx->node->scope] = UK_TF_UNSETTLED;
}

const uk_tf_rule uk_tf_dataflow_rules[] = {
    {"RefSwitch Switch", .pattern = "_ ()", switch_ways, true},
    {"_SwitchN", .function = switch_ways, false},
    {"Merge RefMerge _XlaMerge", .pattern = "-> _ []", merge},
    {"Enter Exit RefEnter RefExit", .function = pass_on},
    {"NextIteration RefNextIteration", .function = next_iteration},
    {"LoopCond", .pattern = "() -> []", loop_condition},
    {0},
};
