/* ONNX's part in the level of values, and in comparing weights. */
#ifndef UK_FORMATS_ONNX_VALUES_VALUES_H
#define UK_FORMATS_ONNX_VALUES_VALUES_H

#include "formats/onnx/onnx.h"
#include "values/ops.h"

extern const uk_value_ops uk_onnx_values;
extern const uk_operator_numbers uk_onnx_operator_numbers[];

bool uk_onnx_propose_cure(uk_diagnosis *diagnosis, uk_code code, uk_cure cure);

#endif
