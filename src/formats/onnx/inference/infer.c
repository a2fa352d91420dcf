/* What inference does at an ONNX node: it holds the node against its operator, and then runs the operator's rule. */
#include "formats/onnx/inference/control_flow.h"
#include "formats/onnx/inference/rules.h"
#include "formats/onnx/operators/checks.h"
#include "formats/onnx/rules/rules.h"
#include "infer/ops.h"

typedef void violation_finder(const uk_context *context, const uk_onnx_signature *signature, uk_onnx_violations *found);

static uk_shape_function *find_rule(const uk_model *model, const uk_node *node) {
  static const struct {
    const char *name;
    uk_shape_function *rule;
  } control_flow[] = {{"If", uk_onnx_infer_if},
                      {"Loop", uk_onnx_infer_loop},
                      {"Scan", uk_onnx_infer_scan},
                      {"SequenceMap", uk_onnx_infer_sequence_map}};
  for (size_t i = 0; i < UK_COUNT(control_flow) && !node->domain; i++)
    if (uk_name_is(model, node->op, control_flow[i].name)) return control_flow[i].rule;
  return uk_onnx_find_shape_function(uk_name_bytes(model, node->domain), uk_name_bytes(model, node->op));
}

static void report(uk_context *context, uk_onnx_violation violation, const uk_onnx_signature *signature,
                   unsigned refusal) {
  uk_fault_record fault = {
      .kind = violation.kind, .index = violation.index, .other = violation.other, .signature = signature};
  if (violation.kind <= UK_ONNX_EMPTY_OUTPUT)
    uk_onnx_report_count(context, fault, refusal);
  else if (violation.kind <= UK_ONNX_MISSING_ATTRIBUTE)
    uk_onnx_report_attribute(context, fault, refusal);
  else
    uk_onnx_report_type(context, fault, refusal);
}

static bool has_violation(const uk_onnx_violations *found, uk_onnx_violation violation) {
  for (uint32_t i = 0; i < found->count; i++)
    if (found->at[i].kind == violation.kind && found->at[i].index == violation.index) return true;
  return false;
}

/* The runtime makes initializers of the main graph's constants before it checks any node, but not of a subgraph's. */
static bool is_inner_constant(const uk_context *context) {
  return context->node->role == UK_ROLE_CONSTANT &&
         context->model->scopes.at[context->node->scope].kind == UK_SCOPE_SUBGRAPH;
}

/* Holds the node against each tool's version of the operator. They are nearly always the same one. */
static void check_against_tools(uk_context *context, const uk_onnx_operator *op, violation_finder *find) {
  const uk_onnx_signature *checkers = op->of_tool[UK_ONNX_CHECKER], *runtimes = op->of_tool[UK_ONNX_RUNTIME];
  uk_onnx_violations by_checker, by_runtime;
  by_checker.count = by_runtime.count = 0;
  if (runtimes) find(context, runtimes, &by_runtime);
  if (checkers == runtimes && by_runtime.count == 0) return;
  if (checkers) find(context, checkers, &by_checker);
  for (uint32_t i = 0; i < by_runtime.count; i++) {
    unsigned refusal = UK_BY_RUNTIME | op->lacking | (by_checker.count > 0 ? UK_BY_CHECKER : 0);
    report(context, by_runtime.at[i], runtimes, refusal & op->covered_by);
  }
  for (uint32_t i = 0; i < by_checker.count; i++) {
    if (has_violation(&by_runtime, by_checker.at[i])) continue;
    bool is_harmless = runtimes || (context->node->role == UK_ROLE_CONSTANT && context->output_count == 1);
    bool has_no_value = context->node->role == UK_ROLE_CONSTANT && context->output_count != 1;
    unsigned refusal = is_inner_constant(context) || has_no_value ? UK_BY_BOTH : UK_BY_CHECKER | op->lacking;
    report(context, by_checker.at[i], checkers, (refusal & op->covered_by) | (is_harmless ? UK_HARMLESS : 0));
  }
}

/* What both tools ask of the attributes of any node. */
static void check_encoding(uk_context *context) {
  uk_onnx_violations found = {0};
  uk_onnx_find_garbled_attributes(context, &found);
  for (uint32_t i = 0; i < found.count; i++) {
    bool is_read_anyway = context->node->role == UK_ROLE_CONSTANT && !is_inner_constant(context) &&
                          context->attributes.at[0].states_kind && context->attributes.at[0].filled;
    report(context, found.at[i], NULL, is_read_anyway ? UK_BY_CHECKER : UK_BY_BOTH);
  }
  if (!context->is_faulty) uk_onnx_check_attribute_tensors(context);
}

