/* The visit of a node, and which release of TensorFlow it is held against. */
#include "formats/tensorflow/inference/inference.h"
#include "infer/ops.h"

enum { SPARE_PORTS = 1 << 20, PORTS_PER_USE = 8 };

static void choose_release(uk_tf_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uint32_t version = diagnosis->settings.target == UNKNOT_TARGET_TENSORFLOW ? diagnosis->settings.version : 0;
  self->release = UK_TF_NEWEST;
  if (!version) return;
  while (self->release > 0 && uk_tf_version_of(self->release) > version) self->release--;
  if (uk_tf_version_of(self->release) == version) return;
  self->is_between = self->release < UK_TF_NEWEST && uk_tf_version_of(self->release) < version;
  UK_PUSH(diagnosis->arena, diagnosis->notices,
          uk_format(diagnosis->arena, "There are no facts for TensorFlow %s, so those of %s were used.%s",
                    uk_show_version(diagnosis->arena, version), uk_tf_release_name(self->release),
                    self->is_between ? uk_format(diagnosis->arena, " What %s accepts is at most a warning.",
                                                 uk_tf_release_name(self->release + 1))
                                     : ""));
}

static void *begin(uk_diagnosis *diagnosis) {
  const uk_model *model = diagnosis->model;
  uk_arena *arena = diagnosis->arena;
  uk_tf_state *self = UK_NEW(arena, uk_tf_state, 1);
  self->diagnosis = diagnosis;
  self->is_lenient = uk_tf_details_of(model)->is_lenient;
  for (uk_tf_release release = 0; release < UK_TF_RELEASE_COUNT; release++) self->places[release].arena = arena;
  self->functions = UK_NEW(arena, uk_tf_known *, model->scopes.count);
  self->ports = UK_NEW(arena, uk_tf_ports, model->nodes.count);
  self->allowance = SPARE_PORTS + PORTS_PER_USE * ((uint64_t)model->uses.count + model->nodes.count);
  choose_release(self);
  uk_tf_find_uncalled(diagnosis);
  uk_tf_prepare_dataflow(self);
  self->records_shapes = uk_tf_has_name(model, "_output_shapes");
  self->uses_xla = uk_tf_has_name(model, "_XlaMustCompile");
  self->reshapes_variables = uk_tf_reshapes_variables(arena, diagnosis->model);
  if (model->values.count > 0) self->is_needed = uk_tf_find_needed(arena, model);
  return self;
}

static uk_tf_known *learn(uk_tf_state *state, const uk_tf_operator *definition) {
  uk_arena *arena = state->diagnosis->arena;
  uk_names *names = &state->diagnosis->model->names;
  uk_tf_known *known = UK_NEW(arena, uk_tf_known, 1);
  known->definition = definition;
  if (!definition) return known;
  known->parameter_names = UK_NEW(arena, uk_name, definition->parameters.count);
  for (uint32_t i = 0; i < definition->parameters.count; i++) {
    known->parameter_names[i] = uk_intern(names, definition->parameters.at[i].name);
    known->takes_functions |= definition->parameters.at[i].kind == UK_ATTRIBUTE_FUNCTION;
  }
  for (uint32_t i = 0; i < definition->outputs.count; i++)
    UK_PUSH(arena, known->outputs_by_name, (uk_pair){uk_intern(names, definition->outputs.at[i].name), i});
  uk_pairs_sort(&known->outputs_by_name);
  known->roles = (uk_roles){UK_NEW(arena, const char *, definition->inputs.count),
                            definition->is_function ? 0 : definition->inputs.count};
  for (uint32_t i = 0; i < known->roles.count; i++)
    known->roles.at[i] = uk_format(arena, "its %s", uk_show(arena, definition->inputs.at[i].name));
  return known;
}

uk_tf_known *uk_tf_known_function(uk_tf_state *state, uint32_t scope) {
  if (!state->functions[scope])
    state->functions[scope] =
        learn(state, uk_tf_operator_of_function(state->diagnosis->arena, state->diagnosis->model, scope));
  return state->functions[scope];
}

