/* Sequences and optionals. A short sequence keeps what is known of each of its tensors. */
#include "formats/onnx/inference/rules.h"

enum { MAX_PARTS = 256 };

static uk_type holding(uk_context *ctx, uk_type_kind kind, uk_type held) {
  uk_type *copy = UK_NEW(ctx->scratch, uk_type, 1);
  *copy = held;
  return (uk_type){.kind = (uint8_t)kind, .item = copy};
}

static uk_type item_type(const uk_fact *sequence) {
  return sequence->type.kind == UK_SEQUENCE ? *sequence->type.item : UNRANKED;
}
static uk_size length_of(const uk_fact *sequence) { return sequence->has_length ? sequence->length : ANY; }
static bool has_parts(const uk_fact *sequence) { return length_of(sequence) == sequence->part_count; }

static void set_sequence(uk_context *ctx, uk_type held, uk_size length) {
  *uk_output_fact(ctx, 0) =
      (uk_fact){.type = holding(ctx, UK_SEQUENCE, held), .length = length, .has_length = uk_size_is_known(length)};
}

/* `held` is for a sequence with no part. */
static void set_parts(uk_context *ctx, uk_type held, const uk_fact *const *parts, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uk_type part = parts[i]->type;
    uk_element element = uk_type_is_tensor(part) && part.element ? part.element : held.element;
    part = shape_of(part);
    held = i == 0 ? part : shape_of(uk_join_types(ctx->scratch, held, part));
    held.element = (uint8_t)element;
  }
  set_sequence(ctx, held, count);
  if (count == 0 || count > MAX_PARTS) return;
  uk_output_fact(ctx, 0)->parts = parts;
  uk_output_fact(ctx, 0)->part_count = count;
}

static void sequence_empty(uk_context *ctx) {
  uk_onnx_set_element_from(ctx, 0, "dtype", UK_FLOAT32);
  set_sequence(ctx, uk_output_fact(ctx, 0)->type, 0);
}

static void sequence_construct(uk_context *ctx) { set_parts(ctx, UNRANKED, ctx->inputs, ctx->input_count); }

/* A position from 0 up, or -1 if it is unknown. `room` is 1 where it may lie at the end. */
static int64_t position_of(uk_context *ctx, uint32_t input, uk_size fallback, int64_t room) {
  uk_size length = length_of(uk_input(ctx, 0)),
          position = uk_has_input(ctx, input) ? item(uk_input_list(ctx, input, ""), 0, ANY) : fallback;
  if (length < 0 || !uk_size_is_number(position)) return -1;
  if (position >= -length && position - room < length) return position < 0 ? position + length : position;
  CONSTANT_FAULT(ctx, "has position %s, which is out of range for a sequence of %s", uk_size_text(ctx, position),
                 uk_counted(ctx->scratch, (uint64_t)length, "tensor"));
  return -1;
}

/* The parts of the first input, with one put in at `place`, or else with the one there taken out. */
static void edit_parts(uk_context *ctx, int64_t place, const uk_fact *added) {
  const uk_fact *sequence = uk_input(ctx, 0), **parts = UK_NEW(ctx->scratch, const uk_fact *, sequence->part_count + 1);
  uint32_t count = 0;
  for (uint32_t i = 0; i <= sequence->part_count; i++) {
    if (i == place && added) parts[count++] = added;
    if (i < sequence->part_count && (i != place || added)) parts[count++] = sequence->parts[i];
  }
  set_parts(ctx, item_type(sequence), parts, count);
}

