/* The picture of a finding. */
#include "view/picture.h"

enum { SITES = 6, LATE_EDGES = 3 };

/* ---- Order ---- */

static void draw_late_edges(uk_picture *picture, const uk_finding *finding) {
  const uk_model *model = picture->model;
  uk_scope_graph graph = uk_scope_graph_of(uk_arena_new(picture->arena->job), model, finding->scope, 0);
  uint32_t first = model->scopes.at[finding->scope].first_node, late = 0, drawn = 0, most = LATE_EDGES * picture->scale;
  for (uint32_t e = 0; e < graph.edges.edge_count; e++) {
    if (graph.from[e] < graph.to[e]) continue;
    if (late++ >= most && (drawn >= 2 * most || !uk_is_added(picture, graph.uses[e]))) continue;
    drawn++;
    uint32_t to = uk_feature(picture, uk_draw_node(picture, first + graph.to[e]), false);
    uint32_t from = uk_feature(picture, uk_draw_node(picture, first + graph.from[e]), true);
    if (!picture->vertices.at[from].remark)
      picture->vertices.at[from].remark = uk_format(picture->arena, "listed after its reader, #%u", graph.to[e]);
    bool is_capture = uk_edge_kind_of(model, finding->scope, graph.uses[e]) == UK_EDGE_CAPTURE;
    uk_draw_fault(picture, graph.uses[e], from, to, is_capture)->is_upward = true;
  }
  if (late > drawn)
    picture->caption = uk_format(picture->arena, "%u of the %s that run against the order of the file", drawn,
                                 uk_counted(picture->arena, late, "edge"));
}

/* ---- Names, and whatever else points at sites ---- */

static uint32_t draw_declaration(uk_picture *picture, const uk_finding *finding, const uk_site *site) {
  const uk_model *model = picture->model;
  bool wants_use = finding->code == UK_CODE_UNDEFINED_OUTPUT && site->scope == finding->scope;
  UK_EACH_VALUE(v, &model->scopes.at[site->scope]) {
    const uk_value *value = &model->values.at[v];
    if (finding->value && value->name == finding->value && picture->of_value[v] == UK_NONE &&
        (wants_use ? uk_value_uses(value) : uk_value_defines(value)))
      return uk_draw_value(picture, v);
  }
  uk_vertex vertex = {.kind = UK_VERTEX_VALUE, .subject = UK_NONE, .scope = site->scope, .title = site->label};
  return uk_draw_vertex(picture, vertex);
}

static void draw_sites(uk_picture *picture, const uk_finding *finding) {
  uint32_t most = SITES * picture->scale, total = UK_MAX(finding->site_count, finding->nodes.count);
  UK_EACH(i, 0, UK_MIN(finding->sites.count, most)) {
    const uk_site *site = &finding->sites.at[i];
    uint32_t v = site->node == UK_NONE ? draw_declaration(picture, finding, site) : uk_draw_node(picture, site->node);
    uk_vertex *vertex = &picture->vertices.at[uk_feature(picture, v, true)];
    if (site->node != UK_NONE && !vertex->remark && site->label && *site->label) vertex->remark = site->label;
  }
  for (uint32_t i = 0; i < finding->nodes.count && picture->vertices.count < most; i++)
    uk_feature(picture, uk_draw_node(picture, finding->nodes.at[i]), true);
  if (total > most)
    picture->caption = uk_format(picture->arena, "The first %u of %s", picture->vertices.count,
                                 uk_counted(picture->arena, total, "place"));
}

static bool defines(const uk_model *model, const uk_vertex *vertex, uk_name name) {
  if (vertex->subject == UK_NONE) return false;
  if (vertex->kind == UK_VERTEX_VALUE)
    return uk_value_defines(&model->values.at[vertex->subject]) && model->values.at[vertex->subject].name == name;
  UK_EACH_OUTPUT(o, &model->nodes.at[vertex->subject]) if (model->outputs.at[o].name == name) return true;
  return false;
}

static void draw_duplicates(uk_picture *picture, const uk_finding *finding, uint32_t sites) {
  for (uint32_t v = 0; v < sites; v++) {
    if (!defines(picture->model, &picture->vertices.at[v], finding->value)) continue;
    uint32_t name =
        uk_feature(picture, uk_draw_name(picture, UK_VERTEX_CONTESTED, finding->value, finding->scope), true);
    uk_draw_link(picture, v, name, "data", NULL)->is_faulty = true;
  }
}

/* Joins each later site to the first. */
static void draw_relation(uk_picture *picture, uint32_t sites, const char *label) {
  for (uint32_t v = 1; v < sites; v++) uk_draw_link(picture, 0, v, "relation", label)->is_faulty = true;
}

static void draw_read(uk_picture *picture, const uk_finding *finding, uk_ref use, uint32_t reader) {
  const uk_model *model = picture->model;
  if (!finding->value || uk_name_read(model, use) != finding->value) return;
  bool is_missing = uk_use_definition(model, use) == UK_NONE;
  uk_draw_fault(picture, use, uk_feature(picture, uk_draw_producer(picture, use, true), is_missing), reader, false);
}

