/* Restrictions in the operator table of TensorRT 10.15's parser (onnx-tensorrt, docs/operators.md) that a file decides.
 */
#include "formats/onnx/rules/rules.h"
#include "infer/infer.h"

enum { MAX_TOP_K = 3840 };

typedef struct subject {
  uk_search *search;
  const uk_node *node;
  uk_attributes attributes;
} subject;

static const uk_attribute *attribute_of(const subject *self, const char *name, uk_attribute_kind kind) {
  const uk_attribute *found = uk_find_attribute(self->search->model, self->attributes, name);
  return found && found->kind == kind && found->integers ? found : NULL;
}

static const uk_fact *input_of(const subject *self, uint32_t input) {
  uk_ref definition = input < self->node->input_count
                          ? self->search->model->uses.at[self->node->first_input + input].definition
                          : UK_NONE;
  return uk_fact_of(self->search->diagnosis->inference, definition);
}

static bool has_other_than(const subject *self, const char *name, int64_t plain) {
  const uk_attribute *list = attribute_of(self, name, UK_ATTRIBUTE_INT);
  for (uint32_t i = 0; list && i < list->count; i++)
    if (list->integers[i] != plain) return true;
  return false;
}

static bool is_not_zero(const subject *self, const char *attribute) { return has_other_than(self, attribute, 0); }
static bool is_not_one(const subject *self, const char *attribute) { return has_other_than(self, attribute, 1); }

/* `choices` are the attribute's name, and then the values that are taken. */
static bool is_not_among(const subject *self, const char *choices) {
  const char *name = uk_bytes_copy(self->search->scratch, uk_take_part(&choices, ' ')).at;
  const uk_attribute *text = attribute_of(self, name, UK_ATTRIBUTE_STRING);
  return text && text->count == 1 && !uk_bytes_among(text->strings[0], choices);
}

static bool takes_too_many(const subject *self, const char *attribute) {
  const uk_attribute *stated = attribute_of(self, attribute, UK_ATTRIBUTE_INT);
  const uk_fact *k = input_of(self, 1);
  return stated ? stated->integers[0] > MAX_TOP_K : k->integers && k->count == 1 && k->integers[0] > MAX_TOP_K;
}

static bool is_asymmetric(const subject *self, const char *unused) {
  (void)unused;
  const uk_fact *zero_point = input_of(self, 2);
  for (uint32_t i = 0; zero_point->integers && i < zero_point->count; i++)
    if (uk_size_is_number(zero_point->integers[i]) && zero_point->integers[i] != 0) return true;
  return false;
}

static bool is_no_image(const subject *self, const char *unused) {
  (void)unused;
  return input_of(self, 0)->type.has_rank && input_of(self, 0)->type.rank != 4;
}

static bool has_second_output(const subject *self, const char *unused) {
  (void)unused;
  return self->node->output_count > 1 && self->search->model->outputs.at[self->node->first_output + 1].name;
}

static const char replace_it[] =
    "Export the model with other operators, supply a plugin, or run this part outside TensorRT.";
static const char quantize_again[] =
    "Quantize the float model again, symmetrically, to int8, and with QuantizeLinear and DequantizeLinear nodes.";

static const struct limit {
  const char *ops;
  bool (*is_met)(const subject *self, const char *argument); /* NULL if it has no such operator */
  const char *argument;
  const char *what, *help;
} limits[] = {
    {"TopK", takes_too_many, "k", "has a K above 3,840",
     "Export the model with a smaller K. In a detector, that is the number of boxes that are kept before suppression."},
    {"TopK", is_not_one, "sorted", "has sorted = 0", "Set sorted to 1. A sorted result is a valid unsorted one."},
    {"DequantizeLinear QuantizeLinear", is_asymmetric, NULL, "has a zero point other than 0", quantize_again},
    {"ConvInteger DynamicQuantizeLinear MatMulInteger QLinearConv QLinearMatMul", NULL, NULL, "is an integer operator",
     quantize_again},
    {"AveragePool LpPool MaxPool", is_not_one, "dilations", "has dilations", replace_it},
    {"MaxPool", has_second_output, NULL, "has the output Indices",
     "If nothing reads it, remove it. In PyTorch, leave return_indices off."},
    {"GridSample", is_no_image, NULL, "has an input of another rank than 4", replace_it},
    {"LSTM", is_not_zero, "layout", "has layout = 1", "Use layout 0, with a Transpose before and after the node."},
    {"LSTM", is_not_zero, "input_forget", "has input_forget = 1", replace_it},
    {"Resize", is_not_zero, "antialias", "has antialias",
     "Export the model with antialias=False, or resize outside it."},
    {"Resize", is_not_among, "keep_aspect_ratio_policy stretch", "keeps the aspect ratio",
     "Compute the sizes in the graph, and remove keep_aspect_ratio_policy."},
    {"Resize", is_not_among,
     "coordinate_transformation_mode half_pixel pytorch_half_pixel tf_half_pixel_for_nn asymmetric align_corners",
     "has this coordinate_transformation_mode", replace_it},
    {"ScatterND", is_not_among, "reduction none", "has a reduction",
     "ScatterElements takes one, so export the update as a scatter along one axis."},
    {"AffineGrid Bernoulli BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor CenterCropPad Col2Im Compress DFT Det "
     "ImageDecoder MaxRoiPool MaxUnpool MelWeightMatrix Multinomial NegativeLogLikelihoodLoss RegexFullMatch "
     "SoftmaxCrossEntropyLoss StringConcat StringNormalizer StringSplit TfIdfVectorizer Unique",
     NULL, NULL, "is an operator", replace_it},
};

