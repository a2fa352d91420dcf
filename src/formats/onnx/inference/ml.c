/* Classical machine learning: ai.onnx.ml. An input is [samples, features], or one sample's features. */
#include "formats/onnx/inference/rules.h"

/* The values in a list attribute of any kind. */
static uk_size count_of(uk_context *ctx, const char *name) {
  const uk_attribute *attribute = uk_attribute_named(ctx, name);
  return attribute ? attribute->count : 0;
}

static uk_size samples(uk_context *ctx, uint32_t input) {
  uk_type x = input_shape(ctx, input);
  return has_rank(x, 1) ? 1 : dim(x, 0);
}

static uk_size class_count(uk_context *ctx) {
  return count_of(ctx, "classlabels_strings") + count_of(ctx, "classlabels_ints") + count_of(ctx, "classlabels_int64s");
}

static uk_element label_element(uk_context *ctx) {
  return count_of(ctx, "classlabels_strings") > 0 ? UK_STRING : UK_INT64;
}

static void classify(uk_context *ctx, uk_size scores) {
  uk_set_element(ctx, 0, label_element(ctx));
  uk_set_shape(ctx, 0, DIMS(samples(ctx, 0)));
  uk_set_shape(ctx, 1, DIMS(samples(ctx, 0), scores));
}

static void need_features(uk_context *ctx, uk_size rows) {
  uk_type x = input_shape(ctx, 0);
  uk_size features = quotient(ctx, count_of(ctx, "coefficients"), rows);
  if (has_rank(x, 2) && features > 0 && !uk_expect_at_most(ctx, dim(x, 1), features))
    SHAPE_FAULT(ctx, "has coefficients for %s features, and gets %s", uk_size_text(ctx, features),
                uk_shape_text(ctx, x));
}

/* One row of coefficients scores both of two classes. */
static void linear_classifier(uk_context *ctx) {
  uk_size rows = count_of(ctx, "intercepts");
  need_features(ctx, rows);
  classify(ctx, rows == 1 && class_count(ctx) == 2 ? 2 : rows > 0 ? rows : ANY);
}

/* Without probabilities, support vectors give a score for each pair of classes. */
static void svm_classifier(uk_context *ctx) {
  uk_size classes = class_count(ctx);
  bool is_pairwise = classes > 2 && count_of(ctx, "prob_a") == 0 && count_of(ctx, "vectors_per_class") > 0;
  classify(ctx, classes < 2 ? ANY : is_pairwise ? quotient(ctx, times(ctx, classes, classes - 1), 2) : classes);
}

static void tree_classifier(uk_context *ctx) { classify(ctx, class_count(ctx)); }

static void linear_regressor(uk_context *ctx) {
  uk_size targets = uk_positive_attribute(ctx, "targets", 1);
  need_features(ctx, targets);
  uk_set_shape(ctx, 0, DIMS(samples(ctx, 0), targets));
}

static void svm_regressor(uk_context *ctx) { uk_set_shape(ctx, 0, DIMS(samples(ctx, 0), 1)); }
static void tree_regressor(uk_context *ctx) {
  uk_set_shape(ctx, 0, DIMS(samples(ctx, 0), size_attribute(ctx, "n_targets", ANY)));
}

/* Of a vector, ONNX Runtime makes a row and the specification a vector. */
static void extract_features(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  if (x.rank > 1) uk_set_shape(ctx, 0, uk_with_dim(ctx, x, -1, volume(ctx, input_shape(ctx, 1))));
}

static void cast_map(uk_context *ctx) {
  uk_set_element(ctx, 0,
                 attribute_is(ctx, "cast_to", "TO_STRING")  ? UK_STRING
                 : attribute_is(ctx, "cast_to", "TO_INT64") ? UK_INT64
                                                            : UK_FLOAT32);
  uk_set_shape(ctx, 0,
               DIMS(1, attribute_is(ctx, "map_form", "SPARSE") ? size_attribute(ctx, "max_map", 1)
                                                               : uk_size_fresh(ctx->sizes, ANY)));
}

static void map_categories(uk_context *ctx) {
  uk_element from = input_element(ctx, 0);
  uk_set_element(ctx, 0, from == UK_STRING ? UK_INT64 : from == UK_INT64 ? UK_STRING : UK_NO_ELEMENT);
  uk_same_shape(ctx);
}

