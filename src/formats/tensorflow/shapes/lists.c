/* Tensor lists and tensor arrays. What is known of a list lies in its handle, and of an array in its flow, the value
 * that orders its reads and writes. A rule's variant is the input with that value. */
#include "formats/tensorflow/shapes/rules.h"

typedef struct list {
  uk_type stated;         /* every item must fit it */
  const uk_fact *written; /* what holds of all the items so far; absent if there is none */
  uk_size length;
} list;

static list list_of(uk_context *ctx) {
  const uk_fact *fact = uk_input(ctx, variant_of(ctx));
  return (list){held_shape(fact), fact->part_count > 1 ? fact->parts[1] : uk_tf_keep_shape(ctx, UNRANKED),
                fact->has_length ? fact->length : ANY};
}

static void set_list(uk_context *ctx, uint32_t output, list self) {
  const uk_fact **parts = UK_NEW(ctx->scratch, const uk_fact *, 2);
  parts[0] = uk_tf_keep_shape(ctx, self.stated);
  parts[1] = self.written;
  uk_set_shape(ctx, output, SCALAR);
  uk_fact *fact = uk_output_fact(ctx, output);
  fact->parts = parts;
  fact->part_count = 2;
  fact->has_length = uk_size_is_known(self.length) && !is_below(self.length, 0);
  fact->length = fact->has_length ? self.length : 0;
}

/* A shape as an input: -1 is any size, or if it stands alone, any shape. */
static uk_type partial_shape(uk_context *ctx, uint32_t input) {
  uk_type shape =
      has_rank(input_shape(ctx, input), 1) ? list_shape(uk_input_list(ctx, input, "element_shape")) : UNRANKED;
  uk_size *dims = uk_copy_dims(ctx, shape);
  for (uint32_t i = 0; i < shape.rank; i++)
    if (is_below(dims[i], 0)) dims[i] = ANY;
  return shape.has_rank ? shape_from(dims, shape.rank) : UNRANKED;
}

/* Both hold of one tensor. */
static uk_type refined(uk_context *ctx, uk_type shape, uk_type other) {
  if (!shape.has_rank) return other;
  if (!has_rank(other, shape.rank)) return shape;
  uk_size *dims = uk_copy_dims(ctx, shape);
  for (uint32_t i = 0; i < shape.rank; i++)
    if (!uk_size_is_known(dims[i]) || (uk_size_is_number(other.dims[i]) && !uk_size_is_number(dims[i])))
      dims[i] = other.dims[i];
  return shape_from(dims, shape.rank);
}

/* A list's reader states the shape of an item again in its last input, and an array's in an attribute. */
static uk_type item_of(uk_context *ctx, list self) {
  uk_type again =
      variant_of(ctx) == 0 ? partial_shape(ctx, ctx->input_count - 1) : uk_tf_stated_shape(ctx, "element_shape", 0);
  return refined(ctx, refined(ctx, shape_of(self.written->type), self.stated), again);
}

static list with_item(uk_context *ctx, list self, uk_type item) {
  self.written = uk_tf_join(ctx, self.written, uk_tf_keep_shape(ctx, item));
  return self;
}

static uk_type rows_of(uk_context *ctx, uint32_t input) {
  return uk_dims_from(uk_need_rank(ctx, input, "a tensor", 1, UK_MAX_RANK), 1);
}

static void empty(uk_context *ctx) { set_list(ctx, 0, (list){partial_shape(ctx, 0), &uk_absent_fact, 0}); }

static void reserve(uk_context *ctx) {
  set_list(ctx, 0, (list){partial_shape(ctx, 0), &uk_absent_fact, integer_input(ctx, 1, "a length")});
}

static void new_array(uk_context *ctx) {
  uk_size length = flag(ctx, "dynamic_size") ? ANY : integer_input(ctx, 0, "a size");
  uk_set_shape(ctx, 0, state_of(ctx)->is_lenient ? SCALAR : DIMS(2));
  set_list(ctx, 1, (list){uk_tf_stated_shape(ctx, "element_shape", 0), &uk_absent_fact, length});
}

static void from_tensor(uk_context *ctx) {
  list self = {partial_shape(ctx, 1), &uk_absent_fact, dim(input_shape(ctx, 0), 0)};
  uk_need_shape(ctx, 0, "a tensor", uk_concat_dims(ctx, DIMS(ANY), self.stated));
  set_list(ctx, 0, with_item(ctx, self, rows_of(ctx, 0)));
}

static void scatter_into_new(uk_context *ctx) {
  set_list(ctx, 0, with_item(ctx, (list){partial_shape(ctx, 2), &uk_absent_fact, ANY}, rows_of(ctx, 0)));
}

