/* Operators that a tool does not have: mistyped, too new, removed, from a plugin, or a function that was dropped. */
#include "base/suggest.h"
#include "formats/onnx/operators/checks.h"

static const char *show_domain(const uk_context *context, uk_name domain) {
  return domain ? uk_show_name(context->scratch, context->model, domain) : "ai.onnx";
}

static uk_bytes op_name(const uk_context *context) { return uk_name_bytes(context->model, context->node->op); }

static void report_too_new(uk_context *context, const uk_onnx_operator *op, unsigned refusal, uint32_t since) {
  uk_arena *scratch = context->scratch;
  uk_fault_record fault = {.kind = UK_ONNX_OP_TOO_NEW, .index = since, .signature = op->signature};
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(scratch, "needs opset %u of %s, and version %lld is imported", since,
                                                 uk_onnx_domain_name(op->domain), (long long)op->opset));
  if (op->signature)
    uk_fault_note(context, finding,
                  "ONNX Runtime has an operator of its own under this name, so only it takes the model.");
  else
    uk_fault_note(
        context, finding,
        "onnx.checker and ONNX Runtime report this as \"No Op registered for %s with domain_version of %lld\".",
        op->history.at->name, (long long)op->opset);
  uk_fault_help(context, finding, "Export the model with opset %u or later, or convert it with onnx.version_converter.",
                since);
}

static const char *successor_of(const char *name) {
  static const char *const successors[][2] = {
      {"Upsample", "Resize"},
      {"Scatter", "ScatterElements"},
      {"TreeEnsembleClassifier", "TreeEnsemble"},
      {"TreeEnsembleRegressor", "TreeEnsemble"},
      {"GroupNormalization", "the GroupNormalization of opset 21, whose scale and bias are for each channel"},
      {"DynamicSlice", "Slice"},
      {"Crop", "Slice"},
      {"Affine", "Mul and Add"},
      {"ImageScaler", "Mul and Add"},
      {"Scale", "Mul"},
  };
  for (size_t i = 0; i < UK_COUNT(successors); i++)
    if (strcmp(name, successors[i][0]) == 0) return successors[i][1];
  return "other operators";
}

static void report_deprecated(uk_context *context, const uk_onnx_operator *op, unsigned refusal,
                              const uk_onnx_schema *removal) {
  uk_fault_record fault = {.kind = UK_ONNX_OP_DEPRECATED, .index = removal->since, .signature = op->signature};
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(context->scratch, "is deprecated in opset %lld of %s",
                                                 (long long)op->opset, uk_onnx_domain_name(op->domain)));
  if (op->signature)
    uk_fault_note(context, finding, "%s still takes it.",
                  op->lacking & UK_BY_CHECKER ? "ONNX Runtime" : "onnx.checker");
  if (op->history.at->since < removal->since)
    uk_fault_help(context, finding, "Replace it with %s, or go back to opset %u, the last that has it.",
                  successor_of(removal->name), removal->since - 1U);
  else
    uk_fault_help(context, finding, "Replace it with %s.", successor_of(removal->name));
}

/* The release that is asked lacks an operator that others have at this opset. */
static void report_other_release(uk_context *context, const uk_onnx_operator *op, unsigned refusal,
                                 const uk_onnx_release *asked, const uk_onnx_release *other) {
  uk_arena *scratch = context->scratch;
  uk_fault_record fault = {.kind = other->minor > asked->minor ? UK_ONNX_OP_TOO_NEW : UK_ONNX_OP_DEPRECATED,
                           .index = (uint32_t)op->opset};
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal, uk_format(scratch, "is not in %s", uk_onnx_show_release(scratch, asked)));
  uk_fault_help(context, finding,
                "Use %s, which has it, or export and optimize the model with the release that will load it.",
                uk_onnx_show_release(scratch, other));
}

/* Returns false if no version of the operator explains why `tool` lacks it. */
static bool report_version(uk_context *context, const uk_onnx_operator *op, unsigned refusal, uk_onnx_tool tool) {
  const uk_onnx_state *state = context->state;
  const uk_onnx_release *asked = state->releases[tool], *nearest = NULL;
  const uk_onnx_schema *schema = uk_onnx_schema_at(op->history, op->opset, asked);
  if (schema) {
    report_deprecated(context, op, refusal, schema);
    return true;
  }
  uint32_t count = 0;
  const uk_onnx_release *releases = uk_onnx_releases(tool, &count);
  for (uint32_t i = 0; i < count && (!nearest || nearest < asked); i++)
    if (uk_onnx_schema_at(op->history, op->opset, &releases[i])) nearest = &releases[i];
  if (nearest) {
    report_other_release(context, op, refusal, asked, nearest);
    return true;
  }
  for (uint32_t i = 0; i < op->history.count; i++) {
    schema = &op->history.at[i];
    bool is_current = uk_onnx_span_has(schema->known[UK_ONNX_CHECKER], uk_onnx_find_release(UK_ONNX_CHECKER, 0));
    if (schema->since <= op->opset || !is_current || schema->flags & UK_ONNX_DEPRECATED) continue;
    report_too_new(context, op, refusal, schema->since);
    return true;
  }
  return false;
}

