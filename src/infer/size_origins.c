/* Where a size came from, by the flow of data.
 *
 * To learn which sizes of a node's inputs make one of its output's, the node is inferred again with a symbol of its own
 * in place of each. The symbols that turn up in the result are the answer. So every operator is followed exactly as its
 * rule computes, a Reshape's -1 included, and no rule has to say anything about it. */
#include "infer/inference.h"

#include "findings/record.h"

enum {
  PROBES = 48,
  FOLLOWED_INPUTS = 8,
  LONGEST_TRACE = 1000, /* places */
  REPLAY_COST = 200,    /* toward UK_ALL_TRACES */
  KEPT_ORIGINS = 8,
  SHOWN_ORIGINS = 3
};

/* A dimension, or an element of the content, of what a use reads. */
typedef struct place {
  uk_ref use;
  uint32_t index;
  bool is_element;
  uint32_t reader; /* the nearest node that reads it */
  const uk_frame *frame;
} place;

typedef struct tracer {
  uk_context *context;
  uk_inference *inference;
  uk_arena *scratch;
  bool follows_symbols; /* a number does not come from the symbols that cancel in it */
  UK_LIST(place) places, origins;
} tracer;

static uint32_t size_count(const uk_fact *fact, bool is_element) {
  return is_element                                             ? (fact->integers ? fact->count : 0)
         : uk_type_is_tensor(fact->type) && fact->type.has_rank ? fact->type.rank
                                                                : 0;
}

static uk_size size_in(const uk_fact *fact, bool is_element, uint32_t index) {
  return index >= size_count(fact, is_element) ? UK_SIZE_UNKNOWN
         : is_element                          ? fact->integers[index]
                                               : fact->type.dims[index];
}

static uk_size size_at(const tracer *self, place at) {
  return size_in(uk_fact_of_use(self->inference, at.use), at.is_element, at.index);
}

/* Sizes of 1 and less are everywhere, and steer operators. */
static bool is_followed(const tracer *self, uk_size size) {
  return uk_size_is_number(size) ? size > 1 : self->follows_symbols && uk_size_is_known(size);
}

static bool add_place(tracer *self, place next) {
  if (!is_followed(self, size_at(self, next))) return false;
  uk_ref definition = uk_use_definition(self->inference->model, next.use);
  UK_EACH_RECORD(place, known, self->places) {
    if (known->index == next.index && known->is_element == next.is_element && !(known->use & UK_VALUE_BIT) &&
        self->inference->model->uses.at[known->use].definition == definition &&
        uk_fact_of_use(self->inference, known->use) == uk_fact_of_use(self->inference, next.use))
      return true;
  }
  self->inference->tracing += self->places.count;
  UK_PUSH(self->scratch, self->places, next);
  return true;
}

static uk_ids data_uses(const tracer *self, uint32_t node) {
  const uk_model *model = self->inference->model;
  uk_ids uses = {0};
  UK_EACH_USE(u, &model->nodes.at[node]) {
    if (model->uses.at[u].kind != UK_USE_CONTROL) UK_PUSH(self->scratch, uses, u);
  }
  self->inference->tracing += uses.count;
  return uses;
}

/* They are at least 2, as the sizes that they stand for are. */
static uk_size probe(uk_inference *self, uint32_t index) {
  if (!self->probes) self->probes = UK_NEW(self->arena, uk_size, PROBES);
  if (self->probes[index]) return self->probes[index];
  uk_sizes *sizes = self->sizes;
  uk_size symbol =
      uk_symbol(sizes, (uk_atom){.kind = UK_ATOM_AXIS, .axis = index, .traits = UK_HAS_DATA, .may_be_empty = true});
  for (int filling = 0; filling < UK_FILLING_COUNT && uk_size_is_known(symbol); filling++)
    sizes->atoms.at[sizes->atoms.count - 1].range[filling].low = 2;
  return self->probes[index] = symbol;
}

static uk_context replay(const tracer *self, const uk_frame *frame, uint32_t node, const uk_fact *const *inputs) {
  uk_frame copy = *frame;
  copy.scratch = self->scratch;
  copy.depth = self->context->frame->depth; /* the scratch arenas up to here are in use */
  self->inference->tracing += REPLAY_COST;
  return uk_replay_node(self->inference, copy, node, inputs);
}

