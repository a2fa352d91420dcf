/* The sort command, for edge lists. */
#include "base/limits.h"
#include "check/rules.h"
#include "formats/edges/edge_list.h"
#include "formats/npy.h"
#include "repair/sort.h"

static void list_order(unknot_report *report, const uk_model *model, const unknot_sort_task *task) {
  enum { AHEAD = 16 };
  const char **labels = uk_alloc(report->arena, task->count, sizeof *labels);
  for (uint32_t i = 0; i < task->count; i++) labels[i] = model->names.texts.at[task->nodes[i] + 1];
  for (uint32_t i = 0; i < task->count; i++) {
    if (i + AHEAD < task->count) __builtin_prefetch(labels[i + AHEAD]);
    labels[i] = uk_utf8(report->arena, uk_bytes_of(labels[i]));
  }
  report->listing = (uk_listing){task->nodes, labels, task->count};
}

static void sort_list(unknot_report *report, uk_diagnosis *diagnosis, uk_edge_list *list,
                      const unknot_sort_options *options) {
  uk_model *model = list->model;
  for (size_t i = 0; i < options->dependency_count; i++) {
    UK_PUSH(model->arena, list->from, uk_edge_list_find(list, options->dependencies[i].after));
    UK_PUSH(model->arena, list->to, uk_edge_list_find(list, options->dependencies[i].node));
  }
  unknot_sort_task task = {.graph = {model->nodes.count, list->from.count, list->from.at, list->to.at},
                           .nodes = UK_NEW(report->arena, uint32_t, model->nodes.count)};
  uk_sort_tasks(report->arena->job, options->sorter, options->order, &task, 1);
  if (task.cyclic) {
    uk_edge_list_name_nodes(list, task.nodes, task.count);
    uk_check_cycles(diagnosis, 0, &(uk_scope_graph){task.graph, list->from.at, list->to.at, NULL});
  } else if (options->rewrite) {
    report->pieces = uk_npy_write(report->arena, task.nodes, task.count);
  } else if (list->is_array) {
    report->listing = (uk_listing){task.nodes, NULL, task.count};
  } else {
    list_order(report, model, &task);
  }
}

typedef struct sort_call {
  const unknot_source *source;
  const unknot_sort_options *options;
  unknot_report **report;
} sort_call;

static void run_sort(uk_job *job, void *argument) {
  const sort_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_sort_options options = uk_read_sort_options(job, call->options);
  if (options.dependency_count > UK_MAX_EDGE_PAIRS)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "there are too many dependencies");
  unknot_report *report = uk_report_new(job, "sort");
  uk_edge_list list = uk_edge_list_read(job, call->source, options.node_count, (uint32_t)options.dependency_count);
  if (options.rewrite && !list.is_array)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT,
            "only the order of a .npy edge list is written as an array, and this list is text");
  uk_diagnosis *diagnosis = uk_diagnosis_new(list.model, UK_STRUCTURE_ONLY, NULL);
  if (!list.model->unreadable.message) sort_list(report, diagnosis, &list, &options);
  uk_report_diagnosis(report, diagnosis);
  uk_report_backend(report, options.sorter);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_sort_edge_list(const unknot_source *source, const unknot_sort_options *options,
                                    unknot_report **report, unknot_error *error) {
  return uk_run(run_sort, &(sort_call){source, options, report}, error);
}
