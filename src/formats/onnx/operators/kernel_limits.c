/* Valid attributes that ONNX Runtime's CPU kernels refuse, most of them while the model loads. */
#include "formats/onnx/operators/checks.h"

/* `since` is the version from which the kernel takes it, or 0. */
static void report_unsupported(uk_context *context, const uk_onnx_operator *op, uint32_t since, const char *what,
                               const char *help) {
  uk_onnx_state *state = context->state;
  uint32_t able = since ? ~(uk_onnx_runtime_bit(uk_onnx_find_release(UK_ONNX_RUNTIME, since)) - 1) : 0;
  if (context->reach <= UK_MAY_RUN) state->runtimes &= able;
  if (able & uk_onnx_runtime_bit(state->releases[UK_ONNX_RUNTIME])) return;
  uk_onnx_fault fault = {.kind = UK_ONNX_KERNEL_LIMIT, .signature = op->signature};
  unsigned refusal = (context->reach == UK_NEVER_RUNS ? UK_BY_NOBODY : op->judges & UK_BY_RUNTIME) | UK_HARMLESS;
  uk_fault_help(
      context,
      uk_onnx_report(context, fault, refusal,
                     uk_format(context->scratch, "has %s, which ONNX Runtime's CPU kernel does not take", what)),
      "%s", help);
}

static bool has_pad_past_kernel(const uk_context *context) {
  const uk_attribute *pads = uk_onnx_given(context, "pads"), *kernel = uk_onnx_given(context, "kernel_shape");
  for (uint32_t i = 0; pads && kernel && pads->count == 2 * kernel->count && i < pads->count; i++)
    if (kernel->integers[i % kernel->count] > 0 && pads->integers[i] >= kernel->integers[i % kernel->count])
      return true;
  return false;
}

static bool has_dilation(const uk_context *context) {
  const uk_attribute *dilations = uk_onnx_given(context, "dilations");
  for (uint32_t i = 0; dilations && i < dilations->count; i++)
    if (dilations->integers[i] > 1) return true;
  return false;
}

void uk_onnx_check_kernel_limits(uk_context *context, const uk_onnx_operator *op) {
  uk_bytes name = uk_bytes_of(op->signature->schema->name);
  uk_bytes auto_pad = uk_string_attribute(context, "auto_pad", "");
  if (uk_bytes_among(name, UK_ONNX_RECURRENT)) {
    if (uk_int_attribute(context, "layout", 0) != 0)
      report_unsupported(context, op, 0, "layout = 1", "Use layout 0, with a Transpose before and after the node.");
    if (!uk_attribute_named(context, "hidden_size"))
      report_unsupported(context, op, 0, "no hidden_size", "Set hidden_size to the last dimension of R.");
  } else if (uk_bytes_among(name, UK_ONNX_CONVOLUTIONS)) {
    if (auto_pad.length > 0 && !uk_bytes_are(auto_pad, "NOTSET") && uk_onnx_given(context, "pads"))
      report_unsupported(context, op, 0, "both auto_pad and pads", "Remove one of the two.");
    if (uk_bytes_start(auto_pad, "SAME") && !uk_bytes_are(name, "ConvTranspose") && has_dilation(context))
      report_unsupported(
          context, op, 0, "both auto_pad SAME and dilations",
          "State the pads instead. In PyTorch, give the layer a number for its padding in place of \"same\".");
  } else if (uk_bytes_among(name, UK_ONNX_POOLS)) {
    if (has_pad_past_kernel(context))
      report_unsupported(context, op, 0, "a pad as large as its kernel", "Pad the input with a Pad node instead.");
  } else if (uk_bytes_are(name, "DFT")) {
    if (uk_int_attribute(context, "inverse", 0) && uk_int_attribute(context, "onesided", 0))
      report_unsupported(context, op, UK_VERSION_NUMBER(1, 26), "both inverse and onesided",
                         "Use ONNX Runtime 1.26, or complete the spectrum and use a plain inverse DFT.");
  } else if (uk_bytes_are(name, "LRN")) {
    if (uk_int_attribute(context, "size", 1) % 2 == 0)
      report_unsupported(context, op, 0, "an even size", "Use an odd size.");
  } else if (uk_bytes_are(name, "Resize")) {
    uk_bytes mode = uk_string_attribute(context, "mode", "nearest");
    bool antialiases = uk_int_attribute(context, "antialias", 0) != 0;
    if (antialiases && uk_bytes_are(mode, "nearest"))
      report_unsupported(context, op, 0, "antialias with the mode nearest",
                         "Remove antialias, which has no effect in this mode.");
    if (uk_int_attribute(context, "exclude_outside", 0) != 0 && !uk_bytes_are(mode, "cubic") && !antialiases)
      report_unsupported(context, op, 0, "exclude_outside without the mode cubic", "Remove exclude_outside.");
  }
}
