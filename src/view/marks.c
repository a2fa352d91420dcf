/* Which nodes and edges take part in a finding, so that every picture can mark them. */
#include "view/question.h"

static void raise_to(uint8_t *mark, uk_mark least) { *mark = (uint8_t)UK_MAX(*mark, least); }

static bool is_about(const uk_model *model, const uk_finding *finding, uk_ref use) {
  UK_EACH(i, 0, finding->operands.count) {
    if (finding->operands.at[i].definition == model->uses.at[use].definition) return true;
  }
  return finding->value && uk_name_read(model, use) == finding->value;
}

static void mark_node(uk_view *self, const uk_finding *finding, uint32_t node, uk_mark mark) {
  raise_to(&self->node_marks[node], mark);
  UK_EACH_USE(u, &self->model->nodes.at[node]) {
    if (is_about(self->model, finding, u)) raise_to(&self->use_marks[u], mark);
  }
}

static void mark_late_edges(uk_view *self, uint32_t scope, uk_mark mark) {
  const uk_model *model = self->model;
  UK_EACH_NODE(n, &model->scopes.at[scope]) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t producer = uk_producer(model, model->uses.at[u].definition);
      if (producer != UK_NONE && producer > n && model->nodes.at[producer].scope == scope)
        raise_to(&self->use_marks[u], mark);
    }
  }
}

static void mark_finding(uk_view *self, const uk_finding *finding) {
  uk_mark mark = finding->severity == UNKNOT_ERROR ? UK_MARKED_ERROR : UK_MARKED_WARNING;
  UK_EACH(i, 0, finding->nodes.count) mark_node(self, finding, finding->nodes.at[i], mark);
  UK_EACH(i, 0, finding->sites.count) {
    if (finding->sites.at[i].node != UK_NONE) mark_node(self, finding, finding->sites.at[i].node, mark);
  }
  UK_EACH(i, 0, finding->path.count) {
    const uk_step *step = &finding->path.at[i];
    if (step->kind == UK_EDGE_CALL)
      raise_to(&self->node_marks[step->use], mark);
    else
      raise_to(&self->use_marks[uk_place(step->use, self->model->uses.count)], mark);
  }
  if (finding->code == UK_CODE_OUT_OF_ORDER) mark_late_edges(self, finding->scope, mark);
}

static void mark_findings(uk_view *self) {
  const uk_model *model = self->model;
  self->use_marks = UK_NEW(self->arena, uint8_t, (size_t)model->uses.count + model->values.count);
  self->node_marks = UK_NEW(self->arena, uint8_t, model->nodes.count);
  UK_EACH(i, 0, self->diagnosis->findings.count) {
    if (self->diagnosis->findings.at[i]->severity != UNKNOT_NOTE) mark_finding(self, self->diagnosis->findings.at[i]);
  }
}

uk_mark uk_node_mark(uk_view *self, uint32_t node) {
  if (!self->node_marks) mark_findings(self);
  return self->node_marks[node];
}

uk_mark uk_use_mark(uk_view *self, uk_ref use) {
  if (!self->node_marks) mark_findings(self);
  return self->use_marks[uk_place(use, self->model->uses.count)];
}
