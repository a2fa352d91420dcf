/* FuseReluClip folds a Relu into the minimum of the Clip after it, and can read that only as a float of 16 or 32 bits.
 */
#include "formats/onnx/optimizer/optimizer.h"

#include <math.h>

static uint32_t relu_before(const uk_model *model, uint32_t clip) {
  uk_ref input = uk_onnx_operand(model, clip, 0);
  uint32_t node = input == UK_NONE ? UK_NONE : uk_producer(model, input);
  return uk_onnx_node_is(model, node, "Relu") && model->nodes.at[node].input_count == 1 ? node : UK_NONE;
}

static bool matches(uk_onnx_matcher *self, uint32_t clip) {
  uk_element element = uk_onnx_operand_fact(self, clip, 1)->type.element;
  if (!element || element == UK_FLOAT32 || element == UK_FLOAT16 || element == UK_BFLOAT16) return false;
  return element == uk_onnx_operand_fact(self, clip, 0)->type.element &&
         uk_onnx_only_reader(self, relu_before(self->model, clip), "Clip") == clip &&
         uk_onnx_is_folded(self, uk_onnx_operand(self->model, clip, 1));
}

static bool read_minimum(uk_onnx_survey *survey, uint32_t clip, uk_onnx_literal *minimum) {
  return uk_onnx_literal_of(survey, uk_onnx_operand(survey->model, clip, 1), minimum) && minimum->content.count == 1 &&
         !(minimum->content.floats && isnan(minimum->content.floats[0]));
}

static bool can_repair(uk_onnx_survey *survey, uint32_t clip) {
  uk_onnx_literal minimum;
  return read_minimum(survey, clip, &minimum) && uk_onnx_can_add_constant(survey->model, clip);
}

/* A Clip whose minimum is at least 0 does all that the Relu did, which the editor drops once nothing reads it. */
static void fuse(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t i = 0; i < count; i++) {
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[i].subject);
    uint32_t relu = relu_before(model, draft.node);
    uk_onnx_literal minimum;
    if (!read_minimum(&editor.survey, draft.node, &minimum)) continue;
    draft.inputs.at[0].use = model->nodes.at[relu].first_input;
    if (minimum.content.floats ? minimum.content.floats[0] < 0 : minimum.content.integers[0] < 0) {
      minimum.content = uk_content_from_bits(editor.survey.scratch, minimum.type.element, (const int64_t[]){0}, 1);
      draft.inputs.at[1].literal = &minimum;
    }
    uk_onnx_write_draft(&editor, &draft);
    if (uk_count_change(round))
      uk_log_change(round, "fuse-relu", repairs[i].code, model->nodes.at[relu].scope,
                    uk_format(round->arena, "folded %s into the minimum of %s",
                              uk_show_node_and_op(round->arena, model, relu),
                              uk_show_node_and_op(round->arena, model, draft.node)));
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_fuse_relu = {.apply = fuse};

const uk_onnx_optimizer_fault uk_onnx_relu_clip_fault = {
    .op = "Clip",
    .matches = matches,
    .what = "follows a Relu, and ONNX Runtime's optimizer cannot fuse the two in this type",
    .message = "Unexpected data type for Clip 'min' input",
    .pass = "FuseReluClip",
    .level = "disabled",
    .repair = &uk_repair_fuse_relu,
    .can_repair = can_repair,
    .effect = "folds the Relu into the Clip, which then needs no option",
};
