#include "formats/onnx/operators/kernels.h"

/* Sorted by domain, name and opset. A row holds from its opset until the operator's next. A text lists kernels between
 * bars, each as its type parameters or as "any". */
typedef struct row {
  uint8_t domain, opset;
  uk_onnx_span known;
  uint32_t on_host;
  const char *name, *text;
} row;

#define ROW(domain, name, opset, first, last, on_host, text)                                                           \
  {UK_ONNX_##domain, opset, {first, last}, on_host, name, text},
static const row native[] = {
#include "formats/onnx/operators/facts/kernels.inc"
};
static const row web[] = {
#include "formats/onnx/operators/facts/kernels_web.inc"
};
static const row web_webgpu[] = {
#include "formats/onnx/operators/facts/kernels_web_webgpu.inc"
};
static const row cuda[] = {
#include "formats/onnx/operators/facts/kernels_cuda.inc"
};
static const row webgpu[] = {
#include "formats/onnx/operators/facts/kernels_webgpu.inc"
};
static const row jsep[] = {
#include "formats/onnx/operators/facts/kernels_jsep.inc"
};
#undef ROW

static const struct {
  const row *at;
  size_t count;
} tables[UK_ONNX_REGISTRY_COUNT] = {
    [UK_ONNX_NATIVE] = {native, UK_COUNT(native)},
    [UK_ONNX_WEB] = {web, UK_COUNT(web)},
    [UK_ONNX_WEB_WEBGPU] = {web_webgpu, UK_COUNT(web_webgpu)},
    [UK_ONNX_CUDA] = {cuda, UK_COUNT(cuda)},
    [UK_ONNX_WEBGPU] = {webgpu, UK_COUNT(webgpu)},
    [UK_ONNX_JSEP] = {jsep, UK_COUNT(jsep)},
};

static const uint64_t asked_minors[UK_ONNX_REGISTRY_COUNT] = {
#define ROW(registry, minors) [UK_ONNX_##registry] = (minors),
#include "formats/onnx/operators/facts/builds.inc"
#undef ROW
};

/* Up to 1.22, the import onnxruntime-web/webgpu had the same kernels as the default one has since. */
static bool has_jsep(uint32_t minor, uk_package package) {
  enum { FIRST_WITHOUT_JSEP = 23 };
  return package == UK_PACKAGE_WEB || (package == UK_PACKAGE_WEB_WEBGPU && minor < FIRST_WITHOUT_JSEP);
}

static uk_onnx_registry gpu_registry(uint32_t minor, uk_package package, uk_provider provider) {
  if (provider != UK_PROVIDER_WEBGPU) return provider == UK_PROVIDER_CUDA ? UK_ONNX_CUDA : UK_ONNX_NO_REGISTRY;
  return has_jsep(minor, package) ? UK_ONNX_JSEP : UK_ONNX_WEBGPU;
}

/* Itself, or else the nearest older one, or else the oldest. */
static uint32_t nearest_minor(uint64_t minors, uint32_t minor) {
  uint32_t nearest = 0;
  for (uint32_t i = 0; i < 64; i++)
    if (minors >> i & 1 && (!nearest || i <= minor)) nearest = i;
  return nearest;
}

uk_onnx_runtime uk_onnx_runtime_of(const uk_onnx_release *release, uk_package package, uk_provider provider) {
  uk_onnx_registry gpu = gpu_registry(release->minor, package, provider);
  uk_onnx_registry cpu = package < UK_PACKAGE_WEB            ? UK_ONNX_NATIVE
                         : has_jsep(release->minor, package) ? UK_ONNX_WEB
                                                             : UK_ONNX_WEB_WEBGPU;
  return (uk_onnx_runtime){release, package, provider, cpu, gpu, nearest_minor(asked_minors[gpu], release->minor)};
}

unknot_target uk_onnx_target_of(uk_package package) {
  unknot_target target = UNKNOT_TARGET_ONNXRUNTIME;
  while (uk_targets[target].package != package) target++;
  return target;
}

const char *uk_onnx_show_runtime(uk_arena *arena, const uk_onnx_runtime *runtime) {
  return uk_format(arena, "%s 1.%u", uk_targets[uk_onnx_target_of(runtime->package)].title, runtime->release->minor);
}

static int compare_to(const row *it, const uk_onnx_schema *schema) {
  return it->domain != schema->domain ? UK_COMPARE(it->domain, schema->domain) : strcmp(it->name, schema->name);
}

/* Returns whether the table has the operator in that release, at any opset. */
static bool look_up(uk_onnx_registry registry, uint32_t minor, const uk_onnx_schema *schema, int64_t opset,
                    uk_onnx_kernel_entry *entry) {
  const row *rows = tables[registry].at;
  size_t first = 0, count = tables[registry].count;
  for (size_t end = count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (compare_to(&rows[middle], schema) < 0)
      first = middle + 1;
    else
      end = middle;
  }
  bool has_operator = false;
  for (size_t i = first; i < count && compare_to(&rows[i], schema) == 0; i++) {
    if (minor < rows[i].known.first || minor > rows[i].known.last) continue;
    has_operator = true;
    if (rows[i].opset <= opset) *entry = (uk_onnx_kernel_entry){rows[i].text, rows[i].on_host};
  }
  return has_operator;
}

/* The tables of the web's builds have only the operators on which they differ from the native library. */
uk_onnx_kernel_entry uk_onnx_cpu_entry(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_runtime *runtime) {
  uk_onnx_kernel_entry entry = {"", 0};
  if (!look_up(runtime->cpu, runtime->release->minor, schema, opset, &entry) && runtime->cpu != UK_ONNX_NATIVE)
    (void)look_up(UK_ONNX_NATIVE, runtime->release->minor, schema, opset, &entry);
  return entry;
}

uk_onnx_kernel_entry uk_onnx_gpu_entry(const uk_onnx_schema *schema, int64_t opset, const uk_onnx_runtime *runtime) {
  uk_onnx_kernel_entry entry = {"", 0};
  (void)look_up(runtime->gpu, runtime->gpu_minor, schema, opset, &entry);
  return entry;
}

uint32_t uk_onnx_javascript_elements(const uk_onnx_runtime *runtime, bool is_output) {
  static const struct {
    uk_package package;
    uk_onnx_span known;
    const char *types[2];
  } rows[] = {
#define ROW(package, first, last, ...) {UK_PACKAGE_##package, {first, last}, {__VA_ARGS__}},
#include "formats/onnx/operators/facts/javascript.inc"
#undef ROW
  };
  uk_package package = UK_MIN(runtime->package, UK_PACKAGE_WEB); /* both imports share their JavaScript */
  for (size_t i = 0; i < UK_COUNT(rows); i++)
    if (rows[i].package == package && uk_onnx_span_has(rows[i].known, runtime->release))
      return uk_onnx_read_type_set(uk_bytes_of(rows[i].types[is_output])).elements[UK_ONNX_OF_TENSOR];
  return UINT32_MAX;
}

const uk_onnx_kernels *uk_onnx_read_kernels(uk_arena *arena, const uk_onnx_signature *signature,
                                            uk_onnx_kernel_entry entry) {
  uk_onnx_kernels *self = UK_NEW(arena, uk_onnx_kernels, 1);
  self->entry = entry;
  for (uk_bytes rest = uk_bytes_of(entry.text); rest.length > 0;) {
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

void uk_onnx_add_types_taken(uk_onnx_type_set *all, const uk_onnx_signature *signature, const uk_onnx_kernels *self,
                             uint32_t constraint) {
  for (uint32_t k = 0; k < self->count; k++) {
    const uk_onnx_type_set *set = self->at[k].types[constraint];
    if (!set) set = &signature->constraints.at[constraint].types;
    for (size_t form = 0; form < UK_ONNX_FORM_COUNT; form++) all->elements[form] |= set->elements[form];
  }
}
