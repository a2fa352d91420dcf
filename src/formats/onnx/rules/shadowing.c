/* shadowed-name: a subgraph defines a name that an enclosing graph has. Whether that is a fault depends on when the
 * outer value exists. */
#include "formats/onnx/rules/rules.h"

#include <stdlib.h>

typedef enum timing {
  EARLIER,   /* an input or an initializer, or made by a node listed before the owner */
  NEEDED,    /* listed later, but the owner depends on it */
  HOISTED,   /* a later Constant, which ONNX Runtime turns into an initializer */
  UNRELATED, /* listed later and independent of the owner */
  AFTERWARDS /* made by the owner, or by a node that depends on it: valid */
} timing;

/* ONNX Runtime treats the Constants of a subgraph as initializers where it inlines a function, and once did always. */
static bool is_lifted_constant(const uk_diagnosis *self, uk_ref inner) {
  const uk_model *model = self->model;
  uint32_t producer = uk_producer(model, inner), root = model->scopes.at[uk_definition_scope(model, inner)].root;
  return producer != UK_NONE && model->nodes.at[producer].role == UK_ROLE_CONSTANT &&
         (model->scopes.at[root].kind == UK_SCOPE_FUNCTION || uk_onnx_lifts_subgraph_constants(self));
}

static timing timing_by_place(const uk_diagnosis *self, const uk_clash *clash) {
  const uk_model *model = self->model;
  uint32_t producer = uk_producer(model, clash->earlier);
  if (producer == UK_NONE || clash->owner == UK_NONE || producer < clash->owner) return EARLIER;
  if (producer == clash->owner) return AFTERWARDS;
  if (model->nodes.at[producer].role != UK_ROLE_CONSTANT) return UNRELATED;
  return is_lifted_constant(self, clash->later) ? UNRELATED : HOISTED;
}

/* Settles the clashes whose owners are in one scope by asking, in both directions, which node depends on which. */
static void time_by_dependence(const uk_model *model, const uk_pair *group, uint32_t count, timing *timings) {
  uk_arena *scratch = uk_arena_new(model->arena->job);
  const uk_scope *scope = &model->scopes.at[group->key];
  unknot_edges graph = uk_scope_graph_of(scratch, model, group->key, 0).edges;
  uint32_t *owners = UK_NEW(scratch, uint32_t, count), *producers = UK_NEW(scratch, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_clash *clash = &model->shadows.at[group[i].item];
    owners[i] = clash->owner - scope->first_node;
    producers[i] = uk_producer(model, clash->earlier) - scope->first_node;
  }
  bool *follows = UK_NEW(scratch, bool, count), *precedes = UK_NEW(scratch, bool, count);
  uk_require(scratch->job,
             uk_graph_reaches(&graph, &(unknot_edges){graph.node_count, count, owners, producers}, follows));
  if (scope->order != UK_IN_ORDER)
    uk_require(scratch->job,
               uk_graph_reaches(&graph, &(unknot_edges){graph.node_count, count, producers, owners}, precedes));
  for (uint32_t i = 0; i < count; i++) {
    timing *result = &timings[group[i].item];
    if (follows[i])
      *result = AFTERWARDS;
    else if (precedes[i] && *result != EARLIER)
      *result = NEEDED;
  }
  uk_arena_free(scratch);
}

static timing *time_clashes(uk_arena *scratch, const uk_diagnosis *self) {
  const uk_model *model = self->model;
  timing *timings = UK_NEW(scratch, timing, model->shadows.count);
  uk_pairs open = {0};
  for (uint32_t i = 0; i < model->shadows.count; i++) {
    const uk_clash *clash = &model->shadows.at[i];
    timings[i] = timing_by_place(self, clash);
    if (clash->owner == UK_NONE || uk_producer(model, clash->earlier) == UK_NONE || timings[i] == AFTERWARDS) continue;
    uint32_t scope = model->nodes.at[clash->owner].scope;
    if (timings[i] != EARLIER || model->scopes.at[scope].order != UK_IN_ORDER)
      UK_PUSH(scratch, open, (uk_pair){scope, i});
  }
  uk_pairs_sort(&open);
  for (uint32_t start = 0, end = 0; start < open.count; start = end) {
    end = uk_pairs_run_end(&open, start);
    time_by_dependence(model, &open.at[start], end - start, timings);
  }
  return timings;
}

/* By output: whether it is read, in its own graph or below, by a node that is not listed after its producer. */
static bool *find_early_reads(uk_arena *scratch, const uk_model *model) {
  bool *is_early = UK_NEW(scratch, bool, model->outputs.count);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (model->scopes.at[s].order == UK_IN_ORDER || model->scopes.at[s].parent == UK_NONE) continue;
    uk_scope_graph graph = uk_scope_graph_of(scratch, model, s, 0);
    for (uint32_t e = 0; e < graph.edges.edge_count; e++)
      if (graph.from[e] >= graph.to[e]) is_early[uk_use_definition(model, graph.uses[e])] = true;
  }
  return is_early;
}

