/* The part of a model that a finding rests on. The caller checks the result, and asks for more if it is too little. */
#include "extract/choose.h"

enum {
  FEW_NODES = 4,   /* stand for a finding that has many alike */
  SMALL_CYCLE = 64 /* of a larger component, only the reported path is kept */
};

static void choose(uk_plan *plan, uint32_t node) { uk_keep_node(plan, node, UK_CHOSEN); }

static void choose_edge(uk_plan *plan, uint32_t from, uint32_t to, uk_ref use) {
  choose(plan, from);
  choose(plan, to);
  const uk_value *value = uk_ref_value(plan->model, use);
  if (value) {
    plan->values[use & ~UK_VALUE_BIT] = UK_CHOSEN;
    uk_keep_scope(plan, value->scope);
  } else if (use != UK_NONE) {
    choose(plan, uk_reader(plan->model, use));
  }
}

static void choose_late_edges(uk_plan *plan, uint32_t scope) {
  uk_scope_graph graph = uk_scope_graph_of(plan->arena, plan->model, scope, 0);
  uint32_t first = plan->model->scopes.at[scope].first_node, wanted = FEW_NODES;
  for (uint32_t e = 0; e < graph.edges.edge_count && wanted > 0; e++) {
    if (graph.from[e] <= graph.to[e]) continue;
    choose_edge(plan, first + graph.from[e], first + graph.to[e], graph.uses[e]);
    wanted--;
  }
}

/* Keeps a scope, and its declarations and first definitions of a name. An empty name takes the nameless ones. */
static void choose_name(uk_plan *plan, uint32_t s, uk_name name) {
  const uk_model *model = plan->model;
  const uk_scope *scope = &model->scopes.at[s];
  uint32_t wanted = FEW_NODES;
  uk_keep_scope(plan, s);
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    bool is_blamed = s != plan->main && name == plan->finding->value;
    bool is_sound_end = !is_blamed && uk_value_uses(value) && value->definition != UK_NONE;
    bool is_named = value->name == name || (name && (value->text == name || value->label == name));
    if (is_named && !is_sound_end && value->kind < UK_VALUE_INFO) plan->values[v] = UK_CHOSEN;
  }
  UK_EACH_NODE(n, scope) {
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
      if (!name || model->outputs.at[o].name != name || wanted == 0) continue;
      choose(plan, n);
      wanted--;
    }
  }
}

static void choose_externals(uk_plan *plan) {
  const uk_model *model = plan->model;
  const uk_finding *finding = plan->finding;
  uint32_t wanted = FEW_NODES;
  for (uint32_t i = 0; i < model->externals.count && wanted > 0; i++) {
    const uk_external *external = &model->externals.at[i];
    uk_name name = finding->value;
    if (name && name != external->tensor && name != external->location && name != external->path) continue;
    choose(plan, external->node);
    choose_name(plan, external->scope, external->tensor);
    wanted--;
  }
}

static void choose_sites(uk_plan *plan, uint32_t limit) {
  const uk_model *model = plan->model;
  const uk_finding *finding = plan->finding;
  if (finding->code == UK_CODE_OUT_OF_ORDER) {
    choose_late_edges(plan, finding->scope);
    return;
  }
  if (finding->code == UK_CODE_EXTERNAL_DATA) choose_externals(plan);
  for (uint32_t i = 0; i < finding->path.count; i++) {
    uk_step step = finding->path.at[i];
    if (step.kind == UK_EDGE_CALL)
      choose(plan, step.use);
    else
      choose_edge(plan, step.from, step.to, step.use);
  }
  if (finding->code == UK_CODE_CYCLE) limit = finding->nodes.count <= SMALL_CYCLE ? SMALL_CYCLE : 0;
  for (uint32_t i = 0; i < UK_MIN(finding->nodes.count, limit); i++) choose(plan, finding->nodes.at[i]);
  choose_name(plan, finding->scope, finding->value);
  for (uint32_t i = 0; i < UK_MIN(finding->sites.count, limit); i++) {
    choose(plan, finding->sites.at[i].node);
    choose_name(plan, finding->sites.at[i].scope, finding->value);
  }
  for (uint32_t i = 0; i < finding->near_misses.count; i++)
    choose_name(plan, finding->scope, finding->near_misses.at[i]);
  /* An output that names an outer value is at fault only while that value exists. */
  for (uint32_t v = 0; v < model->values.count; v++)
    if (plan->values[v] && uk_value_uses(&model->values.at[v]))
      uk_keep_definition(plan, (uk_port){.definition = model->values.at[v].definition});
}

/* Marks what `marks` lead to along edges from `tails` to `heads`, within `steps` and, unless it is NULL, `allowed`. */
static void spread(uk_arena *arena, const uk_scope_graph *graph, const uint32_t *tails, const uint32_t *heads,
                   bool *marks, const bool *allowed, uint32_t steps) {
  uk_csr edges = uk_group_edges(arena, &graph->edges, tails);
  uint32_t *queue = UK_NEW(arena, uint32_t, graph->edges.node_count), count = 0;
  for (uint32_t n = 0; n < graph->edges.node_count; n++)
    if (marks[n]) queue[count++] = n;
  for (uint32_t next = 0; next < count && steps > 0; steps--) {
    for (uint32_t end = count; next < end; next++) {
      for (uint32_t i = edges.offsets[queue[next]]; i < edges.offsets[queue[next] + 1]; i++) {
        uint32_t head = heads[edges.edges[i]];
        if (marks[head] || (allowed && !allowed[head])) continue;
        marks[head] = true;
        queue[count++] = head;
      }
    }
  }
}

