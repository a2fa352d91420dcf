/* The nodes for which ONNX Runtime infers one shape when it loads a model, and computes another when it runs it. That
 * does no harm while the size is open. Once it is a number, the runtime folds the wrong one, or refuses the model. */
#include "formats/onnx/sizes/sizes.h"

#include <math.h>

typedef struct misreading {
  const char *words, *help;
} misreading;

/* The kernel goes to the start, while the inference, like the specification, gives nothing. */
static const misreading backward_slice = {
    "goes backward to an end of INT_MAX, which ONNX Runtime takes for an empty result",
    "To go back to the start of the axis, make that end the least integer of its type."};
static const misreading empty_slice = {"goes backward along an empty axis, on which ONNX Runtime counts one element",
                                       "Leave that size free, or fix it to 1 or more."};

static const misreading *misreading_of_slice(const uk_conversion *self, const uk_node *node) {
  enum { ENDS = 2, AXES, STEPS };
  const uk_inference *inference = self->diagnosis->inference;
  if (node->domain || node->input_count <= STEPS || !uk_name_is(self->draft.model, node->op, "Slice")) return NULL;
  uk_type data = uk_proven_use(inference, node->first_input)->type;
  const uk_fact *ends = uk_proven_use(inference, node->first_input + ENDS);
  const uk_fact *axes = uk_proven_use(inference, node->first_input + AXES);
  const uk_fact *steps = uk_proven_use(inference, node->first_input + STEPS);
  for (uint32_t i = 0; ends->integers && steps->integers && i < UK_MIN(ends->count, steps->count); i++) {
    uk_size end = ends->integers[i], step = steps->integers[i];
    uk_size axis = axes->integers && i < axes->count ? axes->integers[i] : i;
    if (!uk_size_is_number(step) || step >= 0 || !data.has_rank || axis < -(int64_t)data.rank || axis >= data.rank)
      continue;
    uk_size size = data.dims[axis < 0 ? axis + data.rank : axis];
    if (size == 0) return &empty_slice;
    if (size > 0 && (end == INT32_MAX || end == INT64_MAX)) return &backward_slice;
  }
  return NULL;
}

static int64_t integer_at(const uk_model *model, uk_attributes attributes, const char *name, uint32_t i,
                          int64_t usual) {
  const uk_attribute *attribute = uk_find_attribute(model, attributes, name);
  return attribute && attribute->kind == UK_ATTRIBUTE_INT && attribute->integers && i < attribute->count
             ? attribute->integers[i]
             : usual;
}

/* The kernel drops a window that starts past the input, and before opset 22 the inference counts it. */
static const misreading dropped_window = {"drops its last window, which ONNX Runtime still counts in its shape",
                                          "Choose a size at which ceil_mode adds no window that starts past the input, "
                                          "or convert the model to opset 22 first."};
/* The kernel pads as if there were no dilation. */
static const misreading dilated_window = {
    "pads a dilated window automatically, and gives a smaller result than ONNX Runtime expects of it",
    "Give it explicit pads in place of auto_pad."};

static const misreading *misreading_of_pool(uk_arena *arena, const uk_conversion *self, uint32_t n) {
  enum { WITH_DROPPED_WINDOWS = 22, FIRST_SPATIAL_AXIS = 2 };
  uk_model *model = self->draft.model;
  const uk_node *node = &model->nodes.at[n];
  if (node->domain || node->input_count == 0 ||
      !uk_bytes_among(uk_name_bytes(model, node->op), "AveragePool LpPool MaxPool"))
    return NULL;
  uk_attributes attributes = uk_node_attributes(arena, model, n);
  bool counts_all = integer_at(model, attributes, "ceil_mode", 0, 0) == 1 &&
                    uk_opset_version(model, node->scope, 0) < WITH_DROPPED_WINDOWS;
  const uk_attribute *padding = uk_find_attribute(model, attributes, "auto_pad");
  bool is_same = padding && padding->kind == UK_ATTRIBUTE_STRING && padding->strings &&
                 uk_bytes_start(padding->strings[0], "SAME");
  uk_type data = uk_proven_use(self->diagnosis->inference, node->first_input)->type;
  uint32_t count = data.has_rank && data.rank > FIRST_SPATIAL_AXIS ? data.rank - FIRST_SPATIAL_AXIS : 0;
  for (uint32_t i = 0; i < count; i++) {
    uk_size size = data.dims[FIRST_SPATIAL_AXIS + i];
    if (!uk_size_is_number(size)) continue;
    double kernel = (double)integer_at(model, attributes, "kernel_shape", i, 1);
    double span = (kernel - 1) * (double)integer_at(model, attributes, "dilations", i, 1) + 1;
    if (is_same && span > kernel) return &dilated_window;
    double end = (double)size + (double)integer_at(model, attributes, "pads", i, 0);
    double padded = end + (double)integer_at(model, attributes, "pads", count + i, 0);
    double stride = (double)integer_at(model, attributes, "strides", i, 1);
    if (counts_all && stride > 0 && ceil((padded - span) / stride) * stride >= end) return &dropped_window;
  }
  return NULL;
}

static const misreading *misreading_of(uk_arena *arena, const uk_conversion *self, uint32_t n) {
  const misreading *of_slice = misreading_of_slice(self, &self->draft.model->nodes.at[n]);
  return of_slice ? of_slice : misreading_of_pool(arena, self, n);
}

/* The runtime holds the values of a subgraph to the shapes that it infers, once those are complete. */
uk_ids uk_onnx_list_harmless_misreadings(uk_arena *arena, const uk_conversion *self) {
  uk_ids nodes = {0};
  UK_EACH_RECORD(uk_scope, scope, self->draft.model->scopes) if (scope->kind == UK_SCOPE_SUBGRAPH) return nodes;
  for (uint32_t n = 0; n < self->draft.model->nodes.count; n++)
    if (misreading_of(arena, self, n)) UK_PUSH(arena, nodes, n);
  return nodes;
}

void uk_onnx_refuse_misread_node(uk_arena *arena, uk_conversion *self, uk_ids before) {
  const uk_model *model = self->draft.model;
  for (uint32_t n = 0, old = 0; n < model->nodes.count; n++) {
    bool was_so = old < before.count && before.at[old] == n;
    old += was_so;
    const misreading *how = was_so ? NULL : misreading_of(arena, self, n);
    if (!how) continue;
    uk_finding *finding =
        uk_conversion_refuse(self, model->nodes.at[n].scope,
                             uk_format(self->diagnosis->arena, "%s %s once the size is fixed",
                                       uk_show_node_and_op(self->diagnosis->arena, model, n), how->words));
    if (!finding) return;
    uk_add_site(self->diagnosis, finding, n, "");
    finding->help = how->help;
    return;
  }
}
