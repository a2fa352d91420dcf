/* Operators that join, cut and pad tensors along their axes. */
#include "formats/tensorflow/shapes/rules.h"

#define PAST_END INT64_MAX
#define BEFORE_START (INT64_MIN / 2)

static void concat(uk_context *ctx) {
  uint32_t last = ctx->input_count - 1;
  if (ctx->input_count > 0) uk_concat(ctx, (uk_input_range){0, last, 1}, integer_input(ctx, last, "an axis"));
}

static void concat_axis_first(uk_context *ctx) {
  uint32_t count = (ctx->input_count - 1) / variant_of(ctx); /* quantized values have two ranges each */
  if (ctx->input_count > 0) uk_concat(ctx, (uk_input_range){1, 1 + count, 1}, integer_input(ctx, 0, "an axis"));
}

static void pack_content(uk_context *ctx, uint32_t axis) {
  bool is_any_known = false;
  for (uint32_t i = 0; i < ctx->input_count; i++) is_any_known |= has_content(uk_input(ctx, i));
  uk_scalar_values content = is_any_known ? uk_new_content(ctx, 0) : (uk_scalar_values){0};
  int64_t inner = content.count > 0 ? uk_stride(uk_output_fact(ctx, 0)->type, axis) : 0;
  for (uint32_t i = 0; inner > 0 && i < content.count; i++)
    content.at[i] = uk_scalar_at(uk_input(ctx, (uint32_t)(i / inner % ctx->input_count)),
                                 i / inner / ctx->input_count * inner + i % inner);
  uk_set_content(ctx, 0, content);
}

/* Its pattern has left the shape of one part in the output. */
static void pack(uk_context *ctx) {
  uk_type part = shape_of(uk_output_fact(ctx, 0)->type);
  uint32_t axis = uk_axis(ctx, part, size_attribute(ctx, "axis", 0), 1);
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, part, axis, 0, DIMS(ctx->input_count)));
  if (axis != UK_NONE) pack_content(ctx, axis);
}

static const uk_size *equal_parts(uk_context *ctx, uk_size size) {
  uk_size *parts = UK_NEW(ctx->scratch, uk_size, ctx->output_count);
  for (uint32_t i = 0; i < ctx->output_count; i++) parts[i] = size;
  return parts;
}

static void unpack(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = axis_attribute(ctx, x, 0);
  if (ctx->output_count > 0 && !has_failed(ctx) && !uk_expect_equal(ctx, dim(x, axis), ctx->output_count))
    SHAPE_FAULT(ctx, "cannot unpack axis %u of %s into %s", axis, uk_shape_text(ctx, x),
                uk_counted(ctx->scratch, ctx->output_count, "output"));
  if (has_content(uk_input(ctx, 0))) uk_split(ctx, axis, equal_parts(ctx, 1));
  uk_type part = uk_splice_dims(ctx, x, axis, 1, SCALAR);
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, part);
}

static void split(uk_context *ctx) {
  if (ctx->input_count != 2) return;
  uk_type x = input_shape(ctx, 1);
  uint32_t axis = uk_axis(ctx, x, integer_input(ctx, 0, "an axis"), 0);
  const uk_size *parts =
      equal_parts(ctx, uk_divide_evenly(ctx, dim(x, axis), "elements", ctx->output_count, "outputs"));
  uk_context of_value = *ctx;
  of_value.inputs++;
  of_value.input_count--;
  uk_split(&of_value, axis, parts);
}

/* One size may be -1, for what the others leave. */
static void split_by_sizes(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uint32_t axis = uk_axis(ctx, x, integer_input(ctx, 2, "an axis"), 0);
  uk_int_list sizes = uk_input_list(ctx, 1, "the sizes");
  if (ctx->output_count == 0) return;
  uk_need_count(ctx, sizes, ctx->output_count, "one for each output");
  uk_size *parts = UK_NEW(ctx->scratch, uk_size, ctx->output_count), total = dim(x, axis);
  uint32_t open = UK_NONE;
  for (uint32_t i = 0; i < ctx->output_count; i++) {
    parts[i] = item(sizes, i, ANY);
    if (parts[i] == -1 && open == UK_NONE) open = i;
  }
  if (open != UK_NONE) {
    uk_size taken = plus(ctx, uk_list_sum(ctx, sizes), 1);
    if (!has_failed(ctx) && !uk_expect_at_most(ctx, taken, total))
      SHAPE_FAULT(ctx, "cannot split an axis of size %s into %s", uk_size_text(ctx, total), uk_list_text(ctx, sizes));
    parts[open] = minus(ctx, total, taken);
  }
  uk_need_split(ctx, (uk_int_list){sizes.name, true, true, ctx->output_count, parts}, total);
  uk_split(ctx, axis, parts);
}

