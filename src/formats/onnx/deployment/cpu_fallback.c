/* Nodes that a GPU provider leaves to the CPU, and the opset at which fewer are. */
#include "findings/offer.h"
#include "formats/onnx/deployment/deployment.h"
#include "formats/onnx/opsets/plan.h"
#include "infer/infer.h"

enum { NAMED_OPERATORS = 6 };

static const char *show_operator(uk_arena *arena, const uk_onnx_fallback *fallback) {
  return uk_show_name(arena, fallback->form->context.model, fallback->form->context.node->op);
}

static const char *show_copies(uk_arena *arena, uint32_t copies) {
  return copies == 1 ? "1 copy" : uk_format(arena, "%s copies", uk_number(arena, copies));
}

/* The first later release, of those whose kernels are known, that takes the node; or 0. */
static uint32_t later_release(const uk_onnx_node_form *form, const uk_onnx_runtime *asked) {
  uint32_t count = 0, on_host = 0;
  const uk_onnx_release *known = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (const uk_onnx_release *later = asked->release + 1; later < known + count; later++) {
    uk_onnx_runtime other = uk_onnx_runtime_of(later, asked->package, asked->provider);
    if (other.gpu_minor == later->minor && uk_onnx_gpu_takes(form, &other, 0, &on_host)) return later->minor;
  }
  return 0;
}

/* The nearest at which the provider takes the node, or 0. */
static int64_t other_opset(const uk_onnx_node_form *form, const uk_onnx_runtime *runtime) {
  uint32_t on_host = 0;
  UK_EACH_OPSET(opset, form->op->opset, 1, runtime->release->opsets[UK_ONNX_STANDARD]) {
    if (uk_onnx_gpu_takes(form, runtime, opset, &on_host)) return opset;
  }
  return 0;
}

static void advise(uk_diagnosis *self, uk_finding *finding, const uk_onnx_fallback *fallback,
                   const uk_onnx_runtime *runtime) {
  uk_arena *arena = self->arena;
  uint32_t later = later_release(fallback->form, runtime);
  int64_t opset = other_opset(fallback->form, runtime);
  uk_text note = {.arena = arena};
  uk_print(&note, "For %s, the %s provider of %s 1.%u has %s", show_operator(arena, fallback),
           uk_providers[runtime->provider].title, uk_targets[uk_onnx_target_of(runtime->package)].title,
           runtime->gpu_minor, fallback->reason);
  if (opset) uk_print(&note, ", and the model imports opset %d", (int)fallback->form->op->opset);
  uk_put(&note, ".");
  if (later) uk_print(&note, " 1.%u has the kernel.", later);
  uk_add_note(self, finding, uk_text_string(&note));
  finding->help = opset   ? uk_format(arena, "The kernel is there at opset %d.", (int)opset)
                  : later ? "Use that release, or export the model without this use of the operator."
                          : "Export the model without this use of the operator, or move it out of the model.";
}

static void add_nodes(uk_diagnosis *self, uk_finding *finding, const uk_onnx_fallback *fallback) {
  for (uint32_t i = 0; i < fallback->nodes.count; i++) {
    const uk_node *node = &self->model->nodes.at[fallback->nodes.at[i]];
    const uk_fact *made = uk_fact_of(self->inference, node->output_count ? node->first_output : UK_NONE);
    uk_add_site(self, finding, fallback->nodes.at[i],
                uk_wants_site(finding) ? uk_format(self->arena, "makes %s",
                                                   uk_show_inferred_type(self->arena, self->inference, made->type))
                                       : NULL);
  }
}

static void report_round_trip(uk_diagnosis *self, const uk_onnx_fallback *fallback, const uk_onnx_runtime *runtime) {
  uk_arena *arena = self->arena;
  uk_finding *finding = uk_add_finding(self, UK_CODE_CPU_FALLBACK, UNKNOT_WARNING, fallback->form->context.node->scope);
  if (!finding) return;
  uint32_t count = fallback->nodes.count;
  const char *cost = fallback->copies ? uk_format(arena, "which costs %s between the CPU and the GPU in each run",
                                                  show_copies(arena, fallback->copies))
                                      : "between other nodes that do";
  finding->message = uk_format(arena, "%s %s on the CPU, %s",
                               uk_counted(arena, count, uk_format(arena, "%s node", show_operator(arena, fallback))),
                               count == 1 ? "runs" : "run", cost);
  add_nodes(self, finding, fallback);
  advise(self, finding, fallback, runtime);
}

/* Those that lie before all that the GPU computes, or after it, or only compute shapes. */
static void report_others(uk_diagnosis *self, const uk_onnx_placement *placement, const uk_onnx_runtime *runtime) {
  uk_arena *arena = self->arena;
  uk_finding *finding = NULL;
  uk_text names = {.arena = arena};
  uint32_t nodes = 0, copies = 0, operators = 0;
  for (uint32_t i = 0; i < placement->fallbacks.count; i++) {
    const uk_onnx_fallback *it = &placement->fallbacks.at[i];
    if (it->has_round_trip) continue;
    if (operators == 0)
      finding = uk_add_finding(self, UK_CODE_CPU_FALLBACK, UNKNOT_NOTE, it->form->context.node->scope);
    if (!finding) return;
    nodes += it->nodes.count, copies += it->copies;
    if (++operators > NAMED_OPERATORS) continue;
    uk_print(&names, "%s%s", names.count ? ", " : "", show_operator(arena, it));
    uk_add_site(self, finding, *it->nodes.at,
                uk_format(arena, "%s, with %s",
                          uk_counted(arena, it->nodes.count, uk_format(arena, "%s node", show_operator(arena, it))),
                          it->reason));
  }
  if (!finding) return;
  finding->message =
      uk_format(arena, "%s %s no %s kernel and %s on the CPU, which costs %s: %s%s", uk_counted(arena, nodes, "node"),
                nodes == 1 ? "has" : "have", uk_providers[runtime->provider].title, nodes == 1 ? "runs" : "run",
                copies ? show_copies(arena, copies) : "no copy", uk_text_string(&names),
                operators > NAMED_OPERATORS ? " and others" : "");
  if (operators > NAMED_OPERATORS)
    uk_add_note(
        self, finding,
        uk_format(arena, "The others are of %s.", uk_counted(arena, operators - NAMED_OPERATORS, "more operator")));
  finding->help = placement->on_cpu == placement->nodes
                      ? "No node of the model runs on the GPU."
                      : "No value leaves the GPU for them and comes back, so this matters only if they do heavy work.";
}

