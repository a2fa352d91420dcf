#include "formats/onnx/opsets/recipe.h"

enum { MAX_RANK = 32 };

bool uk_give_up(uk_recipe *r, const char *reason) {
  if (!r->reason) r->reason = reason;
  return false;
}

bool uk_is_op(const uk_recipe *r, const char *operators) {
  return uk_bytes_among(uk_name_bytes(r->draft->survey->model, r->draft->op), operators);
}

bool uk_wants_output(const uk_recipe *r, uint32_t output) {
  return output < r->draft->output_count && !r->draft->outputs[output].is_omitted;
}

const uk_attribute *uk_setting(uk_recipe *r, const char *name, uk_attribute_kind kind) {
  const uk_attribute *given = uk_draft_attribute(r->draft, uk_bytes_of(name));
  if (!given || (given->kind == kind && given->integers)) return given;
  (void)uk_give_up(r, uk_format(r->arena, "has an attribute %s that is empty, very long, or set by a caller", name));
  return NULL;
}

int64_t uk_int_setting(uk_recipe *r, const char *name, int64_t fallback) {
  const uk_attribute *given = uk_setting(r, name, UK_ATTRIBUTE_INT);
  return given ? given->integers[0] : fallback;
}

double uk_float_setting(uk_recipe *r, const char *name, double fallback) {
  const uk_attribute *given = uk_setting(r, name, UK_ATTRIBUTE_FLOAT);
  return given ? given->floats[0] : (float)fallback;
}

uk_bytes uk_text_setting(uk_recipe *r, const char *name, const char *fallback) {
  const uk_attribute *given = uk_setting(r, name, UK_ATTRIBUTE_STRING);
  return given ? given->strings[0] : uk_bytes_of(fallback);
}

/* -1 if it is unknown. */
static int64_t rank_of(const uk_recipe *r, uk_term x) {
  uk_type type = uk_term_type(r, x);
  return type.kind == UK_TENSOR && type.has_rank && type.rank <= MAX_RANK ? (int64_t)type.rank : -1;
}

uint32_t uk_needed_rank(uk_recipe *r, uk_term x) {
  int64_t rank = rank_of(r, x);
  return rank < 0 ? uk_give_up(r, "can be written for it only where the rank of its input is known") : (uint32_t)rank;
}

uint32_t uk_needed_axis(uk_recipe *r, uk_term x, int64_t axis) {
  int64_t rank = uk_needed_rank(r, x);
  if (axis < -rank || axis >= rank) return uk_give_up(r, "has an axis that its input lacks");
  return (uint32_t)(axis < 0 ? axis + rank : axis);
}

int64_t uk_known_size(const uk_recipe *r, uk_term x, int64_t axis) {
  int64_t rank = rank_of(r, x);
  if (axis < -rank || axis >= rank) return -1;
  uk_size size = uk_term_type(r, x).dims[axis < 0 ? axis + rank : axis];
  return uk_size_is_number(size) && size >= 0 ? size : -1;
}

uk_term uk_like(uk_recipe *r, double number, uk_term like) {
  uk_element element = uk_term_element(r, like);
  if (!element) return uk_new_cast_like(r, uk_literal_term(uk_onnx_scalar(r->arena, UK_FLOAT64, number)), like);
  if (!uk_element_has_content(element)) {
    (void)uk_give_up(r, uk_format(r->arena, "cannot be written for it in %s", uk_element_name(element)));
    return like;
  }
  return uk_literal_term(uk_onnx_scalar(r->arena, element, number));
}

static uk_term vector(uk_recipe *r, const int64_t *numbers, uint32_t count) {
  return uk_literal_term(uk_onnx_vector(r->arena, UK_INT64, (uk_content){count, numbers, NULL}));
}

