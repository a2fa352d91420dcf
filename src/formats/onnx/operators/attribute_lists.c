/* Attributes that an operator's definition calls optional, though the node is made of them: the tables and trees of
 * classical machine learning. */
#include "formats/onnx/operators/checks.h"

enum { REFUSED = UK_BY_RUNTIME | UK_AT_RUN }; /* the node has no meaning */

/* In both tables, bars join attributes that hold the same thing in different types. */
static const struct {
  const char *name, *attributes;
  uint8_t first_opset, refusal;
} needs[] = {
    {"CategoryMapper", "cats_int64s cats_strings", 0, REFUSED},
    {"DictVectorizer", "string_vocabulary|int64_vocabulary", 0, REFUSED},
    {"FeatureVectorizer", "inputdimensions", 0, REFUSED},
    {"Imputer", "imputed_value_floats|imputed_value_int64s", 0, REFUSED},
    {"LabelEncoder",
     "keys_strings|keys_int64s|keys_floats|keys_tensor values_strings|values_int64s|values_floats|values_tensor", 2,
     REFUSED},
    {"LinearClassifier", "coefficients", 0, REFUSED},
    {"LinearClassifier", "intercepts", 0, UK_BY_RUNTIME},
    {"LinearRegressor", "coefficients", 0, REFUSED},
    {"OneHotEncoder", "cats_int64s|cats_strings", 0, REFUSED},
    {"RegexFullMatch", "pattern", 0, REFUSED},
    {"SVMClassifier", "coefficients rho classlabels_ints|classlabels_strings", 0, REFUSED},
    {"SVMClassifier", "kernel_params", 0, UK_BY_RUNTIME},
    {"SVMRegressor", "coefficients rho", 0, REFUSED},
    {"SVMRegressor", "kernel_params", 0, UK_BY_RUNTIME},
    {"Scaler", "scale offset", 0, UK_BY_RUNTIME},
    {"TfIdfVectorizer", "pool_int64s|pool_strings", 0, REFUSED},
    {"TreeEnsembleRegressor", "n_targets", 0, UK_BY_RUNTIME},
};

#define TREE_NODES                                                                                                     \
  "nodes_treeids nodes_nodeids nodes_featureids nodes_modes nodes_values|nodes_values_as_tensor nodes_truenodeids "    \
  "nodes_falsenodeids"

/* The columns of one table, which have one length. */
static const struct {
  const char *name, *attributes;
  uint8_t refusal;
} tables[] = {
    {"CategoryMapper", "cats_int64s cats_strings", REFUSED},
    {"LabelEncoder",
     "keys_strings|keys_int64s|keys_floats|keys_tensor values_strings|values_int64s|values_floats|values_tensor",
     REFUSED},
    {"SVMClassifier", "prob_a prob_b", REFUSED},
    {"Scaler", "scale offset", REFUSED},
    {"TreeEnsemble",
     "nodes_featureids nodes_modes nodes_splits nodes_trueleafs nodes_truenodeids nodes_falseleafs nodes_falsenodeids",
     REFUSED},
    {"TreeEnsemble", "leaf_targetids leaf_weights", REFUSED},
    /* ONNX Runtime 1.24 does not compare a classifier's, and reads past the end of a short one. */
    {"TreeEnsembleClassifier", TREE_NODES, UK_BY_NOBODY | UK_HARMLESS},
    {"TreeEnsembleClassifier", "class_treeids class_nodeids class_ids class_weights|class_weights_as_tensor",
     UK_BY_NOBODY | UK_HARMLESS},
    {"TreeEnsembleRegressor", TREE_NODES, REFUSED},
    {"TreeEnsembleRegressor", "target_treeids target_nodeids target_ids target_weights|target_weights_as_tensor",
     REFUSED},
};

bool uk_onnx_has_attribute_lists(uk_bytes name) {
  bool has_lists = false;
  for (size_t i = 0; i < UK_COUNT(needs); i++) has_lists |= uk_bytes_are(name, needs[i].name);
  for (size_t i = 0; i < UK_COUNT(tables); i++) has_lists |= uk_bytes_are(name, tables[i].name);
  return has_lists;
}

typedef struct column {
  uk_bytes name;
  const uk_attribute *attribute; /* NULL if the node has it in no type */
  uint64_t length;
} column;

