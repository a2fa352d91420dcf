/* What a graph declares: its inputs and initializers, and types for values that are also inferred. */
#include "infer/inference.h"

#include "model/describe.h"

enum { SHOWN_DECLARATIONS = 5 };

/* An output's declaration counts, or else the last value_info. */
void uk_index_declarations(uk_inference *self) {
  const uk_model *model = self->model;
  self->declarations = UK_NEW(self->arena, uint32_t, (size_t)model->outputs.count + model->values.count);
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if ((value->kind != UK_VALUE_OUTPUT && value->kind != UK_VALUE_INFO) || value->definition == UK_NONE) continue;
    if (uk_definition_scope(model, value->definition) != value->scope) continue;
    if (value->kind == UK_VALUE_OUTPUT && model->scopes.at[value->scope].kind == UK_SCOPE_FUNCTION) continue;
    uint32_t *known = &self->declarations[uk_slot(self, value->definition)];
    if (!*known || value->kind == UK_VALUE_OUTPUT || model->values.at[*known - 1].kind == UK_VALUE_INFO) *known = v + 1;
  }
}

static const char *role_of(const uk_value *value) {
  return value->kind == UK_VALUE_INFO ? "the value_info of" : value->kind == UK_VALUE_OUTPUT ? "output" : "input";
}

static const char *who_refuses(const uk_inference *self, unsigned refusal) {
  const char *checker = uk_targets[self->ops->checker].title, *runtime = uk_targets[self->ops->runtime].title;
  uk_arena *arena = self->diagnosis->arena;
  if ((refusal & UK_BY_BOTH) == UK_BY_BOTH)
    return uk_format(arena, "%s (with its full check) and %s refuse this.", checker, runtime);
  if (refusal & UK_BY_RUNTIME) return uk_format(arena, "%s refuses this.", runtime);
  if (refusal & UK_BY_CHECKER)
    return uk_format(arena, "%s refuses this with its full check, though %s loads it.", checker, runtime);
  return "The model loads, but a tool that trusts the declaration is misled.";
}

/* A declaration, and the fact that it contradicts. */
typedef struct contradiction {
  uint32_t value;
  uk_ref definition;
  uk_type declared;
  const uk_fact *fact;
  uk_code code;
  unsigned refusal;
  bool is_misnamed; /* only a dimension's name is wrong */
} contradiction;

static void describe(uk_inference *self, uk_finding *finding, const contradiction *found) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  const uk_model *model = self->model;
  const uk_value *value = &model->values.at[found->value];
  uint32_t producer = uk_producer(model, found->definition);
  uk_type declared = found->declared, inferred = found->fact->type;
  if (found->code == UK_CODE_STALE_TYPE) {
    declared = uk_without_shape(arena, declared);
    inferred = uk_without_shape(arena, inferred);
  }
  const char *source = producer != UK_NONE ? uk_format(arena, "%s makes", uk_show_node_and_op(arena, model, producer))
                       : found->fact->is_stored                             ? "its initializer is"
                       : found->definition == (found->value | UK_VALUE_BIT) ? "it is given"
                                                                            : "it is";
  bool is_general = found->code == UK_CODE_STALE_TYPE || !(self->assumed & UK_FED);
  finding->value = value->name;
  finding->message =
      uk_format(arena, "%s %s %s %s, but %s %s", role_of(value), uk_show_name(arena, model, value->name),
                value->kind == UK_VALUE_INFO ? "says" : "is declared as", uk_show_inferred_type(arena, self, declared),
                source, uk_show_inferred_type(arena, self, inferred));
  finding->help =
      value->kind == UK_VALUE_INFO ? "An edit of the graph left this behind. Remove the value_info, or "
                                     "correct the node if it is the declaration that is right."
      : !is_general
          ? "Leave open the sizes that depend on what is fed, or correct what makes the value."
          : uk_format(arena, "Declare it as %s, or correct what makes the value.",
                      uk_show_inferred_type(arena, self, self->assumed & UK_FED ? inferred : found->fact->type));
  uk_add_note(
      diagnosis, finding,
      found->is_misnamed
          ? uk_format(arena,
                      "%s takes sizes of one name to be equal, and fails if it then reuses a buffer that is too small.",
                      uk_runtime_title(self))
          : who_refuses(self, found->refusal));
  if (producer == UK_NONE || finding->is_brief) return;
  UK_EACH(u, model->nodes.at[producer].first_input, UK_MIN(model->nodes.at[producer].input_count, 3U)) {
    uk_ref input = model->uses.at[u].definition;
    if (input != UK_NONE) uk_add_operand(diagnosis, finding, uk_operand_of(self, input));
  }
}

