/* Which functions are called, and whether a node that runs one states its types. */
#include "formats/tensorflow/inference/inference.h"

#include "formats/tensorflow/rules/rules.h"

void uk_tf_find_uncalled(uk_diagnosis *diagnosis) {
  const uk_model *model = diagnosis->model;
  if (model->functions.count == 0) return;
  uk_arena *scratch = uk_arena_new(diagnosis->arena->job);
  uk_ids from = {0}, to = {0}, queue = {0};
  for (uint32_t i = 0; i < model->nodes.count + model->calls.count; i++) {
    const uk_reference *call = i < model->nodes.count ? NULL : &model->calls.at[i - model->nodes.count];
    uint32_t scope = model->nodes.at[call ? call->node : i].scope;
    uint32_t callee = call ? uk_find_function(model, scope, call->name, 0, 0) : uk_callee(model, i);
    if (callee == UK_NONE || (call && uk_bytes_start(uk_name_bytes(model, call->attribute), "_"))) continue;
    UK_PUSH(scratch, from, scope);
    UK_PUSH(scratch, to, callee);
  }
  /* tf.saved_model.load imports every function. */
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    diagnosis->scopes[s].is_uncalled =
        model->scopes.at[s].kind == UK_SCOPE_FUNCTION && !uk_is_tf2_saved_model(model, s);
    if (!diagnosis->scopes[s].is_uncalled) UK_PUSH(scratch, queue, s);
  }
  uk_csr calls = uk_group_edges(scratch, &(unknot_edges){model->scopes.count, from.count, from.at, to.at}, from.at);
  for (uint32_t head = 0; head < queue.count; head++) {
    for (uint32_t i = calls.offsets[queue.at[head]]; i < calls.offsets[queue.at[head] + 1]; i++) {
      uint32_t callee = to.at[calls.edges[i]];
      if (diagnosis->scopes[callee].is_uncalled) UK_PUSH(scratch, queue, callee);
      diagnosis->scopes[callee].is_uncalled = false;
    }
  }
  uk_arena_free(scratch);
}

/* The operators that hand their inputs to a function, and the attributes that list the types on each side. */
static const struct {
  const char *operators, *function, *arguments, *results;
} callers[] = {
    {"PartitionedCall StatefulPartitionedCall", "f", "Tin", "Tout"},
    {"If StatelessIf", "then_branch", "Tin", "Tout"},
    {"If StatelessIf", "else_branch", "Tin", "Tout"},
    {"Case StatelessCase", "branches", "Tin", "Tout"},
    {"While StatelessWhile", "body", "T", "T"},
    {"While StatelessWhile", "cond", "T", NULL},
};

static const uk_attribute *value_named(const uk_tf_visit *self, const char *name) {
  uint32_t p = name ? uk_tf_find_parameter(self->definition, uk_bytes_of(name)) : UK_NONE;
  return p == UK_NONE ? NULL : self->values[p];
}

/* How a list of types differs from a function's arguments or results, or NULL. */
static const char *difference(uk_arena *arena, const uk_attribute *types, const uk_tf_argument *declared,
                              uint32_t count, const char *noun) {
  if (!types) return NULL;
  if (types->count != count)
    return uk_format(arena, "%s, and it has %s", uk_counted(arena, types->count, noun), uk_number(arena, count));
  for (uint32_t i = 0; types->types && i < count; i++)
    if (declared[i].element && types->types[i].element && declared[i].element != types->types[i].element)
      return uk_format(arena, "%s as its %s %s, which is %s", uk_element_name(types->types[i].element), noun,
                       uk_show(arena, declared[i].name), uk_element_name(declared[i].element));
  return NULL;
}

static void check_call(uk_tf_visit *self, uk_bytes name, const uk_attribute *arguments, const uk_attribute *results) {
  uk_context *context = self->context;
  uint32_t scope =
      uk_find_function(context->model, context->node->scope, uk_names_find(&context->model->names, name), 0, 0);
  const uk_tf_operator *function = scope == UK_NONE ? NULL : uk_tf_known_function(self->state, scope)->definition;
  if (!function || uk_tf_is_generic(function)) return;
  const char *fault = difference(context->scratch, arguments, function->inputs.at, function->inputs.count, "argument");
  if (!fault) fault = difference(context->scratch, results, function->outputs.at, function->outputs.count, "result");
  if (!fault) return;
  /* The importer follows a plain call to infer shapes, and needs a tensor for each argument and result. */
  bool is_refused = value_named(self, "f") && ((arguments && arguments->count < function->inputs.count) ||
                                               (results && results->count < function->outputs.count));
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_SUBGRAPH_SIGNATURE, is_refused ? UK_BY_BOTH : UK_BY_NOBODY | UK_HARMLESS,
                  uk_format(context->scratch, "calls %s with %s", uk_tf_show(self, name), fault));
  if (!is_refused) uk_fault_note(context, finding, "TensorFlow imports this, and finds out only when the node is run.");
  uk_fault_help(context, finding, "A rewrite has changed the function or its caller, and not the other.");
}

void uk_tf_check_calls(uk_tf_visit *self) {
  const uk_model *model = self->context->model;
  if (model->functions.count == 0 || !self->known->takes_functions) return;
  uk_bytes op = uk_name_bytes(model, self->context->node->op);
  for (size_t i = 0; i < UK_COUNT(callers); i++) {
    const uk_attribute *functions =
        uk_bytes_among(op, callers[i].operators) ? value_named(self, callers[i].function) : NULL;
    for (uint32_t k = 0; functions && functions->strings && k < functions->count; k++)
      check_call(self, functions->strings[k], value_named(self, callers[i].arguments),
                 value_named(self, callers[i].results));
  }
}
