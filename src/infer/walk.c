/* Visits each node after those that it reads, and keeps what the format's rules make of it. */
#include "infer/inference.h"
#include "infer/precedents.h"

enum {
  POLL_INTERVAL = 4096,
  /* Loops and functions are visited again and again, up to this much work for each of the model's nodes, inputs and
   * values, and this much besides. */
  REVISITS = 8,
  SPARE_WORK = 2000000
};

/* A name with two different definitions may mean either. */
static bool is_contested(const uk_inference *self, uk_ref definition) {
  const uk_ids *contested = &self->diagnosis->contested;
  uint32_t low = 0, high = contested->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (contested->at[middle] == definition) return true;
    if (contested->at[middle] < definition)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

void uk_set_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, const uk_fact *fact) {
  size_t slot = uk_slot(self, definition);
  if (is_contested(self, definition)) fact = &uk_poisoned_fact;
  self->facts[slot] = fact;
  if (frame->caller == UK_NONE || frame->is_trial || self->joined[slot] == fact) return;
  if (self->joined[slot]) {
    uk_fact both = uk_join_facts(frame->scratch, self->joined[slot], fact);
    fact = uk_keep_fact(self, &both);
  }
  self->joined[slot] = fact;
}

static void read_inputs(uk_context *context) {
  const uk_inference *self = context->inference;
  const uk_fact **inputs = UK_NEW(context->scratch, const uk_fact *, context->node->input_count);
  UK_EACH_USE(u, context->node) {
    const uk_use *use = &self->model->uses.at[u];
    if (use->kind == UK_USE_CONTROL) continue;
    const uk_fact *fact = uk_fact_of_named_use(self, use);
    if (!self->model->format->names_values)
      fact = use->definition != UK_NONE && self->facts[uk_slot(self, use->definition)] ? uk_fact_of_use(self, u)
                                                                                       : &uk_unknown_fact;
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
      if (given == 0) continue;
      attribute = frame->arguments.at[given - 1];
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
  uk_fact marks = {.is_computed = context->node->domain != 0};
  for (uint32_t i = 0; i < context->input_count; i++) {
    const uk_fact *input = context->inputs[i];
    marks.is_assumed |= input->is_assumed;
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
  fact->is_poisoned |= marks->is_poisoned && !context->is_unknown_operator && !is_fully_known(fact->type);
  if (!fact->type.has_rank || fact->is_assumed || context->reach != UK_ALWAYS_RUNS || context->is_trial) return;
  for (uint32_t i = 0; i < fact->type.rank; i++)
    if (uk_size_kind_of(fact->type.dims[i]) == UK_SIZE_IS_EXPRESSION)
      uk_note_dimension(context->sizes, fact->type.dims[i]);
}

/* `fact` has been kept. */
static void define_output(uk_inference *self, const uk_frame *frame, uk_ref definition, const uk_fact *fact) {
  if (self->declarations && self->declarations[definition]) {
    uk_fact declared = *fact;
    uk_apply_declaration(self, frame, definition, &declared);
    if (!uk_same_fact(&declared, fact)) fact = uk_keep_fact(self, &declared);
  }
  uk_set_fact(self, frame, definition, fact);
}

static void keep_outputs(uk_context *context, uk_precedent *precedent) {
  uk_inference *self = context->inference;
  uk_fact marks = inherited_marks(context);
  for (uint32_t i = 0; i < context->output_count; i++) {
    uk_fact *fact = &context->outputs[i];
    settle_output(context, fact, &marks);
    bool is_like_input = context->input_count > 0 && uk_same_fact(fact, context->inputs[0]);
    const uk_fact *kept = is_like_input ? context->inputs[0] : uk_keep_fact(self, fact);
    if (precedent) precedent->outputs[i] = kept;
    define_output(self, context->frame, context->node->first_output + i, kept);
  }
}

static void keep_ports(uk_context *context) {
  uk_inference *self = context->inference;
  uk_ref definition = context->node->first_output;
  if (context->node->output_count == 0) return;
  if (context->output_count > 0 && uk_is_fed(self, definition))
    context->outputs[0] = uk_fed_fact(self, context->scratch, definition, context->outputs[0].type);
  const uk_fact **ports = UK_NEW(context->scratch, const uk_fact *, context->output_count);
  for (uint32_t i = 0; i < context->output_count; i++)
    ports[i] = context->is_faulty ? &uk_poisoned_fact : &context->outputs[i];
  uk_fact all = {.parts = ports, .part_count = context->output_count};
  const uk_fact *last = self->last_ports; /* most nodes have one port, of the type that the node before gave */
  if (!last || last->part_count != 1 || all.part_count != 1 || !uk_same_fact(*last->parts, *ports))
    self->last_ports = uk_keep_fact(self, &all);
  uk_set_fact(self, context->frame, definition, self->last_ports);
}

/* Changes whenever a visit does more than work out its outputs from its inputs. */
static uint64_t side_effects(const uk_inference *self) {
  return self->exceptions + self->sizes->fresh_count + self->visits + self->skipped_calls;
}

static void infer_node(uk_inference *self, uk_frame *frame, uint32_t index, uk_precedent *precedent) {
  const uk_node *node = &self->model->nodes.at[index];
  uint64_t before = side_effects(self);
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
  bool names_values = self->model->format->names_values;
  read_inputs(&context);
  if (node->has_attributes && names_values) read_attributes(&context);
  if (names_values) uk_set_port_count(&context, node->output_count);
  self->ops->node(&context);
  if (node->owns_graphs && !frame->is_trial) enter_other_subgraphs(&context);
  if (precedent) precedent->holds = side_effects(self) == before;
  if (names_values)
    keep_outputs(&context, precedent);
  else
    keep_ports(&context);
  self->work += 1 + (uint64_t)node->input_count + context.output_count + context.attributes.count;
  uk_arena_clear(frame->scratch);
}

static void visit(uk_inference *self, uk_frame *frame, uint32_t index) {
  const uk_node *node = &self->model->nodes.at[index];
  UK_FETCH_AHEAD(self->model->nodes, index);
  uk_precedent *precedent = frame->scope == 0 && self->ops->attribute_tag ? uk_find_precedent(self, node) : NULL;
  if (!precedent || !precedent->holds) {
    infer_node(self, frame, index, precedent);
    return;
  }
  for (uint32_t i = 0; i < node->output_count; i++)
    define_output(self, frame, node->first_output + i, precedent->outputs[i]);
  if (self->declarations) uk_arena_clear(frame->scratch);
}

void uk_walk_scope(uk_inference *self, uk_frame *frame, uk_facts inputs) {
  const uk_scope *scope = &self->model->scopes.at[frame->scope];
  uk_scope_state *state = &self->scopes[frame->scope];
  if (self->scratch.count == frame->depth) UK_PUSH(self->arena, self->scratch, uk_arena_new(self->arena->job));
  frame->scratch = self->scratch.at[frame->depth];
  frame->is_first_visit = !frame->is_trial && !state->is_visited;
  frame->domain = UK_NONE;
  if (!state->is_prepared && scope->order != UK_IN_ORDER)
    state->order = uk_visiting_order(self->arena, self->model, frame->scope);
  if (state->is_prepared && state->order) { /* a cycle must not read the last visit's facts */
    UK_EACH_NODE(n, scope) UK_EACH_OUTPUT(o, &self->model->nodes.at[n]) self->facts[o] = NULL;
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
  if (model->functions.count > 0) self->joined = UK_NEW(self->arena, const uk_fact *, slots);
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

  /* What held at the calls that were followed need not hold at the others. */
  for (size_t slot = 0; self->joined && slot < slots; slot++)
    if (self->joined[slot]) self->facts[slot] = self->skipped_calls ? NULL : self->joined[slot];
  uk_release((void *)self->joined, self->joined ? slots * sizeof(uk_fact *) : 0);
  for (uint32_t i = 0; i < self->scratch.count; i++) uk_arena_free(self->scratch.at[i]);
}