/* What decides whether an inner value may be renamed. */
typedef struct bindings {
  uk_ids by_name;            /* ascending: definitions that an owner may bind by name */
  uk_ids hidden_by_constant; /* ascending: definitions that a constant of another value hides */
  uk_name_marks differs;     /* names with a clash that is not between constants of one value */
} bindings;

static int compare_refs(const void *left, const void *right) {
  return UK_COMPARE(*(const uk_ref *)left, *(const uk_ref *)right);
}

static bool is_among(uk_ids sorted, uk_ref definition) {
  return sorted.count > 0 && bsearch(&definition, sorted.at, sorted.count, sizeof definition, compare_refs);
}

static bool is_initializer(const uk_model *model, uk_ref definition) {
  const uk_value *value = uk_ref_value(model, definition);
  return value && value->kind != UK_VALUE_INPUT;
}

/* An input's default is no constant, since the input may be fed. */
static bool is_fixed(const uk_diagnosis *self, uk_ref definition) {
  const uk_value *value = uk_ref_value(self->model, definition);
  return !(value && value->paired) && !is_among(self->contested, definition);
}

static bindings find_bindings(uk_diagnosis *self, uk_arena *scratch) {
  uk_model *model = self->model;
  bindings found = {.differs.arena = scratch};
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if ((value->kind == UK_VALUE_INPUT || value->kind == UK_VALUE_OUTPUT) && uk_onnx_binds_by_name(model, value->scope))
      UK_PUSH(scratch, found.by_name, value->definition);
  }
  for (uint32_t i = 0; i < model->shadows.count; i++) {
    const uk_clash *clash = &model->shadows.at[i];
    bool is_constant = is_initializer(model, clash->later) || is_lifted_constant(self, clash->later);
    if (is_constant && is_fixed(self, clash->earlier) && is_fixed(self, clash->later) &&
        uk_onnx_same_constant(model, clash->earlier, clash->later))
      continue;
    uk_name_mark(&found.differs, uk_definition_name(model, clash->later), 1);
    if (is_constant) UK_PUSH(scratch, found.hidden_by_constant, clash->earlier);
  }
  UK_SORT(found.by_name, compare_refs);
  UK_SORT(found.hidden_by_constant, compare_refs);
  return found;
}

/* Why the inner value may not be renamed, or NULL. */
static const char *obstacle_to_renaming(const uk_diagnosis *self, const bindings *bound, uk_ref inner, timing when,
                                        bool is_ambiguous) {
  const uk_model *model = self->model;
  bool differs = uk_name_marked(&bound->differs, uk_definition_name(model, inner));
  if (is_among(bound->by_name, inner))
    return "The subgraph's owner is no standard operator, and may find its inputs and outputs by name, so this one is "
           "not renamed. If a tool refuses the model, rename the outer value.";
  if (differs && is_initializer(model, inner))
    return "ONNX Runtime may read the outer value in place of this initializer, so a rename could change the model's "
           "output. Decide which one is meant.";
  if (differs && when != UNRELATED && is_lifted_constant(self, inner))
    return "ONNX Runtime may read the outer value in place of this Constant, so a rename could change the model's "
           "output. Decide which one is meant.";
  if (is_among(bound->hidden_by_constant, inner))
    return "A constant further in has this name too, and ONNX Runtime may read this value in its place. Settle that "
           "first.";
  if (is_ambiguous)
    return "The subgraph reads the name before it defines it, so either value may be meant. Rename the inner value, "
           "with the readers that mean it.";
  if (is_among(self->contested, inner)) return "The subgraph defines the name more than once. Settle that first.";
  if (model->scopes.at[model->scopes.at[uk_definition_scope(model, inner)].root].takes_graphs)
    return "This function takes a graph as an attribute, which may read the name too. Rename the inner value by hand.";
  return NULL;
}

static const char *who_refuses(const uk_diagnosis *self, uk_ref inner, timing when) {
  if (uk_ref_value(self->model, inner))
    return "Only the specification forbids this: onnx.checker and ONNX Runtime accept it.";
  if (when == HOISTED)
    return "onnx.checker accepts this. ONNX Runtime refuses it, since it turns the outer Constant into an initializer.";
  if (when == UNRELATED)
    return "This is valid in the stored order, but ONNX Runtime refuses it when its own order puts the outer node "
           "first.";
  if (is_lifted_constant(self, inner) && uk_onnx_lifts_subgraph_constants(self))
    return "ONNX Runtime takes this up to 1.17, since it turns the Constant into an initializer. onnx.checker refuses "
           "it.";
  if (is_lifted_constant(self, inner))
    return "onnx.checker refuses this once the nodes are in order. ONNX Runtime may run it, since it is in a function.";
  if (when == NEEDED)
    return "The outer node is listed later, but every valid order puts it first. onnx.checker and ONNX Runtime refuse "
           "that.";
  return "onnx.checker and ONNX Runtime refuse this as not in \"single static assignment\" form. TensorRT allows it.";
}