/* A size of -1 is all that is left. Nothing is clamped. */
static void slice(uk_context *ctx) {
  uk_int_list starts = uk_vector_input(ctx, 1, "begin"), sizes = uk_vector_input(ctx, 2, "size");
  uk_type x = input_shape(ctx, 0).has_rank ? input_shape(ctx, 0) : uk_rank_only(ctx, list_shape(sizes));
  if (!x.has_rank) return;
  uk_need_count(ctx, starts, x.rank, "one for each axis of its input");
  uk_need_count(ctx, sizes, x.rank, "one for each axis of its input");
  uk_need_items_at_least(ctx, starts, 0);
  uk_need_items_at_least(ctx, sizes, -1);
  uk_size *dims = uk_copy_dims(ctx, x);
  uk_cut *cuts = UK_NEW(ctx->scratch, uk_cut, x.rank);
  for (uint32_t i = 0; i < x.rank && !has_failed(ctx); i++) {
    uk_size start = item(starts, i, ANY), size = item(sizes, i, ANY), end = size == -1 ? start : plus(ctx, start, size);
    if (!uk_expect_at_most(ctx, end, x.dims[i]))
      SHAPE_FAULT(ctx, "cannot take %s from %s on: axis %u of %s is too short", uk_list_text(ctx, sizes),
                  uk_list_text(ctx, starts), i, uk_shape_text(ctx, x));
    dims[i] = or_fresh(ctx, size == -1 ? minus(ctx, x.dims[i], start) : size, x.dims[i]);
    cuts[i] = (uk_cut){start, plus(ctx, start, dims[i]), 1, .is_given = true};
  }
  if (has_content(uk_input(ctx, 0)) && !has_failed(ctx)) uk_slice(ctx, cuts);
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
}

/* A subscript as in Python, x[1:, ..., None, 0]. Each mask has a bit for each of its entries. */
typedef struct subscript {
  uk_int_list begin, end, strides;
  uint64_t open_begins, open_ends, ellipses, new_axes, indices;
} subscript;

static subscript subscript_of(uk_context *ctx) {
  subscript self = {uk_vector_input(ctx, 1, "begin"), uk_vector_input(ctx, 2, "end"),
                    uk_vector_input(ctx, 3, "strides"), .open_begins = (uint64_t)uk_int_attribute(ctx, "begin_mask", 0),
                    .open_ends = (uint64_t)uk_int_attribute(ctx, "end_mask", 0)};
  if (!self.begin.has_count || self.begin.count >= UK_MAX_RANK) return (subscript){0};
  uk_need_count(ctx, self.end, self.begin.count, "as many as begin has");
  uk_need_count(ctx, self.strides, self.begin.count, "as many as begin has");
  uint64_t all = ((uint64_t)1 << self.begin.count) - 1;
  self.ellipses = (uint64_t)uk_int_attribute(ctx, "ellipsis_mask", 0) & all;
  self.new_axes = (uint64_t)uk_int_attribute(ctx, "new_axis_mask", 0) & all & ~self.ellipses;
  self.indices = (uint64_t)uk_int_attribute(ctx, "shrink_axis_mask", 0) & all;
  if (self.ellipses & (self.ellipses - 1)) CONSTANT_FAULT(ctx, "has more than one ellipsis in its ellipsis_mask");
  return self;
}

static uk_cut cut_of(uk_context *ctx, const subscript *self, uint32_t entry, uint32_t axis) {
  uk_size start = self->begin.at[entry], step = item(self->strides, entry, ANY);
  if (step == 0) CONSTANT_FAULT(ctx, "has strides %s, where none may be 0", uk_list_text(ctx, self->strides));
  if (self->indices >> entry & 1) {
    if (uk_size_is_number(start)) uk_need_index(ctx, input_shape(ctx, 0), axis, start);
    return (uk_cut){start, start == -1 ? PAST_END : plus(ctx, start, 1), 1, .is_given = has_content(uk_input(ctx, 0))};
  }
  bool is_backward = is_below(step, 0), is_whole = (self->open_begins & self->open_ends) >> entry & 1;
  uk_size open_end = is_backward ? BEFORE_START : PAST_END;
  return (uk_cut){self->open_begins >> entry & 1 ? (is_backward ? PAST_END : 0) : start,
                  self->open_ends >> entry & 1 ? open_end : item(self->end, entry, ANY), step,
                  .is_given = !is_whole || step != 1};
}