uk_tf_known *uk_tf_known_operator(uk_tf_state *state, uint32_t node, uk_tf_release release) {
  const uk_model *model = state->diagnosis->model;
  uint32_t callee = model->functions.count > 0 ? uk_callee(model, node) : UK_NONE;
  if (callee != UK_NONE) return uk_tf_known_function(state, callee);
  uk_name op = model->nodes.at[node].op;
  if (!uk_name_marked(&state->places[release], op)) {
    uk_bytes name = uk_name_bytes(model, op);
    uk_tf_known *known = learn(state, uk_tf_operator_named(state->diagnosis->arena, name, release));
    known->is_internal = uk_bytes_start(name, "_");
    known->is_fused = uk_bytes_start(name, "_Fused") ||
                      (state->is_lenient && uk_bytes_among(name, uk_tf_details_of(model)->own_operators));
    known->rule = known->definition || known->is_fused ? uk_tf_find_rule(name) : NULL;
    known->kernels = uk_tf_kernels_of(name);
    known->is_repeatable = uk_tf_is_repeatable(known, name);
    known->library = known->definition ? NULL : uk_tf_library_of(name);
    UK_PUSH(state->diagnosis->arena, state->known, known);
    uk_name_mark(&state->places[release], op, state->known.count);
  }
  return state->known.at[uk_name_marked(&state->places[release], op) - 1];
}

static void check_removal(uk_tf_visit *self) {
  if (self->definition->removed_in == UK_NONE) return;
  const uk_model *model = self->context->model;
  uint32_t version = uk_tf_graph_of(model, self->context->node->scope)->producer;
  if (version < self->definition->removed_in) return;
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_OP_DEPRECATED, UK_BY_BOTH,
                  uk_format(self->context->scratch,
                            "uses an operator that was removed in GraphDef version %u, and the graph has version %u",
                            self->definition->removed_in, version));
  uk_fault_help(
      self->context, finding,
      "Use the operator that replaced it. If the node was copied from an old graph, copy graph_def.versions too.");
}

static void check(uk_tf_visit *self) {
  static void (*const steps[])(uk_tf_visit *) = {
      check_removal,      uk_tf_bind_attributes, uk_tf_settle_missing_attributes,
      uk_tf_check_inputs, uk_tf_check_constant,  uk_tf_check_calls};
  self->definition = self->known->definition;
  self->given = UK_NEW(self->context->scratch, const uk_attribute *, 2 * (size_t)self->definition->parameters.count);
  self->values = self->given + self->definition->parameters.count;
  for (size_t i = 0; i < UK_COUNT(steps) && !self->is_stopped; i++) steps[i](self);
}

bool uk_tf_is_accepted_by(const uk_tf_visit *self, uk_tf_release release) {
  uk_tf_visit trial = {.context = self->context,
                       .state = self->state,
                       .release = release,
                       .known = uk_tf_known_operator(self->state, self->context->index, release),
                       .attributes = self->attributes,
                       .is_trial = true};
  if (!trial.known->definition) return false;
  check(&trial);
  return !trial.is_refused;
}

static void note_other_releases(const uk_tf_visit *self, uk_finding *finding) {
  uk_tf_release other = self->release + 1;
  while (other < UK_TF_RELEASE_COUNT && !uk_tf_is_accepted_by(self, other)) other++;
  if (other == UK_TF_RELEASE_COUNT && self->release > 0 && uk_tf_is_accepted_by(self, self->release - 1))
    other = self->release - 1;
  if (other < UK_TF_RELEASE_COUNT)
    uk_fault_note(self->context, finding, "TensorFlow %s refuses this node, and %s accepts it.",
                  uk_tf_release_name(self->release), uk_tf_release_name(other));
}