/* One replay of a node, and the place that each probe stands for. */
typedef struct probing {
  uint32_t node;
  uk_ids uses;
  const uk_fact **inputs;
  place probed[PROBES];
  uint32_t count;
} probing;

static void put_probes(tracer *self, probing *trial, uint32_t input, place kind) {
  uk_fact fact = *trial->inputs[input];
  uint32_t count = size_count(&fact, kind.is_element);
  if (count == 0 || count > PROBES) return;
  uk_size *sizes = UK_NEW(self->scratch, uk_size, count);
  for (uint32_t i = 0; i < count; i++) {
    sizes[i] = size_in(&fact, kind.is_element, i);
    if (!is_followed(self, sizes[i]) || sizes[i] >= INT32_MAX || trial->count == PROBES) continue;
    trial->probed[trial->count] = (place){trial->uses.at[input], i, kind.is_element, trial->node, kind.frame};
    sizes[i] = probe(self->inference, trial->count++);
  }
  *(kind.is_element ? &fact.integers : &fact.type.dims) = sizes;
  trial->inputs[input] = uk_keep_fact(self->inference, &fact);
}

/* Probes the content of one input, or with UK_NONE, the dimensions of all. Returns whether `at` follows from any. */
static bool follow_probes(tracer *self, place at, uint32_t node, uint32_t output, uint32_t content) {
  probing trial = {.node = node, .uses = data_uses(self, node)};
  trial.inputs = UK_NEW(self->scratch, const uk_fact *, trial.uses.count);
  UK_EACH(i, 0, trial.uses.count) {
    trial.inputs[i] = uk_fact_read_by(self->inference, trial.uses.at[i]);
    /* The length of a list of sizes is no size of the data. */
    bool is_list = trial.inputs[i]->integers && trial.inputs[i]->type.rank <= 1;
    if (content == UK_NONE && !is_list)
      trial.inputs[i] = uk_keep_fact(self->inference, &(uk_fact){.type = trial.inputs[i]->type,
                                                                 .is_absent = trial.inputs[i]->is_absent,
                                                                 .parts = trial.inputs[i]->parts,
                                                                 .part_count = trial.inputs[i]->part_count});
    if (content == UK_NONE ? !is_list : i == content)
      put_probes(self, &trial, i, (place){.is_element = content != UK_NONE, .frame = at.frame});
  }
  if (trial.count == 0) return false;
  uk_context result = replay(self, at.frame, node, trial.inputs);
  if (output >= result.output_count) return false;
  uk_ids atoms = {0};
  uk_list_symbols(self->scratch, result.sizes, size_in(&result.outputs[output], at.is_element, at.index), &atoms);
  bool is_any = false;
  for (uint32_t p = 0; p < trial.count; p++) UK_EACH(i, 0, atoms.count)
  if (uk_atom_size(result.sizes, atoms.at[i]) == probe(self->inference, p)) is_any |= add_place(self, trial.probed[p]);
  return is_any;
}

/* The same place in another value, if the size is there too. */
static bool pass_on(tracer *self, place at, uk_ref use, uint32_t reader, const uk_frame *frame) {
  place next = {use, at.index, at.is_element, reader, frame};
  return size_at(self, next) == size_at(self, at) && add_place(self, next);
}

/* A node's outputs line up with the last ones of its subgraphs. */
static bool enter_subgraphs(tracer *self, place at, uint32_t node, uint32_t output) {
  const uk_inference *inference = self->inference;
  bool is_any = false;
  for (uint32_t i = uk_first_subgraph(inference, node);
       i < inference->subgraphs.count && inference->subgraphs.at[i].key == node; i++) {
    uint32_t scope = inference->subgraphs.at[i].item,
             extra = inference->scopes[scope].output_count - inference->model->nodes.at[node].output_count;
    uint32_t value = uk_nth_value(inference->model, scope, UK_VALUE_OUTPUT, output + extra);
    if (value != UK_NONE) is_any |= pass_on(self, at, value | UK_VALUE_BIT, node, at.frame);
  }
  return is_any;
}

