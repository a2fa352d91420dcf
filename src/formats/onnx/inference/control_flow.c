/* If and SequenceMap. */
#include "formats/onnx/inference/control_flow_support.h"

/* Up to IR 3 a subgraph lists its initializers among its inputs, after those that it is given. */
static bool takes_inputs(const uk_model *model, uint32_t scope, uint32_t given) {
  uint32_t position = 0;
  UK_EACH_VALUE(v, &model->scopes.at[scope]) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INPUT && position++ >= given && !value->paired) return false;
  }
  return position >= given;
}

uint32_t uk_onnx_body(uk_context *context, const char *attribute, uint32_t input_count, uint32_t output_count) {
  uint32_t scope = uk_subgraph(context, attribute);
  if (scope == UK_NONE) return UK_NONE;
  uk_arena *scratch = context->scratch;
  uint32_t outputs = uk_count_values(context, scope, UK_VALUE_OUTPUT);
  if (!takes_inputs(context->model, scope, input_count)) {
    (void)uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH, "passes %s to its %s, which takes %s",
                   uk_counted(scratch, input_count, "value"), attribute,
                   uk_number(scratch, uk_count_values(context, scope, UK_VALUE_INPUT)));
  } else if (outputs != output_count) {
    (void)uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH, "needs %s from its %s, which returns %s",
                   uk_counted(scratch, output_count, "value"), attribute, uk_number(scratch, outputs));
  } else {
    return scope;
  }
  return UK_NONE;
}

uk_size uk_onnx_only_element(const uk_fact *fact) {
  return fact->integers && fact->count == 1 && !fact->is_assumed ? fact->integers[0] : UK_SIZE_UNKNOWN;
}

void uk_onnx_show_result(uk_context *context, uk_finding *finding, uint32_t scope, uint32_t position) {
  if (!finding) return;
  uint32_t value = uk_nth_value(context->model, scope, UK_VALUE_OUTPUT, position);
  uk_fault_definition(context, finding, context->model->values.at[value].definition);
}

/* A branch may give a plain value where the other gives an optional one. */
static uk_type unwrapped(uk_type type) { return type.kind == UK_OPTIONAL ? *type.item : type; }

/* The branches agree on the type, so it is known if either knows it. A size on which they differ is a new one. */
static uk_fact either(uk_context *context, const uk_fact *a, const uk_fact *b) {
  uk_fact joined = uk_join_facts(context->scratch, a, b);
  if (!uk_type_is_complete(joined.type) && (a->type.kind == b->type.kind || !a->type.kind || !b->type.kind))
    joined.type = uk_without_shape(context->scratch, uk_type_is_complete(a->type) ? a->type : b->type);
  if (!joined.type.has_rank || a == b) return joined;
  uk_size *dims = UK_NEW(context->scratch, uk_size, joined.type.rank);
  for (uint32_t i = 0; i < joined.type.rank; i++) {
    uk_size left = a->type.dims[i], right = b->type.dims[i];
    dims[i] = left == right || !uk_size_is_known(left) || !uk_size_is_known(right)
                  ? joined.type.dims[i]
                  : uk_size_fresh(context->sizes, UK_SIZE_UNKNOWN);
  }
  joined.type.dims = dims;
  return joined;
}

static bool differ_in_numbers(uk_type a, uk_type b) {
  bool differ = a.has_rank && b.has_rank && a.rank != b.rank;
  for (uint32_t i = 0; a.has_rank && b.has_rank && !differ && i < a.rank; i++)
    differ = a.dims[i] >= 0 && b.dims[i] >= 0 && a.dims[i] != b.dims[i];
  return differ;
}

/* Before opset 11 the branches had to give one shape, and the tools compare the sizes that they know at load. */
static void check_old_branches(uk_context *context, const uint32_t branches[2], uint32_t output, const uk_fact *a,
                               const uk_fact *b) {
  bool is_seen = !a->is_computed && !b->is_computed && !a->is_assumed && !b->is_assumed;
  if (context->opset >= 11 || !is_seen || !differ_in_numbers(a->type, b->type)) return;
  uk_finding *finding =
      uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH | UK_HARMLESS,
               "gets %s from its then_branch and %s from its else_branch, and before opset 11 they must have one shape",
               uk_shape_text(context, a->type), uk_shape_text(context, b->type));
  for (int i = 0; i < 2; i++) uk_onnx_show_result(context, finding, branches[i], output);
  uk_fault_help(context, finding, "Export the model with opset 11 or later.");
}

