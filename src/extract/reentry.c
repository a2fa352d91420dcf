/* A path that leaves a segment and comes back. Fused into one node, such a segment would wait for itself. */
#include "extract/choose.h"

enum { LISTED_STEPS = 10000 };

/* A breadth-first search from the chosen nodes, through the others. Gives the edge that comes back, or UK_NONE, and
 * for each node on the way the edge that reached it. Copied constants are no part of what would be fused. */
static uint32_t find_way_back(const uk_plan *plan, const uk_scope_graph *graph, uint32_t *via) {
  uk_csr outgoing = uk_group_edges(plan->arena, &graph->edges, graph->from);
  uint32_t *queue = UK_NEW(plan->arena, uint32_t, graph->edges.node_count), count = 0;
  for (uint32_t n = 0; n < graph->edges.node_count; n++)
    if (plan->nodes[n] == UK_CHOSEN) queue[count++] = n;
  for (uint32_t next = 0; next < count; next++) {
    uint32_t from = queue[next];
    for (uint32_t i = outgoing.offsets[from]; i < outgoing.offsets[from + 1]; i++) {
      uint32_t edge = outgoing.edges[i], to = graph->to[edge];
      if (plan->nodes[to] == UK_CHOSEN) {
        if (via[from] != UK_NONE) return edge;
      } else if (via[to] == UK_NONE) {
        via[to] = edge;
        queue[count++] = to;
      }
    }
  }
  return UK_NONE;
}

void uk_report_reentry(const uk_plan *plan, unknot_report *report) {
  const uk_model *model = plan->model;
  uk_arena *arena = report->arena;
  uk_scope_graph graph = uk_scope_graph_of(plan->arena, model, 0, 0);
  uint32_t *via = uk_new_ids(plan->arena, graph.edges.node_count);
  uk_ids backwards = {0};
  for (uint32_t edge = find_way_back(plan, &graph, via); edge != UK_NONE; edge = via[graph.from[edge]])
    UK_PUSH(plan->arena, backwards, edge);
  if (backwards.count == 0) return;

  uk_reentry *reentry = ((uk_extract_report *)report->details)->reentry = UK_NEW(arena, uk_reentry, 1);
  reentry->message = uk_format(arena, "a path leaves the segment at %s and re-enters it at %s",
                               uk_show_node(plan->arena, model, graph.from[backwards.at[backwards.count - 1]]),
                               uk_show_node(plan->arena, model, graph.to[backwards.at[0]]));
  reentry->help = "Fusing this segment into one node would make a cycle. Add the nodes on the path to the segment, or "
                  "split it in two.";
  reentry->length = backwards.count;
  for (uint32_t i = 0; i < UK_MIN(backwards.count, LISTED_STEPS); i++) {
    uint32_t edge = backwards.at[backwards.count - 1 - i];
    UK_PUSH(arena, reentry->path,
            (uk_reentry_step){uk_report_bytes(report, uk_node_label(plan->arena, model, graph.from[edge])),
                              uk_report_bytes(report, uk_node_label(plan->arena, model, graph.to[edge])),
                              uk_report_bytes(report, uk_port_name(plan, uk_port_of(model, graph.uses[edge]))),
                              uk_edge_kind_name(uk_edge_kind_of(model, 0, graph.uses[edge]))});
  }
}