/* The longest of the alternatives, since an empty list stands for none. */
static column find_column(const uk_context *context, uk_bytes alternatives) {
  column found = {0};
  while (alternatives.length > 0) {
    uk_bytes name = uk_onnx_take_until(&alternatives, '|');
    const uk_attribute *attribute = uk_attribute_named(context, uk_bytes_copy(context->scratch, name).at);
    if (!found.name.at) found.name = name;
    if (!attribute) continue;
    bool is_tensor = attribute->kind == UK_ATTRIBUTE_TENSOR && attribute->tensors;
    uint64_t length = is_tensor ? uk_element_count(attribute->tensors->type) : attribute->count;
    if (!found.attribute || length > found.length) found = (column){name, attribute, length};
  }
  return found;
}

static void report_missing(uk_context *context, const uk_onnx_operator *op, uk_bytes alternatives, unsigned refusal) {
  uk_fault_record fault = {.kind = UK_ONNX_MISSING_ATTRIBUTE, .index = UK_NONE, .signature = op->signature};
  uk_text names = {.arena = context->scratch};
  while (alternatives.length > 0) {
    uk_bytes name = uk_onnx_take_until(&alternatives, '|');
    if (uk_onnx_attribute_named(op->signature, name))
      uk_print(&names, "%s%.*s", names.count ? " or " : "", UK_BYTES(name));
  }
  uk_finding *finding = uk_onnx_report(context, fault, uk_onnx_if_judged(op, refusal),
                                       uk_format(context->scratch, "lacks its attribute %s", uk_text_string(&names)));
  uk_fault_help(context, finding, "Add it, or convert the model again. The definition calls it optional, but %s.",
                refusal == REFUSED ? "the node means nothing without it" : "ONNX Runtime needs it");
}

static void check_table(uk_context *context, const uk_onnx_operator *op, uk_bytes columns, unsigned refusal) {
  column first = find_column(context, uk_onnx_take_until(&columns, ' '));
  while (columns.length > 0) {
    column other = find_column(context, uk_onnx_take_until(&columns, ' '));
    if (other.length == first.length) continue;
    uk_finding *finding =
        uk_onnx_report_value(context, op, other.attribute, first.attribute && other.attribute ? refusal : REFUSED,
                             uk_format(context->scratch, "has %s in its attribute %.*s, and %s in %.*s",
                                       uk_counted(context->scratch, first.length, "value"), UK_BYTES(first.name),
                                       uk_number(context->scratch, other.length), UK_BYTES(other.name)));
    uk_fault_help(context, finding, "Their values go in pairs, so give them one length, or convert the model again.");
    return;
  }
}

/* A TreeEnsemble computes in the type of its input. */
static void check_tree_type(uk_context *context, const uk_onnx_operator *op, const char *name) {
  const uk_attribute *attribute = uk_attribute_named(context, name);
  uk_element input = uk_input(context, 0)->type.element;
  if (!attribute || !attribute->tensors || !uk_element_is_float(input) || attribute->tensors->type.element == input)
    return;
  uk_finding *finding =
      uk_onnx_report_value(context, op, attribute, UK_BY_BOTH,
                           uk_format(context->scratch, "holds %s in its attribute %s, and gets %s",
                                     uk_element_name(attribute->tensors->type.element), name, uk_element_name(input)));
  uk_fault_type_origin(context, finding, 0);
  uk_fault_help(context, finding, "Convert the attribute, or cast the input.");
}

void uk_onnx_check_attribute_lists(uk_context *context, const uk_onnx_operator *op) {
  uk_bytes name = uk_bytes_of(op->signature->schema->name);
  for (size_t i = 0; i < UK_COUNT(needs); i++) {
    if (!uk_bytes_are(name, needs[i].name) || op->opset < needs[i].first_opset) continue;
    for (uk_bytes rest = uk_bytes_of(needs[i].attributes); rest.length > 0 && !context->is_faulty;) {
      uk_bytes alternatives = uk_onnx_take_until(&rest, ' ');
      if (!find_column(context, alternatives).attribute) report_missing(context, op, alternatives, needs[i].refusal);
    }
  }
  for (size_t i = 0; i < UK_COUNT(tables) && !context->is_faulty; i++)
    if (uk_bytes_are(name, tables[i].name))
      check_table(context, op, uk_bytes_of(tables[i].attributes), tables[i].refusal);
  if (!uk_bytes_are(name, "TreeEnsemble")) return;
  if (!context->is_faulty) check_tree_type(context, op, "nodes_splits");
  if (!context->is_faulty) check_tree_type(context, op, "leaf_weights");
}
