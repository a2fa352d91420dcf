/* out-of-order, for the scopes that have no cycle. */
#include "check/rules.h"
#include "findings/offer.h"

enum { EXAMPLES = 5 };

static const char *describe_early_read(const uk_diagnosis *self, uint32_t scope, uk_ref use) {
  const uk_model *model = self->model;
  uk_ref definition = uk_use_definition(model, use);
  const char *producer = uk_show_node_and_op(self->arena, model, uk_producer(model, definition));
  if (!model->format->names_values) return uk_format(self->arena, "waits for %s, which is listed later", producer);
  uint32_t inner = uk_use_scope(model, use);
  const char *where =
      inner == scope ? "" : uk_format(self->arena, " inside %s", uk_show_way_down(self->arena, model, scope, inner));
  return uk_format(self->arena, "reads %s%s, which %s makes later",
                   uk_quote(self, uk_definition_name(model, definition)), where, producer);
}

static void list_early_readers(uk_diagnosis *self, uk_finding *finding, const uk_scope_graph *graph) {
  uint32_t first = self->model->scopes.at[finding->scope].first_node, latest = UK_NONE;
  for (uint32_t e = 0; e < graph->edges.edge_count; e++) {
    if (graph->from[e] < graph->to[e]) continue;

    if (graph->to[e] == latest) continue;
    latest = graph->to[e];
    if (finding->count++ < EXAMPLES && uk_wants_site(finding))
      uk_add_site(self, finding, first + latest, describe_early_read(self, finding->scope, graph->uses[e]));
    else
      UK_PUSH(self->arena, finding->nodes, first + latest);
  }
  finding->site_count = finding->count;
}

static bool has_early_capture(const uk_model *model, uint32_t scope, const uk_scope_graph *graph) {
  for (uint32_t e = 0; e < graph->edges.edge_count; e++)
    if (graph->from[e] >= graph->to[e] && uk_edge_kind_of(model, scope, graph->uses[e]) == UK_EDGE_CAPTURE) return true;
  return false;
}

static bool has_only_late_constants(const uk_model *model, uint32_t scope, const uk_scope_graph *graph) {
  const uk_node *nodes = &model->nodes.at[model->scopes.at[scope].first_node];
  for (uint32_t e = 0; e < graph->edges.edge_count; e++)
    if (graph->from[e] >= graph->to[e] && nodes[graph->from[e]].role != UK_ROLE_CONSTANT) return false;
  return true;
}

static uk_finding *add_disorder(uk_diagnosis *self, uint32_t scope, const uk_scope_graph *graph) {
  const uk_model *model = self->model;
  const uk_check_ops *ops = model->format->check;
  uk_scope_kind kind = model->scopes.at[scope].kind;
  bool has_capture = has_early_capture(model, scope, graph);
  unsigned tolerant = ops->who_sorts
                          ? ops->who_sorts(self, scope, has_capture, has_only_late_constants(model, scope, graph))
                          : UK_NO_CONSUMER;
  uk_finding *finding = model->format->needs_order
                            ? uk_add_structural_error(self, UK_CODE_OUT_OF_ORDER, scope, tolerant)
                            : uk_add_finding(self, UK_CODE_OUT_OF_ORDER, UNKNOT_NOTE, scope);
  if (!finding) return NULL;
  if (!model->scopes.at[scope].is_training) uk_add_note(self, finding, ops->order_notes[kind]);
  if (kind == UK_SCOPE_SUBGRAPH && tolerant & UK_THE_RUNTIME)
    uk_add_note(self, finding, "This old release of the runtime takes it all the same, since only constants are late.");
  if (has_capture)
    uk_add_note(self, finding,
                "A subgraph's reads of outer values count as inputs of its owner. TensorRT's sort overlooks them, and "
                "so does GraphSurgeon's without value_info.");
  return finding;
}

static void report_disorder(uk_diagnosis *self, uint32_t scope, const uk_scope_graph *graph) {
  const uk_model *model = self->model;
  const char *obstacle = self->scopes[scope].order_matters;
  bool is_fault = model->format->needs_order;
  if (is_fault && !obstacle) uk_add_repair(self, &uk_repair_reorder, UK_CODE_OUT_OF_ORDER, scope);
  uk_finding *finding = add_disorder(self, scope, graph);
  if (!finding) return;
  list_early_readers(self, finding, graph);
  finding->message = uk_format(self->arena, "%s listed before %s%s",
                               uk_format(self->arena, "%s %s", uk_counted(self->arena, finding->count, "node"),
                                         finding->count == 1 ? "is" : "are"),
                               finding->count == 1 ? "a node that it depends on" : "nodes that they depend on",
                               is_fault ? "" : uk_format(self->arena, ", which %s allows", model->format->title));
  finding->fixable = is_fault && !obstacle;
  if (obstacle)
    finding->help = uk_format(self->arena, "This graph has no cycle, but sorting it is not safe: %s.", obstacle);
  else if (is_fault)
    finding->help = "This graph has no cycle. The repair reorders its nodes and changes nothing else.";
  else
    finding->help = "No repair is needed. For a tool that wants the nodes in order, sort them.";
  if (!is_fault && !obstacle && !model->format->read_only_help)
    uk_offer_action(self, finding, (uk_action){.command = "sort"});
}

static void check_order(uk_diagnosis *self) {
  uk_model *model = self->model;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    uk_scope *scope = &model->scopes.at[s];
    if (scope->order == UK_IN_ORDER) continue;
    uk_arena *scratch = uk_arena_new(self->arena->job);
    uk_scope_graph graph = uk_scope_graph_of(scratch, model, s, 0);
    if (scope->order != UK_KNOWN_ACYCLIC)
      scope->order = uk_check_cycles(self, s, &graph) ? UK_KNOWN_CYCLIC : UK_KNOWN_ACYCLIC;
    if (scope->order == UK_KNOWN_ACYCLIC) report_disorder(self, s, &graph);
    uk_arena_free(scratch);
  }
}

const uk_rule uk_rule_out_of_order = {
    .name = "out-of-order",
    .summary = "A node is listed before a node that it reads from.",
    .meaning = "The graph has no cycle, so a valid order exists.",
    .example = "y = Relu(h)    # h comes later\n"
               "h = MatMul(x, w)",
    .cure =
        "`unknot fix` or `unknot sort -o` moves each late producer up to its first reader, and changes nothing else.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .stage = UK_STAGE_ORDER,
    .check = check_order,
};
