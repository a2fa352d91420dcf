/* Entering a node's subgraphs, and the functions that it calls. */
#include "infer/inference.h"

/* A call that has been inferred. */
struct uk_call {
  uk_bytes key;
  uk_facts outputs;
};

uint32_t uk_subgraph(const uk_context *self, const char *attribute) {
  const uk_pairs *all = &self->inference->subgraphs;
  uint32_t found = UK_NONE;
  for (uint32_t i = uk_first_subgraph(self->inference, self->index); i < all->count && all->at[i].key == self->index;
       i++)
    if (uk_name_is(self->model, self->model->scopes.at[all->at[i].item].attribute, attribute)) found = all->at[i].item;
  return found;
}

/* Where a node's inputs are assumed, so is whether its subgraph runs. */
static uk_frame inner_frame(const uk_context *self, uint32_t scope, uk_reach reach) {
  uk_frame frame = *self->frame;
  frame.scope = scope;
  frame.outer = self->frame;
  frame.depth++;
  frame.failure = NULL;
  frame.reach = UK_MAX(self->reach, self->has_assumed_input && reach == UK_NEVER_RUNS ? UK_MAY_RUN : reach);
  return frame;
}

static uk_facts enter(const uk_context *self, uk_frame *frame, uk_facts inputs, uk_arena *arena) {
  uk_inference *inference = self->inference;
  const uk_model *model = self->model;
  uk_walk_scope(inference, frame, inputs);
  uk_facts outputs = {UK_NEW(arena, const uk_fact *, uk_count_values(self, frame->scope, UK_VALUE_OUTPUT)), 0};
  UK_EACH_VALUE(v, &model->scopes.at[frame->scope]) {
    if (model->values.at[v].kind != UK_VALUE_OUTPUT) continue;
    bool is_defined = uk_port_fact(inference, model->values.at[v].definition, 0);
    outputs.at[outputs.count++] = is_defined ? uk_fact_of_use(inference, v | UK_VALUE_BIT) : &uk_poisoned_fact;
  }
  return outputs;
}

uk_facts uk_infer_subgraph(uk_context *self, uint32_t scope, uk_facts inputs, uk_reach reach) {
  uk_frame frame = inner_frame(self, scope, reach);
  uk_facts outputs = enter(self, &frame, inputs, self->scratch);
  if (frame.failure && reach == UK_ALWAYS_RUNS) self->frame->failure = frame.failure;
  return outputs;
}

void uk_infer_branches(uk_context *self, const uint32_t *scopes, uint32_t count, uk_facts *outputs) {
  uk_finding **failures = UK_NEW(self->scratch, uk_finding *, count);
  bool all_fail = count > 0;
  for (uint32_t i = 0; i < count; i++) {
    uk_frame frame = inner_frame(self, scopes[i], UK_MAY_RUN);
    outputs[i] = enter(self, &frame, (uk_facts){0}, self->scratch);
    failures[i] = frame.failure;
    all_fail &= frame.failure != NULL;
  }
  if (all_fail) self->frame->failure = failures[0];
  for (uint32_t i = 0; i < count && all_fail && self->reach == UK_ALWAYS_RUNS; i++) uk_make_certain(self, failures[i]);
}

/* Trials get half of the allowance, so that they cannot starve the calls after them. */
static bool may_try(const uk_context *self) { return self->inference->work <= self->inference->allowance / 2; }

bool uk_try_subgraph(uk_context *self, uint32_t scope, uk_facts inputs, uk_facts *outputs) {
  if (!may_try(self)) return false;
  uk_frame frame = inner_frame(self, scope, UK_ALWAYS_RUNS);
  frame.is_trial = true;
  *outputs = enter(self, &frame, inputs, self->scratch);
  return true;
}

#define APPEND(key, value) uk_append(key, (uk_bytes){(const char *)&(value), sizeof(value)})

