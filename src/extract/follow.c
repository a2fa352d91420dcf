/* A size that --type fixes is fixed in all that follows from it too. */
#include "extract/draft.h"
#include "model/attribute.h"

static bool is_more_exact(uk_type inferred, uk_type declared) {
  if (inferred.kind != UK_TENSOR || !inferred.element || !inferred.has_rank) return false;
  if (declared.kind != UK_TENSOR || !declared.has_rank || declared.rank != inferred.rank) return true;
  for (uint32_t i = 0; i < inferred.rank; i++)
    if (uk_size_is_number(inferred.dims[i]) && inferred.dims[i] != declared.dims[i]) return true;
  return false;
}

/* A type of the model `part` in the source's names. A size that has no number keeps what it was declared as. */
static const uk_type *restate(uk_plan *plan, const uk_model *part, uk_type inferred, uk_type declared) {
  uk_size *dims = UK_NEW(plan->arena, uk_size, inferred.rank);
  bool has_declared = declared.kind == UK_TENSOR && declared.has_rank && declared.rank == inferred.rank;
  for (uint32_t i = 0; i < inferred.rank; i++) {
    dims[i] = uk_size_is_number(inferred.dims[i]) || !has_declared ? inferred.dims[i] : declared.dims[i];
    if (uk_size_kind_of(dims[i]) == UK_SIZE_IS_NAME)
      dims[i] =
          uk_size_tagged(UK_SIZE_IS_NAME, uk_intern(&plan->model->names, uk_name_bytes(part, uk_size_index(dims[i]))));
    else if (!uk_size_is_number(dims[i]))
      dims[i] = UK_SIZE_UNKNOWN;
  }
  uk_type *type = UK_NEW(plan->arena, uk_type, 1);
  *type = inferred;
  type->dims = dims;
  return type;
}

/* Gives the outputs and the declared values of the main graph the sizes that follow from the given types. They are
 * what inference finds in `trial`, which is the same segment. */
static void pass_on_types(uk_plan *plan, const uk_extract_draft *trial) {
  uk_model *part = trial->diagnosis->model;
  const uk_ref *made = uk_index_definitions(plan->arena, part), *own = uk_index_definitions(plan->arena, plan->model);
  uk_ports refined = {0};
  UK_EACH_VALUE(v, part->scopes.at) {
    const uk_value *value = &part->values.at[v];
    uk_name name = uk_names_find(&plan->model->names, uk_name_bytes(part, value->name));
    if ((value->kind != UK_VALUE_OUTPUT && value->kind != UK_VALUE_INFO) || name == UK_NONE) continue;
    uk_port port = {.definition = own[name]};
    if (port.definition == UK_NONE || uk_ports_find(&plan->types, port)) continue;
    uk_type inferred = uk_fact_of(trial->diagnosis->inference, made[value->name])->type;
    uk_type declared = uk_declared_type(plan->arena, part, v);
    if (!is_more_exact(inferred, declared)) continue;
    port.type = restate(plan, part, inferred, declared);
    UK_PUSH(plan->arena, refined, port);
  }
  for (uint32_t i = 0; i < refined.count; i++) UK_PUSH(plan->arena, plan->types, refined.at[i]);
  uk_ports_sort(&plan->types);
}

void uk_follow_given_types(uk_plan *plan, unknot_extract_options options) {
  options.anonymize = options.no_weights = false;
  uk_extract_draft *trial = uk_extract_draft_new(plan->diagnosis, &options);
  uk_choose_segment(&trial->plan, &options);
  uk_extract_draft_write(trial, (uk_settings){.level = UNKNOT_LEVEL_SHAPES});
  if (trial->diagnosis->inference) pass_on_types(plan, trial);
  uk_extract_draft_free(trial);
}
