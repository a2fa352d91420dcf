#include "formats/onnx/deployment/deployment.h"

#include "infer/infer.h"

enum { SMALL_CONSTANT = 100 }; /* elements that do not keep a node on the GPU */

typedef struct form_answer {
  bool is_asked, is_taken, falls_back;
  uint32_t on_host;
  uint32_t fallback; /* plus one, once it has one */
} form_answer;

typedef struct value_marks {
  bool is_shape_data; /* it comes from a GPU kernel's output on the host, by way of the CPU alone */
  bool is_on_gpu, is_read_on_gpu, is_read_on_cpu;
  bool follows_gpu, leads_to_gpu; /* on the CPU: it is computed from a value on the GPU, or one there is from it */
  /* The fallback, plus one, to blame for a copy: the nearest from which it follows, or to which it leads. */
  uint32_t cause;
} value_marks;

typedef struct placing {
  uk_arena *arena;
  const uk_session_graph *graph;
  const uk_onnx_runtime *runtime;
  int64_t opset;
  form_answer *answers;
  value_marks *values;
  bool *is_on_gpu; /* by node */
  uk_onnx_placement result;
} placing;

bool uk_onnx_gpu_takes(const uk_onnx_node_form *form, const uk_onnx_runtime *runtime, int64_t opset,
                       uint32_t *on_host) {
  const uk_context *context = &form->context;
  uk_onnx_operator *op = form->op;
  bool is_new = false;
  if (opset && op->domain == UK_ONNX_STANDARD) {
    uk_onnx_operator *converted = uk_onnx_resolve(context->state, context->node, opset, &is_new);
    if (converted->signature) op = converted;
  }
  const uk_onnx_variant *variant = uk_onnx_variant_in(context->state, op, runtime);
  if (!variant) return false;
  *on_host = variant->gpu_kernels->entry.on_host;
  return uk_onnx_find_kernel(context, variant) == UK_ONNX_ON_GPU &&
         !uk_onnx_gpu_objection(context, variant->signature->schema, runtime);
}

static form_answer *answer_for(const placing *self, const uk_session_node *node) {
  form_answer *answer = &self->answers[node->form - self->graph->state->forms->list.at];
  if (answer->is_asked) return answer;
  answer->is_asked = true;
  answer->is_taken = uk_onnx_gpu_takes(node->form, self->runtime, self->opset, &answer->on_host);
  /* A node that the CPU cannot run either is another finding's. */
  answer->falls_back =
      !answer->is_taken && uk_onnx_supports(&node->form->context, node->form->op, self->runtime) > UK_ONNX_LACKS_KERNEL;
  return answer;
}

static bool reads_on_host(const form_answer *answer, uint32_t input) {
  return input < 31 && answer->on_host >> input & 1;
}

static bool is_narrow_float(uk_element element) {
  return uk_element_is_float(element) && uk_element_bits(element) < 32;
}

/* The runtime keeps arithmetic on shapes on the CPU: each input is such data, small, or an input of the graph. */
static bool prefers_cpu(const placing *self, const uk_session_node *node, const form_answer *answer) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    uint32_t id = uk_session_input(self->graph, node, i);
    const uk_session_value *value = &self->graph->values.at[id];
    if (id == UK_SESSION_ABSENT || is_narrow_float(value->fact->type.element)) return false;
    bool is_small = value->origin == UK_SESSION_CONSTANT && uk_element_count(value->fact->type) <= SMALL_CONSTANT;
    if (is_small || value->origin == UK_SESSION_INPUT) continue;
    if (!self->values[id].is_shape_data || reads_on_host(answer, i)) return false;
  }
  return true;
}

static uint32_t fallback_of(placing *self, const uk_session_node *node, form_answer *answer) {
  if (answer->fallback) return answer->fallback;
  const char *reason = self->opset ? "" : uk_onnx_why_not_on_gpu(self->arena, node->form, self->runtime);
  const uk_node *own = node->form->context.node;
  for (uint32_t i = 0; i < self->result.fallbacks.count; i++) {
    const uk_onnx_fallback *it = &self->result.fallbacks.at[i];
    const uk_node *other = it->form->context.node;
    if (other->op == own->op && other->domain == own->domain && strcmp(it->reason, reason) == 0)
      return answer->fallback = i + 1;
  }
  UK_PUSH(self->arena, self->result.fallbacks, (uk_onnx_fallback){.form = node->form, .reason = reason});
  return answer->fallback = self->result.fallbacks.count;
}

static void note_gpu_value(placing *self, const uk_session_node *node, uint32_t id) {
  uk_type type = self->graph->values.at[id].fact->type;
  self->result.uses_float16 |= type.kind == UK_TENSOR && type.element == UK_FLOAT16;
  uint64_t count = type.kind == UK_TENSOR && type.has_rank ? uk_element_count(type) : UINT64_MAX;
  uint64_t bytes = count >> 56 ? 0 : count * uk_element_bits(type.element) / 8;
  if (bytes > self->result.largest_bytes) self->result.largest_bytes = bytes, self->result.largest_node = node->node;
}

