/* Attention and RotaryEmbedding. */
#include "formats/onnx/opsets/recipes.h"

#include <float.h>
#include <math.h>

enum { QUERY, KEY, VALUE, MASK, PAST_KEY, PAST_VALUE, KEY_COUNTS };
enum { RESULT, PRESENT_KEY, PRESENT_VALUE, SCORES };
enum { BEFORE_MASK = 0, AFTER_SOFTMAX = 3 }; /* what SCORES shows */

/* A query, key or value as [batch, heads, sequence, size]. */
typedef struct heads {
  uk_term tensor, count, length, size;
} heads;

static uk_term swap_heads(uk_recipe *r, uk_term x) { return uk_new_transpose(r, x, INTS(0, 2, 1, 3)); }

static heads split_heads(uk_recipe *r, uint32_t input, const char *count_name) {
  uk_term x = uk_given(r, input);
  if (uk_needed_rank(r, x) == 4) return (heads){x, uk_size_of(r, x, 1), uk_size_of(r, x, 2), uk_size_of(r, x, 3)};
  uk_term count = INTS(uk_int_setting(r, count_name, 1)), size = OP("Div", uk_size_of(r, x, 2), count);
  return (heads){swap_heads(r, OP("Reshape", x, JOIN(INTS(0, 0), count, size))), count, uk_size_of(r, x, 1), size};
}

static heads with_past(uk_recipe *r, heads x, uint32_t input) {
  if (!uk_has_given(r, input)) return x;
  x.tensor = uk_new_concat(r, 2, UK_ITEMS(uk_term, uk_given(r, input), x.tensor));
  x.length = OP("Add", uk_size_of(r, uk_given(r, input), 2), x.length);
  return x;
}

/* Each head of the keys serves as many neighbouring heads of the query. */
static uk_term for_each_query_head(uk_recipe *r, heads x, heads query) {
  uk_term share = OP("Div", query.count, x.count);
  if (share.literal && share.literal->content.integers[0] == 1) return x.tensor;
  return uk_new_gather(r, x.tensor, OP("Div", uk_count_to(r, query.count), share), 1);
}

bool uk_onnx_has_whole_mask(const uk_onnx_draft *draft) {
  const uk_recipe *r = &(uk_recipe){.draft = (uk_onnx_draft *)draft};
  int64_t keys = uk_known_size(r, uk_given(r, KEY), -2), mask = uk_known_size(r, uk_given(r, MASK), -1);
  int64_t past = uk_has_given(r, PAST_KEY) ? uk_known_size(r, uk_given(r, PAST_KEY), 2) : 0;
  return keys >= 0 && past >= 0 && mask >= keys && mask - keys == past;
}

/* From opset 24, the keys past the end of a mask are hidden. */
static uk_term whole_mask(uk_recipe *r, uk_term key_count) {
  uk_term mask = uk_given(r, MASK);
  if (r->from < 24 || uk_onnx_has_whole_mask(r->draft)) return mask;
  uk_element element = uk_term_element(r, mask);
  if (element != UK_BOOL && !uk_element_is_float(element))
    (void)uk_give_up(r, "has a mask that may be neither bool nor float");
  uint32_t rank = uk_needed_rank(r, mask);
  if (r->reason || rank == 0) return mask;
  uk_term shape =
      JOIN(uk_new_slice(r, OP("Shape", mask), 0, INTS(0), INTS(-1)), OP("Sub", key_count, uk_size_of(r, mask, -1)));
  uk_term rest = OP("Expand", uk_like(r, element == UK_BOOL ? 0 : -INFINITY, mask), shape);
  return uk_new_concat(r, rank - 1, UK_ITEMS(uk_term, mask, uk_with_rank(r, rest, rank)));
}

bool uk_write_padded_mask(uk_recipe *r) {
  if (r->from < 24 || r->to != 23 || !uk_has_given(r, MASK) || uk_has_given(r, KEY_COUNTS)) return false;
  uk_onnx_draft *node = uk_again(r);
  node->opset = r->to;
  uk_draft_set_input(node, MASK, whole_mask(r, with_past(r, split_heads(r, KEY, "kv_num_heads"), PAST_KEY).length));
  for (uint32_t i = 0; i < node->output_count; i++) r->outputs[i] = uk_output_of(node, i);
  return true;
}