/* Cuts each axis, and then drops those that are indexed and adds the new ones. */
static void strided_slice(uk_context *ctx) {
  subscript self = subscript_of(ctx);
  uint32_t named = self.begin.count - (uint32_t)__builtin_popcountll(self.ellipses | self.new_axes);
  uk_type x = uk_need_rank(ctx, 0, "an input", named, UK_MAX_RANK);
  if (!x.has_rank || !self.begin.has_count || has_failed(ctx)) return;
  uk_cut *cuts = UK_NEW(ctx->scratch, uk_cut, x.rank);
  uint32_t sources[2 * UK_MAX_RANK], rank = 0, axis = 0; /* the axis that each of the result's is, or UK_NONE */
  for (uint32_t entry = 0; entry < self.begin.count; entry++) {
    if (self.new_axes >> entry & 1) {
      sources[rank++] = UK_NONE;
    } else if (self.ellipses >> entry & 1) {
      for (uint32_t i = named; i < x.rank; i++) sources[rank++] = axis++;
    } else {
      cuts[axis] = cut_of(ctx, &self, entry, axis);
      if (!(self.indices >> entry & 1)) sources[rank++] = axis;
      axis++;
    }
  }
  while (axis < x.rank) sources[rank++] = axis++;
  uk_slice(ctx, cuts);
  uk_size dims[2 * UK_MAX_RANK];
  for (uint32_t i = 0; i < rank; i++)
    dims[i] = sources[i] == UK_NONE ? 1 : dim(uk_output_fact(ctx, 0)->type, sources[i]);
  uk_set_shape(ctx, 0, shape_from(dims, rank));
  uk_fact *output = uk_output_fact(ctx, 0);
  if (output->count != volume(ctx, shape_of(output->type))) *output = (uk_fact){.type = output->type};
}

static void reverse(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_axes axes = x.rank > 0 ? uk_distinct_axes(ctx, x, uk_vector_input(ctx, 1, "axes"), 0) : (uk_axes){0};
  uk_same_shape(ctx);
  if (!axes.is_known || !has_content(uk_input(ctx, 0))) return;
  uk_cut *cuts = UK_NEW(ctx->scratch, uk_cut, x.rank);
  for (uint32_t i = 0; i < x.rank; i++) cuts[i] = (uk_cut){PAST_END, BEFORE_START, -1, .is_given = has_axis(axes, i)};
  uk_slice(ctx, cuts);
}

static void reverse_sequence(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  (void)uk_axis(ctx, x, size_attribute(ctx, "seq_dim", ANY), 0);
  uk_need_shape(ctx, 1, "sequence lengths", DIMS(dim(x, uk_axis(ctx, x, size_attribute(ctx, "batch_dim", 0), 0))));
  uk_same_shape(ctx);
}

static void pad(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0);
  uk_size rank = dim(uk_need_shape(ctx, 1, "paddings", DIMS(x.has_rank ? x.rank : ANY, 2)), 0);
  if (!x.has_rank) x = uk_shape_of_rank(ctx, rank);
  uk_int_list pads = uk_input_list(ctx, 1, "paddings");
  uk_need_items_at_least(ctx, pads, 0);
  if (!x.has_rank) return;
  uk_size *dims = uk_copy_dims(ctx, x);
  bool is_mirrored = uk_attribute_named(ctx, "mode") != NULL;
  for (uint32_t i = 0; i < x.rank; i++) {
    uk_size before = item(pads, 2 * i, ANY), after = item(pads, 2 * i + 1, ANY),
            most = uk_size_max(ctx->sizes, before, after);
    if (is_mirrored && most > 0 && !has_failed(ctx) &&
        !uk_expect_at_most(ctx, plus(ctx, most, attribute_is(ctx, "mode", "REFLECT")), x.dims[i]))
      SHAPE_FAULT(ctx, "has paddings %s, which mirror more than axis %u of %s has", uk_list_text(ctx, pads), i,
                  uk_shape_text(ctx, x));
    dims[i] = or_fresh(ctx, plus(ctx, dims[i], plus(ctx, before, after)), ANY);
  }
  uk_set_shape(ctx, 0, shape_from(dims, x.rank));
  if (x.rank != 1 || is_mirrored) return;
  uk_pad_content(ctx, item(pads, 0, ANY),
                 uk_has_input(ctx, 2) ? uk_scalar_at(uk_input(ctx, 2), 0)
                                      : uk_scalar_cast(ctx, input_element(ctx, 0), whole(0)));
}

const uk_tf_rule uk_tf_slicing_rules[] = {
    {"ConcatV2", .function = concat},
    {"Concat", .function = concat_axis_first, 1},
    {"QuantizedConcat", .pattern = "-> _ [] []", concat_axis_first, 3},
    {"Pack", .pattern = "X... -> X", pack},
    {"Unpack", .function = unpack},
    {"Split", .function = split},
    {"SplitV", .function = split_by_sizes},
    {"Slice", .function = slice},
    {"StridedSlice", .function = strided_slice},
    {"StridedSliceGrad", .pattern = "{S} -> S"},
    {"Reverse StridedSliceAssign TensorStridedSliceUpdate", .function = uk_same_shape},
    {"ReverseV2", .function = reverse},
    {"ReverseSequence", .function = reverse_sequence},
    {"MirrorPad Pad", .function = pad},
    {"PadV2", .pattern = "_ _ ()", pad},
    {0},
};
