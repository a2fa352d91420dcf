/* Nodes that TensorFlow cannot run on a CPU. They are warnings, since another device or build may run them.
 *
 * The table has a sorted line for each operator whose kernels leave something out:
 *
 *   NAME none
 *   NAME ATTRIBUTE:TYPES...     a bit for each DataType that some kernel takes, in hexadecimal */
#include "formats/tensorflow/inference/inference.h"

#include <stdlib.h>

static const char table[] =
#include "formats/tensorflow/operators/kernels.inc"
    ;

/* Their kernels are registered for any layout, and refuse this one when they are made or run. */
static const char channels_last_only[] =
    "AvgPool AvgPool3D Conv2D Conv2DBackpropInput Conv3D Conv3DBackpropInputV2 DepthToSpace DepthwiseConv2dNative "
    "DepthwiseConv2dNativeBackpropInput MaxPool MaxPool3D MaxPoolV2 SpaceToDepth";

uk_tf_kernels uk_tf_kernels_of(uk_bytes op) {
  uk_bytes lines = uk_tf_search_lines((uk_bytes){table, sizeof table - 1}, op);
  return (uk_tf_kernels){lines.length > 0 ? lines.at + op.length : "\n", uk_bytes_among(op, channels_last_only)};
}

static uk_finding *report(uk_context *context, const char *words) {
  return uk_fault(context, UK_CODE_NO_KERNEL, UK_BY_NOBODY | UK_HARMLESS, "%s", words);
}

static void check_layout(uk_context *context) {
  uk_bytes format = uk_string_attribute(context, "data_format", "");
  if (!uk_bytes_start(format, "NC")) return;
  uk_finding *finding =
      report(context, uk_format(context->scratch, "has the data_format %s, which its CPU kernel does not take",
                                uk_show(context->scratch, format)));
  uk_fault_note(context, finding,
                "It runs on a GPU. On a CPU it runs only where oneDNN is turned on, and replaces the node.");
  uk_fault_help(context, finding,
                "Export the model again with its channels last, or put a Transpose on each side of the node.");
}

static void check_type(uk_context *context, const char *name, uint64_t data_types) {
  const uk_attribute *given = uk_attribute_named(context, name);
  if (!given || given->kind != UK_ATTRIBUTE_TYPE || !given->types || !given->types->element) return;
  if (data_types >> uk_tf_data_type(given->types->element) & 1) return;
  uint64_t elements = 0;
  for (uint32_t number = 1; number < 64; number++)
    if (data_types >> number & 1 && uk_tf_type(number).element) elements |= (uint64_t)1 << uk_tf_type(number).element;
  uk_finding *finding = report(context, uk_format(context->scratch, "has no CPU kernel with %s for %s",
                                                  uk_element_name(given->types->element), name));
  uk_fault_help(context, finding, "On a CPU, %s may be %s. Put a Cast on each side of the node.", name,
                uk_tf_show_types(context->scratch, elements));
}

static void check_types(uk_context *context, const char *limits) {
  if (strncmp(limits, " none", strlen(" none")) == 0) {
    uk_fault_help(
        context, report(context, "has no CPU kernel"),
        "Run the model on the device that it was made for, or export it again on a machine that has only a CPU.");
    return;
  }
  while (*limits == ' ') {
    uk_bytes name = {limits + 1, strcspn(limits + 1, ":")};
    char *end = NULL;
    check_type(context, uk_show(context->scratch, name), strtoull(name.at + name.length + 1, &end, 16));
    limits = end;
  }
}

/* A function that only may run is often the GPU's version of a layer. XLA, which compiles functions, has its own
 * kernels. */
void uk_tf_check_kernels(uk_context *context, const uk_tf_known *known) {
  const uk_tf_state *state = context->state;
  if (context->diagnosis->settings.target != UNKNOT_TARGET_TENSORFLOW || state->is_lenient || context->is_faulty)
    return;
  bool is_main = context->model->scopes.at[context->node->scope].kind == UK_SCOPE_MAIN;
  if (is_main ? context->reach >= UK_NEVER_RUNS : context->reach != UK_ALWAYS_RUNS || state->uses_xla) return;
  if (known->kernels.is_channels_last) check_layout(context);
  if (state->release == UK_TF_NEWEST) check_types(context, known->kernels.limits);
}