/* From an input of a function or a subgraph to what its node passes there. They line up from the last. */
static bool leave_scope(tracer *self, place at, uk_ref definition) {
  const uk_model *model = self->inference->model;
  const uk_value *input = uk_ref_value(model, definition);
  const uk_scope *scope = &model->scopes.at[input->scope];
  const uk_frame *frame = at.frame;
  uint32_t node = scope->owner, position = 0;
  if (scope->kind == UK_SCOPE_FUNCTION) {
    node = frame->caller;
    while (frame && frame->caller == node) frame = frame->outer;
  }
  if (input->kind != UK_VALUE_INPUT || node == UK_NONE || !frame) return false;
  for (const uk_value *value = &model->values.at[scope->first_value]; value < input; value++)
    position += value->kind == UK_VALUE_INPUT;
  uk_ids uses = data_uses(self, node);
  if (uses.count > self->inference->scopes[input->scope].input_count)
    position += uses.count - self->inference->scopes[input->scope].input_count;
  return position < uses.count && pass_on(self, at, uses.at[position], node, frame);
}

/* Adds the places that this one follows from, and returns whether there are any. */
static bool step_back(tracer *self, place at) {
  const uk_model *model = self->inference->model;
  uk_ref definition = uk_use_definition(model, at.use);
  uint32_t node = uk_producer(model, definition);
  if (node == UK_NONE) return leave_scope(self, at, definition);
  uint32_t output = definition - model->nodes.at[node].first_output + uk_port_read_by(self->inference, at.use);
  if (model->nodes.at[node].owns_graphs) return enter_subgraphs(self, at, node, output);
  uk_ids uses = data_uses(self, node);
  bool is_any = follow_probes(self, at, node, output, UK_NONE);
  UK_EACH(i, 0, UK_MIN(uses.count, FOLLOWED_INPUTS)) {
    if (uk_fact_of_use(self->inference, uses.at[i])->integers) is_any |= follow_probes(self, at, node, output, i);
  }
  /* A rule that needs numbers gives nothing for symbols, and often hands most of its first input's sizes on. */
  return is_any || (uses.count > 0 && pass_on(self, at, uses.at[0], node, at.frame));
}

/* Nearest first. */
static void find_origins(tracer *self) {
  for (uint32_t i = 0; i < UK_MIN(self->places.count, LONGEST_TRACE) && self->origins.count < KEPT_ORIGINS &&
                       self->inference->tracing < UK_ALL_TRACES;
       i++)
    if (!step_back(self, self->places.at[i])) UK_PUSH(self->scratch, self->origins, self->places.at[i]);
}

static void show_place(const tracer *self, uk_finding *finding, place at) {
  uk_show_origin(self->context, finding,
                 (uk_origin){uk_use_definition(self->inference->model, at.use),
                             uk_port_read_by(self->inference, at.use), at.reader});
}

/* Of a size that was only handed on, the nearest origin. Of one that was computed, several: weights before lists. */
static void show_origins(const tracer *self, uk_finding *finding, uk_size size) {
  bool is_computed = false;
  UK_EACH_RECORD(place, origin, self->origins) is_computed |= size_at(self, *origin) != size;
  uint32_t shown = 0;
  for (int is_element = 0; is_element < 2; is_element++) {
    UK_EACH_RECORD(place, origin, self->origins) {
      if ((is_computed && origin->is_element != is_element) || shown++ >= (is_computed ? SHOWN_ORIGINS : 1)) continue;
      if (origin->reader != self->context->index) show_place(self, finding, *origin);
    }
  }
}

static tracer new_tracer(uk_context *context, uk_size size) {
  return (tracer){context, context->inference, uk_arena_new(context->scratch->job),
                  .follows_symbols = !uk_size_is_number(size)};
}

/* Starts from the places in an input that hold `size`, or if that is unknown, from all of them. */
static void start_from(tracer *self, uk_ref use, bool is_element, uk_size size) {
  const uk_fact *fact = uk_fact_of_use(self->inference, use);
  UK_EACH(i, 0, UK_MIN(size_count(fact, is_element), PROBES)) {
    if (!uk_size_is_known(size) || size_in(fact, is_element, i) == size)
      add_place(self, (place){use, i, is_element, self->context->index, self->context->frame});
  }
}

