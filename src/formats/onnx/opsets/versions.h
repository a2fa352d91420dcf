/* Carries a node from one version of its operator to another, where that keeps what it computes. */
#ifndef UK_FORMATS_ONNX_OPSETS_VERSIONS_H
#define UK_FORMATS_ONNX_OPSETS_VERSIONS_H

#include "formats/onnx/repairs/draft.h"

/* A "reason" is why something cannot be done, in words that follow the node's name, or NULL if it can. */

/* The draft's node, with the draft's operator. */
const uk_node *uk_onnx_node_of(const uk_onnx_draft *draft);
/* The element type of its first input. */
uk_element uk_onnx_data_element(const uk_onnx_draft *draft);
/* The version of an operator at an opset. One that onnx withdrew after its release counts, since runtimes keep it. */
const uk_onnx_schema *uk_onnx_version_at(uk_onnx_schemas history, int64_t opset);

/* Why the draft is not a valid node of that version. */
const char *uk_onnx_violation_of(const uk_onnx_draft *draft, const uk_onnx_signature *signature);
/* Whether a release of the runtime can compute the draft. */
bool uk_onnx_draft_has_kernel(const uk_onnx_draft *draft, const uk_onnx_variant *variant);
/* Rewrites a draft that is written for opset `from` as it would be written for `to`. */
const char *uk_onnx_carry(uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, int64_t to);
/* Whether the draft, as it stands, may mean something else at `to` than at `from`. It is left as it is. */
bool uk_onnx_differs(const uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, int64_t to);
/* The nearest of a set of opsets, as bits, at which it may; or 0. */
int64_t uk_onnx_differs_among(const uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, uint64_t opsets);

/* The step between two versions that follow each other, in either direction. */
typedef struct uk_onnx_step {
  uk_onnx_draft *draft;
  const uk_onnx_signature *older, *newer;
  bool is_raising;
} uk_onnx_step;

/* Does what the table of steps asks for this one, beyond moving attributes and dropping those that have their default.
 * A step that is not in the table cannot be taken. */
const char *uk_onnx_take_step(const uk_onnx_step *step);

#endif
