/* What the releases of onnx and ONNX Runtime know of operators. The tables in facts/ are generated from the packages.
 */
#ifndef UK_FORMATS_ONNX_OPERATORS_SCHEMAS_H
#define UK_FORMATS_ONNX_OPERATORS_SCHEMAS_H

#include "model/attribute.h"

typedef enum uk_onnx_tool { UK_ONNX_CHECKER, UK_ONNX_RUNTIME, UK_ONNX_TOOL_COUNT } uk_onnx_tool;

/* The domains that a tool defines or sets a limit for. */
typedef enum uk_onnx_domain {
  UK_ONNX_STANDARD,
  UK_ONNX_ML,
  UK_ONNX_PREVIEW,
  UK_ONNX_PREVIEW_TRAINING,
  UK_ONNX_TRAINING,
  UK_ONNX_MICROSOFT,
  UK_ONNX_NCHWC,
  UK_ONNX_NHWC,
  UK_ONNX_DOMAIN_COUNT /* any other */
} uk_onnx_domain;

/* Both "" and "ai.onnx" are the standard one. */
uk_onnx_domain uk_onnx_domain_named(uk_bytes name);
const char *uk_onnx_domain_name(uk_onnx_domain domain);

/* Version 1.minor of a tool. */
typedef struct uk_onnx_release {
  uint8_t tool, minor;
  bool is_partial;                      /* it may have added to the runtime's own operators what the tables lack */
  uint8_t ir;                           /* the newest IR version that it takes */
  uint8_t opsets[UK_ONNX_DOMAIN_COUNT]; /* the newest opset of each domain; 0 if it sets no limit */
} uk_onnx_release;

/* The known releases of a tool, oldest first. */
const uk_onnx_release *uk_onnx_releases(uk_onnx_tool tool, uint32_t *count);
/* The release of a UK_VERSION_NUMBER, or else the nearest older one, or else the oldest. For 0, the newest. */
const uk_onnx_release *uk_onnx_find_release(uk_onnx_tool tool, uint32_t version);
/* "ONNX Runtime 1.24". */
const char *uk_onnx_show_release(uk_arena *arena, const uk_onnx_release *release);
/* The newest opset of a domain that any release knows. */
uint32_t uk_onnx_newest_opset(uk_onnx_domain domain);

/* The IR version that onnx had when it released this opset. */
uint32_t uk_onnx_ir_of_opset(uk_onnx_domain domain, int64_t opset);
/* The IR version that brought an element type. */
uint32_t uk_onnx_ir_of_element(uk_element element);

/* The minor versions of a tool that a fact holds for; {0, 0} for none. */
typedef struct uk_onnx_span {
  uint8_t first, last;
} uk_onnx_span;

static inline bool uk_onnx_span_has(uk_onnx_span span, const uk_onnx_release *release) {
  return span.first <= release->minor && release->minor <= span.last;
}

enum {
  UK_ONNX_DEPRECATED = 1,     /* this version removes the operator */
  UK_ONNX_DETERMINISTIC = 2,  /* a standard operator that draws no random numbers and holds no graph */
  UK_ONNX_ANY_ATTRIBUTES = 4, /* it lets attributes pass that it does not define */
};

/* One version of an operator. Releases that define it differently have a schema each. signature.h reads the texts. */
typedef struct uk_onnx_schema {
  uint8_t domain; /* uk_onnx_domain */
  uint8_t since;  /* the opset that brought this version */
  uint8_t flags;
  uk_onnx_span known[UK_ONNX_TOOL_COUNT];
  const char *name, *inputs, *outputs, *constraints, *attributes;
} uk_onnx_schema;

typedef struct uk_onnx_schemas {
  const uk_onnx_schema *at;
  uint32_t count;
} uk_onnx_schemas;

/* Sorted by domain, name and opset. */
uk_onnx_schemas uk_onnx_all_schemas(void);
/* Every version of one operator, oldest first; none if no release has it. */
uk_onnx_schemas uk_onnx_history(uk_onnx_domain domain, uk_bytes name);
/* The version that `release` uses at an opset, or NULL. It may be a deprecated one. With no release: that of the newest
 * onnx, or else of the newest ONNX Runtime that has one. */
const uk_onnx_schema *uk_onnx_schema_at(uk_onnx_schemas history, int64_t opset, const uk_onnx_release *release);
/* The same with no release, for a node at the opset that its scope imports. It ignores the model's functions. */
const uk_onnx_schema *uk_onnx_schema_of(const uk_model *model, uint32_t node);

#endif