static void check_fallbacks(uk_diagnosis *self) {
  const uk_onnx_placement *placement = uk_onnx_placement_of(self);
  if (!placement) return;
  const uk_onnx_runtime *runtime = &((const uk_onnx_state *)uk_format_state(self->inference))->runtime;
  for (uint32_t i = 0; i < placement->fallbacks.count; i++)
    if (placement->fallbacks.at[i].has_round_trip) report_round_trip(self, &placement->fallbacks.at[i], runtime);
  report_others(self, placement, runtime);
}

typedef struct choice {
  const uk_onnx_plan *plan;
  uk_onnx_placement placement;
} choice;

static uint32_t count_fallbacks(const uk_onnx_placement *placement) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < placement->fallbacks.count; i++) count += placement->fallbacks.at[i].nodes.count;
  return count;
}

/* Nothing is copied where nothing runs on the GPU, so an opset must also leave no more nodes without a kernel. */
static choice choose_opset(uk_onnx_proposals *self, const uk_onnx_placement *present) {
  const uk_onnx_state *state = self->survey.state;
  const uk_session_graph *graph = uk_onnx_graph_at_load(self->diagnosis);
  choice best = {NULL, *present};
  int64_t own = state->opsets[UK_ONNX_STANDARD];
  UK_EACH_OPSET(opset, own, 1, state->runtime.release->opsets[UK_ONNX_STANDARD]) {
    if (opset == own || best.placement.copies == 0) continue;
    uk_onnx_placement other = uk_onnx_place(self->survey.arena, graph, &state->runtime, opset);
    if (other.copies >= best.placement.copies || count_fallbacks(&other) > count_fallbacks(present)) continue;
    const uk_onnx_plan *plan = uk_onnx_plan_opset(&self->survey, opset);
    if (plan) best = (choice){plan, other};
  }
  return best;
}

static bool still_falls_back(const uk_model *model, const uk_finding *finding, const uk_onnx_placement *placement) {
  for (uint32_t i = 0; i < placement->fallbacks.count; i++) {
    const uk_onnx_fallback *it = &placement->fallbacks.at[i];
    bool is_same = finding->severity == UNKNOT_NOTE
                       ? !it->has_round_trip
                       : it->has_round_trip && finding->nodes.count > 0 &&
                             model->nodes.at[*finding->nodes.at].op == it->form->context.node->op;
    if (is_same) return true;
  }
  return false;
}

void uk_onnx_propose_placement(uk_onnx_proposals *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  if (!uk_count_code(diagnosis, UK_CODE_CPU_FALLBACK) || self->opsets[UK_ONNX_STANDARD] ||
      uk_count_severity(diagnosis, UNKNOT_ERROR))
    return;
  const uk_onnx_placement *present = uk_onnx_placement_of(diagnosis);
  choice best = choose_opset(self, present);
  if (!best.plan) return;
  self->opsets[UK_ONNX_STANDARD] = best.plan->to;
  uk_add_detailed_repair(diagnosis, &uk_repair_set_opset, UK_CODE_CPU_FALLBACK, UK_ONNX_STANDARD, best.plan);
  uk_arena *arena = diagnosis->arena;
  const char *left = best.placement.copies
                         ? uk_format(arena, "with %s in place of %s", show_copies(arena, best.placement.copies),
                                     uk_number(arena, present->copies))
                         : "and nothing is copied";
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    uk_finding *finding = diagnosis->findings.at[i];
    if (finding->code != UK_CODE_CPU_FALLBACK || still_falls_back(diagnosis->model, finding, &best.placement)) continue;
    finding->help = uk_format(arena, "At opset %d the model computes the same, %s.", (int)best.plan->to, left);
    uk_offer_repair(diagnosis, finding, "converts it");
  }
}

const uk_rule uk_rule_cpu_fallback = {
    .name = "cpu-fallback",
    .summary = "The GPU provider has no kernel for a node, which runs on the CPU.",
    .meaning =
        "ONNX Runtime runs such a node on the CPU, and copies its inputs and outputs with Memcpy nodes. Each copy "
        "from the GPU waits for all that the GPU has been given, and rules out CUDA graphs and WebGPU's graph "
        "capture. It is a warning where a value leaves the GPU and comes back, and otherwise a note. It is "
        "looked for only with `--provider`.",
    .example = "opset_import: [\"\" 20]\n"
               "y = Resize(x, \"\", scales)    # CUDA in ONNX Runtime 1.22 has Resize up to opset 18",
    .cure = "`unknot fix --provider` converts the model to the opset with the fewest copies, among those at which it "
            "computes the same. Otherwise use the release that the finding names, or export the model without the "
            "operator.",
    .level = UNKNOT_LEVEL_TYPES,
    .format = &uk_onnx,
    .check = check_fallbacks,
};
