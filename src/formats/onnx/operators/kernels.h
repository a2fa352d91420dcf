/* The types for which ONNX Runtime can compute an operator on a CPU. */
#ifndef UK_FORMATS_ONNX_OPERATORS_KERNELS_H
#define UK_FORMATS_ONNX_OPERATORS_KERNELS_H

#include "formats/onnx/operators/signature.h"

/* The types that a kernel takes for each of the signature's type parameters. */
typedef struct uk_onnx_kernel {
  const uk_onnx_type_set *types[UK_ONNX_MAX_CONSTRAINTS]; /* NULL for all that the signature allows */
} uk_onnx_kernel;

typedef struct uk_onnx_kernels {
  uk_onnx_kernel *at;
  uint32_t count, capacity;
  const char *text;
} uk_onnx_kernels;

/* The table's entry: empty if the release has no kernel. */
const char *uk_onnx_kernel_text(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_release *runtime);
const uk_onnx_kernels *uk_onnx_read_kernels(uk_arena *arena, const uk_onnx_signature *signature, const char *text);
/* `types` are by type parameter. False only if what is known of them rules every kernel out. */
bool uk_onnx_kernels_take(const uk_onnx_kernels *self, const uk_onnx_plain_type *types, uint32_t count);

#endif
