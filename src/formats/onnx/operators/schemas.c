#include "formats/onnx/operators/schemas.h"

#include "findings/settings.h"

static const char *const domain_names[UK_ONNX_DOMAIN_COUNT] = {
    [UK_ONNX_STANDARD] = "ai.onnx",          [UK_ONNX_ML] = "ai.onnx.ml",
    [UK_ONNX_PREVIEW] = "ai.onnx.preview",   [UK_ONNX_PREVIEW_TRAINING] = "ai.onnx.preview.training",
    [UK_ONNX_TRAINING] = "ai.onnx.training", [UK_ONNX_MICROSOFT] = "com.microsoft",
    [UK_ONNX_NCHWC] = "com.microsoft.nchwc", [UK_ONNX_NHWC] = "com.ms.internal.nhwc",
};

enum { DEPRECATED = UK_ONNX_DEPRECATED, PURE = UK_ONNX_DETERMINISTIC, OPEN = UK_ONNX_ANY_ATTRIBUTES };

static const uk_onnx_schema schemas[] = {
#define ROW(domain, name, since, checker_first, checker_last, runtime_first, runtime_last, flags, ...)                 \
  {UK_ONNX_##domain, since, flags, {{checker_first, checker_last}, {runtime_first, runtime_last}}, name, __VA_ARGS__},
#include "formats/onnx/operators/facts/schemas.inc"
#undef ROW
};

static const uk_onnx_release releases[] = {
#define ROW(tool, minor, is_partial, ir, ...) {UK_ONNX_##tool, minor, is_partial, ir, {__VA_ARGS__}},
#include "formats/onnx/operators/facts/releases.inc"
#undef ROW
};

static const struct {
  uint8_t ir, opsets[UK_ONNX_ML + 1];
} ir_history[] = {
#define ROW(ir, ...) {ir, {__VA_ARGS__}},
#include "formats/onnx/operators/facts/history.inc"
#undef ROW
};

uk_onnx_domain uk_onnx_domain_named(uk_bytes name) {
  uk_onnx_domain domain = UK_ONNX_STANDARD;
  while (name.length > 0 && domain < UK_ONNX_DOMAIN_COUNT && !uk_bytes_are(name, domain_names[domain])) domain++;
  return domain;
}

const char *uk_onnx_domain_name(uk_onnx_domain domain) { return domain_names[domain]; }

const uk_onnx_release *uk_onnx_releases(uk_onnx_tool tool, uint32_t *count) {
  uint32_t checkers = 0;
  while (releases[checkers].tool == UK_ONNX_CHECKER) checkers++;
  *count = tool == UK_ONNX_CHECKER ? checkers : (uint32_t)UK_COUNT(releases) - checkers;
  return tool == UK_ONNX_CHECKER ? releases : releases + checkers;
}

const uk_onnx_release *uk_onnx_find_release(uk_onnx_tool tool, uint32_t version) {
  uint32_t count = 0;
  const uk_onnx_release *known = uk_onnx_releases(tool, &count);
  while (version && count > 1 && UK_VERSION_NUMBER(1, known[count - 1].minor) > version) count--;
  return &known[count - 1];
}

const char *uk_onnx_show_release(uk_arena *arena, const uk_onnx_release *release) {
  return uk_format(arena, "%s 1.%u", release->tool == UK_ONNX_CHECKER ? "onnx.checker" : "ONNX Runtime",
                   release->minor);
}

uint32_t uk_onnx_newest_opset(uk_onnx_domain domain) {
  uint32_t newest = 0;
  for (size_t i = 0; i < UK_COUNT(releases); i++) newest = UK_MAX(newest, releases[i].opsets[domain]);
  return newest;
}

uint32_t uk_onnx_ir_of_opset(uk_onnx_domain domain, int64_t opset) {
  size_t i = 0;
  while (domain <= UK_ONNX_ML && i + 1 < UK_COUNT(ir_history) && ir_history[i].opsets[domain] < opset) i++;
  return ir_history[i].ir;
}

uint32_t uk_onnx_ir_of_element(uk_element element) {
  /* Element types were numbered as they came. */
  static const struct {
    uk_element first;
    uint32_t ir;
  } arrivals[] = {{UK_UINT2, 13}, {UK_FLOAT8_E8M0, 12},  {UK_FLOAT4_E2M1, 11},
                  {UK_UINT4, 10}, {UK_FLOAT8_E4M3FN, 9}, {UK_BFLOAT16, 4}};
  for (size_t i = 0; i < UK_COUNT(arrivals); i++)
    if (element >= arrivals[i].first) return arrivals[i].ir;
  return 1;
}

uk_onnx_schemas uk_onnx_all_schemas(void) { return (uk_onnx_schemas){schemas, UK_COUNT(schemas)}; }

static int compare_to(const uk_onnx_schema *schema, uk_onnx_domain domain, uk_bytes name) {
  return schema->domain != domain ? UK_COMPARE(schema->domain, domain)
                                  : uk_bytes_compare(uk_bytes_of(schema->name), name);
}

uk_onnx_schemas uk_onnx_history(uk_onnx_domain domain, uk_bytes name) {
  uint32_t first = 0, end = UK_COUNT(schemas);
  while (first < end) {
    uint32_t middle = first + (end - first) / 2;
    if (compare_to(&schemas[middle], domain, name) < 0)
      first = middle + 1;
    else
      end = middle;
  }
  while (end < UK_COUNT(schemas) && compare_to(&schemas[end], domain, name) == 0) end++;
  return (uk_onnx_schemas){schemas + first, end - first};
}

static const uk_onnx_schema *in_release(uk_onnx_schemas history, int64_t opset, const uk_onnx_release *release) {
  for (uint32_t i = history.count; i-- > 0;)
    if (history.at[i].since <= opset && uk_onnx_span_has(history.at[i].known[release->tool], release))
      return &history.at[i];
  return NULL;
}

const uk_onnx_schema *uk_onnx_schema_at(uk_onnx_schemas history, int64_t opset, const uk_onnx_release *release) {
  if (release) return in_release(history, opset, release);
  const uk_onnx_schema *schema = in_release(history, opset, uk_onnx_find_release(UK_ONNX_CHECKER, 0));
  uint32_t count = 0;
  const uk_onnx_release *runtimes = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  while (!schema && count > 0) schema = in_release(history, opset, &runtimes[--count]);
  return schema;
}

const uk_onnx_schema *uk_onnx_schema_of(const uk_model *model, uint32_t node) {
  const uk_node *it = &model->nodes.at[node];
  uk_onnx_schemas history =
      uk_onnx_history(uk_onnx_domain_named(uk_name_bytes(model, it->domain)), uk_name_bytes(model, it->op));
  return uk_onnx_schema_at(history, uk_opset_version(model, it->scope, it->domain), NULL);
}
