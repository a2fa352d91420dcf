/* The opsets at which a node, or a whole model, would be valid as it stands. */
#include "formats/onnx/operators/checks.h"
#include "infer/infer.h"

static const char node_note[] = "The node is valid at ";

static bool fits_schema(const uk_context *context, const uk_onnx_schema *schema) {
  return schema && !(schema->flags & UK_ONNX_DEPRECATED) &&
         uk_onnx_fits(context, uk_onnx_cached_signature(context->state, schema));
}

/* As bits, among those that are wanted. */
static uint64_t valid_opsets(const uk_context *context, uk_onnx_schemas history, uint64_t wanted) {
  uint64_t valid = 0;
  const uk_onnx_schema *tried = NULL;
  bool fits = false;
  for (uint32_t opset = 1; history.count > 0 && opset <= uk_onnx_newest_opset(history.at->domain); opset++) {
    if (!(wanted >> opset & 1)) continue;
    const uk_onnx_schema *schema = uk_onnx_schema_at(history, opset, NULL);
    if (schema != tried) fits = fits_schema(context, schema);
    tried = schema;
    valid |= (uint64_t)fits << opset;
  }
  return valid;
}

/* Of the runs of valid opsets, the one nearest to `opset`: "opset 9", "opsets 11 to 17", "opset 13 and later". */
static const char *show_nearest_run(uk_arena *arena, uint64_t valid, int64_t opset, uk_onnx_domain domain,
                                    bool *is_lower) {
  uint32_t first = UK_NONE, newest = uk_onnx_newest_opset(domain);
  for (uint32_t i = 1; i <= newest; i++)
    if (valid >> i & 1 && (first == UK_NONE || i < opset || (first < opset && i - opset < opset - first))) first = i;
  *is_lower = first < opset;
  uint32_t last = first;
  while (valid >> (first - 1) & 1) first--;
  while (valid >> (last + 1) & 1) last++;
  if (last == newest) return uk_format(arena, "opset %u and later", first);
  return first == last ? uk_format(arena, "opset %u", first) : uk_format(arena, "opsets %u to %u", first, last);
}

void uk_onnx_note_other_versions(uk_context *context, uk_finding *finding, const uk_onnx_signature *signature) {
  const uk_onnx_schema *schema = signature->schema;
  if (finding->is_brief) return;
  uk_onnx_schemas history = uk_onnx_history(schema->domain, uk_bytes_of(schema->name));
  uint32_t count = 0;
  const uk_onnx_release *runtimes = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_onnx_schema *other = uk_onnx_schema_at(history, context->opset, &runtimes[i]);
    if (!other || other->since != schema->since || !fits_schema(context, other)) continue;
    uk_fault_note(context, finding, "%s takes the node as it is.",
                  uk_onnx_show_release(context->scratch, &runtimes[i]));
    return;
  }
  uint64_t valid = valid_opsets(context, history, UINT64_MAX);
  bool is_lower = false;
  if (valid)
    uk_fault_note(context, finding, "%s%s.", node_note,
                  show_nearest_run(context->scratch, valid, context->opset, schema->domain, &is_lower));
}

/* A node that is valid nowhere has some other fault, which tells nothing of the opset that its model was written for.
 */
static uint64_t valid_for_all(uk_onnx_state *state, const uk_inference *inference, uint32_t root, uk_onnx_domain domain,
                              bool passes_over_broken) {
  uk_model *model = state->diagnosis->model;
  uk_arena *scratch = uk_arena_new(model->arena->job);
  uint64_t valid = ((uint64_t)2 << uk_onnx_newest_opset(domain)) - 2;
  for (uint32_t n = 0; n < model->nodes.count && valid; n++) {
    const uk_node *node = &model->nodes.at[n];
    if (model->scopes.at[node->scope].root != root ||
        uk_onnx_domain_named(uk_name_bytes(model, node->domain)) != domain || uk_callee(model, n) != UK_NONE)
      continue;
    uk_arena_clear(scratch);
    const uk_fact **inputs = UK_NEW(scratch, const uk_fact *, node->input_count);
    for (uint32_t i = 0; i < node->input_count; i++) inputs[i] = uk_fact_of_use(inference, node->first_input + i);
    uk_context context = {.model = model,
                          .state = state,
                          .node = node,
                          .attributes = uk_node_attributes(scratch, model, n),
                          .inputs = inputs,
                          .input_count = node->input_count};
    uk_onnx_schemas history = uk_onnx_history(domain, uk_name_bytes(model, node->op));
    uint64_t left = valid_opsets(&context, history, valid);
    if (left || !passes_over_broken || valid_opsets(&context, history, UINT64_MAX)) valid = left;
  }
  uk_arena_free(scratch);
  return valid;
}