uk_term uk_integers(uk_recipe *r, const int64_t *numbers, uint32_t count) {
  int64_t *copy = UK_NEW(r->arena, int64_t, (size_t)count + 1);
  for (uint32_t i = 0; i < count; i++) copy[i] = numbers[i];
  return vector(r, copy, count);
}

uk_term uk_run_of(uk_recipe *r, int64_t first, uint32_t count) {
  int64_t *numbers = UK_NEW(r->arena, int64_t, (size_t)count + 1);
  for (uint32_t i = 0; i < count; i++) numbers[i] = first + i;
  return vector(r, numbers, count);
}

/* With sizes that are all unknown. */
static uk_type tensor_of(uk_recipe *r, uk_element element, int64_t rank) {
  if (rank < 0) return (uk_type){.kind = UK_TENSOR, .element = (uint8_t)element};
  uk_size *dims = UK_NEW(r->arena, uk_size, (size_t)rank);
  for (int64_t i = 0; i < rank; i++) dims[i] = UK_SIZE_UNKNOWN;
  return uk_tensor_type(element, dims, (uint32_t)rank);
}

static uk_element element_made(const uk_recipe *r, uk_bytes op, const uk_term *inputs) {
  if (uk_bytes_among(op, "And Equal Greater GreaterOrEqual IsNaN Less LessOrEqual Not Or")) return UK_BOOL;
  if (uk_bytes_among(op, "NonZero Shape")) return UK_INT64;
  return uk_term_element(r, inputs[uk_bytes_among(op, "CastLike Where")]);
}

/* Whatever is not named here broadcasts its inputs, or has its rank set by its builder. */
static int64_t rank_made(const uk_recipe *r, uk_bytes op, const uk_term *inputs, uint32_t count) {
  if (uk_bytes_among(op, "Range Shape")) return 1;
  if (uk_bytes_among(op, "Flatten NonZero")) return 2;
  if (uk_bytes_are(op, "Reshape")) return uk_known_size(r, inputs[1], 0);
  if (uk_bytes_among(op, "Expand Gather")) return -1;
  if (uk_bytes_among(op, "CastLike Pad Slice")) count = 1;
  int64_t rank = 0;
  for (uint32_t i = 0; rank >= 0 && i < count; i++) {
    if (!uk_onnx_is_given(inputs[i])) continue;
    rank = rank_of(r, inputs[i]) < 0 ? -1 : UK_MAX(rank, rank_of(r, inputs[i]));
  }
  return rank;
}

/* NULL unless it is a constant int64 vector. */
static const uk_content *sizes_in(uk_term x) {
  return x.literal && x.literal->type.element == UK_INT64 && x.literal->type.rank == 1 ? &x.literal->content : NULL;
}

static bool is_small_size(uk_term x) {
  const uk_content *sizes = sizes_in(x);
  return sizes && sizes->count == 1 && sizes->integers[0] >= 0 && sizes->integers[0] <= INT32_MAX;
}

static bool fold(uk_recipe *r, uk_bytes op, const uk_term *inputs, uk_term *folded) {
  if (!uk_bytes_among(op, "Add Div Mul Sub") || !is_small_size(inputs[0]) || !is_small_size(inputs[1])) return false;
  int64_t a = sizes_in(inputs[0])->integers[0], b = sizes_in(inputs[1])->integers[0];
  if (*op.at == 'D' && b == 0) return false;
  *folded = INTS(*op.at == 'A' ? a + b : *op.at == 'S' ? a - b : *op.at == 'M' ? a * b : a / b);
  return true;
}

static uk_onnx_draft *new_node(uk_recipe *r, uk_onnx_draft draft, uint32_t output_count) {
  uk_onnx_draft *node = UK_NEW(r->arena, uk_onnx_draft, 1);
  *node = draft;
  node->output_count = output_count;
  node->outputs = UK_NEW(r->arena, uk_onnx_result, output_count);
  for (uint32_t i = 0; i < output_count; i++)
    node->outputs[i] = (uk_onnx_result){.maker = node, .value = UK_ONNX_OMITTED};
  return node;
}

