#include "formats/onnx/operators/kernels.h"

/* Sorted by domain, name and opset. A text lists kernels between bars, each as its type parameters or as "any". */
static const struct row {
  uint8_t domain, opset;
  uk_onnx_span known;
  const char *name, *text;
} rows[] = {
#define ROW(domain, name, opset, first, last, text) {UK_ONNX_##domain, opset, {first, last}, name, text},
#include "formats/onnx/operators/facts/kernels.inc"
#undef ROW
};

static int compare_to(const struct row *row, const uk_onnx_schema *schema) {
  return row->domain != schema->domain ? UK_COMPARE(row->domain, schema->domain) : strcmp(row->name, schema->name);
}

const char *uk_onnx_kernel_text(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_release *runtime) {
  size_t first = 0;
  for (size_t end = UK_COUNT(rows); first < end;) {
    size_t middle = first + (end - first) / 2;
    if (compare_to(&rows[middle], schema) < 0)
      first = middle + 1;
    else
      end = middle;
  }
  const char *text = "";
  for (size_t i = first; i < UK_COUNT(rows) && compare_to(&rows[i], schema) == 0 && rows[i].opset <= opset; i++)
    if (uk_onnx_span_has(rows[i].known, runtime)) text = rows[i].text;
  return text;
}

const uk_onnx_kernels *uk_onnx_read_kernels(uk_arena *arena, const uk_onnx_signature *signature, const char *text) {
  uk_onnx_kernels *self = UK_NEW(arena, uk_onnx_kernels, 1);
  self->text = text;
  for (uk_bytes rest = uk_bytes_of(text); rest.length > 0;) {
    uk_onnx_kernel kernel = {0};
    for (uk_bytes words = uk_onnx_take_until(&rest, '|'); words.length > 0;) {
      uk_bytes types = uk_onnx_take_until(&words, ' ');
      uint32_t constraint = uk_onnx_constraint_named(signature, uk_onnx_take_until(&types, '='));
      if (constraint == UK_NONE) continue;
      uk_onnx_type_set *set = UK_NEW(arena, uk_onnx_type_set, 1);
      *set = uk_onnx_read_type_set(types);
      kernel.types[constraint] = set;
    }
    UK_PUSH(arena, *self, kernel);
  }
  return self;
}

bool uk_onnx_kernels_take(const uk_onnx_kernels *self, const uk_onnx_plain_type *types, uint32_t count) {
  for (uint32_t k = 0; k < self->count; k++) {
    uint32_t i = 0;
    while (i < count && (!self->at[k].types[i] || uk_onnx_set_admits(self->at[k].types[i], types[i]))) i++;
    if (i == count) return true;
  }
  return false;
}
