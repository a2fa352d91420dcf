#include "formats/tensorflow/rules/rules.h"
#include "formats/tensorflow/values/values.h"

const uk_container uk_tf_graph_def = {&uk_tensorflow, "graphdef", &uk__tf__graph_def__descriptor, false};
const uk_container uk_tf_meta_graph = {&uk_tensorflow, "metagraph", &uk__tf__meta_graph_def__descriptor, false};
const uk_container uk_tf_saved_model = {&uk_tensorflow, "savedmodel", &uk__tf__saved_model__descriptor, true};

const uk_format_ops uk_tensorflow = {
    .title = "TensorFlow",
    .read = uk_tf_read,
    .node_schema = &uk__tf__node_def__descriptor,
    .function_schema = &uk__tf__function_def__descriptor,
    .graph_holder_schema = &uk__tf__meta_graph_def__descriptor,
    .node_attributes = uk_tf_node_attributes,
    .function_attributes = uk_tf_function_attributes,
    .declared_type = uk_tf_declared_type,
    .constant = uk_tf_constant,
    .content = uk_tf_content,
    .check = &uk_tf_check,
    .infer = &uk_tf_infer,
    .values = &uk_tf_values,
    .repair = &uk_tf_repair,
    .info = &uk_tf_info,
    .compare = &uk_tf_compare,
    .files = &uk_tf_files,
    .explain = &uk_tf_explain,
    .extract = &uk_tf_extract,
};
