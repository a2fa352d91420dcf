/* Fills in a picture around its featured vertices. */
#include "view/picture.h"

/* Past these, neighbours are folded whatever the fan, since the time to lay a picture out grows faster than its size.
 */
enum { MOST_VERTICES = 240, MOST_LINKS = 480 };

/* The inputs of one vertex, or its readers. */
typedef struct side {
  uk_picture *picture;
  uint32_t vertex;
  bool is_inputs;
  uint32_t room, folded;
  uk_ref first_folded;
  bool has_data; /* among the folded */
} side;

static void draw(const side *self, uk_ref use) {
  uk_picture *picture = self->picture;
  uint32_t from = uk_draw_producer(picture, use, true);
  uk_draw_use(picture, use, from, self->is_inputs ? self->vertex : uk_draw_reader(picture, use, true));
}

static void offer(side *self, uk_ref use) {
  uk_picture *picture = self->picture;
  const uk_model *model = picture->model;
  if (picture->is_linked[uk_place(use, model->uses.count)] || !uk_name_read(model, use)) return;
  bool is_there = (self->is_inputs ? uk_draw_producer : uk_draw_reader)(picture, use, false) != UK_NONE;
  if (!is_there && self->is_inputs && uk_reads_initializer(model, use)) return;
  if (picture->links.count < MOST_LINKS && (is_there || (self->room > 0 && picture->vertices.count < MOST_VERTICES))) {
    self->room -= !is_there;
    draw(self, use);
  } else {
    if (self->folded++ == 0) self->first_folded = use;
    self->has_data |= use & UK_VALUE_BIT || model->uses.at[use].kind != UK_USE_CONTROL;
  }
}

static void fold(const side *self) {
  uk_picture *picture = self->picture;
  if (self->folded == 1) draw(self, self->first_folded);
  if (self->folded < 2) return;
  const char *title = uk_counted(picture->arena, self->folded, self->is_inputs ? "more input" : "more reader");
  uint32_t rest = uk_draw_fold(picture, title, picture->vertices.at[self->vertex].scope);
  uk_draw_link(picture, self->is_inputs ? rest : self->vertex, self->is_inputs ? self->vertex : rest,
               self->has_data ? "data" : "control", NULL);
}

static void offer_inputs(side *self, uint32_t node) {
  const uk_model *model = self->picture->model;
  const uk_node *it = &model->nodes.at[node];
  const uk_scope *scope = &model->scopes.at[it->scope];
  UK_EACH_USE(u, it) offer(self, u);
  UK_EACH(c, scope->first_capture, it->owns_graphs ? scope->capture_count : 0) {
    const uk_capture *capture = &model->captures.at[c];
    if (capture->owner == node && uk_draw_reader(self->picture, capture->use, false) == UK_NONE)
      offer(self, capture->use);
  }
}

static void offer_readers(side *self, uk_ref definition) {
  uk_view *view = self->picture->view;
  UK_EACH(r, 0, uk_view_reader_count(view, definition)) offer(self, uk_view_reader(view, definition, r));
}

static void draw_side(uk_picture *picture, uint32_t v, bool is_inputs, uint32_t fan) {
  const uk_model *model = picture->model;
  uk_vertex vertex = picture->vertices.at[v];
  if (vertex.is_context || vertex.subject == UK_NONE) return;
  side self = {.picture = picture, .vertex = v, .is_inputs = is_inputs, .room = fan};
  if (vertex.kind == UK_VERTEX_NODE && is_inputs) offer_inputs(&self, vertex.subject);
  if (vertex.kind == UK_VERTEX_NODE && !is_inputs)
    UK_EACH_OUTPUT(o, &model->nodes.at[vertex.subject]) offer_readers(&self, o);
  if (vertex.kind == UK_VERTEX_VALUE) {
    const uk_value *value = &model->values.at[vertex.subject];
    if (is_inputs && uk_value_uses(value)) offer(&self, vertex.subject | UK_VALUE_BIT);
    if (!is_inputs && uk_value_defines(value)) offer_readers(&self, vertex.subject | UK_VALUE_BIT);
  }
  fold(&self);
}

void uk_draw_neighbours(uk_picture *self, uint32_t fan) {
  uint32_t featured = self->vertices.count;
  for (uint32_t v = 0; v < featured; v++) draw_side(self, v, true, fan);
  for (uint32_t v = 0; v < featured; v++) draw_side(self, v, false, fan);
}
