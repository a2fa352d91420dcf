/* An If whose condition is known becomes the nodes and initializers of its branch, which stay bytes of the file. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/rules/rules.h"
#include "formats/onnx/sizes/sizes.h"

static bool can_pass_through_identity(const uk_round *round, const uk_node *node, const uk_value *result,
                                      uint32_t output) {
  enum { WITH_SEQUENCES = 14 };
  uk_type inner = uk_proven(round->diagnosis->inference, result->definition)->type;
  uk_type outer = uk_proven(round->diagnosis->inference, node->first_output + output)->type;
  return inner.kind == outer.kind &&
         (inner.kind == UK_TENSOR ||
          (inner.kind == UK_SEQUENCE && uk_opset_version(round->model, node->scope, 0) >= WITH_SEQUENCES));
}

/* Whether a scope is the branch that its If is sure to take. A function holds its nodes otherwise than a graph. */
static bool is_taken(const uk_round *round, uint32_t s) {
  const uk_model *model = round->model;
  const uk_scope *branch = &model->scopes.at[s];
  const uk_node *node = branch->owner == UK_NONE ? NULL : &model->nodes.at[branch->owner];
  if (!node || node->domain || node->input_count != 1 || !uk_name_is(model, node->op, "If") ||
      model->scopes.at[node->scope].kind == UK_SCOPE_FUNCTION)
    return false;
  const uk_fact *condition = uk_proven(round->diagnosis->inference, model->uses.at[node->first_input].definition);
  if (!condition->integers || condition->count != 1 || !uk_size_is_number(condition->integers[0]) ||
      !uk_name_is(model, branch->attribute, condition->integers[0] ? "then_branch" : "else_branch"))
    return false;
  uint32_t results = 0;
  UK_EACH_VALUE(v, branch) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INPUT) return false;
    if (value->kind == UK_VALUE_OUTPUT &&
        (results == node->output_count || !can_pass_through_identity(round, node, value, results++)))
      return false;
  }
  return results == node->output_count;
}

typedef UK_LIST(uk_repair) repairs;

static void count_name(uk_name_marks *counts, uk_name name) {
  if (name) uk_name_mark(counts, name, uk_name_marked(counts, name) + 1);
}

static void rename_if_shared(uk_round *round, repairs *list, const uk_name_marks *counts, uk_name name, uk_repair it) {
  it.code = UK_ASKED_FOR;
  if (uk_name_marked(counts, name) > 1) UK_PUSH(round->arena, *list, it);
}

void uk_onnx_rename_in_branches(uk_round *round) {
  const uk_model *model = round->model;
  uk_name_marks values = {.arena = round->arena}, nodes = {.arena = round->arena};
  for (uint32_t n = 0; n < model->nodes.count; n++) count_name(&nodes, model->nodes.at[n].name);
  for (uint32_t o = 0; o < model->outputs.count; o++) count_name(&values, model->outputs.at[o].name);
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v])) count_name(&values, model->values.at[v].name);
  repairs list = {0};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (!is_taken(round, s)) continue;
    UK_EACH_VALUE(v, &model->scopes.at[s]) {
      if (uk_value_defines(&model->values.at[v]))
        rename_if_shared(round, &list, &values, model->values.at[v].name,
                         (uk_repair){.kind = &uk_repair_rename_value, .subject = v | UK_VALUE_BIT});
    }
    UK_EACH_NODE(n, &model->scopes.at[s]) {
      rename_if_shared(round, &list, &nodes, model->nodes.at[n].name,
                       (uk_repair){.kind = &uk_repair_rename_node, .subject = n});
      UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
        rename_if_shared(round, &list, &values, model->outputs.at[o].name,
                         (uk_repair){.kind = &uk_repair_rename_value, .subject = o});
      }
    }
  }
  if (list.count > 0) uk_repair_rename_value.apply(round, list.at, list.count);
}

static uk_bytes identities(uk_round *round, const uk_scope *branch) {
  const uk_model *model = round->model;
  uk_text nodes = {.arena = round->arena};
  uint32_t output = model->nodes.at[branch->owner].first_output;
  UK_EACH_VALUE(v, branch) {
    uk_name name = model->values.at[v].kind == UK_VALUE_OUTPUT ? model->outputs.at[output++].name : 0;
    if (name) uk_onnx_put_identity(&nodes, model, branch->owner, model->values.at[v].name, name);
  }
  return uk_text_bytes(&nodes);
}

static bool moves_out(const uk_field *field) {
  return field->tag == ONNX_GRAPH_NODE || field->tag == ONNX_GRAPH_INITIALIZER ||
         field->tag == ONNX_GRAPH_SPARSE_INITIALIZER || field->tag == ONNX_GRAPH_ANNOTATION;
}

/* The branch's fields take the If's place. Its last output makes room for the Identity nodes, so it must come after its
 * nodes, as every writer of protobuf has it. Returns whether it does. */
static bool move_out(uk_round *round, uint32_t s) {
  const uk_scope *branch = &round->model->scopes.at[s];
  uk_parts parts = uk_parts_of(round->model, s);
  uk_cursor graph, another;
  if (!uk_next_part(&parts, &graph) || uk_next_part(&parts, &another)) return false;
  uk_span moved = {0, graph.end}, last_output = {0};
  uk_field field;
  for (uk_cursor cursor = graph; uk_next(&cursor, &field);) {
    if (!moved.start && moves_out(&field)) moved.start = field.span.start;
    if (field.tag == ONNX_GRAPH_OUTPUT) last_output = field.span;
    if (field.tag == ONNX_GRAPH_NODE) last_output = (uk_span){0};
  }
  if (!moved.start || last_output.start < moved.start) return false;
  uk_edit_replace(&round->edits, last_output, identities(round, branch));
  while (uk_next(&graph, &field))
    if (!moves_out(&field) && field.span.start > moved.start) uk_edit_drop(&round->edits, field.span);
  uk_edit_unwrap(&round->edits, round->model->nodes.at[branch->owner].span, moved);
  return true;
}

/* A branch within one that moves waits for the next round. */
void uk_onnx_inline_branches(uk_round *round) {
  const uk_model *model = round->model;
  bool *is_touched = UK_NEW(round->arena, bool, model->scopes.count),
       *is_gone = UK_NEW(round->arena, bool, model->nodes.count);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    const uk_scope *branch = &model->scopes.at[s];
    if (branch->owner == UK_NONE || is_touched[branch->parent] || !is_taken(round, s) || !move_out(round, s)) {
      is_touched[s] = branch->owner != UK_NONE && (is_touched[branch->parent] || is_gone[branch->owner]);
      continue;
    }
    is_touched[s] = is_gone[branch->owner] = true;
    if (uk_count_change(round))
      uk_log_change(round, "take-branch", UK_ASKED_FOR, branch->parent,
                    uk_format(round->arena, "replaced %s with its %s",
                              uk_show_node_and_op(round->arena, model, branch->owner),
                              uk_show_name(round->arena, model, branch->attribute)));
  }
}
