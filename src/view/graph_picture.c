/* Pictures of a graph for its own sake: all of a small one, or the nodes nearest to one of its nodes. */
#include "view/picture.h"

enum { WHOLE_NODES = 32, WHOLE_LEVELS = 3, NEAR_NODES = 10, FAN = 4 };

/* The nodes of a scope and of its subgraphs, counted until they pass `most`, as they do past `levels` of nesting. */
static uint32_t count_nodes(const uk_model *model, uint32_t scope, uint32_t most, uint32_t levels) {
  uint32_t count = model->scopes.at[scope].node_count;
  UK_EACH_CHILD(child, model, &model->scopes.at[scope]) {
    if (count > most) break;
    count += levels > 0 ? count_nodes(model, child, most - count, levels - 1) : most + 1;
  }
  return count;
}

/* Draws a scope. With an `owner`, its last node is joined to that; without, its inputs and outputs are featured. */
static void draw_whole(uk_picture *picture, uint32_t s, uint32_t owner, bool with_subgraphs) {
  const uk_model *model = picture->model;
  const uk_scope *scope = &model->scopes.at[s];
  uint32_t last = UK_NONE, declared = 0;
  UK_EACH_NODE(n, scope) last = uk_feature(picture, uk_draw_node(picture, n), false);
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    bool is_port = value->kind == UK_VALUE_OUTPUT || (value->kind == UK_VALUE_INPUT && !value->paired);
    if (!is_port || owner != UK_NONE || declared++ >= WHOLE_NODES) continue;
    uk_feature(picture, uk_draw_value(picture, v), false);
  }
  if (owner != UK_NONE && last != UK_NONE) uk_draw_link(picture, last, uk_draw_node(picture, owner), "inside", NULL);
  UK_EACH_CHILD(child, model, scope) {
    const uk_scope *inner = &model->scopes.at[child];
    if (with_subgraphs && inner->kind == UK_SCOPE_SUBGRAPH) draw_whole(picture, child, inner->owner, true);
  }
}

typedef struct search {
  uk_picture *picture;
  uint32_t most, room; /* vertices in all, and more on this side of this node */
} search;

static void reach(search *self, uint32_t node) {
  uk_picture *picture = self->picture;
  if (node == UK_NONE || picture->of_node[node] != UK_NONE) return;
  if (self->room == 0 || picture->vertices.count >= self->most) return;
  self->room--;
  uk_feature(picture, uk_draw_node(picture, node), false);
}

/* Breadth first, along edges in both directions. The vertices are the queue. */
static void draw_near(uk_picture *picture, uint32_t centre) {
  const uk_model *model = picture->model;
  search self = {picture, NEAR_NODES * picture->scale, 1};
  reach(&self, centre);
  for (uint32_t v = 0; v < picture->vertices.count && picture->vertices.count < self.most; v++) {
    const uk_node *node = &model->nodes.at[picture->vertices.at[v].subject];
    self.room = FAN * picture->scale;
    UK_EACH_USE(u, node) reach(&self, uk_producer(model, model->uses.at[u].definition));
    self.room = FAN * picture->scale;
    UK_EACH_OUTPUT(o, node) {
      UK_EACH(r, 0, uk_view_reader_count(picture->view, o))
      reach(&self, uk_reader(model, uk_view_reader(picture->view, o, r)));
    }
  }
}

/* `centre` is an item. */
static void draw_graph(const uk_question *question, uint32_t scope, uint32_t centre) {
  uk_picture picture = uk_picture_begin(question);
  picture.marks_findings = true;
  const uk_model *model = question->model;
  uint32_t most = WHOLE_NODES * UK_MIN(picture.scale, 4), fan = 2 * picture.scale;
  if (model->scopes.at[scope].node_count <= most) {
    bool with_subgraphs = count_nodes(model, scope, most, WHOLE_LEVELS) <= most;
    draw_whole(&picture, scope, UK_NONE, with_subgraphs);
    if (centre & UK_VALUE_BIT) uk_feature(&picture, uk_draw_item(&picture, centre), false);
  } else if (centre & UK_VALUE_BIT) {
    uk_feature(&picture, uk_draw_item(&picture, centre), false);
    fan = FAN * picture.scale;
  } else {
    draw_near(&picture, centre);
    picture.caption =
        uk_format(picture.arena, "The %s nearest to %s", uk_counted(picture.arena, picture.vertices.count, "node"),
                  uk_show_node(picture.arena, model, centre));
  }
  uk_draw_neighbours(&picture, fan);
  UK_EACH(l, 0, picture.links.count) {
    if (!picture.links.at[l].is_added) picture.links.at[l].label = NULL;
  }
  uk_picture_end(&picture, question);
}

/* Such nodes come first in many files, and say little. */
static bool is_source(const uk_model *model, uint32_t node) {
  UK_EACH_USE(u, &model->nodes.at[node]) if (!uk_reads_initializer(model, u)) return false;
  return true;
}

static void draw_scope(const uk_question *question) {
  const uk_model *model = question->model;
  uint32_t s = uk_subject_below(question, model->scopes.count, "graph");
  const uk_scope *scope = &model->scopes.at[s];
  uint32_t centre = scope->first_node;
  while (centre + 1 < scope->first_node + scope->node_count && is_source(model, centre)) centre++;
  draw_graph(question, s, centre);
}

static void draw_item(const uk_question *question) {
  uint32_t item = uk_subject_item(question);
  const uk_value *value = uk_ref_value(question->model, item);
  draw_graph(question, value ? value->scope : question->model->nodes.at[item].scope, item);
}

unknot_status uk_view_draw_scope(uk_view *self, uint32_t scope, uint32_t reveal, unknot_report **answer,
                                 unknot_error *error) {
  return uk_view_ask(self, draw_scope, (uk_question){.subject = scope, .reveal = reveal}, answer, error);
}

unknot_status uk_view_draw_item(uk_view *self, uint32_t item, uint32_t reveal, const char *const *added,
                                size_t label_count, unknot_report **answer, unknot_error *error) {
  uk_question question = {.subject = item, .reveal = reveal, .added = added, .label_count = label_count};
  return uk_view_ask(self, draw_item, question, answer, error);
}
