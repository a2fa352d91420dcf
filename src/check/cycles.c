/* cycle: one finding for each strongly connected component, with a path through its most suspect edge. */
#include "check/rules.h"
#include "check/suspect.h"

/* Edges that may be followed in all to count blocked nodes, which for many cycles would be quadratic. */
enum { BLOCKED_EFFORT = 30 * 1000 * 1000 };

typedef struct search {
  uk_diagnosis *diagnosis;
  uint32_t scope, first_node;
  const uk_scope_graph *graph;
  uk_csr outgoing;
  uint32_t *component;
  uk_suspect *suspects; /* by cycle */
  uint32_t *cycle_of;   /* by component; UK_NONE if it is a lone node */
  uint32_t *via, *queue, *visitor;
} search;

static uint32_t cycle_at(const search *self, uint32_t node) { return self->cycle_of[self->component[node]]; }

static uk_step step_of(const search *self, uint32_t edge) {
  const uk_scope_graph *graph = self->graph;
  uk_step step = {self->first_node + graph->from[edge], self->first_node + graph->to[edge], UK_NONE, UK_EDGE_DATA};
  if (!graph->uses) return step;
  step.use = graph->uses[edge];
  step.kind = uk_edge_kind_of(self->diagnosis->model, self->scope, step.use);
  return step;
}

/* The nodes downstream of a cycle that are on no cycle themselves. */
static uint32_t count_blocked(search *self, uint32_t cycle, uint32_t member) {
  uint32_t length = 0, blocked = 0;
  self->queue[length++] = member;
  self->visitor[member] = cycle + 1;
  for (uint32_t head = 0; head < length; head++) {
    uint32_t node = self->queue[head], end = self->outgoing.offsets[node + 1];
    self->diagnosis->effort += end - self->outgoing.offsets[node];
    for (uint32_t i = self->outgoing.offsets[node]; i < end; i++) {
      uint32_t next = self->graph->to[self->outgoing.edges[i]];
      if (self->visitor[next] == cycle + 1) continue;
      self->visitor[next] = cycle + 1;
      self->queue[length++] = next;
      blocked += cycle_at(self, next) == UK_NONE;
    }
  }
  return blocked;
}

static void describe(search *self, uint32_t cycle, uk_finding *finding) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  const uk_suspect *suspect = &self->suspects[cycle];
  uint32_t length = uk_graph_shortest_cycle(&self->graph->edges, self->outgoing, self->component, suspect->edge,
                                            self->via, self->queue);
  UK_RESERVE(arena, finding->path, length);
  bool has_capture = false, has_extra = false;
  for (uint32_t i = 0; i < length; i++) {
    uk_step step = step_of(self, self->queue[i]);
    has_capture |= step.kind == UK_EDGE_CAPTURE;
    has_extra |= step.kind == UK_EDGE_EXTRA;
    UK_PUSH(arena, finding->path, step);
  }
  uint32_t size = finding->nodes.count;
  finding->message =
      size == 1 ? uk_format(arena, "%s waits for itself", uk_show_node(arena, diagnosis->model, finding->nodes.at[0]))
                : uk_format(arena, "%s nodes wait for each other", uk_number(arena, size));
  finding->help = finding->is_brief
                      ? "Reordering cannot cure a cycle."
                      : uk_explain_suspect(arena, diagnosis->model, finding->path.at[length - 1], suspect);
  if (finding->is_brief) return;

  if (length < size)
    uk_add_note(
        diagnosis, finding,
        uk_format(
            arena,
            "This is a shortest way round, through %s of the %s nodes. The others lie on cycles that are tied into it.",
            uk_number(arena, length), uk_number(arena, size)));
  if (has_capture)
    uk_add_note(diagnosis, finding,
                "One edge is a subgraph reading an outer value, so the subgraph's owner does not list it as an input.");
  if (has_capture)
    uk_add_note(diagnosis, finding,
                "TensorRT's sort misses such a cycle, and so does GraphSurgeon's without value_info.");
  if (diagnosis->effort < BLOCKED_EFFORT)
    finding->blocked = count_blocked(self, cycle, finding->nodes.at[0] - self->first_node);
  if (finding->blocked != UK_NONE && finding->blocked > 0)
    uk_add_note(diagnosis, finding,
                uk_format(arena, "%s only blocked by this cycle.",
                          uk_format(arena, "%s %s", uk_counted(arena, finding->blocked, "more node"),
                                    finding->blocked == 1 ? "is" : "are")));
  if (!has_extra && self->graph->uses && finding->severity == UNKNOT_ERROR)
    uk_add_note(diagnosis, finding, diagnosis->model->format->check->cycle_note);
}

