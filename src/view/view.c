/* A view's life: the check that it rests on, and what the page needs to know in order to ask for another. */
#include "check/rules.h"
#include "infer/infer.h"
#include "view/question.h"

/* The definitions that a caller feeds. */
static uk_ids inputs_of(uk_arena *arena, const uk_model *model) {
  uk_ids inputs = {0};
  if (model->unreadable.message || model->scopes.count == 0) return inputs;
  const uk_scope *main = &model->scopes.at[0];
  UK_EACH_VALUE(v, main) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INPUT && !value->paired) UK_PUSH(arena, inputs, v | UK_VALUE_BIT);
  }
  UK_EACH_NODE(n, main) {
    if (model->nodes.at[n].role == UK_ROLE_PLACEHOLDER) UK_PUSH(arena, inputs, model->nodes.at[n].first_output);
  }
  return inputs;
}

typedef struct opening {
  uk_model *model;
  unknot_check_options options;
  uk_view **view;
} opening;

static void open_view(uk_job *job, void *argument) {
  opening *call = argument;
  uk_arena *arena = uk_arena_new(job);
  uk_view *self = UK_NEW(arena, uk_view, 1);
  *self = (uk_view){.arena = arena, .model = uk_model_use(job, call->model), .ordered_scope = UK_NONE};
  uk_report_hand_over(uk_check(job, self->model, &call->options, &self->diagnosis), &self->report);
  self->diagnosis->settings.input_count = self->diagnosis->settings.dim_count = 0; /* their text is the caller's */
  uk_arena_keep(self->diagnosis->arena);
  uk_arena_keep(arena);
  *call->view = self;
}

unknot_status uk_view_new(unknot_model *model, const unknot_check_options *options, uk_view **view,
                          unknot_error *error) {
  *view = NULL;
  return uk_run(open_view, &(opening){model, *options, view}, error);
}

unknot_report *uk_view_take_report(uk_view *self) {
  unknot_report *report = self->report;
  self->report = NULL;
  return report;
}

void uk_view_free(uk_view *self) {
  if (!self) return;
  unknot_report_free(self->report);
  uk_arena_free(self->diagnosis->arena);
  uk_arena_free(self->arena);
}

static void add_input(const uk_question *question, cJSON *row, uk_ref definition) {
  uk_arena *arena = question->arena;
  const uk_inference *inference = question->view->diagnosis->inference;
  uk_type type = definition & UK_VALUE_BIT ? uk_declared_type(arena, question->model, definition & ~UK_VALUE_BIT)
                                           : uk_fact_of_port(inference, definition, 0)->type;
  uk_json_add_bytes(arena, row, "name",
                    uk_name_bytes(question->model, uk_definition_name(question->model, definition)));
  uk_json_add_string(arena, row, "type", uk_show_type(arena, &question->model->names, type, NULL, NULL));
  cJSON *names = uk_json_add_array(arena, row, "dims");
  UK_EACH(axis, 0, uk_type_is_tensor(type) ? type.rank : 0) {
    if (uk_size_kind_of(type.dims[axis]) == UK_SIZE_IS_NAME)
      uk_json_add_bytes(arena, names, NULL, uk_name_bytes(question->model, uk_size_index(type.dims[axis])));
  }
}

static void summarize(const uk_question *question) {
  uk_arena *arena = question->arena;
  const uk_diagnosis *diagnosis = question->view->diagnosis;
  cJSON *rows = uk_json_add_array(arena, question->json, "inputs");
  /* With no inference the model is not known to be sound enough for its declarations to be read. */
  uk_ids inputs = diagnosis->inference ? inputs_of(arena, question->model) : (uk_ids){0};
  UK_EACH(i, 0, inputs.count) add_input(question, uk_json_add_object(arena, rows, NULL), inputs.at[i]);

  unknot_target target = diagnosis->settings.target;
  if (!target) return;
  uk_json_add_string(arena, question->json, "target", uk_targets[target].title);
  if (target != question->model->format->check->hazard_target) return;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (uk_code_is_hazard(code) && uk_count_code(diagnosis, code) > 0) return;
  uk_json_add_string(arena, question->json, "remark",
                     uk_format(arena, "The model meets none of the known hazards of %s.", uk_targets[target].title));
}

unknot_status uk_view_summarize(uk_view *self, unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, summarize, (uk_question){0}, answer, error);
}
