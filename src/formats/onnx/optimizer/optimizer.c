/* optimizer-fault: one finding for each pattern, with all the nodes that have it. */
#include "formats/onnx/optimizer/optimizer.h"

static const uk_onnx_optimizer_fault *const faults[] = {&uk_onnx_relu_clip_fault,        &uk_onnx_layer_norm_fault,
                                                        &uk_onnx_outer_scale_fault,      &uk_onnx_outer_blocks_fault,
                                                        &uk_onnx_outer_zero_point_fault, &uk_onnx_rank_range_fault};

static bool is_in_force(const uk_onnx_optimizer_fault *fault, const uk_settings *settings) {
  uint32_t version = uk_onnx_runtime_version(settings);
  return version >= UK_VERSION_NUMBER(1, fault->since) &&
         (!fault->until || version < UK_VERSION_NUMBER(1, fault->until)) &&
         (!fault->is_cpu_only || settings->provider == UK_PROVIDER_CPU) &&
         (!fault->is_browser_only || uk_is_in_browser(settings));
}

static const char *show_releases(uk_arena *arena, const uk_onnx_optimizer_fault *fault) {
  if (!fault->since) return "Every known release has this fault";
  const char *first = uk_format(arena, "The fault came with ONNX Runtime 1.%u", fault->since);
  return fault->until ? uk_format(arena, "%s, and is gone in 1.%u", first, fault->until) : first;
}

static const char *show_option(uk_arena *arena, const uk_onnx_optimizer_fault *fault, const uk_settings *settings) {
  if (settings->package != UK_PACKAGE_NATIVE)
    return uk_format(arena, "Create the session with graphOptimizationLevel: \"%s\".", fault->level);
  return uk_format(
      arena,
      "Create the session with disabled_optimizers=[\"%s\"], or outside Python, with the optimization level \"%s\".",
      fault->pass, fault->level);
}

static uk_finding *begin(uk_diagnosis *diagnosis, const uk_onnx_optimizer_fault *fault, const uk_ids *nodes) {
  uk_arena *arena = diagnosis->arena;
  const uk_model *model = diagnosis->model;
  unknot_severity severity = uk_severity_of(diagnosis, fault->message ? UK_BY_RUNTIME : UK_BY_NOBODY);
  uk_finding *finding =
      uk_add_finding(diagnosis, UK_CODE_OPTIMIZER_FAULT, severity, model->nodes.at[nodes->at[0]].scope);
  finding->count = nodes->count;
  finding->message = uk_format(
      arena, "%s %s%s", uk_show_node_and_op(arena, model, nodes->at[0]), fault->what,
      nodes->count > 1 ? uk_format(arena, " (and %s)", uk_counted(arena, nodes->count - 1, "more node")) : "");
  finding->help = show_option(arena, fault, &diagnosis->settings);
  uk_add_note(diagnosis, finding, uk_format(arena, "The model is valid. %s.", show_releases(arena, fault)));
  uk_add_note(diagnosis, finding,
              fault->message
                  ? uk_format(arena, "With its default options the runtime refuses the model: \"%s\".", fault->message)
                  : "With its default options the runtime loads the model, and its results are wrong.");
  return finding;
}

static void report(uk_diagnosis *diagnosis, uk_onnx_matcher *matcher, const uk_onnx_optimizer_fault *fault,
                   const uk_ids *nodes) {
  enum { SHOWN = 5 };
  uk_finding *finding = begin(diagnosis, fault, nodes);
  bool is_repairable = true;
  for (uint32_t i = 0; i < nodes->count; i++) {
    uint32_t node = nodes->at[i];
    if (i < SHOWN)
      uk_add_site(diagnosis, finding, node, i == 0 ? "" : "has the same fault");
    else if (diagnosis->model->nodes.at[node].scope == finding->scope)
      UK_PUSH(diagnosis->arena, finding->nodes, node);
    is_repairable = is_repairable && fault->can_repair(&matcher->survey, node);
    uk_arena_clear(matcher->survey.scratch);
  }
  finding->site_count = nodes->count;
  if (!is_repairable) return;
  for (uint32_t i = 0; i < nodes->count; i++) uk_add_repair(diagnosis, fault->repair, finding->code, nodes->at[i]);
  uk_offer_repair(diagnosis, finding, fault->effect);
}

static void search(uk_diagnosis *diagnosis, uk_onnx_matcher *matcher, const uk_onnx_optimizer_fault *fault) {
  const uk_model *model = diagnosis->model;
  uk_name op = uk_names_find(&model->names, uk_bytes_of(fault->op));
  uk_ids nodes = {0};
  for (uint32_t n = 0; op != UK_NONE && n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    if (node->op != op || node->domain || node->output_count != 1) continue;
    const uk_scope *scope = &model->scopes.at[node->scope];
    if (!scope->is_training && !diagnosis->scopes[scope->root].is_uncalled && fault->matches(matcher, n))
      UK_PUSH(matcher->survey.arena, nodes, n);
    uk_arena_clear(matcher->survey.scratch);
  }
  if (nodes.count > 0) report(diagnosis, matcher, fault, &nodes);
}

static void check_optimizer(uk_diagnosis *diagnosis) {
  uk_onnx_matcher matcher = {.model = diagnosis->model, .survey = uk_onnx_survey_new(diagnosis)};
  for (size_t i = 0; i < UK_COUNT(faults); i++)
    if (is_in_force(faults[i], &diagnosis->settings)) search(diagnosis, &matcher, faults[i]);
  uk_onnx_survey_free(&matcher.survey);
}

const uk_rule uk_rule_optimizer_fault = {
    .name = "optimizer-fault",
    .summary = "ONNX Runtime's optimizer fails on a valid pattern in the model.",
    .meaning = "With its default options ONNX Runtime fuses nodes while it loads a model, and some of its fusions have "
               "faults of their own. Most make it refuse the model, which is an error for the releases that do. One "
               "makes it compute wrong results, and is a warning.",
    .example = "x: float64[3]\n"
               "y = Clip(Relu(x), low, high)    # the fusion of the two has no float64",
    .cure = "Turn the fusion off with the session option that the finding names, or use a release without the fault. "
            "Where that is safe, `unknot fix` rewrites the pattern into one that computes the same.",
    .level = UNKNOT_LEVEL_TYPES,
    .format = &uk_onnx,
    .check = check_optimizer,
};