static void check_operator(uk_context *context, uk_onnx_operator *op) {
  context->version = op->signature->schema->since;
  check_against_tools(context, op, uk_onnx_find_form_violations);
  if (!context->is_faulty && op->has_value_rules) uk_onnx_check_attribute_values(context, op);
  if (!context->is_faulty && context->diagnosis->settings.level < UNKNOT_LEVEL_TYPES) return;
  if (!context->is_faulty) check_against_tools(context, op, uk_onnx_find_type_violations);
  if (!context->is_faulty) {
    uk_onnx_set_output_types(context, op->signature);
    if (op->infer) op->infer(context);
  }
  if (!context->is_faulty) uk_onnx_check_output_types(context, op);
  if (op->limits.count > 0 && !context->is_faulty && !context->has_bad_shape) uk_onnx_check_kernel_limits(context, op);
  uk_onnx_check_kernels(context, op);
}

static void infer_node(uk_context *context) {
  uk_onnx_state *state = context->state;
  if (context->attributes.count > 0) check_encoding(context);
  uint8_t *reach = &state->reaches[context->node->scope];
  *reach = (uint8_t)UK_MIN(*reach, context->reach);
  int64_t own_opset = context->opset;
  context->opset = uk_onnx_opset_read(state, context->node, own_opset);
  if (context->diagnosis->settings.opset && !context->node->domain) own_opset = context->opset;
  bool is_new = false;
  uk_onnx_operator *op = uk_onnx_resolve(state, context->node, context->opset, &is_new);
  if (is_new) op->infer = find_rule(context->model, context->node);
  /* A function that has the name of a standard operator does not replace it. */
  uint32_t function = context->model->functions.count > 0 && !op->of_tool[UK_ONNX_CHECKER]
                          ? uk_callee(context->model, context->index)
                          : UK_NONE;
  if (function != UK_NONE) {
    if (!context->is_faulty) uk_onnx_infer_call(context, function);
    return;
  }
  /* A missing import is a fault of the structure. The runtime then takes its newest opset, and others have none. */
  if (context->opset < 0 && op->signature && uk_target_acts_as(&context->diagnosis->settings, UK_BY_RUNTIME))
    own_opset = context->opset = op->opset;
  if (context->opset < 0 && (!op->signature || op->domain == UK_ONNX_STANDARD)) context->is_faulty = true;
  if (own_opset != context->opset && !context->is_faulty) uk_onnx_check_function_opset(context, op, own_opset);
  if (context->is_faulty) return;
  if (op->lacking) uk_onnx_report_unknown(context, op);
  if (op->signature)
    check_operator(context, op);
  else if (op->history.count == 0)
    uk_mark_unknown_operator(context);
}

static void *begin(uk_diagnosis *diagnosis) {
  uk_onnx_state *state = uk_onnx_new_state(diagnosis);
  uk_onnx_check_initializers(state);
  return state;
}

static void end(uk_diagnosis *diagnosis, void *state) {
  uk_onnx_check_buffer_reuse(diagnosis);
  uk_onnx_check_declared_types(state);
  uk_onnx_explain_opsets(state);
  uk_onnx_check_versions(state);
}

static bool defaults_can_be_fed(const uk_model *model) { return uk_onnx_ir_version(model) >= 4; }

static const char *show_signature(uk_arena *arena, uk_model *model, uint32_t node) {
  const uk_onnx_schema *schema = uk_onnx_schema_of(model, node);
  return schema ? uk_onnx_show_signature(arena, uk_onnx_signature_of(arena, schema)) : NULL;
}

const uk_infer_ops uk_onnx_infer = {
    .checker = UNKNOT_TARGET_ONNX,
    .runtime = UNKNOT_TARGET_ONNXRUNTIME,
    .unsqueeze = "Unsqueeze",
    .checks_declarations = true,
    .attribute_tag = ONNX_NODE_ATTRIBUTE,
    .begin = begin,
    .node = infer_node,
    .end = end,
    .compares_sizes_at_load = uk_onnx_compares_sizes_at_load,
    .signature = show_signature,
    .defaults_can_be_fed = defaults_can_be_fed,
};