/* What is added to the scores, or nothing. ONNX Runtime hides a key with the lowest number, and not with an infinity,
 * so that a row with no key to see is no NaN. */
static uk_term bias_of(uk_recipe *r, heads query, heads key, uk_term scores) {
  uk_term zero = uk_like(r, 0, scores), bias = UK_ONNX_OMITTED;
  uk_term hidden = uk_like(r, uk_term_element(r, scores) == UK_FLOAT64 ? -DBL_MAX : -FLT_MAX, scores);
  if (uk_has_given(r, MASK)) {
    uk_term mask = whole_mask(r, key.length);
    if (!uk_term_element(r, mask)) (void)uk_give_up(r, "has a mask whose type is unknown");
    bias = uk_term_element(r, mask) == UK_BOOL ? OP("Where", mask, zero, hidden) : uk_new_cast_like(r, mask, scores);
  }
  uk_term columns = uk_count_to(r, key.length), is_seen = UK_ONNX_OMITTED;
  if (uk_int_setting(r, "is_causal", 0)) {
    uk_term rows = uk_new_unsqueeze(r, uk_count_to(r, query.length), INTS(1));
    if (uk_has_given(r, PAST_KEY)) rows = OP("Add", rows, uk_size_of(r, uk_given(r, PAST_KEY), 2));
    is_seen = OP("LessOrEqual", columns, rows);
  } else if (uk_has_given(r, KEY_COUNTS)) {
    is_seen = OP("Less", columns, uk_new_unsqueeze(r, uk_given(r, KEY_COUNTS), INTS(1, 2, 3)));
  }
  return uk_onnx_is_given(is_seen) ? OP("Where", is_seen, uk_onnx_is_given(bias) ? bias : zero, hidden) : bias;
}

/* Releases of onnx and of ONNX Runtime disagree on these. */
static bool has_one_meaning(uk_recipe *r) {
  bool is_causal = uk_int_setting(r, "is_causal", 0) != 0, has_cap = uk_float_setting(r, "softcap", 0) > 0;
  bool has_bias = is_causal || uk_has_given(r, MASK) || uk_has_given(r, KEY_COUNTS);
  int64_t shown = uk_int_setting(r, "qk_matmul_output_mode", BEFORE_MASK);
  if (has_cap && has_bias) return uk_give_up(r, "has a softcap and a mask, which runtimes apply in either order");
  if (is_causal && uk_has_given(r, KEY_COUNTS))
    return uk_give_up(r, "is causal and has nonpad_kv_seqlen, for which runtimes align the mask differently");
  if (uk_wants_output(r, SCORES) && shown != BEFORE_MASK && shown != AFTER_SOFTMAX && (has_cap || has_bias))
    return uk_give_up(r, "has a qk_matmul_output_mode that runtimes read differently");
  return true;
}

static uk_term scale_of(uk_recipe *r, heads query, uk_term like) {
  const uk_attribute *scale = uk_setting(r, "scale", UK_ATTRIBUTE_FLOAT);
  if (scale) return uk_like(r, scale->floats[0], like);
  return uk_new_cast_like(r, OP("Reciprocal", OP("Sqrt", uk_new_cast(r, query.size, UK_FLOAT64))), like);
}