static void place_node(placing *self, uint32_t index) {
  const uk_session_node *node = &self->graph->nodes.at[index];
  form_answer *answer = answer_for(self, node);
  value_marks made = {0};
  for (uint32_t i = 0; i < node->input_count; i++) {
    const value_marks *input = &self->values[uk_session_input(self->graph, node, i)];
    made.is_shape_data |= input->is_shape_data;
    made.follows_gpu |= input->is_on_gpu || input->follows_gpu;
    if (!input->is_on_gpu && input->cause) made.cause = input->cause;
  }
  bool is_on_gpu = self->is_on_gpu[index] =
      answer->is_taken && !(made.is_shape_data && prefers_cpu(self, node, answer));
  self->result.nodes++;
  self->result.on_cpu += !is_on_gpu;
  if (answer->falls_back) {
    made.cause = fallback_of(self, node, answer);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): fallback_of has listed it */
    UK_PUSH(self->arena, self->result.fallbacks.at[made.cause - 1].nodes, node->node);
  }
  for (uint32_t i = 0; i < node->input_count; i++) {
    uint32_t id = uk_session_input(self->graph, node, i);
    bool is_read_on_gpu = is_on_gpu && !reads_on_host(answer, i);
    self->values[id].is_read_on_gpu |= is_read_on_gpu;
    self->values[id].is_read_on_cpu |= !is_read_on_gpu;
    if (is_read_on_gpu) note_gpu_value(self, node, id);
  }
  UK_EACH(o, node->first_output, node->output_count) {
    bool is_on_host = o == node->first_output && answer->on_host & UK_ONNX_OUTPUT_ON_HOST;
    self->values[o] = is_on_gpu ? (value_marks){.is_on_gpu = !is_on_host, .is_shape_data = is_on_host} : made;
    if (self->values[o].is_on_gpu) note_gpu_value(self, node, o);
  }
}

/* From the last node back: what leads to the GPU, and for whom a value leaves it. */
static void trace_back(placing *self, uint32_t index) {
  const uk_session_node *node = &self->graph->nodes.at[index];
  if (self->is_on_gpu[index]) return;
  uint32_t fallback = answer_for(self, node)->fallback;
  bool leads_to_gpu = false, follows_gpu = false;
  UK_EACH(o, node->first_output, node->output_count) {
    leads_to_gpu |= self->values[o].is_read_on_gpu || self->values[o].leads_to_gpu;
    follows_gpu |= self->values[o].follows_gpu;
  }
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a mark is a place in the list */
  if (fallback) self->result.fallbacks.at[fallback - 1].has_round_trip |= leads_to_gpu && follows_gpu;
  for (uint32_t i = 0; i < node->input_count; i++) {
    uint32_t id = uk_session_input(self->graph, node, i);
    value_marks *input = &self->values[id];
    input->leads_to_gpu |= leads_to_gpu;
    if (fallback && (input->is_on_gpu || self->graph->values.at[id].origin != UK_SESSION_COMPUTED))
      input->cause = fallback;
  }
}

/* A constant is duplicated. A graph's input or output is moved by the session, unless both sides read it. */
static bool is_copied(const uk_session_value *value, const value_marks *marks) {
  if (value->origin == UK_SESSION_COMPUTED) return marks->is_on_gpu ? marks->is_read_on_cpu : marks->is_read_on_gpu;
  return value->origin != UK_SESSION_CONSTANT && marks->is_read_on_cpu && marks->is_read_on_gpu;
}

static int compare_fallbacks(const void *left, const void *right) {
  const uk_onnx_fallback *a = left, *b = right;
  return a->copies != b->copies ? UK_COMPARE(b->copies, a->copies) : UK_COMPARE(*a->nodes.at, *b->nodes.at);
}

uk_onnx_placement uk_onnx_place(uk_arena *arena, const uk_session_graph *graph, const uk_onnx_runtime *runtime,
                                int64_t opset) {
  uk_arena *scratch = uk_arena_new(arena->job);
  placing self = {.arena = arena,
                  .graph = graph,
                  .runtime = runtime,
                  .opset = opset,
                  .answers = UK_NEW(scratch, form_answer, graph->state->forms->list.count),
                  .values = UK_NEW(scratch, value_marks, graph->values.count),
                  .is_on_gpu = UK_NEW(scratch, bool, graph->nodes.count)};
  for (uint32_t n = 0; n < graph->nodes.count; n++)
    if (!graph->nodes.at[n].is_removed) place_node(&self, n);
  for (uint32_t n = graph->nodes.count; n-- > 0;)
    if (!graph->nodes.at[n].is_removed) trace_back(&self, n);
  for (uint32_t v = 0; v < graph->values.count; v++) {
    if (!is_copied(&graph->values.at[v], &self.values[v])) continue;
    self.result.copies++;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a cause is a place in the list */
    if (self.values[v].cause) self.result.fallbacks.at[self.values[v].cause - 1].copies++;
  }
  uk_arena_free(scratch);
  UK_SORT(self.result.fallbacks, compare_fallbacks);
  return self.result;
}

const uk_session_graph *uk_onnx_graph_at_load(uk_diagnosis *diagnosis) {
  uk_onnx_state *state = uk_format_state(diagnosis->inference);
  if (diagnosis->settings.input_count + diagnosis->settings.dim_count == 0 || state->session_graph ||
      diagnosis->has_cycle)
    return uk_onnx_session_graph(state);
  uk_settings settings = uk_target_settings(&diagnosis->settings);
  settings.level = diagnosis->settings.level;
  return state->session_graph = uk_onnx_session_graph(uk_format_state(uk_infer_model(diagnosis->model, settings)));
}

const uk_onnx_placement *uk_onnx_placement_of(uk_diagnosis *diagnosis) {
  uk_onnx_state *state = uk_format_state(diagnosis->inference);
  if (!state->runtime.gpu || state->placement) return state->placement;
  /* Past its opsets a release has no kernel at all, and that is one fault already. */
  const uk_session_graph *graph =
      uk_onnx_version_hindrance(state, state->runtime.release) ? NULL : uk_onnx_graph_at_load(diagnosis);
  if (!graph) return NULL;
  uk_onnx_placement *placement = UK_NEW(diagnosis->arena, uk_onnx_placement, 1);
  *placement = uk_onnx_place(diagnosis->arena, graph, &state->runtime, 0);
  return state->placement = placement;
}
