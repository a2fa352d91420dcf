/* The repairs of what inference finds in an ONNX model. They are proposed after the checks, from their records. */
#ifndef UK_FORMATS_ONNX_REPAIRS_REPAIRS_H
#define UK_FORMATS_ONNX_REPAIRS_REPAIRS_H

#include "findings/offer.h"
#include "formats/onnx/operators/checks.h"
#include "formats/onnx/repairs/encode.h"
#include "infer/infer.h"
#include "infer/proof.h"
#include "repair/ops.h"

/* What repairs ask of a model that has been inferred. */
typedef struct uk_onnx_survey {
  uk_arena *arena;
  uk_arena *scratch; /* for one node at a time */
  uk_model *model;
  const uk_inference *inference;
  uk_onnx_state *state;
  uk_name_marks contested; /* names that are defined twice, or shadowed */
  uint8_t *elements;       /* by output, once needed: see uk_onnx_element_of */
} uk_onnx_survey;

uk_onnx_survey uk_onnx_survey_new(const uk_diagnosis *diagnosis);
void uk_onnx_survey_free(uk_onnx_survey *self);
/* Whether a definition is a dense stored tensor that no caller, training step or other definition can replace. */
bool uk_onnx_is_fixed(uk_onnx_survey *self, uk_ref definition, uk_tensor *tensor);
/* The same, and small enough to be read. It lies in the scratch arena. */
bool uk_onnx_literal_of(uk_onnx_survey *self, uk_ref definition, uk_onnx_literal *literal);
/* The signature of a node's operator at its own opset; NULL if there is none. */
const uk_onnx_signature *uk_onnx_signature_at(uk_onnx_survey *self, uint32_t node);
/* The element type that a use reads. Inference stops at a faulty node, and this follows the signatures on from there,
 * so that a chain of faults is repaired in one round. */
uk_element uk_onnx_element_of(uk_onnx_survey *self, uk_ref use);

typedef struct uk_onnx_proposals {
  uk_diagnosis *diagnosis;
  uk_onnx_survey survey;
  const uk_fault_record *faults;
  uint32_t fault_count;
  UK_LIST(uk_finding *) unrepaired;     /* each stands for a fault that stays, whatever becomes of its others */
  int64_t opsets[UK_ONNX_DOMAIN_COUNT]; /* the model's, once repaired; 0 for no change, and -1 for no import */
} uk_onnx_proposals;

void uk_onnx_propose_repairs(uk_diagnosis *diagnosis);
/* Notes that one of a finding's faults has no safe repair. Takes NULL. */
void uk_onnx_mark_unfixable(uk_onnx_proposals *self, uk_finding *finding);

/* Needs no inference. */
void uk_onnx_propose_moves(uk_diagnosis *diagnosis);

/* In the order in which they run. */
void uk_onnx_propose_attribute_types(uk_onnx_proposals *self);
void uk_onnx_propose_imports(uk_onnx_proposals *self);
void uk_onnx_propose_opsets(uk_onnx_proposals *self);
void uk_onnx_propose_ir_version(uk_onnx_proposals *self);
void uk_onnx_propose_element_types(uk_onnx_proposals *self);
/* These two take each node of a shape-mismatch in turn. */
void uk_onnx_propose_flat_sizes(uk_onnx_proposals *self, uk_finding *finding, uint32_t node);
void uk_onnx_propose_scale_axis(uk_onnx_proposals *self, uk_finding *finding, uint32_t node);
void uk_onnx_propose_free_batch(uk_onnx_proposals *self);
void uk_onnx_propose_declarations(uk_onnx_proposals *self);

/* Puts `fields` where the fields with `tag` stand in a message, or else before its first field. */
void uk_onnx_replace_fields(uk_round *round, uk_cursor message, uint32_t tag, uk_bytes fields);
void uk_onnx_rebind(uk_round *round, uk_rebinding names);
/* Rewrites the type that one of the model's values declares. */
void uk_onnx_declare(uk_round *round, uint32_t value, uk_type type);

#endif