bool uk_write_attention(uk_recipe *r) {
  uk_term q = uk_given(r, QUERY);
  heads query = split_heads(r, QUERY, "q_num_heads"), key = with_past(r, split_heads(r, KEY, "kv_num_heads"), PAST_KEY);
  heads value = with_past(r, split_heads(r, VALUE, "kv_num_heads"), PAST_VALUE);
  if (!uk_term_element(r, q)) return uk_give_up(r, "can be written for it only where its types are known");
  if (!has_one_meaning(r)) return false;
  uk_term keys = uk_new_transpose(r, for_each_query_head(r, key, query), INTS(0, 1, 3, 2));
  uk_term product = OP("MatMul", OP("Mul", query.tensor, scale_of(r, query, q)), keys);
  uk_term scores = uk_in_full_precision(r, product), bias = bias_of(r, query, key, scores);
  double cap = uk_float_setting(r, "softcap", 0);
  if (cap > 0) scores = OP("Mul", OP("Tanh", OP("Div", scores, uk_like(r, cap, scores))), uk_like(r, cap, scores));
  if (uk_onnx_is_given(bias)) scores = OP("Add", scores, bias);
  if (uk_int_setting(r, "softmax_precision", 0) == UK_FLOAT64) scores = uk_new_cast(r, scores, UK_FLOAT64);
  uk_term weights = uk_with_int(r, OP("Softmax", uk_with_rank(r, scores, 4)), "axis", 3);
  uk_term values = for_each_query_head(r, value, query);
  uk_term y = uk_new_cast_like(r, OP("MatMul", uk_new_cast_like(r, weights, values), values), q);
  if (uk_needed_rank(r, q) != 4)
    y = OP("Reshape", swap_heads(r, y), JOIN(INTS(0, 0), OP("Mul", query.count, value.size)));
  r->outputs[RESULT] = y;
  if (uk_wants_output(r, PRESENT_KEY)) r->outputs[PRESENT_KEY] = key.tensor;
  if (uk_wants_output(r, PRESENT_VALUE)) r->outputs[PRESENT_VALUE] = value.tensor;
  if (uk_wants_output(r, SCORES))
    r->outputs[SCORES] =
        uk_int_setting(r, "qk_matmul_output_mode", 0) == AFTER_SOFTMAX ? uk_new_cast_like(r, weights, q) : product;
  return r->rounds = true;
}

/* The cosines or sines for each position, with an axis for the heads. */
static uk_term angles(uk_recipe *r, uint32_t input, int64_t head_axis) {
  enum { POSITIONS = 3 };
  uk_term table = uk_given(r, input);
  return uk_new_unsqueeze(r, uk_has_given(r, POSITIONS) ? uk_new_gather(r, table, uk_given(r, POSITIONS), 0) : table,
                          INTS(head_axis));
}

/* Rotates the pairs in the first `width` elements of the last of four axes. */
static uk_term rotate(uk_recipe *r, uk_term x, uk_term width, int64_t head_axis) {
  bool is_interleaved = uk_int_setting(r, "interleaved", 0) != 0;
  uk_term half = OP("Div", width, INTS(2)), cosine = angles(r, 1, head_axis), sine = angles(r, 2, head_axis);
  uk_term a = is_interleaved ? OP("Slice", x, INTS(0), width, INTS(3), INTS(2)) : uk_new_slice(r, x, 3, INTS(0), half);
  uk_term b = is_interleaved ? OP("Slice", x, INTS(1), width, INTS(3), INTS(2)) : uk_new_slice(r, x, 3, half, width);
  uk_term real = OP("Sub", OP("Mul", a, cosine), OP("Mul", b, sine));
  uk_term imaginary = OP("Add", OP("Mul", a, sine), OP("Mul", b, cosine));
  if (!is_interleaved) return uk_new_concat(r, 3, UK_ITEMS(uk_term, real, imaginary));
  uk_term pairs = uk_new_concat(
      r, 4, UK_ITEMS(uk_term, uk_new_unsqueeze(r, real, INTS(4)), uk_new_unsqueeze(r, imaginary, INTS(4))));
  return OP("Reshape", pairs, JOIN(INTS(0, 0, 0), width));
}

bool uk_write_rotary_embedding(uk_recipe *r) {
  uk_term given = uk_given(r, 0), x = given, size = uk_size_of(r, x, -1);
  bool is_packed = uk_needed_rank(r, x) != 4;
  if (is_packed) {
    uk_term count = INTS(uk_int_setting(r, "num_heads", 1));
    size = OP("Div", size, count);
    x = OP("Reshape", x, JOIN(INTS(0, 0), count, size));
  }
  int64_t width = uk_int_setting(r, "rotary_embedding_dim", 0);
  uk_term y = rotate(r, x, width ? INTS(width) : size, is_packed ? 2 : 1);
  if (width && !(size.literal && size.literal->content.integers[0] == width))
    y = uk_new_concat(r, 3, UK_ITEMS(uk_term, y, uk_new_slice(r, x, 3, INTS(width), INTS(INT64_MAX))));
  *r->outputs = is_packed ? OP("Reshape", y, JOIN(INTS(0, 0), uk_size_of(r, given, -1))) : y;
  return r->rounds = true;
}