uk_term uk_apply(uk_recipe *r, const char *op, const uk_term *inputs, uint32_t count) {
  uk_onnx_survey *survey = r->draft->survey;
  uk_bytes name = uk_bytes_of(op);
  uk_term folded;
  if (fold(r, name, inputs, &folded)) return folded;
  uk_onnx_draft *node = new_node(r,
                                 (uk_onnx_draft){.survey = survey,
                                                 .node = r->draft->node,
                                                 .op = uk_intern(&survey->model->names, name),
                                                 .changes.arena = r->arena,
                                                 .opset = UK_RECIPE_OPSET},
                                 1);
  for (uint32_t i = 0; i < count; i++) uk_draft_set_input(node, i, inputs[i]);
  node->outputs->type = tensor_of(r, element_made(r, name, inputs), rank_made(r, name, inputs, count));
  return uk_output_of(node, 0);
}

uk_onnx_draft *uk_again(uk_recipe *r) {
  uk_onnx_draft *node = new_node(r, uk_draft_copy(r->draft), r->draft->output_count);
  node->opset = r->from;
  for (uint32_t i = 0; i < node->output_count; i++) {
    const uk_onnx_result *old = &r->draft->outputs[i];
    node->outputs[i].type = tensor_of(r, old->type.element, old->type.has_rank ? (int64_t)old->type.rank : -1);
    node->outputs[i].is_omitted = old->is_omitted;
  }
  return node;
}

static uk_term with(uk_term x, const char *name, uk_attribute value) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an operator that takes attributes is never folded */
  uk_draft_set(x.result->maker, uk_bytes_of(name), value);
  return x;
}

uk_term uk_with_int(uk_recipe *r, uk_term x, const char *name, int64_t value) {
  return with(x, name,
              (uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = sizes_in(INTS(value))->integers});
}

uk_term uk_with_float(uk_recipe *r, uk_term x, const char *name, double value) {
  const double *number = uk_onnx_scalar(r->arena, UK_FLOAT32, value)->content.floats;
  return with(x, name, (uk_attribute){.kind = UK_ATTRIBUTE_FLOAT, .count = 1, .floats = number});
}

uk_term uk_with_text(uk_recipe *r, uk_term x, const char *name, const char *value) {
  uk_bytes *text = UK_NEW(r->arena, uk_bytes, 1);
  *text = uk_bytes_of(value);
  return with(x, name, (uk_attribute){.kind = UK_ATTRIBUTE_STRING, .count = 1, .strings = text});
}

static uk_term ranked(uk_recipe *r, uk_term x, int64_t rank) {
  x.result->type = tensor_of(r, x.result->type.element, rank);
  return x;
}

uk_term uk_with_rank(uk_recipe *r, uk_term x, uint32_t rank) { return ranked(r, x, rank); }

uk_term uk_new_cast(uk_recipe *r, uk_term x, uk_element element) {
  if (!element) (void)uk_give_up(r, "can be written for it only where its types are known");
  if (uk_term_element(r, x) == element) return x;
  uk_term cast = uk_with_int(r, OP("Cast", x), "to", element);
  cast.result->type.element = (uint8_t)element;
  return cast;
}

uk_term uk_new_cast_like(uk_recipe *r, uk_term x, uk_term like) {
  return uk_term_element(r, like) ? uk_new_cast(r, x, uk_term_element(r, like)) : OP("CastLike", x, like);
}

uk_term uk_new_concat(uk_recipe *r, int64_t axis, const uk_term *inputs, uint32_t count) {
  UK_LIST(int64_t) numbers = {0};
  uint32_t constants = 0;
  for (; constants < count && sizes_in(inputs[constants]); constants++) {
    const uk_content *sizes = sizes_in(inputs[constants]);
    for (uint32_t i = 0; i < sizes->count; i++) UK_PUSH(r->arena, numbers, sizes->integers[i]);
  }
  if (constants == count) return uk_integers(r, numbers.at, numbers.count);
  return count == 1 ? inputs[0] : uk_with_int(r, uk_apply(r, "Concat", inputs, count), "axis", axis);
}

