#include "values/fate.h"

enum { LONGEST_WAY = 12, INFINITIES = UK_PLUS_INFINITY | UK_MINUS_INFINITY };

typedef struct follower {
  uk_value_survey *survey;
  const uk_constant *constant;
  uk_fate worst;
  bool is_tested;
} follower;

/* The numbers at one input of one node. */
typedef struct arrival {
  unsigned kinds;
  uint32_t node, index, depth;
  bool is_narrowed;
  bool is_mixed; /* they have been added to the model's data */
} arrival;

static void follow(follower *self, arrival at, uk_pair reader);

static void conclude(follower *self, arrival at, uk_outcome outcome) {
  if (outcome <= self->worst.outcome) return;
  self->worst = (uk_fate){
      outcome,        at.node, at.kinds,
      at.is_narrowed, false,   outcome == UK_TIMES_ZERO ? uk_input_use(self->survey, at.node, !at.index) : UK_NONE};
}

static void follow_outputs(follower *self, arrival at) {
  const uk_model *model = self->survey->model;
  bool is_read = false;
  UK_EACH_OUTPUT(o, &model->nodes.at[at.node]) {
    uk_readers readers = uk_readers_of(self->survey, o);
    is_read |= readers.count > 0;
    for (uint32_t i = 0; i < readers.count && at.depth < LONGEST_WAY && uk_may_search(self->survey); i++)
      follow(self, at, readers.at[i]);
  }
  /* In a format that declares no outputs, a node that nothing reads is one. */
  bool is_output = !is_read && !model->format->names_values && !(at.kinds & UK_ONCE_NARROWED);
  conclude(self, at, is_output ? UK_LOST_SIGHT : UK_AS_MEANT);
}

static arrival negated(arrival at) {
  if ((at.kinds & INFINITIES) && (at.kinds & INFINITIES) != INFINITIES) at.kinds ^= INFINITIES;
  return at;
}

static void follow_cast(follower *self, arrival at) {
  const uk_value_survey *survey = self->survey;
  uk_element to = uk_fact_of(survey->diagnosis->inference, survey->model->nodes.at[at.node].first_output)->type.element;
  if (to == UK_FLOAT16) {
    at.is_narrowed = true;
    at.kinds &= ~(unsigned)UK_ONCE_NARROWED;
  }
  if (uk_element_is_float(to) && uk_element_bits(to) >= 16) follow_outputs(self, at);
}

/* Returns false if the node does more than move these numbers. */
static bool follow_move(follower *self, arrival at, uk_operation operation) {
  switch (operation) {
  case UK_OP_CAST:
  case UK_OP_REARRANGE:
  case UK_OP_PICK:
    if (at.index == 0) (operation == UK_OP_CAST ? follow_cast : follow_outputs)(self, at);
    return true;
  case UK_OP_FILL:
  case UK_OP_JOIN: follow_outputs(self, at); return true;
  case UK_OP_NEGATE: follow_outputs(self, negated(at)); return true;
  default: return false;
  }
}

/* A mask is 0 somewhere. A scale that the model computes, or ones that it spreads out, are not. */
static bool can_be_zero(uk_value_survey *survey, uk_ref use) {
  uk_operation maker = uk_operation_of(survey, uk_origin_of(survey, use));
  return maker != UK_OP_POSITIVE && maker != UK_OP_ADD && !(maker >= UK_OP_DIVIDE && maker <= UK_OP_POWER);
}

static void follow_scaling(follower *self, arrival at, bool divides) {
  uk_value_survey *survey = self->survey;
  const uk_statistics *own = &self->constant->stored;
  uk_constant factor;
  if (at.index > 1 || (divides && at.index == 1) || uk_input_use(survey, at.node, !at.index) == UK_NONE) {
    conclude(self, at, UK_LOST_SIGHT);
  } else if (!uk_constant_input(survey, at.node, !at.index, &factor)) {
    bool is_mask = !divides && !at.is_mixed && can_be_zero(survey, uk_input_use(survey, at.node, !at.index));
    if (!is_mask || uk_is_stored_input(survey, at.node, !at.index))
      conclude(self, at, UK_LOST_SIGHT);
    else if (!uk_is_guarded(survey, at.node))
      conclude(self, at, UK_TIMES_ZERO);
  } else if (factor.arrives.zeros == 0) {
    if (factor.arrives.lowest > 0 || factor.arrives.highest < 0)
      follow_outputs(self, factor.arrives.lowest > 0 ? at : negated(at));
  } else if (!divides && !at.is_mixed && (own->count == 1 || factor.arrives.zeros == factor.arrives.count)) {
    if (!uk_is_guarded(survey, at.node)) conclude(self, at, UK_TIMES_ZERO);
  }
}

