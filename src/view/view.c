#include "view/question.h"

typedef struct opening {
  uk_model *model;
  unknot_target target;
  uk_view **view;
} opening;

static void open_view(uk_job *job, void *argument) {
  const opening *call = argument;
  uk_model *model = uk_model_use_readable(job, call->model);
  uk_arena *arena = uk_arena_new(job);
  uk_view *self = UK_NEW(arena, uk_view, 1);
  *self = (uk_view){.arena = arena, .model = model, .target = call->target, .ordered_scope = UK_NONE};
  uk_arena_keep(arena);
  *call->view = self;
}

unknot_status uk_view_new(unknot_model *model, unknot_target target, uk_view **view, unknot_error *error) {
  *view = NULL;
  return uk_run(open_view, &(opening){model, target, view}, error);
}

void uk_view_free(uk_view *self) {
  if (!self) return;
  if (self->diagnosis) uk_arena_free(self->diagnosis->arena);
  uk_arena_free(self->arena);
}

typedef struct asking {
  void (*answer)(const uk_question *);
  uk_question question;
  unknot_report **report;
} asking;

static void ask(uk_job *job, void *argument) {
  asking *call = argument;
  uk_view *view = call->question.view;
  uk_report_expect(job, call->report);
  unknot_report *report = uk_report_new(job, "view");
  view->arena->job = job;
  call->question.model = uk_model_use(job, view->model);
  call->question.arena = report->arena;
  call->question.json = report->json;
  call->answer(&call->question);
  uk_report_hand_over(report, call->report);
}

unknot_status uk_view_ask(uk_view *self, void (*answer)(const uk_question *), uk_question question,
                          unknot_report **report, unknot_error *error) {
  question.view = self;
  return uk_run(ask, &(asking){answer, question, report}, error);
}

uint32_t uk_subject_below(const uk_question *question, uint32_t count, const char *what) {
  if (question->subject >= count)
    uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no %s %u", what, question->subject);
  return question->subject;
}

static void index_readers(uk_view *self) {
  const uk_model *model = self->model;
  uint32_t count = model->uses.count + model->values.count, nowhere = model->outputs.count + model->values.count;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uint32_t *keys = UK_NEW(scratch, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_value *value = i < model->uses.count ? NULL : &model->values.at[i - model->uses.count];
    uk_ref definition = !value ? model->uses.at[i].definition : uk_value_uses(value) ? value->definition : UK_NONE;
    keys[i] = definition == UK_NONE ? nowhere : uk_place(definition, model->outputs.count);
  }
  uk_csr readers = {UK_NEW(self->arena, uint32_t, (size_t)nowhere + 2), UK_NEW(self->arena, uint32_t, count)};
  uk_csr_fill(readers, keys, count, nowhere + 1);
  self->readers = readers;
  uk_arena_free(scratch);
}

uint32_t uk_view_reader_count(uk_view *self, uk_ref definition) {
  if (!self->readers.offsets) index_readers(self);
  const uint32_t *range = self->readers.offsets + uk_place(definition, self->model->outputs.count);
  return range[1] - range[0];
}

uk_ref uk_view_reader(const uk_view *self, uk_ref definition, uint32_t which) {
  const uk_model *model = self->model;
  uint32_t place = self->readers.edges[self->readers.offsets[uk_place(definition, model->outputs.count)] + which];
  return place < model->uses.count ? place : (place - model->uses.count) | UK_VALUE_BIT;
}

const char *uk_value_kind_name(const uk_value *value) {
  static const char *const names[] = {"input",          "initializer", "sparse initializer", "output",
                                      "control output", "signature",   "value info",         "annotation"};
  return names[value->kind];
}

const char *uk_show_scope_briefly(uk_arena *arena, const uk_model *model, uint32_t scope) {
  const uk_scope *inner = &model->scopes.at[scope];
  if (inner->kind != UK_SCOPE_SUBGRAPH) return uk_show_scope(arena, model, scope);
  return uk_format(arena, "%s of %s", uk_show_way_down(arena, model, inner->parent, scope),
                   uk_show_node_and_op(arena, model, inner->owner));
}
