/* The codes of findings. */
#ifndef UK_REPORT_CODES_H
#define UK_REPORT_CODES_H

#include "base/text.h"

/* Findings of one severity are listed in this order. Hazards come last. */
typedef enum uk_code {
  UK_CODE_UNREADABLE,
  UK_CODE_CYCLE,
  UK_CODE_UNDEFINED_INPUT,
  UK_CODE_UNDEFINED_OUTPUT,
  UK_CODE_DUPLICATE_DEFINITION,
  UK_CODE_OUT_OF_ORDER,
  UK_CODE_SHADOWED_NAME,
  UK_CODE_DUPLICATE_NODE_NAME,
  UK_CODE_DUPLICATE_FUNCTION,
  UK_CODE_RECURSIVE_FUNCTION,
  UK_CODE_UNDEFINED_FUNCTION,
  UK_CODE_MISSING_OPSET,
  UK_CODE_MALFORMED,
  UK_CODE_MALFORMED_INPUT,
  UK_CODE_INVALID_NAME,
  UK_CODE_CONTROL_BEFORE_DATA,
  UK_CODE_FRAME_MISMATCH,
  UK_CODE_DANGLING_COLOCATION,
  UK_CODE_EXTERNAL_DATA,
  UK_CODE_BYTE_ORDER_MARK,
  UK_CODE_GRAPPLER_SPLIT_HOIST,
  UK_CODE_GRAPPLER_CONCAT_HOIST,
  UK_CODE_TENSORRT_LOOP_GROWING_VALUE,
  UK_CODE_TENSORRT_LOOP_DYNAMIC_SHAPE,
  UK_CODE_TENSORRT_LOOP_SCAN_LENGTH,
  UK_CODE_TENSORRT_SEQUENCE_OP,
  UK_CODE_TENSORRT_BRANCH_SHAPES,
  UK_CODE_TENSORRT_EMPTY_OUTPUTS,
  UK_CODE_COUNT
} uk_code;

static inline bool uk_code_is_hazard(uk_code code) { return code >= UK_CODE_GRAPPLER_SPLIT_HOIST; }

/* As reports spell it: "out-of-order". */
const char *uk_code_name(uk_code code);
/* What it means, in one short sentence. */
const char *uk_code_summary(uk_code code);
/* UK_CODE_COUNT if there is no such code. */
uk_code uk_code_named(uk_bytes name);

/* "error", "warning" or "note". */
const char *uk_severity_name(unknot_severity severity);

#endif
