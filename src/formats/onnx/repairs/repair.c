#include "formats/onnx/deployment/deployment.h"

void uk_onnx_mark_unfixable(uk_onnx_proposals *self, uk_finding *finding) {
  if (finding) UK_PUSH(self->survey.arena, self->unrepaired, finding);
}

static void propose_for_shapes(uk_onnx_proposals *self) {
  for (uint32_t i = 0; i < self->diagnosis->findings.count; i++) {
    uk_finding *finding = self->diagnosis->findings.at[i];
    for (uint32_t n = 0; finding->code == UK_CODE_SHAPE_MISMATCH && n < finding->nodes.count; n++) {
      uk_onnx_propose_flat_sizes(self, finding, finding->nodes.at[n]);
      uk_onnx_propose_scale_axis(self, finding, finding->nodes.at[n]);
      uk_arena_clear(self->survey.scratch);
    }
  }
}

void uk_onnx_propose_repairs(uk_diagnosis *diagnosis) {
  if (diagnosis->findings.count == 0) return;
  uk_onnx_propose_moves(diagnosis);
  if (!diagnosis->inference) return;
  uk_onnx_proposals self = {.diagnosis = diagnosis, .survey = uk_onnx_survey_new(diagnosis)};
  self.faults = diagnosis->faults.at;
  self.fault_count = diagnosis->faults.count;
  uk_onnx_propose_attribute_types(&self);
  uk_onnx_propose_imports(&self);
  uk_onnx_propose_opsets(&self);
  uk_onnx_propose_placement(&self);
  uk_onnx_propose_ir_version(&self);
  uk_onnx_propose_element_types(&self);
  propose_for_shapes(&self);
  uk_onnx_propose_free_batch(&self);
  uk_onnx_propose_declarations(&self);
  for (uint32_t i = 0; i < self.unrepaired.count; i++) self.unrepaired.at[i]->fixable = false;
  uk_onnx_survey_free(&self.survey);
}

void uk_onnx_replace_fields(uk_round *round, uk_cursor message, uint32_t tag, uk_bytes fields) {
  uk_span first = {0};
  bool is_placed = false;
  for (uk_field field; uk_next(&message, &field);) {
    if (!first.end) first = field.span;
    if (field.tag != tag) continue;
    uk_edit_replace(&round->edits, field.span, is_placed ? uk_bytes_of("") : fields);
    is_placed = true;
  }
  if (!is_placed && first.end) uk_edit_insert_before(&round->edits, first, fields);
}