static void report_private(uk_context *context, const uk_onnx_operator *op, unsigned refusal) {
  bool is_runtimes = op->of_tool[UK_ONNX_RUNTIME] != NULL;
  uk_fault_record fault = {.kind = UK_ONNX_UNKNOWN_OP, .signature = op->signature};
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal,
                     is_runtimes ? "is an operator of ONNX Runtime's own, though in the standard domain"
                                 : "is not among ONNX Runtime's operators");
  if (is_runtimes)
    uk_fault_note(context, finding,
                  "ONNX Runtime's optimizers write it. onnx.checker and other runtimes do not know it.");
  uk_fault_help(context, finding, "%s",
                is_runtimes ? "For any other tool, use the model from before it was optimized."
                            : "Export the model for inference, with standard operators.");
}

/* Returns false if nothing suggests that the node called a function. */
static bool report_missing_function(uk_context *context, const uk_onnx_operator *op, unsigned refusal) {
  const uk_onnx_state *state = context->state;
  const uk_node *node = context->node;
  uk_bytes domain = uk_name_bytes(context->model, node->domain);
  uint32_t namesake = uk_name_marked(&state->function_names, node->op);
  bool has_siblings = op->domain == UK_ONNX_DOMAIN_COUNT && uk_name_marked(&state->function_domains, node->domain);
  bool is_exporters = uk_bytes_start(domain, "pkg.") || uk_bytes_start(domain, "torch.nn") ||
                      uk_bytes_among(domain, "local this __main__");
  if (!namesake && !has_siblings && !is_exporters && !node->variant) return false;
  uk_finding *finding =
      uk_onnx_report(context, (uk_fault_record){.kind = UK_ONNX_MISSING_FUNCTION}, refusal,
                     uk_format(context->scratch, "calls a function of %s that the model does not hold",
                               show_domain(context, node->domain)));
  if (namesake) {
    const uk_scope *function = &context->model->scopes.at[namesake - 1];
    uk_fault_note(context, finding, "The model has a function of this name in the domain %s, with %s.",
                  show_domain(context, function->domain),
                  function->overload ? uk_format(context->scratch, "the overload %s",
                                                 uk_show_name(context->scratch, context->model, function->overload))
                                     : "no overload");
    uk_fault_help(context, finding, "Give the node the domain and the overload of the function that it should call.");
    return true;
  }
  uk_fault_note(context, finding, "%s",
                has_siblings ? "The model holds other functions of this domain."
                             : "Exporters put local functions in a domain like this.");
  uk_fault_help(
      context, finding,
      "Copy `functions` from the original model: a tool that rebuilt it from its graph probably dropped some.");
  return true;
}

static const char *plugin_of(const uk_context *context) {
  uk_bytes domain = uk_name_bytes(context->model, context->node->domain), name = op_name(context);
  bool is_tensorrts = uk_bytes_find(name, "_TRT") < name.length || uk_bytes_start(name, "TRT") ||
                      uk_attribute_named(context, "plugin_version") ||
                      uk_attribute_named(context, "plugin_namespace") ||
                      uk_bytes_among(domain, "TRT trt trt.plugins tensorrt");
  if (is_tensorrts) return "a TensorRT plugin, and only TensorRT can run it";
  if (uk_bytes_among(domain, "ai.onnx.contrib com.microsoft.extensions")) return "onnxruntime-extensions";
  if (uk_bytes_among(domain, "mmcv mmdeploy")) return "OpenMMLab's custom operators";
  if (uk_bytes_among(name, "ATen PythonOp") || uk_bytes_among(domain, "org.pytorch.aten aten prim"))
    return "PyTorch: its exporter had no translation, and left the call in";
  return NULL;
}

/* Returns false if no known operator has this name in another domain, or a like name in this one. */
static bool help_with_name(uk_context *context, uk_finding *finding, const uk_onnx_operator *op) {
  uk_suggestion meant = {.word = op_name(context)};
  uk_onnx_schemas all = uk_onnx_all_schemas();
  const uk_onnx_schema *elsewhere = NULL;
  for (uint32_t i = 0; i < all.count && all.at[i].domain <= UK_ONNX_MICROSOFT; i++) {
    if (!elsewhere && all.at[i].domain != op->domain && uk_bytes_are(meant.word, all.at[i].name))
      elsewhere = &all.at[i];
    if (all.at[i].domain == op->domain && (i == 0 || strcmp(all.at[i - 1].name, all.at[i].name) != 0))
      uk_suggest(&meant, all.at[i].name);
  }
  if (elsewhere)
    uk_fault_help(context, finding, "%s has an operator of this name. If that was meant, %s.",
                  uk_onnx_domain_name(elsewhere->domain),
                  elsewhere->domain == UK_ONNX_STANDARD ? "clear the node's domain"
                                                        : "give the node that domain and import it");
  else if (meant.best)
    uk_fault_help(context, finding, "Did you mean %s?", meant.best);
  return elsewhere || meant.best;
}

