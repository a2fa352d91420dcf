/* Clears many graphs of cycles in one call to a sorter, so that the rules search only those that have one. */
#include "check/rules.h"

void uk_presort(uk_job *job, uk_model *const *models, size_t count, unknot_sorter *sorter) {
  uk_arena *scratch = uk_arena_new(job);
  UK_LIST(unknot_sort_task) tasks = {0};
  UK_LIST(uint8_t *) states = {0};
  for (size_t m = 0; m < count; m++) {
    uk_model *model = uk_model_use(job, models[m]);
    for (uint32_t s = 0; !model->unreadable.message && s < model->scopes.count; s++) {
      if (model->scopes.at[s].order != UK_NOT_IN_ORDER) continue;
      unknot_edges edges = uk_scope_graph_of(scratch, model, s, 0).edges;
      UK_PUSH(scratch, tasks, (unknot_sort_task){.graph = edges, .nodes = UK_NEW(scratch, uint32_t, edges.node_count)});
      UK_PUSH(scratch, states, &model->scopes.at[s].order);
    }
  }
  if (tasks.count > 0) uk_sort_tasks(job, sorter, UNKNOT_ORDER_LEVELS, tasks.at, tasks.count);
  for (uint32_t i = 0; i < tasks.count; i++) *states.at[i] = tasks.at[i].cyclic ? UK_KNOWN_CYCLIC : UK_KNOWN_ACYCLIC;
  uk_arena_free(scratch);
}

typedef struct prepare_call {
  unknot_model *const *models;
  size_t count;
  unknot_sorter *sorter;
} prepare_call;

static void run_prepare(uk_job *job, void *argument) {
  const prepare_call *call = argument;
  if (call->count > 0) uk_require_argument(job, call->models, "models");
  uk_presort(job, call->models, call->count, call->sorter);
}

unknot_status unknot_check_prepare(unknot_model *const *models, size_t count, unknot_sorter *sorter,
                                   unknot_error *error) {
  return uk_run(run_prepare, &(prepare_call){models, count, sorter}, error);
}
