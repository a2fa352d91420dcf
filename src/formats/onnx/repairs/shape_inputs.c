/* A list of sizes that is stored as one row or column of a matrix. It has only one reading. */
#include "formats/onnx/repairs/draft.h"

/* The input that holds the list, or UK_NONE. */
static uint32_t list_input(const uk_model *model, const uk_node *node) {
  uk_bytes op = uk_name_bytes(model, node->op);
  uint32_t input = uk_bytes_are(op, "ConstantOfShape") ? 0 : uk_bytes_among(op, "Expand Reshape Tile") ? 1 : UK_NONE;
  return !node->domain && input < node->input_count ? input : UK_NONE;
}

static bool has_row(uk_onnx_survey *survey, uint32_t n, uk_onnx_literal *row) {
  const uk_model *model = survey->model;
  const uk_node *node = &model->nodes.at[n];
  uint32_t input = list_input(model, node), long_axes = 0;
  if (input == UK_NONE || !uk_onnx_literal_of(survey, model->uses.at[node->first_input + input].definition, row))
    return false;
  for (uint32_t i = 0; i < row->type.rank; i++) long_axes += row->type.dims[i] != 1;
  return row->type.element == UK_INT64 && row->type.rank > 1 && long_axes <= 1 && uk_onnx_can_add_constant(model, n);
}

/* Each subject is a node. */
static void flatten_rows(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  uk_onnx_editor editor = uk_onnx_editor_new(round);
  for (uint32_t i = 0; i < count; i++) {
    const uk_node *node = &model->nodes.at[repairs[i].subject];
    uk_onnx_draft draft = uk_onnx_draft_of(&editor.survey, repairs[i].subject);
    uk_onnx_literal row;
    if (!has_row(&editor.survey, draft.node, &row)) continue;
    uk_size length = row.content.count;
    uint32_t input = list_input(model, node);
    row.type = uk_tensor_type(UK_INT64, &length, 1);
    draft.inputs.at[input].literal = &row;
    uk_onnx_write_draft(&editor, &draft);
    uk_arena *scratch = editor.survey.scratch;
    if (uk_count_change(round))
      uk_log_change(round, "flatten-constant", repairs[i].code, node->scope,
                    uk_format(scratch, "gave %s the sizes in %s as a list",
                              uk_show_node_and_op(scratch, model, draft.node),
                              uk_show_name(scratch, model, model->uses.at[node->first_input + input].name)));
  }
  uk_onnx_editor_finish(&editor);
}

const uk_repair_kind uk_repair_flatten_sizes = {.apply = flatten_rows};

void uk_onnx_propose_flat_sizes(uk_onnx_proposals *self, uk_finding *finding, uint32_t node) {
  uk_onnx_literal row;
  if (!has_row(&self->survey, node, &row)) {
    if (finding->fixable) uk_onnx_mark_unfixable(self, finding);
    return;
  }
  uk_add_repair(self->diagnosis, &uk_repair_flatten_sizes, finding->code, node);
  if (node != finding->nodes.at[0]) return;
  finding->help = "Store the sizes as a list, with one axis.";
  uk_offer_repair(self->diagnosis, finding, "does that");
}