/* One edit leaves many behind, so those of one sort are one finding. */
static void report(uk_inference *self, const uk_frame *frame, contradiction found) {
  const uk_model *model = self->model;
  const uk_value *value = &model->values.at[found.value];
  /* Where a graph may not run, its declarations may be those of the sizes for which it does. */
  if (found.code == UK_CODE_STALE_SHAPE && frame->reach != UK_ALWAYS_RUNS && !found.refusal) return;
  if (!uk_is_reported(self, frame, found.code, &found.refusal)) return;
  /* What a name means is a premise of its own, so the walk that doubts it need not find this again. */
  if (found.is_misnamed ? !frame->is_first_visit
                        : !uk_is_first_fault(self, found.code, found.value | UK_VALUE_BIT, (uk_bytes){0}))
    return;
  if (self->premises.is_silent) return;
  bool is_type = found.code == UK_CODE_STALE_TYPE;
  char key[] = {(char)(is_type ? found.declared.element : 0), (char)(is_type ? found.fact->type.element : 0),
                (char)model->scopes.at[value->scope].is_training, (char)found.is_misnamed};
  uk_finding *finding = uk_group_fault(self, found.code, uk_severity_of(self->diagnosis, found.refusal), value->scope,
                                       (uk_bytes){key, sizeof key}, "declaration");
  UK_PUSH(self->arena, self->stale, (uk_stale_declaration){found.value, found.code, finding, found.is_misnamed});
  if (!finding) return;
  if (finding->count == 1) describe(self, finding, &found);
  uint32_t producer = uk_producer(model, found.definition);
  if (finding->count > SHOWN_DECLARATIONS) return;
  uk_arena *arena = self->diagnosis->arena;
  if (producer != UK_NONE && finding->count == 1) uk_add_site(self->diagnosis, finding, producer, "");
  const char *origin = producer == UK_NONE ? uk_show_definition(arena, model, found.definition)
                                           : uk_format(arena, "from %s", uk_show_node_and_op(arena, model, producer));
  uk_add_operand(self->diagnosis, finding,
                 (uk_operand){.definition = found.definition,
                              .type = uk_show_inferred_type(arena, self, found.fact->type),
                              .origin = uk_format(arena, "%s, declared as %s", origin,
                                                  uk_show_inferred_type(arena, self, found.declared))});
}

/* Returns whether the two agree. */
static bool compare(uk_inference *self, const uk_frame *frame, contradiction found, unsigned type_refusal,
                    unsigned shape_refusal) {
  bool is_type = uk_types_conflict(found.declared, found.fact->type);
  if (uk_type_is_tensor(found.declared) && found.declared.element == found.fact->type.element && found.fact->is_stored)
    is_type = false; /* a sparse initializer is declared either way */
  if (!is_type && !uk_shapes_conflict(found.declared, found.fact->type)) return true;
  if (!is_type && found.fact->is_assumed && found.fact->is_computed) return false;
  found.code = is_type ? UK_CODE_STALE_TYPE : UK_CODE_STALE_SHAPE;
  found.refusal = is_type ? type_refusal : found.fact->is_computed ? UK_BY_NOBODY : shape_refusal;
  report(self, frame, found);
  return false;
}

/* Whether a size differs from the inputs' dimension of that name wherever no input is empty, as past + seq does from
 * seq. */
static bool is_misnamed(const uk_inference *self, uk_size name, uk_size size) {
  uk_size named = uk_size_of_name(self, name);
  if (named == size || !uk_size_is_of_inputs(self->sizes, named) || !uk_size_is_of_inputs(self->sizes, size))
    return false;
  /* A model that was traced with one size of it has a finding of its own for that. */
  if (uk_size_is_number(size) && !(uk_size_is_number(named) && self->assumed & UK_FED)) return false;
  return uk_size_is_filled(self->sizes, uk_size_sub(self->sizes, size, named)) ||
         uk_size_is_filled(self->sizes, uk_size_sub(self->sizes, named, size));
}

