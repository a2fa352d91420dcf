/* Outputs whose names exist, but not where the rules demand. */
#include "formats/onnx/rules/rules.h"

/* Identity took sequences in opset 14, one after If and Loop did, and optionals in 16. */
static bool identity_can_pass(uk_diagnosis *self, const uk_value *output) {
  uk_model *model = self->model;
  int64_t opset = uk_opset_version(model, output->scope, 0);
  uk_name identity = uk_names_find(&model->names, uk_bytes_of("Identity"));
  if (opset < 1 || uk_find_function(model, output->scope, identity, 0, 0) != UK_NONE) return false;
  uk_type type = uk_declared_type(self->arena, model, (uint32_t)(output - model->values.at));
  if (type.kind == UK_MAP || type.kind == UK_SPARSE_TENSOR) return false;
  if (uk_type_has_item(type)) return opset >= (type.kind == UK_OPTIONAL ? 16 : 14);
  return type.kind == UK_TENSOR || opset != 13;
}

/* Worked out when first needed. */
typedef struct survey {
  uk_arena *arena;
  uint32_t **components; /* by scope that has a cycle */
  bool *is_read;         /* by output */
} survey;

/* Whether the value is the owner's own result, or depends on it. */
static bool closes_cycle(const uk_diagnosis *self, survey *known, const uk_value *output) {
  const uk_model *model = self->model;
  uint32_t producer = uk_producer(model, output->definition), scope = uk_definition_scope(model, output->definition);
  uint32_t owner = uk_enclosing_node(model, output->scope, scope), count = 0;
  if (producer == UK_NONE || owner == UK_NONE || !self->scopes[scope].is_cyclic) return false;
  if (!known->components) known->components = uk_alloc(known->arena, model->scopes.count, sizeof(uint32_t *));
  if (!known->components[scope]) {
    unknot_edges graph = uk_scope_graph_of(known->arena, model, scope, 0).edges;
    known->components[scope] = UK_NEW(known->arena, uint32_t, graph.node_count);
    uk_require(known->arena->job, uk_graph_components(&graph, uk_group_edges(known->arena, &graph, graph.from),
                                                      known->components[scope], &count));
  }
  return known->components[scope][uk_node_index(model, producer)] ==
         known->components[scope][uk_node_index(model, owner)];
}

/* The last value that a subgraph makes and nothing reads, or 0. Only its last nodes are looked at. */
static uk_name own_result(const uk_model *model, survey *known, uint32_t s) {
  enum { LOOKED_AT = 256 };
  if (!known->is_read) known->is_read = uk_find_read_definitions(known->arena, model);
  const uk_scope *scope = &model->scopes.at[s];
  for (uint32_t back = 1; back <= UK_MIN(scope->node_count, LOOKED_AT); back++) {
    UK_EACH_OUTPUT(o, &model->nodes.at[scope->first_node + scope->node_count - back]) {
      if (model->outputs.at[o].name && !known->is_read[o]) return model->outputs.at[o].name;
    }
  }
  return 0;
}

static const char *suggest_own_result(uk_diagnosis *self, survey *known, uk_finding *finding) {
  const char *fault = "That value waits for this subgraph's owner, so an Identity node would keep the cycle.";
  uk_name own = own_result(self->model, known, finding->scope);
  if (!own) return uk_format(self->arena, "%s Return a value that the subgraph makes.", fault);
  UK_PUSH(self->arena, finding->near_misses, own);
  return uk_format(self->arena, "%s Did you mean %s, which the subgraph makes and nothing reads?", fault,
                   uk_quote(self, own));
}

static void report_outer_value(uk_diagnosis *self, survey *known, uint32_t v) {
  const uk_model *model = self->model;
  const uk_value *output = &model->values.at[v];
  bool is_cycle = closes_cycle(self, known, output), is_bound = uk_onnx_binds_by_name(model, output->scope);
  bool fixable = !is_cycle && !is_bound && identity_can_pass(self, output);
  if (fixable) uk_add_repair(self, &uk_repair_add_identity, UK_CODE_UNDEFINED_OUTPUT, v);
  uk_finding *finding = uk_add_structural_error(self, UK_CODE_UNDEFINED_OUTPUT, output->scope, UK_NO_CONSUMER);
  if (!finding) return;
  finding->value = output->name;
  finding->fixable = fixable;
  finding->message = uk_format(self->arena, "a subgraph returns %s, which only an enclosing graph defines",
                               uk_quote(self, output->name));
  finding->help = fixable
                      ? "A subgraph must make its own outputs. The repair passes the value through an Identity node."
                      : "A subgraph must make its own outputs. Pass the value through an Identity node, in an opset "
                        "where that takes this type.";
  if (is_bound)
    finding->help = "A subgraph must make its own outputs, but its owner is no standard operator and may find them by "
                    "name. Rename the outer value, and pass it through an Identity node that has the old name.";
  if (is_cycle) finding->help = suggest_own_result(self, known, finding);
  uint32_t producer = uk_producer(model, output->definition);
  if (producer != UK_NONE)
    uk_add_site(self, finding, producer, "defines it");
  else
    uk_add_declaration(
        self, finding, uk_definition_scope(model, output->definition),
        uk_format(self->arena, "%s defines it", uk_show_definition(self->arena, model, output->definition)));
  uk_add_declaration(self, finding, output->scope, "the subgraph lists it as an output");
}

static uk_finding *report(uk_diagnosis *self, uk_code code, const uk_value *output, unsigned tolerant,
                          const char *fault, const char *help) {
  uk_finding *finding = uk_add_finding(self, code, uk_error_unless(self, tolerant), output->scope);
  if (!finding) return NULL;
  finding->value = output->name;
  finding->message = output->name ? uk_format(self->arena, "output %s %s", uk_quote(self, output->name), fault) : fault;
  finding->help = help;
  return finding;
}

static void check_function_output(uk_diagnosis *self, const uk_value *output, uk_name_marks *listed) {
  if (uk_name_mark(listed, output->name, output->scope) == output->scope) {
    report(self, UK_CODE_DUPLICATE_DEFINITION, output, UK_NO_CONSUMER, "is listed twice by a function",
           "Pass one of the two through an Identity node.");
  } else if (uk_ref_value(self->model, output->definition)) {
    uk_finding *finding =
        report(self, UK_CODE_UNDEFINED_OUTPUT, output, UK_THE_CHECKER, "is the function's input, and no node makes it",
               "Pass it through an Identity node, and return that node's output.");
    if (finding) uk_add_note(self, finding, "onnx.checker accepts this. ONNX Runtime refuses it.");
  }
}

void uk_check_onnx_outputs(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_name_marks listed = {.arena = uk_arena_new(self->arena->job)};
  survey known = {.arena = listed.arena};
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *output = &model->values.at[v];
    if (output->kind != UK_VALUE_OUTPUT) continue;
    uk_scope_kind kind = model->scopes.at[output->scope].kind;
    if (!output->name)
      report(self, UK_CODE_UNDEFINED_OUTPUT, output, UK_NO_CONSUMER, "an output has no name",
             "Name the value that it returns, or remove it.");
    else if (kind == UK_SCOPE_FUNCTION)
      check_function_output(self, output, &listed);
    else if (kind == UK_SCOPE_SUBGRAPH && output->definition != UK_NONE &&
             uk_definition_scope(model, output->definition) != output->scope)
      report_outer_value(self, &known, v);
  }
  uk_arena_free(listed.arena);
}
