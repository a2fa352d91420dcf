/* Visits each node after those that it reads, and keeps what the format's rules make of it. */
#include "infer/inference.h"
#include "infer/memos.h"

enum {
  POLL_INTERVAL = 4096,
  /* Loops and functions are visited again and again, up to this much work for each of the model's nodes, inputs and
   * values, and this much besides. */
  REVISITS = 8,
  SPARE_WORK = 2000000
};

static void read_inputs(uk_context *context) {
  const uk_inference *self = context->inference;
  const uk_fact **inputs = UK_NEW(context->scratch, const uk_fact *, context->node->input_count);
  UK_EACH_USE(u, context->node) {
    if (self->model->uses.at[u].kind == UK_USE_CONTROL) continue;
    const uk_fact *fact = uk_fact_read_by(self, u);
    inputs[context->input_count++] = fact;
    context->has_assumed_input |= fact->is_assumed;
  }
  context->inputs = inputs;
}

static void read_attributes(uk_context *context) {
  const uk_frame *frame = context->frame;
  uk_attributes all = uk_node_attributes(context->scratch, context->model, context->index);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < all.count; i++) {
    uk_attribute attribute = all.at[i];
    if (attribute.reference && frame->caller != UK_NONE) {
      uint32_t given = frame->arguments.count;
      while (given > 0 && frame->arguments.at[given - 1].name != attribute.reference) given--;
      context->inference->work += frame->arguments.count - given;
      if (given == 0 && !context->inference->ops->keeps_open_references) continue;
      if (given > 0) attribute = frame->arguments.at[given - 1];
      attribute.name = all.at[i].name;
    }
    context->inference->work += attribute.count / 16;
    context->has_open_reference |= attribute.reference != 0;
    all.at[kept++] = attribute;
  }
  all.count = kept;
  context->attributes = all;
}

