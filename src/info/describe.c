#include "info/describe.h"

#include "infer/infer.h"

/* What is inferred, and where that has no name, what is declared. */
static uk_type best_type(uk_arena *arena, const uk_inference *inference, uk_type inferred, uk_type declared) {
  if (!uk_type_is_complete(inferred) || uk_type_has_item(inferred))
    return uk_type_is_complete(declared) || !inferred.kind ? declared : inferred;
  if (!uk_type_is_tensor(declared) || !declared.has_rank || (inferred.has_rank && inferred.rank != declared.rank))
    return inferred;
  uk_size *dims = UK_NEW(arena, uk_size, declared.rank);
  for (uint32_t i = 0; i < declared.rank; i++)
    dims[i] = inferred.has_rank && uk_size_is_named(uk_sizes_of(inference), inferred.dims[i]) ? inferred.dims[i]
                                                                                              : declared.dims[i];
  return uk_tensor_type(inferred.element, dims, declared.rank);
}

static void list_terminals(uk_diagnosis *diagnosis, uk_description *self) {
  uk_model *model = diagnosis->model;
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    const uk_value *value = &model->values.at[v];
    if (value->kind != UK_VALUE_INPUT && value->kind != UK_VALUE_OUTPUT) continue;
    uk_type inferred = uk_fact_of(diagnosis->inference, value->definition)->type;
    uk_terminal terminal = {.name = uk_name_bytes(model, value->name),
                            .type = best_type(diagnosis->arena, diagnosis->inference, inferred,
                                              uk_declared_type(diagnosis->arena, model, v)),
                            .has_default = value->paired};
    uk_terminals *list = value->kind == UK_VALUE_INPUT ? &self->inputs : &self->outputs;
    UK_PUSH(diagnosis->arena, *list, terminal);
  }
}

static void add_capped(uint64_t *total, uint64_t more) {
  const uint64_t largest = (uint64_t)1 << 53; /* that JSON holds exactly */
  *total = UK_MIN(*total + UK_MIN(more, largest), largest);
}

static void weigh(uk_description *self, uk_arena *scratch, uk_model *model, uk_ref definition) {
  uk_tensor tensor;
  if (uk_constant_of(scratch, model, definition, &tensor)) {
    struct uk_weight_total *total = &self->weights[tensor.type.element];
    uint64_t elements = uk_element_count(tensor.type), bits = uk_element_bits(tensor.type.element);
    if (elements >= UINT64_MAX / 256) elements = 0;
    total->tensors++;
    add_capped(&total->elements, elements);
    add_capped(&total->bytes, bits && tensor.type.kind == UK_TENSOR ? (elements * bits + 7) / 8 : tensor.data_length);
  }
  uk_arena_clear(scratch);
}

uk_description *uk_describe_model(uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  uk_description *self = UK_NEW(diagnosis->arena, uk_description, 1);
  if (model->scopes.count > 0) list_terminals(diagnosis, self);
  uk_arena *scratch = uk_arena_new(diagnosis->arena->job);
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v]) && model->values.at[v].kind != UK_VALUE_INPUT)
      weigh(self, scratch, model, v | UK_VALUE_BIT);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (model->nodes.at[n].role == UK_ROLE_CONSTANT && model->nodes.at[n].output_count > 0)
      weigh(self, scratch, model, model->nodes.at[n].first_output);
  uk_arena_free(scratch);
  if (model->format->info && model->format->info->describe) model->format->info->describe(diagnosis, self);
  return self;
}