static void follow_infinity(follower *self, arrival at, const uk_operator_numbers *row) {
  bool is_positive = at.kinds & UK_PLUS_INFINITY;
  switch (row->addends >> UK_MIN(at.index, 31) & 1 ? UK_OP_ADD : row->operation) {
  case UK_OP_SUBTRACT:
  case UK_OP_ADD:
    at.is_mixed = true;
    follow_outputs(self, row->operation == UK_OP_SUBTRACT && at.index == 1 ? negated(at) : at);
    break;
  case UK_OP_MULTIPLY:
  case UK_OP_DIVIDE: follow_scaling(self, at, row->operation == UK_OP_DIVIDE); break;
  case UK_OP_PRODUCT:
  case UK_OP_NORMALIZE: conclude(self, at, uk_is_guarded(self->survey, at.node) ? UK_AS_MEANT : UK_SPOILS); break;
  case UK_OP_SOFTMAX: conclude(self, at, is_positive ? UK_SPOILS : UK_AS_MEANT); break;
  case UK_OP_MAXIMUM:
  case UK_OP_MASKABLE:
  case UK_OP_POSITIVE: conclude(self, at, is_positive ? UK_LOST_SIGHT : UK_AS_MEANT); break;
  case UK_OP_CLIP:
  case UK_OP_SATURATE: break;
  default: conclude(self, at, UK_LOST_SIGHT);
  }
}

static void follow_nan(follower *self, arrival at, const uk_operator_numbers *row) {
  const uk_node *node = &self->survey->model->nodes.at[at.node];
  bool is_opaque = row->operation == UK_OP_UNKNOWN && (node->domain || node->owns_graphs);
  if (!uk_is_guarded(self->survey, at.node)) conclude(self, at, is_opaque ? UK_LOST_SIGHT : UK_SPOILS);
}

static void follow(follower *self, arrival at, uk_pair reader) {
  const uk_model *model = self->survey->model;
  at.node = reader.key;
  at.depth++;
  conclude(self, at, UK_AS_MEANT);
  if (at.node == UK_NONE) { /* a branch's or a function's result may be chosen from later */
    bool is_main = model->scopes.at[model->values.at[reader.item].scope].kind == UK_SCOPE_MAIN;
    if (is_main && !(at.kinds & UK_ONCE_NARROWED)) conclude(self, at, UK_LOST_SIGHT);
    return;
  }
  at.index = reader.item - model->nodes.at[at.node].first_input;
  const uk_operator_numbers *row = uk_numbers_of(self->survey, at.node);
  if (follow_move(self, at, row->operation)) return;
  self->is_tested |= row->operation == UK_OP_COMPARE || row->operation == UK_OP_IS_FINITE;
  bool is_scale = row->scales >> UK_MIN(at.index, 31) & 1; /* which has a rule of its own */
  if (is_scale || at.kinds & UK_ONCE_NARROWED || row->operation >= UK_OP_CHOOSE) return;
  (at.kinds & UK_NOT_A_NUMBER ? follow_nan : follow_infinity)(self, at, row);
}

static uk_fate fate_along(uk_value_survey *survey, const uk_constant *constant, unsigned kinds, uk_readers readers) {
  follower self = {survey, constant, {.outcome = UK_NEVER_READ, .node = UK_NONE}, false};
  for (uint32_t i = 0; i < readers.count; i++) follow(&self, (arrival){.kinds = kinds}, readers.at[i]);
  self.worst.is_tested = self.is_tested;
  return self.worst;
}

uk_fate uk_fate_of(uk_value_survey *survey, const uk_constant *constant, unsigned kinds) {
  return fate_along(survey, constant, kinds, uk_readers_of(survey, constant->definition));
}

uk_fate uk_fate_through(uk_value_survey *survey, const uk_constant *constant, unsigned kinds, uk_pair reader) {
  return fate_along(survey, constant, kinds, (uk_readers){&reader, 1});
}
