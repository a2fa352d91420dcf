/* The types for which each build of ONNX Runtime can compute an operator. */
#ifndef UK_FORMATS_ONNX_OPERATORS_KERNELS_H
#define UK_FORMATS_ONNX_OPERATORS_KERNELS_H

#include "findings/settings.h"
#include "formats/onnx/operators/signature.h"

/* The tables of kernels. */
typedef enum uk_onnx_registry {
  UK_ONNX_NO_REGISTRY,
  UK_ONNX_NATIVE, /* these three are CPU providers */
  UK_ONNX_WEB,
  UK_ONNX_WEB_WEBGPU,
  UK_ONNX_CUDA,
  UK_ONNX_WEBGPU,
  UK_ONNX_JSEP, /* the WebGPU provider that is written in JavaScript */
  UK_ONNX_REGISTRY_COUNT
} uk_onnx_registry;

/* A target as the tables know it. Where they lack a release, a neighbour stands in. */
typedef struct uk_onnx_runtime {
  const uk_onnx_release *release;
  uk_package package;
  uk_provider provider;
  uk_onnx_registry cpu, gpu;
  uint32_t gpu_minor; /* the release whose facts are used for `gpu` */
} uk_onnx_runtime;

uk_onnx_runtime uk_onnx_runtime_of(const uk_onnx_release *release, uk_package package, uk_provider provider);
/* "ONNX Runtime 1.24", "onnxruntime-web 1.25". */
const char *uk_onnx_show_runtime(uk_arena *arena, const uk_onnx_runtime *runtime);
/* The row of `uk_targets` for a package. */
unknot_target uk_onnx_target_of(uk_package package);

#define UK_ONNX_OUTPUT_ON_HOST 0x80000000U

/* What a table says of an operator at one opset. */
typedef struct uk_onnx_kernel_entry {
  const char *text; /* empty if there is no kernel */
  /* Of a GPU's kernel, as bits: the inputs that it reads from the CPU's memory, and UK_ONNX_OUTPUT_ON_HOST. */
  uint32_t on_host;
} uk_onnx_kernel_entry;

uk_onnx_kernel_entry uk_onnx_cpu_entry(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_runtime *runtime);
uk_onnx_kernel_entry uk_onnx_gpu_entry(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_runtime *runtime);

/* The types that a kernel takes for each of the signature's type parameters. */
typedef struct uk_onnx_kernel {
  const uk_onnx_type_set *types[UK_ONNX_MAX_CONSTRAINTS]; /* NULL for all that the signature allows */
} uk_onnx_kernel;

typedef struct uk_onnx_kernels {
  uk_onnx_kernel *at;
  uint32_t count, capacity;
  uk_onnx_kernel_entry entry;
} uk_onnx_kernels;

const uk_onnx_kernels *uk_onnx_read_kernels(uk_arena *arena, const uk_onnx_signature *signature,
                                            uk_onnx_kernel_entry entry);
/* `types` are by type parameter. False only if what is known of them rules every kernel out. */
bool uk_onnx_kernels_take(const uk_onnx_kernels *self, const uk_onnx_plain_type *types, uint32_t count);

/* Adds to `all` what any of the kernels takes for one type parameter. */
void uk_onnx_add_types_taken(uk_onnx_type_set *all, const uk_onnx_signature *signature, const uk_onnx_kernels *self,
                             uint32_t constraint);

/* The element types of the tensors that JavaScript can feed, or read, as bits. The package is not the native one. */
uint32_t uk_onnx_javascript_elements(const uk_onnx_runtime *runtime, bool is_output);

#endif
