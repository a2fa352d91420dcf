/* The declarations that follow from those of the inputs: outputs, value_infos and the inputs of subgraphs. */
#include "formats/onnx/sizes/sizes.h"

/* The definition that such a declaration describes, or UK_NONE. */
static uk_ref subject_of(const uk_model *model, uint32_t v) {
  const uk_value *value = &model->values.at[v];
  uk_scope_kind kind = model->scopes.at[value->scope].kind;
  if (value->kind == UK_VALUE_INPUT) return kind == UK_SCOPE_SUBGRAPH && !value->paired ? v | UK_VALUE_BIT : UK_NONE;
  bool is_typed = value->kind == UK_VALUE_INFO || (value->kind == UK_VALUE_OUTPUT && kind != UK_SCOPE_FUNCTION);
  return is_typed ? value->definition : UK_NONE;
}

void uk_onnx_open_declarations(uk_round *round) {
  uk_model *model = round->model;
  for (uint32_t v = 0; v < model->values.count; v++) {
    uk_type type = subject_of(model, v) == UK_NONE ? (uk_type){0} : uk_declared_type(round->arena, model, v);
    if (!uk_type_is_complete(type) || type.kind == UK_OPAQUE) continue;
    uk_size *dims = UK_NEW(round->arena, uk_size, type.rank);
    for (uint32_t i = 0; i < type.rank; i++) dims[i] = uk_size_is_number(type.dims[i]) ? UK_SIZE_UNKNOWN : type.dims[i];
    if (type.has_rank) type.dims = dims;
    uk_onnx_declare(round, v, type.has_rank ? type : uk_without_shape(round->arena, type));
  }
}

/* The model's own outputs keep theirs, since onnx.checker demands one. */
void uk_onnx_drop_unproven_ranks(uk_round *round) {
  uk_model *model = round->model;
  for (uint32_t v = 0; v < model->values.count; v++) {
    uk_ref definition = subject_of(model, v);
    if (definition == UK_NONE || (model->values.at[v].kind == UK_VALUE_OUTPUT && model->values.at[v].scope == 0) ||
        uk_proven(round->diagnosis->inference, definition)->type.has_rank)
      continue;
    uk_type type = uk_declared_type(round->arena, model, v);
    if (type.has_rank && type.element) uk_onnx_declare(round, v, uk_without_shape(round->arena, type));
  }
}

/* A proven number replaces whatever is declared, and a proven name fills a gap. Returns whether anything changes. */
static bool complete(const uk_round *round, uk_type *declared, uk_ref definition) {
  uk_type proven = uk_proven(round->diagnosis->inference, definition)->type;
  if (declared->kind != UK_TENSOR || !declared->element || proven.kind != UK_TENSOR || !proven.has_rank) return false;
  bool keeps_rank = declared->has_rank && declared->rank == proven.rank, is_changed = !keeps_rank;
  uk_size *dims = UK_NEW(round->arena, uk_size, proven.rank);
  for (uint32_t i = 0; i < proven.rank; i++) {
    uk_size old = keeps_rank ? declared->dims[i] : UK_SIZE_UNKNOWN;
    uk_size made = uk_declarable_size(round->diagnosis->inference, proven.dims[i]);
    bool is_better = uk_size_is_number(made) || (!uk_size_is_known(old) && uk_size_kind_of(made) == UK_SIZE_IS_NAME);
    dims[i] = is_better ? made : old;
    is_changed |= dims[i] != old;
  }
  *declared = uk_tensor_type(declared->element, dims, proven.rank);
  return is_changed;
}

/* Before opset 11, a runtime takes a size that one branch of an If declares for that of both. */
static bool is_in_old_subgraph(const uk_model *model, uint32_t value) {
  enum { WITH_OTHER_SHAPES = 11 };
  uint32_t scope = model->values.at[value].scope;
  return model->scopes.at[scope].kind == UK_SCOPE_SUBGRAPH && uk_opset_version(model, scope, 0) < WITH_OTHER_SHAPES;
}

void uk_onnx_complete_declarations(uk_round *round) {
  uk_model *model = round->model;
  uk_arena *arena = round->arena;
  uint32_t others = 0;
  for (uint32_t v = 0; v < model->values.count; v++) {
    uk_ref definition = subject_of(model, v);
    uk_type type = definition == UK_NONE ? (uk_type){0} : uk_declared_type(arena, model, v);
    if (is_in_old_subgraph(model, v) || !complete(round, &type, definition)) continue;
    uk_onnx_declare(round, v, type);
    const uk_value *value = &model->values.at[v];
    if (value->kind != UK_VALUE_OUTPUT || value->scope != 0)
      others++;
    else if (uk_count_change(round))
      uk_log_change(round, "declare-output", UK_ASKED_FOR, 0,
                    uk_format(arena, "declared the output %s as %s", uk_show_name(arena, model, value->name),
                              uk_show_type(arena, &model->names, type, NULL, NULL)));
  }
  if (others && uk_count_change(round))
    uk_log_change(round, "declare-values", UK_ASKED_FOR, 0,
                  uk_format(arena, "wrote the sizes into %s", uk_counted(arena, others, "other declaration")));
}
