#include "view/picture.h"

static uk_bytes key_of(uk_arena *arena, uk_bytes from, uk_bytes to, uk_bytes value) {
  uk_text key = {.arena = arena};
  uk_print(&key, "%zu %zu ", from.length, to.length);
  uk_append(&key, from);
  uk_append(&key, to);
  uk_append(&key, value);
  return uk_text_bytes(&key);
}

uk_picture uk_picture_begin(const uk_question *question) {
  uk_model *model = question->model;
  uk_arena *arena = question->arena, *scratch = uk_arena_new(arena->job);
  uk_picture self = {.arena = arena,
                     .view = question->view,
                     .model = model,
                     .scale = 1U << UK_MIN(question->reveal, UK_LAST_REVEAL),
                     .of_node = uk_new_ids(scratch, model->nodes.count),
                     .of_value = uk_new_ids(scratch, model->values.count),
                     .of_name = uk_new_ids(scratch, model->names.texts.count),
                     .is_linked = UK_NEW(scratch, bool, (size_t)model->uses.count + model->values.count)};
  if (question->label_count > 0) uk_names_init(&self.added, scratch);
  const char *const *labels = question->added;
  for (size_t i = 0; i + 2 < question->label_count; i += 3)
    uk_intern(&self.added,
              key_of(scratch, uk_bytes_of(labels[i]), uk_bytes_of(labels[i + 1]), uk_bytes_of(labels[i + 2])));
  return self;
}

bool uk_reads_initializer(const uk_model *model, uk_ref use) {
  const uk_value *value = uk_ref_value(model, uk_use_definition(model, use));
  return value && value->kind != UK_VALUE_INPUT;
}

static bool is_listed(const uk_picture *self, uk_ref use, uint32_t from, uint32_t to) {
  uk_arena *scratch = self->added.arena;
  const uk_model *model = self->model;
  if (to == UK_NONE) return false;
  const uk_value *value = uk_ref_value(model, use);
  uk_bytes producer =
      from == UK_NONE ? uk_name_bytes(model, uk_name_read(model, use)) : uk_node_label(scratch, model, from);
  uk_bytes text = uk_name_bytes(model, value ? value->text : model->uses.at[use].text);
  return uk_names_find(&self->added, key_of(scratch, producer, uk_node_label(scratch, model, to), text)) != UK_NONE;
}

bool uk_is_added(const uk_picture *self, uk_ref use) {
  const uk_model *model = self->model;
  if (!self->added.arena) return false;
  uint32_t from = uk_producer(model, uk_use_definition(model, use)), scope = uk_use_scope(model, use);
  if (is_listed(self, use, from, uk_reader(model, use))) return true;
  /* A capture may be listed as an edge to the owner. */
  return from != UK_NONE && model->nodes.at[from].scope != scope &&
         is_listed(self, use, from, uk_enclosing_node(model, scope, model->nodes.at[from].scope));
}

/* ---- Vertices ---- */

uint32_t uk_draw_vertex(uk_picture *self, uk_vertex vertex) {
  vertex.is_context = true;
  UK_PUSH(self->arena, self->vertices, vertex);
  return self->vertices.count - 1;
}

uint32_t uk_draw_node(uk_picture *self, uint32_t node) {
  const uk_node *it = &self->model->nodes.at[node];
  if (self->of_node[node] != UK_NONE) return self->of_node[node];
  uk_vertex vertex = {.kind = UK_VERTEX_NODE,
                      .subject = node,
                      .scope = it->scope,
                      .title = uk_show_name(self->arena, self->model, it->op),
                      .name = uk_show_node(self->arena, self->model, node)};
  uk_mark mark = self->marks_findings ? uk_node_mark(self->view, node) : UK_UNMARKED;
  vertex.is_faulty = mark != UK_UNMARKED;
  vertex.is_warned = mark == UK_MARKED_WARNING;
  return self->of_node[node] = uk_draw_vertex(self, vertex);
}

uint32_t uk_draw_value(uk_picture *self, uint32_t value) {
  const uk_value *it = &self->model->values.at[value];
  if (self->of_value[value] != UK_NONE) return self->of_value[value];
  uk_vertex vertex = {.kind = UK_VERTEX_VALUE,
                      .subject = value,
                      .scope = it->scope,
                      .title = uk_value_kind_name(it),
                      .name = uk_show_name(self->arena, self->model, it->label ? it->label : it->name)};
  return self->of_value[value] = uk_draw_vertex(self, vertex);
}

uint32_t uk_draw_item(uk_picture *self, uint32_t item) {
  return item & UK_VALUE_BIT ? uk_draw_value(self, item & ~UK_VALUE_BIT) : uk_draw_node(self, item);
}

uint32_t uk_draw_name(uk_picture *self, uk_vertex_kind kind, uk_name name, uint32_t scope) {
  if (self->of_name[name] != UK_NONE) return self->of_name[name];
  uk_vertex vertex = {.kind = kind,
                      .subject = name,
                      .scope = scope,
                      .title = kind == UK_VERTEX_MISSING ? "not defined" : "defined more than once",
                      .name = uk_show_name(self->arena, self->model, name)};
  return self->of_name[name] = uk_draw_vertex(self, vertex);
}

