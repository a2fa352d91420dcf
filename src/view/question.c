/* Asking a question, and the helpers that the answers share. */
#include "view/question.h"

#include "infer/infer.h"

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
  view->diagnosis->arena->job = job;
  call->question.model = uk_model_use_readable(job, view->model);
  if (view->diagnosis->unreadable.message) uk_fail(job, UNKNOT_UNREADABLE, "%s", view->diagnosis->unreadable.message);
  call->question.arena = report->arena;
  call->question.json = report->json;
  call->question.recorder = &(uk_recorder){.report = report, .model = view->model, .scratch = uk_arena_new(job)};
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

uint32_t uk_subject_item(const uk_question *question) {
  if (!(question->subject & UK_VALUE_BIT)) return uk_subject_below(question, question->model->nodes.count, "node");
  if ((question->subject & ~UK_VALUE_BIT) >= question->model->values.count)
    uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no such value");
  return question->subject;
}

const uk_finding *uk_subject_finding(const uk_question *question) {
  const uk_diagnosis *diagnosis = question->view->diagnosis;
  UK_EACH(i, 0, diagnosis->findings.count) {
    if (diagnosis->findings.at[i]->number == question->subject) return diagnosis->findings.at[i];
  }
  uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no finding %u", question->subject);
}

/* ---- Pages ---- */

uk_page uk_page_asked(const uk_question *question) {
  cJSON *rows = uk_json_add_array(question->arena, question->json, "rows");
  return (uk_page){question, question->json, rows, question->first, question->count, 0};
}

uk_page uk_page_within(const uk_question *question, cJSON *parent, const char *key, uint32_t count) {
  cJSON *json = uk_json_add_object(question->arena, parent, key);
  return (uk_page){question, json, uk_json_add_array(question->arena, json, "rows"), 0, count, 0};
}

cJSON *uk_page_next(uk_page *self) {
  bool is_on_page = self->total >= self->first && self->total - self->first < self->count;
  self->total++;
  return is_on_page ? uk_json_add_object(self->question->arena, self->rows, NULL) : NULL;
}

void uk_page_end(const uk_page *self) { uk_json_add_number(self->question->arena, self->json, "total", self->total); }

void uk_json_add_item(const uk_question *question, cJSON *row, uint32_t item) {
  uk_arena *arena = question->arena;
  const uk_model *model = question->model;
  const uk_value *value = uk_ref_value(model, item);
  uk_json_add_number(arena, row, "item", item);
  uk_json_add_string(arena, row, "name",
                     value ? uk_show_name(arena, model, value->label ? value->label : value->name)
                           : uk_show_node(arena, model, item));
  uk_json_add_string(arena, row, "op",
                     value ? uk_value_kind_name(value) : uk_show_name(arena, model, model->nodes.at[item].op));
  uk_json_add_string(arena, row, "graph",
                     uk_show_scope(arena, model, value ? value->scope : model->nodes.at[item].scope));
}

void uk_json_add_source_line(const uk_question *question, cJSON *row, uint32_t node) {
  const uk_source_record *found = uk_record_source(question->recorder, node);
  if (!found) return;
  cJSON *source = uk_json_add_object(question->arena, row, "source");
  uk_json_add_string(question->arena, source, "file", found->file);
  uk_json_add_number(question->arena, source, "line", found->line);
  uk_json_add_string(question->arena, source, "code", found->code);
}

/* ---- Edges ---- */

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

uk_name uk_name_read(const uk_model *model, uk_ref use) {
  const uk_value *value = uk_ref_value(model, use);
  if (value) return value->name ? value->name : value->text;
  return model->uses.at[use].name ? model->uses.at[use].name : model->uses.at[use].text;
}

/* Recurses once for each level of nesting. Each pair is a definition and its use. */
static void gather_reads(uk_arena *arena, const uk_model *model, uint32_t s, uint32_t depth, uk_pairs *reads) {
  const uk_scope *scope = &model->scopes.at[s];
  UK_EACH_NODE(n, scope) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uk_ref definition = model->uses.at[u].definition;
      if (definition != UK_NONE && model->scopes.at[uk_definition_scope(model, definition)].depth <= depth)
        UK_PUSH(arena, *reads, (uk_pair){definition, u});
    }
  }
  UK_EACH_VALUE(v, scope) {
    uk_ref definition = uk_value_uses(&model->values.at[v]) ? model->values.at[v].definition : UK_NONE;
    if (definition != UK_NONE && model->scopes.at[uk_definition_scope(model, definition)].depth <= depth)
      UK_PUSH(arena, *reads, (uk_pair){definition, v | UK_VALUE_BIT});
  }
  UK_EACH_CHILD(child, model, scope) gather_reads(arena, model, child, depth, reads);
}

uk_ids uk_outer_reads(uk_arena *arena, const uk_model *model, uint32_t node) {
  uk_ids uses = {0};
  if (!model->nodes.at[node].owns_graphs) return uses;
  const uk_scope *scope = &model->scopes.at[model->nodes.at[node].scope];
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_pairs reads = {0};
  UK_EACH_CHILD(child, model, scope) {
    if (model->scopes.at[child].owner == node) gather_reads(scratch, model, child, scope->depth, &reads);
  }
  uk_pairs_sort(&reads);
  for (uint32_t i = 0; i < reads.count; i = uk_pairs_run_end(&reads, i)) UK_PUSH(arena, uses, reads.at[i].item);
  uk_arena_free(scratch);
  return uses;
}

const char *uk_show_known(uk_arena *arena, const uk_view *view, const uk_fact *fact) {
  uk_type type = fact->type;
  bool is_known = uk_type_is_tensor(type) ? type.element != UK_NO_ELEMENT || type.has_rank : type.kind != UK_NO_TYPE;
  return is_known ? uk_show_fact(arena, view->diagnosis->inference, fact) : NULL;
}

const char *uk_show_type_read(uk_arena *arena, const uk_view *view, uk_ref use) {
  if (!(use & UK_VALUE_BIT) && view->model->uses.at[use].kind == UK_USE_CONTROL) return NULL;
  return uk_show_known(arena, view, uk_fact_of_use(view->diagnosis->inference, use));
}

/* ---- Words ---- */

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
