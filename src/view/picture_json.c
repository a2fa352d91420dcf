/* A picture as JSON, with the boxes of its subgraphs and functions. */
#include "view/picture.h"

enum {
  BOXED_LEVELS = 3, /* around a vertex, the innermost */
  NESTED_BOXES = 4  /* deeper ones stand side by side, since each level makes a layout much slower */
};

static void add_flag(uk_arena *arena, cJSON *object, const char *key, bool value) {
  if (value) uk_json_add_bool(arena, object, key, true);
}

static void add_text(uk_arena *arena, cJSON *object, const char *key, const char *text) {
  if (text) uk_json_add_string(arena, object, key, text);
}

/* Marks the scopes that get a box: all but a main graph. */
static bool *choose_boxes(const uk_picture *self) {
  const uk_scope *scopes = self->model->scopes.at;
  bool *is_boxed = UK_NEW(self->arena, bool, self->model->scopes.count);
  for (uint32_t v = 0; v < self->vertices.count; v++) {
    uint32_t scope = self->vertices.at[v].scope;
    for (int level = 0; level < BOXED_LEVELS && scope != UK_NONE && scopes[scope].kind != UK_SCOPE_MAIN; level++) {
      is_boxed[scope] = true;
      scope = scopes[scope].parent;
    }
  }
  return is_boxed;
}

static void add_boxes(const uk_picture *self, cJSON *boxes, const bool *is_boxed) {
  const uk_model *model = self->model;
  uint8_t *levels = UK_NEW(self->arena, uint8_t, model->scopes.count);
  for (uint32_t scope = 0; scope < model->scopes.count; scope++) {
    if (!is_boxed[scope]) continue;
    cJSON *box = uk_json_add_object(self->arena, boxes, NULL);
    uk_json_add_number(self->arena, box, "scope", scope);
    add_text(self->arena, box, "label", uk_show_scope_briefly(self->arena, model, scope));
    uint32_t outer = model->scopes.at[scope].parent;
    while (outer != UK_NONE && (!is_boxed[outer] || levels[outer] == NESTED_BOXES))
      outer = model->scopes.at[outer].parent;
    levels[scope] = outer == UK_NONE ? 1 : levels[outer] + 1;
    if (outer != UK_NONE) uk_json_add_number(self->arena, box, "box", outer);
  }
}

static void add_vertex(const uk_picture *self, cJSON *vertices, const uk_vertex *vertex, const bool *is_boxed) {
  static const char *const kinds[] = {"node", "value", "missing", "contested", "fold"};
  uk_arena *arena = self->arena;
  cJSON *object = uk_json_add_object(arena, vertices, NULL);
  add_text(arena, object, "kind", kinds[vertex->kind]);
  add_text(arena, object, "title", vertex->title);
  add_text(arena, object, "name", vertex->name);
  add_text(arena, object, "remark", vertex->remark);
  uint32_t item = vertex->kind == UK_VERTEX_FOLD ? vertex->leads_to : uk_item_of(vertex);
  if (item != UK_NONE) uk_json_add_number(arena, object, "item", item);
  if (vertex->kind == UK_VERTEX_NODE) uk_json_add_number(arena, object, "index", uk_node_index(self->model, item));
  if (is_boxed[vertex->scope]) uk_json_add_number(arena, object, "box", vertex->scope);
  add_flag(arena, object, "context", vertex->is_context);
  add_flag(arena, object, "faulty", vertex->is_faulty);
  add_flag(arena, object, "warned", vertex->is_warned);
}

static void add_link(uk_arena *arena, cJSON *links, const uk_link *link) {
  cJSON *object = uk_json_add_object(arena, links, NULL);
  uk_json_add_number(arena, object, "from", link->from);
  uk_json_add_number(arena, object, "to", link->to);
  add_text(arena, object, "kind", link->kind);
  add_text(arena, object, "label", link->label);
  add_text(arena, object, "type", link->type);
  uk_json_add_number(arena, object, "count", link->count);
  add_flag(arena, object, "context", link->is_context);
  add_flag(arena, object, "faulty", link->is_faulty);
  add_flag(arena, object, "warned", link->is_warned);
  add_flag(arena, object, "tangled", link->is_tangled);
  add_flag(arena, object, "suspect", link->is_suspect);
  add_flag(arena, object, "added", link->is_added);
  add_flag(arena, object, "upward", link->is_upward);
}

void uk_picture_end(const uk_picture *self, const uk_question *question) {
  uk_arena *arena = self->arena;
  const bool *is_boxed = choose_boxes(self);
  add_boxes(self, uk_json_add_array(arena, question->json, "boxes"), is_boxed);
  cJSON *vertices = uk_json_add_array(arena, question->json, "vertices");
  for (uint32_t v = 0; v < self->vertices.count; v++) add_vertex(self, vertices, &self->vertices.at[v], is_boxed);
  cJSON *links = uk_json_add_array(arena, question->json, "links");
  for (uint32_t l = 0; l < self->links.count; l++) add_link(arena, links, &self->links.at[l]);
  add_text(arena, question->json, "severity", self->severity);
  add_text(arena, question->json, "caption", self->caption);
  uk_json_add_bool(arena, question->json, "can_reveal", question->reveal < UK_LAST_REVEAL);
}
