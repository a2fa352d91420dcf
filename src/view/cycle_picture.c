/* The picture of a cycle: one closed walk, and the nodes that are tangled with it. */
#include "view/picture.h"

enum { RUN_ENDS = 3, LANDMARKS = 3, OTHER_MEMBERS = 4 };

/* Which steps' nodes to draw: those at both ends of the walk, and beside the first few edges that are out of the
 * ordinary. A lone node between two that are drawn is drawn too. */
static bool *choose_steps(const uk_picture *picture, const uk_finding *finding) {
  uint32_t count = finding->path.count, ends = RUN_ENDS * picture->scale;
  uint32_t added = LANDMARKS * picture->scale, unusual = added;
  bool *is_drawn = UK_NEW(picture->arena, bool, count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_step *step = &finding->path.at[i];
    is_drawn[i] |= i < ends || count - i <= ends || count <= 3 * ends;
    uint32_t *left = NULL;
    if (added > 0 && step->kind != UK_EDGE_CALL && uk_is_added(picture, step->use))
      left = &added;
    else if (unusual > 0 && (step->kind == UK_EDGE_CONTROL || step->kind == UK_EDGE_CAPTURE))
      left = &unusual;
    if (!left) continue;
    --*left;
    is_drawn[i] = is_drawn[(i + 1) % count] = true;
  }
  for (uint32_t i = 1; i + 1 < count; i++) is_drawn[i] |= is_drawn[i - 1] && is_drawn[i + 1];
  return is_drawn;
}

static void draw_stops(uk_picture *picture, const uk_finding *finding) {
  const uk_step *path = finding->path.at;
  const bool *is_drawn = choose_steps(picture, finding);
  for (uint32_t i = 0, end = 1; i < finding->path.count; i = end++) {
    if (is_drawn[i]) {
      uk_feature(picture, uk_draw_node(picture, uk_step_node(&path[i])), true);
      continue;
    }
    while (!is_drawn[end]) end++;
    bool is_calls = path[i].kind == UK_EDGE_CALL;
    const char *title = uk_counted(picture->arena, end - i, is_calls ? "more function" : "more node");
    uint32_t fold =
        uk_draw_fold(picture, title, is_calls ? picture->model->scopes.at[finding->scope].main : finding->scope,
                     uk_step_node(&path[i]));
    uk_feature(picture, fold, true);
    for (; i < end; i++) picture->of_node[uk_step_node(&path[i])] = fold;
  }
}

static void draw_walk(uk_picture *picture, const uk_finding *finding) {
  uint32_t count = finding->path.count;
  draw_stops(picture, finding);
  for (uint32_t i = 0; i < count; i++) {
    const uk_step *step = &finding->path.at[i];
    uint32_t from = picture->of_node[uk_step_node(step)],
             to = picture->of_node[uk_step_node(&finding->path.at[(i + 1) % count])];
    bool is_folded = picture->vertices.at[to].kind == UK_VERTEX_FOLD;
    if (from == to && is_folded) continue;
    uk_link *link = step->kind == UK_EDGE_CALL
                        ? uk_draw_link(picture, from, to, "call", NULL)
                        : uk_draw_fault(picture, step->use, from, to, step->kind == UK_EDGE_CAPTURE && !is_folded);
    link->is_faulty = true;
    link->is_upward = i + 1 == count;
    link->is_suspect = link->is_upward && step->kind != UK_EDGE_CALL;
  }
}

/* Breadth first from the walk, against the edges. The vertices are the queue. */
static void draw_members(uk_picture *picture, const bool *is_member) {
  const uk_model *model = picture->model;
  uint32_t most = picture->vertices.count + OTHER_MEMBERS * picture->scale;
  for (uint32_t v = 0; v < picture->vertices.count; v++) {
    if (picture->vertices.at[v].kind != UK_VERTEX_NODE) continue;
    UK_EACH_USE(u, &model->nodes.at[picture->vertices.at[v].subject]) {
      uint32_t producer = uk_producer(model, model->uses.at[u].definition);
      if (producer != UK_NONE && is_member[producer] && picture->vertices.count < most)
        uk_feature(picture, uk_draw_node(picture, producer), true);
    }
  }
}

static void mark_members(uk_picture *picture, const bool *is_member, uint32_t walk_vertices) {
  UK_EACH(v, walk_vertices, picture->vertices.count - walk_vertices) {
    uk_vertex *vertex = &picture->vertices.at[v];
    if (vertex->kind != UK_VERTEX_NODE || !is_member[vertex->subject]) continue;
    uk_feature(picture, v, true);
    vertex->remark = "on another cycle";
  }
  UK_EACH(l, 0, picture->links.count) {
    uk_link *link = &picture->links.at[l];
    link->is_tangled =
        !link->is_faulty && picture->vertices.at[link->from].is_faulty && picture->vertices.at[link->to].is_faulty;
    link->is_context &= !link->is_tangled;
  }
}

void uk_draw_cycle(uk_picture *self, const uk_finding *finding) {
  draw_walk(self, finding);
  if (finding->path.at[0].kind == UK_EDGE_CALL) {
    uk_draw_surroundings(self);
    return;
  }
  uint32_t walk_vertices = self->vertices.count;
  bool *is_member = UK_NEW(uk_arena_new(self->arena->job), bool, self->model->nodes.count);
  UK_EACH(i, 0, finding->nodes.count) is_member[finding->nodes.at[i]] = true;
  draw_members(self, is_member);
  uk_draw_surroundings(self);
  mark_members(self, is_member, walk_vertices);
  if (finding->nodes.count > finding->path.count)
    self->caption =
        uk_format(self->arena, "One cycle through %s of the %s that wait for each other",
                  uk_number(self->arena, finding->path.count), uk_counted(self->arena, finding->nodes.count, "node"));
}