/* By the name of an operator: the limits that it has, as bits. */
static uk_name_marks mark_operators(uk_search *self) {
  _Static_assert(UK_COUNT(limits) <= 32, "a mark has a bit for each limit");
  uk_name_marks marks = {.arena = self->scratch};
  for (uint32_t i = 0; i < UK_COUNT(limits); i++) {
    for (const char *rest = limits[i].ops; *rest;) {
      uk_name op = uk_names_find(&self->model->names, uk_take_part(&rest, ' '));
      if (op != UK_NONE) uk_name_mark(&marks, op, uk_name_marked(&marks, op) | 1U << i);
    }
  }
  return marks;
}

static void report(uk_search *self, const struct limit *limit, const uk_ids *nodes) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  uk_finding *finding =
      uk_add_finding(diagnosis, UK_CODE_TENSORRT_LIMIT, UNKNOT_WARNING, self->model->nodes.at[nodes->at[0]].scope);
  finding->count = nodes->count;
  finding->message = uk_format(
      arena, "%s %s%s TensorRT does not support%s", uk_hazard_node(self, nodes->at[0]), limit->what,
      limit->is_met ? ", which" : " that",
      nodes->count > 1 ? uk_format(arena, " (and %s)", uk_counted(arena, nodes->count - 1, "more node")) : "");
  finding->help = limit->help;
  uk_add_note(diagnosis, finding, "That is what TensorRT 10.15 documents. Another release may differ.");
  for (uint32_t i = 0; i < nodes->count; i++)
    uk_add_site(diagnosis, finding, nodes->at[i], i == 0 ? "" : "is not supported either");
}

void uk_search_limits(uk_search *self, const bool *is_reached) {
  uk_model *model = self->model;
  uk_name_marks marks = mark_operators(self);
  uk_arena *scratch = uk_arena_new(self->scratch->job);
  uk_ids found[UK_COUNT(limits)] = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    uint32_t mark = node->domain || !is_reached[node->scope] ? 0 : uk_name_marked(&marks, node->op);
    if (!mark || uk_callee(model, n) != UK_NONE) continue;
    subject it = {self, node, uk_node_attributes(scratch, model, n)};
    for (uint32_t i = 0; i < UK_COUNT(limits); i++)
      if (mark >> i & 1 && (!limits[i].is_met || limits[i].is_met(&it, limits[i].argument)))
        UK_PUSH(self->scratch, found[i], n);
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
  for (uint32_t i = 0; i < UK_COUNT(limits); i++)
    if (found[i].count > 0) report(self, &limits[i], &found[i]);
}

const uk_rule uk_rule_tensorrt_limit = {
    .name = "tensorrt-limit",
    .summary = "A node is past a limit that TensorRT documents.",
    .meaning = "TensorRT 10.15 lists the operator as unsupported, or restricts it in a way that the file decides: a "
               "TopK's K above 3,840, a zero point other than 0, a dilated pool, an antialiased Resize. unknot does "
               "not run TensorRT, and releases differ, so this is a warning.",
    .example = "best, index = TopK(scores, k)    # k = 5000",
    .cure = "Export the model within the limit, supply a plugin, or run that part outside TensorRT.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};