static void encode_labels(uk_context *ctx) {
  const uk_attribute *values = uk_attribute_named(ctx, "values_tensor");
  if (ctx->opset < 2) map_categories(ctx);
  if (values && values->kind == UK_ATTRIBUTE_TENSOR && values->tensors)
    uk_set_element(ctx, 0, values->tensors->type.element);
  if (count_of(ctx, "values_strings") > 0) uk_set_element(ctx, 0, UK_STRING);
  if (count_of(ctx, "values_int64s") > 0) uk_set_element(ctx, 0, UK_INT64);
  if (count_of(ctx, "values_floats") > 0) uk_set_element(ctx, 0, UK_FLOAT32);
  uk_same_shape(ctx);
}

static void vectorize_map(uk_context *ctx) {
  uk_type map = uk_input(ctx, 0)->type;
  uk_set_element(ctx, 0, map.kind == UK_MAP && uk_type_is_tensor(*map.item) ? map.item->element : UK_NO_ELEMENT);
  uk_set_shape(ctx, 0, DIMS(1, count_of(ctx, "string_vocabulary") + count_of(ctx, "int64_vocabulary")));
}

static void join_features(uk_context *ctx) {
  uk_int_list widths = uk_attribute_list(ctx, "inputdimensions");
  uk_need_count(ctx, widths, ctx->input_count, "one for each input");
  uk_set_shape(ctx, 0, DIMS(samples(ctx, 0), uk_list_sum(ctx, widths)));
}

static void one_hot_encode(uk_context *ctx) {
  uk_set_shape(
      ctx, 0,
      uk_concat_dims(ctx, input_shape(ctx, 0), DIMS(count_of(ctx, "cats_strings") + count_of(ctx, "cats_int64s"))));
}

static void scale(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size count = count_of(ctx, "scale");
  if (count > 1 && !uk_expect_equal(ctx, dim(x, has_rank(x, 1) ? 0 : 1), count))
    SHAPE_FAULT(ctx, "has scales for %s features, and gets %s", uk_size_text(ctx, count), uk_shape_text(ctx, x));
  uk_set_shape(ctx, 0, x);
}

static void zip_map(uk_context *ctx) {
  uk_type x = uk_need_rank(ctx, 0, "scores", 1, 2), *types = UK_NEW(ctx->scratch, uk_type, 2);
  if (!has_failed(ctx) && !uk_expect_equal(ctx, dim(x, -1), class_count(ctx)))
    SHAPE_FAULT(ctx, "has %s, and gets scores of shape %s",
                uk_counted(ctx->scratch, (uint64_t)class_count(ctx), "label"), uk_shape_text(ctx, x));
  types[0] = (uk_type){.kind = UK_MAP, .element = (uint8_t)label_element(ctx), .item = &types[1]};
  types[1] = (uk_type){.kind = UK_TENSOR, .element = UK_FLOAT32};
  uk_output_fact(ctx, 0)->type = (uk_type){.kind = UK_SEQUENCE, .item = types};
}

const uk_onnx_entry uk_onnx_ml_shapes[] = {
    {ONNX_ML, "ArrayFeatureExtractor", extract_features},
    {ONNX_ML, "Binarizer Imputer Normalizer", uk_same_shape},
    {ONNX_ML, "CastMap", cast_map},
    {ONNX_ML, "CategoryMapper", map_categories},
    {ONNX_ML, "DictVectorizer", vectorize_map},
    {ONNX_ML, "FeatureVectorizer", join_features},
    {ONNX_ML, "LabelEncoder", encode_labels},
    {ONNX_ML, "LinearClassifier", linear_classifier},
    {ONNX_ML, "LinearRegressor", linear_regressor},
    {ONNX_ML, "OneHotEncoder", one_hot_encode},
    {ONNX_ML, "Scaler", scale},
    {ONNX_ML, "SVMClassifier", svm_classifier},
    {ONNX_ML, "SVMRegressor", svm_regressor},
    {ONNX_ML, "TreeEnsemble TreeEnsembleRegressor", tree_regressor},
    {ONNX_ML, "TreeEnsembleClassifier", tree_classifier},
    {ONNX_ML, "ZipMap", zip_map},
    {0},
};