static void add_definition(uk_diagnosis *self, uk_finding *finding, uk_ref definition, const char *deed) {
  const uk_value *value = uk_ref_value(self->model, definition);
  if (value)
    uk_add_declaration(self, finding, value->scope,
                       uk_format(self->arena, "%s %s", uk_show_definition(self->arena, self->model, definition), deed));
  else
    uk_add_site(self, finding, uk_producer(self->model, definition), deed);
}

static uk_finding *add_shadow(uk_diagnosis *self, const uk_clash *clash, timing when) {
  const uk_model *model = self->model;
  uint32_t scope = uk_definition_scope(model, clash->later), outer = uk_definition_scope(model, clash->earlier);
  if (uk_ref_value(model, clash->later) || when == UNRELATED)
    return uk_add_finding(self, UK_CODE_SHADOWED_NAME, UNKNOT_WARNING, scope);
  if (when == HOISTED) return uk_add_runtime_finding(self, UK_CODE_SHADOWED_NAME, scope, UK_THE_COMPILER);
  bool is_taken = is_lifted_constant(self, clash->later) &&
                  (model->scopes.at[outer].kind == UK_SCOPE_FUNCTION || uk_onnx_lifts_subgraph_constants(self));
  return uk_add_structural_error(self, UK_CODE_SHADOWED_NAME, scope,
                                 UK_THE_COMPILER | (is_taken ? UK_THE_RUNTIME : UK_NO_CONSUMER));
}

static void report(uk_diagnosis *self, const bindings *bound, const uk_clash *clash, timing when, bool is_ambiguous) {
  const uk_model *model = self->model;
  uint32_t scope = uk_definition_scope(model, clash->later);
  uk_name name = uk_definition_name(model, clash->later);

  const char *obstacle = obstacle_to_renaming(self, bound, clash->later, when, is_ambiguous);
  if (!obstacle) uk_add_repair(self, &uk_repair_rename_value, UK_CODE_SHADOWED_NAME, clash->later);
  if (is_ambiguous && !self->scopes[scope].order_matters)
    self->scopes[scope].order_matters = uk_format(
        self->arena, "it reads %s before defining it, and an outer graph has that name too", uk_quote(self, name));

  uk_finding *finding = add_shadow(self, clash, when);
  if (!finding) return;
  finding->value = name;
  finding->fixable = !obstacle;
  finding->message =
      uk_format(self->arena, "a subgraph defines %s, which an enclosing graph defines too", uk_quote(self, name));
  finding->help = obstacle ? obstacle : "The repair gives the inner value a new name, along with its readers.";
  add_definition(self, finding, clash->earlier, "defines it");
  add_definition(self, finding, clash->later, "hides that with its own");
  uk_note_consumers(self, finding, who_refuses(self, clash->later, when));
}

static void check_shadowing(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->shadows.count == 0) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  const timing *timings = time_clashes(scratch, self);
  const bool *is_read_early = find_early_reads(scratch, model);
  bindings bound = find_bindings(self, scratch);
  for (uint32_t i = 0; i < model->shadows.count; i++) {
    const uk_clash *clash = &model->shadows.at[i];
    if (timings[i] != AFTERWARDS)
      report(self, &bound, clash, timings[i], !(clash->later & UK_VALUE_BIT) && is_read_early[clash->later]);
  }
  uk_arena_free(scratch);
}

const uk_rule uk_rule_shadowed_name = {
    .name = "shadowed-name",
    .summary = "A subgraph defines a name that an enclosing graph defines too.",
    .meaning = "It is an error if the outer value exists by the time the subgraph runs. It is a warning if that "
               "depends on the order that a runtime picks, or if the inner name is an input or an initializer, which "
               "onnx.checker and ONNX Runtime let pass.",
    .example = "h = Relu(x)\n"
               "y = If(flag) then { h = Tanh(x) }    # h again",
    .cure = "`unknot fix` renames the inner value, unless a new name could change the result. It leaves alone a "
            "constant that differs from the outer one, a name that the subgraph reads before defining it, and the "
            "inputs and outputs of a subgraph whose owner is no standard operator.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_onnx,
    .stage = UK_STAGE_NAMES,
    .check = check_shadowing,
};
