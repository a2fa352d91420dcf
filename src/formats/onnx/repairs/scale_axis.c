/* A quantizer with one scale for each channel, whose axis, often the default, is not that of the channels. */
#include "formats/onnx/repairs/draft.h"

/* The axis that has as many places as there are scales, or -1. A weight's channels come first, if it has a choice. */
static int64_t axis_of_scales(uk_onnx_survey *survey, uint32_t n) {
  const uk_model *model = survey->model;
  const uk_node *node = &model->nodes.at[n];
  if (node->input_count < 2 || !uk_bytes_among(uk_name_bytes(model, node->op), "QuantizeLinear DequantizeLinear"))
    return -1;
  const uk_onnx_signature *signature = uk_onnx_signature_at(survey, n);
  if (!signature || !uk_onnx_attribute_named(signature, uk_bytes_of("axis"))) return -1;
  uk_onnx_draft draft = uk_onnx_draft_of(survey, n);
  uk_type x = uk_draft_input_type(&draft, 0), scale = uk_draft_input_type(&draft, 1);
  const uk_attribute *given = uk_draft_attribute(&draft, uk_bytes_of("axis"));
  if (given && (given->kind != UK_ATTRIBUTE_INT || !given->integers)) return -1;
  if (!x.has_rank || !scale.has_rank || scale.rank != 1 || !uk_size_is_number(scale.dims[0]) || scale.dims[0] < 2)
    return -1;
  int64_t axis = -1, now = given ? given->integers[0] : 1, matches = 0;
  for (int64_t i = x.rank; i-- > 0;) {
    if (x.dims[i] != scale.dims[0]) continue;
    if (i == now || i - x.rank == now) return -1;
    axis = i;
    matches++;
  }
  uk_tensor weight;
  bool is_weight = uk_onnx_is_fixed(survey, model->uses.at[node->first_input].definition, &weight);
  return matches == 1 || (is_weight && axis == 0) ? axis : -1;
}

/* Each subject is a node. */
static void set_axes(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t i = 0; i < count; i++) {
    int64_t axis = axis_of_scales(&editor.survey, repairs[i].subject);
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[i].subject);
    uk_draft_set(&draft, uk_bytes_of("axis"), (uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = &axis});
    uk_onnx_write_draft(&editor, &draft);
    if (uk_count_change(round))
      uk_log_change(round, "set-axis", repairs[i].code, round->model->nodes.at[draft.node].scope,
                    uk_format(editor.survey.scratch, "set the axis of %s to %lld",
                              uk_show_node_and_op(editor.survey.scratch, round->model, draft.node), (long long)axis));
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_set_scale_axis = {.apply = set_axes, .is_guess = true};

void uk_onnx_propose_scale_axis(uk_onnx_proposals *self, uk_finding *finding, uint32_t node) {
  int64_t axis = axis_of_scales(&self->survey, node);
  if (axis < 0) return;
  uk_add_repair(self->diagnosis, &uk_repair_set_scale_axis, finding->code, node);
  if (node != finding->nodes.at[0]) return;
  finding->help = uk_format(self->diagnosis->arena,
                            "There is one scale for each place along axis %lld, so the node probably needs axis = "
                            "%lld. The default is 1.",
                            (long long)axis, (long long)axis);
  uk_offer_guess(self->diagnosis, finding, "sets it");
}