static void sequence_insert(uk_context *ctx) {
  const uk_fact *sequence = uk_input(ctx, 0), *tensor = uk_input(ctx, 1);
  uk_type held = item_type(sequence);
  if (uk_types_conflict(held, tensor->type)) {
    uk_finding *finding = uk_fault(ctx, UK_CODE_TYPE_MISMATCH, UK_BY_BOTH, "cannot put %s into a sequence of %s",
                                   uk_type_text(ctx, uk_without_shape(ctx->scratch, tensor->type)),
                                   uk_type_text(ctx, uk_without_shape(ctx->scratch, held)));
    uk_fault_input(ctx, finding, 0);
    uk_fault_type_origin(ctx, finding, 1);
    uk_fault_help(ctx, finding, "Cast the tensor, or give the sequence its type where it is made.");
    return;
  }
  int64_t place = position_of(ctx, 2, length_of(sequence), 1);
  if (place >= 0 && has_parts(sequence)) {
    edit_parts(ctx, place, tensor);
    return;
  }
  uk_type joined = shape_of(length_of(sequence) == 0 ? tensor->type : uk_join_types(ctx->scratch, held, tensor->type));
  joined.element = held.element ? held.element : (uint8_t)input_element(ctx, 1);
  set_sequence(ctx, joined, plus(ctx, length_of(sequence), 1));
}

static void sequence_erase(uk_context *ctx) {
  const uk_fact *sequence = uk_input(ctx, 0);
  int64_t place = position_of(ctx, 1, -1, 0);
  if (place >= 0 && has_parts(sequence))
    edit_parts(ctx, place, NULL);
  else
    set_sequence(ctx, item_type(sequence), minus(ctx, length_of(sequence), 1));
}

static void sequence_at(uk_context *ctx) {
  const uk_fact *sequence = uk_input(ctx, 0);
  int64_t place = position_of(ctx, 1, ANY, 0);
  uk_fact part = place >= 0 && has_parts(sequence) ? *sequence->parts[place] : (uk_fact){.type = item_type(sequence)};
  *uk_output_fact(ctx, 0) = (uk_fact){.type = part.type,
                                      .integers = part.integers,
                                      .floats = part.floats,
                                      .divisor = part.divisor,
                                      .count = part.count};
  uk_set_element(ctx, 0, item_type(sequence).element);
}

static void set_scalar(uk_context *ctx, uk_size value) {
  uk_set_shape(ctx, 0, SCALAR);
  uk_scalar_values content = uk_new_content(ctx, 0);
  if (content.count > 0) content.at[0] = whole(value);
  uk_set_content(ctx, 0, content);
}

static void sequence_length(uk_context *ctx) { set_scalar(ctx, length_of(uk_input(ctx, 0))); }

static uk_type piece(uk_context *ctx, uk_type shape) {
  shape.element = (uint8_t)input_element(ctx, 0);
  return shape;
}

static void split_into(uk_context *ctx, uk_type x, uint32_t axis, const uk_size *sizes, uint32_t count) {
  uk_fact *pieces = UK_NEW(ctx->scratch, uk_fact, count);
  const uk_fact **parts = UK_NEW(ctx->scratch, const uk_fact *, count);
  for (uint32_t i = 0; i < count; i++) {
    pieces[i].type = piece(ctx, uk_with_dim(ctx, x, axis, is_below(sizes[i], 0) ? ANY : sizes[i]));
    parts[i] = &pieces[i];
  }
  set_parts(ctx, piece(ctx, uk_rank_only(ctx, x)), parts, count);
}

/* The last piece may be smaller. */
static void split_by_step(uk_context *ctx, uk_type x, uint32_t axis, uk_size step) {
  uk_size total = dim(x, axis), count = uk_size_ceil_div(ctx->sizes, total, step);
  bool is_even = uk_size_divides(ctx->sizes, step, total) == UK_YES;
  set_sequence(ctx, piece(ctx, uk_with_dim(ctx, x, axis, is_even ? step : ANY)), count);
  if (is_even || count < 1 || count > MAX_PARTS) return;
  uk_size *sizes = UK_NEW(ctx->scratch, uk_size, (size_t)count);
  for (int64_t i = 0; i < count; i++) sizes[i] = i < count - 1 ? step : minus(ctx, total, times(ctx, step, i));
  split_into(ctx, x, axis, sizes, (uint32_t)count);
}