uint32_t uk_first_subgraph(const uk_inference *self, uint32_t node) {
  uint32_t low = 0, high = self->subgraphs.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (self->subgraphs.at[middle].key < node)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void enter_other_subgraphs(uk_context *context) {
  const uk_inference *self = context->inference;
  const uk_pairs *all = &self->subgraphs;
  for (uint32_t i = uk_first_subgraph(self, context->index); i < all->count && all->at[i].key == context->index; i++)
    if (!self->scopes[all->at[i].item].is_visited)
      (void)uk_infer_subgraph(context, all->at[i].item, (uk_facts){0}, UK_MAY_RUN);
}

/* The marks that a node's outputs take from its inputs. */
static uk_fact inherited_marks(const uk_context *context) {
  uk_fact marks = {.is_assumed = context->has_assumed_input,
                   .is_computed = context->node->domain != 0 || context->is_beyond_plain};
  for (uint32_t i = 0; i < context->input_count; i++) {
    const uk_fact *input = context->inputs[i];
    marks.follows_declared_element |= input->follows_declared_element;
    marks.is_poisoned |= input->is_poisoned;
    marks.is_computed |= input->is_computed || ((input->integers || input->floats) && !input->is_stored);
  }
  return marks;
}

static bool is_fully_known(uk_type type) {
  if (!uk_type_is_complete(type) || !type.has_rank) return false;
  for (uint32_t i = 0; i < type.rank; i++)
    if (!uk_size_is_known(type.dims[i])) return false;
  return true;
}

/* Whether an output has a number that only arithmetic on symbols gives, as the last row of [seq,8] has. */
static bool has_derived_number(const uk_context *context, uk_type output) {
  enum { LOOKED_AT = 8 }; /* inputs, and dimensions of each */
  bool has_symbol = false;
  uint32_t derived = 0;
  for (uint32_t o = 0; o < UK_MIN(output.rank, LOOKED_AT); o++)
    derived |= (uint32_t)uk_size_is_number(output.dims[o]) << o;
  for (uint32_t i = 0; i < UK_MIN(context->input_count, LOOKED_AT); i++) {
    uk_type input = context->inputs[i]->type;
    for (uint32_t d = 0; input.has_rank && d < UK_MIN(input.rank, LOOKED_AT); d++) {
      has_symbol |= !uk_size_is_number(input.dims[d]);
      for (uint32_t o = 0; o < UK_MIN(output.rank, LOOKED_AT); o++)
        derived &= ~((uint32_t)(output.dims[o] == input.dims[d]) << o);
    }
  }
  return has_symbol && derived;
}

static void settle_output(const uk_context *context, uk_fact *fact, const uk_fact *marks) {
  if (context->is_faulty)
    *fact = uk_poisoned_fact;
  else if (context->has_bad_shape || context->has_open_reference)
    *fact = (uk_fact){.type = uk_without_shape(context->scratch, fact->type), .is_poisoned = context->has_bad_shape};
  fact->is_stored &= context->node->role == UK_ROLE_CONSTANT;
  fact->is_absent = fact->is_declared = false;
  fact->is_computed |= marks->is_computed;
  if (!fact->is_computed && fact->type.has_rank && context->input_count > 0 &&
      fact->type.dims != context->inputs[0]->type.dims)
    fact->is_computed = !fact->integers && has_derived_number(context, fact->type);
  fact->is_assumed |= marks->is_assumed;
  fact->follows_declared_element |= marks->follows_declared_element;
  fact->is_poisoned |= marks->is_poisoned && !context->is_unknown_operator && !is_fully_known(fact->type);
  if (!fact->type.has_rank || fact->is_assumed || context->reach != UK_ALWAYS_RUNS || context->is_trial) return;
  for (uint32_t i = 0; i < fact->type.rank; i++)
    if (uk_size_kind_of(fact->type.dims[i]) == UK_SIZE_IS_EXPRESSION)
      uk_learn_bound(context->sizes, fact->type.dims[i], 0);
}

/* A node that stands for an input of the model gives what is fed to it. */
static void feed_placeholder(uk_context *context) {
  uk_ref definition = context->node->first_output;
  if (context->output_count == 0 || context->frame->scope != 0 || context->is_faulty) return;
  if (context->node->role == UK_ROLE_PLACEHOLDER || uk_is_fed(context->inference, definition))
    context->outputs[0] = uk_fed_fact(context->inference, context->frame, definition, context->outputs[0].type);
}

static void keep_outputs(uk_context *context, uk_memo *memo) {
  uk_inference *self = context->inference;
  if (context->node->output_count == 0) return;
  uk_fact marks = inherited_marks(context);
  uk_set_value_count(self, context->node, context->output_count);
  for (uint32_t i = 0; i < context->output_count; i++) {
    uk_fact *fact = &context->outputs[i];
    settle_output(context, fact, &marks);
    bool is_like_input = context->input_count > 0 && uk_same_fact(fact, context->inputs[0]);
    const uk_fact *kept = is_like_input ? context->inputs[0] : uk_keep_fact(self, fact);
    if (memo && memo->holds) memo->outputs[i] = kept;
    uk_define_value(self, context->frame, context->node, i, kept);
  }
}

/* Changes whenever a visit does more than work out its outputs from its inputs. */
static uint64_t side_effects(const uk_inference *self) {
  return self->exceptions + self->sizes->fresh_count + self->visits + self->skipped_calls;
}

static inline uk_context context_of(uk_inference *self, uk_frame *frame, uint32_t index) {
  const uk_node *node = &self->model->nodes.at[index];
  if (node->domain != frame->domain) {
    frame->domain = node->domain;
    frame->opset = uk_opset_version(self->model, frame->scope, node->domain);
  }
  uk_context context = {.inference = self,
                        .diagnosis = self->diagnosis,
                        .model = self->model,
                        .sizes = self->sizes,
                        .scratch = frame->scratch,
                        .state = self->state,
                        .index = index,
                        .node = node,
                        .opset = frame->opset,
                        .reach = frame->reach,
                        .is_first_visit = frame->is_first_visit,
                        .is_trial = frame->is_trial,
                        .frame = frame};
  read_inputs(&context);
  if (node->has_attributes) read_attributes(&context);
  uk_set_port_count(&context, node->output_count);
  return context;
}

uk_context uk_replay_node(uk_inference *self, uk_frame frame, uint32_t index, const uk_fact *const *inputs) {
  frame.is_trial = true;
  frame.is_first_visit = false;
  frame.scope = self->model->nodes.at[index].scope;
  frame.domain = UK_NONE;
  uk_context context = context_of(self, &frame, index);
  context.inputs = inputs;
  self->ops->node(&context);
  context.frame = NULL;
  return context;
}

static void infer_node(uk_inference *self, uk_frame *frame, uint32_t index, uk_memo *memo) {
  const uk_node *node = &self->model->nodes.at[index];
  uint64_t before = side_effects(self);
  uk_context context = context_of(self, frame, index);
  uk_input_hook *hook = self->diagnosis->settings.input_hook;
  if (hook) hook->call(hook, &context);
  self->ops->node(&context);
  feed_placeholder(&context);
  if (node->owns_graphs && !frame->is_trial) enter_other_subgraphs(&context);
  if (memo)
    memo->holds =
        side_effects(self) == before && context.output_count == node->output_count && node->role != UK_ROLE_PLACEHOLDER;
  keep_outputs(&context, memo);
  self->work += 1 + (uint64_t)node->input_count + context.output_count + context.attributes.count;
  uk_arena_clear(frame->scratch);
}

static void visit(uk_inference *self, uk_frame *frame, uint32_t index) {
  const uk_node *node = &self->model->nodes.at[index];
  UK_FETCH_AHEAD(self->model->nodes, index);
  bool may_repeat = frame->scope == 0 && self->ops->attribute_tag && !self->diagnosis->settings.input_hook;
  if (may_repeat && self->ops->may_repeat) may_repeat = self->ops->may_repeat(self->state, index);
  uk_memo *memo = may_repeat ? uk_find_memo(self, node) : NULL;
  if (!memo || !memo->holds) {
    infer_node(self, frame, index, memo);
    return;
  }
  for (uint32_t i = 0; i < node->output_count; i++) uk_define_value(self, frame, node, i, memo->outputs[i]);
  if (self->declarations) uk_arena_clear(frame->scratch);
}

static void walk_once(uk_inference *self, uk_frame *frame, uk_facts inputs) {
  const uk_scope *scope = &self->model->scopes.at[frame->scope];
  uk_scope_state *state = &self->scopes[frame->scope];
  if (self->scratch.count == frame->depth) UK_PUSH(self->arena, self->scratch, uk_arena_new(self->arena->job));
  frame->scratch = self->scratch.at[frame->depth];
  frame->is_first_visit = !frame->is_trial && !state->is_visited;
  frame->domain = UK_NONE;
  if (!state->is_prepared && scope->order != UK_IN_ORDER)
    state->order = uk_visiting_order(self->arena, self->model, frame->scope);
  if (state->is_prepared && state->order) { /* a cycle must not read the last visit's facts */
    UK_EACH_NODE(n, scope) UK_EACH_OUTPUT(o, &self->model->nodes.at[n]) self->facts.at[o] = NULL;
  }
  uk_define_values(self, frame, inputs);
  self->work += 1 + (uint64_t)scope->value_count;
  state->is_prepared = state->is_running = true;
  state->is_visited |= !frame->is_trial;
  for (uint32_t i = 0; i < scope->node_count; i++) {
    if (++self->visits % POLL_INTERVAL == 0) uk_source_poll(&self->model->source);
    if (state->order) uk_fetch_ahead(self, scope, state->order + i, scope->node_count - i);
    visit(self, frame, scope->first_node + (state->order ? state->order[i] : i));
  }
  state->is_running = false;
}

void uk_walk_scope(uk_inference *self, uk_frame *frame, uk_facts inputs) {
  for (uint32_t trials = 0; self->ops->needs_trial && self->ops->needs_trial(self->state, frame->scope, trials);
       trials++) {
    uk_frame trial = *frame;
    trial.is_trial = true;
    walk_once(self, &trial, inputs);
  }
  walk_once(self, frame, inputs);
}

static void walk_remaining(uk_inference *self, uint32_t scope) {
  if (self->scopes[scope].is_visited || self->model->scopes.at[scope].kind == UK_SCOPE_SUBGRAPH) return;
  uk_reach reach = self->model->scopes.at[scope].kind == UK_SCOPE_MAIN ? UK_ALWAYS_RUNS
                   : self->diagnosis->scopes[scope].is_uncalled        ? UK_NEVER_CALLED
                                                                       : UK_MAY_RUN;
  uk_walk_scope(self, &(uk_frame){.scope = scope, .caller = UK_NONE, .reach = reach}, (uk_facts){0});
}

void uk_walk_model(uk_inference *self) {
  const uk_model *model = self->model;
  size_t slots = (size_t)model->outputs.count + model->values.count;
  self->allowance = REVISITS * ((uint64_t)slots + model->nodes.count + model->uses.count) + SPARE_WORK;
  self->facts.at = UK_NEW(self->arena, const uk_fact *, slots);
  self->facts.count = self->facts.capacity = (uint32_t)slots;
  for (uint32_t s = 0; s < model->scopes.count; s++)
    if (model->scopes.at[s].owner != UK_NONE)
      UK_PUSH(self->arena, self->subgraphs, (uk_pair){model->scopes.at[s].owner, s});
  uk_pairs_sort(&self->subgraphs);
  for (uint32_t v = 0; v < model->values.count && model->scopes.count > 1; v++) {
    self->scopes[model->values.at[v].scope].input_count += model->values.at[v].kind == UK_VALUE_INPUT;
    self->scopes[model->values.at[v].scope].output_count += model->values.at[v].kind == UK_VALUE_OUTPUT;
  }
  if (self->ops->checks_declarations) uk_index_declarations(self);

  for (uint32_t s = 0; s < model->scopes.count; s++)
    if (model->scopes.at[s].kind != UK_SCOPE_FUNCTION) walk_remaining(self, s);
  for (uint32_t s = 0; s < model->scopes.count; s++) walk_remaining(self, s);

  uk_settle_calls(self);
  for (uint32_t i = 0; i < self->scratch.count; i++) uk_arena_free(self->scratch.at[i]);
}
