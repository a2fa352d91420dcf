/* The number of a node's inputs, and the type that arrives along each edge. */
#include "formats/tensorflow/inference/inference.h"

bool uk_tf_may_expand(const uk_context *context) {
  const uk_model *model = context->model;
  if (model->scopes.at[context->node->scope].kind != UK_SCOPE_FUNCTION) return false;
  UK_EACH_USE(u, context->node) {
    if (model->uses.at[u].kind != UK_USE_CONTROL && uk_tf_may_read_several(context->state, u)) return true;
  }
  return false;
}

static void report_count(uk_tf_visit *self, uint64_t wanted) {
  enum { SHOWN = 8 };
  uk_context *context = self->context;
  uk_text names = {.arena = context->scratch};
  for (uint32_t i = 0; i < UK_MIN(self->definition->inputs.count, SHOWN + 1); i++) {
    const uk_tf_argument *argument = &self->definition->inputs.at[i];
    uint32_t length = argument->is_type_list ? argument->type_attribute : argument->count_attribute;
    uk_print(&names, "%s%s", i ? ", " : "", i < SHOWN ? uk_tf_show(self, argument->name) : "…");
    if (length != UK_NONE && i < SHOWN)
      uk_print(&names, " (%s, as its %s says)", uk_number(names.arena, uk_tf_argument_length(self->values, argument)),
               uk_tf_show(self, self->definition->parameters.at[length].name));
  }
  /* A lenient runtime passes over extra inputs, and has defaults for some last ones. */
  unsigned refusal = UK_BY_BOTH | (context->input_count == 0 ? UK_AT_RUN : 0);
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_INPUT_COUNT, refusal,
                  uk_format(context->scratch, "takes %s, and has %s", uk_counted(context->scratch, wanted, "input"),
                            uk_number(context->scratch, context->input_count)));
  if (names.count > 0) uk_fault_note(context, finding, "It takes: %s.", uk_text_string(&names));
  uk_fault_help(context, finding, "%s",
                context->input_count > wanted
                    ? "Remove the extra input, or correct the attribute that counts the inputs."
                    : "Restore the missing input. A control input, with '^', does not count.");
}

/* One input, and what the operator wants there. */
typedef struct edge {
  const uk_tf_argument *argument;
  uint32_t input;
  uk_ref use;
  uint32_t producer; /* UK_NONE for a function's argument */
  uk_element wanted, got;
} edge;

static uk_role role_of(const uk_model *model, uint32_t node) {
  return node == UK_NONE ? UK_ROLE_OTHER : model->nodes.at[node].role;
}

static uk_finding *report_edge(uk_tf_visit *self, const edge *at, const char *words) {
  uk_finding *finding = uk_tf_fault(self, UK_CODE_TYPE_MISMATCH, UK_BY_BOTH, words);
  uk_fault_input(self->context, finding, at->input);
  if (finding) finding->value = self->context->model->uses.at[at->use].name;
  return finding;
}

static void report_variable(uk_tf_visit *self, const edge *at) {
  uk_context *context = self->context;
  uk_role role = role_of(context->model, at->producer);
  uk_finding *finding = report_edge(self, at,
                                    uk_format(context->scratch, "needs a variable for its input %s, and gets %s",
                                              uk_tf_show(self, at->argument->name),
                                              role == UK_ROLE_CONSTANT      ? "a constant"
                                              : role == UK_ROLE_PLACEHOLDER ? "a placeholder"
                                                                            : "a plain value"));
  if (role == UK_ROLE_CONSTANT)
    uk_fault_note(context, finding, "Freezing turned the variable into a Const, and left this node, which %s.",
                  at->argument->is_reference ? "updates it or hands it on to be updated" : "takes its resource handle");
  uk_fault_help(context, finding, "%s",
                role != UK_ROLE_CONSTANT ? "Connect it to the variable itself, with no Identity or read in between."
                : at->argument->is_reference
                    ? "Build the graph for inference before freezing it, with training=False for batch normalization, "
                      "or leave this variable out of the freezing."
                    : "Freeze with convert_variables_to_constants_v2, which also rewrites the reads inside functions "
                      "and loops, or leave this variable out of the freezing.");
}

/* Where many nodes expect another type of one value, the fault is that value's. */
static bool joins_earlier_finding(uk_tf_visit *self, const edge *at) {
  uk_finding *earlier = self->state->mismatches ? self->state->mismatches[at->producer] : NULL;
  if (!earlier) return false;
  self->is_stopped = self->context->is_faulty = true;
  if (!self->context->is_first_visit) return true;
  earlier->count++;
  uk_add_site(self->context->diagnosis, earlier, self->context->index, "expects another type of it too");
  return true;
}