uk_term uk_new_transpose(uk_recipe *r, uk_term x, uk_term order) {
  const uk_content *axes = sizes_in(order);
  uint32_t in_place = 0;
  while (in_place < axes->count && axes->integers[in_place] == in_place) in_place++;
  if (in_place == axes->count) return x;
  uk_attribute perm = {.kind = UK_ATTRIBUTE_INT, .is_list = true, .count = axes->count, .integers = axes->integers};
  return ranked(r, with(OP("Transpose", x), "perm", perm), axes->count);
}

uk_term uk_new_unsqueeze(uk_recipe *r, uk_term x, uk_term axes) {
  int64_t count = sizes_in(axes)->count, rank = rank_of(r, x);
  return count == 0 ? x : ranked(r, OP("Unsqueeze", x, axes), rank < 0 ? -1 : rank + count);
}

uk_term uk_new_reduce(uk_recipe *r, const char *op, uk_term x, uk_term axes, bool keeps_rank) {
  int64_t count = sizes_in(axes)->count, rank = rank_of(r, x);
  if (count == 0) return x;
  uk_term reduced = ranked(r, OP(op, x, axes), rank < 0 || keeps_rank ? rank : rank - count);
  return keeps_rank ? reduced : uk_with_int(r, reduced, "keepdims", 0);
}

uk_term uk_new_gather(uk_recipe *r, uk_term x, uk_term indices, int64_t axis) {
  int64_t outer = rank_of(r, x), inner = rank_of(r, indices);
  return ranked(r, uk_with_int(r, OP("Gather", x, indices), "axis", axis),
                outer < 1 || inner < 0 ? -1 : outer + inner - 1);
}

uk_term uk_new_slice(uk_recipe *r, uk_term x, int64_t axis, uk_term start, uk_term end) {
  return OP("Slice", x, start, end, INTS(axis));
}

uk_term uk_new_exact_reshape(uk_recipe *r, uk_term x, uk_term shape) {
  return uk_with_int(r, OP("Reshape", x, shape), "allowzero", 1);
}

uk_term uk_shape_of(uk_recipe *r, uk_term x) {
  int64_t rank = rank_of(r, x), known = 0;
  while (known < rank && uk_known_size(r, x, known) >= 0) known++;
  return known == rank ? uk_integers(r, uk_term_type(r, x).dims, (uint32_t)rank) : OP("Shape", x);
}

uk_term uk_size_of(uk_recipe *r, uk_term x, int64_t axis) {
  int64_t size = uk_known_size(r, x, axis);
  if (size >= 0) return INTS(size);
  return uk_new_slice(r, OP("Shape", x), 0, INTS(axis), INTS(axis == -1 || axis == INT64_MAX ? INT64_MAX : axis + 1));
}

uk_term uk_count_to(uk_recipe *r, uk_term size) {
  if (is_small_size(size) && sizes_in(size)->integers[0] <= UK_MAX_CONTENT)
    return uk_run_of(r, 0, (uint32_t)sizes_in(size)->integers[0]);
  return OP("Range", uk_like(r, 0, size), ranked(r, OP("Squeeze", size, INTS(0)), 0), uk_like(r, 1, size));
}

uk_term uk_in_full_precision(uk_recipe *r, uk_term x) {
  uk_element element = uk_term_element(r, x);
  return element == UK_FLOAT16 || element == UK_BFLOAT16 ? uk_new_cast(r, x, UK_FLOAT32) : x;
}

uk_term uk_in_precision_of(uk_recipe *r, uk_term y, uk_term x) {
  return uk_term_element(r, x) ? uk_new_cast_like(r, y, x) : y;
}
