/* Which inputs to convert, and to which element type, so that a node takes them. */
#ifndef UK_FORMATS_ONNX_REPAIRS_RETYPING_H
#define UK_FORMATS_ONNX_REPAIRS_RETYPING_H

#include "formats/onnx/repairs/repairs.h"

/* The inputs of a node that share a type parameter, and either disagree or are of a type that it does not allow. */
typedef struct uk_onnx_type_clash {
  uint32_t node;
  const uk_onnx_signature *signature;
  const uk_fact *const *inputs; /* all of the node's */
  uint32_t input;               /* one of those at fault */
  uk_code code;                 /* type-mismatch or type-not-allowed */
  uk_element preferred;         /* for a mismatch: the type to try first */
  /* Optional, by uk_definition_index: the float types, as bits, that are too narrow for what a value is computed from.
   */
  const uint32_t *too_narrow;
  bool reads_weights;
} uk_onnx_type_clash;

typedef struct uk_onnx_retyping {
  uk_element element; /* none if there is no repair */
  uk_code code;
  bool is_guess;
} uk_onnx_retyping;

/* Whether an input is one of the clash's, and a tensor of a known type. */
bool uk_onnx_is_in_clash(const uk_onnx_type_clash *clash, uint32_t input);
uk_onnx_retyping uk_onnx_settle_clash(uk_onnx_survey *survey, const uk_onnx_type_clash *clash);

/* By use, the conversion that it needs, for the given repairs and for the clashes that they uncover. The subject of a
 * repair is a use, and its detail the uk_element that its node's inputs should have. */
uk_onnx_retyping *uk_onnx_follow_retyping(uk_round *round, uk_onnx_survey *survey, const uk_repair *repairs,
                                          uint32_t count);

#endif