static void report_type(uk_tf_visit *self, const edge *at) {
  uk_context *context = self->context;
  uk_tf_state *state = self->state;
  bool is_first_port = !self->is_trial && at->producer != UK_NONE && uk_tf_port(state->diagnosis, state, at->use) == 0;
  if (is_first_port && joins_earlier_finding(self, at)) return;
  const char *wanted = uk_element_name(at->wanted), *got = uk_element_name(at->got);
  uint32_t p = at->argument->type_attribute;
  const char *reason = p == UK_NONE
                           ? ""
                           : uk_format(context->scratch, ", as %s %s says", self->given[p] ? "its" : "the default of",
                                       uk_tf_show(self, self->definition->parameters.at[p].name));
  uk_finding *finding = report_edge(self, at,
                                    uk_format(context->scratch, "needs %s for its input %s%s, and gets %s", wanted,
                                              uk_tf_show(self, at->argument->name), reason, got));
  if (!finding) return;
  if (is_first_port) {
    if (!state->mismatches)
      state->mismatches = UK_NEW(context->diagnosis->arena, uk_finding *, context->model->nodes.count);
    state->mismatches[at->producer] = finding;
  }
  if (role_of(context->model, at->producer) == UK_ROLE_PLACEHOLDER) {
    uk_fault_note(context, finding,
                  "A tool has probably retyped the Placeholder, as optimize_for_inference and strip_unused do to every "
                  "input, and left its readers as they were.");
    uk_fault_help(
        context, finding,
        "Give the Placeholder the type %s again (--placeholder_type_enum=%u in those tools), or put a Cast behind it.",
        wanted, uk_tf_data_type(at->wanted));
  } else {
    uk_fault_help(
        context, finding,
        "Put a Cast from %s to %s on this edge, or change the type on one side. TensorFlow converts nothing by itself.",
        got, wanted);
  }
}

/* A loop's way back has not been visited yet, and says its type in T. */
static uk_element type_of_way_back(const uk_context *context, uint32_t producer) {
  enum { LONGEST = 4096 }; /* bytes of a node that is read again for each of its readers */
  uk_span span = context->model->nodes.at[producer].span;
  if (span.end - span.start > LONGEST) return UK_NO_ELEMENT;
  const uk_attribute *type =
      uk_find_attribute(context->model, uk_node_attributes(context->scratch, context->model, producer), "T");
  if (!type || type->kind != UK_ATTRIBUTE_TYPE || type->is_list) return UK_NO_ELEMENT;
  return type->types->element;
}

static void check_edge(uk_tf_visit *self, edge *at) {
  const uk_model *model = self->context->model;
  const uk_use *use = &model->uses.at[at->use];
  at->producer = uk_producer(model, use->definition);
  at->got = self->context->inputs[at->input]->type.element;
  if (use->kind == UK_USE_LOOP_BACK) at->got = type_of_way_back(self->context, at->producer);
  const uk_tf_argument *output = at->argument->is_reference ? uk_tf_output_read_by(self->state, at->use) : NULL;
  bool lacks_reference = output && !output->is_reference && !self->state->ports[at->producer].known->is_internal;
  bool lacks_handle = at->wanted == UK_RESOURCE && at->got && at->got != UK_RESOURCE;
  if (lacks_reference || (lacks_handle && role_of(model, at->producer) == UK_ROLE_CONSTANT))
    report_variable(self, at);
  else if (at->got && at->wanted && at->got != at->wanted)
    report_type(self, at);
}

void uk_tf_check_inputs(uk_tf_visit *self) {
  const uk_context *context = self->context;
  const uk_tf_operator *definition = self->definition;
  uint64_t wanted = 0;
  for (uint32_t i = 0; i < definition->inputs.count; i++) {
    uint32_t length = uk_tf_argument_length(self->values, &definition->inputs.at[i]);
    if (length == UK_NONE) return;
    wanted += length;
  }
  /* A data input of these two is a fault of the structure. */
  if (context->node->role == UK_ROLE_CONSTANT || context->node->role == UK_ROLE_PLACEHOLDER ||
      uk_tf_may_expand(self->context))
    return;
  if (wanted != context->input_count) {
    report_count(self, wanted);
    return;
  }
  edge at = {.use = context->node->first_input};
  for (at.argument = definition->inputs.at; at.input < wanted && !self->is_stopped; at.argument++) {
    uint32_t length = uk_tf_argument_length(self->values, at.argument);
    for (uint32_t k = 0; k < length && !self->is_stopped; k++, at.input++, at.use++) {
      while (context->model->uses.at[at.use].kind == UK_USE_CONTROL) at.use++;
      at.wanted = uk_tf_argument_element(self->values, at.argument, k);
      check_edge(self, &at);
    }
  }
}
