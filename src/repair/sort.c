/* The sort command, for models. */
#include "repair/sort.h"

#include "base/limits.h"
#include "check/rules.h"
#include "repair/changes.h"

typedef struct sorting {
  uk_arena *arena;
  uk_model *model;
  unknot_sort_options options;
  unknot_report *report;
  uk_scope_graph main; /* with the extra dependencies */
  uk_ids scopes;       /* those that get sorted, the main graph first */
  UK_LIST(unknot_sort_task) tasks;
} sorting;

unknot_sort_options uk_read_sort_options(uk_job *job, const unknot_sort_options *given) {
  unknot_sort_options options = {0};
  uk_read_options(job, &options, sizeof options, given);
  if (options.dependency_count > UK_MAX_NODES)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "there are too many extra dependencies");
  if (options.dependency_count > 0) uk_require_argument(job, options.dependencies, "dependencies");
  for (size_t i = 0; i < options.dependency_count; i++) {
    uk_require_argument(job, options.dependencies[i].node, "a dependency's node");
    uk_require_argument(job, options.dependencies[i].after, "a dependency's after");
  }
  return options;
}

static void add_task(sorting *self, uint32_t scope, unknot_edges graph) {
  UK_PUSH(self->arena, self->scopes, scope);
  UK_PUSH(
      self->arena, self->tasks,
      (unknot_sort_task){.graph = graph,
                         .nodes = UK_NEW(scope == 0 ? self->report->arena : self->arena, uint32_t, graph.node_count)});
}

static void sort_scopes(sorting *self) {
  uk_model *model = self->model;
  const unknot_sort_options *options = &self->options;
  self->main = uk_scope_graph_of(self->arena, model, 0, (uint32_t)options->dependency_count);
  for (size_t i = 0; i < options->dependency_count; i++) {
    uint32_t node = uk_pick_node(model, 0, options->dependencies[i].node);
    uint32_t after = uk_pick_node(model, 0, options->dependencies[i].after);
    uk_scope_graph_add(&self->main, uk_node_index(model, after), uk_node_index(model, node), UK_NONE);
  }
  add_task(self, 0, self->main.edges);
  for (uint32_t s = 1; options->rewrite && s < model->scopes.count; s++) {
    if (options->order != UNKNOT_ORDER_STABLE || model->scopes.at[s].order != UK_IN_ORDER)
      add_task(self, s, uk_scope_graph_of(self->arena, model, s, 0).edges);
  }
  uk_sort_tasks(self->arena->job, options->sorter, options->order, self->tasks.at, self->tasks.count);
  for (uint32_t i = 0; i < self->tasks.count; i++) {
    uk_scope *scope = &model->scopes.at[self->scopes.at[i]];
    if (!self->tasks.at[i].cyclic && scope->order != UK_IN_ORDER) scope->order = UK_KNOWN_ACYCLIC;
  }
}

/* The report of a sort is about the model in its new order. */
static void forget_disorder(uk_diagnosis *diagnosis) {
  uk_ignore_code(diagnosis, UK_CODE_OUT_OF_ORDER);
  diagnosis->ignored = 0;
}

static void list_order(sorting *self) {
  uk_listing *listing = &self->report->listing;
  uk_arena *arena = self->report->arena;
  *listing = (uk_listing){self->tasks.at[0].nodes, uk_alloc(arena, self->tasks.at[0].count, sizeof(char *)),
                          self->tasks.at[0].count};
  for (uint32_t i = 0; i < listing->count; i++)
    listing->labels[i] = uk_utf8(
        arena, uk_node_label(self->arena, self->model, self->model->scopes.at[0].first_node + listing->order[i]));
}

static void report_dependency_cycles(sorting *self) {
  uk_diagnosis *diagnosis = uk_diagnosis_new(self->model, UK_STRUCTURE_ONLY, NULL);
  uk_check_cycles(diagnosis, 0, &self->main);
  uk_report_diagnosis(self->report, diagnosis);
  self->report->summary = "The extra dependencies close a cycle. The model itself has none.";
}

static bool has_new_error(const uk_diagnosis *before, const uk_diagnosis *after) {
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (after->counts[code][UNKNOT_ERROR] > before->counts[code][UNKNOT_ERROR]) return true;
  return false;
}

static void refuse(sorting *self, const uk_diagnosis *diagnosis, const char *reason) {
  uk_report_diagnosis(self->report, diagnosis);
  uk_report_add_notice(self->report, UNKNOT_ERROR, uk_format(self->arena, "Nothing was written: %s.", reason));
  self->report->exit_status = 1;
}

static void rewrite(sorting *self, const uk_diagnosis *before) {
  uk_change_log log = uk_change_log_new(self->report);
  uk_round round = uk_round_new(self->model, &log);
  for (uint32_t i = 0; i < self->tasks.count; i++) {
    uint32_t scope = self->scopes.at[i];
    const char *obstacle = before->scopes[scope].order_matters;
    if (self->tasks.at[i].cyclic || !uk_reorder_scope(&round, scope, self->tasks.at[i].nodes) || !obstacle) continue;
    refuse(self, before,
           uk_format(self->arena, "sorting %s could change what it computes, since %s",
                     uk_show_scope(self->arena, self->model, scope), obstacle));
    return;
  }
  uk_draft draft = {.original = self->model, .model = self->model};
  const uk_diagnosis *after = before;
  if (log.count > 0) {
    uk_draft_advance(&draft, &round);
    after = uk_diagnose(draft.model, UK_STRUCTURE_ONLY, NULL);
  }
  if (has_new_error(before, after)) {
    refuse(self, after, "the new order would make an error, shown above. Run 'unknot fix' first");
    return;
  }
  uk_draft_deliver(&draft, self->report);
  uk_report_diagnosis(self->report, after);
  uk_change_log_finish(&log);
  list_order(self);
}

typedef struct sort_call {
  unknot_model *model;
  const unknot_sort_options *options;
  unknot_report **report;
} sort_call;

static void run_sort(uk_job *job, void *argument) {
  const sort_call *call = argument;
  uk_report_expect(job, call->report);
  sorting self = {.arena = uk_arena_new(job),
                  .model = uk_model_use(job, call->model),
                  .options = uk_read_sort_options(job, call->options),
                  .report = uk_report_new(job, "sort")};
  if (self.options.rewrite) uk_require_writable(self.model);
  bool is_sorted = !self.model->unreadable.message;
  if (is_sorted) sort_scopes(&self);
  uk_diagnosis *diagnosis = uk_diagnose(self.model, UK_STRUCTURE_ONLY, NULL);
  if (!is_sorted || diagnosis->unreadable.message || diagnosis->counts[UK_CODE_CYCLE][UNKNOT_ERROR] > 0) {
    uk_report_diagnosis(self.report, diagnosis);
  } else if (self.tasks.at[0].cyclic) {
    report_dependency_cycles(&self);
  } else if (self.options.rewrite) {
    rewrite(&self, diagnosis);
  } else {
    forget_disorder(diagnosis);
    uk_report_diagnosis(self.report, diagnosis);
    list_order(&self);
  }
  uk_report_backend(self.report, self.options.sorter);
  uk_report_hand_over(self.report, call->report);
}

unknot_status unknot_sort(unknot_model *model, const unknot_sort_options *options, unknot_report **report,
                          unknot_error *error) {
  return uk_run(run_sort, &(sort_call){model, options, report}, error);
}
