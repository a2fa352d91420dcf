/* Moves the bytes of nodes into a new order. */
#include "repair/ops.h"

enum { NAMED_MOVES = 3 };

/* A node has moved up if one that was before it is now after it. The others only make room. */
static const char *describe_moves(uk_round *self, const uk_scope *scope, const uint32_t *order) {
  uint32_t count = 0, least = UK_NONE, named[NAMED_MOVES] = {0};
  for (uint32_t i = scope->node_count; i-- > 0;) {
    if (order[i] > least) named[count++ % NAMED_MOVES] = order[i];
    least = UK_MIN(least, order[i]);
  }
  uk_text text = {.arena = self->arena};
  uk_print(&text, "moved up %s of %s: ", uk_number(self->arena, count),
           uk_counted(self->arena, scope->node_count, "node"));
  for (uint32_t i = 0; i < UK_MIN(count, NAMED_MOVES); i++)
    uk_print(&text, "%s%s", i > 0 ? ", " : "",
             uk_show_node(self->arena, self->model, scope->first_node + named[(count - 1 - i) % NAMED_MOVES]));
  if (count > NAMED_MOVES) uk_print(&text, " and %s more", uk_number(self->arena, count - NAMED_MOVES));
  return uk_text_string(&text);
}

bool uk_reorder_scope(uk_round *self, uint32_t scope, const uint32_t *order) {
  const uk_scope *home = &self->model->scopes.at[scope];
  uint32_t in_place = 0;
  while (in_place < home->node_count && order[in_place] == in_place) in_place++;
  if (in_place == home->node_count) return false;
  uk_span *spans = UK_NEW(self->arena, uk_span, home->node_count);
  for (uint32_t i = 0; i < home->node_count; i++) spans[i] = self->model->nodes.at[home->first_node + i].span;
  self->model->format->repair->permute(&self->edits, spans, order, home->node_count);
  uk_release(spans, home->node_count * sizeof *spans);
  if (uk_count_change(self))
    uk_log_change(self, "reorder", UK_CODE_OUT_OF_ORDER, scope, describe_moves(self, home, order));
  return true;
}

static void reorder(uk_round *self, const uk_repair *repairs, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uk_arena *scratch = uk_arena_new(self->arena->job);
    unknot_sort_task task = {.graph = uk_scope_graph_of(scratch, self->model, repairs[i].subject, 0).edges};
    task.nodes = UK_NEW(scratch, uint32_t, task.graph.node_count);
    uk_sort_tasks(scratch->job, NULL, UNKNOT_ORDER_STABLE, &task, 1);
    uk_reorder_scope(self, repairs[i].subject, task.nodes);
    uk_arena_free(scratch);
  }
}

const uk_repair_kind uk_repair_reorder = {.apply = reorder};
