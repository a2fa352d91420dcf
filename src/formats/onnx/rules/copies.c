/* Whether two definitions are copies of each other. */
#include "formats/onnx/operators/schemas.h"
#include "formats/onnx/rules/rules.h"
#include "wire/compare.h"

typedef struct comparison {
  uk_model *model;
  uk_ref first, second;
  bool same;
} comparison;

/* A small tensor may also be raw in one place and a list in the other. */
static void compare_constants(uk_job *job, void *argument) {
  comparison *self = argument;
  uk_model *model = self->model;
  uk_arena *scratch = uk_arena_new(job);
  uk_tensor a, b;
  if (uk_constant_of(scratch, model, self->first, &a) && uk_constant_of(scratch, model, self->second, &b) &&
      a.type.kind == UK_TENSOR && b.type.kind == UK_TENSOR && a.type.element == b.type.element &&
      a.type.rank == b.type.rank &&
      (a.type.rank == 0 || memcmp(a.type.dims, b.type.dims, a.type.rank * sizeof(uk_size)) == 0)) {
    uk_content one = uk_content_of(scratch, model, &a), other = uk_content_of(scratch, model, &b);
    if (one.integers && other.integers)
      self->same = memcmp(one.integers, other.integers, one.count * sizeof(int64_t)) == 0;
    else if (one.floats && other.floats)
      self->same = memcmp((const char *)one.floats, (const char *)other.floats, one.count * sizeof(double)) == 0;
    else if (!a.attribute && !b.attribute)
      self->same =
          uk_same_message(&model->source, a.span, b.span, &uk__onnx__tensor_proto__descriptor, ONNX_TENSOR_NAME >> 3);
  }
  uk_arena_free(scratch);
}

bool uk_onnx_same_constant(uk_model *model, uk_ref a, uk_ref b) {
  comparison self = {model, a, b, false};
  return uk_try(model->arena->job, compare_constants, &self) && self.same;
}

bool uk_onnx_same_definition(uk_model *model, uk_ref a, uk_ref b) {
  const uk_value *first = uk_ref_value(model, a), *second = uk_ref_value(model, b);
  if (first && first->kind == UK_VALUE_SPARSE_INITIALIZER)
    return uk_same_message(&model->source, first->span, second->span, &uk__onnx__sparse_tensor_proto__descriptor, 0);
  if (first) return uk_onnx_same_constant(model, a, b);
  return uk_same_message(&model->source, model->nodes.at[uk_producer(model, a)].span,
                         model->nodes.at[uk_producer(model, b)].span, &uk__onnx__node_proto__descriptor,
                         ONNX_NODE_NAME >> 3);
}

bool uk_onnx_is_deterministic(uk_model *model, uint32_t node) {
  const uk_onnx_schema *schema = uk_onnx_schema_of(model, node);
  return schema && schema->flags & UK_ONNX_DETERMINISTIC && !model->nodes.at[node].owns_graphs &&
         uk_callee(model, node) == UK_NONE;
}