/* Numbers and strings by their values, and the rest by their place in the file. */
static void append_attribute(uk_text *key, const uk_attribute *attribute) {
  uint32_t header[] = {attribute->name, attribute->reference, attribute->kind, attribute->is_list, attribute->count};
  APPEND(key, header);
  if (attribute->integers && (attribute->kind == UK_ATTRIBUTE_INT || attribute->kind == UK_ATTRIBUTE_FLOAT)) {
    uk_append(key, (uk_bytes){(const char *)attribute->integers, attribute->count * sizeof(int64_t)});
  } else if (attribute->strings && attribute->kind == UK_ATTRIBUTE_STRING) {
    for (uint32_t i = 0; i < attribute->count; i++) {
      APPEND(key, attribute->strings[i].length);
      uk_append(key, attribute->strings[i]);
    }
  } else {
    APPEND(key, attribute->span);
  }
}

/* Equal facts are one pointer, so a call is known by these bytes. */
static uk_bytes key_of(uk_arena *arena, const uk_frame *frame, uk_facts inputs, uk_attributes attributes) {
  uk_text key = {.arena = arena};
  uint32_t header[] = {frame->scope, frame->reach, frame->is_trial, inputs.count};
  APPEND(&key, header);
  uk_append(&key, (uk_bytes){(const char *)inputs.at, inputs.count * sizeof(uk_fact *)});
  for (uint32_t i = 0; i < attributes.count; i++) append_attribute(&key, &attributes.at[i]);
  return uk_text_bytes(&key);
}

static uk_attributes arguments_of(const uk_context *self, uint32_t function, uk_attributes given) {
  uk_attributes declared = uk_function_attributes(self->scratch, self->model, function), arguments = {0};
  self->inference->work += declared.count;
  for (uint32_t i = 0; i < declared.count; i++)
    if (declared.at[i].kind) UK_PUSH(self->scratch, arguments, declared.at[i]);
  for (uint32_t i = 0; i < given.count; i++) UK_PUSH(self->scratch, arguments, given.at[i]);
  return arguments;
}

static uk_facts call(uk_context *self, uk_frame frame, uk_facts inputs, uk_attributes attributes) {
  uk_inference *inference = self->inference;
  const uk_scope_state *state = &inference->scopes[frame.scope];
  if (state->is_running) return (uk_facts){0};
  uk_bytes key = key_of(self->scratch, &frame, inputs, attributes);
  uint64_t hash = uk_mix_bytes(0, key);
  UK_EACH_MATCH(id, &inference->call_table, hash) {
    if (uk_bytes_equal(inference->calls.at[id].key, key)) return inference->calls.at[id].outputs;
  }
  bool is_spent = inference->work > inference->allowance && (state->is_visited || frame.is_trial);
  if (is_spent || self->frame->depth >= UK_MAX_CALL_DEPTH) {
    inference->skipped_calls += !frame.is_trial;
    return (uk_facts){0};
  }

  frame.caller = self->index;
  frame.arguments = arguments_of(self, frame.scope, attributes);
  uint64_t fresh_before = inference->sizes->fresh_count;
  uk_facts outputs = enter(self, &frame, inputs, inference->arena);
  /* A size that depends on the data differs from one call to the next. */
  if (inference->sizes->fresh_count != fresh_before) return outputs;
  uk_table_add(inference->arena, &inference->call_table, hash, inference->calls.count);
  UK_PUSH(inference->arena, inference->calls, (struct uk_call){uk_bytes_copy(inference->arena, key), outputs});
  return outputs;
}

uk_facts uk_infer_call(uk_context *self, uint32_t function) {
  uk_facts inputs = {NULL, uk_count_values(self, function, UK_VALUE_INPUT)};
  inputs.at = UK_NEW(self->scratch, const uk_fact *, inputs.count);
  for (uint32_t i = 0; i < inputs.count; i++) inputs.at[i] = uk_input(self, i);
  return call(self, inner_frame(self, function, UK_ALWAYS_RUNS), inputs, self->attributes);
}

uk_facts uk_infer_function(uk_context *self, uint32_t function, uk_facts inputs, uk_reach reach) {
  return call(self, inner_frame(self, function, reach), inputs, (uk_attributes){0});
}

bool uk_try_function(uk_context *self, uint32_t function, uk_facts inputs, uk_facts *outputs) {
  if (!may_try(self)) return false;
  uk_frame frame = inner_frame(self, function, UK_ALWAYS_RUNS);
  frame.is_trial = true;
  *outputs = call(self, frame, inputs, (uk_attributes){0});
  return true;
}