/* Numbers the cycles by their first nodes, and returns how many there are. */
static uint32_t number_cycles(search *self, uk_arena *scratch, uint32_t component_count) {
  const uk_scope_graph *graph = self->graph;
  bool *is_cycle = UK_NEW(scratch, bool, component_count), any = false;
  for (uint32_t e = 0; e < graph->edges.edge_count; e++)
    if (graph->from[e] >= graph->to[e] && self->component[graph->from[e]] == self->component[graph->to[e]])
      any = is_cycle[self->component[graph->to[e]]] = true;
  if (!any) return 0;
  uint32_t count = 0;
  self->cycle_of = uk_new_ids(scratch, component_count);
  for (uint32_t n = 0; n < graph->edges.node_count; n++)
    if (is_cycle[self->component[n]] && cycle_at(self, n) == UK_NONE) self->cycle_of[self->component[n]] = count++;
  return count;
}

static void report_cycles(search *self, uk_arena *scratch, uint32_t count) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_scope_graph *graph = self->graph;
  uint32_t node_count = graph->edges.node_count;
  self->suspects = UK_NEW(scratch, uk_suspect, count);
  for (uint32_t e = 0; e < graph->edges.edge_count; e++) {
    if (self->component[graph->from[e]] == self->component[graph->to[e]])
      uk_weigh_suspect(&self->suspects[cycle_at(self, graph->to[e])], diagnosis->model, step_of(self, e), e);
  }
  uk_finding **findings = uk_alloc(scratch, count, sizeof(uk_finding *));
  for (uint32_t c = 0; c < count; c++)
    findings[c] = uk_add_structural_error(diagnosis, UK_CODE_CYCLE, self->scope, UK_NO_CONSUMER);
  for (uint32_t n = 0; n < node_count; n++) {
    uint32_t cycle = cycle_at(self, n);
    if (cycle != UK_NONE && findings[cycle]) UK_PUSH(diagnosis->arena, findings[cycle]->nodes, self->first_node + n);
  }
  self->via = uk_new_ids(scratch, node_count);
  self->queue = UK_NEW(scratch, uint32_t, node_count);
  self->visitor = UK_NEW(scratch, uint32_t, node_count);
  for (uint32_t c = 0; c < count && findings[c]; c++) describe(self, c, findings[c]);
}

bool uk_check_cycles(uk_diagnosis *self, uint32_t scope, const uk_scope_graph *graph) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  search walk = {
      .diagnosis = self, .scope = scope, .first_node = self->model->scopes.at[scope].first_node, .graph = graph};
  walk.outgoing = uk_group_edges(scratch, &graph->edges, graph->from);
  walk.component = UK_NEW(scratch, uint32_t, graph->edges.node_count);
  uint32_t component_count = 0;
  uk_require(scratch->job, uk_graph_components(&graph->edges, walk.outgoing, walk.component, &component_count));
  uint32_t count = number_cycles(&walk, scratch, component_count);
  if (count > 0) {
    self->has_cycle = self->scopes[scope].is_cyclic = true;
    report_cycles(&walk, scratch, count);
  }
  uk_arena_free(scratch);
  return count > 0;
}

const uk_rule uk_rule_cycle = {
    .name = "cycle",
    .summary = "Nodes wait for each other, so no order can run them.",
    .meaning = "One finding stands for one group of nodes that all depend on each other, and draws a closed path "
               "through it. Control inputs count as edges, and so does a subgraph's read of an outer value.",
    .example = "a = Add(x, b)    # needs b\n"
               "b = Relu(a)      # needs a",
    .cure = "No order cures a cycle, and unknot never cuts one. Correct the edge that the finding names as the likely "
            "fault. If a tool made the file, `unknot blame` on its input and output shows the edge that it added.",
    .level = UNKNOT_LEVEL_STRUCTURE,
};