/* A runtime takes two values whose dimensions have the same names to fit in one buffer. */
static void compare_names(uk_inference *self, const uk_frame *frame, contradiction found) {
  uk_type declared = found.declared, type = found.fact->type;
  if (frame->scope != 0 || self->model->values.at[found.value].kind != UK_VALUE_INFO || found.fact->is_assumed) return;
  for (uint32_t axis = 0; declared.has_rank && type.has_rank && axis < type.rank; axis++) {
    if (declared.dims[axis] == type.dims[axis] || !is_misnamed(self, declared.dims[axis], type.dims[axis])) continue;
    found.code = UK_CODE_STALE_SHAPE;
    found.is_misnamed = true;
    report(self, frame, found);
    return;
  }
}

/* Whether a plain inference that reads the declaration then knows every number of the shape. */
static bool states_all_numbers(uk_type declared, uk_type inferred) {
  for (uint32_t i = 0; declared.has_rank && inferred.has_rank && i < inferred.rank; i++)
    if (uk_size_is_number(inferred.dims[i]) && declared.dims[i] != inferred.dims[i]) return false;
  return declared.has_rank && inferred.has_rank;
}

static void fill_in(uk_inference *self, uk_arena *scratch, uk_fact *fact, uk_type declared, bool trusts_shape) {
  if (fact->is_poisoned || !declared.kind || (fact->type.has_rank && fact->type.element)) return;
  trusts_shape = trusts_shape && !fact->type.has_rank && (declared.has_rank || uk_type_has_item(declared)) &&
                 uk_assume(self, UK_TRUE_SHAPES);
  if (trusts_shape) declared = uk_adopt_type(self, scratch, declared);
  if (!uk_type_is_tensor(declared)) {
    if (uk_type_is_complete(fact->type)) return;
    fact->type = trusts_shape ? declared : uk_without_shape(scratch, declared);
    fact->is_declared = true;
    fact->is_assumed |= trusts_shape;
    return;
  }
  fact->type.kind = fact->type.kind ? fact->type.kind : declared.kind;
  if (!fact->type.element && declared.element) {
    fact->type.element = declared.element;
    fact->is_declared = true;
  }
  if (fact->type.has_rank || !declared.has_rank || !trusts_shape) return;
  fact->type = uk_tensor_type(fact->type.element, declared.dims, declared.rank);
  fact->is_declared = fact->is_assumed = true;
}

void uk_apply_declaration(uk_inference *self, const uk_frame *frame, uk_ref definition, uk_fact *fact) {
  const uk_model *model = self->model;
  uint32_t value = self->declarations[uk_slot(self, definition)] - 1;
  uk_type declared = uk_declared_type(frame->scratch, self->model, value);
  bool is_in_function = model->scopes.at[model->scopes.at[frame->scope].root].kind == UK_SCOPE_FUNCTION;
  bool is_function_body = model->scopes.at[frame->scope].kind == UK_SCOPE_FUNCTION;
  /* The runtime takes a constant's type from the constant itself. */
  unsigned type_refusal = is_function_body ? UK_BY_NOBODY : fact->is_stored ? UK_BY_CHECKER : UK_BY_BOTH;
  if (!compare(self, frame,
               (contradiction){.value = value, .definition = definition, .declared = declared, .fact = fact},
               type_refusal, is_in_function ? UK_BY_NOBODY : UK_BY_CHECKER))
    return;
  compare_names(self, frame,
                (contradiction){.value = value, .definition = definition, .declared = declared, .fact = fact});
  if (fact->is_computed && states_all_numbers(declared, fact->type)) fact->is_computed = false;
  /* A subgraph's shapes are often those of the one pass or call that was traced. */
  fact->follows_declared_element |= !fact->is_poisoned && !uk_type_is_complete(fact->type) && declared.kind;
  fill_in(self, frame->scratch, fact, declared, model->scopes.at[frame->scope].kind == UK_SCOPE_MAIN);
}

static void define_initializer(uk_inference *self, const uk_frame *frame, uint32_t value) {
  uk_tensor tensor;
  uk_fact fact = {0};
  uk_ref definition = value | UK_VALUE_BIT;
  if (uk_constant_of(frame->scratch, self->model, definition, &tensor))
    fact = uk_stored_fact(frame->scratch, self->model, &tensor);
  if (self->declarations && self->declarations[uk_slot(self, definition)] && !self->model->values.at[value].paired)
    uk_apply_declaration(self, frame, definition, &fact);
  uk_set_fact(self, frame, definition, uk_keep_fact(self, &fact));
}