uk_finding *uk_tf_fault(uk_tf_visit *self, uk_code code, unsigned refusal, const char *words) {
  bool refuses = refusal & UK_BY_RUNTIME;
  self->is_refused |= refuses;
  self->is_stopped |= !(refusal & UK_HARMLESS);
  if (self->is_trial) return NULL;
  bool is_uncertain = refuses && self->state->is_between && uk_tf_is_accepted_by(self, self->release + 1);
  if (is_uncertain || self->state->is_lenient) refusal &= UK_HARMLESS | UK_AT_RUN;
  uk_finding *finding = uk_fault(self->context, code, refusal, "%s", words);
  if (finding && refuses && !finding->is_brief && !self->state->is_lenient) note_other_releases(self, finding);
  return finding;
}

/* Gives the outputs their types. Returns whether their number is known. */
static bool check_node(uk_context *context, const uk_tf_known *known) {
  uk_tf_state *state = context->state;
  const uk_tf_operator *definition = known->definition;
  if (definition->is_function && !uk_tf_spend(state, (uint64_t)definition->inputs.count + definition->outputs.count +
                                                         definition->parameters.count))
    return false;
  uk_tf_visit self = {.context = context,
                      .state = state,
                      .release = state->release,
                      .known = known,
                      .attributes = context->attributes,
                      .is_trial = known->is_internal};
  check(&self);
  if (!self.is_stopped) uk_tf_set_outputs(&self);
  return state->ports[context->index].known != NULL;
}

static void visit_node(uk_context *context) {
  uk_tf_state *state = context->state;
  uk_reach reach = uk_tf_pass_gates(context);
  if (state->is_needed && !state->is_needed[context->index]) reach = UK_MAX(reach, UK_MAY_RUN);
  uk_tf_check_ports(context);
  state->ports[context->index].known = NULL;
  const uk_tf_known *known = uk_tf_known_operator(state, context->index, state->release);
  bool is_counted = known->definition && check_node(context, known);
  bool is_like_input = !is_counted && known->is_fused;
  if (is_like_input)
    uk_set_element(context, 0, input_element(context, 0));
  else if (!known->definition)
    uk_tf_report_unknown_operator(context, known);

  context->reach = UK_MAX(context->reach, reach);
  if (is_counted && known->definition->is_function)
    uk_tf_follow_call(context, uk_callee(context->model, context->index));
  else if (is_counted || is_like_input)
    uk_tf_apply_rule(context, known);
  if (is_counted && !known->definition->is_function) uk_tf_check_kernels(context, known);
  uk_tf_check_recorded_shapes(context, is_counted);
}

/* The importer infers the shapes of a main graph, whichever of its nodes will run. */
static bool compares_sizes_at_load(const uk_context *context) {
  return context->model->scopes.at[context->node->scope].kind == UK_SCOPE_MAIN &&
         !((uk_tf_state *)context->state)->is_lenient;
}

static const char *show_signature(uk_arena *arena, uk_model *model, uint32_t node) {
  const uk_tf_operator *definition = uk_tf_operator_of_node(arena, model, node);
  return definition ? uk_tf_show_operator(arena, model, uk_name_bytes(model, model->nodes.at[node].op), definition)
                    : NULL;
}

static uk_bytes port_name(uk_arena *arena, const uk_model *model, uint32_t node, uint32_t port) {
  uk_text text = {.arena = arena};
  uk_append(&text, uk_name_bytes(model, model->nodes.at[node].name));
  uk_print(&text, ":%u", port);
  return uk_text_bytes(&text);
}

const uk_infer_ops uk_tf_infer = {
    .runtime = UNKNOT_TARGET_TENSORFLOW,
    .unsqueeze = "ExpandDims",
    .keeps_open_references = true,
    .attribute_tag = TF_NODE_ATTR,
    .may_repeat = uk_tf_may_repeat,
    .begin = begin,
    .node = visit_node,
    .needs_trial = uk_tf_needs_trial,
    .compares_sizes_at_load = compares_sizes_at_load,
    .end = uk_tf_check_declarations,
    .input_named = uk_tf_input_named,
    .takes_element = uk_tf_takes_element,
    .port = uk_tf_port,
    .port_name = port_name,
    .signature = show_signature,
};
