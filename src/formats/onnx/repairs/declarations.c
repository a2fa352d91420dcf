/* Declarations that are stale or incomplete: a value_info is dropped, and an output gets the type that is inferred. */
#include "formats/onnx/repairs/repairs.h"

static void put_shape(uk_text *out, const uk_model *model, uk_type type) {
  uk_text dims = {.arena = out->arena};
  for (uint32_t i = 0; i < type.rank; i++) {
    uk_text dim = {.arena = out->arena};
    if (uk_size_is_number(type.dims[i])) uk_onnx_put_number(&dim, ONNX_DIM_VALUE, type.dims[i]);
    if (uk_size_kind_of(type.dims[i]) == UK_SIZE_IS_NAME)
      uk_put_bytes_field(&dim, ONNX_DIM_PARAM, uk_name_bytes(model, uk_size_index(type.dims[i])));
    uk_put_bytes_field(&dims, ONNX_SHAPE_DIM, uk_text_bytes(&dim));
  }
  uk_put_bytes_field(out, ONNX_TYPE_SHAPE, uk_text_bytes(&dims));
}

/* Appends a complete type as the field `tag`. */
static void put_type(uk_text *out, uint32_t tag, const uk_model *model, uk_type type) {
  static const uint32_t tags[] = {
      [UK_TENSOR] = ONNX_TYPE_OF_TENSOR,     [UK_SPARSE_TENSOR] = ONNX_TYPE_OF_SPARSE_TENSOR,
      [UK_SEQUENCE] = ONNX_TYPE_OF_SEQUENCE, [UK_MAP] = ONNX_TYPE_OF_MAP,
      [UK_OPTIONAL] = ONNX_TYPE_OF_OPTIONAL, [UK_OPAQUE] = ONNX_TYPE_OF_OPAQUE};
  uk_text fields = {.arena = out->arena}, kind = {.arena = out->arena};
  if (uk_type_is_tensor(type) || type.kind == UK_MAP) uk_onnx_put_number(&fields, ONNX_TYPE_ELEMENT, type.element);
  if (uk_type_is_tensor(type) && type.has_rank) put_shape(&fields, model, type);
  if (uk_type_has_item(type))
    put_type(&fields, type.kind == UK_MAP ? ONNX_TYPE_MAP_VALUE : ONNX_TYPE_ITEM, model, *type.item);
  uk_put_bytes_field(&kind, tags[type.kind], uk_text_bytes(&fields));
  uk_put_bytes_field(out, tag, uk_text_bytes(&kind));
}

void uk_onnx_declare(uk_round *round, uint32_t value, uk_type type) {
  uk_model *model = round->model;
  uk_text field = {.arena = round->arena};
  put_type(&field, ONNX_VALUE_TYPE, model, type);
  uk_onnx_replace_fields(round, uk_open_at(&model->source, model->values.at[value].span, NULL), ONNX_VALUE_TYPE,
                         uk_text_bytes(&field));
}

/* With more sizes, a runtime may see a subgraph fail. Or, before opset 11, it takes the shape of one branch of an If
 * for that of both. */
static bool may_tell_sizes(const uk_diagnosis *diagnosis) {
  enum { WITH_OTHER_SHAPES = 11 };
  const uk_model *model = diagnosis->model;
  bool has_old_if =
      uk_opset_version(model, 0, 0) < WITH_OTHER_SHAPES && uk_names_find(&model->names, uk_bytes_of("If")) != UK_NONE;
  return !has_old_if && uk_dormant_failure(diagnosis->inference) == UK_NONE;
}

/* Keeps what the output declares wherever that is not contradicted. Numbers that come from the calls of a
 * function hold for those only, and are not written. */
static uk_type renewed_type(uk_arena *arena, const uk_diagnosis *diagnosis, uint32_t value) {
  uk_model *model = diagnosis->model;
  const uk_value *output = &model->values.at[value];
  const uk_fact *fact = uk_proven(diagnosis->inference, output->definition);
  uk_type declared = uk_declared_type(arena, model, value), type = fact->type;
  if (!uk_type_is_tensor(type)) return uk_without_shape(arena, type);
  if (!type.element) type.element = declared.element;
  bool has_shape = uk_type_is_tensor(declared) && declared.has_rank;
  if (!type.has_rank) return has_shape ? uk_tensor_type(type.element, declared.dims, declared.rank) : type;
  bool is_general =
      model->scopes.at[model->scopes.at[output->scope].root].kind != UK_SCOPE_FUNCTION && may_tell_sizes(diagnosis);
  bool is_fed = diagnosis->settings.input_count + diagnosis->settings.dim_count > 0; /* so sizes that can vary do */
  uk_size *dims = UK_NEW(arena, uk_size, type.rank);
  for (uint32_t i = 0; i < type.rank; i++) {
    uk_size made = type.dims[i], old = has_shape && declared.rank == type.rank ? declared.dims[i] : UK_SIZE_UNKNOWN;
    bool may_be_right = !uk_size_is_number(made) && !(is_fed && uk_size_is_known(made));
    bool stands = uk_size_is_known(old) && (old == made || !uk_size_is_number(old) || may_be_right);
    dims[i] = stands ? old : is_general ? uk_declarable_size(diagnosis->inference, made) : UK_SIZE_UNKNOWN;
  }
  type.dims = dims;
  return type;
}