/* An input that has an initializer, by which the nodes know it. */
static void define_default(uk_inference *self, const uk_frame *frame, uint32_t value, uk_ref initializer) {
  uk_fact fact = *uk_fact_of(self, initializer);
  uk_type declared = uk_declared_type(frame->scratch, self->model, value);
  bool agrees = compare(self, frame,
                        (contradiction){.value = value, .definition = initializer, .declared = declared, .fact = &fact},
                        UK_BY_BOTH, UK_BY_BOTH);
  bool can_be_fed = self->ops->defaults_can_be_fed && self->ops->defaults_can_be_fed(self->model);
  if (!agrees) {
    fact = uk_poisoned_fact;
  } else if (uk_is_fed(self, value | UK_VALUE_BIT)) {
    fact = uk_fed_fact(self, frame, value | UK_VALUE_BIT, declared);
  } else if (can_be_fed && self->feeds.count == 0) {
    fact.floats = NULL;
    fact.is_assumed = fact.integers || !states_all_numbers(declared, fact.type);
    if (fact.is_assumed && !uk_assume(self, UK_KEPT_DEFAULTS))
      fact = uk_fed_fact(self, frame, value | UK_VALUE_BIT, declared);
  }
  uk_set_fact(self, frame, initializer, uk_keep_fact(self, &fact));
  uk_set_fact(self, frame, value | UK_VALUE_BIT, uk_fact_of(self, initializer));
}

static void define_input(uk_inference *self, const uk_frame *frame, uint32_t value, const uk_fact *given) {
  uk_ref definition = value | UK_VALUE_BIT;
  uk_scope_kind kind = self->model->scopes.at[frame->scope].kind;
  if (given && kind == UK_SCOPE_FUNCTION) {
    uk_set_fact(self, frame, definition, given);
    return;
  }
  uk_type declared = uk_declared_type(frame->scratch, self->model, value);
  uk_fact fact = given ? *given : uk_unknown_fact;
  fact.is_stored = false;
  if (kind == UK_SCOPE_MAIN) {
    fact = uk_fed_fact(self, frame, definition, declared);
  } else if (!given ||
             compare(self, frame,
                     (contradiction){.value = value, .definition = definition, .declared = declared, .fact = &fact},
                     UK_BY_BOTH, UK_BY_BOTH)) {
    fill_in(self, frame->scratch, &fact, declared, !given);
  } else if (uk_types_conflict(declared, fact.type)) {
    fact = uk_poisoned_fact;
  }
  uk_set_fact(self, frame, definition, uk_keep_fact(self, &fact));
}

/* A subgraph may declare a value of an enclosing graph. */
static void check_outer_declaration(uk_inference *self, const uk_frame *frame, uint32_t value) {
  uk_ref definition = self->model->values.at[value].definition;
  if (definition == UK_NONE || uk_definition_scope(self->model, definition) == frame->scope) return;
  const uk_fact *fact = uk_fact_of(self, definition);
  uk_type declared = uk_without_shape(frame->scratch, uk_declared_type(frame->scratch, self->model, value));
  (void)compare(self, frame,
                (contradiction){.value = value, .definition = definition, .declared = declared, .fact = fact},
                UK_BY_CHECKER, UK_BY_NOBODY);
}

void uk_define_values(uk_inference *self, const uk_frame *frame, uk_facts inputs) {
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[frame->scope];
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    if (!uk_value_defines(value) || value->kind == UK_VALUE_INPUT) continue;
    if (frame->is_first_visit || value->paired || !self->facts.at[uk_slot(self, v | UK_VALUE_BIT)])
      define_initializer(self, frame, v);
    if (value->paired) uk_name_mark(&self->defaults, value->name, v + 1);
    uk_arena_clear(frame->scratch);
  }
  uint32_t position = 0;
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INFO && self->declarations && frame->is_first_visit)
      check_outer_declaration(self, frame, v);
    if (value->kind != UK_VALUE_INPUT) continue;
    const uk_fact *given = position < inputs.count ? inputs.at[position++] : NULL;
    uk_ref initializer = value->paired ? (uk_name_marked(&self->defaults, value->name) - 1) | UK_VALUE_BIT : UK_NONE;
    if (value->paired && !given)
      define_default(self, frame, v, initializer);
    else
      define_input(self, frame, v, given);
    if (value->paired && given) uk_set_fact(self, frame, initializer, uk_fact_of(self, v | UK_VALUE_BIT));
    uk_arena_clear(frame->scratch);
  }
}