static bool is_made_by_tf2onnx(uk_model *model) {
  uk_cursor cursor = uk_open_at(&model->source, (uk_span){0}, NULL);
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == ONNX_MODEL_PRODUCER) return uk_bytes_are(uk_field_bytes(&model->source, &field), "tf2onnx");
  return false;
}

/* tf2onnx copies a node that it cannot convert, under TensorFlow's name for it. Returns false if this is none. */
static bool help_with_conversion(uk_context *context, uk_finding *finding) {
  uk_bytes domain = uk_name_bytes(context->model, context->node->domain);
  bool is_call = uk_bytes_among(op_name(context), "PartitionedCall StatefulPartitionedCall");
  if (!is_call && !uk_bytes_are(domain, "ai.onnx.converters.tensorflow") &&
      (context->node->domain || !is_made_by_tf2onnx(context->model)))
    return false;
  uk_fault_note(context, finding,
                "It is TensorFlow's: the converter had no translation for it, and left it in. tf2onnx logs that as "
                "\"Unsupported ops\", and writes the model all the same.");
  if (is_call)
    uk_fault_help(context, finding,
                  "The call is of a function that is compiled with XLA, which tf2onnx cannot inline. Keras makes one "
                  "for a Conv with groups: use a DepthwiseConv, or Split, Conv and Concatenate, in its place. For a "
                  "function of your own, remove jit_compile=True. Then convert again.");
  else
    uk_fault_help(
        context, finding,
        "Convert again with a higher --opset or a newer tf2onnx, or replace the operator in the TensorFlow model.");
  return true;
}

static void report_stranger(uk_context *context, const uk_onnx_operator *op, unsigned refusal) {
  unknot_target target = context->diagnosis->settings.target;
  const char *plugin = plugin_of(context), *domain = show_domain(context, context->node->domain);
  bool is_custom = op->domain == UK_ONNX_DOMAIN_COUNT;
  if (plugin && target != UNKNOT_TARGET_ONNX && target != UNKNOT_TARGET_ONNXRUNTIME) refusal = UK_BY_NOBODY;
  uk_finding *finding =
      uk_onnx_report(context, (uk_fault_record){.kind = UK_ONNX_UNKNOWN_OP}, refusal,
                     uk_format(context->scratch,
                               !is_custom ? "is not an operator of %s"
                               : plugin   ? "is a custom operator of %s, which a plugin must supply"
                                          : "is of the custom domain %s, and no function of the model defines it",
                               domain));
  if (!finding) return;
  if (plugin) uk_fault_note(context, finding, "It seems to come from %s.", plugin);
  if (is_custom)
    uk_fault_note(context, finding,
                  "Without a plugin, ONNX Runtime reports that it \"is not a registered function/op\".");
  if (!plugin && !finding->is_brief && (help_with_name(context, finding, op) || help_with_conversion(context, finding)))
    return;
  if (is_custom && !plugin)
    uk_fault_help(context, finding,
                  "Register its library with SessionOptions.register_custom_ops_library. If it was a local function, "
                  "copy `functions` from the original model.");
  else
    uk_fault_help(context, finding,
                  "Load the model where that operator is registered, or export it again with standard operators.");
}

void uk_onnx_report_unknown(uk_context *context, const uk_onnx_operator *op) {
  unsigned refusal = (op->lacking & op->covered_by) | (op->signature ? UK_HARMLESS : 0);
  uk_onnx_tool tool = op->lacking & UK_BY_RUNTIME ? UK_ONNX_RUNTIME : UK_ONNX_CHECKER;
  if (op->history.count > 0 && report_version(context, op, refusal, tool)) return;
  if (op->signature)
    report_private(context, op, refusal);
  else if (!report_missing_function(context, op, refusal))
    report_stranger(context, op, refusal);
}

const uk_rule uk_rule_missing_function = {
    .name = "missing-function",
    .summary = "A node calls a local function that the model does not hold.",
    .meaning = "No function has the node's domain, name and overload, though the domain or the name is that of local "
               "functions. "
               "A tool that rebuilds a model from its graph alone drops them. onnx.checker takes the node for a custom "
               "operator, and ONNX Runtime refuses it.",
    .example = "functions: [blocks.Mlp]\n"
               "y = blocks.SelfGate(x)    # not among them",
    .cure = "Copy `functions` from the original model, or inline them before the tool that drops them.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
};
