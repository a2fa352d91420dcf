/* A Const's value is the weight of its name, whatever its node says. The small ones that steer shapes are read. */
#include "formats/tfjs/tfjs.h"

#include "formats/tensorflow/side_files.h"
#include "wire/numbers.h"

#include <math.h>

static const uk_tfjs_weight *weight_named(const uk_model *model, uk_name name) {
  const uk_tfjs_details *details = uk_tfjs_details_of(model);
  uint32_t place = uk_name_marked(&details->places, name);
  return place && !details->weights.at[place - 1].fault ? &details->weights.at[place - 1] : NULL;
}

bool uk_tfjs_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor) {
  if (!uk_tf_constant(arena, model, definition, tensor)) return false;
  const uk_tfjs_weight *weight = weight_named(model, uk_definition_name(model, definition));
  if (!weight) return true;
  tensor->name = weight->name;
  tensor->type = weight->type;
  tensor->is_external = true;
  return true;
}

/* The shards of a group are one run of bytes. Where their sizes do not add up, no weight is where it should be. */
static bool read_bytes(uk_arena *arena, const uk_model *model, const uk_tfjs_weight *weight, char *bytes) {
  enum { MOST_SHARDS = 1024, PADDING = 4 };
  const unknot_source *source = &model->source.from;
  const uk_tfjs_group *group = &uk_tfjs_details_of(model)->groups.at[weight->group];
  uint64_t start = 0, end = weight->offset + weight->bytes;
  if (!weight->has_offset || !source->read_side_file || group->paths.count > MOST_SHARDS) return false;
  for (uint32_t i = 0; i < group->paths.count; i++) {
    uk_side_file shard = uk_tf_look_at(arena, model, uk_name_bytes(model, group->paths.at[i]));
    uint64_t from = UK_MAX(start, weight->offset), to = UK_MIN(start + shard.size, end);
    if (shard.state != UK_FILE_PRESENT ||
        (from < to && !source->read_side_file(source->context, shard.location, from - start,
                                              bytes + (from - weight->offset), (size_t)(to - from))))
      return false;
    start += shard.size;
  }
  return start >= group->bytes && (group->is_inexact || start - group->bytes < PADDING);
}

uk_content uk_tfjs_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  const uk_tfjs_weight *weight = tensor->name ? weight_named(model, tensor->name) : NULL;
  if (!weight) return uk_tf_content(arena, model, tensor);
  uk_element element = weight->type.element;
  bool is_quantized = weight->stored != element;
  char *bytes = UK_NEW(arena, char, (size_t)weight->bytes + 1);
  if (!uk_element_has_content(element) || (is_quantized && element != UK_INT32) ||
      !read_bytes(arena, model, weight, bytes))
    return (uk_content){0};
  size_t width = uk_element_bits(weight->stored) / 8;
  int64_t *bits = UK_NEW(arena, int64_t, (size_t)weight->elements + 1);
  for (size_t i = 0; i < weight->elements; i++) {
    bits[i] = (int64_t)uk_little_endian(bytes + i * width, width);
    double number = is_quantized ? floor((double)bits[i] * weight->scale + weight->least + 0.5) : 0;
    if (!(fabs(number) <= INT32_MAX)) return (uk_content){0};
    if (is_quantized) bits[i] = (int64_t)number;
  }
  return uk_content_from_bits(arena, element, bits, (uint32_t)weight->elements);
}
