/* Where a model runs, for info. */
#include "formats/onnx/deployment/deployment.h"
#include "infer/infer.h"

static uk_onnx_runtime oldest_build(const uk_target *package, uk_provider provider) {
  return uk_onnx_runtime_of(uk_onnx_find_release(UK_ONNX_RUNTIME, package->oldest[provider]), package->package,
                            provider);
}

static uk_runtime_row describe_runtime(uk_diagnosis *diagnosis, const uk_target *package, uk_provider provider) {
  uk_onnx_state *state = uk_format_state(diagnosis->inference);
  uk_runtime_row row = {.target = package->name, .provider = uk_providers[provider].name};
  uk_onnx_runtime oldest = uk_onnx_oldest_runtime(state, oldest_build(package, provider));
  uk_onnx_runtime newest = uk_onnx_runtime_of(uk_onnx_find_release(UK_ONNX_RUNTIME, 0), package->package, provider);
  row.oldest = oldest.release ? uk_format(diagnosis->arena, "1.%u", oldest.release->minor) : NULL;
  row.hindrance = uk_onnx_hindrance(state, &newest);
  if (row.hindrance && oldest.release) {
    const uk_onnx_release *last = newest.release;
    while (uk_onnx_oldest_runtime(state, uk_onnx_runtime_of(last, package->package, provider)).release != last) last--;
    row.newest = uk_format(diagnosis->arena, "1.%u", last->minor);
  }
  const uk_session_graph *graph = provider && !row.hindrance ? uk_onnx_graph_at_load(diagnosis) : NULL;
  row.has_copies = graph != NULL;
  if (graph) {
    uk_onnx_placement placement = uk_onnx_place(diagnosis->arena, graph, &newest, 0);
    row.copies = placement.copies;
    row.is_all_on_cpu = placement.nodes > 0 && placement.on_cpu == placement.nodes;
  }
  return row;
}

static void describe_oldest(uk_diagnosis *diagnosis, uk_description *self) {
  uk_onnx_state *state = uk_format_state(diagnosis->inference);
  const uk_target *native = &uk_targets[UNKNOT_TARGET_ONNXRUNTIME];
  uk_onnx_runtime first = oldest_build(native, UK_PROVIDER_CPU), oldest = uk_onnx_oldest_runtime(state, first);
  if (oldest.release)
    self->oldest_runtime = uk_format(diagnosis->arena, "%s@1.%u", native->name, oldest.release->minor);
  self->runtime_remark = !oldest.release ? "No known release takes its versions and has a CPU kernel for every node."
                         : uk_onnx_needs_plugin(state)     ? "Its custom operators need a plugin."
                         : oldest.release == first.release ? "That is the oldest release that unknot knows."
                                                           : NULL;
}

static const uk_placement *describe_placement(uk_diagnosis *diagnosis) {
  const uk_settings *settings = &diagnosis->settings;
  uk_placement *self = UK_NEW(diagnosis->arena, uk_placement, 1);
  self->provider = uk_providers[settings->provider].name;
  if (!settings->provider) {
    const uk_session_graph *graph = uk_onnx_graph_at_load(diagnosis);
    for (uint32_t n = 0; graph && n < graph->nodes.count; n++)
      self->on_cpu = self->nodes += !graph->nodes.at[n].is_removed;
    return graph ? self : NULL;
  }
  const uk_onnx_placement *placement = uk_onnx_placement_of(diagnosis);
  if (!placement) return NULL;
  self->nodes = placement->nodes, self->on_cpu = placement->on_cpu, self->copies = placement->copies;
  for (uint32_t i = 0; i < placement->fallbacks.count; i++) {
    const uk_onnx_fallback *it = &placement->fallbacks.at[i];
    UK_PUSH(diagnosis->arena, self->fallbacks, (uk_fallback){it->reason, it->nodes, it->copies});
  }
  if (settings->provider != UK_PROVIDER_WEBGPU) return self;
  self->feature = placement->uses_float16 ? "shader-f16" : NULL;
  self->largest_buffer = placement->largest_bytes;
  self->buffer_limit = UK_WEBGPU_BINDING_BYTES;
  return self;
}

void uk_onnx_describe_deployment(uk_diagnosis *diagnosis, uk_description *description) {
  describe_oldest(diagnosis, description);
  if (diagnosis->settings.has_provider) description->placement = describe_placement(diagnosis);
  for (const uk_target *it = &uk_targets[UNKNOT_TARGET_ONNXRUNTIME]; it->name; it++)
    for (uk_provider provider = UK_PROVIDER_CPU; provider < UK_PROVIDER_COUNT; provider++)
      if (it->oldest[provider] && !it->dependencies)
        UK_PUSH(diagnosis->arena, description->runtimes, describe_runtime(diagnosis, it, provider));
}
