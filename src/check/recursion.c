/* recursive-function: a cycle in the graph of calls, whose nodes are scopes. */
#include "check/rules.h"

typedef struct call_graph {
  uk_ids from, to, callers; /* by edge; the last is the calling node */
  unknot_edges edges;
  uk_csr outgoing;
  uint32_t *component;
} call_graph;

static void add_call(call_graph *self, uk_arena *arena, const uk_model *model, uint32_t node, uint32_t callee) {
  uint32_t caller = model->scopes.at[model->nodes.at[node].scope].root;
  if (callee == UK_NONE || model->scopes.at[caller].kind != UK_SCOPE_FUNCTION) return;
  UK_PUSH(arena, self->from, caller);
  UK_PUSH(arena, self->to, callee);
  UK_PUSH(arena, self->callers, node);
}

/* With `plain_only`, leaves out the calls that are made only on a condition, such as an If's branches. */
static call_graph gather_calls(uk_arena *arena, const uk_model *model, bool plain_only) {
  call_graph self = {0};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (model->scopes.at[model->scopes.at[s].root].kind != UK_SCOPE_FUNCTION) continue;
    UK_EACH_NODE(n, &model->scopes.at[s]) add_call(&self, arena, model, n, uk_callee(model, n));
  }
  for (uint32_t i = 0; i < model->calls.count; i++) {
    const uk_reference *call = &model->calls.at[i];
    const uk_node *node = &model->nodes.at[call->node];
    if (!plain_only || model->format->check->is_plain_call(model, call))
      add_call(&self, arena, model, call->node, uk_find_function(model, node->scope, call->name, 0, 0));
  }
  self.edges = (unknot_edges){model->scopes.count, self.from.count, self.from.at, self.to.at};
  self.outgoing = uk_group_edges(arena, &self.edges, self.from.at);
  self.component = UK_NEW(arena, uint32_t, model->scopes.count);
  uint32_t count = 0;
  uk_require(arena->job, uk_graph_components(&self.edges, self.outgoing, self.component, &count));
  return self;
}

static bool is_recursive(const call_graph *self, uint32_t edge) {
  return self->component[self->from.at[edge]] == self->component[self->to.at[edge]];
}

typedef struct search {
  uk_diagnosis *diagnosis;
  call_graph all, plain;
  uint32_t *via, *walk;
  uint32_t *sizes; /* by component of `all` */
} search;

static uk_finding *report(search *self, const call_graph *graph, uint32_t edge) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  uint32_t scope = graph->to.at[edge], size = self->sizes[self->all.component[scope]];
  bool is_endless = graph == &self->plain;
  uint32_t length =
      uk_graph_shortest_cycle(&graph->edges, graph->outgoing, graph->component, edge, self->via, self->walk);
  uint32_t first_caller = graph->callers.at[self->walk[0]];
  unknot_severity severity = UNKNOT_ERROR;
  const uk_check_ops *ops = model->format->check;
  const char *who_refuses = ops->judge_recursion(model, scope, is_endless, &severity);
  uint32_t place = model->nodes.at[first_caller].scope;
  if (ops->who_takes_recursion) severity = uk_error_unless(diagnosis, ops->who_takes_recursion(diagnosis, scope));
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_RECURSIVE_FUNCTION, severity, place);
  if (!finding) return NULL;
  finding->value = model->scopes.at[scope].name;
  finding->count = size;
  finding->message =
      size == 1 ? uk_format(diagnosis->arena, "function %s calls itself", uk_quote(diagnosis, finding->value))
                : uk_format(diagnosis->arena, "%s functions call each other", uk_number(diagnosis->arena, size));
  finding->help =
      "Reordering cannot cure recursion. Express it as a loop, or point the call at the function that was meant.";
  uk_add_note(diagnosis, finding, who_refuses);
  for (uint32_t i = 0; i < length; i++) {
    uint32_t call = self->walk[i];
    UK_PUSH(diagnosis->arena, finding->path,
            (uk_step){graph->from.at[call], graph->to.at[call], graph->callers.at[call], UK_EDGE_CALL});
  }
  return finding;
}

static void check_recursion(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->functions.count == 0) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uint32_t count = model->scopes.count;
  search walk = {self,
                 gather_calls(scratch, model, false),
                 gather_calls(scratch, model, true),
                 uk_new_ids(scratch, count),
                 UK_NEW(scratch, uint32_t, count),
                 UK_NEW(scratch, uint32_t, count)};
  for (uint32_t s = 0; s < count; s++) walk.sizes[walk.all.component[s]]++;

  uk_finding **findings = uk_alloc(scratch, count, sizeof(uk_finding *));
  bool *is_reported = UK_NEW(scratch, bool, count);
  const call_graph *const worst_first[] = {&walk.plain, &walk.all};
  for (size_t g = 0; g < UK_COUNT(worst_first); g++) {
    const call_graph *graph = worst_first[g];
    for (uint32_t e = 0; e < graph->edges.edge_count; e++) {
      uint32_t component = walk.all.component[graph->to.at[e]];
      if (!is_recursive(graph, e) || graph->from.at[e] < graph->to.at[e] || is_reported[component]) continue;
      is_reported[component] = true;
      findings[component] = report(&walk, graph, e);
    }
  }
  for (uint32_t e = 0; e < walk.all.edges.edge_count; e++) {
    uk_finding *finding = findings[walk.all.component[walk.all.to.at[e]]];
    if (!finding || !is_recursive(&walk.all, e)) continue;
    uk_name callee = model->scopes.at[walk.all.to.at[e]].name;
    uk_add_site(self, finding, walk.all.callers.at[e],
                uk_wants_site(finding) ? uk_format(self->arena, "calls %s", uk_quote(self, callee)) : NULL);
  }
  uk_arena_free(scratch);
}

const uk_rule uk_rule_recursive_function = {
    .name = "recursive-function",
    .summary = "A function calls itself, directly or through others.",
    .meaning = "Calls inside subgraphs count too.",
    .example = "function F(x) { y = G(x) }\n"
               "function G(x) { y = F(x) }    # back to F",
    .cure = "Write the recursion as a loop, or correct the call that names the wrong function.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .check = check_recursion,
};