static void drop_info(uk_round *round, uint32_t value, uk_code code) {
  const uk_value *info = &round->model->values.at[value];
  uk_edit_drop(&round->edits, info->span);
  if (uk_count_change(round))
    uk_log_change(
        round, "drop-value-info", code, info->scope,
        uk_format(round->arena, "dropped the value_info of %s", uk_show_name(round->arena, round->model, info->name)));
}

static void renew_output(uk_round *round, uint32_t value, uk_code code) {
  uk_model *model = round->model;
  uk_type type = renewed_type(round->arena, round->diagnosis, value);
  uk_onnx_declare(round, value, type);
  if (!uk_count_change(round)) return;
  uk_type old = uk_declared_type(round->arena, model, value);
  uk_log_change(round, "declare-output", code, model->values.at[value].scope,
                uk_format(round->arena, "declared the output %s as %s%s%s",
                          uk_show_name(round->arena, model, model->values.at[value].name),
                          uk_show_type(round->arena, &model->names, type, NULL, NULL),
                          old.element ? " instead of " : "",
                          old.element ? uk_show_type(round->arena, &model->names, old, NULL, NULL) : ""));
}

/* Only one of a value's declarations is checked, so its other value_infos in that graph go too. */
static void renew(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uint32_t *repair_of = uk_new_ids(round->arena, (size_t)model->outputs.count + model->values.count);
  bool *is_done = UK_NEW(round->arena, bool, model->values.count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_value *value = &model->values.at[repairs[i].subject];
    (value->kind == UK_VALUE_INFO ? drop_info : renew_output)(round, repairs[i].subject, repairs[i].code);
    is_done[repairs[i].subject] = true;
    if (uk_definition_scope(model, value->definition) == value->scope)
      repair_of[uk_definition_index(model, value->definition)] = i;
  }
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (value->kind != UK_VALUE_INFO || value->definition == UK_NONE || is_done[v]) continue;
    uint32_t repair = repair_of[uk_definition_index(model, value->definition)];
    if (repair != UK_NONE && model->values.at[repairs[repair].subject].scope == value->scope)
      drop_info(round, v, repairs[repair].code);
  }
}

const uk_repair_kind uk_repair_renew_declaration = {.apply = renew};

/* Whether inference is surer of an output than its declaration is, and has something else to write. */
static bool can_renew(uk_onnx_proposals *self, uint32_t value, bool needs_rank) {
  uk_model *model = self->survey.model;
  const uk_fact *fact = uk_proven(self->survey.inference, model->values.at[value].definition);
  if (fact->is_poisoned || !uk_type_is_complete(fact->type) || fact->type.kind == UK_OPAQUE) return false;
  uk_type declared = uk_declared_type(self->survey.scratch, model, value),
          type = renewed_type(self->survey.scratch, self->diagnosis, value);
  if (needs_rank && uk_type_is_tensor(type) && !type.has_rank) return false;
  if (!uk_type_is_complete(declared)) return !declared.has_strange_element;
  if (fact->follows_declared_element && (declared.has_rank || uk_types_conflict(declared, type))) return false;
  return strcmp(uk_show_type(self->survey.scratch, &model->names, declared, NULL, NULL),
                uk_show_type(self->survey.scratch, &model->names, type, NULL, NULL)) != 0;
}

static void propose(uk_onnx_proposals *self, uint32_t index, uk_code code, uk_finding *finding, bool needs_rank) {
  const uk_value *value = &self->survey.model->values.at[index];
  bool is_info = value->kind == UK_VALUE_INFO;
  if (is_info || (value->kind == UK_VALUE_OUTPUT && can_renew(self, index, needs_rank))) {
    uk_add_repair(self->diagnosis, &uk_repair_renew_declaration, code, index);
    uk_offer_repair(self->diagnosis, finding, is_info ? "removes it" : "declares what the graph makes");
  } else {
    uk_onnx_mark_unfixable(self, finding);
  }
  uk_arena_clear(self->survey.scratch);
}

void uk_onnx_propose_declarations(uk_onnx_proposals *self) {
  uint32_t count = 0;
  const uk_stale_declaration *stale = uk_stale_declarations(self->survey.inference, &count);
  for (uint32_t i = 0; i < count; i++) propose(self, stale[i].value, stale[i].code, stale[i].finding, false);
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_fault_record *fault = &self->faults[i];
    if (fault->kind == UK_ONNX_UNTYPED_VALUE || fault->kind == UK_ONNX_UNRANKED_VALUE)
      propose(self, fault->index, UK_CODE_UNTYPED_IO, fault->finding, fault->kind == UK_ONNX_UNRANKED_VALUE);
  }
}