/* The positions of the inputs to show. Of very many, the first few, and the first with which the fault comes about. */
static uk_ids inputs_at_fault(const tracer *self) {
  const uk_context *context = self->context;
  uint32_t count = context->input_count, sound = 0, faulty = count;
  uk_ids inputs = {0};
  const uk_fact **trial = UK_NEW(self->scratch, const uk_fact *, count);
  while (count > FOLLOWED_INPUTS && !context->node->owns_graphs && sound + 1 < faulty) {
    uint32_t middle = sound + (faulty - sound) / 2;
    /* A list at the end steers the operator, as an axis does. */
    UK_EACH(i, 0, count)
    trial[i] = i < middle || (i + 1 == count && context->inputs[i]->integers)
                   ? context->inputs[i]
                   : uk_keep_fact(self->inference,
                                  &(uk_fact){.type = uk_without_shape(self->scratch, context->inputs[i]->type),
                                             .is_absent = context->inputs[i]->is_absent});
    *(replay(self, context->frame, context->index, trial).has_bad_shape ? &faulty : &sound) = middle;
  }
  UK_EACH(i, 0, UK_MIN(count, faulty > FOLLOWED_INPUTS ? 2U : FOLLOWED_INPUTS)) UK_PUSH(context->scratch, inputs, i);
  if (faulty > FOLLOWED_INPUTS) UK_PUSH(context->scratch, inputs, faulty - 1);
  return inputs;
}

/* Where one input has `size` on an axis on which another has `other`, just that input; else all of them. */
static uk_ids holders_of(const uk_context *context, uk_ids inputs, uk_size size, uk_size other) {
  UK_EACH(i, 0, inputs.count) UK_EACH(j, 0, inputs.count) {
    const uk_fact *a = context->inputs[inputs.at[i]], *b = context->inputs[inputs.at[j]];
    uint32_t rank = size_count(a, false), other_rank = size_count(b, false);
    for (uint32_t back = 1; back <= UK_MIN(rank, other_rank); back++)
      if (a->type.dims[rank - back] == size && b->type.dims[other_rank - back] == other)
        return (uk_ids){inputs.at + i, 1, 1};
  }
  return inputs;
}

static void show_size(uk_context *context, uk_finding *finding, uk_ids inputs, uk_size size) {
  tracer self = new_tracer(context, size);
  uk_ids uses = data_uses(&self, context->index);
  for (int is_element = 0; is_element < 2 && is_followed(&self, size); is_element++)
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each input is a use */
    UK_EACH(i, 0, inputs.count) start_from(&self, uses.at[inputs.at[i]], is_element, size);
  /* What is in no shape is a product of the data's sizes, or a sum. */
  if (self.places.count == 0 && is_followed(&self, size) && uses.count > 0)
    start_from(&self, uses.at[0], false, UK_SIZE_UNKNOWN);
  find_origins(&self);
  show_origins(&self, finding, size);
  uk_arena_free(self.scratch);
}

void uk_show_clash(uk_context *context, uk_finding *finding) {
  tracer self = new_tracer(context, 0);
  uk_ids inputs = inputs_at_fault(&self);
  uk_arena_free(self.scratch);
  for (int i = 0; i < 2 && context->has_clash; i++)
    show_size(context, finding, holders_of(context, inputs, context->clash[i], context->clash[1 - i]),
              context->clash[i]);
  UK_EACH(i, 0, inputs.count) uk_fault_input(context, finding, inputs.at[i]);
}

bool uk_show_pinning_constant(uk_context *context, uk_finding *finding, uk_size size, uk_size number) {
  tracer self = new_tracer(context, 0);
  uk_ids uses = data_uses(&self, context->index);
  /* The number is a size in a shape that lacks the other, or else the product of the numbers in a computed shape. */
  for (uint32_t i = UK_MIN(uses.count, FOLLOWED_INPUTS); i-- > 0 && self.places.count == 0;) {
    bool has_both = false;
    UK_EACH(axis, 0, size_count(context->inputs[i], false))
    has_both |= size_in(context->inputs[i], false, axis) == size;
    if (!has_both && uk_size_is_number(number)) start_from(&self, uses.at[i], false, number);
    if (self.places.count == 0) start_from(&self, uses.at[i], true, UK_SIZE_UNKNOWN);
  }
  find_origins(&self);
  bool is_built_in = self.origins.count > 0 && self.origins.at->is_element;
  if (self.origins.count > 0) {
    show_place(&self, finding, self.origins.at[0]);
    show_place(&self, finding, self.places.at[0]);
  }
  UK_EACH(i, 0, self.origins.count > 0 ? 0 : UK_MIN(uses.count, FOLLOWED_INPUTS)) uk_fault_input(context, finding, i);
  uk_arena_free(self.scratch);
  return is_built_in;
}
