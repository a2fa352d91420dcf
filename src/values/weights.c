#include "values/weights.h"

#include "model/describe.h"
#include "values/ops.h"

#include <inttypes.h>

typedef struct reader {
  uk_weights *weights;
  uk_arena *arena, *scratch;
  uk_pass *pass;
} reader;

static void keep_statistics(void *context, uint32_t place, const void *result, const char *obstacle) {
  reader *self = context;
  uk_weight *weight = &self->weights->all.at[place];
  if (obstacle)
    weight->obstacle = uk_bytes_copy(self->arena, uk_bytes_of(obstacle)).at;
  else
    weight->statistics = *(const uk_statistics *)result;
}

static void *copy_of(uk_arena *arena, const void *items, size_t count, size_t size) {
  return count > 0 ? memcpy(uk_alloc(arena, count, size), items, count * size) : NULL;
}

static void add_weight(reader *self, uk_ref definition) {
  uk_weights *weights = self->weights;
  uk_model *model = weights->store->model;
  uk_tensor tensor;
  uk_arena_clear(self->scratch);
  if (!uk_constant_of(self->scratch, model, definition, &tensor)) return;
  if (tensor.type.element && !uk_element_bits(tensor.type.element)) return; /* strings and handles */
  uk_storage storage =
      model->format->values->locate(weights->store, self->scratch, &tensor, uk_producer(model, definition));
  uk_weight weight = {.definition = definition, .type = tensor.type};
  weight.type.dims = copy_of(self->arena, tensor.type.dims, tensor.type.rank, sizeof(uk_size));
  if (tensor.is_external && !storage.obstacle) {
    weight.extents.at = copy_of(self->arena, storage.extents.at, storage.extents.count, sizeof(uk_extent));
    weight.extents.count = storage.extents.count;
  }
  UK_PUSH(self->arena, weights->all, weight);
  uk_name_mark(&weights->places, (uint32_t)uk_definition_index(model, definition), weights->all.count);
  uk_pass_add(self->pass, &storage, weights->all.count - 1);
}

static const char *describe_gaps(uk_arena *arena, const uk_weights *self) {
  uk_model *model = self->store->model;
  const uk_weight *first = NULL;
  uint32_t unread = 0;
  for (uint32_t i = 0; i < self->all.count; i++)
    if (self->all.at[i].obstacle && unread++ == 0) first = &self->all.at[i];
  uk_text text = {.arena = arena};
  if (first)
    uk_print(&text, "%s could not be read. %s is %s: %s.", uk_counted(arena, unread, "tensor"),
             unread == 1 ? "It" : "The first",
             uk_quote_name(arena, model, uk_definition_name(model, first->definition)), first->obstacle);
  const char *others = model->format->values->other_weights ? model->format->values->other_weights(model) : NULL;
  if (others) uk_print(&text, "%sOnly constants are read, and not %s.", first ? " " : "", others);
  return text.count > 0 ? uk_text_string(&text) : NULL;
}

const uk_weights *uk_read_weights(uk_arena *arena, uk_model *model) {
  uk_weights *weights = UK_NEW(arena, uk_weights, 1);
  *weights = (uk_weights){.store = uk_store_new(arena, model), .places.arena = arena};
  reader self = {weights, arena, uk_arena_new(arena->job), NULL};
  self.pass = uk_pass_new(arena->job, &uk_measure_statistics, keep_statistics, &self);
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v])) add_weight(&self, v | UK_VALUE_BIT);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (model->nodes.at[n].role == UK_ROLE_CONSTANT && model->nodes.at[n].output_count > 0)
      add_weight(&self, model->nodes.at[n].first_output);
  uk_pass_finish(self.pass);
  uk_arena_free(self.scratch);
  weights->gaps = describe_gaps(arena, weights);
  return weights;
}

const uk_weight *uk_weight_of(const uk_weights *self, uk_ref definition) {
  uint32_t place = uk_name_marked(&self->places, (uint32_t)uk_definition_index(self->store->model, definition));
  return place ? &self->all.at[place - 1] : NULL;
}

const char *uk_show_position(uk_arena *arena, uk_type type, uint64_t index) {
  uint64_t stride = uk_element_count(type);
  if (type.kind == UK_SPARSE_TENSOR || stride == UINT64_MAX) return uk_format(arena, "stored value %" PRIu64, index);
  if (type.element == UK_COMPLEX64 || type.element == UK_COMPLEX128) index /= 2;
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < type.rank && stride > 0; i++) {
    stride /= (uint64_t)type.dims[i];
    uk_print(&text, "%s%" PRIu64, i > 0 ? "," : "", index / stride);
    index %= stride;
  }
  return uk_format(arena, "[%s]", uk_text_string(&text));
}
