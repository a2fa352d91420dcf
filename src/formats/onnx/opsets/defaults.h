/* An attribute that the target's release lacks, and that only says what leaving it out says. ONNX Runtime's own
 * operators gain attributes from release to release, with no new opset. */
#ifndef UK_FORMATS_ONNX_OPSETS_DEFAULTS_H
#define UK_FORMATS_ONNX_OPSETS_DEFAULTS_H

#include "formats/onnx/repairs/repairs.h"

/* Whether a fault is of such an attribute. */
bool uk_onnx_holds_default(uk_onnx_survey *survey, const uk_fault_record *fault);
void uk_onnx_propose_dropping_defaults(uk_onnx_proposals *self);

#endif