/* Chooses the paths that lead to a chosen node from another, or from the Enter of a loop: cut inside a loop, a value
 * would come from the wrong frame. A hazard is a pattern, which takes in the neighbours of its nodes too. */
static void choose_paths(uk_plan *plan, uint32_t s) {
  const uk_scope *scope = &plan->model->scopes.at[s];
  uk_arena *scratch = uk_arena_new(plan->arena->job);
  uk_scope_graph graph = uk_scope_graph_of(scratch, plan->model, s, plan->model->back_edge_count);
  UK_EACH_NODE(n, scope) {
    UK_EACH_USE(u, &plan->model->nodes.at[n]) {
      const uk_use *use = &plan->model->uses.at[u];
      if (use->kind == UK_USE_LOOP_BACK)
        uk_scope_graph_add(&graph, uk_producer(plan->model, use->definition) - scope->first_node, n - scope->first_node,
                           u);
    }
  }
  bool *below = UK_NEW(scratch, bool, scope->node_count), *above = UK_NEW(scratch, bool, scope->node_count);
  for (uint32_t i = 0; i < scope->node_count; i++) above[i] = plan->nodes[scope->first_node + i] == UK_CHOSEN;
  if (uk_code_is_hazard(plan->finding->code)) {
    spread(scratch, &graph, graph.from, graph.to, above, NULL, 2);
    spread(scratch, &graph, graph.to, graph.from, above, NULL, 1);
  }
  for (uint32_t i = 0; i < scope->node_count; i++)
    below[i] = above[i] || plan->model->nodes.at[scope->first_node + i].role == UK_ROLE_ENTER;
  spread(scratch, &graph, graph.from, graph.to, below, NULL, UK_NONE);
  spread(scratch, &graph, graph.to, graph.from, above, below, UK_NONE);
  for (uint32_t i = 0; i < scope->node_count; i++)
    if (above[i]) choose(plan, scope->first_node + i);
  uk_arena_free(scratch);
}

/* The form of an input, and the frame that it delivers into, can be judged only beside its producer. */
static void choose_producers(uk_plan *plan) {
  const uk_model *model = plan->model;
  for (uint32_t i = 0, count = plan->pending_nodes.count; i < count; i++) {
    const uk_node *node = &model->nodes.at[plan->pending_nodes.at[i]];
    UK_EACH_USE(u, node) choose(plan, uk_producer(model, model->uses.at[u].definition));
  }
}

/* An edge between two chosen nodes may be a read inside a subgraph, which needs one of its readers. */
static void choose_captures(uk_plan *plan) {
  const uk_model *model = plan->model;
  uint32_t *latest_owner = uk_new_ids(plan->arena, model->nodes.count);
  for (uint32_t i = 0; i < model->captures.count; i++) {
    uk_capture capture = model->captures.at[i];
    uint32_t producer = uk_producer(model, uk_use_definition(model, capture.use));
    if (plan->nodes[capture.owner] != UK_CHOSEN || plan->nodes[producer] != UK_CHOSEN) continue;
    if (latest_owner[producer] != capture.owner) choose_edge(plan, producer, capture.owner, capture.use);
    latest_owner[producer] = capture.owner;
  }
}

/* A function's values have their types from a call of it, and so on up to the main graph. */
static void choose_callers(uk_plan *plan) {
  const uk_model *model = plan->model;
  uint32_t *caller = uk_new_ids(plan->arena, model->scopes.count);
  for (uint32_t n = model->nodes.count; n-- > 0;) {
    uint32_t callee = uk_callee(model, n);
    if (callee != UK_NONE && (caller[callee] == UK_NONE || !plan->nodes[caller[callee]])) caller[callee] = n;
  }
  for (uint32_t s = model->scopes.at[plan->finding->scope].root, steps = 0;
       caller[s] != UK_NONE && steps < model->functions.count; steps++) {
    choose(plan, caller[s]);
    s = model->scopes.at[model->nodes.at[caller[s]].scope].root;
  }
}

void uk_choose_finding(uk_plan *plan, uk_extent extent) {
  const uk_model *model = plan->model;
  uk_code code = plan->finding->code;
  plan->main = model->scopes.at[plan->finding->scope].main;
  plan->prunes_bodies = extent == UK_EXTENT_SITES || extent == UK_EXTENT_PATHS;
  plan->is_everything = extent == UK_EXTENT_EVERYTHING;
  plan->follows_inputs = plan->is_detailed && extent >= UK_EXTENT_PATHS;
  uk_plan_begin(plan);
  choose_sites(plan, extent >= UK_EXTENT_PATHS && !plan->is_detailed ? UK_NONE : FEW_NODES);
  if (plan->is_detailed) choose_callers(plan);
  if (code == UK_CODE_MALFORMED_INPUT || code == UK_CODE_FRAME_MISMATCH ||
      (plan->is_detailed && !model->format->names_values))
    choose_producers(plan);
  uk_plan_close(plan);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (plan->is_everything && model->scopes.at[s].main == plan->main) uk_keep_scope(plan, s);
    if (plan->scopes[s] && (extent >= UK_EXTENT_PATHS || code == UK_CODE_FRAME_MISMATCH)) choose_paths(plan, s);
  }
  choose_captures(plan);
  uk_plan_close(plan);
  if (!plan->is_everything) uk_plan_outputs(plan);
  uk_plan_cut(plan);
}