uint32_t uk_draw_fold(uk_picture *self, const char *title, uint32_t scope, uint32_t leads_to) {
  uk_vertex fold = {.kind = UK_VERTEX_FOLD, .subject = UK_NONE, .scope = scope, .leads_to = leads_to, .title = title};
  return uk_draw_vertex(self, fold);
}

uint32_t uk_feature(uk_picture *self, uint32_t vertex, bool is_faulty) {
  self->vertices.at[vertex].is_context = false;
  self->vertices.at[vertex].is_faulty |= is_faulty;
  return vertex;
}

uint32_t uk_draw_producer(uk_picture *self, uk_ref use, bool may_add) {
  const uk_model *model = self->model;
  uk_name name = uk_name_read(model, use);
  uk_ref definition = uk_use_definition(model, use);
  uint32_t named = self->of_name[name];
  if (definition == UK_NONE)
    return may_add ? uk_draw_name(self, UK_VERTEX_MISSING, name, uk_use_scope(model, use)) : named;
  if (named != UK_NONE && self->vertices.at[named].kind == UK_VERTEX_CONTESTED) return named;
  uint32_t node = uk_producer(model, definition), value = definition & ~UK_VALUE_BIT;
  if (node != UK_NONE) return may_add ? uk_draw_node(self, node) : self->of_node[node];
  return may_add ? uk_draw_value(self, value) : self->of_value[value];
}

uint32_t uk_draw_reader(uk_picture *self, uk_ref use, bool may_add) {
  uint32_t node = uk_reader(self->model, use), value = use & ~UK_VALUE_BIT;
  if (node != UK_NONE) return may_add ? uk_draw_node(self, node) : self->of_node[node];
  return may_add ? uk_draw_value(self, value) : self->of_value[value];
}

/* ---- Links ---- */

uk_link *uk_draw_link(uk_picture *self, uint32_t from, uint32_t to, const char *kind, const char *label) {
  for (uint32_t i = self->links.count; i-- > 0;) {
    uk_link *link = &self->links.at[i];
    if (link->from != from || link->to != to || strcmp(link->kind, kind) != 0) continue;
    link->count++;
    return link;
  }
  bool is_context = self->vertices.at[from].is_context || self->vertices.at[to].is_context;
  UK_PUSH(self->arena, self->links,
          (uk_link){.from = from, .to = to, .kind = kind, .label = label, .count = 1, .is_context = is_context});
  return &self->links.at[self->links.count - 1];
}

/* The value that an edge carries, unless the vertex at one of its ends already says so. */
static const char *label_of(const uk_picture *self, uk_ref use, uint32_t from) {
  const uk_model *model = self->model;
  const uk_value *value = uk_ref_value(model, use);
  const uk_vertex *producer = &self->vertices.at[from];
  if (value || producer->kind != UK_VERTEX_NODE) return NULL;
  if (model->format->names_values) return uk_show_name(self->arena, model, model->uses.at[use].name);
  const uk_use *input = &model->uses.at[use];
  if (input->kind == UK_USE_CONTROL || input->text == input->name) return NULL;
  return uk_show(self->arena,
                 uk_bytes_from(uk_name_bytes(model, input->text), uk_name_bytes(model, input->name).length));
}

uk_link *uk_draw_use(uk_picture *self, uk_ref use, uint32_t from, uint32_t to) {
  const uk_model *model = self->model;
  uk_ref definition = uk_use_definition(model, use);
  uint32_t scope = definition == UK_NONE ? uk_use_scope(model, use) : uk_definition_scope(model, definition);
  uk_edge_kind kind = uk_edge_kind_of(model, scope, use);
  uk_link *link = uk_draw_link(self, from, to, uk_edge_kind_name(kind), NULL);
  const char *type = uk_show_type_read(self->arena, self->view, use);
  if (link->count == 1) link->label = label_of(self, use, from);
  link->type = link->count == 1 || (type && link->type && strcmp(type, link->type) == 0) ? type : NULL;
  uk_mark mark = self->marks_findings ? uk_use_mark(self->view, use) : UK_UNMARKED;
  if (mark != UK_UNMARKED) link->is_warned = mark == UK_MARKED_WARNING && (link->is_warned || !link->is_faulty);
  link->is_faulty |= mark != UK_UNMARKED;
  link->is_upward |= kind == UK_EDGE_LOOP_BACK;
  link->is_added |= uk_is_added(self, use);
  self->is_linked[uk_place(use, model->uses.count)] = true;
  return link;
}

uk_link *uk_draw_fault(uk_picture *self, uk_ref use, uint32_t from, uint32_t to, bool is_capture) {
  if (is_capture) {
    uint32_t inner = uk_feature(self, uk_draw_reader(self, use, true), true);
    uk_draw_link(self, inner, to, "inside", NULL)->is_faulty = true;
    to = inner;
  }
  uk_link *link = uk_draw_use(self, use, from, to);
  link->is_faulty = true;
  return link;
}
