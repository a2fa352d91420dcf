/* A planned conversion of one domain's nodes, and the repairs that carry it out. opsets.c makes the plan. */
#ifndef UK_FORMATS_ONNX_REPAIRS_CONVERSION_H
#define UK_FORMATS_ONNX_REPAIRS_CONVERSION_H

#include "formats/onnx/repairs/versions.h"

typedef struct uk_onnx_conversion {
  uk_onnx_domain domain;
  uk_name name;                  /* of the domain */
  int64_t from, to;              /* the model's opset */
  uint8_t *written_for;          /* by node: the opset whose form it has, if not its own */
  const uk_inference *inference; /* that the plan rests on */
} uk_onnx_conversion;

/* The version that a node's model or function imports. */
int64_t uk_onnx_own_opset(const uk_model *model, uint32_t node);
uk_onnx_schemas uk_onnx_history_of(const uk_model *model, const uk_onnx_conversion *plan, uint32_t node);
/* uk_onnx_convert, from the opset that the node is written for. */
const char *uk_onnx_convert_to(uk_onnx_draft *draft, const uk_onnx_conversion *plan, int64_t to);

/* The detail of both is the plan. */
extern const uk_repair_kind uk_repair_set_opset;    /* the domain */
extern const uk_repair_kind uk_repair_convert_node; /* a node, which is converted to its own opset */

#endif
