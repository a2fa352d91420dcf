#include "formats/tensorflow/rules/rules.h"
#include "formats/tfjs/tfjs.h"
#include "formats/tfjs/values/values.h"

const uk_container uk_tfjs_model = {&uk_tfjs, "tfjs", &uk__tf__meta_graph_def__descriptor, false};
const uk_container uk_tfjs_initialized_model = {&uk_tfjs, "tfjs", &uk__tf__saved_model__descriptor, true};

#define ANY_ORDER "TensorFlow.js loads nodes in any order."
#define LAST_COUNTS "TensorFlow.js takes the last node of that name, and says nothing."

static const uk_check_ops check = {
    UK_TF_CHECK_HOOKS,
    .cycle_note = "TensorFlow.js loads this, and fails when it is run.",
    .undefined_note = "TensorFlow.js fails to load this: \"Cannot read properties of undefined\".",
    .duplicate_note = LAST_COUNTS,
    .duplicate_constant_note = LAST_COUNTS,
    .order_notes = {[UK_SCOPE_MAIN] = ANY_ORDER, [UK_SCOPE_FUNCTION] = ANY_ORDER},
    .too_large_help = "Keep the weights in shards.",
    .targets = {UNKNOT_TARGET_TFJS},
    .other_target_notice = "%s does not load a TensorFlow.js model, so the target was passed over.",
};

const uk_format_ops uk_tfjs = {
    .title = "TensorFlow.js",
    .based_on = &uk_tensorflow,
    .read_only_help = "Repair or cut the TensorFlow model that it was converted from, and convert that again.",
    .recognize = uk_tfjs_recognize,
    .read = uk_tfjs_read,
    .node_schema = &uk__tf__node_def__descriptor,
    .function_schema = &uk__tf__function_def__descriptor,
    .graph_holder_schema = &uk__tf__meta_graph_def__descriptor,
    .node_attributes = uk_tf_node_attributes,
    .function_attributes = uk_tf_function_attributes,
    .declared_type = uk_tf_declared_type,
    .constant = uk_tfjs_constant,
    .content = uk_tfjs_content,
    .check = &check,
    .infer = &uk_tf_infer,
    .values = &uk_tfjs_values,
    .info = &uk_tfjs_info,
    .compare = &uk_tf_compare,
    .files = &uk_tfjs_files,
    .explain = &uk_tfjs_explain,
};