static void draw_reads(uk_picture *picture, const uk_finding *finding, uint32_t sites) {
  const uk_model *model = picture->model;
  for (uint32_t v = 0; v < sites; v++) {
    uk_vertex site = picture->vertices.at[v];
    if (site.kind == UK_VERTEX_NODE)
      UK_EACH_USE(u, &model->nodes.at[site.subject]) draw_read(picture, finding, u, v);
    else if (site.subject != UK_NONE && uk_value_uses(&model->values.at[site.subject]))
      draw_read(picture, finding, site.subject | UK_VALUE_BIT, v);
  }
}

/* The vertex of what defines `name` in `scope` or around it, or UK_NONE. */
static uint32_t draw_definition(uk_picture *picture, uint32_t scope, uk_name name) {
  const uk_model *model = picture->model;
  for (; scope != UK_NONE; scope = model->scopes.at[scope].parent) {
    UK_EACH_VALUE(v, &model->scopes.at[scope]) {
      if (model->values.at[v].name == name && uk_value_defines(&model->values.at[v])) return uk_draw_value(picture, v);
    }
    UK_EACH_NODE(n, &model->scopes.at[scope]) {
      UK_EACH_OUTPUT(o, &model->nodes.at[n]) if (model->outputs.at[o].name == name) return uk_draw_node(picture, n);
    }
  }
  return UK_NONE;
}

static void draw_near_misses(uk_picture *picture, const uk_finding *finding) {
  uint32_t missing = picture->of_name[finding->value];
  UK_EACH(i, 0, missing == UK_NONE ? 0 : finding->near_misses.count) {
    uk_name name = finding->near_misses.at[i];
    uint32_t v = draw_definition(picture, finding->scope, name);
    if (v == UK_NONE) continue;
    const char *label = uk_format(picture->arena, "similar: %s", uk_show_name(picture->arena, picture->model, name));
    uk_draw_link(picture, uk_feature(picture, v, false), missing, "relation", label);
  }
}

/* Joins each site to the function or the node that it names in an attribute, and that is not there. */
static void draw_dangling(uk_picture *picture, const uk_finding *finding, uint32_t sites, const char *kind,
                          const char *label) {
  uint32_t missing =
      uk_feature(picture, uk_draw_name(picture, UK_VERTEX_MISSING, finding->value, finding->scope), true);
  for (uint32_t v = 0; v < sites; v++) uk_draw_link(picture, v, missing, kind, label)->is_faulty = true;
}

/* Joins the sites in subgraphs to their owners, where those are sites too. */
static void draw_owners(uk_picture *picture, uint32_t sites) {
  const uk_model *model = picture->model;
  for (uint32_t v = 0; v < sites; v++) {
    const uk_scope *scope = &model->scopes.at[picture->vertices.at[v].scope];
    while (scope->owner != UK_NONE && picture->of_node[scope->owner] == UK_NONE)
      scope = &model->scopes.at[scope->parent];
    if (scope->owner != UK_NONE) uk_draw_link(picture, v, picture->of_node[scope->owner], "inside", NULL);
  }
}

static void draw_by_sites(uk_picture *picture, const uk_finding *finding) {
  draw_sites(picture, finding);
  uint32_t sites = picture->vertices.count;
  draw_owners(picture, sites);
  bool has_node = sites > 0 && picture->vertices.at[0].kind == UK_VERTEX_NODE;
  if (finding->operands.count > 0)
    uk_draw_operands(picture, finding, has_node ? picture->vertices.at[0].subject : UK_NONE);
  switch (finding->code) {
  case UK_CODE_DUPLICATE_DEFINITION: draw_duplicates(picture, finding, sites); break;
  case UK_CODE_SHADOWED_NAME:
    draw_relation(
        picture, sites,
        uk_format(picture->arena, "both define %s", uk_show_name(picture->arena, picture->model, finding->value)));
    break;
  case UK_CODE_DUPLICATE_NODE_NAME:
  case UK_CODE_DUPLICATE_FUNCTION: draw_relation(picture, sites, "same name"); break;
  case UK_CODE_UNDEFINED_FUNCTION: draw_dangling(picture, finding, sites, "call", NULL); break;
  case UK_CODE_DANGLING_COLOCATION: draw_dangling(picture, finding, sites, "relation", "colocated with"); break;
  case UK_CODE_UNDEFINED_INPUT:
  case UK_CODE_UNDEFINED_OUTPUT:
  case UK_CODE_MALFORMED_INPUT:
    draw_reads(picture, finding, sites);
    draw_near_misses(picture, finding);
    break;
  default: break;
  }
}

static void draw_finding(const uk_question *question) {
  const uk_finding *finding = uk_subject_finding(question);
  uk_picture picture = uk_picture_begin(question);
  picture.severity = uk_severity_name(finding->severity);
  if (finding->path.count > 0) {
    uk_draw_cycle(&picture, finding);
  } else {
    (finding->code == UK_CODE_OUT_OF_ORDER ? draw_late_edges : draw_by_sites)(&picture, finding);
    uk_draw_surroundings(&picture);
  }
  uk_json_add_bytes(question->arena, question->json, "title", uk_bytes_of(finding->message));
  uk_picture_end(&picture, question);
}

unknot_status uk_view_draw_finding(uk_view *self, uint32_t number, uint32_t reveal, const char *const *added,
                                   size_t label_count, unknot_report **answer, unknot_error *error) {
  uk_question question = {.subject = number, .reveal = reveal, .added = added, .label_count = label_count};
  return uk_view_ask(self, draw_finding, question, answer, error);
}