static void split_into_new(uk_context *ctx) {
  list self = {partial_shape(ctx, 1), &uk_absent_fact, dim(input_shape(ctx, 2), 0)};
  set_list(ctx, 0, with_item(ctx, self, uk_with_dim(ctx, input_shape(ctx, 0), 0, ANY)));
}

static void set_item(uk_context *ctx) {
  list self = list_of(ctx);
  if (flag(ctx, "resize_if_index_out_of_bounds")) self.length = ANY;
  set_list(ctx, 0, with_item(ctx, self, uk_need_shape(ctx, 2, "an item", self.stated)));
}

static void scatter_rows(uk_context *ctx) {
  list self = list_of(ctx);
  uk_need_shape(ctx, 2, "a tensor", uk_concat_dims(ctx, DIMS(ANY), self.stated));
  set_list(ctx, 0, with_item(ctx, self, rows_of(ctx, 2)));
}

static void split_rows(uk_context *ctx) {
  set_list(ctx, 0, with_item(ctx, list_of(ctx), uk_with_dim(ctx, input_shape(ctx, 1), 0, ANY)));
}

static void push(uk_context *ctx) {
  list self = list_of(ctx);
  self.length = plus(ctx, self.length, 1);
  set_list(ctx, 0, with_item(ctx, self, uk_need_shape(ctx, 1, "an item", self.stated)));
}

static void pop(uk_context *ctx) {
  list self = list_of(ctx);
  self.length = minus(ctx, self.length, 1);
  set_list(ctx, 0, self);
  uk_set_shape(ctx, 1, item_of(ctx, self));
}

static void resize(uk_context *ctx) {
  list self = list_of(ctx);
  self.length = integer_input(ctx, 1, "a length");
  set_list(ctx, 0, self);
}

static void get_item(uk_context *ctx) { uk_set_shape(ctx, 0, item_of(ctx, list_of(ctx))); }
static void length(uk_context *ctx) { uk_set_integer(ctx, 0, list_of(ctx).length); }
static void item_shape(uk_context *ctx) {
  if (list_of(ctx).stated.has_rank) uk_set_shape(ctx, 0, DIMS(list_of(ctx).stated.rank));
}

static void set_stack(uk_context *ctx, uk_size count) {
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, DIMS(or_fresh(ctx, count, ANY)), item_of(ctx, list_of(ctx))));
}

static void stack(uk_context *ctx) {
  uk_size stated = size_attribute(ctx, "num_elements", -1);
  set_stack(ctx, stated >= 0 ? stated : list_of(ctx).length);
}

static void gather(uk_context *ctx) { set_stack(ctx, dim(input_shape(ctx, 1), 0)); }

static void concat(uk_context *ctx) {
  list self = list_of(ctx);
  uk_type item = refined(ctx, shape_of(self.written->type), self.stated);
  if (!item.has_rank) item = uk_concat_dims(ctx, DIMS(ANY), uk_tf_stated_shape(ctx, "element_shape_except0", 0));
  uk_set_shape(ctx, 0, uk_with_dim(ctx, item, 0, or_fresh(ctx, times(ctx, dim(item, 0), self.length), ANY)));
  uk_set_shape(ctx, 1, DIMS(self.length));
}

const uk_tf_rule uk_tf_list_rules[] = {
    {"EmptyTensorList", .function = empty},
    {"TensorListReserve", .function = reserve},
    {"TensorListFromTensor", .function = from_tensor},
    {"TensorListScatter TensorListScatterV2", .function = scatter_into_new},
    {"TensorListSplit", .function = split_into_new},
    {"TensorListSetItem", .function = set_item},
    {"TensorListPushBack", .function = push},
    {"TensorListPopBack", .function = pop},
    {"TensorListResize", .function = resize},
    {"TensorListGetItem", .function = get_item},
    {"TensorListLength", .function = length},
    {"TensorListElementShape", .function = item_shape},
    {"TensorListStack", .function = stack},
    {"TensorListGather", .function = gather},
    {"TensorListConcat TensorListConcatV2", .function = concat},
    {"TensorArrayV3", .pattern = "()", new_array},
    {"TensorArrayWriteV3", .function = set_item, 3},
    {"TensorArrayScatterV3", .pattern = "_ [n] [n,R]", scatter_rows, 3},
    {"TensorArraySplitV3", .function = split_rows, 3},
    {"TensorArrayReadV3", .function = get_item, 2},
    {"TensorArrayGatherV3", .pattern = "_ [_]", gather, 2},
    {"TensorArrayConcatV3", .function = concat, 1},
    {"TensorArraySizeV3", .function = length, 1},
    {"TensorArrayGradV3 TensorArrayGradWithShape", .pattern = "-> [2] []"},
    {"OptionalFromValue OptionalHasValue OptionalNone TensorListScatterIntoExistingList", .pattern = "-> []"},
    {0},
};
