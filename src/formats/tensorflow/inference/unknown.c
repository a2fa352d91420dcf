/* An operator that the release does not register, and where it comes from. */
#include "formats/tensorflow/inference/inference.h"

enum { MOST_GUESSES = 100 };

/* Libraries, by how the names of their operators begin. */
static const struct uk_tf_library {
  const char *prefixes, *name, *help;
} libraries[] = {
    {"TFText> Sentencepiece Wordpiece FastWordpiece FastBertNormalize NormalizeUTF8 CaseFoldUTF8 RegexSplitWithOffsets "
     "WhitespaceTokenize UnicodeScriptTokenize SplitMergeTokenize TokenizerFromLogits SentenceFragments "
     "FindSourceOffsets ConstrainedSequence CoerceToStructurallyValidUTF8 MaxSpanningTree RougeL",
     "tensorflow_text",
     "Install tensorflow-text at TensorFlow's version, and import tensorflow_text before loading the model."},
    {"Addons>", "TensorFlow Addons",
     "Import tensorflow_addons and call its register_all() before loading the model. Addons ended with TensorFlow "
     "2.15."},
    {"TRTEngineOp CreateTRTResourceHandle InitializeTRTResource SerializeTRTResource GetCalibrationDataOp", "TF-TRT",
     "Load the model in a GPU build of TensorFlow that has TensorRT, or use the model as it was before the "
     "conversion."},
    {"IO>", "TensorFlow I/O", "Import tensorflow_io before loading the model."},
    {"SimpleML", "TensorFlow Decision Forests", "Import tensorflow_decision_forests before loading the model."},
    {"TFRA>", "TensorFlow Recommenders Addons", "Import tensorflow_recommenders_addons before loading the model."},
    {"Scann>", "ScaNN", "Import scann before loading the model."},
    {"Horovod", "Horovod",
     "Import horovod.tensorflow before loading the model, or export it without its training nodes."},
    {"TFLite_ TfLite", "TensorFlow Lite's converter",
     "This graph is meant only as that converter's input. Export another for TensorFlow itself."},
};

static const struct uk_tf_library contrib = {.name = "tf.contrib"};

const struct uk_tf_library *uk_tf_library_of(uk_bytes op) {
  if (uk_tf_is_contrib_operator(op)) return &contrib;
  for (size_t i = 0; i < UK_COUNT(libraries); i++) {
    for (const char *prefix = libraries[i].prefixes; *prefix; prefix += *prefix == ' ') {
      size_t length = strcspn(prefix, " ");
      if (op.length >= length && memcmp(op.at, prefix, length) == 0) return &libraries[i];
      prefix += length;
    }
  }
  return NULL;
}

/* Returns whether another release has the operator. */
static bool report_other_release(uk_context *context, const uk_tf_known *known) {
  uk_tf_state *state = context->state;
  const char *own = uk_tf_release_name(state->release);
  if (known->library == &contrib && state->release < UK_TF_NEWEST) return false;
  for (uk_tf_release newer = state->release + 1; newer < UK_TF_RELEASE_COUNT; newer++) {
    if (!uk_tf_known_operator(state, context->index, newer)->definition) continue;
    bool is_uncertain = state->is_between && newer == state->release + 1;
    uk_finding *finding = uk_fault(context, UK_CODE_OP_TOO_NEW, is_uncertain ? UK_BY_NOBODY : UK_BY_RUNTIME,
                                   "uses an operator that TensorFlow %s does not have yet", own);
    uk_fault_note(context, finding, "It was added after %s, and %s has it.", uk_tf_release_name(newer - 1),
                  uk_tf_release_name(newer));
    uk_fault_help(context, finding,
                  "Upgrade TensorFlow where the model is loaded, or export the model from that older version.");
    return true;
  }
  for (uk_tf_release older = state->release; older-- > 0;) {
    if (!uk_tf_known_operator(state, context->index, older)->definition) continue;
    uk_finding *finding = uk_fault(context, UK_CODE_OP_DEPRECATED, UK_BY_RUNTIME,
                                   "uses an operator that TensorFlow %s no longer has", own);
    uk_fault_note(context, finding, "It was removed after %s. Some such operators moved to a library of their own.",
                  uk_tf_release_name(older));
    uk_fault_help(context, finding, "Load the model in TensorFlow %s, or build it again without the operator.",
                  uk_tf_release_name(older));
    return true;
  }
  return false;
}

/* The registry takes only names in CamelCase, and a function's would be in the library. */
static bool could_be_registered(uk_bytes op) { return op.length > 0 && op.at[0] >= 'A' && op.at[0] <= 'Z'; }

static void report_unregistered(uk_context *context, uk_bytes op, const struct uk_tf_library *library) {
  uk_tf_state *state = context->state;
  bool is_contrib = library == &contrib, has_contrib = state->release < UK_TF_NEWEST;
  const char *supplier = library ? library->name : NULL;
  unsigned refusal = !could_be_registered(op) ? UK_BY_BOTH : is_contrib && has_contrib ? UK_BY_NOBODY : UK_BY_RUNTIME;
  uk_finding *finding =
      supplier ? uk_fault(context, UK_CODE_UNKNOWN_OP, refusal,
                          "uses an operator of %s, which TensorFlow does not register by itself", supplier)
               : uk_fault(context, UK_CODE_UNKNOWN_OP, refusal, "uses an operator that TensorFlow %s does not register",
                          uk_tf_release_name(state->release));
  if (!finding) return;
  finding->value = context->node->op;
  const char *meant =
      !supplier && state->guesses++ < MOST_GUESSES ? uk_tf_nearest_operator(context->scratch, op) : NULL;
  if (is_contrib)
    finding->help = has_contrib ? "Import the module of tf.contrib that has it before loading the model: its operators "
                                  "are registered only then."
                                : "TensorFlow 2 has no tf.contrib. Load the model in TensorFlow 1, or build it again "
                                  "with TensorFlow Addons or a core operator.";
  else if (supplier)
    finding->help = library->help;
  else if (meant)
    uk_fault_help(context, finding,
                  "Did you mean %s? If it is a custom operator, load its library with tf.load_op_library first.",
                  meant);
  else
    finding->help = "Load its library with tf.load_op_library before the model. If it is a function's name, "
                    "graph_def.library was left behind.";
}

void uk_tf_report_unknown_operator(uk_context *context, const uk_tf_known *known) {
  const uk_tf_details *details = uk_tf_details_of(context->model);
  uk_bytes op = uk_name_bytes(context->model, context->node->op);
  /* Which internal operators there are depends on the build. A missing traced function is a fault of the structure. */
  if (!details->is_lenient && !uk_bytes_start(op, "_") && !report_other_release(context, known))
    report_unregistered(context, op, known->library);
  uk_mark_unknown_operator(context);
}