uint64_t uk_onnx_valid_opsets(const uk_inference *inference, uint32_t root, uk_onnx_domain domain) {
  return valid_for_all(uk_format_state(inference), inference, root, domain, true);
}

/* Whether a fault is of the main graph's standard operators, and another opset could do away with it. */
static bool may_be_of_opset(const uk_model *model, const uk_fault_record *fault) {
  if (fault->node == UK_NONE || !fault->finding || fault->finding->severity != UNKNOT_ERROR) return false;
  const uk_node *node = &model->nodes.at[fault->node];
  bool is_of_form = fault->kind >= UK_ONNX_OP_TOO_NEW && fault->kind <= UK_ONNX_ATTRIBUTE_KIND;
  return !node->domain && model->scopes.at[node->scope].root == 0 &&
         (is_of_form || fault->kind == UK_ONNX_MISSING_ATTRIBUTE || fault->kind == UK_ONNX_INPUT_TYPE);
}

void uk_onnx_explain_opsets(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_fault_record *first = NULL;
  for (uint32_t i = 0; i < self->diagnosis->faults.count; i++) {
    const uk_fault_record *fault = &self->diagnosis->faults.at[i];
    if (may_be_of_opset(diagnosis->model, fault) && (!first || fault->finding->code < first->finding->code))
      first = fault;
  }
  if (!first) return;
  int64_t opset = uk_opset_version(diagnosis->model, 0, 0);
  uint64_t valid = valid_for_all(self, diagnosis->inference, 0, UK_ONNX_STANDARD, false);
  if (!valid || opset < 0 || opset > uk_onnx_newest_opset(UK_ONNX_STANDARD) || valid >> opset & 1) return;
  bool is_lower = false;
  const char *run = show_nearest_run(diagnosis->arena, valid, opset, UK_ONNX_STANDARD, &is_lower);
  uk_finding *finding = first->finding;
  if (finding->notes.count > 0 && uk_bytes_start(uk_bytes_of(finding->notes.at[finding->notes.count - 1]), node_note))
    finding->notes.count--;
  uk_add_note(
      diagnosis, finding,
      uk_format(
          diagnosis->arena,
          is_lower
              ? "Every node is valid at %s, so the opset was probably raised to %lld without converting them."
              : "Every node is valid at %s, so the opset was probably lowered to %lld, or this node was added later.",
          run, (long long)opset));
}

void uk_onnx_check_function_opset(uk_context *context, const uk_onnx_operator *op, int64_t own_opset) {
  const uk_onnx_schema *own = uk_onnx_schema_at(op->history, own_opset, NULL),
                       *other = uk_onnx_schema_at(op->history, op->opset, NULL);
  if ((own ? own->since : 0) == (other ? other->since : 0)) return;
  bool loads = fits_schema(context, other), is_cause = !loads && fits_schema(context, own);
  uk_fault_record fault = {.kind = UK_ONNX_OPSET_CONFLICT,
                           .signature = own ? uk_onnx_cached_signature(context->state, own) : NULL};
  uk_finding *finding = uk_onnx_report(
      context, fault, is_cause ? op->covered_by : (op->covered_by & UK_BY_CHECKER) | UK_HARMLESS,
      uk_format(context->scratch, "differs between opset %lld, which its function imports, and the model's %lld",
                (long long)own_opset, (long long)op->opset));
  if (loads)
    uk_fault_note(context, finding,
                  "ONNX Runtime loads the model, and computes the node as the model's opset defines it.");
  uk_fault_help(context, finding, "Convert the function to opset %lld, or the model to opset %lld.",
                (long long)op->opset, (long long)own_opset);
}

const uk_rule uk_rule_opset_conflict = {
    .name = "opset-conflict",
    .summary = "A function and its model import opsets that disagree on an operator.",
    .meaning = "A function may import another version of a domain than the model does only if each operator that it "
               "uses is the same in both. "
               "onnx.checker refuses any difference. ONNX Runtime reads the function's nodes at the model's opset.",
    .example = "opset_import: [\"\" 18]\n"
               "function Mean, opset_import: [\"\" 13]\n"
               "  y = ReduceMean<axes = [1]>(x)    # changed in opset 18",
    .cure = "Convert the function and the model to one opset.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
};