static void split_to_sequence(uk_context *ctx) {
  uk_type x = input_shape(ctx, 0), split = input_shape(ctx, 1);
  uint32_t axis = axis_attribute(ctx, x, 0);
  uk_int_list sizes = uk_input_list(ctx, 1, "split");
  bool keeps = uk_int_attribute(ctx, "keepdims", 1) != 0;
  if (!sizes.is_given) {
    set_sequence(ctx, piece(ctx, uk_splice_dims(ctx, x, axis, 1, keeps ? DIMS(1) : SCALAR)), dim(x, axis));
  } else if (!keeps && !has_rank(split, 1)) { /* ONNX Runtime may drop the axis, where the specification keeps it */
    set_sequence(ctx, piece(ctx, UNRANKED), ANY);
  } else if (has_rank(split, 0)) {
    split_by_step(ctx, x, axis, uk_need_at_least(ctx, "split", item(sizes, 0, ANY), 1));
  } else if (has_rank(split, 1) && sizes.has_count) {
    uk_need_split(ctx, sizes, dim(x, axis));
    split_into(ctx, x, axis, sizes.at, sizes.count);
  } else {
    set_sequence(ctx, piece(ctx, uk_with_dim(ctx, x, axis, ANY)), has_rank(split, 1) ? dim(split, 0) : ANY);
  }
}

static void concat_from_sequence(uk_context *ctx) {
  const uk_fact *sequence = uk_input(ctx, 0);
  uk_type held = shape_of(item_type(sequence));
  bool stacks = flag(ctx, "new_axis");
  uint32_t axis = uk_axis(ctx, held, size_attribute(ctx, "axis", 0), stacks);
  uk_size total = stacks ? length_of(sequence) : times(ctx, length_of(sequence), dim(held, axis));
  if (!stacks && has_parts(sequence)) {
    total = 0;
    for (uint32_t i = 0; i < sequence->part_count; i++)
      total = plus(ctx, total, dim(shape_of(sequence->parts[i]->type), axis));
  }
  uk_set_element(ctx, 0, item_type(sequence).element);
  uk_set_shape(ctx, 0, uk_splice_dims(ctx, held, axis, !stacks, DIMS(or_fresh(ctx, total, ANY))));
}

static void optional(uk_context *ctx) {
  const uk_attribute *stated = uk_attribute_named(ctx, "type");
  bool is_stated = !uk_has_input(ctx, 0) && stated && stated->kind == UK_ATTRIBUTE_TYPE && stated->types;
  uk_output_fact(ctx, 0)->type = holding(ctx, UK_OPTIONAL, is_stated ? stated->types[0] : uk_input(ctx, 0)->type);
}

static void optional_get(uk_context *ctx) {
  uk_type type = uk_input(ctx, 0)->type;
  uk_output_fact(ctx, 0)->type = type.kind == UK_OPTIONAL ? *type.item : type;
}

static void optional_has(uk_context *ctx) {
  uk_type_kind kind = uk_input(ctx, 0)->type.kind;
  set_scalar(ctx, !uk_has_input(ctx, 0) ? 0 : kind == UK_OPTIONAL || kind == UK_NO_TYPE ? ANY : 1);
}

const uk_onnx_entry uk_onnx_sequence_shapes[] = {
    {ONNX_AI, "ConcatFromSequence", concat_from_sequence},
    {ONNX_AI, "Optional", optional},
    {ONNX_AI, "OptionalGetElement", optional_get},
    {ONNX_AI, "OptionalHasElement", optional_has},
    {ONNX_AI, "SequenceAt", sequence_at},
    {ONNX_AI, "SequenceConstruct", sequence_construct},
    {ONNX_AI, "SequenceEmpty", sequence_empty},
    {ONNX_AI, "SequenceErase", sequence_erase},
    {ONNX_AI, "SequenceInsert", sequence_insert},
    {ONNX_AI, "SequenceLength", sequence_length},
    {ONNX_AI, "SplitToSequence", split_to_sequence},
    {0},
};
