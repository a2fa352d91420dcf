/* Limits of ONNX Runtime's kernels: nodes with a kernel for their types, which it refuses all the same. */
#ifndef UK_FORMATS_ONNX_OPERATORS_KERNEL_LIMITS_H
#define UK_FORMATS_ONNX_OPERATORS_KERNEL_LIMITS_H

#include "formats/onnx/operators/schemas.h"
#include "infer/context.h"

/* A question about a node. limits/conditions.h says what each makes of the other fields. */
typedef struct uk_onnx_condition {
  /* True only if that is certain from the node's attributes, and from what is known of its inputs. */
  bool (*holds)(const uk_context *context, const struct uk_onnx_condition *self);
  uint32_t inputs; /* as bits: those that it is about, which the finding shows */
  const char *attribute, *values;
  int64_t number;
} uk_onnx_condition;

typedef enum uk_onnx_stage { UK_ONNX_AT_LOAD, UK_ONNX_AT_RUN } uk_onnx_stage;

typedef struct uk_onnx_limit {
  const char *operators; /* with spaces between; "ms." stands for com.microsoft */
  uk_onnx_condition condition;
  uint8_t providers;    /* as bits by uk_provider */
  uint8_t stage;        /* uk_onnx_stage */
  uint8_t since, until; /* minor versions: the first with the limit, and the first without; 0 for an open end */
  const char *what;     /* follows "has" */
  const char *help;
} uk_onnx_limit;

typedef UK_LIST(const uk_onnx_limit *) uk_onnx_limits;

/* Those of an operator, in any release. It searches the tables, so keep the result. */
uk_onnx_limits uk_onnx_limits_of(uk_arena *arena, const uk_onnx_schema *schema);
/* The first that the node meets with this provider and UK_VERSION_NUMBER, or NULL. */
const uk_onnx_limit *uk_onnx_limit_met(const uk_context *context, uk_onnx_limits limits, uk_provider provider,
                                       uint32_t version);

/* The release that is asked, or with another target or none, the newest. */
static inline uint32_t uk_onnx_runtime_version(const uk_settings *settings) {
  return uk_target_acts_as(settings, UK_BY_RUNTIME) ? uk_tool_version(settings)
                                                    : uk_newest_version(UNKNOT_TARGET_ONNXRUNTIME);
}

#endif