void uk_onnx_infer_if(uk_context *context) {
  uint32_t then_branch = uk_onnx_body(context, "then_branch", 0, context->output_count);
  uint32_t else_branch = context->is_faulty ? UK_NONE : uk_onnx_body(context, "else_branch", 0, context->output_count);
  if (then_branch == UK_NONE || else_branch == UK_NONE) return;
  uk_type condition = uk_input(context, 0)->type;
  for (uint32_t i = 0; condition.has_rank && i < condition.rank && !context->has_bad_shape; i++)
    if (!uk_expect_equal(context, condition.dims[i], 1))
      (void)uk_shape_fault(context, "needs a condition with one element, and gets %s",
                           uk_shape_text(context, condition));

  uk_truth is_false = uk_size_equal(context->sizes, uk_onnx_only_element(uk_input(context, 0)), 0);
  uk_truth is_true = is_false == UK_MAYBE ? UK_MAYBE : is_false == UK_NO ? UK_YES : UK_NO;
  const uint32_t branches[] = {then_branch, else_branch};
  uk_facts results[2];
  if (is_true == UK_MAYBE) uk_infer_branches(context, branches, 2, results);
  for (int i = 0; i < 2 && is_true != UK_MAYBE; i++)
    results[i] = uk_infer_subgraph(context, branches[i], (uk_facts){0},
                                   (i ? is_false : is_true) ? UK_ALWAYS_RUNS : UK_NEVER_RUNS);
  uk_facts a = results[0], b = results[1];
  for (uint32_t i = 0; i < context->output_count; i++) {
    if (uk_types_conflict(unwrapped(a.at[i]->type), unwrapped(b.at[i]->type))) {
      uk_finding *finding = uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH,
                                     "gets %s from its then_branch and %s from its else_branch, for one output",
                                     uk_type_text(context, uk_without_shape(context->scratch, a.at[i]->type)),
                                     uk_type_text(context, uk_without_shape(context->scratch, b.at[i]->type)));
      uk_onnx_show_result(context, finding, then_branch, i);
      uk_onnx_show_result(context, finding, else_branch, i);
      uk_fault_help(context, finding, "Cast one of the two, so that both branches give the same type.");
      return;
    }
    check_old_branches(context, branches, i, a.at[i], b.at[i]);
    bool is_decided = is_true != UK_MAYBE && a.at[i]->type.kind == b.at[i]->type.kind;
    is_decided |= is_true != UK_MAYBE && !(is_true ? b : a).at[i]->type.kind;
    context->outputs[i] = is_decided ? *(is_true ? a : b).at[i] : either(context, a.at[i], b.at[i]);
    context->outputs[i].is_computed |= a.at[i] != b.at[i];
  }
}

void uk_onnx_infer_sequence_map(uk_context *context) {
  uint32_t body = uk_onnx_body(context, "body", context->input_count, context->output_count);
  if (body == UK_NONE) return;
  uk_facts items = {UK_NEW(context->scratch, const uk_fact *, context->input_count), context->input_count};
  for (uint32_t i = 0; i < items.count; i++) {
    const uk_fact *input = context->inputs[i];
    uk_fact item = {.is_assumed = input->is_assumed, .is_poisoned = input->is_poisoned, .is_computed = true};
    if (input->type.kind == UK_SEQUENCE) item.type = *input->type.item;
    items.at[i] = input->type.kind == UK_SEQUENCE ? uk_keep_fact(context->inference, &item) : input;
  }
  uk_facts results = uk_infer_subgraph(context, body, items, UK_MAY_RUN);
  const uk_fact *first = uk_input(context, 0);
  for (uint32_t i = 0; i < context->output_count; i++) {
    uk_type *item = UK_NEW(context->scratch, uk_type, 1);
    *item = uk_onnx_of_any_pass(context, results.at[i]->type);
    context->outputs[i] = (uk_fact){.type = {.kind = UK_SEQUENCE, .item = item},
                                    .length = first->length,
                                    .has_length = first->has_length,
                                    .is_assumed = results.at[i]->is_assumed,
                                    .is_poisoned = results.at[i]->is_poisoned};
  }
}

uk_type uk_onnx_of_any_pass(uk_context *context, uk_type type) {
  if (!type.has_rank) return uk_type_has_item(type) ? uk_without_shape(context->scratch, type) : type;
  uk_size *dims = UK_NEW(context->scratch, uk_size, type.rank);
  for (uint32_t i = 0; i < type.rank; i++)
    dims[i] = uk_size_depends_on_data(context->sizes, type.dims[i]) ? UK_SIZE_UNKNOWN : type.dims[i];
  type.dims = dims;
  return type;
}

bool uk_onnx_compares_sizes_at_load(const uk_context *context) {
  return !context->node->domain && context->opset >= 9 &&
         uk_bytes_among(uk_name_bytes(context->model, context->node->op),
                        "Add Sub Mul Div Pow Where Equal Less Greater And Or MatMul Concat");
}
