/* Fills in a picture around its featured vertices. */
#include "view/picture.h"

/* Past these, neighbours are folded whatever the fan, since the time to lay a picture out grows faster than its size.
 */
enum { MOST_VERTICES = 240, MOST_LINKS = 480 };
enum { SMALL_PICTURE = 4, OUTER_READS = 3 };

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

static bool is_outer_read(const uk_model *model, uk_ref use) {
  uk_ref definition = uk_use_definition(model, use);
  return definition != UK_NONE && uk_definition_scope(model, definition) != uk_use_scope(model, use);
}

static void offer(side *self, uk_ref use) {
  uk_picture *picture = self->picture;
  const uk_model *model = picture->model;
  if (picture->is_linked[uk_place(use, model->uses.count)] || !uk_name_read(model, use)) return;
  bool is_there = (self->is_inputs ? uk_draw_producer : uk_draw_reader)(picture, use, false) != UK_NONE;
  bool is_wanted = is_outer_read(model, use) || (picture->marks_findings && uk_use_mark(picture->view, use));
  if (!is_there && self->is_inputs && !is_wanted && uk_reads_initializer(model, use)) return;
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
  const uk_vertex *vertex = &picture->vertices.at[self->vertex];
  uint32_t rest = uk_draw_fold(picture, title, vertex->scope, uk_item_of(vertex));
  uk_draw_link(picture, self->is_inputs ? rest : self->vertex, self->is_inputs ? self->vertex : rest,
               self->has_data ? "data" : "control", NULL);
}

static void offer_inputs(side *self, uint32_t node) {
  const uk_model *model = self->picture->model;
  UK_EACH_USE(u, &model->nodes.at[node]) offer(self, u);
  uk_ids outer = uk_outer_reads(self->picture->arena, model, node);
  self->room += outer.count > 0 ? OUTER_READS * self->picture->scale : 0;
  UK_EACH(i, 0, outer.count) {
    if (uk_draw_reader(self->picture, outer.at[i], false) == UK_NONE) offer(self, outer.at[i]);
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

void uk_draw_surroundings(uk_picture *self) {
  uk_draw_neighbours(self, (self->vertices.count <= SMALL_PICTURE ? 2 : 1) * self->scale);
}
